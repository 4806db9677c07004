// SPDX-License-Identifier: GPL-2.0-only OR MIT
/* amdgpu-perf selftest: describes the machine, and tests each GPU in a process of its own. */
#include <errno.h>
#include <stdio.h>
#include <string.h>
#include <sys/utsname.h>
#include <sys/wait.h>
#include <unistd.h>

#include <kfd/sysfs.h>
#include <status/status.h>

#include "advice.h"
#include "builtin.h"
#include "selftest.h"

static FILE *saved;

/* Unbuffered, so that a child which a GPU reset kills has said all that it knew. */
static __printf(1, 2) void print(const char *format, ...)
{
	g_autofree char *text = NULL;
	va_list args;

	va_start(args, format);
	text = g_strdup_vprintf(format, args);
	va_end(args);
	fputs(text, stdout);
	if (saved)
		fputs(text, saved);
	fflush(NULL);
}

void selftest_say(const char *mark, const char *text)
{
	print("  %-6s%s\n", mark, text);
}

/* A kernel that was built at home often has its host's or its builder's name in its release. */
static char *kernel_release(void)
{
	struct utsname system;
	const char *suffix;
	GString *rest;

	uname(&system);
	suffix = system.release + strspn(system.release, "0123456789.");
	rest = g_string_new(suffix);
	system.nodename[strcspn(system.nodename, ".")] = '\0';

	const char *const names[] = { system.nodename, g_get_user_name(), g_getenv("SUDO_USER") };

	for (size_t i = 0; i < ARRAY_SIZE(names); i++)
		if (names[i] && *names[i])
			g_string_replace(rest, names[i], "*", 0);
	return g_string_free(g_string_prepend_len(rest, system.release, suffix - system.release),
			     false);
}

static void describe_machine(void)
{
	g_autofree char *release = kernel_release();
	g_autofree char *lockdown = lockdown_mode();
	char version[32];

	/* Only amdgpu-dkms has one. */
	read_text(version, sizeof(version), "/sys/module/amdgpu/version");
	print("amdgpu-perf " AMDGPU_PERF_VERSION " selftest\nLinux %s, amdgpu %s, lockdown %s\n",
	      release, *version ? version : "in-tree", lockdown);
}

static void describe_gpu(const struct gpu *gpu)
{
	g_autoptr(GString) units = g_string_new("live instances:");
	char device[16], revision[16], mode[16];
	struct gpu_status status;

	read_text(device, sizeof(device), AMDGPU_SYSFS "/%s/device", gpu->pci_address);
	read_text(revision, sizeof(revision), AMDGPU_SYSFS "/%s/revision", gpu->pci_address);
	read_text(mode, sizeof(mode), AMDGPU_SYSFS "/%s/current_compute_partition",
		  gpu->pci_address);
	print("\nGPU %u: %s, device %s, revision %s", gpu->number, gpu->chip->name,
	      *device ? device : "unknown", *revision ? revision : "unknown");
	if (!gpu_status_read(GPU_STATUS_DIR, gpu->pci_address, &status))
		print(", route %s, gate %s", status.route, status.gate);
	print("%s%s\n", *mode ? ", partition mode " : "", mode);

	for (const struct pmu *pmu = gpu->pmus; pmu < gpu->pmus + gpu->chip->nr_blocks; pmu++)
		g_string_append_printf(units, "%s %s %u", pmu == gpu->pmus ? "" : ",",
				       pmu->block->name, pmu->nr_live);
	selftest_say("note", units->str);
}

/* After a GPU reset, KFD is of no more use to a process, for any GPU. */
static enum outcome test_in_child(const struct gpu *gpu)
{
	g_autofree char *failure = NULL;
	pid_t child = fork();
	int status;

	if (!child)
		_exit(selftest_gpu(gpu));
	if (child < 0 || TEMP_FAILURE_RETRY(waitpid(child, &status, 0)) < 0)
		failure = g_strdup_printf("cannot run the test: %s", g_strerror(errno));
	else if (WIFSIGNALED(status))
		failure = g_strdup_printf("the test was ended: %s", g_strsignal(WTERMSIG(status)));
	else if (WEXITSTATUS(status) < NR_OUTCOMES)
		return WEXITSTATUS(status);
	selftest_say("FAIL", failure ?: "the test broke off");
	return OUTCOME_FAILED;
}

static bool keep_only(GPtrArray *gpus, const char *text)
{
	guint64 number;

	if (!g_ascii_string_to_unsigned(text, 10, 0, G_MAXINT, &number, NULL))
		usage_error("--gpu takes a GPU's number, not '%s'", text);
	for (unsigned int i = gpus->len; i--;)
		if (((struct gpu *)gpus->pdata[i])->number != number)
			g_ptr_array_remove_index(gpus, i);
	return gpus->len;
}

int cmd_selftest(int argc, char **argv)
{
	g_autofree char *only = NULL;
	g_autofree char *output = NULL;
	const GOptionEntry options[] = {
		{ "gpu", 0, 0, G_OPTION_ARG_FILENAME, &only, "Test only this GPU", "N" },
		{ "output", 'o', 0, G_OPTION_ARG_FILENAME, &output, "Also save the report",
		  "FILE" },
		{},
	};
	char **operands = parse_options(argc, argv, options, NULL, false);
	unsigned int totals[NR_OUTCOMES] = {};
	g_autoptr(GPtrArray) gpus = NULL;
	g_autoptr(GError) error = NULL;

	if (*operands)
		usage_error("'%s' is not an option", *operands);
	gpus = gpus_find(&error);
	if (!gpus) {
		complain("%s; see amdgpu-perf doctor", error->message);
		return EXIT_FAILURE;
	}
	if (only && !keep_only(gpus, only)) {
		complain("there is no GPU %s", only);
		return EXIT_FAILURE;
	}
	saved = output ? fopen(output, "we") : NULL;
	if (output && !saved) {
		complain("%s: %s", output, g_strerror(errno));
		return EXIT_FAILURE;
	}

	signal(SIGCHLD, SIG_DFL);
	describe_machine();
	for (unsigned int i = 0; i < gpus->len; i++) {
		describe_gpu(gpus->pdata[i]);
		totals[test_in_child(gpus->pdata[i])]++;
	}
	print("\nGPUs: %u passed, %u failed, %u skipped\n", totals[OUTCOME_PASSED],
	      totals[OUTCOME_FAILED], totals[OUTCOME_SKIPPED]);
	if (saved && (ferror(saved) | fclose(saved))) {
		complain("cannot write to %s: %s", output, g_strerror(errno));
		return EXIT_FAILURE;
	}
	return totals[OUTCOME_FAILED] || !totals[OUTCOME_PASSED];
}
