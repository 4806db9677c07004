// SPDX-License-Identifier: GPL-2.0-only OR MIT
/*
 * test-stress SEED: sixteen processes open, group, enable, read and close random
 * events on two MI200s, and are killed at random, until standard input ends.
 * Faults come from outside. This process makes the load, so the truth is known:
 * no count may lie above it, and one that is not scaled may not lie below it.
 */
#include <errno.h>
#include <inttypes.h>
#include <poll.h>
#include <stdatomic.h>
#include <stdio.h>
#include <sys/ioctl.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include "events.h"
#include "load.h"

#define NR_GPUS	   2
#define NR_CLIENTS 16
#define MAX_IDS	   6
#define MAX_GROUP  4

/* Ids 2 and 3, which the emulator's other profiler selects, are loaded above all others. */
#define FOREIGN_LOAD 1000000000000ULL

static struct block {
	const char *name;
	const char *load_name;
	/* Instances can be selected by config1, and none is fused off. */
	bool narrows;
	unsigned int nr_ids;
	unsigned int ids[MAX_IDS];
	unsigned int instances[NR_GPUS];
	unsigned int types[NR_GPUS];
} blocks[] = {
	{ .name = "tcc", "TCC", true, 6, { 17, 19, 12, 13, 20, 21 } },
	{ .name = "sq", "SQ", false, 3, { 4, 25, 26 } },
	{ .name = "grbm", "GRBM", false, 2, { 0, 11 } },
	{ .name = "cpc", "CPC", false, 3, { 0, 25, 26 } },
};

/* One load is a pulse, in which every event happens on every instance of both GPUs. */
static struct shared {
	atomic_uint_fast64_t pulses_begun;
	atomic_uint_fast64_t pulses_done;
	atomic_uint opened, refused, exact, scaled, absent, wrong;
	atomic_bool over;
} * shared;

struct event {
	int fd;
	unsigned int gpu;
	struct perf_event_attr attr;
	/* What a pulse adds to it. */
	uint64_t step;
	struct reading last;
};

struct group {
	unsigned int size;
	struct event events[MAX_GROUP];
	bool nowait;
	/* Pulses that it must have seen and may have seen, up to its last disabling. */
	uint64_t least, most;
	/* Pulses that were over before it was enabled, and that had begun by then. */
	uint64_t done_before, begun_after;
};

/* No two events have the same, so a count from the wrong counter shows. */
static uint64_t weight(unsigned int gpu, const struct block *block, unsigned int index)
{
	return 1000003ULL * (1 + index + MAX_IDS * (gpu + NR_GPUS * (block - blocks)));
}

static void pulse(void)
{
	shared->pulses_begun++;
	for (unsigned int gpu = 0; gpu < NR_GPUS; gpu++) {
		g_autoptr(GPtrArray) items = g_ptr_array_new_with_free_func(g_free);

		for (struct block *block = blocks; block < blocks + G_N_ELEMENTS(blocks); block++) {
			for (unsigned int i = 0; i < block->nr_ids; i++)
				g_ptr_array_add(items,
						g_strdup_printf("%s:%u=%" PRIu64, block->load_name,
								block->ids[i],
								weight(gpu, block, i)));
			for (unsigned int id = 2; id <= 3; id++)
				g_ptr_array_add(items,
						g_strdup_printf("%s:%u=%llu", block->load_name, id,
								FOREIGN_LOAD));
		}
		g_ptr_array_add(items, NULL);
		load_now(gpu, (char **)items->pdata);
	}
	shared->pulses_done++;
}

static void wrong(const struct event *event, const struct reading *reading, const char *what,
		  uint64_t bound)
{
	printf("WRONG: GPU %u type %u config %#llx,%#llx: %" PRIu64 " in %" PRIu64 " of %" PRIu64
	       " ns %s (%" PRIu64 "; a pulse is %" PRIu64 ")\n",
	       event->gpu, event->attr.type, event->attr.config, event->attr.config1,
	       reading->count, reading->running, reading->enabled, what, bound, event->step);
	shared->wrong++;
}

/* What holds of any reading, that of a running event too. */
static bool check(struct event *event, uint64_t most, bool running)
{
	struct reading now;

	if (!event_read(event->fd, &now))
		return false;
	if (running)
		most += shared->pulses_begun;
	if (now.count > most * event->step)
		wrong(event, &now, "is above the truth", most * event->step);
	if (now.count % event->step)
		wrong(event, &now, "is not a whole number of pulses", event->step);
	if (now.count < event->last.count)
		wrong(event, &now, "has lost counts", event->last.count);
	if (now.running < event->last.running)
		wrong(event, &now, "has lost running time", event->last.running);
	if (now.running > now.enabled)
		wrong(event, &now, "ran for longer than it was enabled", now.enabled);
	event->last = now;
	return true;
}

static void check_running(struct group *group)
{
	for (unsigned int i = 0; i < group->size; i++)
		check(&group->events[i], group->most - group->done_before, true);
}

static void check_disabled(struct group *group)
{
	for (struct event *event = group->events; event < group->events + group->size; event++) {
		if (!check(event, group->most, false))
			continue;
		if (!event->last.running) {
			shared->absent++;
		} else if (event->last.running < event->last.enabled) {
			shared->scaled++;
		} else {
			shared->exact++;
			if (event->last.count < group->least * event->step)
				wrong(event, &event->last, "looks exact, but is below the truth",
				      group->least * event->step);
		}
	}
}

static void enable(struct group *group)
{
	group->done_before = shared->pulses_done;
	g_assert_no_errno(ioctl(group->events->fd, PERF_EVENT_IOC_ENABLE, 0));
	if (group->nowait)
		pmu_sync(group->events->gpu);
	group->begun_after = shared->pulses_begun;
}

static void disable(struct group *group)
{
	uint64_t done = shared->pulses_done;

	g_assert_no_errno(ioctl(group->events->fd, PERF_EVENT_IOC_DISABLE, 0));
	if (group->nowait)
		pmu_sync(group->events->gpu);
	group->least += done - MIN(done, group->begun_after);
	group->most += shared->pulses_begun - group->done_before;
}

static bool is_excuse(int error, bool sibling)
{
	/* A sibling may not fit, or its leader may just be moving to another CPU. */
	return error == ENODEV || error == EBUSY || error == ETIMEDOUT || error == EIO ||
	       (sibling && error == EINVAL);
}

static bool add(struct group *group, struct event event)
{
	event.fd = event_open(event.attr, group->size ? group->events->fd : -1);
	if (event.fd >= 0) {
		group->events[group->size++] = event;
		shared->opened++;
		return true;
	}
	if (!is_excuse(-event.fd, group->size))
		wrong(&event, &event.last, "is refused for no known cause", -event.fd);
	shared->refused++;
	return false;
}

static struct event whole_event(unsigned int gpu, const struct block *block, unsigned int index)
{
	return (struct event){
		.gpu = gpu,
		.attr = event_attr(block->types[gpu], block->ids[index]),
		.step = weight(gpu, block, index) * block->instances[gpu],
	};
}

/* GPU 1 gets no more events than it has slots, so that its counts can be exact. */
static struct event random_event(GRand *rand, unsigned int gpu, const struct block *block)
{
	unsigned int index = g_rand_int_range(rand, 0, gpu ? 2 : block->nr_ids);
	struct event event = whole_event(gpu, block, index);

	if (block->narrows && one_in(rand, 2)) {
		event.attr.config1 = g_rand_int(rand) | 1;
		event.step = weight(gpu, block, index) * __builtin_popcount(event.attr.config1);
	}
	if (one_in(rand, 6)) {
		event.attr.config |= one_in(rand, 2) ? AMDGPU_PERF_CONFIG_MAX :
						       AMDGPU_PERF_CONFIG_MIN;
		event.step = weight(gpu, block, index);
	}
	return event;
}

static void nap(GRand *rand)
{
	g_usleep(g_rand_int_range(rand, 0, 400000));
}

static void use_group(GRand *rand)
{
	const struct block *block = &blocks[g_rand_int_range(rand, 0, G_N_ELEMENTS(blocks))];
	unsigned int gpu = g_rand_int_range(rand, 0, NR_GPUS);
	struct group group = { .nowait = one_in(rand, 4) };
	unsigned int first;

	for (int tries = g_rand_int_range(rand, 1, MAX_GROUP + 1); tries; tries--) {
		struct event event = random_event(rand, gpu, block);

		event.attr.pinned = !group.size && one_in(rand, 10);
		event.attr.config |= group.nowait ? AMDGPU_PERF_CONFIG_NOWAIT : 0;
		add(&group, event);
	}
	if (!group.size) {
		nap(rand);
		return;
	}

	/* Some are closed while they are enabled. */
	while (!one_in(rand, 3)) {
		enable(&group);
		do {
			nap(rand);
			check_running(&group);
		} while (one_in(rand, 3));
		if (one_in(rand, 5))
			break;
		disable(&group);
		check_disabled(&group);
	}
	first = g_rand_int_range(rand, 0, group.size);
	for (unsigned int i = 0; i < group.size; i++)
		close(group.events[(first + i) % group.size].fd);
}

static pid_t start_client(guint32 seed)
{
	pid_t pid = fork();
	GRand *rand;

	g_assert_no_errno(pid);
	if (pid)
		return pid;
	prctl(PR_SET_PDEATHSIG, SIGKILL);
	closefrom(STDERR_FILENO + 1);
	rand = g_rand_new_with_seed(seed);
	while (!shared->over)
		use_group(rand);
	_exit(0);
}

static void reap(pid_t pid, int options, pid_t *slot)
{
	int status;

	if (waitpid(pid, &status, options) != pid)
		return;
	if (status && status != SIGKILL) {
		printf("WRONG: a client ended with status %#x\n", status);
		shared->wrong++;
	}
	*slot = 0;
}

/* The long-lived events must count exactly again, now that the faults and the clients are gone. */
static void check_survivor(struct group *group)
{
	struct event *event = group->events;
	uint64_t before;

	for (int tries = 0; tries < 1200 && pmu_sync(event->gpu); tries++)
		g_usleep(100000);
	pmu_sync(event->gpu);
	check_running(group);
	before = event->last.count;
	pulse();
	disable(group);
	check_disabled(group);
	if (event->last.count != before + event->step)
		wrong(event, &event->last, "has not resumed", before + event->step);
	printf("GPU %u's long-lived event: %" PRIu64 " of %" PRIu64 " pulses, running %.0f%%\n",
	       event->gpu, event->last.count / event->step, group->most,
	       100.0 * event->last.running / event->last.enabled);
}

int main(int argc, char **argv)
{
	GRand *rand = g_rand_new_with_seed(argc > 1 ? atoi(argv[1]) : 1);
	struct pollfd input = { STDIN_FILENO, POLLIN, 0 };
	struct group survivors[NR_GPUS] = {};
	pid_t clients[NR_CLIENTS] = {};
	unsigned int killed = 0;

	setlinebuf(stdout);
	shared = mmap(NULL, sizeof(*shared), PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1,
		      0);
	g_assert_true(shared != MAP_FAILED);
	for (unsigned int gpu = 0; gpu < NR_GPUS; gpu++) {
		for (struct block *block = blocks; block < blocks + G_N_ELEMENTS(blocks); block++) {
			block->types[gpu] = pmu_number(block->name, gpu, "type");
			block->instances[gpu] = pmu_number(block->name, gpu, "caps/instances");
		}
		g_assert_true(add(&survivors[gpu], whole_event(gpu, blocks, 0)));
		enable(&survivors[gpu]);
	}
	puts("ready");

	while (!poll(&input, 1, g_rand_int_range(rand, 20, 200))) {
		pid_t victim = clients[g_rand_int_range(rand, 0, NR_CLIENTS)];

		pulse();
		check_running(&survivors[g_rand_int_range(rand, 0, NR_GPUS)]);
		if (one_in(rand, 8) && victim)
			killed += !kill(victim, SIGKILL);
		for (pid_t *client = clients; client < clients + NR_CLIENTS; client++) {
			if (*client)
				reap(*client, WNOHANG, client);
			*client = *client ?: start_client(g_rand_int(rand));
		}
	}

	shared->over = true;
	for (pid_t *client = clients; client < clients + NR_CLIENTS; client++)
		if (*client)
			reap(*client, 0, client);
	for (unsigned int gpu = 0; gpu < NR_GPUS; gpu++)
		check_survivor(&survivors[gpu]);
	printf("opened=%u refused=%u killed=%u exact=%u scaled=%u absent=%u wrong=%u\n",
	       shared->opened, shared->refused, killed, shared->exact, shared->scaled,
	       shared->absent, shared->wrong);
	return shared->wrong > 0;
}
