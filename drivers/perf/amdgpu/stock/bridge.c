// SPDX-License-Identifier: GPL-2.0-only OR MIT
/*
 * The transport to amdgpu-perfd: a character device, open once for each GPU.
 * The messages are described in bridge.h.
 */
#include <linux/capability.h>
#include <linux/miscdevice.h>
#include <linux/module.h>
#include <linux/pci.h>
#include <linux/poll.h>
#include <linux/slab.h>
#include <linux/suspend.h>
#include <linux/uaccess.h>

#include "probes.h"
#include "queues.h"
#include "stock.h"

#define REPLY_FLAGS AMDGPU_PERF_REPLY_ALONE

/* For a daemon that left the last request lying, as a stopped one does. */
#define STALLED_TIMEOUT (HZ / 4)

enum bridge_state {
	BRIDGE_IDLE,
	BRIDGE_OFFERED,
	BRIDGE_TAKEN,
	BRIDGE_CLOSED,
};

struct bridge {
	struct amdgpu_perf_transport transport;
	wait_queue_head_t daemon_wait;
	wait_queue_head_t worker_wait;
	/* The worker's own: the flags of its requests, and whether the next sets the GPU up. */
	u32 flags;
	bool is_setting_up;

	/*
	 * The probes' locks are taken inside this one. They can wait for a CPU to go offline,
	 * which can wait for a GPU's worker, so the worker must never need it.
	 */
	struct mutex census_mutex;
	/* Room for the census, if this file follows it. */
	struct amdgpu_perf_queue *queues;

	struct mutex mutex; /* guards all below */
	struct amdgpu_perf_gpu *gpu;
	enum bridge_state state;
	/*
	 * A request stays on offer after the worker has stopped waiting for it,
	 * so that a daemon that was only stopped still learns to let the GPU go.
	 */
	struct amdgpu_perf_request *request;
	/* Whether the worker waits for the reply, and where the words of that go. */
	bool is_awaited;
	u32 *words;
	unsigned int nr_words;
	/* The last reply, without its words. */
	struct amdgpu_perf_reply reply;
};

/*
 * A suspend freezes the daemon, but cannot freeze the tasks that wait for its answer. It
 * fails if they take 20 s, so the daemon gets no extra time from then on.
 */
static bool is_suspending;

static int power_event(struct notifier_block *block, unsigned long action, void *unused)
{
	WRITE_ONCE(is_suspending, action == PM_SUSPEND_PREPARE || action == PM_HIBERNATION_PREPARE);
	return NOTIFY_DONE;
}

static struct notifier_block power_notifier = { .notifier_call = power_event };

static bool is_settled(struct bridge *bridge)
{
	enum bridge_state state = READ_ONCE(bridge->state);

	return state == BRIDGE_IDLE || state == BRIDGE_CLOSED;
}

static int offer(struct bridge *bridge, const struct amdgpu_perf_work *work, u32 *words)
{
	int err = -ENODEV;

	mutex_lock(&bridge->mutex);
	if (bridge->state != BRIDGE_CLOSED) {
		bridge->request->sequence++;
		bridge->request->flags = bridge->flags;
		bridge->request->nr_ops = work->nr_ops;
		memcpy(bridge->request->ops, work->ops, work->nr_ops * sizeof(*work->ops));
		bridge->is_awaited = true;
		bridge->words = words;
		bridge->nr_words = amdgpu_perf_work_words(work);
		WRITE_ONCE(bridge->state, BRIDGE_OFFERED);
		err = 0;
	}
	mutex_unlock(&bridge->mutex);
	wake_up_interruptible(&bridge->daemon_wait);
	return err;
}

static struct bridge *to_bridge(struct amdgpu_perf_transport *transport)
{
	return container_of(transport, struct bridge, transport);
}

/* The flags travel with each request. */
static int bridge_hold(struct amdgpu_perf_transport *transport, bool gated)
{
	struct bridge *bridge = to_bridge(transport);

	bridge->flags = AMDGPU_PERF_REQUEST_HOLD | (gated ? AMDGPU_PERF_REQUEST_GATE : 0);
	bridge->is_setting_up = true;
	return 0;
}

static int bridge_run(struct amdgpu_perf_transport *transport, const struct amdgpu_perf_work *work,
		      u32 *words)
{
	struct bridge *bridge = to_bridge(transport);
	const struct amdgpu_perf_reply *reply = &bridge->reply;
	bool stalled = READ_ONCE(bridge->state) == BRIDGE_OFFERED;
	unsigned long patience = stalled ? STALLED_TIMEOUT : AMDGPU_PERF_TIMEOUT;
	unsigned long timeout = bridge->is_setting_up ? AMDGPU_PERF_SETUP_TIMEOUT :
							AMDGPU_PERF_TIMEOUT;
	int err = offer(bridge, work, words);

	bridge->is_setting_up = false;
	if (err)
		return err;

	/* Only a daemon that has taken the request up is given the longer time. */
	wait_event_idle_timeout(bridge->worker_wait, is_settled(bridge), patience);
	for (unsigned long waited = patience; waited < timeout; waited += HZ) {
		if (READ_ONCE(bridge->state) != BRIDGE_TAKEN || READ_ONCE(is_suspending))
			break;
		wait_event_idle_timeout(bridge->worker_wait, is_settled(bridge),
					min_t(unsigned long, HZ, timeout - waited));
	}

	mutex_lock(&bridge->mutex);
	if (bridge->is_awaited)
		err = bridge->state == BRIDGE_CLOSED ? -ENODEV : -ETIMEDOUT;
	else if (reply->error)
		err = reply->error == ETIMEDOUT || reply->error == EBUSY ? -reply->error : -EIO;
	bridge->is_awaited = false;
	mutex_unlock(&bridge->mutex);
	return err;
}

static int bridge_let_go(struct amdgpu_perf_transport *transport,
			 const struct amdgpu_perf_work *last)
{
	to_bridge(transport)->flags = 0;
	return bridge_run(transport, last, NULL);
}

static bool bridge_census(struct amdgpu_perf_transport *transport,
			  struct amdgpu_perf_census *totals)
{
	const struct amdgpu_perf_reply *reply = &to_bridge(transport)->reply;

	*totals = reply->census;
	return reply->flags & AMDGPU_PERF_REPLY_ALONE;
}

static const struct amdgpu_perf_transport_ops bridge_ops = {
	.hold = bridge_hold,
	.run = bridge_run,
	.release = bridge_let_go,
	.census = bridge_census,
};

const char *amdgpu_perf_transport_explain(int error)
{
	if (error == -ENODEV)
		return "amdgpu-perfd is not serving it";
	if (error == -ETIMEDOUT)
		return "no answer from it or from amdgpu-perfd";
	return "amdgpu-perfd cannot use it; see its log";
}

static ssize_t take_request(struct bridge *bridge, char __user *buffer, size_t size)
{
	size_t length = struct_size(bridge->request, ops, bridge->request->nr_ops);

	if (!bridge->gpu)
		return -ENXIO;
	if (bridge->state != BRIDGE_OFFERED)
		return -EAGAIN;
	if (size < length)
		return -EMSGSIZE;
	if (copy_to_user(buffer, bridge->request, length))
		return -EFAULT;
	WRITE_ONCE(bridge->state, BRIDGE_TAKEN);
	return length;
}

static ssize_t bridge_read(struct file *file, char __user *buffer, size_t size, loff_t *offset)
{
	struct bridge *bridge = file->private_data;

	for (;;) {
		ssize_t result;

		mutex_lock(&bridge->mutex);
		result = take_request(bridge, buffer, size);
		mutex_unlock(&bridge->mutex);
		if (result != -EAGAIN || file->f_flags & O_NONBLOCK)
			return result;
		if (wait_event_interruptible(bridge->daemon_wait,
					     READ_ONCE(bridge->state) == BRIDGE_OFFERED))
			return -ERESTARTSYS;
	}
}

static int take_reply(struct bridge *bridge, const struct amdgpu_perf_reply *reply,
		      const char __user *words, size_t size)
{
	if (!bridge->gpu)
		return -ENXIO;
	if (bridge->state != BRIDGE_TAKEN || !bridge->is_awaited ||
	    reply->sequence != bridge->request->sequence)
		return -ESTALE;
	if (size != (reply->error ? 0 : bridge->nr_words * sizeof(u32)))
		return -EINVAL;
	if (copy_from_user(bridge->words, words, size))
		return -EFAULT;

	bridge->reply = *reply;
	bridge->is_awaited = false;
	WRITE_ONCE(bridge->state, BRIDGE_IDLE);
	return 0;
}

static ssize_t bridge_write(struct file *file, const char __user *buffer, size_t size,
			    loff_t *offset)
{
	struct bridge *bridge = file->private_data;
	struct amdgpu_perf_reply reply;
	int err;

	if (size < sizeof(reply))
		return -EINVAL;
	if (copy_from_user(&reply, buffer, sizeof(reply)))
		return -EFAULT;
	if (reply.flags & ~REPLY_FLAGS || reply.error > MAX_ERRNO)
		return -EINVAL;

	mutex_lock(&bridge->mutex);
	err = take_reply(bridge, &reply, buffer + sizeof(reply), size - sizeof(reply));
	mutex_unlock(&bridge->mutex);
	if (err)
		return err;
	wake_up(&bridge->worker_wait);
	return size;
}

static __poll_t bridge_poll(struct file *file, poll_table *table)
{
	struct bridge *bridge = file->private_data;

	poll_wait(file, &bridge->daemon_wait, table);
	return READ_ONCE(bridge->state) == BRIDGE_OFFERED ? EPOLLIN | EPOLLRDNORM : 0;
}

static struct amdgpu_perf_gpu *attach(struct bridge *bridge,
				      const struct amdgpu_perf_announce *announce)
{
	struct amdgpu_perf_gpu *gpu;
	struct pci_dev *pdev;

	if (announce->pci_bdf > U16_MAX || announce->chip[sizeof(announce->chip) - 1])
		return ERR_PTR(-EINVAL);
	pdev = pci_get_domain_bus_and_slot(announce->pci_domain, PCI_BUS_NUM(announce->pci_bdf),
					   announce->pci_bdf & 0xff);
	if (!pdev)
		return ERR_PTR(-ENXIO);
	gpu = amdgpu_perf_gpu_attach(pdev, announce->chip, &announce->topology, &bridge->transport);
	pci_dev_put(pdev);
	return gpu;
}

static int bind_gpu(struct bridge *bridge, struct amdgpu_perf_announce *announce)
{
	/* Not bridge->mutex, which the worker takes inside locks that attaching needs. */
	static DEFINE_MUTEX(bind_mutex);
	struct amdgpu_perf_gpu *gpu;

	mutex_lock(&bind_mutex);
	gpu = bridge->gpu ? ERR_PTR(-EISCONN) : attach(bridge, announce);
	if (!IS_ERR(gpu)) {
		mutex_lock(&bridge->mutex);
		bridge->gpu = gpu;
		mutex_unlock(&bridge->mutex);
		announce->number = amdgpu_perf_gpu_number(gpu);
	}
	mutex_unlock(&bind_mutex);
	return PTR_ERR_OR_ZERO(gpu);
}

static int announce_gpu(struct bridge *bridge, struct amdgpu_perf_announce __user *user)
{
	struct amdgpu_perf_announce *announce = memdup_user(user, sizeof(*announce));
	int err = -EPROTO;

	if (IS_ERR(announce))
		return PTR_ERR(announce);

	if (announce->version == AMDGPU_PERF_BRIDGE_VERSION)
		err = bind_gpu(bridge, announce);
	if (!err)
		err = put_user(announce->number, &user->number);
	kfree(announce);
	return err;
}

static int follow_census(struct bridge *bridge)
{
	struct amdgpu_perf_queue *queues;

	if (bridge->queues)
		return 0;
	queues = kvmalloc_array(AMDGPU_PERF_MAX_QUEUES, sizeof(*queues), GFP_KERNEL);
	if (!queues)
		return -ENOMEM;
	if (!amdgpu_perf_queues_follow(true)) {
		kvfree(queues);
		return -EBUSY;
	}
	bridge->queues = queues;
	return 0;
}

static int list_queues(struct bridge *bridge, struct amdgpu_perf_queue_list __user *user)
{
	struct amdgpu_perf_queue_list list = {};
	int err;

	if (copy_from_user(&list.queues, &user->queues, sizeof(list.queues)))
		return -EFAULT;

	mutex_lock(&bridge->census_mutex);
	err = follow_census(bridge);
	if (!err) {
		/* In this order, a queue whose creation ends in between is listed twice, not never. */
		amdgpu_perf_probes_report(&list, bridge->queues);
		amdgpu_perf_queues_take(&list, bridge->queues);
		if (copy_to_user(u64_to_user_ptr(list.queues), bridge->queues,
				 list.nr_queues * sizeof(*bridge->queues)) ||
		    copy_to_user(user, &list, sizeof(list)))
			err = -EFAULT;
	}
	mutex_unlock(&bridge->census_mutex);
	return err;
}

static long bridge_ioctl(struct file *file, unsigned int command, unsigned long argument)
{
	switch (command) {
	case AMDGPU_PERF_IOC_ANNOUNCE:
		return announce_gpu(file->private_data, (void __user *)argument);
	case AMDGPU_PERF_IOC_LIST_QUEUES:
		return list_queues(file->private_data, (void __user *)argument);
	case AMDGPU_PERF_IOC_USE_PROBES:
		return argument > 1 ? -EINVAL : (long)amdgpu_perf_probes_use_as_gate(argument);
	case AMDGPU_PERF_IOC_WORKER:
		return amdgpu_perf_unbind_add_worker();
	default:
		return -ENOTTY;
	}
}

static int bridge_open(struct inode *inode, struct file *file)
{
	struct bridge *bridge;

	if (!capable(CAP_SYS_ADMIN))
		return -EPERM;

	bridge = kzalloc(sizeof(*bridge), GFP_KERNEL);
	if (!bridge)
		return -ENOMEM;
	bridge->request = kvzalloc(struct_size(bridge->request, ops, AMDGPU_PERF_MAX_OPS),
				   GFP_KERNEL);
	if (!bridge->request) {
		kfree(bridge);
		return -ENOMEM;
	}
	bridge->transport.ops = &bridge_ops;
	init_waitqueue_head(&bridge->daemon_wait);
	init_waitqueue_head(&bridge->worker_wait);
	mutex_init(&bridge->census_mutex);
	mutex_init(&bridge->mutex);
	file->private_data = bridge;
	return stream_open(inode, file);
}

static int bridge_release(struct inode *inode, struct file *file)
{
	struct bridge *bridge = file->private_data;

	mutex_lock(&bridge->mutex);
	WRITE_ONCE(bridge->state, BRIDGE_CLOSED);
	mutex_unlock(&bridge->mutex);
	wake_up(&bridge->worker_wait);

	if (bridge->gpu)
		amdgpu_perf_gpu_detach(bridge->gpu);
	if (bridge->queues)
		amdgpu_perf_queues_follow(false);
	kvfree(bridge->queues);
	kvfree(bridge->request);
	kfree(bridge);
	return 0;
}

static const struct file_operations bridge_fops = {
	.owner = THIS_MODULE,
	.open = bridge_open,
	.release = bridge_release,
	.read = bridge_read,
	.write = bridge_write,
	.poll = bridge_poll,
	.unlocked_ioctl = bridge_ioctl,
	.compat_ioctl = compat_ptr_ioctl,
};

static struct miscdevice bridge_device = {
	.minor = MISC_DYNAMIC_MINOR,
	.name = AMDGPU_PERF_BRIDGE_NAME,
	.fops = &bridge_fops,
	.mode = 0600,
};

int amdgpu_perf_transport_init(void)
{
	int err = amdgpu_perf_unbind_init();

	if (err)
		return err;
	amdgpu_perf_probes_init();
	err = misc_register(&bridge_device);
	if (err) {
		amdgpu_perf_probes_exit();
		amdgpu_perf_unbind_exit();
		return err;
	}
	register_pm_notifier(&power_notifier);
	return 0;
}

void amdgpu_perf_transport_exit(void)
{
	unregister_pm_notifier(&power_notifier);
	misc_deregister(&bridge_device);
	amdgpu_perf_probes_exit();
	amdgpu_perf_unbind_exit();
}
