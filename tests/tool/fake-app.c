// SPDX-License-Identifier: GPL-2.0-only OR MIT
/*
 * Plays an application and its library for "amdgpu-perf record", with no GPU. Each argument
 * is a step:
 *
 *	gpu=N			use the GPU on PCI bus N; this comes first
 *	chip=NAME		describe the next kernels as being for that chip; "none" has no descriptor
 *	slow			from now on, end each of the N dispatches only after RESUME
 *	N*SYMBOL,GRID[,REGION]	N dispatches, in workgroups of 64; each takes 1000 ns
 *	pair			two dispatches, on two queues, that end only when both run
 *	abandon, die		a dispatch whose queue is destroyed, or whose process exits
 *	disturb			from now on, say that dispatches which are not held have run
 *	disturb-late		the same, but only once each window is over
 *	linger			leave a child behind, which ends when the tool hangs up
 *	junk			send a message of no known type, and expect a hang-up
 */
#include <err.h>
#include <record/protocol.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/socket.h>
#include <sys/un.h>
#include <unistd.h>
#include <util/util.h>

#define MAX_NAMES 64

static struct record_welcome welcome;
static const char *chip = "gfx90a";
static uint64_t next_index, iterations[MAX_NAMES];
static int control, agent;
static bool disturbs, disturbs_late, is_slow;

static int connect_to_tool(void)
{
	struct sockaddr_un address = { .sun_family = AF_UNIX };
	int length = snprintf(address.sun_path + 1, sizeof(address.sun_path) - 1, "%s",
			      getenv(RECORD_SOCKET) ?: "");
	int fd = socket(AF_UNIX, SOCK_SEQPACKET, 0);

	if (connect(fd, (void *)&address, offsetof(struct sockaddr_un, sun_path) + 1 + length))
		err(1, "connect");
	return fd;
}

static void tell(int fd, const void *message, size_t size)
{
	if (write(fd, message, size) != (ssize_t)size)
		err(1, "write");
}

static void ask(int fd, const void *message, size_t size, void *answer, size_t answer_size)
{
	tell(fd, message, size);
	if (read(fd, answer, answer_size) <= 0)
		errx(1, "no answer");
}

/* Answers PAUSE and RESUME until a message of @type has come. */
static void await(uint32_t type)
{
	struct record_pause message;

	while (read(agent, &message, sizeof(message)) > 0) {
		bool is_awaited = message.type == type;

		if (is_awaited && type != RECORD_RESUME)
			return;
		if (message.type != RECORD_PAUSE && message.type != RECORD_RESUME)
			errx(1, "a message of type %u, not %u", message.type, type);
		message.type = message.type == RECORD_PAUSE ? RECORD_PAUSED : RECORD_RESUMED;
		message.disturbed = disturbs || (disturbs_late && message.type == RECORD_RESUMED);
		tell(agent, &message, sizeof(message));
		if (is_awaited)
			return;
	}
	errx(1, "the tool has hung up");
}

/* 256 bytes of LDS, wave32 where that exists, 3 blocks of VGPRs, and accumulators from 16. */
static struct record_answer describe(const char *symbol)
{
	size_t size = offsetof(struct record_kernel, symbol) + strlen(symbol) + 1;
	struct record_kernel *kernel = calloc(1, sizeof(*kernel) + size);
	struct record_answer answer;

	*kernel = (struct record_kernel){
		RECORD_KERNEL, .has_descriptor = strcmp(chip, "none"),
		.descriptor = { [0] = 256, [11] = 3, [12] = 2 | 4 << 6, [14] = 1 << 10 }
	};
	snprintf(kernel->chip, sizeof(kernel->chip), "%s", chip);
	strcpy(kernel->symbol, symbol);
	ask(control, kernel, size, &answer, sizeof(answer));
	free(kernel);
	return answer;
}

/* Returns whether it is held. */
static bool arrive(struct record_answer kernel, uint32_t queue, uint32_t grid, const char *region)
{
	struct record_arrived message = {
		RECORD_ARRIVED, queue,	  next_index++,	  iterations[kernel.name % MAX_NAMES]++,
		kernel.id,	getpid(), { grid, 1, 1 }, { 64, 1, 1 },
		.lds = 256,
	};

	if (!kernel.wanted || message.index < welcome.dispatches.first ||
	    message.index >= welcome.dispatches.end)
		return false;
	snprintf(message.region, sizeof(message.region), "%s", region ?: "");
	tell(agent, &message, offsetof(struct record_arrived, region) + strlen(message.region) + 1);
	return true;
}

static void finish(uint32_t queue, bool abandoned)
{
	uint64_t now = monotonic_ns();
	struct record_done message = { RECORD_DONE, queue, now - 1000, now, abandoned };

	tell(agent, &message, sizeof(message));
	await(RECORD_LEAVE);
}

static void launch(char *step)
{
	int count = atoi(strsep(&step, "*"));
	struct record_answer kernel = describe(strsep(&step, ","));
	int grid = atoi(strsep(&step, ","));

	while (count--) {
		if (arrive(kernel, 1, grid, step)) {
			await(RECORD_GO);
			if (is_slow)
				await(RECORD_RESUME);
			finish(1, false);
		}
	}
}

static void run_step(char *step)
{
	struct record_answer answer;

	if (!strncmp(step, "gpu=", 4)) {
		struct record_attach attach = { RECORD_ATTACH, welcome.process, 0,
						atoi(step + 4) << 8 };

		agent = connect_to_tool();
		ask(agent, &attach, sizeof(attach), &answer, sizeof(answer));
		if (!answer.wanted)
			exit(0);
	} else if (!strncmp(step, "chip=", 5)) {
		chip = step + 5;
	} else if (!strcmp(step, "pair")) {
		arrive(describe("waiter"), 1, 64, NULL);
		await(RECORD_GO);
		arrive(describe("setter"), 2, 64, NULL);
		await(RECORD_GO);
		finish(2, false);
		finish(1, false);
	} else if (!strcmp(step, "abandon") || !strcmp(step, "die")) {
		arrive(describe(step), 3, 64, NULL);
		await(RECORD_GO);
		if (!strcmp(step, "die"))
			exit(3);
		finish(3, true);
	} else if (!strcmp(step, "disturb")) {
		disturbs = true;
	} else if (!strcmp(step, "disturb-late")) {
		disturbs_late = true;
	} else if (!strcmp(step, "slow")) {
		is_slow = true;
	} else if (!strcmp(step, "linger")) {
		if (!fork())
			exit(read(agent, &answer, sizeof(answer)));
	} else if (!strcmp(step, "junk")) {
		tell(agent, "junk", 5);
		if (read(agent, &answer, sizeof(answer)) > 0)
			errx(1, "junk was answered");
	} else {
		launch(step);
	}
}

int main(int argc, char **argv)
{
	struct record_hello hello = { RECORD_HELLO, RECORD_VERSION };

	control = connect_to_tool();
	ask(control, &hello, sizeof(hello), &welcome, sizeof(welcome));
	for (int i = 1; i < argc; i++)
		run_step(argv[i]);
	return 0;
}
