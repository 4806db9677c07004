// SPDX-License-Identifier: GPL-2.0-only OR MIT
/*
 * Loading only keeps the image. The symbols of an executable are listed when one of its kernels
 * first runs, and the tool hears only of the kernels and images that run.
 */
#include <pthread.h>
#include <search.h>
#include <stdlib.h>
#include <string.h>

#include "image.h"
#include "kernels.h"
#include "runtime.h"
#include "tool.h"

#define DESCRIPTOR_SUFFIX ".kd"
/* The offset from a descriptor to the kernel's first instruction is at this byte of it. */
#define DESCRIPTOR_ENTRY  16
/* Stands for the kernels that the runtime did not load. */
#define NO_EXECUTABLE	  0

struct code {
	struct code *next;
	hsa_handle handle;
	struct image image;
	uint32_t id;
};

struct kernel {
	/* First, so that a pointer to an address can be compared as a kernel. */
	uint64_t address;
	struct kernel *next;
	struct executable *executable;
	hsa_handle symbol;
	bool is_described;
	struct record_answer answer;
};

struct executable {
	struct executable *next;
	hsa_handle handle;
	struct code *codes;
	struct kernel *kernels;
};

static struct {
	pthread_mutex_t lock;
	struct executable *executables;
	/* A tree of all kernels, by address. */
	void *kernels;
	uint64_t nr_dispatches;
	/* The dispatches so far, by the tool's number for a name. */
	uint64_t *iterations;
	size_t nr_names;
} known = { .lock = PTHREAD_MUTEX_INITIALIZER };

static int compare(const void *a, const void *b)
{
	uint64_t left = *(const uint64_t *)a, right = *(const uint64_t *)b;

	return (left > right) - (left < right);
}

static struct executable **find_executable(hsa_handle handle)
{
	struct executable **place = &known.executables;

	while (*place && (*place)->handle != handle)
		place = &(*place)->next;
	return place;
}

static struct executable *get_executable(hsa_handle handle)
{
	struct executable **place = find_executable(handle);

	if (!*place) {
		*place = calloc(1, sizeof(**place));
		if (*place)
			(*place)->handle = handle;
	}
	return *place;
}

static void drop_executable(struct executable **place)
{
	struct executable *executable = *place;

	if (!executable)
		return;
	*place = executable->next;
	for (struct kernel *kernel = executable->kernels, *next; kernel; kernel = next) {
		next = kernel->next;
		tdelete(kernel, &known.kernels, compare);
		free(kernel);
	}
	for (struct code *code = executable->codes, *next; code; code = next) {
		next = code->next;
		image_drop(&code->image);
		free(code);
	}
	free(executable);
}

static int add_code(hsa_handle unused, hsa_handle handle, void *data)
{
	struct executable *executable = data;
	struct code *code;

	(void)unused;
	for (code = executable->codes; code; code = code->next) {
		if (code->handle == handle)
			return HSA_SUCCESS;
	}
	code = malloc(sizeof(*code));
	if (code) {
		*code = (struct code){ .next = executable->codes, .handle = handle };
		image_keep(&code->image, handle);
		executable->codes = code;
	}
	return HSA_SUCCESS;
}

void kernels_loaded(hsa_handle handle)
{
	struct executable *executable;

	pthread_mutex_lock(&known.lock);
	/* The new code may be where one of those was. */
	drop_executable(find_executable(NO_EXECUTABLE));
	executable = get_executable(handle);
	if (executable)
		rocr.loader.iterate_code(handle, add_code, executable);
	pthread_mutex_unlock(&known.lock);
}

void kernels_forget(hsa_handle handle)
{
	pthread_mutex_lock(&known.lock);
	drop_executable(find_executable(handle));
	pthread_mutex_unlock(&known.lock);
}

void kernels_forget_all(void)
{
	pthread_mutex_lock(&known.lock);
	while (known.executables)
		drop_executable(&known.executables);
	pthread_mutex_unlock(&known.lock);
}

/* Returns the kernel at @address, which may have been there before. */
static struct kernel *add_kernel(struct executable *executable, uint64_t address, hsa_handle symbol)
{
	struct kernel *kernel = malloc(sizeof(*kernel)), **found;

	if (!kernel)
		return NULL;
	*kernel = (struct kernel){ .address = address,
				   .next = executable->kernels,
				   .executable = executable,
				   .symbol = symbol };
	found = tsearch(kernel, &known.kernels, compare);
	if (found && *found == kernel)
		executable->kernels = kernel;
	else
		free(kernel);
	return found ? *found : NULL;
}

static int add_symbol(hsa_handle unused, hsa_handle symbol, void *executable)
{
	uint64_t address;
	uint32_t type;

	(void)unused;
	if (!rocr.symbol_info(symbol, HSA_SYMBOL_TYPE, &type) && type == HSA_SYMBOL_IS_KERNEL &&
	    !rocr.symbol_info(symbol, HSA_SYMBOL_KERNEL_OBJECT, &address))
		add_kernel(executable, address, symbol);
	return HSA_SUCCESS;
}

static struct kernel *get_kernel(uint64_t address)
{
	struct kernel **found = tfind(&address, &known.kernels, compare);
	struct executable *executable;
	hsa_handle handle;

	if (found)
		return *found;
	if (rocr.loader.find_executable(address, &handle))
		handle = NO_EXECUTABLE;
	executable = get_executable(handle);
	if (!executable)
		return NULL;
	if (handle != NO_EXECUTABLE)
		rocr.iterate_symbols(handle, add_symbol, executable);
	return add_kernel(executable, address, 0);
}

/* Sends the image that has the kernel, and places the kernel in it. */
static void describe_code(const struct kernel *kernel, const char *descriptor,
			  struct record_kernel *message)
{
	int64_t delta, offset;
	uint64_t base, size;

	for (struct code *code = kernel->executable->codes; code; code = code->next) {
		if (rocr.loader.code_info(code->handle, HSA_CODE_LOAD_BASE, &base) ||
		    rocr.loader.code_info(code->handle, HSA_CODE_LOAD_SIZE, &size) ||
		    rocr.loader.code_info(code->handle, HSA_CODE_LOAD_DELTA, &delta) ||
		    kernel->address - base >= size)
			continue;
		if (!code->id)
			code->id = image_send(&code->image);
		memcpy(&offset, descriptor + DESCRIPTOR_ENTRY, sizeof(offset));
		message->code_object = code->id;
		message->entry = kernel->address + offset - delta;
		return;
	}
}

static bool has_suffix(const char *text, size_t length, const char *suffix)
{
	return length >= strlen(suffix) && !strcmp(text + length - strlen(suffix), suffix);
}

static void describe(struct kernel *kernel, const char *chip)
{
	const size_t longest = RECORD_MAX_TEXT - sizeof(struct record_kernel) - 1;
	struct record_kernel *message;
	const void *descriptor;
	uint32_t room = 0;
	size_t length;

	if (kernel->symbol)
		rocr.symbol_info(kernel->symbol, HSA_SYMBOL_NAME_LENGTH, &room);
	message = calloc(1, sizeof(*message) + room + 1);
	if (!message)
		return;
	message->type = RECORD_KERNEL;
	memcpy(message->chip, chip, strnlen(chip, sizeof(message->chip) - 1));
	if (room)
		rocr.symbol_info(kernel->symbol, HSA_SYMBOL_NAME, message->symbol);
	length = strlen(message->symbol);

	if (kernel->symbol && !rocr.loader.host_address(kernel->address, &descriptor)) {
		describe_code(kernel, descriptor, message);
		/* Code objects of version 2 have another structure there, and no suffix. */
		message->has_descriptor = has_suffix(message->symbol, length, DESCRIPTOR_SUFFIX);
		if (message->has_descriptor)
			memcpy(message->descriptor, descriptor, sizeof(message->descriptor));
	}
	if (length > longest)
		length = longest;
	message->symbol[length] = 0;
	kernel->answer = tool_ask(message, offsetof(struct record_kernel, symbol) + length + 1, -1);
	kernel->is_described = true;
	free(message);
}

static uint64_t *get_iterations(size_t name)
{
	if (name >= known.nr_names) {
		size_t count = 2 * name + 64;
		uint64_t *grown = realloc(known.iterations, count * sizeof(*grown));

		if (!grown)
			return NULL;
		memset(grown + known.nr_names, 0, (count - known.nr_names) * sizeof(*grown));
		known.iterations = grown;
		known.nr_names = count;
	}
	return &known.iterations[name];
}

static bool is_within(uint64_t number, const struct record_range *ranges, unsigned int count)
{
	for (unsigned int i = 0; i < count; i++) {
		if (number >= ranges[i].first && number < ranges[i].end)
			return true;
	}
	return false;
}

static bool choose(uint64_t address, const char *chip, struct record_arrived *arrived)
{
	struct kernel *kernel = get_kernel(address);
	uint64_t *iterations = NULL;

	arrived->index = known.nr_dispatches++;
	if (kernel && !kernel->is_described)
		describe(kernel, chip);
	if (kernel && kernel->is_described) {
		if (!kernel->answer.wanted)
			return false;
		iterations = get_iterations(kernel->answer.name);
	}
	if (!iterations) {
		tool_note("dispatches were left out for lack of memory");
		return false;
	}
	arrived->kernel = kernel->answer.id;
	arrived->iteration = (*iterations)++;
	return is_within(arrived->index, &welcome.dispatches, 1) &&
	       (!welcome.nr_iterations ||
		is_within(arrived->iteration, welcome.iterations, welcome.nr_iterations));
}

bool kernels_choose(uint64_t address, const char *chip, struct record_arrived *arrived)
{
	bool is_chosen;

	pthread_mutex_lock(&known.lock);
	is_chosen = choose(address, chip, arrived);
	pthread_mutex_unlock(&known.lock);
	return is_chosen;
}

/* Another thread may have been changing the lists, so nothing is freed. */
void kernels_after_fork(void)
{
	known = (typeof(known)){ .lock = PTHREAD_MUTEX_INITIALIZER };
}
