// SPDX-License-Identifier: GPL-2.0-only OR MIT
/*
 * perf enables and disables an event with interrupts off, but the GPU answers
 * only later. A barrier holds the calling task on its way back to user space
 * until the worker has caught up, which makes both ends of a run exact.
 *
 * That is task work. Where modules cannot queue any, the last fput() of a spare
 * file does, and the file's release method waits. Only the task itself can
 * call that fput(), so a task that reached the event by IPI does it from a
 * probe on sys_exit. The probe is registered only while a barrier exists.
 */
#include <linux/anon_inodes.h>
#include <linux/file.h>
#include <linux/kref.h>
#include <linux/module.h>
#include <linux/rcupdate.h>
#include <linux/slab.h>
#include <linux/workqueue.h>

#include "compat.h"
#include "hook.h"
#include "stock.h"

struct amdgpu_perf_barrier {
	/* One for the event, and one for the task work or for each file. */
	struct kref kref;
	struct amdgpu_perf_gpu *gpu;
	struct callback_head work;

	/* Under barrier_lock. */
	u64 ticket;
	/* Who is to wait, while the barrier is armed. Only ever compared. */
	struct task_struct *task;
	struct file *spare;
	struct list_head node;
	bool dead;
};

static DEFINE_RAW_SPINLOCK(barrier_lock);
/* Barriers whose task has yet to pass the probe. */
static LIST_HEAD(awaiting_exit);

static atomic_t probe_users;
static struct tracepoint *probed;

static void barrier_free(struct kref *kref)
{
	kfree(container_of(kref, struct amdgpu_perf_barrier, kref));
}

static void hold_caller(struct amdgpu_perf_barrier *barrier)
{
	bool armed;
	u64 ticket;

	raw_spin_lock_irq(&barrier_lock);
	armed = barrier->task == current && !barrier->dead;
	ticket = barrier->ticket;
	barrier->task = NULL;
	raw_spin_unlock_irq(&barrier_lock);

	if (armed && ticket == AMDGPU_PERF_NEW_SAMPLE)
		amdgpu_perf_sync(barrier->gpu);
	else if (armed)
		amdgpu_perf_wait(barrier->gpu, ticket, false);
}

static void barrier_work(struct callback_head *work)
{
	struct amdgpu_perf_barrier *barrier = container_of(work, struct amdgpu_perf_barrier, work);

	hold_caller(barrier);
	kref_put(&barrier->kref, barrier_free);
	/* amdgpu_perf_barrier_exit() waits for the return from here. */
	module_put(THIS_MODULE);
}

static int make_spare(struct amdgpu_perf_barrier *barrier);

static int spare_release(struct inode *inode, struct file *file)
{
	struct amdgpu_perf_barrier *barrier = file->private_data;

	hold_caller(barrier);
	/* Without a spare the next arming fails, and that run is reported as scaled. */
	if (!READ_ONCE(barrier->dead))
		make_spare(barrier);
	kref_put(&barrier->kref, barrier_free);
	return 0;
}

static const struct file_operations spare_fops = {
	.owner = THIS_MODULE,
	.release = spare_release,
};

static int make_spare(struct amdgpu_perf_barrier *barrier)
{
	struct file *file = anon_inode_getfile("[amdgpu_perf]", &spare_fops, barrier, O_RDONLY);

	if (IS_ERR(file))
		return PTR_ERR(file);
	kref_get(&barrier->kref);

	raw_spin_lock_irq(&barrier_lock);
	if (!barrier->dead)
		swap(barrier->spare, file);
	raw_spin_unlock_irq(&barrier_lock);

	if (file)
		fput(file);
	return 0;
}

static struct file *take_spare(struct amdgpu_perf_barrier *barrier)
{
	struct file *file = barrier->spare;

	barrier->spare = NULL;
	list_del_init(&barrier->node);
	return file;
}

static void sys_exit_probe(void *data, struct pt_regs *regs, long ret)
{
	struct amdgpu_perf_barrier *barrier, *next;
	unsigned long flags;

	if (likely(list_empty(&awaiting_exit)))
		return;

	raw_spin_lock_irqsave(&barrier_lock, flags);
	list_for_each_entry_safe(barrier, next, &awaiting_exit, node)
		if (barrier->task == current)
			fput(take_spare(barrier));
	raw_spin_unlock_irqrestore(&barrier_lock, flags);
}

static void update_probe(struct work_struct *work)
{
	struct tracepoint *tracepoint = probed;

	if (atomic_read(&probe_users) && !tracepoint) {
		WRITE_ONCE(probed, amdgpu_perf_hook_tracepoint("sys_exit", sys_exit_probe));
	} else if (!atomic_read(&probe_users) && tracepoint) {
		WRITE_ONCE(probed, NULL);
		amdgpu_perf_unhook_tracepoint(tracepoint, sys_exit_probe);
	}
}

static DECLARE_WORK(probe_work, update_probe);

/**
 * amdgpu_perf_barrier_create() - make a barrier
 * @gpu: the GPU to wait for
 * @leader: it is for an event that leads its group
 *
 * Registering the probe takes the CPU hotplug lock, which must not be waited
 * for under perf's context mutex. perf holds that when it opens a sibling, so
 * a sibling relies on its leader's having a barrier.
 *
 * Return: the barrier, or NULL if memory is short.
 */
struct amdgpu_perf_barrier *amdgpu_perf_barrier_create(struct amdgpu_perf_gpu *gpu, bool leader)
{
	struct amdgpu_perf_barrier *barrier = kzalloc(sizeof(*barrier), GFP_KERNEL_ACCOUNT);

	if (!barrier)
		return NULL;
	kref_init(&barrier->kref);
	barrier->gpu = gpu;
	init_task_work(&barrier->work, barrier_work);
	INIT_LIST_HEAD(&barrier->node);
	if (AMDGPU_PERF_TASK_WORK)
		return barrier;

	atomic_inc(&probe_users);
	if (leader) {
		schedule_work(&probe_work);
		flush_work(&probe_work);
	}
	if (make_spare(barrier)) {
		amdgpu_perf_barrier_destroy(barrier);
		return NULL;
	}
	return barrier;
}

void amdgpu_perf_barrier_destroy(struct amdgpu_perf_barrier *barrier)
{
	struct file *spare;

	if (!barrier)
		return;

	raw_spin_lock_irq(&barrier_lock);
	WRITE_ONCE(barrier->dead, true);
	spare = take_spare(barrier);
	raw_spin_unlock_irq(&barrier_lock);

	if (spare)
		fput(spare);
	kref_put(&barrier->kref, barrier_free);
	if (!AMDGPU_PERF_TASK_WORK && atomic_dec_and_test(&probe_users))
		schedule_work(&probe_work);
}

static bool queue_task_work(struct amdgpu_perf_barrier *barrier, struct task_struct *task)
{
	if (amdgpu_perf_task_work_add(task, &barrier->work))
		return false;
	/* In time, as the work begins by taking barrier_lock. */
	kref_get(&barrier->kref);
	__module_get(THIS_MODULE);
	return true;
}

static bool queue_fput(struct amdgpu_perf_barrier *barrier, struct task_struct *task)
{
	if (!barrier->spare)
		return false;

	if (task == current && in_task())
		fput(take_spare(barrier));
	else if (READ_ONCE(probed))
		list_add(&barrier->node, &awaiting_exit);
	else
		return false;
	return true;
}

/* Returns whether @task will wait for @ticket. Interrupts are off. */
bool amdgpu_perf_barrier_arm(struct amdgpu_perf_barrier *barrier, struct task_struct *task,
			     u64 ticket)
{
	bool armed;

	if (task->flags & PF_KTHREAD)
		return false;

	raw_spin_lock(&barrier_lock);
	if (!barrier->task &&
	    (AMDGPU_PERF_TASK_WORK ? queue_task_work(barrier, task) : queue_fput(barrier, task)))
		barrier->task = task;
	armed = barrier->task == task;
	if (armed)
		barrier->ticket = ticket;
	raw_spin_unlock(&barrier_lock);
	return armed;
}

void amdgpu_perf_barrier_exit(void)
{
	if (AMDGPU_PERF_TASK_WORK) {
		synchronize_rcu_tasks();
	} else {
		flush_work(&probe_work);
		tracepoint_synchronize_unregister();
	}
}
