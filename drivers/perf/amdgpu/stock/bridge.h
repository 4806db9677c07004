/* SPDX-License-Identifier: GPL-2.0-only OR MIT */
/* The bridge between the module and amdgpu-perfd, which includes this too. */
#ifndef AMDGPU_PERF_BRIDGE_H
#define AMDGPU_PERF_BRIDGE_H

#include <linux/ioctl.h>

#include "../ops.h"

/*
 * The daemon opens the device once for each GPU and binds the file with
 * AMDGPU_PERF_IOC_ANNOUNCE. From then on it read()s one whole request, carries
 * it out, and write()s one whole reply. The file supports poll(). Closing it
 * says that the GPU is gone.
 */
#define AMDGPU_PERF_BRIDGE_NAME	   "amdgpu-perf"
#define AMDGPU_PERF_BRIDGE_VERSION 4

/**
 * struct amdgpu_perf_announce - argument of AMDGPU_PERF_IOC_ANNOUNCE
 * @version: AMDGPU_PERF_BRIDGE_VERSION
 * @pci_domain: PCI domain
 * @pci_bdf: PCI bus << 8 | device << 3 | function
 * @number: set by the module: the N of amdgpu_<block>_<N>
 * @chip: LLVM's name for the chip, such as "gfx90a", padded with zeroes
 * @topology: its units
 *
 * Fails with ENODEV for a chip that the module has no tables for, EBUSY if
 * another file serves the GPU, EEXIST if it was announced with another chip or
 * topology before, E2BIG if a sample of its units would not fit in a request,
 * and EPROTO for another @version.
 */
struct amdgpu_perf_announce {
	__u32 version;
	__u32 pci_domain;
	__u32 pci_bdf;
	__u32 number;
	char chip[16];
	struct amdgpu_perf_topology topology;
};

#define AMDGPU_PERF_IOC_ANNOUNCE _IOWR(0xa9, 0x40, struct amdgpu_perf_announce)

/*
 * Before it runs a request, the daemon makes the GPU ready to count: a queue,
 * a stable power state, no GFXOFF. It undoes that after a request without HOLD.
 */
#define AMDGPU_PERF_REQUEST_HOLD (1 << 0)
/* A gated event is open: keep the census and, if in use, the ioctl gate. */
#define AMDGPU_PERF_REQUEST_GATE (1 << 1)

struct amdgpu_perf_request {
	__u64 sequence;
	__u32 flags;
	__u32 nr_ops;
	struct amdgpu_perf_op ops[];
};

/* No process but the daemon has a compute queue on this GPU, so no profiler is at work. */
#define AMDGPU_PERF_REPLY_ALONE (1 << 0)

/**
 * struct amdgpu_perf_reply - the outcome of a request
 * @sequence: the request's. If the module has given up on it, write() fails
 *	with ESTALE, and the daemon goes on to the next.
 * @error: 0, or a positive errno, in which case no words follow
 * @flags: AMDGPU_PERF_REPLY_*
 * @census: as of the end of the request
 * @words: what the operations yielded, in their order
 */
struct amdgpu_perf_reply {
	__u64 sequence;
	__u32 error;
	__u32 flags;
	struct amdgpu_perf_census census;
	__u32 words[];
};

/* The probes opened it for counting. */
#define AMDGPU_PERF_QUEUE_OPEN	 (1 << 0)
/* KFD has since closed it for a profiler, whoever had opened it. */
#define AMDGPU_PERF_QUEUE_SHUT	 (1 << 1)
/* It belongs to a copy engine, and runs no waves. */
#define AMDGPU_PERF_QUEUE_COPIES (1 << 2)
/* It is still being created, and only its pid, uid and beginning are known. */
#define AMDGPU_PERF_QUEUE_COMING (1 << 3)
/* No queue: the process has opened /dev/kfd. */
#define AMDGPU_PERF_QUEUE_NONE	 (1 << 4)

#define AMDGPU_PERF_MAX_ANCESTORS 32

/**
 * struct amdgpu_perf_queue - a KFD queue that the module's probes have seen
 * @begun_ns: when it was created, by CLOCK_MONOTONIC
 * @ended_ns: when it was destroyed, or 0
 * @pid: its process, in the initial PID namespace
 * @gpu_id: KFD's id of its GPU or partition
 * @id: its id within the process
 * @flags: AMDGPU_PERF_QUEUE_*
 * @name: the command name of the process, ending in a zero
 * @uid: who created it, in the initial user namespace; -1 if the real and effective ids differed
 * @reserved: zero
 * @ancestors: the parent of the process at that time, the parent of that, and so on; then zeros
 */
struct amdgpu_perf_queue {
	__u64 begun_ns;
	__u64 ended_ns;
	__u32 pid;
	__u32 gpu_id;
	__u32 id;
	__u32 flags;
	char name[16];
	__u32 uid;
	__u32 reserved;
	__u32 ancestors[AMDGPU_PERF_MAX_ANCESTORS];
};

#define AMDGPU_PERF_MAX_QUEUES 4096

/* The probes are in place and fire, so each queue that is created now gets listed. */
#define AMDGPU_PERF_LIST_EXACT (1 << 0)

/**
 * struct amdgpu_perf_queue_list - argument of AMDGPU_PERF_IOC_LIST_QUEUES
 * @queues: the address of room for AMDGPU_PERF_MAX_QUEUES; the module sets the other fields
 * @nr_queues: how many there are, counting those that have ended since the last call
 * @flags: AMDGPU_PERF_LIST_*
 * @generations: bit N is set if the probes open the new queues of gfxN
 * @missed: changes whenever the probes have missed something
 *
 * One file at a time can make this call. Until it is closed, others fail with EBUSY.
 */
struct amdgpu_perf_queue_list {
	__u64 queues;
	__u32 nr_queues;
	__u32 flags;
	__u32 generations;
	__u32 missed;
};

#define AMDGPU_PERF_IOC_LIST_QUEUES _IOWR(0xa9, 0x41, struct amdgpu_perf_queue_list)

/* With 0, the probes only watch; with 1, they also open queues. Returns the list's @generations. */
#define AMDGPU_PERF_IOC_USE_PROBES _IO(0xa9, 0x42)

/*
 * The calling process is about to use KFD for the daemon. It will get SIGTERM before amdgpu
 * is unbound from any GPU. During an unbind the call fails with EAGAIN.
 */
#define AMDGPU_PERF_IOC_WORKER _IO(0xa9, 0x43)

#endif /* AMDGPU_PERF_BRIDGE_H */
