// SPDX-License-Identifier: GPL-2.0-only OR MIT
/* The hardware counters of AMD GPUs, as perf events. */
#include <linux/cpu.h>
#include <linux/cpuhotplug.h>
#include <linux/cpumask.h>
#include <linux/module.h>

#include "driver.h"

unsigned int amdgpu_perf_cpu;
module_param_named(cpu, amdgpu_perf_cpu, uint, 0444);
MODULE_PARM_DESC(cpu, "The CPU that events live on while it is online (default: the first)");

/* The task that is moving the events to another CPU, if any. */
struct task_struct *amdgpu_perf_migrator;

static int hotplug_state;

static int cpu_offline_callback(unsigned int cpu)
{
	unsigned int target = cpumask_any_but(cpu_online_mask, cpu);

	if (cpu != amdgpu_perf_cpu || target >= nr_cpu_ids)
		return 0;

	WRITE_ONCE(amdgpu_perf_cpu, target);
	WRITE_ONCE(amdgpu_perf_migrator, current);
	amdgpu_perf_gpus_migrate(cpu, target);
	WRITE_ONCE(amdgpu_perf_migrator, NULL);
	return 0;
}

static int __init amdgpu_perf_init(void)
{
	int err;

	cpus_read_lock();
	if (amdgpu_perf_cpu >= nr_cpu_ids || !cpu_online(amdgpu_perf_cpu))
		amdgpu_perf_cpu = cpumask_first(cpu_online_mask);
	hotplug_state = cpuhp_setup_state_nocalls_cpuslocked(CPUHP_AP_ONLINE_DYN,
							     "perf/amdgpu:online", NULL,
							     cpu_offline_callback);
	cpus_read_unlock();
	if (hotplug_state < 0)
		return hotplug_state;

	amdgpu_perf_core_init();
	err = amdgpu_perf_transport_init();
	if (err) {
		amdgpu_perf_core_exit();
		cpuhp_remove_state_nocalls(hotplug_state);
	}
	return err;
}
module_init(amdgpu_perf_init);

static void __exit amdgpu_perf_exit(void)
{
	amdgpu_perf_transport_exit();
	cpuhp_remove_state_nocalls(hotplug_state);
	amdgpu_perf_core_exit();
	amdgpu_perf_gpus_destroy();
}
module_exit(amdgpu_perf_exit);

MODULE_DESCRIPTION("AMD GPU hardware counters as perf events");
MODULE_LICENSE("Dual MIT/GPL");
