/* SPDX-License-Identifier: GPL-2.0-only OR MIT */
/*
 * perf's callbacks only record what is wanted. One worker thread for each GPU
 * brings the hardware there, through a transport that may sleep.
 *
 * Locks, outermost first: the list of GPUs, perf's context mutex, gpu->mutex,
 * perf's context lock, gpu->lock.
 */
#ifndef AMDGPU_PERF_DRIVER_H
#define AMDGPU_PERF_DRIVER_H

#include <linux/irq_work.h>
#include <linux/mutex.h>
#include <linux/perf_event.h>
#include <linux/rwsem.h>
#include <linux/wait.h>

#include "account.h"
#include "catalog.h"
#include "perf-core.h"
#include "sequence.h"
#include "transport.h"

/* The longest time between two samples of a running event. */
#define AMDGPU_PERF_SAMPLE_PERIOD_NS NSEC_PER_SEC

/* Pinned groups have rank 0, and the others this plus their yield term. */
#define AMDGPU_PERF_PLAIN_RANK 1

/* What a session is for: counting at all, and counting gated events. */
#define AMDGPU_PERF_SESSION_HOLD BIT(0)
#define AMDGPU_PERF_SESSION_GATE BIT(1)

/* One block of one GPU. */
struct amdgpu_perf_pmu {
	struct pmu pmu;
	char name[24];
	struct amdgpu_perf_gpu *gpu;
	struct amdgpu_perf_counters *counters;
	unsigned long *live;
	struct amdgpu_perf_sysfs *sysfs;
	/* Open events, in order of their claim on the slots. A group's are adjacent. */
	struct list_head events;
	/* Events that perf has added or deleted since it last enabled the PMU. */
	struct list_head touched;
	bool multiplexed;
	/* The worker's last word on whether the block's selects read back. */
	enum amdgpu_perf_check select_check;
};

/* What the worker's pass does with an event. */
struct amdgpu_perf_role {
	unsigned int epoch;
	bool on;
	bool live;
	/* It has a claim on a slot from now on. */
	bool scheduled;
	bool sampled;
};

/* One instance that an event selects. */
struct amdgpu_perf_source {
	unsigned int flat;
	u64 last;
	/* Counted and not yet reported; kept only for max and min. */
	u64 pending;
};

/* What tells the parts of one sum over GPUs from other events. */
struct amdgpu_perf_part {
	const struct amdgpu_perf_pmu *pmu;
	pid_t tgid;
	u64 config[3];
};

struct amdgpu_perf_event {
	struct perf_event *perf;
	struct amdgpu_perf_pmu *pmu;
	struct amdgpu_perf_key key;
	/* The catalog's flags. */
	u16 flags;
	/* Its group is without the nowait term. */
	bool waits;
	/* For the functions of perf-core.h. */
	struct amdgpu_perf_link *link;
	kuid_t user;
	/* The process that opened it, while it is on its PMU's list. */
	struct pid *opener;

	struct amdgpu_perf_part part;
	struct list_head part_node;
	/* Another GPU has refused its part of the same sum, so this one never runs. */
	bool spoiled;

	/* Under gpu->mutex. */
	struct list_head node;
	u64 group;
	/* Groups of a lower rank get the slots first. */
	u8 rank;
	bool gated;
	struct amdgpu_perf_role role;

	/* Under gpu->lock. */
	struct list_head touched;
	bool added;
	/* Goes up at each enabling, so that a batch planned before it is not applied. */
	unsigned int epoch;
	struct amdgpu_perf_account account;
	u64 pending;

	unsigned int nr_sources;
	struct amdgpu_perf_source sources[];
};

struct amdgpu_perf_gpu {
	struct list_head node;
	unsigned int number;
	char address[16];
	const struct amdgpu_perf_chip *chip;
	const struct amdgpu_perf_catalog *catalog;
	struct amdgpu_perf_topology topology;
	/* One for each of the chip's blocks. */
	struct amdgpu_perf_pmu pmus[AMDGPU_PERF_MAX_BLOCKS];
	struct amdgpu_perf_pmu *pmus_end;
	bool registered;
	/* The process whose opening of an event last timed out. */
	pid_t timed_out_tgid;

	/* Held for reading during a call of the transport. */
	struct rw_semaphore transport_lock;
	struct amdgpu_perf_transport *transport;
	/* Goes up whenever a transport comes or goes. */
	unsigned int generation;

	struct mutex mutex; /* guards the PMUs' lists of events, and these: */
	unsigned int nr_events;
	unsigned int nr_gated;
	u64 last_group;

	raw_spinlock_t lock; /* see lock.c; guards the events' accounts, and these: */
	unsigned long irq_flags;
	/* A ticket is served once a pass that began after it was drawn has ended. */
	u64 drawn;
	u64 served;
	/* The ticket of the last enabling or disabling of an event that waits. */
	u64 switch_ticket;
	/* How many bursts of reads there have been; the last one's latest read, and its process. */
	u64 bursts;
	u64 read_ns;
	pid_t reader;
	bool sample_wanted;
	/* An event was enabled or disabled since the last pass began. */
	bool switched;
	bool probe_wanted;
	bool takeover_wanted;
	int takeover_error;
	/* Why counting is not possible now, or 0. */
	int error;
	/* The AMDGPU_PERF_SESSION_* for which the GPU is ready, or 0. */
	u32 session;
	/* The worker's last word on whether the control register reads back. */
	enum amdgpu_perf_check control_check;
	/* When the worker is to make its next pass. */
	u64 wake_ns;
	/* No caller gets a pass before this. */
	u64 free_ns;
	/* When the last sample of all events began, and the batch now running, if any. */
	u64 sampled_ns;
	u64 submitted_ns;
	/* When the last batch ended, and how long a sample of all events takes. */
	u64 ended_ns;
	u64 latency_ns;

	struct task_struct *worker;
	struct irq_work kick;
	wait_queue_head_t waiters;

	/* The worker's own. */
	struct amdgpu_perf_batch *batch;
	struct amdgpu_perf_census census;
	unsigned int seen_generation;
	/* The transport may be holding the GPU ready. */
	bool held;
	/* The counters may be running on our account. */
	bool started;
	bool must_restart;
	u64 rotate_ns;
	u64 retry_ns;
	u64 backoff_ns;
};

static inline struct amdgpu_perf_pmu *to_amdgpu_perf_pmu(struct pmu *pmu)
{
	return container_of(pmu, struct amdgpu_perf_pmu, pmu);
}

static inline bool amdgpu_perf_has(const struct amdgpu_perf_event *event, u64 config_flag)
{
	return event->perf->attr.config & config_flag;
}

static inline bool amdgpu_perf_is_population(const struct perf_event *perf)
{
	return perf->attr.config & AMDGPU_PERF_CONFIG_POPULATION;
}

/* access.c */
bool amdgpu_perf_has_room(struct amdgpu_perf_gpu *gpu);
unsigned int amdgpu_perf_list_clients(struct amdgpu_perf_gpu *gpu, pid_t *clients,
				      unsigned int room);
int amdgpu_perf_reach_gpu(struct amdgpu_perf_event *event);

/* config.c */
struct amdgpu_perf_event *amdgpu_perf_event_create(struct perf_event *perf);
int amdgpu_perf_event_link(struct amdgpu_perf_event *event);
void amdgpu_perf_event_unlink(struct amdgpu_perf_event *event);

/* event.c */
void amdgpu_perf_event_rebase(struct amdgpu_perf_event *event, int slot);
void amdgpu_perf_event_collect(struct amdgpu_perf_event *event, int slot);
void amdgpu_perf_event_report(struct amdgpu_perf_event *event, u64 now, u64 scheduled_ns);

/* gpu.c */
void amdgpu_perf_gpus_migrate(unsigned int from, unsigned int to);
void amdgpu_perf_gpus_destroy(void);

/* lock.c */
void amdgpu_perf_lock(struct amdgpu_perf_gpu *gpu) __acquires(&gpu->lock);
void amdgpu_perf_unlock(struct amdgpu_perf_gpu *gpu) __releases(&gpu->lock);
bool amdgpu_perf_try_locked(struct amdgpu_perf_event *event, bool may_wait, u64 scheduled_ns,
			    void (*action)(struct amdgpu_perf_event *event, u64 scheduled_ns));

/* main.c */
extern unsigned int amdgpu_perf_cpu;
extern struct task_struct *amdgpu_perf_migrator;

/* merged.c */
bool amdgpu_perf_may_be_summed(const struct perf_event *perf);
bool amdgpu_perf_merged_is_part(const struct perf_event *perf);
int amdgpu_perf_merged_refusal(const struct perf_event *perf);
void amdgpu_perf_merged_refused(const struct perf_event *perf, int error);
void amdgpu_perf_merged_remember(struct amdgpu_perf_event *event);
void amdgpu_perf_merged_forget(struct amdgpu_perf_event *event);

/* pass.c */
extern bool amdgpu_perf_verify;
u64 amdgpu_perf_pass(struct amdgpu_perf_gpu *gpu, bool sample, bool probe);

/* pmu.c */
int amdgpu_perf_pmu_register(struct amdgpu_perf_pmu *pmu);
void amdgpu_perf_pmu_unregister(struct amdgpu_perf_pmu *pmu);

/* schedule.c */
unsigned int amdgpu_perf_leading_rank(struct amdgpu_perf_gpu *gpu);
bool amdgpu_perf_schedule(struct amdgpu_perf_pmu *pmu, unsigned int leading);
void amdgpu_perf_schedule_in_place(struct amdgpu_perf_pmu *pmu, unsigned int leading);
void amdgpu_perf_rotate(struct amdgpu_perf_pmu *pmu);

/* session.c */
int amdgpu_perf_session_run(struct amdgpu_perf_gpu *gpu, u32 flags,
			    struct amdgpu_perf_outcome *outcome, struct amdgpu_perf_census *change);
u32 amdgpu_perf_session_prepare(struct amdgpu_perf_gpu *gpu, bool urgent);
int amdgpu_perf_session_take_over(struct amdgpu_perf_gpu *gpu);

/* sysfs.c */
int amdgpu_perf_sysfs_create(struct amdgpu_perf_pmu *pmu);
void amdgpu_perf_sysfs_destroy(struct amdgpu_perf_pmu *pmu);

/* worker.c */
int amdgpu_perf_worker_start(struct amdgpu_perf_gpu *gpu);
void amdgpu_perf_worker_stop(struct amdgpu_perf_gpu *gpu);
void amdgpu_perf_wake_by(struct amdgpu_perf_gpu *gpu, u64 when);
u64 amdgpu_perf_rested_ns(const struct amdgpu_perf_gpu *gpu);
u64 amdgpu_perf_request(struct amdgpu_perf_gpu *gpu, bool probe);
int amdgpu_perf_sync(struct amdgpu_perf_gpu *gpu);
int amdgpu_perf_wait(struct amdgpu_perf_gpu *gpu, u64 ticket, bool through_faults);

#endif /* AMDGPU_PERF_DRIVER_H */
