// SPDX-License-Identifier: GPL-2.0-only OR MIT
#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/ioctl.h>
#include <sys/mman.h>
#include <sys/param.h>
#include <unistd.h>

#include <kfd/queue.h>
#include <kfd/sysfs.h>

#include "census.h"
#include "discover.h"
#include "log.h"
#include "presence.h"
#include "serve.h"

/* Reading the kernel's symbols is slow, and they cannot change while amdgpu has a GPU. */
static enum {
	NOT_KNOWN,
	SAFE,
	UNSAFE,
} ioctl_safety;

void discover_drop(struct gpu *gpu)
{
	char path[sizeof(GPU_STATUS_DIR) + PCI_ADDRESS_SIZE];

	census_update();
	serve_dismiss(gpu);
	if (gpu->bridge >= 0)
		close(gpu->bridge);
	if (gpu->task.exchange)
		munmap(gpu->task.exchange, sizeof(*gpu->task.exchange));
	snprintf(path, sizeof(path), GPU_STATUS_DIR "/%s", gpu->task.device.address);
	if (*gpu->status.route) {
		unlink(path);
		gpu_processes_remove(GPU_STATUS_DIR, gpu->task.device.address);
	}
	*gpu = (struct gpu){};
	ioctl_safety = NOT_KNOWN;
	census_follow_sessions();
}

static bool has_queues(const struct device *device)
{
	return device->has_kfd && device->generation >= KFD_QUEUE_GENERATION;
}

static void choose_route(struct gpu *gpu, const struct options *options)
{
	struct task *task = &gpu->task;
	struct gpu_status *status = &gpu->status;

	task->route = options->route ?: has_queues(&task->device) ? &queue_route : &debugfs_route;
	snprintf(status->chip, sizeof(status->chip), "%s", task->device.announce.chip);
	snprintf(status->route, sizeof(status->route), "%s", task->route->name);
	gpu_read_partition(gpu);
}

static bool ioctl_is_safe(void)
{
	if (ioctl_safety == NOT_KNOWN)
		ioctl_safety = ioctl_gate_is_safe() ? SAFE : UNSAFE;
	return ioctl_safety == SAFE;
}

/* The probes come first, then the ioctl. The library needs nothing of us. */
static void choose_gate(struct gpu *gpu, enum gate_choice choice)
{
	const struct device *device = &gpu->task.device;
	int probed = ioctl(gpu->bridge, AMDGPU_PERF_IOC_USE_PROBES,
			   (unsigned long)(choice == GATE_AUTO || choice == GATE_PROBES));

	probed = MAX(probed, 0);
	gpu->task.ioctl_gate = (choice == GATE_AUTO || choice == GATE_IOCTL) &&
			       !device_is_probed(device, probed) && has_queues(device) &&
			       ioctl_is_safe();
	gpu_name_gate(gpu, probed);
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

/* A GPU that cannot be served keeps its entry, so that it is tried, and logged, once. */
static bool add_gpu(const struct device *device, const struct options *options)
{
	char problem[sizeof(gpus->status.problem)] = "";
	struct gpu *gpu = gpus;
	int err;

	while (*gpu->task.device.address)
		if (++gpu == gpus + MAX_GPUS)
			return true;
	*gpu = (struct gpu){ .task.device = *device,
			     .bridge = -1,
			     .socket = -1,
			     .deadline_ns = NEVER };

	gpus_forget_kfd_ids();

	if (options->gate == GATE_IOCTL && !ioctl_is_safe()) {
		say("--queue-gate=ioctl: this amdgpu is not known to have the fix without which that ioctl deadlocks; use --queue-gate=auto");
		return false;
	}

	err = device_probe(&gpu->task.device);
	choose_route(gpu, options);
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
		choose_gate(gpu, options->gate);
		say("%s: GPU %u, %s, route %s, gate %s", device->address,
		    gpu->task.device.announce.number, gpu->status.chip, gpu->status.route,
		    gpu->status.gate);
	}
	gpu_publish(gpu);
	presence_reset(gpu);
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

bool discover_gpus(const struct options *options)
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
			discover_drop(gpu);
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
