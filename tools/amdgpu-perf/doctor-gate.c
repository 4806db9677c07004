// SPDX-License-Identifier: GPL-2.0-only OR MIT
/* Whether the queues of an application with doctor's environment would be open for counting. */
#include <dlfcn.h>
#include <string.h>
#include <sys/auxv.h>

#include <kfd/sysfs.h>

#include "doctor.h"
#include "workload.h"

#define TOPIC "queue gate"

/* ROCr parts the list at spaces outside double quotes. */
static char *find_entry(const char *list, unsigned int *position)
{
	g_autoptr(GRegex) word = g_regex_new("(?:\"[^\"]*\"|[^ ])+", G_REGEX_RAW, 0, NULL);
	g_autoptr(GMatchInfo) match = NULL;

	g_regex_match(word, list, 0, &match);
	for (*position = 0; g_match_info_matches(match); g_match_info_next(match, NULL)) {
		g_autofree char *text = g_match_info_fetch(match, 0);
		GString *entry;

		if (strstr(text, GATE_LIBRARY)) {
			entry = g_string_new(text);
			g_string_replace(entry, "\"", "", 0);
			return g_string_free(entry, false);
		}
		++*position;
	}
	return NULL;
}

/* Returns why not, or NULL. A program that was given CAP_PERFMON loads no file of its user's. */
static const char *try_to_load(const char *entry)
{
	void *library;

	if (getauxval(AT_SECURE))
		return NULL;
	library = dlopen(entry, RTLD_NOW);
	return library && dlsym(library, "OnLoad") ? NULL : dlerror();
}

/* PyTorch always brings a rocprofiler-sdk tool, so this does not depend on ROCP_TOOL_LIBRARIES. */
static bool may_be_overruled(void)
{
	return g_strcmp0(g_getenv("HSA_TOOLS_ROCPROFILER_V1_TOOLS"), "1");
}

static void check_library(void)
{
	g_autofree char *path = library_path(GATE_LIBRARY);
	g_autofree char *cure = g_strdup_printf(
		"export HSA_TOOLS_LIB=%s, with any other tools after it and a space. sudo drops the variable; amdgpu-perf stat sets it",
		path);
	unsigned int position;
	g_autofree char *entry = find_entry(g_getenv("HSA_TOOLS_LIB") ?: "", &position);
	const char *failure = entry ? try_to_load(entry) : NULL;

	if (!entry)
		doctor_say(FINDING_FAIL, TOPIC, cure,
			   "HSA_TOOLS_LIB lacks " GATE_LIBRARY
			   ", so perf shows most events as <not counted>");
	else if (failure)
		doctor_say(FINDING_FAIL, TOPIC, cure,
			   "the library in HSA_TOOLS_LIB does not load: %s", failure);
	else if (position)
		doctor_say(
			FINDING_WARN, TOPIC, cure,
			"another tool is first in HSA_TOOLS_LIB, and may keep ROCr's own queues closed");
	else if (may_be_overruled())
		doctor_say(
			FINDING_WARN, TOPIC, "export HSA_TOOLS_ROCPROFILER_V1_TOOLS=1",
			"ROCr ignores HSA_TOOLS_LIB in PyTorch, and beside a profiler in ROCP_TOOL_LIBRARIES");
	else
		doctor_say(FINDING_OK, TOPIC, NULL, "HSA_TOOLS_LIB has %s", entry);
}

static void check_probes(void)
{
	char state[96];
	const char *detail;

	read_text(state, sizeof(state), MODULE_PARAMETERS "probe_state");
	detail = strchr(state, ' ') ? strchr(state, ' ') + 1 : "";
	if (!*state)
		doctor_say(FINDING_WARN, "probes", "boot a kernel with CONFIG_KRETPROBES",
			   "the module was built without probes");
	else if (!strcmp(state, "off"))
		doctor_say(FINDING_WARN, "probes", "as root: echo 1 > " MODULE_PARAMETERS "probes",
			   "they are turned off, so a brief process can leave a count in doubt");
	else if (!strcmp(state, "disarmed"))
		doctor_say(
			FINDING_FAIL, "probes",
			"as root: echo 1 > /sys/kernel/debug/kprobes/enabled; sysctl kernel.ftrace_enabled=1",
			"kprobes are switched off, so new queues are neither opened nor seen");
	else if (!g_str_has_prefix(state, "working"))
		doctor_say(FINDING_WARN, "probes", "see dmesg, and report this amdgpu's version",
			   "they could not be placed on %s", *detail ? detail : "KFD");
	else if (strcmp(detail, "0"))
		doctor_say(FINDING_WARN, "probes", "start again any process that is named above",
			   "they have missed %s calls, and counts of that time are marked", detail);
}

void doctor_check_gate(const struct gpu_status *statuses, unsigned int nr_gpus)
{
	bool probes = false, ioctl = false, library = false, kfd = false, unknown = false;
	char policy[16];

	for (const struct gpu_status *status = statuses; status < statuses + nr_gpus; status++) {
		probes |= !strcmp(status->gate, GATE_NAME_PROBES);
		ioctl |= !strcmp(status->gate, GATE_NAME_IOCTL);
		library |= !strcmp(status->gate, GATE_NAME_LIBRARY);
		kfd |= !strcmp(status->gate, GATE_NAME_KFD);
		unknown |= !*status->gate && !driver_is_in_tree();
	}
	if (probes || ioctl || library)
		check_probes();

	read_text(policy, sizeof(policy), MODULE_PARAMETERS "gate");
	if (library || (unknown && !*policy) || ((probes || unknown) && probes_have_stopped()))
		check_library();
	else if (probes)
		doctor_say(FINDING_OK, TOPIC, NULL,
			   "the module's probes open new queues%s; applications need nothing",
			   strcmp(policy, "counting") ? "" : " while a gated event is open");
	else if (kfd)
		doctor_say(FINDING_OK, TOPIC, NULL,
			   "KFD opens all queues, running ones too; applications need nothing");
	else if (ioctl)
		doctor_say(FINDING_OK, TOPIC, NULL,
			   "KFD's profiler ioctl opens new queues; applications need nothing");
}
