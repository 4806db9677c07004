/* SPDX-License-Identifier: GPL-2.0-only OR MIT */
/*
 * The messages between "amdgpu-perf record" and its library in the application. The tool
 * listens on a SOCK_SEQPACKET socket in the abstract namespace, whose name is in the variable
 * RECORD_SOCKET. The tool and the library are always of one build, so this is no interface.
 *
 * A process makes one connection to describe itself and its code. Each message there is
 * answered at once, whatever the GPUs are doing:
 *
 *	HELLO		-> WELCOME
 *	CODE_OBJECT	-> ANSWER	before the first kernel that is in it
 *	KERNEL		-> ANSWER	before its first dispatch
 *	NOTE				no answer
 *
 * It makes one more connection for each agent, and starts it with ATTACH. Then, for each
 * dispatch that is to be counted:
 *
 *	library				tool
 *	ARRIVED		->				the queue is at the dispatch, and waits
 *			<-	PAUSE			to each process that lets dispatches pass
 *	PAUSED		->
 *			<-	GO			after the first sample
 *	DONE		->				the kernel has ended; the queue waits again
 *			<-	LEAVE			after the second sample
 *			<-	RESUME
 *	RESUMED		->
 *
 * Each queue has at most one dispatch between ARRIVED and LEAVE, but several queues may have
 * one, and all are answered separately. When a connection ends, the library holds nothing more.
 *
 * A message ends with the zero that ends its text, if it has a text.
 */
#ifndef RECORD_PROTOCOL_H
#define RECORD_PROTOCOL_H

#include <stdint.h>

#define RECORD_LIBRARY "libamdgpu-perf-record.so"
#define RECORD_SOCKET  "AMDGPU_PERF_RECORD"
#define RECORD_VERSION 1

#define RECORD_MAX_RANGES 64
#define RECORD_MAX_REGION 1024
#define RECORD_MAX_TEXT	  65536

enum record_type {
	RECORD_HELLO = 1,
	RECORD_WELCOME,
	RECORD_CODE_OBJECT,
	RECORD_KERNEL,
	RECORD_ANSWER,
	RECORD_NOTE,
	RECORD_ATTACH,
	RECORD_ARRIVED,
	RECORD_GO,
	RECORD_DONE,
	RECORD_LEAVE,
	RECORD_PAUSE,
	RECORD_PAUSED,
	RECORD_RESUME,
	RECORD_RESUMED,
};

struct record_hello {
	uint32_t type;
	uint32_t version;
};

/* From @first up to @end, which is left out. Dispatches are numbered from 0. */
struct record_range {
	uint64_t first;
	uint64_t end;
};

/**
 * struct record_welcome - which dispatches to count; the others pass
 * @type: RECORD_WELCOME
 * @process: the tool's number for this process
 * @dispatches: of all the dispatches of the process
 * @nr_iterations: the length of @iterations; 0 for all
 * @iterations: of the dispatches of each kernel
 */
struct record_welcome {
	uint32_t type;
	uint32_t process;
	struct record_range dispatches;
	uint32_t nr_iterations;
	struct record_range iterations[RECORD_MAX_RANGES];
};

/* With SCM_RIGHTS: a file that has the ELF image, @size bytes from @offset. */
struct record_code_object {
	uint32_t type;
	uint64_t offset;
	uint64_t size;
};

/**
 * struct record_kernel - a kernel, as loaded for one agent
 * @type: RECORD_KERNEL
 * @code_object: the id from its ANSWER, or 0 if there is no image
 * @entry: the address of its first instruction, as that image has it
 * @has_descriptor: @descriptor could be read
 * @descriptor: LLVM's kernel_descriptor_t
 * @chip: the agent's name, such as gfx90a
 * @symbol: mangled, and perhaps ending in ".kd"; empty if it is not known
 */
struct record_kernel {
	uint32_t type;
	uint32_t code_object;
	uint64_t entry;
	uint32_t has_descriptor;
	uint32_t descriptor[16];
	char chip[64];
	char symbol[];
};

/*
 * @id is never 0 for a kernel. Kernels with one symbol get the same @name, which is a small
 * number, and share the count of iterations. Those that are not @wanted pass.
 */
struct record_answer {
	uint32_t type;
	uint32_t id;
	uint32_t name;
	uint32_t wanted;
};

/* Something that the user should know, such as that this runtime is unknown. */
struct record_note {
	uint32_t type;
	char text[];
};

/*
 * @process is from WELCOME, and the others are the agent's HSA_AMD_AGENT_INFO_DOMAIN and
 * _BDFID. The tool answers with an ANSWER; if the agent is not @wanted, it is left alone.
 */
struct record_attach {
	uint32_t type;
	uint32_t process;
	uint32_t pci_domain;
	uint32_t pci_bdf;
};

/**
 * struct record_arrived - a dispatch that waits for GO
 * @type: RECORD_ARRIVED
 * @queue: numbered within the process, from 1
 * @index: its number among all the dispatches of the process
 * @iteration: its number among those of its kernel
 * @kernel: the id from the kernel's ANSWER
 * @tid: the thread that launched it
 * @grid: in work-items
 * @workgroup: likewise
 * @lds: bytes for each workgroup, from the packet
 * @scratch: bytes for each work-item, from the packet
 * @region: the ROCTx ranges around it, outermost first, joined by '/'; may be empty
 */
struct record_arrived {
	uint32_t type;
	uint32_t queue;
	uint64_t index;
	uint64_t iteration;
	uint32_t kernel;
	uint32_t tid;
	uint32_t grid[3];
	uint32_t workgroup[3];
	uint32_t lds;
	uint32_t scratch;
	char region[RECORD_MAX_REGION];
};

/* GO and LEAVE. */
struct record_release {
	uint32_t type;
	uint32_t queue;
};

/*
 * The GPU's timestamps, on CLOCK_MONOTONIC. Both are 0 if it gave none. A dispatch is
 * @abandoned if its queue was destroyed first: the kernel ran in part or not at all, so its
 * counts mean nothing. That DONE too comes after GO, and is answered with LEAVE.
 */
struct record_done {
	uint32_t type;
	uint32_t queue;
	uint64_t start_ns;
	uint64_t end_ns;
	uint32_t abandoned;
};

/*
 * PAUSE keeps the dispatches that pass from starting on this agent, until RESUME. PAUSED is
 * sent once those that have started are over, or else after @limit_ms with @disturbed set.
 * RESUMED has @disturbed set if any dispatch that is not held may have run since PAUSED,
 * a cooperative one too. Each answer repeats the @serial of its request.
 */
struct record_pause {
	uint32_t type;
	uint32_t serial;
	uint32_t limit_ms;
	uint32_t disturbed;
};

#endif /* RECORD_PROTOCOL_H */
