// SPDX-License-Identifier: GPL-2.0-only OR MIT
#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/ioctl.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

#include <kfd/queue.h>
#include <kfd/sysfs.h>

#include "census.h"
#include "client.h"
#include "gpu.h"
#include "log.h"

#define BRIDGE "/dev/" AMDGPU_PERF_BRIDGE_NAME

struct gpu gpus[MAX_GPUS];

void gpu_publish(struct gpu *gpu)
{
	const char *address = gpu->task.device.address;
	int err;

	mkdir(GPU_STATUS_DIR, 0755);
	err = gpu_status_write(GPU_STATUS_DIR, address, &gpu->status);
	if (err)
		say("%s: cannot write to " GPU_STATUS_DIR ": %s", address, strerror(-err));
}

void gpu_set_problem(struct gpu *gpu, const char *problem)
{
	if (!strcmp(problem, gpu->status.problem))
		return;
	say("%s: %s", gpu->task.device.address, *problem ? problem : "working again");
	snprintf(gpu->status.problem, sizeof(gpu->status.problem), "%s", problem);
	gpu_publish(gpu);
}

bool gpu_read_partition(struct gpu *gpu)
{
	char mode[sizeof(gpu->status.partition)] = "";
	bool changed;

	read_text(mode, sizeof(mode), AMDGPU_SYSFS "/%s/current_compute_partition",
		  gpu->task.device.address);
	changed = strcmp(mode, gpu->status.partition);
	memcpy(gpu->status.partition, mode, sizeof(mode));
	return changed;
}

void gpu_drop(struct gpu *gpu)
{
	char path[sizeof(GPU_STATUS_DIR) + PCI_ADDRESS_SIZE];

	census_update();
	serve_dismiss(gpu);
	if (gpu->bridge >= 0)
		close(gpu->bridge);
	if (gpu->task.exchange)
		munmap(gpu->task.exchange, sizeof(*gpu->task.exchange));
	snprintf(path, sizeof(path), GPU_STATUS_DIR "/%s", gpu->task.device.address);
	if (*gpu->status.route)
		unlink(path);
	*gpu = (struct gpu){};
	census_follow_sessions();
}

static void choose_ways(struct gpu *gpu, const struct options *options, bool ioctl_is_safe)
{
	struct task *task = &gpu->task;
	const struct device *device = &task->device;
	struct gpu_status *status = &gpu->status;
	bool has_queues = device->has_kfd && device->generation >= KFD_QUEUE_GENERATION;
	const char *gate = device->has_kfd ? "library" : "none";

	task->route = options->route ?: has_queues ? &queue_route : &debugfs_route;
	task->ioctl_gate = ioctl_is_safe && has_queues;
	snprintf(status->chip, sizeof(status->chip), "%s", device->announce.chip);
	snprintf(status->route, sizeof(status->route), "%s", task->route->name);
	snprintf(status->gate, sizeof(status->gate), "%s", task->ioctl_gate ? "ioctl" : gate);
	gpu_read_partition(gpu);
}

/* Returns 0 or a negative errno. */
static int announce(struct gpu *gpu)
{
	struct task *task = &gpu->task;
	void *shared = mmap(NULL, sizeof(*task->exchange), PROT_READ | PROT_WRITE,
			    MAP_SHARED | MAP_ANONYMOUS, -1, 0);
	int fd, err;

	if (shared == MAP_FAILED)
		return -errno;
	task->exchange = shared;
	fd = open(BRIDGE, O_RDWR | O_NONBLOCK | O_CLOEXEC);
	if (fd < 0)
		return -errno;
	if (ioctl(fd, AMDGPU_PERF_IOC_ANNOUNCE, &task->device.announce)) {
		err = -errno;
		close(fd);
		return err;
	}
	gpu->bridge = fd;
	return 0;
}

/* Reading the kernel's symbols is slow, and they cannot change while amdgpu has a GPU. */
static bool ioctl_is_wanted_and_safe(const struct options *options)
{
	static bool safe;
	unsigned int count = 0;

	for_each_gpu(gpu)
		count++;
	if (count == 1)
		safe = options->gate != GATE_LIBRARY_ONLY && ioctl_gate_is_safe();
	return safe;
}

/* A GPU that cannot be served keeps its entry, so that it is tried, and logged, once. */
static bool add_gpu(const struct device *device, const struct options *options)
{
	char problem[sizeof(gpus->status.problem)] = "";
	struct gpu *gpu = gpus;
	bool safe;
	int err;

	while (*gpu->task.device.address)
		if (++gpu == gpus + MAX_GPUS)
			return true;
	*gpu = (struct gpu){ .task.device = *device,
			     .bridge = -1,
			     .socket = -1,
			     .deadline_ns = NEVER };

	client_forget_gpus();

	safe = ioctl_is_wanted_and_safe(options);
	if (options->gate == GATE_IOCTL && !safe) {
		say("--queue-gate=ioctl: this amdgpu is not known to have the fix without which that ioctl deadlocks; use --queue-gate=auto");
		return false;
	}

	err = device_probe(&gpu->task.device);
	choose_ways(gpu, options, safe);
	err = err ?: announce(gpu);
	if (err == -EBUSY) {
		say("%s: another amdgpu-perfd serves it", device->address);
		gpu->status = (struct gpu_status){};
		return false;
	}

	if (err == -ENODEV && *gpu->status.chip) {
		/* The module has logged it. */
		snprintf(gpu->status.problem, sizeof(problem), PROBLEM_UNKNOWN_CHIP);
	} else if (err == -EEXIST) {
		gpu_set_problem(gpu, "it has come back with other units; reload amdgpu_perf");
	} else if (err) {
		snprintf(problem, sizeof(problem), "cannot announce it: %s",
			 err == -EPROTO ? "the module is of another version" : strerror(-err));
		gpu_set_problem(gpu, problem);
	} else {
		say("%s: GPU %u, %s, route %s, gate %s", device->address,
		    gpu->task.device.announce.number, gpu->status.chip, gpu->status.route,
		    gpu->status.gate);
	}
	gpu_publish(gpu);
	return true;
}

static bool is_known(const struct device *device)
{
	for_each_gpu(gpu)
		if (gpu->task.device.binding == device->binding)
			return true;
	return false;
}

/* Domains have four digits or more. */
static int by_address(const struct dirent **a, const struct dirent **b)
{
	return (int)(strlen((*a)->d_name) - strlen((*b)->d_name)) ?:
		       strcmp((*a)->d_name, (*b)->d_name);
}

bool gpus_rescan(const struct options *options)
{
	static bool had_module = true;
	bool has_module = !access(BRIDGE, F_OK), ok = true;
	struct dirent **entries = NULL;
	struct device device;
	int count;

	for_each_gpu(gpu) {
		if (!has_module || !device_find(&device, gpu->task.device.address) ||
		    device.binding != gpu->task.device.binding) {
			say("%s: gone", gpu->task.device.address);
			gpu_drop(gpu);
		}
	}
	if (had_module && !has_module)
		say("waiting for " BRIDGE "; load the module with: modprobe amdgpu_perf");
	had_module = has_module;

	count = has_module ? scandir(AMDGPU_SYSFS, &entries, NULL, by_address) : 0;
	for (int i = 0; i < count; i++) {
		if (ok && device_find(&device, entries[i]->d_name) && !is_known(&device))
			ok = add_gpu(&device, options);
		free(entries[i]);
	}
	free(entries);
	return ok;
}
