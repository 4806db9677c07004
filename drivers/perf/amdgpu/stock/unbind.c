// SPDX-License-Identifier: GPL-2.0-only OR MIT
/*
 * Getting the daemon's workers out of KFD before amdgpu lets go of a GPU.
 *
 * Stock amdgpu can spin for good if a process that uses KFD exits during an unbind, and
 * the unbind itself ends all such processes. A KFD process is tied to every GPU, so all
 * workers must go, and KFD must have finished cleaning up after them. The module sees to
 * that itself, since the daemon may be stopped or dead.
 */
#define pr_fmt(fmt) KBUILD_MODNAME ": " fmt

#include <linux/delay.h>
#include <linux/file.h>
#include <linux/pci.h>
#include <linux/sched/signal.h>
#include <linux/sched/task.h>
#include <linux/slab.h>
#include <linux/xarray.h>

#include "stock.h"

/* A worker gets this long to give back the power level and KFD's profiler lock. */
#define PATIENCE (5 * HZ)
#define TIMEOUT	 (30 * HZ)
#define POLL_MS	 10

struct daemon_worker {
	struct list_head node;
	struct task_struct *task;
};

static DEFINE_MUTEX(workers_mutex);
static LIST_HEAD(workers);
/* The devices that amdgpu is letting go of. Meanwhile no worker may start. */
static DEFINE_XARRAY(unbinding);

/*
 * KFD cleans up after a process from a workqueue, and the last thing that it drops is its
 * reference to the task. That leaves ours, and one more until the task has been reaped.
 */
static bool has_left_kfd(struct task_struct *task)
{
	unsigned int references = refcount_read(&task->usage);
	int state;

	/* In this order, a task that is reaped in between is not taken for gone too early. */
	smp_rmb();
	state = READ_ONCE(task->exit_state);
	return state && references <= 1 + (state == EXIT_ZOMBIE);
}

static void forget_workers(bool all)
{
	struct daemon_worker *worker, *next;

	list_for_each_entry_safe(worker, next, &workers, node) {
		if (all || has_left_kfd(worker->task)) {
			list_del(&worker->node);
			put_task_struct(worker->task);
			kfree(worker);
		}
	}
}

static bool is_listed(const struct task_struct *task)
{
	struct daemon_worker *worker;

	list_for_each_entry(worker, &workers, node)
		if (worker->task == task)
			return true;
	return false;
}

/* The caller is a new worker, which is about to open /dev/kfd. */
int amdgpu_perf_unbind_add_worker(void)
{
	struct daemon_worker *worker = kmalloc(sizeof(*worker), GFP_KERNEL_ACCOUNT);
	int err = 0;

	if (!worker)
		return -ENOMEM;
	mutex_lock(&workers_mutex);
	forget_workers(false);
	if (!xa_empty(&unbinding)) {
		err = -EAGAIN;
	} else if (is_listed(current->group_leader)) {
		err = -EALREADY;
	} else {
		worker->task = get_task_struct(current->group_leader);
		list_add(&worker->node, &workers);
	}
	mutex_unlock(&workers_mutex);
	if (err)
		kfree(worker);
	return err;
}

static void signal_workers(int signal)
{
	struct daemon_worker *worker;

	list_for_each_entry(worker, &workers, node)
		send_sig(signal, worker->task, 1);
}

static void end_workers(void)
{
	unsigned long begun = jiffies;

	signal_workers(SIGTERM);
	signal_workers(SIGCONT);
	for (forget_workers(false); !list_empty(&workers); forget_workers(false)) {
		if (time_after(jiffies, begun + TIMEOUT)) {
			pr_warn("a worker of amdgpu-perfd has not left KFD before an unbind\n");
			break;
		}
		if (time_after(jiffies, begun + PATIENCE))
			signal_workers(SIGKILL);
		msleep(POLL_MS);
	}
	/* KFD has also dropped their render nodes, which a workqueue closes only later. */
	flush_delayed_fput();
}

/* By the time of UNBOUND the device has no driver, so it is told by its entry here. */
static int bus_event(struct notifier_block *block, unsigned long action, void *data)
{
	struct device *dev = data;

	if (action == BUS_NOTIFY_UNBIND_DRIVER && !strcmp(dev->driver->name, "amdgpu")) {
		mutex_lock(&workers_mutex);
		xa_store(&unbinding, (unsigned long)dev, dev, GFP_KERNEL);
		end_workers();
		mutex_unlock(&workers_mutex);
	} else if (action == BUS_NOTIFY_UNBOUND_DRIVER) {
		xa_erase(&unbinding, (unsigned long)dev);
	}
	return NOTIFY_DONE;
}

static struct notifier_block bus_notifier = { .notifier_call = bus_event };

int amdgpu_perf_unbind_init(void)
{
	return bus_register_notifier(&pci_bus_type, &bus_notifier);
}

void amdgpu_perf_unbind_exit(void)
{
	bus_unregister_notifier(&pci_bus_type, &bus_notifier);
	forget_workers(true);
	xa_destroy(&unbinding);
}
