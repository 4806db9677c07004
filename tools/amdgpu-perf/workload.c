// SPDX-License-Identifier: GPL-2.0-only OR MIT
/* Runs the measured command as if we were not there: same signals, same exit status. */
#include <errno.h>
#include <kfd/process.h>
#include <poll.h>
#include <status/status.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>
#include <util/text.h>

#include "workload.h"

#define EXIT_CANNOT_RUN 126
#define EXIT_NOT_FOUND	127

/* Counting raises the limit; a command that uses select() must not inherit that. */
static struct rlimit original_files;

char *library_path(const char *name)
{
	g_autofree char *program = g_file_read_link("/proc/self/exe", NULL);
	g_autofree char *folder = g_path_get_dirname(program ?: "/");
	g_autofree char *relative = g_strconcat("../lib/", name, NULL);
	g_autofree char *path = g_canonicalize_filename(relative, folder);

	return g_strdup(access(path, R_OK) ? name : path);
}

bool probes_have_stopped(void)
{
	char state[16], policy[16];

	return read_text(state, sizeof(state), MODULE_PARAMETERS "probe_state") &&
	       read_text(policy, sizeof(policy), MODULE_PARAMETERS "gate") &&
	       (!g_str_has_prefix(state, "working") || !strcmp(policy, "never"));
}

/* ROCr parts the list at spaces outside double quotes. Returns whether it has no other. */
static bool add_tools_library(const char *name, bool first)
{
	g_autofree char *path = library_path(name);
	g_autofree char *ours = g_strdup_printf(strchr(path, ' ') ? "\"%s\"" : "%s", path);
	g_autoptr(GRegex) entry = g_regex_new("(?:\"[^\"]*\"|[^ ])+", G_REGEX_RAW, 0, NULL);
	g_autoptr(GPtrArray) entries = string_list_new();
	g_autoptr(GMatchInfo) match = NULL;
	g_autofree char *list = NULL;

	g_regex_match(entry, g_getenv("HSA_TOOLS_LIB") ?: "", 0, &match);
	for (; g_match_info_matches(match); g_match_info_next(match, NULL)) {
		g_autofree char *other = g_match_info_fetch(match, 0);

		if (!strstr(other, name))
			g_ptr_array_add(entries, g_steal_pointer(&other));
	}
	g_ptr_array_insert(entries, first ? 0 : -1, g_steal_pointer(&ours));
	g_ptr_array_add(entries, NULL);
	list = g_strjoinv(" ", (char **)entries->pdata);
	g_setenv("HSA_TOOLS_LIB", list, true);
	/* Else ROCr ignores the list once a rocprofiler-sdk tool is there, as PyTorch's is. */
	g_setenv("HSA_TOOLS_ROCPROFILER_V1_TOOLS", "1", false);
	return !entries->pdata[1];
}

static void add_gate_library(void)
{
	/* A container may inherit the list without the file, and every rank would complain. */
	if (add_tools_library(GATE_LIBRARY, true))
		g_setenv("HSA_TOOLS_REPORT_LOAD_FAILURE", "0", false);
}

static void extend_variable(const char *name, const char *entry)
{
	const char *old = g_getenv(name);
	g_autofree char *list = g_strconcat(old ?: "", old && *old ? ":" : "", entry, NULL);

	g_setenv(name, list, true);
}

bool workload_load_library(const char *name)
{
	g_autofree char *path = library_path(name);

	add_tools_library(name, false);
	if (strpbrk(path, " :"))
		return false;
	extend_variable("LD_PRELOAD", path);
	/* A program built with AddressSanitizer refuses to start behind a preloaded library. */
	extend_variable("ASAN_OPTIONS", "verify_asan_link_order=0");
	return true;
}

void workload_init(struct workload *workload, char **argv)
{
	static const int passed_on[] = { SIGINT, SIGTERM, SIGQUIT, SIGUSR1, SIGUSR2, SIGCHLD };
	struct sigaction hangup;

	*workload = (struct workload){ .argv = argv, .input_offset = -1 };
	sigemptyset(&workload->awaited);
	for (size_t i = 0; i < ARRAY_SIZE(passed_on); i++)
		sigaddset(&workload->awaited, passed_on[i]);
	/* Under nohup a hangup must stay ignored. */
	if (!sigaction(SIGHUP, NULL, &hangup) && hangup.sa_handler != SIG_IGN)
		sigaddset(&workload->awaited, SIGHUP);
	signal(SIGCHLD, SIG_DFL);
	sigprocmask(SIG_BLOCK, &workload->awaited, &workload->original_mask);
	getrlimit(RLIMIT_NOFILE, &original_files);
	if (argv[0] && (gpu_status_needs_library(gpu_status_dir()) || probes_have_stopped()))
		add_gate_library();
}

static void keep_if_child(unsigned int pid, void *children)
{
	if (process_parent(pid) == getpid())
		g_hash_table_add(children, GUINT_TO_POINTER(pid));
}

void workload_adopt_orphans(struct workload *workload)
{
	siginfo_t info;

	if (!workload->argv[0])
		return;
	prctl(PR_SET_CHILD_SUBREAPER, 1);
	if (waitid(P_ALL, 0, &info, WEXITED | WNOHANG | WNOWAIT))
		return;
	workload->earlier = g_hash_table_new(NULL, NULL);
	visit_numbers_in("/proc", keep_if_child, workload->earlier);
}

bool input_has_ended(void)
{
	struct pollfd input = { STDIN_FILENO, POLLIN, 0 };

	return poll(&input, 1, 0) == 1 && input.revents == POLLHUP;
}

void workload_keep_input(struct workload *workload, GPtrArray *notes)
{
	workload->input_offset = lseek(STDIN_FILENO, 0, SEEK_CUR);
	if (workload->input_offset >= 0 || errno != ESPIPE || isatty(STDIN_FILENO))
		return;
	if (!input_has_ended())
		add_note(
			notes,
			"standard input is a pipe, so later runs lack what the first one reads; if the command needs it, give it a file with <");
}

static G_NORETURN void become_command(const struct workload *workload, int go)
{
	int code;

	setrlimit(RLIMIT_NOFILE, &original_files);
	if (TEMP_FAILURE_RETRY(read(go, &code, sizeof(code))) <= 0)
		_exit(EXIT_FAILURE);
	sigprocmask(SIG_SETMASK, &workload->original_mask, NULL);
	execvp(workload->argv[0], workload->argv);
	code = errno;
	send(go, &code, sizeof(code), MSG_NOSIGNAL);
	_exit(code == ENOENT ? EXIT_NOT_FOUND : EXIT_CANNOT_RUN);
}

static bool cannot_run(const struct workload *workload, int code, GError **error)
{
	g_set_error(error, G_FILE_ERROR, g_file_error_from_errno(code), "cannot run %s: %s",
		    workload->argv[0], g_strerror(code));
	return false;
}

bool workload_prepare(struct workload *workload, GError **error)
{
	int ends[2];

	if (!workload->argv[0])
		return true;
	if (workload->input_offset >= 0)
		lseek(STDIN_FILENO, workload->input_offset, SEEK_SET);
	if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends))
		return cannot_run(workload, errno, error);
	workload->pid = fork();
	if (workload->pid < 0)
		return cannot_run(workload, errno, error);
	if (!workload->pid) {
		close(ends[0]);
		become_command(workload, ends[1]);
	}
	close(ends[1]);
	workload->go = ends[0];
	return true;
}

void workload_cancel(struct workload *workload)
{
	if (!workload->pid)
		return;
	close(workload->go);
	waitpid(workload->pid, &workload->status, 0);
	workload->pid = 0;
}

bool workload_start(struct workload *workload, GError **error)
{
	int code = 0;

	if (!workload->pid)
		return true;
	send(workload->go, &code, sizeof(code), MSG_NOSIGNAL);
	if (TEMP_FAILURE_RETRY(read(workload->go, &code, sizeof(code))) > 0) {
		workload_cancel(workload);
		return cannot_run(workload, code, error);
	}
	close(workload->go);
	return true;
}

/* Returns whether the command has ended. The other children are orphans that we have adopted. */
static bool reap(struct workload *workload)
{
	int status;

	for (pid_t pid; (pid = waitpid(-1, &status, WNOHANG)) > 0;) {
		if (pid == workload->pid) {
			workload->status = status;
			workload->pid = 0;
		}
	}
	return !workload->pid;
}

bool workload_wait(struct workload *workload, uint64_t deadline)
{
	for (;;) {
		uint64_t now = monotonic_ns(), left = deadline > now ? deadline - now : 0;
		struct timespec timeout = { left / NSEC_PER_SEC, left % NSEC_PER_SEC };
		siginfo_t info;
		int number = sigtimedwait(&workload->awaited, &info,
					  deadline == NO_DEADLINE ? NULL : &timeout);

		if (number < 0 && errno == EAGAIN)
			return false;
		if (number == SIGCHLD && workload->pid && reap(workload))
			return true;
		if (number < 0 || number == SIGCHLD)
			continue;
		if (number != SIGUSR1 && number != SIGUSR2)
			workload->signal = number;
		if (!workload->pid && workload->signal)
			return true;
		/* What is typed at the terminal has reached the command already. */
		if (workload->pid && (info.si_code != SI_KERNEL || number == SIGHUP))
			kill(workload->pid, number);
	}
}

const char *workload_why_not_again(const struct workload *workload, int first_status)
{
	if (workload->signal || WIFSIGNALED(workload->status))
		return "was interrupted";
	return workload->status == first_status ? NULL : "ended with another status than the first";
}

uint64_t next_deadline(uint64_t start, uint64_t interval)
{
	return start + ((monotonic_ns() - start) / interval + 1) * interval;
}

int workload_exit(const struct workload *workload)
{
	int number = WTERMSIG(workload->status);
	sigset_t only;

	if (!WIFSIGNALED(workload->status))
		return WEXITSTATUS(workload->status);
	fflush(NULL);
	/* A core of ours would replace the command's. */
	setrlimit(RLIMIT_CORE, &(struct rlimit){});
	signal(number, SIG_DFL);
	sigemptyset(&only);
	sigaddset(&only, number);
	sigprocmask(SIG_UNBLOCK, &only, NULL);
	raise(number);
	return 128 + number;
}
