// SPDX-License-Identifier: GPL-2.0-only OR MIT
/*
 * Return probes on stock KFD, which open each new compute queue for counting and report
 * to the census in queues.c.
 *
 * A queue is open if one word of its descriptor, the MQD, is 1. KFD's own profiler support
 * stores that 1 in init_mqd(). We store it as that function returns, before the GPU has
 * seen the descriptor, and only if the words around it are as expected. A queue is listed
 * as open only if the store was made. So a KFD that has changed gives a mark, not a zero.
 *
 * An entry handler may run in a breakpoint exception, which is like an NMI: it takes no lock.
 */
#define pr_fmt(fmt) KBUILD_MODNAME ": " fmt

#include <linux/cred.h>
#include <linux/kprobes.h>
#include <linux/module.h>
#include <linux/pci.h>
#include <linux/uaccess.h>

#include <uapi/linux/kfd_ioctl.h>

#include "probes.h"
#include "queues.h"
#include "stock.h"

/* The start of a compute queue's MQD is the same from gfx8 to gfx12. */
#define MQD_HEADER	   0xc0310800
#define MQD_PIPELINE_STATS 11
#define MQD_PERFCOUNT	   12

/* How many tasks can be inside one probed function at a time. */
#define MAX_CALLS 256

#define ANCHOR "mqd_manager_init_"

enum policy {
	OPEN_ALWAYS,
	OPEN_WHILE_COUNTING,
	OPEN_NEVER,
};

static const char *const policy_names[] = { "always", "counting", "never" };

static DEFINE_MUTEX(probes_mutex);
static bool probes_wanted = true;
static int policy;
static bool is_gate = true;
/* A bit for each generation of chips whose queues can be opened, once the probes are placed. */
static u32 generations;
/* The function that could not be probed, if any. */
static const char *failure;
static struct module *amdgpu;

/* A call of the ioctl that creates a queue. It is free if it has no task. */
static struct creation {
	struct task_struct *task;
	pid_t pid;
	uid_t uid;
	u64 begun_ns;
	bool wanted;
	bool opened;
	bool refused;
	/* A profiler had KFD close all queues during the call. */
	bool shut;
	unsigned int missed;
} creations[MAX_CALLS];

/* What an entry handler leaves for the return handler. */
struct call {
	unsigned long arguments[3];
	struct creation *creation;
};

static unsigned int count_missed(bool only_descriptors);

static int save_arguments(struct kretprobe_instance *instance, struct pt_regs *regs)
{
	struct call *call = (void *)instance->data;

	for (unsigned int i = 0; i < ARRAY_SIZE(call->arguments); i++)
		call->arguments[i] = regs_get_kernel_argument(regs, i);
	return 0;
}

static void *argument(struct kretprobe_instance *instance, unsigned int index)
{
	return (void *)((struct call *)instance->data)->arguments[index];
}

/* The work of a set-user-ID program is neither user's to watch. */
static uid_t callers_uid(void)
{
	return uid_eq(current_uid(), current_euid()) ? from_kuid(&init_user_ns, current_uid()) : -1;
}

/* By the time that the daemon looks, the process and its parents may all be gone. */
static void note_ancestors(struct amdgpu_perf_queue *queue)
{
	struct task_struct *task = current;

	rcu_read_lock();
	for (unsigned int i = 0; i < AMDGPU_PERF_MAX_ANCESTORS && pid_alive(task); i++) {
		task = rcu_dereference(task->real_parent);
		queue->ancestors[i] = task->tgid;
		if (!task->tgid)
			break;
	}
	rcu_read_unlock();
}

static struct amdgpu_perf_queue callers_entry(u32 flags)
{
	struct amdgpu_perf_queue queue = {
		.begun_ns = ktime_get_ns(),
		.pid = task_tgid_nr(current),
		.flags = flags,
		.uid = callers_uid(),
	};

	memcpy(queue.name, current->group_leader->comm, sizeof(queue.name) - 1);
	note_ancestors(&queue);
	return queue;
}

static bool should_open(void)
{
	int now = READ_ONCE(policy);

	return READ_ONCE(is_gate) && now != OPEN_NEVER &&
	       (now == OPEN_ALWAYS || atomic_read(&amdgpu_perf_gated_events));
}

/* kfd_ioctl_create_queue(file, process, args) */
static int create_begins(struct kretprobe_instance *instance, struct pt_regs *regs)
{
	struct call *call = (void *)instance->data;

	for (struct creation *creation = creations; creation < creations + MAX_CALLS; creation++) {
		if (cmpxchg(&creation->task, NULL, current))
			continue;
		WRITE_ONCE(creation->uid, callers_uid());
		WRITE_ONCE(creation->begun_ns, ktime_get_mono_fast_ns());
		/* Whoever sees the pid sees those two. */
		smp_store_release(&creation->pid, task_tgid_nr(current));
		creation->wanted = should_open();
		creation->opened = false;
		creation->refused = false;
		WRITE_ONCE(creation->shut, false);
		creation->missed = count_missed(true);
		call->creation = creation;
		return save_arguments(instance, regs);
	}
	amdgpu_perf_queues_miss();
	return 1;
}

static int create_returns(struct kretprobe_instance *instance, struct pt_regs *regs)
{
	struct creation *creation = ((struct call *)instance->data)->creation;
	struct amdgpu_perf_queue queue = callers_entry(0);
	struct kfd_ioctl_create_queue_args args;

	/* MI300 has a descriptor for each XCC, and all must have been opened. */
	if (creation->opened && !creation->refused && creation->missed == count_missed(true))
		queue.flags = AMDGPU_PERF_QUEUE_OPEN;

	if (copy_from_kernel_nofault(&args, argument(instance, 2), sizeof(args))) {
		amdgpu_perf_queues_miss();
	} else if (!(int)regs_return_value(regs)) {
		if (args.queue_type != KFD_IOC_QUEUE_TYPE_COMPUTE &&
		    args.queue_type != KFD_IOC_QUEUE_TYPE_COMPUTE_AQL)
			queue.flags = AMDGPU_PERF_QUEUE_COPIES;
		queue.gpu_id = args.gpu_id;
		queue.id = args.queue_id;
		amdgpu_perf_queues_add(argument(instance, 1), &queue);
		/* KFD may have closed this queue before the census had it. */
		if (READ_ONCE(creation->shut))
			amdgpu_perf_queues_shut();
	}
	WRITE_ONCE(creation->pid, 0);
	/* Pairs with the cmpxchg() that takes it again. */
	smp_store_release(&creation->task, NULL);
	return 0;
}

static bool open_descriptor(u32 **where)
{
	u32 *mqd, words[MQD_PERFCOUNT + 1];

	if (copy_from_kernel_nofault(&mqd, where, sizeof(mqd)) ||
	    copy_from_kernel_nofault(words, mqd, sizeof(words)) || words[0] != MQD_HEADER ||
	    words[MQD_PIPELINE_STATS] != 1 || words[MQD_PERFCOUNT] > 1)
		return false;
	WRITE_ONCE(mqd[MQD_PERFCOUNT], 1);
	/* The descriptor may be in VRAM. Reading it back makes sure that the store has arrived. */
	mb();
	return READ_ONCE(mqd[MQD_PERFCOUNT]) == 1;
}

/* init_mqd(manager, &mqd, ...). KFD's own queues, made outside the ioctl, are left alone. */
static int mqd_returns(struct kretprobe_instance *instance, struct pt_regs *regs)
{
	for (struct creation *creation = creations; creation < creations + MAX_CALLS; creation++) {
		if (READ_ONCE(creation->task) != current)
			continue;
		if (creation->wanted && open_descriptor(argument(instance, 1)))
			creation->opened = true;
		else
			creation->refused = true;
		break;
	}
	return 0;
}

/* kfd_ioctl_destroy_queue(file, process, args). After two of its errors the queue is gone too. */
static int destroy_returns(struct kretprobe_instance *instance, struct pt_regs *regs)
{
	struct kfd_ioctl_destroy_queue_args args;
	int err = regs_return_value(regs);

	if ((!err || err == -ETIME || err == -EIO) &&
	    !copy_from_kernel_nofault(&args, argument(instance, 2), sizeof(args)))
		amdgpu_perf_queues_end(argument(instance, 1), args.queue_id);
	return 0;
}

/* kfd_process_dequeue_from_all_devices(process) */
static int dequeue_returns(struct kretprobe_instance *instance, struct pt_regs *regs)
{
	amdgpu_perf_queues_end(argument(instance, 0), AMDGPU_PERF_ALL_QUEUES);
	return 0;
}

/* kfd_open(). This tells a process that made no queue from one that the probes did not see. */
static int open_returns(struct kretprobe_instance *instance, struct pt_regs *regs)
{
	struct amdgpu_perf_queue entry = callers_entry(AMDGPU_PERF_QUEUE_NONE);

	entry.ended_ns = entry.begun_ns;
	amdgpu_perf_queues_add(NULL, &entry);
	return 0;
}

/* set_perfcount(manager, enable), by which KFD closes all queues when a profiler ends. */
static int perfcount_returns(struct kretprobe_instance *instance, struct pt_regs *regs)
{
	if ((int)(unsigned long)argument(instance, 1) == 1)
		return 0;
	/* These come first, so that a queue which is listed too late for the next step sees it. */
	for (struct creation *creation = creations; creation < creations + MAX_CALLS; creation++)
		WRITE_ONCE(creation->shut, true);
	amdgpu_perf_queues_shut();
	return 0;
}

/* kfd_criu_restore_queue(). Its queue is closed, and may be gone before sysfs is read. */
static int restore_returns(struct kretprobe_instance *instance, struct pt_regs *regs)
{
	amdgpu_perf_queues_miss();
	return 0;
}

/* kprobes can be switched off as a whole, in silence. A probe on this function finds that out. */
static bool canary_was_seen;

static noinline void canary(void)
{
	WRITE_ONCE(canary_was_seen, false);
}

static int canary_returns(struct kretprobe_instance *instance, struct pt_regs *regs)
{
	WRITE_ONCE(canary_was_seen, true);
	return 0;
}

static bool probes_fire(void)
{
	void (*call)(void) = canary;

	/* So that the function itself is called, and not a copy of it. */
	OPTIMIZER_HIDE_VAR(call);
	call();
	return READ_ONCE(canary_was_seen);
}

/**
 * struct site - a function to probe
 * @symbol: its name in amdgpu or, with @generation, that of the function to search back from
 * @handler: what to do when it returns
 * @entry_handler: what to do when it is called, if more than saving its arguments
 * @optional: not every amdgpu has it
 * @generation: it is the init_mqd() of these chips, such as 9 for gfx9
 */
struct site {
	const char *symbol;
	kretprobe_handler_t handler;
	kretprobe_handler_t entry_handler;
	bool optional;
	unsigned int generation;
};

static const struct site sites[] = {
	{ NULL, canary_returns },
	/* Those that see a queue end come first, so that none is listed for ever. */
	{ "kfd_process_dequeue_from_all_devices", dequeue_returns },
	{ "kfd_ioctl_destroy_queue", destroy_returns },
	{ "set_perfcount", perfcount_returns, .optional = true },
	{ "kfd_criu_restore_queue", restore_returns, .optional = true },
	{ ANCHOR "vi", mqd_returns, .optional = true, .generation = 8 },
	{ ANCHOR "v9", mqd_returns, .optional = true, .generation = 9 },
	{ ANCHOR "v10", mqd_returns, .optional = true, .generation = 10 },
	{ ANCHOR "v11", mqd_returns, .optional = true, .generation = 11 },
	{ ANCHOR "v12", mqd_returns, .optional = true, .generation = 12 },
	{ "kfd_ioctl_create_queue", create_returns, create_begins },
	{ "kfd_open", open_returns },
};

static struct kretprobe probes[ARRAY_SIZE(sites)];
static struct kretprobe *placed[ARRAY_SIZE(sites)];
static unsigned int nr_placed;

/* How many calls the probes have missed: all probes, or those that open descriptors. */
static unsigned int count_missed(bool only_descriptors)
{
	unsigned int missed = 0;

	for (unsigned int i = 0; i < ARRAY_SIZE(probes); i++)
		if (!only_descriptors || sites[i].generation)
			missed += READ_ONCE(probes[i].nmissed) + READ_ONCE(probes[i].kp.nmissed);
	return missed;
}

/* The last of amdgpu's symbols below @limit that is called @name, or with @prefix starts so. */
static unsigned long find_symbol(const char *name, bool prefix, unsigned long limit)
{
	size_t length = strlen(name) + !prefix;
	const struct mod_kallsyms *table;
	unsigned long found = 0;

	rcu_read_lock();
	preempt_disable();
	table = rcu_dereference(amdgpu->kallsyms);
	for (unsigned int i = 0; i < table->num_symtab; i++) {
		unsigned long address = table->symtab[i].st_value;

		if (address < limit && address > found &&
		    !strncmp(table->strtab + table->symtab[i].st_name, name, length))
			found = address;
	}
	preempt_enable();
	rcu_read_unlock();
	return found;
}

/*
 * Each generation has a static function called init_mqd. It lies before the one global
 * function of its file, and after that of the file before. A copy that the compiler has
 * specialised has a longer name and other arguments, and is not taken.
 */
static unsigned long find_site(const struct site *site)
{
	unsigned long address, anchor;

	if (!site->symbol)
		return (unsigned long)canary;
	anchor = find_symbol(site->symbol, false, ULONG_MAX);
	if (!site->generation)
		return anchor;
	address = find_symbol("init_mqd", false, anchor);
	return address > find_symbol(ANCHOR, true, anchor) ? address : 0;
}

static int place(const struct site *site, struct kretprobe *probe)
{
	*probe = (struct kretprobe){
		.kp.addr = (void *)find_site(site),
		.handler = site->handler,
		.entry_handler = site->entry_handler ?: save_arguments,
		.data_size = sizeof(struct call),
		.maxactive = MAX_CALLS,
	};
	return probe->kp.addr ? register_kretprobe(probe) : -ENOENT;
}

static void remove_probes(void)
{
	generations = 0;
	if (!nr_placed)
		return;
	unregister_kretprobes(placed, nr_placed);
	nr_placed = 0;
	memset(creations, 0, sizeof(creations));
	/* From here on, what becomes of the listed queues would go unseen. */
	amdgpu_perf_queues_end(NULL, AMDGPU_PERF_ALL_QUEUES);
}

static void place_probes(void)
{
	if (nr_placed)
		return;

	for (unsigned int i = 0; i < ARRAY_SIZE(sites); i++) {
		int err = place(&sites[i], &probes[i]);

		if (!err) {
			placed[nr_placed++] = &probes[i];
			if (sites[i].generation)
				generations |= BIT(sites[i].generation);
		} else if (!sites[i].optional || err != -ENOENT) {
			failure = sites[i].symbol ?: KBUILD_MODNAME;
			pr_warn("cannot probe %s (%d), so queues are not opened for counting\n",
				failure, err);
			remove_probes();
			return;
		}
	}
}

/* Brings the probes in line with the parameter. probes_mutex is held. */
static void update_probes(void)
{
	failure = NULL;
	if (amdgpu && probes_wanted)
		place_probes();
	else
		remove_probes();
}

/* The probes go in before amdgpu's init function, as the first GPU can be used while that runs. */
static int module_event(struct notifier_block *block, unsigned long state, void *data)
{
	struct module *module = data;

	if (strcmp(module->name, "amdgpu"))
		return NOTIFY_DONE;

	mutex_lock(&probes_mutex);
	amdgpu = state == MODULE_STATE_GOING ? NULL : module;
	update_probes();
	mutex_unlock(&probes_mutex);
	return NOTIFY_DONE;
}

static struct notifier_block module_notifier = { .notifier_call = module_event };

void amdgpu_perf_probes_init(void)
{
	struct device_driver *driver;

	register_module_notifier(&module_notifier);
	mutex_lock(&probes_mutex);
	driver = driver_find("amdgpu", &pci_bus_type);
	if (driver)
		amdgpu = driver->owner;
	update_probes();
	mutex_unlock(&probes_mutex);
}

void amdgpu_perf_probes_exit(void)
{
	unregister_module_notifier(&module_notifier);
	mutex_lock(&probes_mutex);
	amdgpu = NULL;
	update_probes();
	mutex_unlock(&probes_mutex);
}

static u32 opened_generations(void)
{
	return is_gate && policy != OPEN_NEVER ? generations : 0;
}

/* Says whether the daemon wants the probes to open queues. Returns on which generations they do. */
u32 amdgpu_perf_probes_use_as_gate(bool use)
{
	u32 opened;

	mutex_lock(&probes_mutex);
	WRITE_ONCE(is_gate, use);
	opened = nr_placed && probes_fire() ? opened_generations() : 0;
	mutex_unlock(&probes_mutex);
	return opened;
}

/* Starts @list with the state of the probes, and with the queues that are being created. */
void amdgpu_perf_probes_report(struct amdgpu_perf_queue_list *list,
			       struct amdgpu_perf_queue *queues)
{
	mutex_lock(&probes_mutex);
	if (nr_placed && probes_fire()) {
		list->flags |= AMDGPU_PERF_LIST_EXACT;
		list->generations = opened_generations();
	} else {
		/* A listed queue may have made way for a closed one with the same id. */
		amdgpu_perf_queues_end(NULL, AMDGPU_PERF_ALL_QUEUES);
	}
	list->missed = count_missed(false);
	mutex_unlock(&probes_mutex);

	for (struct creation *creation = creations; creation < creations + MAX_CALLS; creation++) {
		struct amdgpu_perf_queue queue = {
			.pid = smp_load_acquire(&creation->pid), /* see create_begins() */
			.flags = AMDGPU_PERF_QUEUE_COMING,
		};

		queue.uid = READ_ONCE(creation->uid);
		queue.begun_ns = READ_ONCE(creation->begun_ns);
		if (queue.pid)
			queues[list->nr_queues++] = queue;
	}
}

static int set_probes(const char *text, const struct kernel_param *parameter)
{
	int err;

	mutex_lock(&probes_mutex);
	err = param_set_bool(text, parameter);
	update_probes();
	mutex_unlock(&probes_mutex);
	return err;
}

static int set_gate(const char *text, const struct kernel_param *parameter)
{
	int index = sysfs_match_string(policy_names, text);

	if (index < 0)
		return index;
	WRITE_ONCE(policy, index);
	return 0;
}

static int get_gate(char *page, const struct kernel_param *parameter)
{
	return sprintf(page, "%s\n", policy_names[READ_ONCE(policy)]);
}

static int get_probe_state(char *page, const struct kernel_param *parameter)
{
	int length;

	mutex_lock(&probes_mutex);
	if (!probes_wanted)
		length = sprintf(page, "off\n");
	else if (failure)
		length = sprintf(page, "failed %s\n", failure);
	else if (!nr_placed)
		length = sprintf(page, "waiting\n");
	else if (!probes_fire())
		length = sprintf(page, "disarmed\n");
	else
		length = sprintf(page, "working %u\n", count_missed(false));
	mutex_unlock(&probes_mutex);
	return length;
}

module_param_call(probes, set_probes, param_get_bool, &probes_wanted, 0644);
MODULE_PARM_DESC(probes, "Put probes on KFD, to watch and open its queues (default: yes)");

module_param_call(gate, set_gate, get_gate, NULL, 0644);
MODULE_PARM_DESC(gate, "When the probes open new queues: always (default), counting or never");

static int refuse_setting(const char *text, const struct kernel_param *parameter)
{
	return -EPERM;
}

module_param_call(probe_state, refuse_setting, get_probe_state, NULL, 0444);
MODULE_PARM_DESC(probe_state, "Read only: working, waiting, off, disarmed or failed");
