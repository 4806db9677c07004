// SPDX-License-Identifier: GPL-2.0-only OR MIT
#include <errno.h>
#include <stdio.h>
#include <signal.h>
#include <string.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include <util/util.h>

#include "census.h"
#include "log.h"
#include "serve.h"

/* Just short of the module's own limits. */
#define REQUEST_TIMEOUT_NS (4500 * NSEC_PER_MSEC)
#define START_TIMEOUT_NS   (19 * NSEC_PER_SEC)

/* A worker blocks partition changes and runtime suspend, but saves the next run its start. */
#define LINGER_NS (5 * NSEC_PER_SEC)

void serve_dismiss(struct gpu *gpu)
{
	if (gpu->socket < 0)
		return;
	close(gpu->socket);
	gpu->socket = -1;
	gpu->sent = false;
	if (!gpu->pending)
		gpu->deadline_ns = NEVER;
	/* Not SIGKILL: it must unlock the ioctl gate itself. */
	if (gpu->worker) {
		kill(gpu->worker, SIGTERM);
		kill(gpu->worker, SIGCONT);
	}
}

static void answer(struct gpu *gpu, int error)
{
	struct exchange *exchange = gpu->task.exchange;
	struct amdgpu_perf_reply *reply = &exchange->reply;
	struct amdgpu_perf_work batch = exchange_batch(exchange);
	uint32_t flags = exchange->request.flags;
	size_t size = sizeof(*reply);

	census_update();
	reply->sequence = exchange->request.sequence;
	reply->error = error;
	reply->flags = census_is_alone(gpu) ? AMDGPU_PERF_REPLY_ALONE : 0;
	reply->census = gpu->census;
	if (!error)
		size += amdgpu_perf_work_words(&batch) * sizeof(*reply->words);

	gpu->pending = false;
	gpu->sent = false;
	gpu->session = !error && flags & AMDGPU_PERF_REQUEST_HOLD ? flags : 0;
	gpu->deadline_ns = gpu->session || gpu->socket < 0 ? NEVER : monotonic_ns() + LINGER_NS;
	census_follow_sessions();

	if (write(gpu->bridge, reply, size) < 0 && errno != ESTALE)
		say("%s: the module refuses a reply: %m", gpu->task.device.address);
}

static const char *explain(int error)
{
	switch (error) {
	case ETIMEDOUT:
		return PROBLEM_NO_ANSWER;
	case ECANCELED:
		return "the GPU was reset, or its state was changed";
	case EPIPE:
		return "the worker died, as it does when a GPU is reset or unbound";
	case EAGAIN:
		return "amdgpu is being unbound from a GPU";
	case EBUSY:
		return "another profiler has it";
	default:
		return strerror(error);
	}
}

static void refuse(struct gpu *gpu, const char *what, int error)
{
	char problem[sizeof(gpu->status.problem)];

	snprintf(problem, sizeof(problem), "cannot %.63s: %s", what, explain(error));
	gpu_set_problem(gpu, problem);
	serve_dismiss(gpu);
	answer(gpu, error);
}

/* A new worker starts only when the last is gone, as that one may still be undoing its work. */
static void forward(struct gpu *gpu)
{
	if (!gpu->pending || gpu->sent || (gpu->worker && gpu->socket < 0))
		return;
	gpu->may_retry &= gpu->socket >= 0;
	if (gpu->socket < 0) {
		pid_t pid = worker_start(&gpu->task, gpu->bridge, &gpu->socket);

		if (pid < 0) {
			refuse(gpu, "start a worker", -pid);
			return;
		}
		gpu->worker = pid;
		snprintf(gpu->status.worker, sizeof(gpu->status.worker), "%d", pid);
		gpu_read_partition(gpu);
		gpu_publish(gpu);
	}
	/* If the worker is dead, its socket will say so. */
	send(gpu->socket, "", 1, MSG_NOSIGNAL | MSG_DONTWAIT);
	gpu->sent = true;
}

bool serve_bridge(struct gpu *gpu)
{
	struct exchange *exchange = gpu->task.exchange;
	ssize_t size = read(gpu->bridge, exchange->request_bytes, sizeof(exchange->request_bytes));
	struct amdgpu_perf_work batch = exchange_batch(exchange);
	bool broken = gpu->broken;

	if (size < 0 && (errno == EAGAIN || errno == EINTR))
		return true;
	if (size < (ssize_t)sizeof(exchange->request) ||
	    (size_t)size != sizeof(exchange->request) + batch.nr_ops * sizeof(*batch.ops))
		return false;

	gpu->pending = true;
	gpu->broken = false;
	gpu->may_retry = !gpu->session;
	gpu->deadline_ns = monotonic_ns() + (gpu->session ? REQUEST_TIMEOUT_NS : START_TIMEOUT_NS);
	gpu->session |= exchange->request.flags;
	census_follow_sessions();

	if (!batch_is_allowed(&batch, &gpu->task.device.announce.topology))
		refuse(gpu, "run a batch that reaches beyond the counters", EPERM);
	else if (broken)
		refuse(gpu, "keep the counters running", EPIPE);
	else if (!batch.nr_ops && !exchange->request.flags && gpu->socket < 0)
		/* What there was to let go of went with the last worker. */
		answer(gpu, 0);
	else
		forward(gpu);
	return true;
}

void serve_worker(struct gpu *gpu)
{
	struct exchange *exchange = gpu->task.exchange;
	char byte;
	bool alive = recv(gpu->socket, &byte, 1, MSG_DONTWAIT) == 1;
	int error = alive ? (int)exchange->reply.error : EPIPE;

	if (!gpu->sent) {
		/* The power state and the gate went with it, so counts have been lost since. */
		gpu->broken = gpu->session;
		serve_dismiss(gpu);
	} else if (!error) {
		census_set_lock(gpu, exchange->lock);
		gpu_set_problem(gpu, "");
		gpu_set_clock(gpu, exchange->clock_is_wrong);
		answer(gpu, 0);
	} else if (gpu->may_retry) {
		serve_dismiss(gpu);
		forward(gpu);
	} else {
		refuse(gpu, alive ? exchange->failed : "run a batch", error);
	}
}

void serve_deadline(struct gpu *gpu)
{
	if (gpu->pending)
		refuse(gpu, "run a batch", ETIMEDOUT);
	else
		serve_dismiss(gpu);
}

void serve_dead_workers(void)
{
	pid_t pid;

	/* The census must hear of a worker while it can still tell it from an application. */
	census_update();
	while ((pid = waitpid(-1, NULL, WNOHANG)) > 0) {
		for_each_gpu(gpu) {
			if (gpu->worker == pid) {
				gpu->worker = 0;
				if (gpu->socket >= 0)
					serve_worker(gpu);
				forward(gpu);
			}
		}
	}
}
