// SPDX-License-Identifier: GPL-2.0-only OR MIT
/* amdgpu-perf doctor: checks each link from the kernel to the application, in that order. */
#include <errno.h>
#include <glob.h>
#include <stdio.h>
#include <string.h>
#include <sys/utsname.h>
#include <unistd.h>

#include <counting/remote.h>
#include <kfd/sysfs.h>

#include "advice.h"
#include "builtin.h"
#include "doctor.h"

#define OLDEST_KERNEL "5.10"

static bool has_failed;

void doctor_say(enum finding finding, const char *topic, const char *cure, const char *format, ...)
{
	static const char *const marks[] = { "ok", "warn", "FAIL" };
	g_autofree char *text = NULL;
	va_list args;

	va_start(args, format);
	text = g_strdup_vprintf(format, args);
	va_end(args);
	for (char *c = text; *c; c++)
		if (g_ascii_iscntrl(*c))
			*c = '?';
	printf("%-6s%-13s%s\n", marks[finding], topic, text);
	if (cure)
		printf("%19scure: %s\n", "", cure);
	/* The next check may wait for a GPU that does not answer. */
	fflush(stdout);
	has_failed |= finding == FINDING_FAIL;
}

static bool exists(const char *path)
{
	return !access(path, F_OK);
}

static void check_kernel(void)
{
	struct utsname system;

	uname(&system);
	if (!exists("/sys/bus/event_source"))
		doctor_say(FINDING_FAIL, "kernel",
			   "boot a kernel with CONFIG_PERF_EVENTS, and mount /sys",
			   "Linux %s shows no perf events", system.release);
	else if (strverscmp(system.release, OLDEST_KERNEL) < 0)
		doctor_say(FINDING_WARN, "kernel", "if the module does not build, boot a newer one",
			   "Linux %s is older than " OLDEST_KERNEL ", the oldest that is tested",
			   system.release);
	else
		doctor_say(FINDING_OK, "kernel", NULL, "Linux %s", system.release);
}

/* Returns the PCI addresses of amdgpu's GPUs. */
static GPtrArray *check_amdgpu(void)
{
	GPtrArray *addresses = g_ptr_array_new_with_free_func(g_free);
	glob_t found = {};

	glob(AMDGPU_SYSFS "/*:*", 0, NULL, &found);
	for (size_t i = 0; i < found.gl_pathc; i++)
		g_ptr_array_add(addresses, g_path_get_basename(found.gl_pathv[i]));
	globfree(&found);

	if (addresses->len)
		doctor_say(FINDING_OK, "amdgpu", NULL, "drives %u GPU%s", addresses->len,
			   addresses->len > 1 ? "s" : "");
	else if (exists(AMDGPU_SYSFS))
		doctor_say(
			FINDING_FAIL, "amdgpu",
			"see dmesg for why. If a GPU failed to start, amdgpu itself cannot recover: reload it, or reboot",
			"it is loaded, but drives no GPU");
	else
		doctor_say(FINDING_FAIL, "amdgpu", "load it, as root: modprobe amdgpu",
			   "the driver is not loaded");
	return addresses;
}

static bool check_module(const char *lockdown)
{
	bool is_loaded = exists("/sys/module/amdgpu_perf");

	if (is_loaded)
		doctor_say(FINDING_OK, "module", NULL, "amdgpu_perf is loaded");
	else
		doctor_say(
			FINDING_FAIL, "module",
			strcmp(lockdown, "none") ?
				"sign it with an enrolled key, as lockdown demands (see mokutil --import), and as root: modprobe amdgpu_perf" :
				"load it, as root: modprobe amdgpu_perf",
			"amdgpu_perf is not loaded");
	return is_loaded;
}

static bool is_served(const GPtrArray *gpus, const char *address)
{
	for (unsigned int i = 0; i < gpus->len; i++) {
		const struct gpu *gpu = gpus->pdata[i];

		if (!strcmp(gpu->pci_address, address)) {
			g_autofree char *state = pmu_read_file(gpu->pmus, "state", NULL);

			return state && strcmp(state, "offline");
		}
	}
	return false;
}

/* A GPU that the daemon has tried and given up on has a status, with the reason. */
static void check_daemon(const GPtrArray *addresses, const GPtrArray *gpus)
{
	unsigned int served = 0, unknown = 0;

	for (unsigned int i = 0; i < addresses->len; i++) {
		const char *address = addresses->pdata[i];
		struct gpu_status status;

		gpu_status_read(gpu_status_dir(), address, &status);
		if (is_served(gpus, address)) {
			served++;
		} else if (!strcmp(status.problem, PROBLEM_UNKNOWN_CHIP)) {
			doctor_say(FINDING_WARN, "module",
				   "none but a newer amdgpu-perf; other GPUs are not affected",
				   "the counters of the %s at %s are not known", status.chip,
				   address);
			unknown++;
		} else if (driver_is_in_tree()) {
			doctor_say(FINDING_FAIL, "module",
				   *status.problem ? "see dmesg" : CURE_NO_DEVICE, "%s: %s",
				   address,
				   *status.problem ? status.problem :
						     "amdgpu does not offer its counters");
		} else if (*status.problem) {
			doctor_say(
				FINDING_FAIL, "daemon",
				"as root: systemctl stop amdgpu-perfd; rmmod amdgpu_perf; modprobe amdgpu_perf; systemctl start amdgpu-perfd",
				"its last word on %s: %s", address, status.problem);
		}
	}
	if (driver_is_in_tree())
		doctor_say(served ? FINDING_OK : FINDING_FAIL, "daemon", NULL,
			   "none is needed: the module reaches %u of %u GPUs through amdgpu",
			   served, addresses->len);
	else if (served + unknown < addresses->len)
		doctor_say(FINDING_FAIL, "daemon", CURE_START_DAEMON,
			   "amdgpu-perfd serves %u of %u GPUs", served, addresses->len);
	else
		doctor_say(served ? FINDING_OK : FINDING_FAIL, "daemon", NULL,
			   "amdgpu-perfd serves %u of %u GPUs", served, addresses->len);
}

static bool check_permissions(void)
{
	g_auto(Advice) advice = {};

	if (may_open_events()) {
		doctor_say(FINDING_OK, "permissions", NULL, "this user may count");
	} else if (remote_is_offered()) {
		doctor_say(
			FINDING_OK, "permissions", NULL,
			"amdgpu-perfd counts for this user on the GPUs that they have to themselves; perf itself is refused");
	} else {
		advice = advice_for_open(EACCES, 0);
		doctor_say(FINDING_FAIL, "permissions", advice.cure, "%s", advice.cause);
	}
	return !advice.cause;
}

static bool any_uses_debugfs(const struct gpu_status *statuses, unsigned int nr_gpus)
{
	for (unsigned int i = 0; i < nr_gpus; i++)
		if (!strcmp(statuses[i].route, "debugfs"))
			return true;
	return false;
}

static void check_lockdown(const char *mode, bool needs_debugfs)
{
	if (needs_debugfs && strcmp(mode, "none"))
		doctor_say(FINDING_FAIL, "lockdown", CURE_LOCKDOWN,
			   "%s, which closes the debugfs route", mode);
	else
		doctor_say(FINDING_OK, "lockdown", NULL, "%s", mode);
}

int cmd_doctor(int argc, char **argv)
{
	static const GOptionEntry options[] = { {} };
	char **operands = parse_options(argc, argv, options, NULL, false);
	g_autofree struct gpu_status *statuses = NULL;
	g_autofree char *lockdown = lockdown_mode();
	g_autoptr(GPtrArray) addresses = NULL;
	g_autoptr(GPtrArray) gpus = NULL;
	g_autoptr(GError) error = NULL;
	bool may_count;

	if (*operands)
		usage_error("'%s' is not an option", *operands);
	gpus = gpus_find(&error) ?: g_ptr_array_new();
	statuses = g_new0(struct gpu_status, gpus->len);
	for (unsigned int i = 0; i < gpus->len; i++)
		gpu_status_read(gpu_status_dir(), ((struct gpu *)gpus->pdata[i])->pci_address,
				&statuses[i]);

	check_kernel();
	check_lockdown(lockdown, any_uses_debugfs(statuses, gpus->len));
	addresses = check_amdgpu();
	if (error && !g_error_matches(error, COUNTING_ERROR, ENODEV))
		doctor_say(FINDING_FAIL, "module",
			   "install amdgpu-perf and the module from the same release", "%s",
			   error->message);
	else if (check_module(lockdown) && addresses->len)
		check_daemon(addresses, gpus);
	may_count = check_permissions();

	for (unsigned int i = 0; i < gpus->len; i++)
		doctor_check_gpu(gpus->pdata[i], &statuses[i], may_count);
	doctor_check_gate(statuses, gpus->len);
	return has_failed;
}
