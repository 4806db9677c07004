// SPDX-License-Identifier: GPL-2.0-only OR MIT
#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include <counting/remote.h>
#include <kfd/process.h>
#include <kfd/topology.h>
#include <status/status.h>
#include <users/protocol.h>

#include "advice.h"

#define PMU_OF_GPU "/sys/bus/event_source/devices/amdgpu_grbm_%d"

#define CURE_ALLOW_USERS \
	"have root start amdgpu-perfd with --allow-users (OPTIONS in /etc/default/amdgpu-perfd), which lets users count on the GPUs that they have to themselves"

char *lockdown_mode(void)
{
	char modes[64];
	const char *chosen;

	read_text(modes, sizeof(modes), "/sys/kernel/security/lockdown");
	chosen = strchr(modes, '[');
	return chosen ? g_strndup(chosen + 1, strcspn(chosen + 1, "]")) : g_strdup("none");
}

struct search {
	struct kfd_node nodes[AMDGPU_PERF_MAX_XCCS];
	unsigned int nr_nodes;
	bool found;
};

static void check_queue(uint32_t id __maybe_unused, uint32_t gpu_id, void *data)
{
	struct search *search = data;

	for (unsigned int i = 0; i < search->nr_nodes; i++)
		search->found |= search->nodes[i].gpu_id == gpu_id;
}

GArray *processes_on_gpu(const char *pci_address)
{
	g_autoptr(GDir) clients = g_dir_open(KFD_CLIENTS, 0, NULL);
	GArray *pids = g_array_new(false, false, sizeof(pid_t));
	struct search search;
	const char *entry;

	search.nr_nodes = kfd_nodes_of(pci_address, search.nodes);
	while (clients && (entry = g_dir_read_name(clients))) {
		pid_t pid = atoi(entry);
		char name[32];

		search.found = false;
		process_queues(pid, check_queue, &search);
		read_process_name(name, sizeof(name), pid);
		if (search.found && pid != getpid() && !g_str_has_prefix(name, WORKER_NAME))
			g_array_append_val(pids, pid);
	}
	return pids;
}

char *name_processes(const GArray *pids)
{
	GString *list = g_string_new(NULL);

	for (unsigned int i = 0; i < pids->len; i++) {
		pid_t pid = g_array_index(pids, pid_t, i);
		char name[32];

		read_process_name(name, sizeof(name), pid);
		g_string_append_printf(list, "%s%s (pid %d)", i ? ", " : "",
				       *name ? name : "name unknown", pid);
	}
	return g_string_free(list, !list->len);
}

static struct advice advise(char *cause, const char *cure)
{
	return (struct advice){ cause, g_strdup(cure) };
}

/* Debian and Ubuntu have levels above 2, at which CAP_PERFMON no longer helps. */
static struct advice no_permission(void)
{
	/* There is no daemon to count for a user. */
	const char *daemon = driver_is_in_tree() ? "" : CURE_ALLOW_USERS "; or ";
	char level[16];

	read_text(level, sizeof(level), "/proc/sys/kernel/perf_event_paranoid");
	if (atoi(level) <= 0)
		return (struct advice){
			g_strdup("a security module or a container's policy forbids perf events"),
			g_strdup_printf(
				"%sallow perf_event_open() there, with Docker: --cap-add PERFMON",
				daemon),
		};
	return (struct advice){
		g_strdup_printf(
			"GPU events are system-wide, which kernel.perf_event_paranoid = %s does not allow this user",
			level),
		g_strdup_printf(
			"%srun as root; or let everybody watch everybody with: sysctl kernel.perf_event_paranoid=0; or %sgive the program CAP_PERFMON",
			daemon, atoi(level) > 2 ? "set it to 2 and " : ""),
	};
}

static struct advice not_for_this_user(int error)
{
	switch (error) {
	case USERS_OTHER_USER:
		return advise(
			g_strdup(
				"without privileges, you can count only on a GPU that you have to yourself"),
			"wait for them to leave, or choose another GPU with --gpu");
	case USERS_UNSURE:
		return advise(
			g_strdup(
				"the module's probes do not work, have missed something, or are younger than a queue on this GPU"),
			"check that " MODULE_PARAMETERS
			"probe_state says working, and restart programs that are older than the module");
	case USERS_NO_ACCESS:
		return advise(
			g_strdup(
				"counting without privileges needs " KFD_DEVICE
				" and the GPU's /dev/dri/renderD*, and their modes or the device cgroup forbid that"),
			"choose your own GPUs with --gpu, or join the group that owns those files");
	default:
		return advise(
			g_strdup_printf("a user can have %d events on a GPU, and %d connections",
					USERS_MAX_EVENTS, USERS_MAX_CONNECTIONS),
			"count fewer events, instances or GPUs, or wait for other measurements to end");
	}
}

static struct advice no_daemon(int number, const char *address)
{
	g_autofree char *device = g_build_filename(AMDGPU_SYSFS, address, NULL);

	if (g_file_test(device, G_FILE_TEST_EXISTS) && driver_is_in_tree())
		return advise(g_strdup_printf("amdgpu does not offer the counters of GPU %d",
					      number),
			      CURE_NO_DEVICE);
	if (g_file_test(device, G_FILE_TEST_EXISTS))
		return advise(g_strdup_printf("amdgpu-perfd is not serving GPU %d", number),
			      CURE_START_DAEMON);
	return (struct advice){
		g_strdup_printf("amdgpu is no longer bound to GPU %d", number),
		g_strdup_printf("bind it again, as root: echo %s > " AMDGPU_SYSFS "/bind", address),
	};
}

static struct advice contested(int number, const char *address)
{
	g_autoptr(GArray) pids = processes_on_gpu(address);
	g_autofree char *users = name_processes(pids);

	return (struct advice){
		g_strdup_printf("another profiler has the counters of GPU %d%s%s", number,
				users ? "; these have queues there: " : "", users ?: ""),
		g_strdup_printf(
			"wait for it to end, or stop it; rocprof, RDC and GPU exporters use the same counters. If it has died, as root: echo 1 > " PMU_OF_GPU
			"/take_over",
			number),
	};
}

static const char *cure_for_problem(const struct gpu_status *status, const char *address)
{
	g_autofree char *lockdown = lockdown_mode();
	struct kfd_node nodes[AMDGPU_PERF_MAX_XCCS];

	if (strstr(status->problem, "amdgpu_regs2"))
		return strcmp(lockdown, "none") ?
			       "kernel lockdown closes debugfs, so " CURE_LOCKDOWN :
			       "mount it: mount -t debugfs none /sys/kernel/debug. Linux before 5.16 has no such file";
	if (strstr(status->problem, PROBLEM_POWER_STATE))
		return "stop other programs that pin the clocks, such as a profiler. Before Linux 5.18, install a newer kernel or amdgpu-dkms";
	if (strstr(status->problem, KFD_DEVICE) && !kfd_nodes_of(address, nodes))
		return "KFD does not drive this GPU: run amdgpu-perfd with --route=auto";
	if (strstr(status->problem, KFD_DEVICE) && !strstr(status->problem, PROBLEM_NO_ANSWER))
		return "see dmesg. If KFD stays locked after an unbind or a failed reset, amdgpu itself cannot recover: reload amdgpu, or reboot";
	return "see dmesg and the daemon's log, and reset the GPU. If that fails, amdgpu itself cannot recover: reboot";
}

static struct advice failing(int error, int number, const struct gpu_status *status,
			     const char *address)
{
	if (*status->problem && driver_is_in_tree())
		return advise(g_strdup_printf("on GPU %d, the module reports: %s", number,
					      status->problem),
			      "see dmesg. Counting resumes by itself when the cause is gone");
	if (*status->problem)
		return advise(g_strdup_printf("on GPU %d, amdgpu-perfd reports: %s", number,
					      status->problem),
			      cure_for_problem(status, address));
	if (error == ETIMEDOUT && !driver_is_in_tree())
		return advise(
			g_strdup_printf("amdgpu-perfd does not answer for GPU %d", number),
			"if it was stopped, continue it; otherwise: systemctl restart amdgpu-perfd");
	if (error == EIO)
		return advise(g_strdup_printf("the registers of GPU %d read as nonsense", number),
			      cure_for_problem(status, address));
	return (struct advice){};
}

struct advice advice_for_open(int error, int number)
{
	char address[PCI_ADDRESS_SIZE], state[16];
	struct gpu_status status;

	if (is_permission_error(error))
		return no_permission();
	if (remote_refusal_text(error))
		return not_for_this_user(error);
	if (error == EMFILE || error == ENFILE)
		return advise(g_strdup("each event takes a file descriptor"),
			      "raise the limit with ulimit -n, or count fewer events");
	if (!read_text(address, sizeof(address), PMU_OF_GPU "/caps/pci_address", number))
		return (struct advice){};
	read_text(state, sizeof(state), PMU_OF_GPU "/state", number);
	if (!strcmp(state, "offline"))
		return no_daemon(number, address);
	if (error == EBUSY)
		return contested(number, address);
	gpu_status_read(gpu_status_dir(), address, &status);
	return failing(error, number, &status, address);
}

char *open_advice(int error, int number)
{
	g_auto(Advice) advice = advice_for_open(error, number);

	return advice.cause ? g_strdup_printf("Cause: %s.\nCure: %s", advice.cause, advice.cure) :
			      NULL;
}
