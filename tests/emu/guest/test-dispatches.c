// SPDX-License-Identifier: GPL-2.0-only OR MIT
/*
 * An application on plain ROCr, which starts much sooner than one on HIP. It launches the
 * kernels of tests/hip/kernels.hip as its arguments say, in ways that are hard on a profiler.
 */
#include <err.h>
#include <fcntl.h>
#include <hsa/hsa_ven_amd_loader.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>
#include <util/util.h>

#include "../orders.h"
#include "runtime.h"

#define MAX_GPUS	 8
#define MAX_QUEUES	 4
#define MAX_ORDERS	 256
#define DESCRIPTOR_BYTES 64
#define WORKGROUP	 64
#define PAUSE_FD	 3
#define MOST_WORKGROUPS	 5000

static const char usage[] =
	"usage: test-dispatches STEP...        it needs tests/vm/run --hip\n"
	"These launch kernels, and print PID, bus:slot, kernel, grid and waves for each:\n"
	"  copy=N, reduce=N, seldom=N  that kernel N times, without waiting\n"
	"  meet          copy on queue 0 and reduce on queue 1; each waits for the other\n"
	"  barrier       copy, behind a barrier that this thread then opens; and wait\n"
	"  timed         copy, and print \"# timed NS\" from its signal's timestamps\n"
	"These hold for later launches:\n"
	"  gpu=N, queue=N\n"
	"  ring=N        the packets in a new queue's ring (default: 64)\n"
	"  groups=N      workgroups of 64; 0, the default, for a random number each time\n"
	"  seed=N        of those numbers\n"
	"  ms=N          how long a kernel takes\n"
	"The others:\n"
	"  wait          until all kernels have ended, as after the last step\n"
	"  pause         write the PID to descriptor 3, and read a line of input\n"
	"  fork          a child that calls exit(), and wait for it\n"
	"  exit=N, kill  end at once, with that status or by SIGKILL\n";

enum {
	COPY,
	REDUCE,
	SELDOM,
	NR_KERNELS
};

static const struct {
	const char *name;
	const char *symbol;
} kernels[NR_KERNELS] = {
	[COPY] = { "copy", "_Z4copy13kernel_orders.kd" },
	[REDUCE] = { "reduce", "_Z6reduceIfLi64EEv13kernel_orders.kd" },
	[SELDOM] = { "seldom", "seldom.kd" },
};

static struct gpu {
	hsa_agent_t agent;
	uint32_t bdf;
	uint32_t wave_size;
	uint64_t kernel_objects[NR_KERNELS];
	hsa_queue_t *queues[MAX_QUEUES];
} gpus[MAX_GPUS];

/* What the GPUs read and write. A descriptor is here only on its way to one. */
static struct {
	char descriptor[DESCRIPTOR_BYTES];
	struct {
		struct kernel_orders orders;
		uint64_t started;
	} slots[MAX_ORDERS];
} * shared;

static unsigned int nr_gpus, nr_orders;
static hsa_agent_t cpu;
static unsigned long gpu_number, queue_number, ring = 64, groups, ms;

static hsa_status_t add_agent(hsa_agent_t agent, void *unused __maybe_unused)
{
	if (agent_number(agent, HSA_AGENT_INFO_DEVICE) != HSA_DEVICE_TYPE_GPU)
		cpu = agent;
	else if (nr_gpus < MAX_GPUS)
		gpus[nr_gpus++] = (struct gpu){
			.agent = agent,
			.bdf = agent_number(agent, HSA_AMD_AGENT_INFO_BDFID),
			.wave_size = agent_number(agent, HSA_AGENT_INFO_WAVEFRONT_SIZE),
		};
	return HSA_STATUS_SUCCESS;
}

static hsa_signal_t new_signal(void)
{
	hsa_signal_t signal;

	check(hsa_signal_create(1, 0, NULL, &signal));
	return signal;
}

/* ROCr uploads code with a shader, so the emulated GPU would not know a kernel's wave size. */
static void upload_descriptor(const struct gpu *gpu, uint64_t kernel_object)
{
	hsa_ven_amd_loader_1_00_pfn_t loader;
	hsa_signal_t done = new_signal();
	const void *descriptor;

	check(hsa_system_get_major_extension_table(HSA_EXTENSION_AMD_LOADER, 1, sizeof(loader),
						   &loader));
	check(loader.hsa_ven_amd_loader_query_host_address((void *)kernel_object, &descriptor));
	memcpy(shared->descriptor, descriptor, DESCRIPTOR_BYTES);
	check(hsa_amd_memory_async_copy((void *)kernel_object, gpu->agent, shared->descriptor, cpu,
					DESCRIPTOR_BYTES, 0, NULL, done));
	wait_for_zero(done);
	check(hsa_signal_destroy(done));
}

static void load_kernels(struct gpu *gpu)
{
	hsa_code_object_reader_t reader;
	hsa_executable_t executable;
	char chip[64], path[128];
	int fd;

	check(hsa_agent_get_info(gpu->agent, HSA_AGENT_INFO_NAME, chip));
	snprintf(path, sizeof(path), "/opt/hip/kernels-%s.hsaco", chip);
	fd = open(path, O_RDONLY);
	if (fd < 0)
		err(1, "%s", path);
	check(hsa_code_object_reader_create_from_file(fd, &reader));
	check(hsa_executable_create_alt(HSA_PROFILE_FULL, HSA_DEFAULT_FLOAT_ROUNDING_MODE_DEFAULT,
					NULL, &executable));
	check(hsa_executable_load_agent_code_object(executable, gpu->agent, reader, NULL, NULL));
	check(hsa_executable_freeze(executable, NULL));
	for (unsigned int i = 0; i < NR_KERNELS; i++) {
		hsa_executable_symbol_t symbol;

		check(hsa_executable_get_symbol_by_name(executable, kernels[i].symbol, &gpu->agent,
							&symbol));
		check(hsa_executable_symbol_get_info(symbol,
						     HSA_EXECUTABLE_SYMBOL_INFO_KERNEL_OBJECT,
						     &gpu->kernel_objects[i]));
		if (gpu->wave_size != WORKGROUP)
			upload_descriptor(gpu, gpu->kernel_objects[i]);
	}
}

static hsa_queue_t *get_queue(unsigned long number)
{
	struct gpu *gpu = &gpus[gpu_number];

	if (gpu_number >= nr_gpus || number >= MAX_QUEUES)
		errx(2, "there is no queue %lu on GPU %lu", number, gpu_number);
	if (!gpu->kernel_objects[0])
		load_kernels(gpu);
	if (!gpu->queues[number])
		check(hsa_queue_create(gpu->agent, ring, HSA_QUEUE_TYPE_MULTI, NULL, NULL,
				       UINT32_MAX, UINT32_MAX, &gpu->queues[number]));
	return gpu->queues[number];
}

static struct kernel_orders *new_orders(void)
{
	struct kernel_orders *orders = &shared->slots[nr_orders].orders;

	if (nr_orders == MAX_ORDERS)
		errx(2, "more than %d steps launch kernels", MAX_ORDERS);
	*orders = (struct kernel_orders){
		.magic = ORDERS_MAGIC,
		.id = monotonic_ns() << 16 ^ getpid(),
		.duration_ns = ms * NSEC_PER_MSEC,
		.sets = (uintptr_t)&shared->slots[nr_orders++].started,
	};
	return orders;
}

static void launch(hsa_queue_t *queue, unsigned int kernel, struct kernel_orders *orders,
		   hsa_signal_t done)
{
	const struct gpu *gpu = &gpus[gpu_number];
	hsa_kernel_dispatch_packet_t packet = {
		.header = HSA_PACKET_TYPE_KERNEL_DISPATCH | 1 << HSA_PACKET_HEADER_BARRIER |
			  SYSTEM_FENCES,
		.setup = 1 << HSA_KERNEL_DISPATCH_PACKET_SETUP_DIMENSIONS,
		.workgroup_size_x = WORKGROUP,
		.workgroup_size_y = 1,
		.workgroup_size_z = 1,
		.grid_size_x = WORKGROUP *
			       (groups ?: 1 + (unsigned long)random() % MOST_WORKGROUPS),
		.grid_size_y = 1,
		.grid_size_z = 1,
		.kernel_object = gpu->kernel_objects[kernel],
		.kernarg_address = orders,
		.completion_signal = done,
	};

	printf("%d %02x:%02x %s %u %u\n", getpid(), gpu->bdf >> 8, gpu->bdf >> 3 & 31,
	       kernels[kernel].name, packet.grid_size_x, packet.grid_size_x / gpu->wave_size);
	submit(queue, &packet);
}

static void launch_many(unsigned int kernel, unsigned long count)
{
	hsa_queue_t *queue = get_queue(queue_number);
	struct kernel_orders *orders = new_orders();

	while (count--)
		launch(queue, kernel, orders, (hsa_signal_t){});
}

static void add_barrier(hsa_queue_t *queue, hsa_signal_t awaited, hsa_signal_t done)
{
	hsa_barrier_and_packet_t packet = {
		.header = HSA_PACKET_TYPE_BARRIER_AND | 1 << HSA_PACKET_HEADER_BARRIER,
		.dep_signal = { awaited },
		.completion_signal = done,
	};

	submit(queue, &packet);
}

static void wait_for_all(void)
{
	for (const struct gpu *gpu = gpus; gpu < gpus + nr_gpus; gpu++) {
		for (unsigned int i = 0; i < MAX_QUEUES; i++) {
			hsa_signal_t done;

			if (!gpu->queues[i])
				continue;
			done = new_signal();
			add_barrier(gpu->queues[i], (hsa_signal_t){}, done);
			wait_for_zero(done);
			check(hsa_signal_destroy(done));
		}
	}
}

static void meet(void)
{
	struct kernel_orders *first = new_orders(), *second = new_orders();
	hsa_queue_t *queues[] = { get_queue(0), get_queue(1) };

	first->waits_for = second->sets;
	second->waits_for = first->sets;
	launch(queues[0], COPY, first, (hsa_signal_t){});
	launch(queues[1], REDUCE, second, (hsa_signal_t){});
}

static void launch_behind_barrier(void)
{
	hsa_signal_t closed = new_signal();

	add_barrier(get_queue(queue_number), closed, (hsa_signal_t){});
	launch_many(COPY, 1);
	hsa_signal_store_screlease(closed, 0);
	wait_for_all();
	check(hsa_signal_destroy(closed));
}

static void launch_timed(void)
{
	hsa_queue_t *queue = get_queue(queue_number);
	hsa_amd_profiling_dispatch_time_t time;
	hsa_signal_t done = new_signal();
	uint64_t hertz;

	check(hsa_amd_profiling_set_profiler_enabled(queue, 1));
	launch(queue, COPY, new_orders(), done);
	wait_for_zero(done);
	check(hsa_amd_profiling_get_dispatch_time(gpus[gpu_number].agent, done, &time));
	check(hsa_system_get_info(HSA_SYSTEM_INFO_TIMESTAMP_FREQUENCY, &hertz));
	printf("# timed %.0f\n", (double)(int64_t)(time.end - time.start) * NSEC_PER_SEC / hertz);
	check(hsa_signal_destroy(done));
}

static void pause_for_line(void)
{
	int byte;

	dprintf(PAUSE_FD, "%d\n", getpid());
	do {
		byte = getchar();
	} while (byte != '\n' && byte != EOF);
}

static void fork_child(void)
{
	pid_t child = fork();
	int status;

	if (!child)
		exit(0);
	if (child < 0 || waitpid(child, &status, 0) < 0)
		err(1, "fork");
	if (status)
		errx(1, "the child ended with status %#x", status);
}

static void be_killed(void)
{
	raise(SIGKILL);
}

/* Whether @step is NAME=NUMBER. */
static bool has_number(const char *step, const char *name, unsigned long *number)
{
	size_t length = strlen(name);

	if (strncmp(step, name, length) || step[length] != '=')
		return false;
	*number = strtoul(step + length + 1, NULL, 10);
	return true;
}

static bool run_step(const char *step)
{
	static const struct {
		const char *name;
		void (*run)(void);
	} actions[] = {
		{ "meet", meet },
		{ "barrier", launch_behind_barrier },
		{ "timed", launch_timed },
		{ "wait", wait_for_all },
		{ "pause", pause_for_line },
		{ "fork", fork_child },
		{ "kill", be_killed },
	};
	unsigned long number;

	for (size_t i = 0; i < ARRAY_SIZE(actions); i++) {
		if (!strcmp(step, actions[i].name)) {
			actions[i].run();
			return true;
		}
	}
	for (unsigned int i = 0; i < NR_KERNELS; i++) {
		if (has_number(step, kernels[i].name, &number)) {
			launch_many(i, number);
			return true;
		}
	}
	if (has_number(step, "exit", &number))
		exit(number);
	if (has_number(step, "seed", &number)) {
		srandom(number);
		return true;
	}
	return has_number(step, "gpu", &gpu_number) || has_number(step, "queue", &queue_number) ||
	       has_number(step, "ring", &ring) || has_number(step, "groups", &groups) ||
	       has_number(step, "ms", &ms);
}

int main(int argc, char **argv)
{
	if (argc < 2 || argv[1][0] == '-') {
		fputs(usage, stderr);
		return 2;
	}
	setlinebuf(stdout);
	check(hsa_init());
	check(hsa_iterate_agents(add_agent, NULL));
	if (!nr_gpus)
		errx(1, "ROCr offers no GPU");
	shared = shared_memory(gpus[0].agent, sizeof(*shared));
	for (int i = 1; i < argc; i++)
		if (!run_step(argv[i]))
			errx(2, "'%s' is not a step", argv[i]);
	wait_for_all();
	for (const struct gpu *gpu = gpus; gpu < gpus + nr_gpus; gpu++)
		for (unsigned int i = 0; i < MAX_QUEUES; i++)
			if (gpu->queues[i])
				check(hsa_queue_destroy(gpu->queues[i]));
	check(hsa_shut_down());
	return 0;
}
