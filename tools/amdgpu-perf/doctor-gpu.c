// SPDX-License-Identifier: GPL-2.0-only OR MIT
/* What doctor says of one GPU: whether it counts, in what mode, and whose work it misses. */
#include <errno.h>
#include <string.h>

#include <counting/remote.h>
#include <kfd/sysfs.h>
#include <kfd/topology.h>
#include <users/protocol.h>

#include "advice.h"
#include "doctor.h"

#define MISSED_MEMORY_NS (600 * NSEC_PER_SEC)

/* The event is not gated and never enabled, so no queue and no counter changes. */
static int try_to_open(const struct gpu *gpu)
{
	struct plan *plan = plan_new(gpu);
	g_autoptr(GError) error = NULL;
	int code;

	event_set_add(plan_add_set(plan), &(struct spec){ .pmu = gpu_pmu(gpu, "GRBM") });
	plan_solve(plan, false);
	if (plan_open(plan, ALL_PASSES, &error))
		code = plan_sync(plan);
	else
		code = error->domain == COUNTING_ERROR ? error->code : ENODEV;
	plan_free(plan);
	return code;
}

/* What an open would fail with, as far as the module knows already. */
static int known_error(const struct gpu *gpu)
{
	g_autofree char *state = pmu_read_file(gpu->pmus, "state", NULL);

	if (!state || !strcmp(state, "offline"))
		return ENODEV;
	if (!strcmp(state, "contested"))
		return EBUSY;
	return strcmp(state, "failing") ? 0 : ETIMEDOUT;
}

static void check_counting(const struct gpu *gpu, const char *topic,
			   const struct gpu_status *status, int error)
{
	g_autoptr(GString) text = g_string_new(NULL);
	g_auto(Advice) advice = {};

	g_string_printf(text, "%s at %s", gpu->chip->name, gpu->pci_address);
	if (*status->route)
		g_string_append_printf(text, ", route %s, gate %s", status->route, status->gate);
	if (error == USERS_OTHER_USER || error == USERS_NO_ACCESS) {
		/* On a shared machine, that is as it should be. */
		advice = advice_for_open(error, gpu->number);
		doctor_say(FINDING_WARN, topic, advice.cure, "%s: %s", text->str,
			   remote_refusal_text(error));
	} else if (error) {
		advice = advice_for_open(error, gpu->number);
		doctor_say(FINDING_FAIL, topic, advice.cure ?: "see dmesg and the daemon's log",
			   "%s: %s", text->str, advice.cause ?: g_strerror(error));
	} else if (!*status->route) {
		doctor_say(FINDING_WARN, topic, "in a container, mount the host's " GPU_STATUS_DIR,
			   "%s: its route, its gate and missed processes cannot be seen from here",
			   text->str);
	} else {
		doctor_say(FINDING_OK, topic, NULL, "%s", text->str);
	}
}

static bool check_is(const struct pmu *pmu, const char *check, const char *wanted)
{
	g_autofree char *state = pmu_read_file(pmu, check, NULL);

	return !g_strcmp0(state, wanted);
}

/* The blocks whose select check is in that state, as a list; NULL for none. */
static char *blocks_with(const struct gpu *gpu, const char *state)
{
	GString *blocks = g_string_new(NULL);

	for (unsigned int i = 0; i < gpu->chip->nr_blocks; i++)
		if (check_is(&gpu->pmus[i], "select_check", state))
			g_string_append_printf(blocks, "%s%s", blocks->len ? ", " : "",
					       gpu->pmus[i].block->name);
	return g_string_free(blocks, !blocks->len);
}

/* The module tries these when it starts the counters, so this is what the last run found. */
static void check_protection(const struct gpu *gpu, const char *topic)
{
	static const char cure[] =
		"run no other profiler beside perf, and send us the file of amdgpu-perf selftest";
	g_autofree char *partial = blocks_with(gpu, "partial");
	g_autofree char *mute = blocks_with(gpu, "off");
	char verify[8];

	if (partial)
		doctor_say(
			FINDING_WARN, topic,
			"count fewer events or instances; dmesg says which are missing",
			"some counters of %s seem to be missing, and events that need them are not counted",
			partial);
	read_text(verify, sizeof(verify), MODULE_PARAMETERS "verify");
	if (*verify == 'N') {
		doctor_say(FINDING_WARN, topic, "as root: echo 1 > " MODULE_PARAMETERS "verify",
			   "the checks for other profilers and resets are turned off");
		return;
	}
	if (check_is(gpu->pmus, "control_check", "off"))
		doctor_say(
			FINDING_WARN, topic, cure,
			"the control check is off, as CP_PERFMON_CNTL does not read back: a profiler that is already running, or that stops the counters, can go unnoticed");

	if (mute)
		doctor_say(
			FINDING_WARN, topic, cure,
			"the select check is off for %s, whose selects do not read back: a profiler that changes the events can go unnoticed",
			mute);
}

static void check_clock(const char *topic, const struct gpu_status *status)
{
	if (*status->clock)
		doctor_say(
			FINDING_WARN, topic, "send us the file of amdgpu-perf selftest",
			"its clock does not keep pace, so the host's is used: scaled counts are less accurate");
}

static void check_firmware(const struct gpu *gpu, const char *topic)
{
	struct kfd_node nodes[AMDGPU_PERF_MAX_XCCS];

	if (kfd_nodes_of(gpu->pci_address, nodes) && nodes->fw_version < gpu->chip->safe_firmware)
		doctor_say(
			FINDING_WARN, topic, "update amdgpu's firmware before you count",
			"its CP firmware is version %u, and AMD says that counting can reset the GPU before version %u",
			nodes->fw_version, gpu->chip->safe_firmware);
}

/* KFD turns the limiter off for whoever takes its profiler lock, as the ioctl gate does. */
static void check_limiter(const struct gpu *gpu, const char *topic, const struct gpu_status *status)
{
	g_autofree char *path = g_strdup_printf(AMDGPU_SYSFS "/%s/ptl/ptl_enable",
						gpu->pci_address);
	g_autofree char *cure = g_strconcat("if counts look wrong, as root: echo 0 > ", path, NULL);
	char state[32];

	read_text(state, sizeof(state), "%s", path);
	if (!strcmp(state, "enabled") && strcmp(status->gate, GATE_NAME_IOCTL) &&
	    strcmp(status->gate, GATE_NAME_KFD))
		doctor_say(
			FINDING_WARN, topic, cure,
			"the peak-TOPS limiter is on. AMD's profiler counts with it off, and its effect on the counters is not known");
}

static void check_partition(const struct gpu *gpu, const char *topic,
			    const struct gpu_status *status)
{
	struct kfd_node nodes[AMDGPU_PERF_MAX_XCCS];
	unsigned int count = kfd_nodes_of(gpu->pci_address, nodes);
	char mode[16];

	if (!read_text(mode, sizeof(mode), AMDGPU_SYSFS "/%s/current_compute_partition",
		       gpu->pci_address))
		return;
	if (count <= 1)
		doctor_say(FINDING_OK, topic, NULL, "partition mode %s", mode);
	else if (!strcmp(status->gate, GATE_NAME_IOCTL))
		doctor_say(FINDING_WARN, topic, "start counting before the job, or " GATE_CURE,
			   "partition mode %s, in which the ioctl opens only new queues", mode);
	else
		doctor_say(
			FINDING_OK, topic, NULL,
			"partition mode %s: an event sums all %u partitions, and xcc_mask picks one",
			mode, count);
}

/* The census has just run for our own event, so whoever it missed since @since_ns still is. */
static void check_missed(const char *topic, const struct gpu_status *status, uint64_t since_ns)
{
	for (unsigned int i = 0; i < status->nr_missed; i++) {
		const struct missed_process *process = &status->missed[i];
		char cause[MISSED_MESSAGE_SIZE];

		if (process->certain && process->until_ns >= since_ns)
			doctor_say(
				FINDING_WARN, topic, missed_cure(process),
				"gated events miss the work of %s (pid %d), which has a queue that is closed for counting",
				process->name, process->pid);
		else if (since_ns - MIN(since_ns, process->until_ns) < MISSED_MEMORY_NS)
			doctor_say(FINDING_WARN, topic, missed_cure(process), "%s",
				   missed_cause(process, cause));
	}
}

void doctor_check_gpu(const struct gpu *gpu, struct gpu_status *status, bool may_count)
{
	g_autofree char *topic = g_strdup_printf("GPU %u", gpu->number);
	uint64_t since_ns = monotonic_ns();
	int error = may_count ? try_to_open(gpu) : known_error(gpu);

	gpu_status_read(gpu_status_dir(), gpu->pci_address, status);
	check_counting(gpu, topic, status, error);
	check_protection(gpu, topic);
	check_clock(topic, status);
	check_firmware(gpu, topic);
	check_limiter(gpu, topic, status);
	check_partition(gpu, topic, status);
	check_missed(topic, status, since_ns);
}
