// SPDX-License-Identifier: GPL-2.0-only OR MIT
/* Whether ROCr would load the gate library into an application with doctor's environment. */
#include <dlfcn.h>
#include <string.h>
#include <sys/auxv.h>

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

static bool is_overruled(void)
{
	return *(g_getenv("ROCP_TOOL_LIBRARIES") ?: "") &&
	       g_strcmp0(g_getenv("HSA_TOOLS_ROCPROFILER_V1_TOOLS"), "1");
}

void doctor_check_gate_library(void)
{
	g_autofree char *path = gate_library_path();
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
	else if (is_overruled())
		doctor_say(
			FINDING_WARN, TOPIC, "unset it, or export HSA_TOOLS_ROCPROFILER_V1_TOOLS=1",
			"ROCP_TOOL_LIBRARIES names a profiler, for which ROCr ignores HSA_TOOLS_LIB");
	else if (position)
		doctor_say(
			FINDING_WARN, TOPIC, cure,
			"another tool is first in HSA_TOOLS_LIB, and may keep ROCr's own queues closed");
	else
		doctor_say(FINDING_OK, TOPIC, NULL, "HSA_TOOLS_LIB has %s", entry);
}
