// SPDX-License-Identifier: GPL-2.0-only OR MIT
/* The record library between stand-ins for ROCr and the tool. Each test is a process. */
#include <dlfcn.h>
#include <fcntl.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include "mock.h"
#include "ranges.h"

#define SLOTS	 64
/* Without the barrier bit; it acquires at agent scope and releases at system scope. */
#define DISPATCH 0x11202
#define BARRIER	 0x103
/* Where the library puts its connections. */
#define FIRST_FD 512

static const struct version rocm_5 = { 1, 48, false }, rocm_6 = { 2, 68, false },
			    newest = { 2, 94, true };

static struct executable wanted = { "kernel", 4, 0x100000, "first image", NULL };
static struct executable skipped = { "skip", 4, 0x200000, "second image", NULL };

/* The stand-ins allocate through GLib, so these see only the library. */
static unsigned int nr_allocations;

#define COUNT_CALLS(name, parameters, ...)                                \
	void *__real_##name parameters;                                   \
	void *__wrap_##name parameters;                                   \
	void *__wrap_##name parameters                                    \
	{                                                                 \
		__atomic_add_fetch(&nr_allocations, 1, __ATOMIC_RELAXED); \
		return __real_##name(__VA_ARGS__);                        \
	}

COUNT_CALLS(malloc, (size_t size), size)
COUNT_CALLS(calloc, (size_t count, size_t size), count, size)
COUNT_CALLS(realloc, (void *old, size_t size), old, size)

static void load(struct executable *executable)
{
	((int (*)(void *, hsa_handle, hsa_handle, void *,
		  void *))mock_rocr.core[120])(executable, GPU, 0, NULL, NULL);
}

static void start_runtime(const struct version *version)
{
	mock_rocr_start(version);
	load(&wanted);
	load(&skipped);
}

static struct mock_queue *create_on(hsa_handle agent, uint32_t type)
{
	struct hsa_queue *queue;

	g_assert_cmpint(((hsa_create *)mock_rocr.core[7])(agent, SLOTS, type, NULL, NULL, 0, 0,
							  &queue),
			==, 0);
	return (struct mock_queue *)queue;
}

static struct mock_queue *create(void)
{
	return create_on(GPU, 0);
}

static struct mock_queue *start(const struct version *version)
{
	mock_tool_start();
	start_runtime(version);
	return create();
}

static void destroy(struct mock_queue *queue)
{
	g_assert_cmpint(((int (*)(void *))mock_rocr.core[9])(queue), ==, 0);
}

/* It takes its slots in each of the ways that there are, in turn. */
static uint64_t put(struct mock_queue *queue, struct packet packet)
{
	uint64_t index = queue->written;
	unsigned int way = 15 + index % 10;
	void *function = mock_rocr.core[way];
	struct packet *slot = (struct packet *)queue->public.ring + index % queue->public.slots;
	uint32_t header = packet.header;

	if (way <= 16)
		((void (*)(void *, uint64_t))function)(queue, index + 1);
	else if (way <= 20)
		g_assert_cmpuint(((uint64_t(*)(void *, uint64_t, uint64_t))function)(queue, index,
										     index + 1),
				 ==, index);
	else
		g_assert_cmpuint(((uint64_t(*)(void *, uint64_t))function)(queue, 1), ==, index);
	WAIT_UNTIL(index - queue->read < queue->public.slots);
	if (header == DISPATCH)
		packet.serial = queue->nr_launched++;
	packet.header = 1;
	*slot = packet;
	__atomic_store_n(&slot->header, header, __ATOMIC_RELEASE);
	return index;
}

static void submit(struct mock_queue *queue, struct packet packet)
{
	((void (*)(hsa_handle, int64_t))mock_rocr.core[42])(queue->public.doorbell,
							    put(queue, packet));
}

static struct packet dispatch(uint64_t kernel, uint32_t grid)
{
	return (struct packet){ .header = DISPATCH,
				.workgroup = { 64, 2 },
				.workgroup_z = 3,
				.grid = { grid, 4, 5 },
				.scratch = 6,
				.lds = 7,
				.kernel = kernel };
}

static void launch(struct mock_queue *queue, uint64_t kernel, uint32_t grid)
{
	submit(queue, dispatch(kernel, grid));
}

/* Its kernel runs until @awaited is 0. */
static void launch_endless(struct mock_queue *queue, uint64_t kernel, struct signal *awaited)
{
	struct packet packet = dispatch(kernel, 1000);

	packet.awaited = awaited;
	submit(queue, packet);
	WAIT_UNTIL(queue->is_running);
}

static void block(struct mock_queue *queue, struct signal *dependency)
{
	submit(queue, (struct packet){ .header = BARRIER, .words = { (uintptr_t)dependency } });
}

static void synchronize(struct mock_queue *queue)
{
	struct signal done = { .value = 1 };

	submit(queue, (struct packet){ .header = BARRIER, .signal = &done });
	WAIT_UNTIL(!done.value);
	g_assert_cmpuint(queue->nr_kernels, ==, queue->nr_launched);
}

static const struct row *row(unsigned int i)
{
	const struct row *found;

	WAIT_UNTIL(i < mock_tool.rows->len && (found = mock_tool.rows->pdata[i]));
	return found;
}

static void assert_exact(const struct row *row)
{
	g_assert_cmpuint(row->work, ==, 2 * row->arrived.grid[0]);
	g_assert_false(row->was_late || row->is_disturbed || row->done.abandoned);
}

static const struct record_kernel *kernel_of(const struct row *row)
{
	return mock_tool.kernels->pdata[row->arrived.kernel - 1];
}

static void assert_one_note(const char *part)
{
	WAIT_UNTIL(mock_tool.notes->len);
	g_assert_cmpuint(mock_tool.notes->len, ==, 1);
	g_assert_nonnull(strstr(mock_tool.notes->pdata[0], part));
}

static void test_row(const struct version *version)
{
	struct mock_queue *queue = start(version);
	struct packet packet = dispatch(wanted.base + KERNEL_STRIDE, 300);
	const uint32_t sizes[] = { 300, 4, 5, 64, 2, 3, 7, 6 };
	struct signal signal = { .value = 2 };
	const struct record_kernel *kernel;
	int64_t before = g_get_monotonic_time();

	packet.signal = &signal;
	mock_tool.stalls_at = RECORD_DONE;
	submit(queue, packet);
	/* Nothing that follows may happen before the second sample. */
	WAIT_UNTIL(mock_tool.is_stalled);
	g_assert_cmpint(signal.value, ==, 2);
	CHANGE(mock_tool.stalls_at = 0);
	synchronize(queue);

	g_assert_cmpint(signal.value, ==, 1);
	g_assert_cmpuint(signal.end - signal.start, ==, 300);
	g_assert_cmphex(queue->last_header, ==, DISPATCH | 0x100);
	g_assert_true(mock_tool.attach.process == 5 && mock_tool.attach.pci_domain == 7);
	assert_exact(row(0));
	g_assert_cmpmem(row(0)->arrived.grid, sizeof(sizes), sizes, sizeof(sizes));
	g_assert_cmpuint(row(0)->arrived.tid, ==, getpid());
	g_assert_cmpuint(row(0)->done.end_ns - row(0)->done.start_ns, ==, 300 * NS_PER_TICK);
	/* ROCr's clock is an hour off. */
	g_assert_cmpint(llabs((int64_t)row(0)->done.end_ns / 1000 - before), <,
			600 * G_USEC_PER_SEC);

	kernel = kernel_of(row(0));
	g_assert_cmpstr(kernel->symbol, ==, "kernel1.kd");
	g_assert_cmpstr(kernel->chip, ==, "gfx90a");
	g_assert_cmphex(kernel->entry, ==, 0x1000 + KERNEL_STRIDE + 64);
	g_assert_true(kernel->has_descriptor && kernel->descriptor[0] == packet.kernel);
	g_assert_cmpstr(mock_tool.images->pdata[kernel->code_object - 1], ==, "first image");
}

static void push_number(unsigned int number)
{
	char name[32];

	g_snprintf(name, sizeof(name), "op, seq = %u", number);
	roctxRangePushA(name);
}

/*
 * A ring's worth waits for a signal that the same thread sets later. After that the ring stays
 * full, and ROCr calls the handler from its own thread.
 */
static void test_full_ring(const struct version *version)
{
	struct mock_queue *queue = start(version);
	struct signal later = { .value = 1 };

	block(queue, &later);
	for (unsigned int i = 0; i < 20 * SLOTS; i++) {
		if (i == SLOTS)
			CHANGE(later.value = 0);
		push_number(i);
		if (i % 7)
			launch(queue, wanted.base, i + 1);
		else
			put(queue, dispatch(wanted.base, i + 1));
		roctxRangePop();
		if (i > SLOTS && i % 7 == 1) {
			launch(queue, skipped.base, 1);
			block(queue, NULL);
		}
	}
	synchronize(queue);
	for (unsigned int i = 0; i < 20 * SLOTS; i++) {
		g_autofree char *region = g_strdup_printf("op, seq = %u", i);

		assert_exact(row(i));
		g_assert_cmpuint(row(i)->arrived.grid[0], ==, i + 1);
		g_assert_cmpuint(row(i)->arrived.tid, ==, getpid());
		g_assert_cmpstr(row(i)->arrived.region, ==, region);
	}
}

static void *launch_mixture(void *seed)
{
	g_autoptr(GRand) random = g_rand_new_with_seed(GPOINTER_TO_UINT(seed));
	struct signal signal = { .value = 0 };
	struct mock_queue *queue = create();

	for (unsigned int i = 0; i < 600; i++) {
		struct packet packet = dispatch(i % 3 ? skipped.base : wanted.base,
						g_rand_int_range(random, 1, 1000));

		if (g_rand_boolean(random)) {
			packet.signal = &signal;
			CHANGE(signal.value++);
		}
		submit(queue, packet);
	}
	synchronize(queue);
	g_assert_cmpint(signal.value, ==, 0);
	destroy(queue);
	return NULL;
}

static void test_many_queues(const struct version *version)
{
	GThread *threads[4];

	start(version);
	for (unsigned int i = 0; i < G_N_ELEMENTS(threads); i++)
		threads[i] = g_thread_new("application", launch_mixture, GUINT_TO_POINTER(i));
	for (unsigned int i = 0; i < G_N_ELEMENTS(threads); i++)
		g_thread_join(threads[i]);
	for (unsigned int i = 0; i < 200 * G_N_ELEMENTS(threads); i++)
		assert_exact(row(i));
}

static void run_rounds(struct mock_queue *queue, unsigned int first, unsigned int end)
{
	for (unsigned int i = first; i < end; i++) {
		push_number(i);
		launch(queue, wanted.base + i % 4 * KERNEL_STRIDE, 1);
		launch(queue, skipped.base, 1);
		roctxRangePop();
		if (i % 20 == 19)
			synchronize(queue);
	}
}

static void test_costs(const struct version *version)
{
	struct mock_queue *queue = start(version);
	unsigned int allocations, signals, messages;

	/* The largest batch that there can be comes first. */
	for (unsigned int i = 0; i < SLOTS - 1; i++)
		put(queue, dispatch(skipped.base, 1));
	synchronize(queue);
	run_rounds(queue, 0, 1000);
	allocations = nr_allocations;
	signals = mock_rocr.signals_created;
	g_assert_true(allocations && signals);
	run_rounds(queue, 1000, 10000);
	assert_exact(row(9999));
	g_assert_cmpuint(nr_allocations, ==, allocations);

	messages = mock_tool.nr_messages;
	for (unsigned int i = 0; i < 1000; i++)
		launch(queue, skipped.base, 1);
	synchronize(queue);
	g_assert_cmpuint(mock_tool.nr_messages, ==, messages);
	g_assert_cmphex(queue->last_header, ==, DISPATCH);

	for (unsigned int i = 0; i < 10; i++) {
		destroy(queue);
		queue = create();
		launch(queue, wanted.base, 9);
		synchronize(queue);
		assert_exact(row(10000 + i));
		g_assert_cmpuint(row(10000 + i)->arrived.queue, ==, 2 + i);
	}
	g_assert_cmpuint(mock_rocr.signals_created, ==, signals);
}

static void test_ranges_of_dispatches(const struct version *version)
{
	const uint64_t indices[] = { 3, 8, 9 };
	struct mock_queue *queue;

	mock_tool.welcome.dispatches = (struct record_range){ 3, 10 };
	mock_tool.welcome.nr_iterations = 2;
	mock_tool.welcome.iterations[0] = (struct record_range){ 1, 2 };
	mock_tool.welcome.iterations[1] = (struct record_range){ 4, 9 };
	queue = start(version);
	for (unsigned int i = 0; i < 14; i++)
		launch(queue, wanted.base + i % 2 * KERNEL_STRIDE, 1);
	synchronize(queue);
	for (unsigned int i = 0; i < G_N_ELEMENTS(indices); i++) {
		g_assert_cmpuint(row(i)->arrived.index, ==, indices[i]);
		g_assert_cmpuint(row(i)->arrived.iteration, ==, indices[i] / 2);
	}
	g_assert_cmpuint(mock_tool.rows->len, ==, G_N_ELEMENTS(indices));
}

static void test_pause(const struct version *version)
{
	struct mock_queue *queue = start(version), *other = create();
	struct signal first = { .value = 1 }, second = { .value = 1 };
	struct packet held = dispatch(wanted.base, 5);

	/* The window waits for a kernel that has started, and the next waits for the window. */
	launch_endless(other, skipped.base, &first);
	launch(other, skipped.base, 77);
	held.awaited = &second;
	submit(queue, held);
	g_usleep(50000);
	g_assert_false(queue->is_running);
	CHANGE(first.value = 0);
	WAIT_UNTIL(queue->is_running);
	g_usleep(50000);
	CHANGE(second.value = 0);
	synchronize(other);
	assert_exact(row(0));

	/* A kernel that waits for the held one outlasts the limit. */
	CHANGE(first.value = 1; mock_tool.limit_ms = 20);
	launch_endless(other, skipped.base, &first);
	launch(queue, wanted.base, 5);
	g_assert_true(row(1)->was_late && row(1)->is_disturbed);
}

/* The queue may wait at a barrier, but must not run a kernel, before or within a window. */
static void check_plain_queue(struct mock_queue *queue, struct mock_queue *plain,
			      unsigned int first_row)
{
	struct signal signal = { .value = 1 };

	g_assert_false(plain->is_intercepted);
	block(plain, &signal);
	launch(plain, wanted.base, 9);
	launch(queue, wanted.base, 1);
	assert_exact(row(first_row));

	CHANGE(mock_tool.stalls_at = RECORD_DONE);
	launch(queue, wanted.base, 1);
	WAIT_UNTIL(mock_tool.is_stalled);
	CHANGE(signal.value = 0);
	synchronize(plain);
	CHANGE(mock_tool.stalls_at = 0; mock_tool.limit_ms = 20; signal.value = 1);
	g_assert_true(row(first_row + 1)->is_disturbed);

	launch_endless(plain, wanted.base, &signal);
	launch(queue, wanted.base, 1);
	g_assert_true(row(first_row + 2)->is_disturbed);
	CHANGE(signal.value = 0);
	synchronize(plain);
}

static void test_plain_queues(const struct version *version)
{
	struct mock_queue *queue = start(version), *plain = create_on(GPU, 2);

	g_assert_true(create_on(GPU, 2) == plain);
	check_plain_queue(queue, plain, 0);
	assert_one_note("cooperative");

	plain = mock_plain_queue(SLOTS);
	mock_rocr.notifier(&plain->public, GPU, NULL);
	check_plain_queue(queue, plain, 3);

	mock_rocr.refuses_intercept = true;
	plain = create();
	check_plain_queue(queue, plain, 6);
	g_assert_cmpuint(mock_tool.notes->len, ==, 2);
	destroy(plain);
	launch(queue, wanted.base, 1);
	assert_exact(row(9));
}

static void *freeze(void *executable)
{
	g_assert_cmpint(((int (*)(void *, void *))mock_rocr.core[86])(executable, NULL), ==, 0);
	return NULL;
}

static void test_uploads(const struct version *version)
{
	struct mock_queue *queue = start(version);
	GThread *thread;
	uint64_t work;

	/* An upload waits for the second sample. */
	CHANGE(mock_tool.stalls_at = RECORD_DONE);
	launch(queue, wanted.base, 1);
	WAIT_UNTIL(mock_tool.is_stalled);
	thread = g_thread_new("upload", freeze, &skipped);
	g_usleep(50000);
	CHANGE(mock_tool.stalls_at = 0);
	g_thread_join(thread);
	assert_exact(row(0));

	/* The first sample waits for an upload. */
	CHANGE(mock_tool.stalls_at = RECORD_DONE; work = mock_rocr.work);
	thread = g_thread_new("upload", freeze, &skipped);
	WAIT_UNTIL(mock_rocr.work > work);
	launch(queue, wanted.base, 1);
	g_thread_join(thread);
	CHANGE(mock_tool.stalls_at = 0);
	assert_exact(row(1));
}

static void test_other_packets(const struct version *version)
{
	struct mock_queue *queue = start(version);

	/* PM4 and a barrier on a value. */
	submit(queue, (struct packet){ .header = 0x11500 });
	submit(queue, (struct packet){ .header = 0x21500 });
	synchronize(queue);
	g_assert_cmpuint(queue->nr_packets, ==, 3);
	for (int i = 0; i < 2; i++)
		submit(queue, (struct packet){ .header = 0x31500 });
	launch(queue, wanted.base, 1);
	assert_exact(row(0));
	assert_one_note("vendor packet");
}

static void test_other_agents(const struct version *version)
{
	struct hsa_queue *none = NULL;

	start(version);
	g_assert_false(create_on(CPU, 0)->is_intercepted);
	g_assert_false(create_on(UNWANTED_GPU, 0)->is_intercepted);
	g_assert_cmpint(((hsa_create *)mock_rocr.core[7])(GPU, 0, 0, NULL, NULL, 0, 0, &none), ==,
			HSA_ERROR);
	WAIT_UNTIL(mock_tool.nr_connections == 2);
	g_assert_cmpuint(mock_tool.notes->len, ==, 0);
}

static void test_newer_calls(const struct version *version)
{
	const uint32_t mask = 0xf0f0;
	uint64_t descriptors[2][12] = {
		{ 1, 64 * 128 | 2ULL << 32, [5] = (uintptr_t)&mask, [7] = 32 },
		{ 1 | 1ULL << 32, 64 * 128 },
	};
	struct mock_queue *queue, *counted[5];

	destroy(start(version));
	g_assert_cmpint(((hsa_create_many *)mock_amd_entry(86))(GPU, (void *)descriptors, 2), ==,
			0);
	queue = (void *)descriptors[0][4];
	g_assert_true(queue->priority == 2 && queue->cu_mask == mask && queue->public.slots == 128);
	/* The second is for a DMA engine. */
	g_assert_false(((struct mock_queue *)descriptors[1][4])->is_intercepted);
	g_assert_cmpuint(mock_rocr.queues->len, ==, 2);
	launch(queue, wanted.base, 1);
	assert_exact(row(0));

	g_unsetenv("GPU_MAX_HW_QUEUES");
	for (int i = 0; i < 5; i++)
		g_assert_cmpint(((hsa_acquire *)mock_amd_entry(76))(GPU, 0, 0, NULL, NULL, 0,
								    (void *)&counted[i]),
				==, 0);
	g_assert_true(counted[4] == counted[0] && counted[3] != counted[0] &&
		      !counted[0]->priority);
	for (int i = 0; i < 5; i++) {
		launch(counted[i], wanted.base, 1);
		assert_exact(row(1 + i));
		g_assert_cmpint(((int (*)(void *))mock_amd_entry(77))(counted[i]), ==, 0);
	}
	g_assert_cmpuint(mock_rocr.queues->len, ==, 2);
}

static void test_code_objects(const struct version *version)
{
	g_autofree char *folder = g_dir_make_tmp(NULL, NULL);
	g_autofree char *path = g_build_filename(folder, "a #b", NULL);
	g_autofree char *uri = g_strdup_printf("file://%s/a%%20%%23b#offset=5&size=7", folder);
	char memory[] = "in memory", file[] = "in file", changed[] = "changed";
	struct executable executables[] = {
		{ "large", 50000, 0x10000000, memory, NULL },
		{ "filed", 1, 0x300000, file, uri },
		{ "changed", 1, 0x400000, changed, uri },
	};
	struct executable again = { "again", 1, 0x300000, "again", NULL };
	static const char *const images[] = { "in memory", "in file", "changed" };
	struct mock_queue *queue = start(version);

	/* An address that the runtime does not know yet. */
	launch(queue, again.base, 1);
	g_assert_true(!*kernel_of(row(0))->symbol && !kernel_of(row(0))->has_descriptor);

	g_assert_true(g_file_set_contents(path, "head:in file:tail", -1, NULL));
	for (int i = 0; i < 3; i++) {
		load(&executables[i]);
		((char *)executables[i].image)[0] = '?';
	}
	g_assert_true(!unlink(path) && !rmdir(folder));
	g_assert_cmpuint(mock_rocr.symbols_listed + mock_tool.images->len, ==, 0);
	for (int i = 0; i < 3; i++) {
		launch(queue, executables[i].base, 1);
		g_assert_true(
			g_str_has_prefix(kernel_of(row(1 + i))->symbol, executables[i].prefix));
		g_assert_cmpstr(mock_tool.images->pdata[i], ==, images[i]);
	}
	launch(queue, executables[0].base + 49999 * KERNEL_STRIDE, 1);
	g_assert_cmpstr(kernel_of(row(4))->symbol, ==, "large49999.kd");
	g_assert_true(mock_rocr.symbols_listed == 50002 && mock_tool.images->len == 3);

	((int (*)(void *))mock_rocr.core[84])(&executables[1]);
	load(&again);
	launch(queue, again.base, 1);
	g_assert_cmpstr(kernel_of(row(5))->symbol, ==, "again0.kd");

	/* As after "ulimit -f". The kernel still has its name. */
	g_assert_cmpint(setrlimit(RLIMIT_FSIZE, &(struct rlimit){ 4, 4 }), ==, 0);
	launch(queue, wanted.base, 1);
	g_assert_true(*kernel_of(row(6))->symbol && !kernel_of(row(6))->code_object);
}

static const char *region_now(struct mock_queue *queue)
{
	uint64_t number = queue->nr_launched;

	launch(queue, wanted.base, 1);
	return row(number)->arrived.region;
}

static const char *region_of_new_thread(struct mock_queue *queue)
{
	return g_thread_join(g_thread_new("other", (void *)region_now, queue));
}

static void test_regions(const struct version *version)
{
	g_autoptr(GString) text = g_string_new(NULL);
	struct mock_queue *queue;
	const char *region;
	uint64_t id;

	mock_tool_start();
	g_assert_cmpint(roctxRangePop(), ==, -1);
	g_assert_cmpint(roctxRangePushA("early"), ==, 0);
	start_runtime(version);
	queue = create();
	id = roctxRangeStartA("phase");
	g_assert_cmpint(roctxRangePushA(NULL), ==, 1);
	g_assert_cmpint(roctxRangePushA("inner"), ==, 2);
	g_assert_cmpstr(region_now(queue), ==, "early/phase/inner");
	g_assert_cmpstr(region_of_new_thread(queue), ==, "phase");
	g_assert_cmpuint(row(1)->arrived.tid, !=, getpid());

	/* Now that thread may be HIP's, which launches at some later time. */
	g_setenv("AMD_DIRECT_DISPATCH", "0", true);
	create();
	g_assert_cmpstr(region_of_new_thread(queue), ==, "");
	g_assert_cmpint(roctxRangePop(), ==, 2);
	g_assert_cmpstr(region_now(queue), ==, "early/phase");
	roctxRangeStop(id + 1);
	roctxRangeStop(id);

	for (int i = 0; i < 1000; i++)
		g_string_append(text, "\u20ac");
	roctxRangePushA(text->str);
	region = region_now(queue);
	g_assert_true(g_utf8_validate(region, -1, NULL) && g_str_has_suffix(region, "\u20ac..."));
	roctxRangePop();
	for (int i = 0; i < 1000; i++)
		roctxRangePushA("d");
	g_assert_true(g_str_has_suffix(region_now(queue), "/d/d/..."));
	for (int i = 0; i < 1000; i++)
		roctxRangePop();
	g_assert_cmpstr(region_now(queue), ==, "early");

	for (int i = 0; i < 1000; i++)
		roctxRangeStartA("s");
	g_assert_true(g_str_has_prefix(region_now(queue), "early/s/s/"));
	assert_one_note("too many ranges");
}

/* As in Python, the real library is not in the global scope. */
static void test_real_roctx(const struct version *version)
{
	g_autofree char *path = g_test_build_filename(G_TEST_BUILT, "libroctx64.so", NULL);
	struct mock_queue *queue = start(version);

	g_assert_nonnull(dlopen(path, RTLD_NOW | RTLD_LOCAL));
	g_assert_cmpuint(roctxRangeStartA("ab"), ==, 202);
	g_assert_cmpint(roctxRangePushA("c"), ==, 101);
	g_assert_cmpstr(region_now(queue), ==, "ab/c");
	roctxRangeStop(202);
	g_assert_cmpint(roctxRangePop(), ==, 202);
	g_assert_cmpstr(region_now(queue), ==, "");
}

static void test_destroy_with_work(const struct version *version)
{
	struct mock_queue *queue = start(version);
	struct signal never = { .value = 1 };

	for (int i = 0; i < 10; i++)
		launch(queue, wanted.base, 1);
	destroy(queue);
	for (int i = 0; i < 10; i++)
		assert_exact(row(i));

	queue = create();
	launch_endless(queue, wanted.base, &never);
	launch(queue, wanted.base, 1);
	destroy(queue);
	g_assert_true(row(10)->done.abandoned);

	queue = create();
	CHANGE(mock_tool.stalls_at = RECORD_PAUSED);
	launch(queue, wanted.base, 1);
	WAIT_UNTIL(mock_tool.is_stalled);
	destroy(queue);
	queue = create();
	CHANGE(mock_tool.stalls_at = 0);
	g_assert_true(row(11)->done.abandoned);

	/* A kernel that passed and never ended must not delay later windows. */
	launch_endless(queue, skipped.base, &never);
	destroy(queue);
	launch(create(), wanted.base, 3);
	assert_exact(row(12));
}

static void test_restart(const struct version *version)
{
	struct mock_queue *queue = start(version);

	launch(queue, wanted.base, 1);
	destroy(queue);
	row(0);
	OnUnload();
	g_assert_cmpuint(mock_rocr.signals_destroyed, ==, mock_rocr.signals_created);

	for (unsigned int i = 1; i <= 2; i++) {
		WAIT_UNTIL(mock_tool.nr_connections == 1);
		start_runtime(version);
		queue = create();
		launch(queue, wanted.base, 1);
		assert_exact(row(i));
		g_assert_true(row(i)->arrived.index == i && row(i)->arrived.iteration == i);
		if (i == 2)
			launch(queue, wanted.base, 1);
		OnUnload();
		g_assert_cmpuint(queue->nr_kernels, ==, i);
	}
	g_assert_cmpuint(mock_tool.nr_hellos, ==, 1);
}

static void await_first_row(void)
{
	assert_exact(row(0));
}

/* The application has seen the kernel's results in memory, before the library saw its end. */
static void test_exit(const struct version *version)
{
	struct signal signal = { .value = 1 };
	struct mock_queue *queue;

	atexit(await_first_row);
	queue = start(version);
	launch_endless(queue, wanted.base, &signal);
	launch(queue, wanted.base, 1);
	CHANGE(mock_rocr.loses_interrupts = true; signal.value = 0);
	WAIT_UNTIL(queue->nr_kernels);
	exit(0);
}

static void test_fork(const struct version *version)
{
	struct mock_queue *queue = start(version);
	int status;
	pid_t child;

	for (int fd = FIRST_FD; fd < FIRST_FD + 2; fd++)
		g_assert_cmpint(fcntl(fd, F_GETFD), ==, FD_CLOEXEC);
	for (int i = 0; i < 100; i++)
		launch(queue, wanted.base, 1);
	child = fork();
	if (!child) {
		roctxRangeStop(roctxRangeStartA("child"));
		OnUnload();
		exit(fcntl(FIRST_FD, F_GETFD) >= 0 || fcntl(FIRST_FD + 1, F_GETFD) >= 0);
	}
	g_assert_true(waitpid(child, &status, 0) == child && !status);
	launch(queue, wanted.base + KERNEL_STRIDE, 1);
	for (int i = 0; i <= 100; i++)
		assert_exact(row(i));
}

/* Leaves the tool stalled at @step, with dispatches of both kinds waiting on two queues. */
static void build_backlog(struct mock_queue **queues, struct signal *signals, uint32_t step)
{
	launch(queues[0], skipped.base, 1);
	launch(queues[0], wanted.base, 1);
	row(0);
	CHANGE(mock_tool.stalls_at = step);
	for (int i = 0; i < 40; i++) {
		struct packet packet = dispatch(i % 3 ? skipped.base : wanted.base, 8);

		packet.signal = &signals[i % 2];
		CHANGE(packet.signal->value++);
		submit(queues[i % 2], packet);
	}
	WAIT_UNTIL(mock_tool.is_stalled);
}

static void finish_backlog(struct mock_queue **queues, struct signal *signals)
{
	WAIT_UNTIL(!signals[0].value && !signals[1].value);
	/* The last kernel of the second queue was held. */
	g_assert_cmpuint(signals[1].end - signals[1].start, ==, 8);
	for (int i = 0; i < 4 * SLOTS; i++)
		launch(queues[i % 2], wanted.base + i % 4 * KERNEL_STRIDE, 1);
	for (int i = 0; i < 2; i++) {
		synchronize(queues[i]);
		destroy(queues[i]);
	}
	OnUnload();
}

static void check_killed_tool(const struct version *version, uint32_t step)
{
	struct mock_queue *queues[2] = { start(version) };
	struct signal signals[2] = {};

	queues[1] = create();
	build_backlog(queues, signals, step);
	mock_tool_kill();
	finish_backlog(queues, signals);
}

static void test_killed_before_go(const struct version *version)
{
	check_killed_tool(version, RECORD_PAUSED);
}

static void test_killed_before_leave(const struct version *version)
{
	check_killed_tool(version, RECORD_DONE);
}

/* The application gets the numbers again, for a socket of its own. */
static void test_closed_descriptors(const struct version *version)
{
	struct mock_queue *queues[2] = { start(version) };
	struct signal signals[2] = {};
	int pair[2];
	char byte;

	queues[1] = create();
	build_backlog(queues, signals, RECORD_PAUSED);
	g_assert_cmpint(socketpair(AF_UNIX, SOCK_SEQPACKET | SOCK_NONBLOCK, 0, pair), ==, 0);
	dup2(pair[0], FIRST_FD);
	dup2(pair[0], FIRST_FD + 1);
	g_assert_cmpint(write(pair[1], "x", 1), ==, 1);
	finish_backlog(queues, signals);
	g_assert_cmpint(read(pair[1], &byte, 1), ==, -1);
	g_assert_cmpint(read(FIRST_FD + 1, &byte, 1), ==, 1);
}

static void check_left_alone(const struct version *version)
{
	struct mock_queue *queue;

	start_runtime(version);
	queue = create();
	g_assert_false(queue->is_intercepted || mock_rocr.notifier || mock_rocr.signals_created);
	launch(queue, wanted.base, 1);
	synchronize(queue);
	OnUnload();
}

static void test_without_variable(const struct version *version)
{
	g_unsetenv(RECORD_SOCKET);
	g_assert_cmpint(roctxRangePushA("a"), ==, 0);
	check_left_alone(version);
	g_assert_cmpuint(nr_allocations, ==, 0);
}

static void test_without_tool(const struct version *version)
{
	mock_tool_start();
	mock_tool_kill();
	check_left_alone(version);
}

static void test_other_tool_version(const struct version *version)
{
	mock_tool.is_other_version = true;
	mock_tool_start();
	check_left_alone(version);
}

static void test_unknown_runtime(const struct version *version)
{
	mock_tool_start();
	check_left_alone(version);
	assert_one_note("ROCr is unknown");
}

/* @errors is a pattern for what it writes to stderr; NULL for nothing. */
static const struct test {
	const char *name;
	void (*run)(const struct version *version);
	const struct version *version;
	const char *errors;
} tests[] = {
	{ "row/rocm-5", test_row, &rocm_5, NULL },
	{ "row/newest", test_row, &newest, NULL },
	{ "full-ring/rocm-5", test_full_ring, &rocm_5, NULL },
	{ "full-ring/rocm-6", test_full_ring, &rocm_6, NULL },
	{ "full-ring/newest", test_full_ring, &newest, NULL },
	{ "many-queues/rocm-5", test_many_queues, &rocm_5, NULL },
	{ "many-queues/newest", test_many_queues, &newest, NULL },
	{ "costs", test_costs, &newest, NULL },
	{ "ranges-of-dispatches", test_ranges_of_dispatches, &rocm_6, NULL },
	{ "pause", test_pause, &rocm_6, NULL },
	{ "plain-queues", test_plain_queues, &rocm_6, NULL },
	{ "uploads", test_uploads, &rocm_6, NULL },
	{ "other-packets", test_other_packets, &rocm_6, NULL },
	{ "other-agents", test_other_agents, &rocm_6, NULL },
	{ "newer-calls", test_newer_calls, &newest, NULL },
	{ "code-objects", test_code_objects, &rocm_6, NULL },
	{ "regions", test_regions, &rocm_6, NULL },
	{ "real-roctx", test_real_roctx, &rocm_6, NULL },
	{ "destroy-with-work", test_destroy_with_work, &rocm_6, NULL },
	{ "restart", test_restart, &rocm_6, NULL },
	{ "exit", test_exit, &rocm_6, NULL },
	{ "fork", test_fork, &rocm_6, NULL },
	{ "killed-before-go", test_killed_before_go, &rocm_5, NULL },
	{ "killed-before-leave", test_killed_before_leave, &newest, NULL },
	{ "closed-descriptors", test_closed_descriptors, &rocm_6, "*closed the connection*" },
	{ "without-variable", test_without_variable, &rocm_6, NULL },
	{ "without-tool", test_without_tool, &rocm_6, "*no dispatch is counted*has ended*" },
	{ "other-tool-version", test_other_tool_version, &rocm_6, "*another version*" },
	{ "unknown-runtime", test_unknown_runtime, &(const struct version){ 3, 94, true }, NULL },
};

static void run_test(const void *data)
{
	const struct test *test = data;

	if (g_test_subprocess()) {
		/* Whoever started the test may have had it ignored. */
		signal(SIGPIPE, SIG_DFL);
		g_unsetenv("AMD_DIRECT_DISPATCH");
		test->run(test->version);
		_exit(0);
	}
	g_test_trap_subprocess(NULL, 0, 0);
	g_test_trap_assert_stderr(test->errors ?: "");
	g_test_trap_assert_passed();
}

int main(int argc, char **argv)
{
	g_test_init(&argc, &argv, NULL);
	for (size_t i = 0; i < G_N_ELEMENTS(tests); i++) {
		g_autofree char *path = g_strconcat("/record-library/", tests[i].name, NULL);

		g_test_add_data_func(path, &tests[i], run_test);
	}
	return g_test_run();
}
