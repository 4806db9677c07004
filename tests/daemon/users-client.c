// SPDX-License-Identifier: GPL-2.0-only OR MIT
/*
 * users-client STEP...
 *
 * A client of amdgpu-perfd --allow-users that does what amdgpu-perf would not. Each step prints
 * a line, with "ok", a count or an error. The step "-" takes more from standard input.
 *
 *	hello=GPU,EVENTS,KFD,RENDER  connects, and offers these files: a path to open, "path:" or
 *	                             "read:" and a path for O_PATH or O_RDONLY, or a descriptor
 *	count=BLOCK,ID               opens and enables an event
 *	read                         syncs, and reads the first event
 *	spin                         reads until that fails, and prints the last count too
 *	large                        sends too long a message
 *	connections=N                makes that many silent ones, and prints how many were kept
 */
#include <err.h>
#include <fcntl.h>
#include <inttypes.h>
#include <poll.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include <users/protocol.h>

static struct users_reply reply;
static int connection = -1;

static const char *error_name(int error)
{
	static const char *const names[] = {
		[0] = "ok",
		[USERS_OTHER_USER] = "other-user",
		[USERS_UNSURE] = "unsure",
		[USERS_NO_ACCESS] = "no-access",
		[USERS_TOO_MANY] = "too-many",
		[EPROTO] = "malformed",
		[ENOENT] = "no-such",
		[ENODEV] = "gone",
	};

	return (size_t)error < sizeof(names) / sizeof(*names) && names[error] ? names[error] :
										strerror(error);
}

static int call(enum users_op op)
{
	return users_call(connection, &(struct users_request){ .op = op }, NULL, &reply);
}

static int open_file(const char *name)
{
	int fd = atoi(name);

	if (!strncmp(name, "path:", 5))
		fd = open(name + 5, O_PATH);
	else if (!strncmp(name, "read:", 5))
		fd = open(name + 5, O_RDONLY);
	else if (*name == '/')
		fd = open(name, O_RDWR);
	if (fd < 0)
		err(1, "%s", name);
	return fd;
}

static int greet(const struct users_request *request, const char *kfd, const char *render)
{
	int fds[] = { open_file(kfd), open_file(render) };

	connection = users_connect();
	return connection < 0 ? -connection : users_call(connection, request, fds, &reply);
}

static int sample(uint64_t *count)
{
	int error = call(USERS_SYNC) ?: call(USERS_READ);

	if (!error)
		*count = reply.words[USERS_GROUP_WORDS];
	return error;
}

/* They are accepted in order, so all are judged once a later one has had its answer. */
static unsigned int count_kept(unsigned int count)
{
	struct pollfd *fds = calloc(count, sizeof(*fds));

	for (unsigned int i = 0; i < count; i++)
		fds[i] = (struct pollfd){ users_connect(), POLLIN, 0 };
	connection = users_connect();
	call(USERS_READ);
	count -= poll(fds, count, 0);
	free(fds);
	return count;
}

static void take_step(const char *step)
{
	struct users_request hello = { USERS_HELLO, .hello.version = USERS_VERSION };
	struct users_request event = { USERS_OPEN, .open = {} };
	static char kfd[64], render[64], large[65536];
	uint64_t count = 0;
	int error;

	if (sscanf(step, "hello=%u,%u,%63[^,],%63s", &hello.hello.gpu, &hello.hello.nr_events, kfd,
		   render) == 4) {
		error = greet(&hello, kfd, render);
	} else if (sscanf(step, "count=%11[^,],%" SCNu64, event.open.block, event.open.config) ==
		   2) {
		error = users_call(connection, &event, NULL, &reply);
		error = error ?: call(USERS_ENABLE) ?: call(USERS_SYNC);
	} else if (sscanf(step, "connections=%" SCNu64, &count) == 1) {
		printf("%u\n", count_kept(count));
		return;
	} else if (!strcmp(step, "large")) {
		error = users_send(connection, large, sizeof(large), NULL, 0) ?: call(USERS_READ);
	} else if (!strcmp(step, "spin")) {
		while (!(error = sample(&count)))
			;
		printf("%" PRIu64 " ", count);
	} else if (!strcmp(step, "read")) {
		error = sample(&count);
		if (!error) {
			printf("%" PRIu64 "\n", count);
			return;
		}
	} else {
		errx(2, "'%s' is no step", step);
	}
	puts(error_name(error));
}

int main(int argc, char **argv)
{
	char line[256];

	setlinebuf(stdout);
	for (int i = 1; i < argc; i++) {
		if (strcmp(argv[i], "-"))
			take_step(argv[i]);
		else
			while (scanf("%255s", line) == 1)
				take_step(line);
	}
	return 0;
}
