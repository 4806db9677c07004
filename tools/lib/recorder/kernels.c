// SPDX-License-Identifier: GPL-2.0-only OR MIT
/* The kernels that the library has described, and the copies of their code objects. */
#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>
#include <util/demangle.h>

#include "internal.h"

#define CODE_FOLDER    "code"
#define MAX_IMAGE_SIZE (4ULL << 30)
#define DIGEST_LENGTH  16

/* Dwords of LLVM's kernel_descriptor_t. */
enum {
	DESCRIPTOR_LDS = 0,
	DESCRIPTOR_RSRC3 = 11,
	DESCRIPTOR_RSRC1 = 12,
	DESCRIPTOR_PROPERTIES = 14,
};

#define PROPERTY_WAVE32 (1 << 10)

/**
 * struct kernels - all that were described
 * @images: the path of each saved code object; only the server's thread uses it
 * @list: each struct known_kernel, by number
 * @by_code: the same, by image, entry, chip and symbol
 * @names: each struct kernel_name, by number
 * @by_symbol: the same
 */
struct kernels {
	GPtrArray *images;
	GPtrArray *list;
	GHashTable *by_code;
	GPtrArray *names;
	GHashTable *by_symbol;
};

static void free_name(void *data)
{
	struct kernel_name *name = data;

	g_free(name->text);
	g_free(name);
}

struct kernels *kernels_new(void)
{
	struct kernels *kernels = g_new(struct kernels, 1);

	kernels->images = string_list_new();
	kernels->list = g_ptr_array_new_with_free_func(g_free);
	kernels->by_code = string_set_new();
	kernels->names = g_ptr_array_new_with_free_func(free_name);
	kernels->by_symbol = string_set_new();
	return kernels;
}

void kernels_free(struct kernels *kernels)
{
	g_hash_table_unref(kernels->by_symbol);
	g_ptr_array_unref(kernels->names);
	g_hash_table_unref(kernels->by_code);
	g_ptr_array_unref(kernels->list);
	g_ptr_array_unref(kernels->images);
	g_free(kernels);
}

/* Returns 0 or an errno. */
static int copy_image(int from, uint64_t offset, uint64_t size, FILE *to, GChecksum *checksum)
{
	unsigned char buffer[65536];

	while (size) {
		ssize_t length = pread(from, buffer, MIN(size, sizeof(buffer)), offset);

		if (length <= 0)
			return length ? errno : ENODATA;
		if (!fwrite(buffer, length, 1, to))
			return errno;
		g_checksum_update(checksum, buffer, length);
		offset += length;
		size -= length;
	}
	return fflush(to) ? errno : 0;
}

/* An image is named by its content, so all processes and passes share one copy. */
static char *save_image(const char *folder, int fd, uint64_t offset, uint64_t size, GError **error)
{
	g_autofree char *absolute = g_canonicalize_filename(folder, NULL);
	g_autofree char *code = g_build_filename(absolute, CODE_FOLDER, NULL);
	g_autofree char *draft = g_build_filename(code, "draft", NULL);
	g_autoptr(GChecksum) checksum = g_checksum_new(G_CHECKSUM_SHA256);
	g_autofree char *path = NULL;
	FILE *file;
	int failure;

	mkdir(code, 0777);
	unlink(draft);
	file = fopen(draft, "wxe");
	failure = file ? copy_image(fd, offset, size, file, checksum) : errno;
	if (file && fclose(file))
		failure = failure ?: errno;
	path = g_strdup_printf("%s/%.*s.co", code, DIGEST_LENGTH, g_checksum_get_string(checksum));
	if (!failure && !rename(draft, path))
		return g_steal_pointer(&path);
	text_error(error, code, 0, "%s", g_strerror(failure ?: errno));
	unlink(draft);
	return NULL;
}

unsigned int kernels_save_image(struct kernels *kernels, const char *folder, int fd,
				uint64_t offset, uint64_t size, GError **error)
{
	g_autofree char *path = NULL;
	struct stat status;
	unsigned int index;

	if (fstat(fd, &status) || !S_ISREG(status.st_mode) || !size || size > MAX_IMAGE_SIZE)
		return set_error(error, "it is no file, or empty, or larger than 4 GiB");
	path = save_image(folder, fd, offset, size, error);
	if (!path)
		return 0;
	if (g_ptr_array_find_with_equal_func(kernels->images, path, g_str_equal, &index))
		return index + 1;
	g_ptr_array_add(kernels->images, g_steal_pointer(&path));
	return kernels->images->len;
}

/* How a descriptor counts registers. The first row that starts a chip's name is its own. */
static const struct register_file {
	const char *chips;
	bool has_accumulators;
	bool has_wave32;
	unsigned int fixed_sgprs;
} register_files[] = {
	{ "gfx90a", .has_accumulators = true },
	{ "gfx94", .has_accumulators = true },
	{ "gfx95", .has_accumulators = true },
	{ "gfx1", .has_wave32 = true, .fixed_sgprs = 128 },
	{ "", .has_wave32 = false },
};

static void read_descriptor(struct kernel *kernel, const char *chip, const uint32_t *descriptor)
{
	unsigned int vector_blocks = (descriptor[DESCRIPTOR_RSRC1] & 0x3f) + 1;
	unsigned int scalar_blocks = (descriptor[DESCRIPTOR_RSRC1] >> 6 & 0xf) / 2 + 1;
	const struct register_file *file = register_files;

	while (!g_str_has_prefix(chip, file->chips))
		file++;
	kernel->static_lds = descriptor[DESCRIPTOR_LDS];
	kernel->wave_size =
		file->has_wave32 && descriptor[DESCRIPTOR_PROPERTIES] & PROPERTY_WAVE32 ? 32 : 64;
	kernel->sgprs = file->fixed_sgprs ?: 16 * scalar_blocks;
	kernel->vgprs = vector_blocks * (kernel->wave_size == 32 ? 8 : 4);
	if (file->has_accumulators) {
		kernel->vgprs = MIN(4 * ((descriptor[DESCRIPTOR_RSRC3] & 0x3f) + 1),
				    8 * vector_blocks);
		kernel->accum_vgprs = 8 * vector_blocks - kernel->vgprs;
	}
}

static struct kernel_name *name_of(struct kernels *kernels, const char *symbol,
				   const struct dispatch_filter *filter)
{
	struct kernel_name *name = g_hash_table_lookup(kernels->by_symbol, symbol);
	g_autofree char *demangled = NULL;

	if (name)
		return name;
	demangled = demangle_kernel(*symbol ? symbol : "[unknown]");
	name = g_new0(struct kernel_name, 1);
	name->number = kernels->names->len + 1;
	name->text = g_utf8_make_valid(demangled, -1);
	name->is_wanted = dispatch_filter_wants(filter, name->text, symbol);
	g_ptr_array_add(kernels->names, name);
	g_hash_table_insert(kernels->by_symbol, g_strdup(symbol), name);
	return name;
}

struct known_kernel *kernels_describe(struct kernels *kernels, const struct record_kernel *message,
				      const struct dispatch_filter *filter)
{
	g_autofree char *chip = g_strndup(message->chip, sizeof(message->chip));
	g_autofree char *descriptor = g_base64_encode((const unsigned char *)message->descriptor,
						      sizeof(message->descriptor));
	g_autofree char *key = g_strdup_printf("%u %" PRIu64 " %s %s %s", message->code_object,
					       message->entry, descriptor, chip, message->symbol);
	struct known_kernel *known = g_hash_table_lookup(kernels->by_code, key);

	if (known)
		return known;
	known = g_new0(struct known_kernel, 1);
	known->number = kernels->list->len + 1;
	known->name = name_of(kernels, message->symbol, filter);
	known->kernel.name = known->name->text;
	known->kernel.entry = message->entry;
	if (message->code_object - 1 < kernels->images->len)
		known->kernel.code_object = kernels->images->pdata[message->code_object - 1];
	if (message->has_descriptor)
		read_descriptor(&known->kernel, chip, message->descriptor);
	g_ptr_array_add(kernels->list, known);
	g_hash_table_insert(kernels->by_code, g_steal_pointer(&key), known);
	return known;
}

struct known_kernel *kernels_find(const struct kernels *kernels, unsigned int number)
{
	return number - 1 < kernels->list->len ? kernels->list->pdata[number - 1] : NULL;
}

const GPtrArray *kernels_names(const struct kernels *kernels)
{
	return kernels->names;
}
