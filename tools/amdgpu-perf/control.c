// SPDX-License-Identifier: GPL-2.0-only OR MIT
/* Takes commands from the measured program, and answers them. */
#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <poll.h>
#include <string.h>
#include <sys/signalfd.h>
#include <sys/stat.h>
#include <unistd.h>
#include <util/text.h>

#include "control.h"

/* Opened for writing too, a FIFO neither waits for the other side nor ends when that closes. */
static bool open_fifo(const char *path, int *fd, GError **error)
{
	struct stat status;

	if (!stat(path, &status) && !S_ISFIFO(status.st_mode))
		return set_error(error, "--control: %s is not a FIFO; make one with mkfifo", path);
	*fd = open(path, O_RDWR | O_NONBLOCK | O_CLOEXEC);
	return *fd >= 0 ||
	       set_error(error, "--control: cannot open %s: %s", path, g_strerror(errno));
}

static bool take_fd(const char *text, int wrong_mode, int *fd, GError **error)
{
	guint64 number;
	int flags;

	if (!g_ascii_string_to_unsigned(text, 10, 0, G_MAXINT, &number, NULL))
		return set_error(error, "--control: '%s' is not a file descriptor", text);
	flags = fcntl(number, F_GETFL);
	if (flags < 0 || (flags & O_ACCMODE) == wrong_mode)
		return set_error(error, "--control: file descriptor %s is not open for %s", text,
				 wrong_mode == O_WRONLY ? "reading" : "writing");
	*fd = number;
	return true;
}

/* A socket can carry both ways. From one FIFO we would read our own answers. */
static bool is_one_fifo(int first, int second)
{
	struct stat a, b;

	return !fstat(first, &a) && !fstat(second, &b) && S_ISFIFO(a.st_mode) &&
	       a.st_dev == b.st_dev && a.st_ino == b.st_ino;
}

bool control_open(struct control *control, const char *spec, GError **error)
{
	g_auto(GStrv) ends = NULL;
	bool is_fifo;

	*control = (struct control){ -1, -1, g_string_new(NULL) };
	if (!spec)
		return true;
	is_fifo = g_str_has_prefix(spec, "fifo:");
	if (is_fifo || g_str_has_prefix(spec, "fd:"))
		ends = g_strsplit(strchr(spec, ':') + 1, ",", 2);
	if (!ends || !ends[0])
		return set_error(error, "--control takes fifo:CTL[,ACK] or fd:N[,M], not '%s'",
				 spec);
	if (!(is_fifo ? open_fifo(ends[0], &control->commands, error) :
			take_fd(ends[0], O_WRONLY, &control->commands, error)))
		return false;
	if (!ends[1] || !*ends[1])
		return true;
	if (!(is_fifo ? open_fifo(ends[1], &control->acks, error) :
			take_fd(ends[1], O_RDONLY, &control->acks, error)))
		return false;
	return !is_one_fifo(control->commands, control->acks) ||
	       set_error(error, "--control needs one FIFO for commands and another for answers");
}

void control_close(struct control *control)
{
	if (control->unread)
		g_string_free(control->unread, true);
}

bool control_wait(struct control *control, struct workload *workload, uint64_t deadline)
{
	uint64_t now = monotonic_ns(), left = deadline > now ? deadline - now : 0;
	struct timespec timeout = { left / NSEC_PER_SEC, left % NSEC_PER_SEC };
	struct pollfd fds[] = { { control->commands, POLLIN, 0 }, { -1, POLLIN, 0 } };

	if (control->commands < 0)
		return workload_wait(workload, deadline);
	/* It only wakes us. Without it, look for signals every millisecond. */
	fds[1].fd = signalfd(-1, &workload->awaited, SFD_CLOEXEC);
	if (fds[1].fd < 0)
		return workload_wait(workload, MIN(deadline, now + NSEC_PER_MSEC));
	ppoll(fds, ARRAY_SIZE(fds), deadline == NO_DEADLINE ? NULL : &timeout, NULL);
	close(fds[1].fd);
	return workload_wait(workload, 0);
}

static bool is_ready(int fd, short event)
{
	return fd >= 0 && poll(&(struct pollfd){ fd, event, 0 }, 1, 0) > 0;
}

/* As in perf, a command ends at a line end, at a zero byte, or where the writer paused. */
char **control_read(struct control *control)
{
	GString *unread = control->unread;
	char bytes[PIPE_BUF], **commands;
	size_t length;
	ssize_t size;

	if (!is_ready(control->commands, POLLIN))
		return g_new0(char *, 1);
	size = read(control->commands, bytes, sizeof(bytes));
	if (!size || (size < 0 && errno != EAGAIN && errno != EINTR))
		control->commands = -1;
	for (ssize_t i = 0; i < size; i++)
		g_string_append_c(unread, bytes[i] ?: '\n');

	length = unread->len;
	if (is_ready(control->commands, POLLIN) && strchr(unread->str, '\n'))
		length = strrchr(unread->str, '\n') - unread->str;
	unread->str[length] = '\0';
	commands = g_strsplit(unread->str, "\n", -1);
	g_string_erase(unread, 0, MIN(length + 1, unread->len));
	return commands;
}

/* Programs written for perf read its five bytes. One that reads none must not stop or kill us. */
void control_ack(struct control *control)
{
	static const char ack[] = "ack\n";
	sighandler_t previous = signal(SIGPIPE, SIG_IGN);

	if (is_ready(control->acks, POLLOUT) && write(control->acks, ack, sizeof(ack)) < 0 &&
	    errno != EAGAIN)
		control->acks = -1;
	signal(SIGPIPE, previous);
}
