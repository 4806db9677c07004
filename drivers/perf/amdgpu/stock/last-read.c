// SPDX-License-Identifier: GPL-2.0-only OR MIT
/*
 * "perf stat -I" takes its last reading while its events still run, and a read() cannot
 * wait for the GPU. That reading would lack all work since the latest sample.
 *
 * It comes when perf's command exits, or when perf gets SIGINT. So the exiting child, or
 * the interrupted reader, is held until the GPU has been sampled once more.
 */
#include <linux/hashtable.h>
#include <linux/sched/signal.h>
#include <linux/slab.h>

#include "compat.h"
#include "hook.h"
#include "stock.h"

enum occasion {
	CHILD_EXITS,
	INTERRUPTED,
	NR_OCCASIONS,
};

/* A process that has events open on one GPU. */
struct amdgpu_perf_reader {
	struct hlist_node node;
	struct pid *process;
	struct amdgpu_perf_gpu *gpu;
	unsigned int nr_events;
	/* One for each, since Ctrl-C brings both about at once. */
	struct amdgpu_perf_barrier *barriers[NR_OCCASIONS];
};

/* A change takes both locks. */
static DEFINE_MUTEX(readers_mutex);
static DEFINE_RAW_SPINLOCK(readers_lock);
static DEFINE_HASHTABLE(readers, 6);

static void reader_free(struct amdgpu_perf_reader *reader)
{
	for (unsigned int i = 0; i < NR_OCCASIONS; i++)
		amdgpu_perf_barrier_destroy(reader->barriers[i]);
	put_pid(reader->process);
	kfree(reader);
}

static struct amdgpu_perf_reader *find_or_add(struct pid *process, struct amdgpu_perf_gpu *gpu)
{
	struct amdgpu_perf_reader *reader;

	hash_for_each_possible(readers, reader, node, (unsigned long)process)
		if (reader->process == process && reader->gpu == gpu)
			return reader;

	reader = kzalloc(sizeof(*reader), GFP_KERNEL_ACCOUNT);
	if (!reader)
		return NULL;
	reader->process = get_pid(process);
	reader->gpu = gpu;
	for (unsigned int i = 0; i < NR_OCCASIONS; i++) {
		reader->barriers[i] = amdgpu_perf_barrier_create(gpu, false);
		if (!reader->barriers[i]) {
			reader_free(reader);
			return NULL;
		}
	}
	raw_spin_lock_irq(&readers_lock);
	hash_add(readers, &reader->node, (unsigned long)process);
	raw_spin_unlock_irq(&readers_lock);
	return reader;
}

/* Notes that the caller has one more event on @gpu. Returns NULL if memory is short. */
struct amdgpu_perf_reader *amdgpu_perf_reader_get(struct amdgpu_perf_gpu *gpu)
{
	struct amdgpu_perf_reader *reader;

	mutex_lock(&readers_mutex);
	reader = find_or_add(task_tgid(current), gpu);
	if (reader)
		reader->nr_events++;
	mutex_unlock(&readers_mutex);
	return reader;
}

void amdgpu_perf_reader_put(struct amdgpu_perf_reader *reader)
{
	if (!reader)
		return;
	mutex_lock(&readers_mutex);
	if (!--reader->nr_events) {
		raw_spin_lock_irq(&readers_lock);
		hash_del(&reader->node);
		raw_spin_unlock_irq(&readers_lock);
		reader_free(reader);
	}
	mutex_unlock(&readers_mutex);
}

static void hold_for_sample(struct pid *process, enum occasion occasion)
{
	struct amdgpu_perf_reader *reader;
	unsigned long flags;

	if (hlist_empty(&readers[hash_min((unsigned long)process, HASH_BITS(readers))]))
		return;
	raw_spin_lock_irqsave(&readers_lock, flags);
	hash_for_each_possible(readers, reader, node, (unsigned long)process)
		if (reader->process == process)
			amdgpu_perf_barrier_arm(reader->barriers[occasion], current,
						AMDGPU_PERF_NEW_SAMPLE);
	raw_spin_unlock_irqrestore(&readers_lock, flags);
}

/* The task has yet to run its task work, and its parent hears of the exit only after that. */
static void process_exits(void *data, AMDGPU_PERF_PROCESS_EXIT_ARGS)
{
	if (atomic_read(&current->signal->live))
		return;
	rcu_read_lock();
	hold_for_sample(task_tgid(rcu_dereference(current->real_parent)), CHILD_EXITS);
	rcu_read_unlock();
}

static void signal_arrives(void *data, int signal, struct kernel_siginfo *info,
			   struct k_sigaction *action)
{
	if (signal == SIGINT && action->sa.sa_handler != SIG_DFL)
		hold_for_sample(task_tgid(current), INTERRUPTED);
}

static struct hook {
	const char *name;
	void *function;
	struct tracepoint *tracepoint;
} hooks[] = {
	{ "sched_process_exit", process_exits },
	{ "signal_deliver", signal_arrives },
};

void amdgpu_perf_last_read_init(void)
{
	for (struct hook *hook = hooks; hook < hooks + ARRAY_SIZE(hooks); hook++) {
		hook->tracepoint = amdgpu_perf_hook_tracepoint(hook->name, hook->function);
		if (!hook->tracepoint)
			pr_warn(KBUILD_MODNAME
				": no tracepoint %s: perf stat -I may miss the end of a run\n",
				hook->name);
	}
}

void amdgpu_perf_last_read_exit(void)
{
	for (struct hook *hook = hooks; hook < hooks + ARRAY_SIZE(hooks); hook++)
		amdgpu_perf_unhook_tracepoint(hook->tracepoint, hook->function);
	tracepoint_synchronize_unregister();
}
