// SPDX-License-Identifier: GPL-2.0-only OR MIT
/* The queue route: the GPU runs each batch as PM4, from one KFD queue for each partition. */
#include <errno.h>
#include <unistd.h>

#include <amdgpu/timebase.h>
#include <kfd/queue.h>
#include <util/util.h>

#include "route.h"

/* Shorter than the module's patience, so that it hears why. */
#define BATCH_TIMEOUT_NS (4 * NSEC_PER_SEC)

/* Long beside the time that a submission takes on an idle GPU. */
#define CLOCK_TRIAL_US 2000

struct partition {
	struct kfd_queue queue;
	struct pm4_target target;
	uint32_t *commands;
	unsigned int dwords;
	__u64 *results;
};

static struct {
	struct partition partitions[AMDGPU_PERF_MAX_XCCS];
	unsigned int nr_partitions;
	struct timebase clocks[AMDGPU_PERF_MAX_XCCS];
	/* The batch that the command buffers hold. */
	struct amdgpu_perf_op ops[AMDGPU_PERF_MAX_OPS];
	unsigned int nr_ops;
	__u64 results[AMDGPU_PERF_MAX_OPS];
} gpu;

#define for_each_partition(p) \
	for (struct partition *p = gpu.partitions; p < gpu.partitions + gpu.nr_partitions; p++)

/* Runs every partition's commands, side by side. */
static int run_commands(void)
{
	uint64_t deadline = monotonic_ns() + BATCH_TIMEOUT_NS;
	int err = 0;

	for_each_partition(partition) {
		struct aql_packet packet = aql_run_batch(partition->target.generation,
							 partition->commands, partition->dwords);

		amdgpu_perf_pm4_spoil(&partition->target,
				      &(struct amdgpu_perf_work){ gpu.ops, gpu.nr_ops },
				      partition->results);
		if (partition->dwords)
			kfd_queue_submit(&partition->queue, &packet, 1);
	}
	for_each_partition(partition)
		err = err ?: kfd_queue_wait(&partition->queue, deadline);
	return err;
}

static int open_partition(struct partition *partition, const struct kfd_node *node,
			  unsigned int first_xcc)
{
	int err = kfd_queue_create(&partition->queue, node);

	if (err)
		return err;
	partition->results =
		kfd_queue_alloc(&partition->queue,
				sizeof(gpu.results) + PM4_MAX_DWORDS * sizeof(uint32_t));
	if (!partition->results)
		return -errno;
	partition->commands = (uint32_t *)(partition->results + AMDGPU_PERF_MAX_OPS);
	partition->target = (struct pm4_target){
		.generation = kfd_node_generation(node),
		.first_xcc = first_xcc,
		.xccs = node->num_xcc,
		.results = (uintptr_t)partition->results,
		.has_clock = true,
	};

	/* AMD's profiler opens its own queue before it first starts the counters. */
	pm4_open_queue(partition->commands);
	partition->dwords = PM4_OPEN_QUEUE_DWORDS;
	return 0;
}

static void encode(const struct amdgpu_perf_work *batch)
{
	size_t size = batch->nr_ops * sizeof(*batch->ops);

	if (batch->nr_ops == gpu.nr_ops && !memcmp(batch->ops, gpu.ops, size))
		return;
	gpu.nr_ops = batch->nr_ops;
	memcpy(gpu.ops, batch->ops, size);

	for_each_partition(partition)
		partition->dwords = amdgpu_perf_pm4_encode(&partition->target, batch,
							   partition->commands);
}

static int read_clock(struct clock_reading *reading)
{
	static const struct amdgpu_perf_op op = { .type = AMDGPU_PERF_OP_TIME };
	int err;

	encode(&(struct amdgpu_perf_work){ &op, 1 });
	reading->before_ns = monotonic_ns();
	err = run_commands();
	reading->after_ns = monotonic_ns();
	reading->ticks = *gpu.partitions[0].results;
	return err;
}

/* AMD's profiler reads no clock while it counts, so ours is used only once it has kept pace. */
static int try_clock(uint32_t khz)
{
	struct clock_reading first, second;
	int err = read_clock(&first);

	usleep(CLOCK_TRIAL_US);
	err = err ?: read_clock(&second);
	for_each_partition(partition)
		partition->target.has_clock = !err &&
					      amdgpu_perf_timebase_keeps_pace(khz, &first, &second);
	gpu.nr_ops = 0;
	return err;
}

static bool queue_has_clock(void)
{
	return gpu.partitions[0].target.has_clock;
}

static int queue_open(const struct device *device)
{
	struct kfd_node nodes[AMDGPU_PERF_MAX_XCCS];
	unsigned int xccs = 0;
	int err = kfd_fd();

	/* Only now is the partition mode fixed: it cannot change while KFD is open. */
	if (err < 0)
		return err;
	gpu.nr_partitions = kfd_nodes_of(device->address, nodes);
	for (unsigned int i = 0; i < gpu.nr_partitions; xccs += nodes[i++].num_xcc) {
		err = open_partition(&gpu.partitions[i], &nodes[i], xccs);
		if (err)
			return err;
	}
	if (xccs != device->announce.topology.xccs)
		return -ENODEV;
	for (unsigned int xcc = 0; xcc < xccs; xcc++)
		gpu.clocks[xcc].khz = device->clock_khz;
	return run_commands() ?: try_clock(device->clock_khz);
}

static int queue_run(const struct amdgpu_perf_work *batch, uint32_t *words)
{
	uint64_t before, after;
	int err;

	if (!batch->nr_ops)
		return 0;
	encode(batch);
	before = monotonic_ns();
	err = run_commands();
	after = monotonic_ns();
	if (err)
		return err;

	for_each_partition(partition)
		amdgpu_perf_pm4_gather(&partition->target, batch, partition->results, gpu.results);
	amdgpu_perf_results_to_words(batch, gpu.results, queue_has_clock() ? gpu.clocks : NULL,
				     before, after, words);
	return 0;
}

const struct route queue_route = {
	.name = "queue",
	.needs = "create a queue through /dev/kfd",
	.open = queue_open,
	.run = queue_run,
	.has_clock = queue_has_clock,
};
