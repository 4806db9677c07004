// SPDX-License-Identifier: GPL-2.0-only OR MIT
/* amdgpu-perf selftest: describes the machine, and tests each GPU in a process of its own. */
#include <errno.h>
#include <stdio.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/utsname.h>
#include <sys/wait.h>
#include <unistd.h>

#include <kfd/sysfs.h>
#include <status/status.h>

#include "advice.h"
#include "builtin.h"
#include "selftest.h"

#define DEFAULT_REPORT "amdgpu-perf-selftest"

static FILE *saved;

/* Unbuffered, so that a child which a GPU reset kills has said all that it knew. */
void selftest_print(const char *format, ...)
{
	g_autofree char *text = NULL;
	va_list args;

	va_start(args, format);
	text = g_strdup_vprintf(format, args);
	va_end(args);
	fputs(text, stdout);
	fputs(text, saved);
	fflush(NULL);
}

/* The file is synced, since the next step could hang the machine. */
void selftest_say(const char *mark, const char *format, ...)
{
	g_autofree char *text = NULL;
	va_list args;

	va_start(args, format);
	text = g_strdup_vprintf(format, args);
	va_end(args);
	selftest_print("  %-8s%s\n", mark, text);
	fdatasync(fileno(saved));
}

void selftest_record(const char *format, ...)
{
	g_autofree char *text = NULL;
	va_list args;

	va_start(args, format);
	text = g_strdup_vprintf(format, args);
	va_end(args);
	fprintf(saved, "  %-8s%s\n", "data", text);
	fflush(saved);
}

/* Without overwriting anything: in the current directory, or else in that for temporary files. */
static FILE *create_report(char **path)
{
	const char *const directories[] = { ".", g_get_tmp_dir() };
	FILE *file = NULL;

	for (size_t i = 0; i < ARRAY_SIZE(directories) && !file; i++) {
		unsigned int number = 0;

		do {
			g_free(*path);
			*path = g_strdup_printf("%s/" DEFAULT_REPORT "-%u.txt", directories[i],
						++number);
			file = fopen(*path, "wxe");
		} while (!file && errno == EEXIST);
	}
	return file;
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
	selftest_print("amdgpu-perf " AMDGPU_PERF_VERSION
		       " selftest\nLinux %s, amdgpu %s, lockdown %s\n",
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
	selftest_print("\nGPU %u: %s, device %s, revision %s", gpu->number, gpu->chip->name,
		       *device ? device : "unknown", *revision ? revision : "unknown");
	if (!gpu_status_read(gpu_status_dir(), gpu->pci_address, &status))
		selftest_print(", route %s, gate %s", status.route, status.gate);
	selftest_print("%s%s\n", *mode ? ", partition mode " : "", mode);

	for (const struct pmu *pmu = gpu->pmus; pmu < gpu->pmus + gpu->chip->nr_blocks; pmu++)
		g_string_append_printf(units, "%s %s %u", pmu == gpu->pmus ? "" : ",",
				       pmu->block->name, pmu->nr_live);
	selftest_say("note", "%s", units->str);
}

/* After a GPU reset, KFD is of no more use to a process, for any GPU. */
static enum outcome test_in_child(const struct gpu *gpu, struct results *results)
{
	g_autofree char *failure = NULL;
	pid_t child = fork();
	int status;

	if (!child)
		_exit(selftest_gpu(gpu, results));
	if (child < 0 || TEMP_FAILURE_RETRY(waitpid(child, &status, 0)) < 0)
		failure = g_strdup_printf("cannot run the test: %s", g_strerror(errno));
	else if (WIFSIGNALED(status))
		failure = g_strdup_printf("the test was ended: %s", g_strsignal(WTERMSIG(status)));
	else if (WEXITSTATUS(status) < NR_OUTCOMES)
		return WEXITSTATUS(status);
	selftest_say("FAIL", "%s", failure ?: "the test broke off");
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
		{ "output", 'o', 0, G_OPTION_ARG_FILENAME, &output,
		  "Save the report under this name", "FILE" },
		{},
	};
	char **operands = parse_options(argc, argv, options, NULL, false);
	unsigned int totals[NR_OUTCOMES] = {};
	g_autoptr(GPtrArray) gpus = NULL;
	g_autoptr(GError) error = NULL;
	struct results *results;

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
	results = mmap(NULL, gpus->len * sizeof(*results), PROT_READ | PROT_WRITE,
		       MAP_SHARED | MAP_ANONYMOUS, -1, 0);
	if (results == MAP_FAILED) {
		complain("cannot run the test: %s", g_strerror(errno));
		return EXIT_FAILURE;
	}
	saved = output ? fopen(output, "we") : create_report(&output);
	if (!saved) {
		complain("%s: %s", output, g_strerror(errno));
		return EXIT_FAILURE;
	}

	signal(SIGCHLD, SIG_DFL);
	describe_machine();
	for (unsigned int i = 0; i < gpus->len; i++) {
		describe_gpu(gpus->pdata[i]);
		totals[test_in_child(gpus->pdata[i], &results[i])]++;
	}
	results_print(gpus, results);
	selftest_print("\nGPUs: %u passed, %u failed, %u skipped\n", totals[OUTCOME_PASSED],
		       totals[OUTCOME_FAILED], totals[OUTCOME_SKIPPED]);
	if (ferror(saved) | fclose(saved)) {
		complain("cannot write to %s: %s", output, g_strerror(errno));
		return EXIT_FAILURE;
	}
	printf("The report to send is %s\n", output);
	return totals[OUTCOME_FAILED] || !totals[OUTCOME_PASSED];
}
