// SPDX-License-Identifier: GPL-2.0-only OR MIT
/*
 * The transport through amdgpu's auxiliary device: each XCC runs its part of a batch as
 * PM4 packets, on a kernel compute ring.
 */
#include <linux/delay.h>
#include <linux/module.h>
#include <linux/pci.h>
#include <linux/slab.h>

#include "pm4.h"
#include "ring.h"

/* A buffer has the commands, and then the results. */
#define RESULTS_OFFSET ALIGN(PM4_MAX_DWORDS * sizeof(u32), SZ_4K)

/* Setting a GPU up takes three batches at most. */
#define BATCH_TIMEOUT	(AMDGPU_PERF_TIMEOUT - HZ)
/* For a GPU that has yet to run a batch that timed out. */
#define STALLED_TIMEOUT (HZ / 4)

/* Long beside the time that a submission takes on an idle GPU. */
#define CLOCK_TRIAL_US 2000

static_assert(RESULTS_OFFSET + AMDGPU_PERF_MAX_OPS * sizeof(u64) <= AMDGPU_COUNTERS_BUFFER_SIZE);
static_assert(sizeof_field(struct amdgpu_counters_info, cu_mask) ==
	      sizeof_field(struct amdgpu_perf_topology, cu_mask));

static struct amdgpu_perf_ring *to_ring(struct amdgpu_perf_transport *transport)
{
	return container_of(transport, struct amdgpu_perf_ring, transport);
}

static void let_go(struct amdgpu_perf_ring *ring)
{
	if (ring->held)
		ring->device->ops->release(ring->device);
	ring->held = false;
	amdgpu_perf_processes_forget(&ring->processes);
}

static const char *describe_error(int error)
{
	switch (error) {
	case -EBUSY:
		return "another profiler has KFD's profiler lock";
	case -ETIMEDOUT:
		return "the GPU does not answer";
	case -ECANCELED:
		return "the GPU was reset, or its state was changed";
	case -EAGAIN:
		return "the GPU is being reset or suspended";
	case -EPERM:
		return "enforce_isolation is on";
	case -EACCES:
	case -EOPNOTSUPP:
		return "KFD cannot open an application's queue for counting";
	default:
		return "amdgpu cannot run a batch";
	}
}

/* Returns the error as the driver knows it. */
static int give_up(struct amdgpu_perf_ring *ring, int error)
{
	let_go(ring);
	WRITE_ONCE(ring->problem, describe_error(error));
	return error == -EBUSY || error == -ETIMEDOUT ? error : -EIO;
}

static struct pm4_target target_of(const struct amdgpu_perf_ring *ring, unsigned int xcc,
				   bool has_clock)
{
	return (struct pm4_target){
		.generation = ring->device->info.gfx_target_version / 10000,
		.first_xcc = xcc,
		.xccs = 1,
		.results = ring->client.gpu_addr[xcc] + RESULTS_OFFSET,
		.has_clock = has_clock,
	};
}

/* Leaves each operation's result in ring->results, and the host's times in @when. */
static int submit(struct amdgpu_perf_ring *ring, const struct amdgpu_perf_work *work,
		  bool has_clock, struct clock_reading *when)
{
	unsigned int xccs = ring->device->info.xccs;
	u32 dwords[AMDGPU_COUNTERS_MAX_XCCS] = {};
	void **buffers = ring->client.cpu_addr;
	int err;

	for (unsigned int xcc = 0; xcc < xccs; xcc++) {
		struct pm4_target target = target_of(ring, xcc, has_clock);

		dwords[xcc] = amdgpu_perf_pm4_encode(&target, work, buffers[xcc]);
		amdgpu_perf_pm4_spoil(&target, work, buffers[xcc] + RESULTS_OFFSET);
	}

	when->before_ns = ktime_get_ns();
	err = ring->device->ops->run(ring->device, dwords, BATCH_TIMEOUT);
	when->after_ns = ktime_get_ns();
	if (err)
		return err;

	for (unsigned int xcc = 0; xcc < xccs; xcc++) {
		struct pm4_target target = target_of(ring, xcc, has_clock);

		amdgpu_perf_pm4_gather(&target, work, buffers[xcc] + RESULTS_OFFSET, ring->results);
	}
	return 0;
}

/* AMD's profiler opens its own queue before it first starts the counters. */
static int open_queues(struct amdgpu_perf_ring *ring, struct clock_reading *reading)
{
	static const struct amdgpu_perf_op ops[] = {
		{ .type = AMDGPU_PERF_OP_TIME },
		{ .type = AMDGPU_PERF_OP_OPEN_QUEUE, .xcc = AMDGPU_PERF_BROADCAST },
	};
	int err = submit(ring, &(struct amdgpu_perf_work){ ops, ARRAY_SIZE(ops) }, true, reading);

	reading->ticks = ring->results[0];
	return err;
}

/* It reads no clock while it counts, so ours is used only once it has kept pace. */
static int set_up(struct amdgpu_perf_ring *ring)
{
	struct clock_reading first, second;
	int err = open_queues(ring, &first);

	if (err || ring->clock_is_proven)
		return err;
	fsleep(CLOCK_TRIAL_US);
	err = open_queues(ring, &second);
	if (err)
		return err;
	ring->clock_is_proven = amdgpu_perf_timebase_keeps_pace(ring->device->info.clock_khz,
								&first, &second);
	WRITE_ONCE(ring->clock_is_wrong, !ring->clock_is_proven);
	return 0;
}

/* KFD opens all queues for whoever has its profiler lock, so @gated changes nothing. */
static int ring_hold(struct amdgpu_perf_transport *transport, bool gated)
{
	struct amdgpu_perf_ring *ring = to_ring(transport);
	int err;

	if (ring->held)
		return 0;
	err = ring->device->ops->acquire(ring->device, &ring->client, STALLED_TIMEOUT);
	if (!err) {
		ring->held = true;
		amdgpu_perf_processes_begin(&ring->processes, ring->client.partitions);
		err = set_up(ring);
	}
	if (err)
		return give_up(ring, err);
	WRITE_ONCE(ring->problem, NULL);
	return 0;
}

static int ring_run(struct amdgpu_perf_transport *transport, const struct amdgpu_perf_work *work,
		    u32 *words)
{
	struct amdgpu_perf_ring *ring = to_ring(transport);
	struct clock_reading when;
	int err;

	err = ring->held ? submit(ring, work, ring->clock_is_proven, &when) : -ECANCELED;
	if (err)
		return give_up(ring, err);
	amdgpu_perf_results_to_words(work, ring->results,
				     ring->clock_is_proven ? ring->clocks : NULL, when.before_ns,
				     when.after_ns, words);
	return 0;
}

static int ring_release(struct amdgpu_perf_transport *transport,
			const struct amdgpu_perf_work *last)
{
	int err = 0;

	if (last->nr_ops)
		err = ring_hold(transport, false) ?: ring_run(transport, last, NULL);
	let_go(to_ring(transport));
	return err;
}

/* No time is closed: if KFD could not open a queue, the batch has failed. */
static bool ring_census(struct amdgpu_perf_transport *transport, struct amdgpu_perf_census *totals)
{
	*totals = (struct amdgpu_perf_census){ .clear_ns = ktime_get_ns() };
	return !READ_ONCE(to_ring(transport)->processes.queues);
}

static const struct amdgpu_perf_transport_ops ring_ops = {
	.hold = ring_hold,
	.run = ring_run,
	.release = ring_release,
	.census = ring_census,
};

const char *amdgpu_perf_transport_explain(int error)
{
	if (error == -ENODEV)
		return "amdgpu has let it go";
	if (error == -EIO)
		return "it was reset, or amdgpu refuses; see /proc/driver/" KBUILD_MODNAME;
	return describe_error(error);
}

static void queue_event(struct amdgpu_counters_client *client, struct task_struct *task,
			unsigned int partition, bool added)
{
	struct amdgpu_perf_ring *ring = container_of(client, struct amdgpu_perf_ring, client);

	if (added)
		amdgpu_perf_processes_add_queue(&ring->processes, task, partition);
	else
		amdgpu_perf_processes_remove_queue(&ring->processes, task);
}

static struct amdgpu_perf_gpu *attach(struct amdgpu_perf_ring *ring)
{
	const struct amdgpu_counters_info *info = &ring->device->info;
	struct amdgpu_perf_topology topology = {
		.xccs = info->xccs,
		.ses = info->ses,
		.sas = info->sas,
		.cus = info->cus,
		.l2_channels = info->l2_channels,
		.l2_disabled = info->l2_disabled,
		.first_vmid = info->first_vmid,
	};

	memcpy(topology.cu_mask, info->cu_mask, sizeof(topology.cu_mask));
	return amdgpu_perf_gpu_attach(to_pci_dev(ring->device->auxdev.dev.parent), ring->chip,
				      &topology, &ring->transport);
}

static int ring_probe(struct auxiliary_device *auxdev, const struct auxiliary_device_id *id)
{
	struct amdgpu_counters_device *device = container_of(auxdev, typeof(*device), auxdev);
	struct amdgpu_perf_ring *ring = kvzalloc_obj(*ring);
	u32 version = device->info.gfx_target_version;
	struct amdgpu_perf_gpu *gpu;
	int err;

	if (!ring)
		return -ENOMEM;
	ring->transport.ops = &ring_ops;
	ring->device = device;
	ring->client.queue_event = queue_event;
	snprintf(ring->chip, sizeof(ring->chip), "gfx%u%x%x", version / 10000, version / 100 % 100,
		 version % 100);
	for (unsigned int xcc = 0; xcc < ARRAY_SIZE(ring->clocks); xcc++)
		ring->clocks[xcc].khz = device->info.clock_khz;
	mutex_init(&ring->processes.lock);

	err = amdgpu_perf_procfs_add(ring);
	if (err) {
		kvfree(ring);
		return err;
	}
	auxiliary_set_drvdata(auxdev, ring);

	/* A GPU that gets no PMUs keeps its status file, which says why. */
	gpu = attach(ring);
	if (!IS_ERR(gpu))
		ring->gpu = gpu;
	else if (PTR_ERR(gpu) == -ENODEV)
		WRITE_ONCE(ring->problem, "the module does not support this chip");
	else
		WRITE_ONCE(ring->problem, "its PMUs could not be set up; reload " KBUILD_MODNAME);
	return 0;
}

static void ring_remove(struct auxiliary_device *auxdev)
{
	struct amdgpu_perf_ring *ring = auxiliary_get_drvdata(auxdev);

	if (ring->gpu)
		amdgpu_perf_gpu_detach(ring->gpu);
	let_go(ring);
	amdgpu_perf_procfs_remove(ring);
	kvfree(ring);
}

static const struct auxiliary_device_id ring_ids[] = {
	{ .name = "amdgpu." AMDGPU_COUNTERS_NAME },
	{},
};
MODULE_DEVICE_TABLE(auxiliary, ring_ids);

static struct auxiliary_driver ring_driver = {
	.probe = ring_probe,
	.remove = ring_remove,
	.id_table = ring_ids,
};

int amdgpu_perf_transport_init(void)
{
	int err = amdgpu_perf_procfs_init();

	if (err)
		return err;
	err = auxiliary_driver_register(&ring_driver);
	if (err)
		amdgpu_perf_procfs_exit();
	return err;
}

void amdgpu_perf_transport_exit(void)
{
	auxiliary_driver_unregister(&ring_driver);
	amdgpu_perf_procfs_exit();
}
