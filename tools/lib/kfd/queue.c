// SPDX-License-Identifier: GPL-2.0-only OR MIT
#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <sys/ioctl.h>
#include <sys/mman.h>
#include <sys/param.h>
#include <unistd.h>

#include <linux/kfd_ioctl.h>

#include "queue.h"
#include "save-area.h"
#include "sysfs.h"

#define DOORBELLS_SIZE	      8192
#define QUEUE_PRIORITY_NORMAL 7
/* From this version of the interface on, KFD ends its clients before a GPU is removed. */
#define KFD_MINOR_SAFE_UNBIND 23
#define MAX_NODES	      256

#define HOST_MEMORY                                                       \
	(KFD_IOC_ALLOC_MEM_FLAGS_GTT | KFD_IOC_ALLOC_MEM_FLAGS_COHERENT | \
	 KFD_IOC_ALLOC_MEM_FLAGS_UNCACHED)

/* The fields that we set of ROCm's amd_queue_t, which the firmware reads. */
struct queue_control {
	uint32_t type;
	uint32_t features;
	uint64_t ring;
	uint64_t doorbell_signal;
	uint32_t slots;
	uint32_t unused0[7];
	uint64_t write_index;
	uint32_t unused1[2];
	uint32_t max_cu_id;
	uint32_t max_wave_id;
	uint32_t unused2[12];
	uint64_t read_index;
	uint32_t read_index_offset;
	uint32_t unused3[10];
	uint32_t properties;
	uint32_t unused4[466];
	struct kfd_signal signal;
};

_Static_assert(offsetof(struct queue_control, write_index) == 56, "amd_queue_t");
_Static_assert(offsetof(struct queue_control, read_index) == 128, "amd_queue_t");
_Static_assert(offsetof(struct queue_control, properties) == 180, "amd_queue_t");
_Static_assert(offsetof(struct queue_control, signal) % 64 == 0, "amd_signal_t");

#define QUEUE_FEATURE_DISPATCH 1
#define QUEUE_PROPERTY_PTR64   2

/* What KFD has once in a process. */
static struct {
	int fd;
	int renders[MAX_NODES];
	uint64_t *mailboxes;
	uint32_t reset_event;
	uint32_t fault_event;
} process = { .fd = -1 };

static int kfd_ioctl(unsigned long request, void *args)
{
	return TEMP_FAILURE_RETRY(ioctl(process.fd, request, args)) ? -errno : 0;
}

/* Returns the node's render descriptor, whose address space KFD then manages. */
static int acquire(const struct kfd_node *node)
{
	struct kfd_ioctl_acquire_vm_args args = { .gpu_id = node->gpu_id };
	char path[32];
	int fd, err;

	if (node->index >= MAX_NODES)
		return -ERANGE;
	if (process.renders[node->index])
		return process.renders[node->index];

	snprintf(path, sizeof(path), "/dev/dri/renderD%u", node->drm_render_minor);
	fd = open(path, O_RDWR | O_CLOEXEC);
	if (fd < 0)
		return -errno;
	args.drm_fd = fd;
	err = kfd_ioctl(AMDKFD_IOC_ACQUIRE_VM, &args);
	if (err) {
		close(fd);
		return err;
	}
	process.renders[node->index] = fd;
	return fd;
}

/*
 * KFD points from a process to every GPU, and older kernels free an unbound
 * one under those pointers unless its render node is held, as ROCr holds it.
 */
static void pin_all_gpus(void)
{
	char previous[PCI_ADDRESS_SIZE] = "";
	struct kfd_node node;

	for (unsigned int index = 0; kfd_next_node(&index, &node);) {
		if (strcmp(node.pci_address, previous))
			acquire(&node);
		memcpy(previous, node.pci_address, sizeof(previous));
	}
}

int kfd_fd(void)
{
	struct kfd_ioctl_get_version_args version = {};

	if (process.fd >= 0)
		return process.fd;
	process.fd = open(KFD_DEVICE, O_RDWR | O_CLOEXEC);
	if (process.fd < 0)
		return -errno;
	kfd_ioctl(AMDKFD_IOC_GET_VERSION, &version);
	if (version.minor_version < KFD_MINOR_SAFE_UNBIND)
		pin_all_gpus();
	return process.fd;
}

/* Reserves addresses and gives the GPU memory there. The CPU cannot reach it yet. */
static int alloc_for_gpu(const struct kfd_queue *queue, size_t size, uint32_t flags,
			 struct kfd_ioctl_alloc_memory_of_gpu_args *args)
{
	struct kfd_ioctl_map_memory_to_gpu_args map = {
		.device_ids_array_ptr = (uintptr_t)&queue->node.gpu_id,
		.n_devices = 1,
	};
	void *address;
	int err;

	size = roundup(size, (size_t)getpagesize());
	address = mmap(NULL, size, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
	*args = (struct kfd_ioctl_alloc_memory_of_gpu_args){
		.va_addr = (uintptr_t)address,
		.size = size,
		.gpu_id = queue->node.gpu_id,
		.flags = flags | KFD_IOC_ALLOC_MEM_FLAGS_WRITABLE |
			 KFD_IOC_ALLOC_MEM_FLAGS_EXECUTABLE,
	};
	if (address == MAP_FAILED)
		return -ENOMEM;
	err = kfd_ioctl(AMDKFD_IOC_ALLOC_MEMORY_OF_GPU, args);
	map.handle = args->handle;
	return err ?: kfd_ioctl(AMDKFD_IOC_MAP_MEMORY_TO_GPU, &map);
}

static void *alloc_shared(const struct kfd_queue *queue, size_t size, __u64 *handle)
{
	struct kfd_ioctl_alloc_memory_of_gpu_args args;
	void *memory;

	errno = -alloc_for_gpu(queue, size, HOST_MEMORY, &args);
	if (errno)
		return NULL;
	*handle = args.handle;
	memory = mmap((void *)(uintptr_t)args.va_addr, args.size, PROT_READ | PROT_WRITE,
		      MAP_SHARED | MAP_FIXED, queue->render, args.mmap_offset);
	return memory == MAP_FAILED ? NULL : memory;
}

void *kfd_queue_alloc(const struct kfd_queue *queue, size_t size)
{
	__u64 handle;

	return alloc_shared(queue, size, &handle);
}

uint64_t kfd_queue_alloc_vram(const struct kfd_queue *queue, size_t size)
{
	struct kfd_ioctl_alloc_memory_of_gpu_args args;

	errno = -alloc_for_gpu(queue, size, KFD_IOC_ALLOC_MEM_FLAGS_VRAM, &args);
	return errno ? 0 : args.va_addr;
}

static int create_exception_event(uint32_t type, uint32_t *id)
{
	struct kfd_ioctl_create_event_args args = { .event_type = type };
	int err = kfd_ioctl(AMDKFD_IOC_CREATE_EVENT, &args);

	*id = args.event_id;
	return err;
}

/* The firmware writes the event's id to its mailbox and interrupts. */
static int create_events(struct kfd_queue *queue)
{
	static __u64 mailboxes_handle;
	struct kfd_ioctl_create_event_args args = {
		.event_type = KFD_IOC_EVENT_SIGNAL,
		.auto_reset = 1,
	};
	int err;

	if (process.mailboxes) {
		struct kfd_ioctl_map_memory_to_gpu_args map = {
			.handle = mailboxes_handle,
			.device_ids_array_ptr = (uintptr_t)&queue->node.gpu_id,
			.n_devices = 1,
		};

		err = kfd_ioctl(AMDKFD_IOC_MAP_MEMORY_TO_GPU, &map);
	} else {
		process.mailboxes = alloc_shared(queue, KFD_SIGNAL_EVENT_LIMIT * sizeof(uint64_t),
						 &mailboxes_handle);
		if (!process.mailboxes)
			return -errno;
		args.event_page_offset = mailboxes_handle;
		err = create_exception_event(KFD_IOC_EVENT_HW_EXCEPTION, &process.reset_event);
		err = err ?: create_exception_event(KFD_IOC_EVENT_MEMORY, &process.fault_event);
	}
	err = err ?: kfd_ioctl(AMDKFD_IOC_CREATE_EVENT, &args);
	if (err)
		return err;

	queue->event_id = args.event_id;
	queue->control->signal.kind = SIGNAL_KIND_USER;
	queue->control->signal.mailbox = (uintptr_t)&process.mailboxes[args.event_slot_index];
	queue->control->signal.event_id = args.event_id;
	return 0;
}

static void init_ring(struct kfd_queue *queue)
{
	const struct kfd_node *node = &queue->node;
	struct queue_control *control = queue->control;

	for (unsigned int i = 0; i < KFD_QUEUE_SLOTS; i++)
		queue->ring[i].header = AQL_INVALID;
	control->features = QUEUE_FEATURE_DISPATCH;
	control->ring = (uintptr_t)queue->ring;
	control->slots = KFD_QUEUE_SLOTS;
	control->max_cu_id = node->simd_count / node->simd_per_cu - 1;
	control->max_wave_id = node->max_waves_per_simd * node->simd_per_cu - 1;
	control->read_index_offset = offsetof(struct queue_control, read_index);
	control->properties = QUEUE_PROPERTY_PTR64;
}

static int start_queue(struct kfd_queue *queue)
{
	struct kfd_save_area area = kfd_save_area_of(&queue->node);
	struct kfd_ioctl_create_queue_args args = {
		.gpu_id = queue->node.gpu_id,
		.queue_type = KFD_IOC_QUEUE_TYPE_COMPUTE_AQL,
		.queue_percentage = KFD_MAX_QUEUE_PERCENTAGE,
		.queue_priority = QUEUE_PRIORITY_NORMAL,
		.ring_base_address = (uintptr_t)queue->ring,
		.ring_size = KFD_QUEUE_SLOTS * sizeof(struct aql_packet),
		.write_pointer_address = (uintptr_t)&queue->control->write_index,
		.read_pointer_address = (uintptr_t)&queue->control->read_index,
		.eop_buffer_size = GPU_PAGE,
		.ctx_save_restore_size = area.per_xcc,
		.ctl_stack_size = area.stack,
	};
	struct kfd_ioctl_alloc_memory_of_gpu_args eop, save;
	char *doorbells;
	int err;

	err = alloc_for_gpu(queue, GPU_PAGE, KFD_IOC_ALLOC_MEM_FLAGS_VRAM, &eop);
	if (err)
		return err;
	err = alloc_for_gpu(queue, area.total, HOST_MEMORY, &save);
	if (err)
		return err;
	args.eop_buffer_address = eop.va_addr;
	args.ctx_save_restore_address = save.va_addr;
	err = kfd_ioctl(AMDKFD_IOC_CREATE_QUEUE, &args);
	if (err)
		return err;

	doorbells = mmap(NULL, DOORBELLS_SIZE, PROT_READ | PROT_WRITE, MAP_SHARED, process.fd,
			 args.doorbell_offset / DOORBELLS_SIZE * DOORBELLS_SIZE);
	if (doorbells == MAP_FAILED)
		return -errno;
	queue->doorbell = (uint64_t *)(doorbells + args.doorbell_offset % DOORBELLS_SIZE);
	return 0;
}

int kfd_queue_create(struct kfd_queue *queue, const struct kfd_node *node)
{
	int fd = kfd_fd();

	if (fd < 0)
		return fd;
	if (kfd_node_generation(node) < KFD_QUEUE_GENERATION || !node->simd_per_cu ||
	    !node->simd_arrays_per_engine)
		return -EOPNOTSUPP;
	*queue = (struct kfd_queue){ .node = *node, .render = acquire(node) };
	if (queue->render < 0)
		return queue->render;

	queue->ring = kfd_queue_alloc(queue, KFD_QUEUE_SLOTS * sizeof(struct aql_packet));
	if (!queue->ring)
		return -errno;
	queue->control = kfd_queue_alloc(queue, sizeof(*queue->control));
	if (!queue->control)
		return -errno;
	init_ring(queue);
	return create_events(queue) ?: start_queue(queue);
}

/* As in AMD's profiler, a barrier carries the signal: without one, results can be stale. */
void kfd_queue_submit(struct kfd_queue *queue, const struct aql_packet *packets, unsigned int count)
{
	const struct aql_packet barrier = {
		.header = AQL_BARRIER_AND | AQL_ORDERED,
		.signal = (uintptr_t)&queue->control->signal,
	};

	queue->control->signal.value = 1;
	__atomic_store_n(&queue->control->write_index, queue->written + count + 1,
			 __ATOMIC_RELEASE);
	for (unsigned int i = 0; i <= count; i++)
		aql_store(&queue->ring[queue->written++ % KFD_QUEUE_SLOTS],
			  i < count ? &packets[i] : &barrier);
	__atomic_thread_fence(__ATOMIC_SEQ_CST);
	__atomic_store_n(queue->doorbell, queue->written - 1, __ATOMIC_RELEASE);
}

int kfd_queue_wait(struct kfd_queue *queue, uint64_t deadline_ns)
{
	/* The event may still be set from a submission that was done before anyone waited. */
	while (__atomic_load_n(&queue->control->signal.value, __ATOMIC_ACQUIRE) > 0) {
		struct kfd_event_data events[] = {
			{ .event_id = queue->event_id },
			{ .event_id = process.reset_event },
			{ .event_id = process.fault_event },
		};
		struct kfd_ioctl_wait_events_args args = {
			.events_ptr = (uintptr_t)events,
			.num_events = ARRAY_SIZE(events),
		};
		uint64_t now = monotonic_ns();
		int err;

		if (now >= deadline_ns)
			return -ETIMEDOUT;
		args.timeout = howmany(deadline_ns - now, NSEC_PER_MSEC);
		err = kfd_ioctl(AMDKFD_IOC_WAIT_EVENTS, &args);
		if (err)
			return err;
		/* KFD copies the data of either kind of exception to the same place. */
		if (events[1].hw_exception_data.gpu_id || events[2].memory_exception_data.gpu_id)
			return -ECANCELED;
	}
	return 0;
}
