// SPDX-License-Identifier: GPL-2.0-only OR MIT
#include <dirent.h>
#include <errno.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/ioctl.h>
#include <sys/prctl.h>
#include <sys/socket.h>
#include <unistd.h>

#include <kfd/declare.h>
#include <status/status.h>
#include <util/util.h>

#include "power.h"
#include "worker.h"

#define SOCKET_FD 3

/* KFD sends SIGBUS when a GPU is unbound, and the doorbell raises it after a reset. */
static const int last_signals[] = { SIGTERM, SIGINT, SIGHUP, SIGBUS, SIGSEGV };

static __attribute__((noreturn)) void finish(int signal __maybe_unused)
{
	ioctl_gate_unlock();
	power_release();
	_exit(EXIT_SUCCESS);
}

static int failed(const struct task *task, const char *what, int err)
{
	snprintf(task->exchange->failed, sizeof(task->exchange->failed), "%s", what);
	return err;
}

static int run_request(const struct task *task)
{
	static bool route_is_open;
	struct exchange *exchange = task->exchange;
	struct amdgpu_perf_work batch = exchange_batch(exchange);
	uint32_t flags = exchange->request.flags;
	int err;

	err = power_hold(&task->device);
	if (err)
		return failed(task, PROBLEM_POWER_STATE, err);
	err = route_is_open ? 0 : task->route->open(&task->device);
	if (err)
		return failed(task, task->route->needs, err);
	route_is_open = true;
	exchange->clock_is_wrong = task->route->has_clock && !task->route->has_clock();

	if (task->ioctl_gate && flags & AMDGPU_PERF_REQUEST_GATE) {
		err = ioctl_gate_lock(&task->device);
		if (err < 0)
			return failed(task, "take KFD's profiler lock", err);
		exchange->lock = err;
	}

	err = task->route->run(&batch, exchange->reply.words);
	if (err)
		return failed(task, "run a batch", err);

	if (!(flags & AMDGPU_PERF_REQUEST_GATE) || !(flags & AMDGPU_PERF_REQUEST_HOLD))
		ioctl_gate_unlock();
	if (!(flags & AMDGPU_PERF_REQUEST_HOLD))
		power_release();
	return 0;
}

/* closefrom() needs glibc 2.34. */
bool close_above(int last)
{
	DIR *dir = opendir("/proc/self/fd");
	struct dirent *entry;

	if (!dir)
		return false;
	while ((entry = readdir(dir))) {
		int fd = atoi(entry->d_name);

		if (fd > last && fd != dirfd(dir))
			close(fd);
	}
	closedir(dir);
	return true;
}

static __attribute__((noreturn)) void work(const struct task *task, int bridge, int socket)
{
	struct sigaction action = { .sa_handler = finish };
	char name[16], byte;
	int refusal = ioctl(bridge, AMDGPU_PERF_IOC_WORKER) ? -errno : 0, err = 0;

	/* A bridge file that stayed open here would keep its GPU from the next daemon. */
	if (dup2(socket, SOCKET_FD) < 0 || !close_above(SOCKET_FD))
		_exit(EXIT_FAILURE);
	snprintf(name, sizeof(name), WORKER_NAME "%u", task->device.announce.number);
	prctl(PR_SET_NAME, name);
	declare_queues(DECLARED_WORKER);

	sigfillset(&action.sa_mask);
	for (size_t i = 0; i < ARRAY_SIZE(last_signals); i++)
		sigaction(last_signals[i], &action, NULL);
	sigprocmask(SIG_UNBLOCK, &action.sa_mask, NULL);

	while (!err && read(SOCKET_FD, &byte, 1) == 1) {
		task->exchange->lock = GATE_UNLOCKED;
		err = refusal ? failed(task, "start a worker", refusal) : run_request(task);
		task->exchange->reply.error = -err;
		if (send(SOCKET_FD, &byte, 1, MSG_NOSIGNAL) != 1)
			break;
	}
	sigprocmask(SIG_BLOCK, &action.sa_mask, NULL);
	finish(0);
}

pid_t worker_start(const struct task *task, int bridge, int *socket)
{
	int pair[2];
	pid_t pid;

	if (socketpair(AF_UNIX, SOCK_SEQPACKET | SOCK_CLOEXEC, 0, pair))
		return -errno;
	pid = fork();
	if (!pid)
		work(task, bridge, pair[1]);
	if (pid < 0) {
		pid = -errno;
		close(pair[0]);
	} else {
		*socket = pair[0];
	}
	close(pair[1]);
	return pid;
}
