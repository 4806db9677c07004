// SPDX-License-Identifier: GPL-2.0-only OR MIT
/* What tools are told of each GPU. See Documentation/ABI/testing/procfs-driver-amdgpu_perf. */
#include <linux/perf_event.h>
#include <linux/pid_namespace.h>
#include <linux/proc_fs.h>
#include <linux/seq_file.h>

#include "ring.h"

static struct proc_dir_entry *directory;

static int show_status(struct seq_file *file, void *unused)
{
	struct amdgpu_perf_ring *ring = file->private;
	const char *mode = ring->device->ops->partition_mode(ring->device);
	const char *problem = READ_ONCE(ring->problem);

	seq_printf(file, "chip %s\nroute ring\ngate kfd\n", ring->chip);
	if (*mode)
		seq_printf(file, "partition %s\n", mode);
	if (READ_ONCE(ring->clock_is_wrong))
		seq_puts(file, "clock wrong\n");
	if (problem)
		seq_printf(file, "problem %s\n", problem);
	return 0;
}

static int show_namespace(struct seq_file *file, void *unused)
{
	seq_printf(file, "namespace %u\n", init_pid_ns.ns.inum);
	return 0;
}

static int show_processes(struct seq_file *file, void *unused)
{
	struct amdgpu_perf_ring *ring = file->private;

	show_namespace(file, unused);
	amdgpu_perf_processes_show(&ring->processes, file);
	return 0;
}

/* The list is for those who may count, and who can see the processes in it anyway. */
static int open_processes(struct inode *inode, struct file *file)
{
	bool allowed = task_active_pid_ns(current) == &init_pid_ns && !perf_allow_cpu();

	return single_open(file, allowed ? show_processes : show_namespace, pde_data(inode));
}

static const struct proc_ops processes_ops = {
	.proc_open = open_processes,
	.proc_read_iter = seq_read_iter,
	.proc_lseek = seq_lseek,
	.proc_release = single_release,
};

int amdgpu_perf_procfs_add(struct amdgpu_perf_ring *ring)
{
	const char *address = dev_name(ring->device->auxdev.dev.parent);
	char name[32];

	snprintf(name, sizeof(name), "processes-%s", address);
	ring->files[0] = proc_create_single_data(address, 0444, directory, show_status, ring);
	ring->files[1] = proc_create_data(name, 0444, directory, &processes_ops, ring);
	if (ring->files[0] && ring->files[1])
		return 0;
	amdgpu_perf_procfs_remove(ring);
	return -ENOMEM;
}

void amdgpu_perf_procfs_remove(struct amdgpu_perf_ring *ring)
{
	proc_remove(ring->files[0]);
	proc_remove(ring->files[1]);
}

int amdgpu_perf_procfs_init(void)
{
	directory = proc_mkdir("driver/" KBUILD_MODNAME, NULL);
	return directory ? 0 : -ENOMEM;
}

void amdgpu_perf_procfs_exit(void)
{
	proc_remove(directory);
}
