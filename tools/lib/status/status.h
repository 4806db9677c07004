/* SPDX-License-Identifier: GPL-2.0-only OR MIT */
/* What amdgpu-perfd, or the kernel, says of each GPU: one text file, named by its PCI address. */
#ifndef STATUS_STATUS_H
#define STATUS_STATUS_H

#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>
#include <unistd.h>

#define GPU_STATUS_DIR	      "/run/amdgpu-perf"
#define GPU_STATUS_MAX_MISSED 32

/* The driver has this directory if it is built for a patched amdgpu, and needs no daemon. */
#define KERNEL_STATUS_DIR "/proc/driver/amdgpu_perf"

#define MODULE_PARAMETERS "/sys/module/amdgpu_perf/parameters/"

/* The command name of a worker of the daemon's, before the number of its GPU. */
#define WORKER_NAME "perfd-gpu"

#define GATE_NAME_KFD	  "kfd"
#define GATE_NAME_PROBES  "probes"
#define GATE_NAME_IOCTL	  "ioctl"
#define GATE_NAME_LIBRARY "library"

#define GATE_LIBRARY "libamdgpu-perf-gate.so"
#define GATE_CURE    "start it with " GATE_LIBRARY " first in HSA_TOOLS_LIB"

/* Problems, or their ends, that readers act on. */
#define PROBLEM_UNKNOWN_CHIP "the module does not support this chip"
#define PROBLEM_NO_ANSWER    "the GPU does not answer"
#define PROBLEM_POWER_STATE  "hold a stable power state"

/**
 * struct missed_process - a process whose work the gated events did not count
 * @pid: 0 if it was gone before the daemon could tell
 * @certain: it was seen with a closed queue; otherwise it only may have had one
 * @until_ns: when it was last missed, by CLOCK_MONOTONIC; UINT64_MAX while that lasts
 * @name: its command name, in printable ASCII
 * @has_probes: the gate of its GPU is the probes, so it needs no library
 */
struct missed_process {
	pid_t pid;
	bool certain;
	uint64_t until_ns;
	char name[16];
	bool has_probes;
};

/**
 * struct gpu_status - the daemon's view of one GPU
 * @chip: LLVM's name for it
 * @route: "queue", "debugfs" or "ring"
 * @gate: a GATE_NAME_*, or "none" for a GPU that KFD does not drive
 * @partition: the compute partition mode, or empty for a chip without any
 * @clock: "wrong" if the GPU's clock has failed its trial and the host's is used, or empty
 * @problem: why the daemon's latest attempt to serve the GPU failed, or empty
 * @worker: the pid of the latest worker, whose queue on the GPU runs no waves; or empty
 * @nr_missed: length of @missed
 * @missed: the latest missed processes, in no order
 */
struct gpu_status {
	char chip[16];
	char route[16];
	char gate[16];
	char partition[16];
	char clock[16];
	char problem[200];
	char worker[16];
	unsigned int nr_missed;
	struct missed_process missed[GPU_STATUS_MAX_MISSED];
};

/*
 * These return 0 or a negative errno. A killed daemon leaves its files behind:
 * a PMU's state file says whether one is running.
 */
int gpu_status_read(const char *dir, const char *pci_address, struct gpu_status *status);
int gpu_status_write(const char *dir, const char *pci_address, const struct gpu_status *status);

/* Whether the driver reaches the GPUs by itself. */
static inline bool driver_is_in_tree(void)
{
	return !access(KERNEL_STATUS_DIR, F_OK);
}

/* One of the two directories, unless $AMDGPU_PERF_STATUS_DIR says where a container has one. */
const char *gpu_status_dir(void);

/* A file of @dir is written under another name, so that readers see all of it or none. */
FILE *status_draft_open(const char *dir);
/* Closes @file. Returns 0 or a negative errno. */
int status_draft_publish(FILE *file, const char *dir, const char *path);

/* Whether applications need the gate library on any GPU. Without a status, they may. */
bool gpu_status_needs_library(const char *dir);

/* What names the process, what to do about it, and both in one sentence. */
#define MISSED_MESSAGE_SIZE 256
const char *missed_cause(const struct missed_process *process, char text[MISSED_MESSAGE_SIZE]);
const char *missed_cure(const struct missed_process *process);
const char *missed_message(const struct missed_process *process, char text[MISSED_MESSAGE_SIZE]);

#endif /* STATUS_STATUS_H */
