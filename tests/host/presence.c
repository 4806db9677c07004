// SPDX-License-Identifier: GPL-2.0-only OR MIT
/* The daemon's lists of processes, from made-up looks at the clients to what a reader gets. */
#include <glib.h>
#include <glib/gstdio.h>

#include <kfd/slurm.h>

#include "client.h"
#include "presence.h"

#define ADDRESS	 "0000:03:00.0"
#define FIRST_ID 100

#define MADE_UP_PID 99999999

struct gpu gpus[MAX_GPUS] = {
	{ .task.device = { .address = ADDRESS, .has_kfd = true }, .status.partition = "DPX" },
};

struct clients clients;

static struct process_reader reader;
static const struct gpu_processes *const published = &reader.processes;
static struct client client;
static bool is_hidden;
static uint64_t now;

struct client *client_find(pid_t pid)
{
	return pid == client.pid ? &client : NULL;
}

bool may_have_hidden_queues(const struct client *unused __maybe_unused)
{
	return is_hidden;
}

uint64_t gpus_with_kfd_id(uint32_t id)
{
	return id == FIRST_ID || id == FIRST_ID + 1;
}

unsigned int kfd_nodes_of(const char *address __maybe_unused,
			  struct kfd_node nodes[AMDGPU_PERF_MAX_XCCS])
{
	nodes[0].gpu_id = FIRST_ID;
	nodes[1].gpu_id = FIRST_ID + 1;
	return 2;
}

/* The linker sends the daemon's writes here, which go to the test's own folder. */
typeof(gpu_processes_write) __real_gpu_processes_write, __wrap_gpu_processes_write;

int __wrap_gpu_processes_write(const char *dir __maybe_unused, const char *pci_address,
			       const struct gpu_processes *processes)
{
	g_assert_cmpint(__real_gpu_processes_write(gpu_status_dir(), pci_address, processes), ==,
			0);
	return 0;
}

/* The first look is at 100, and each is 100 after the one before. */
static void look(void)
{
	presence_update(now, now + 100);
	now += 100;
	clients.list.nr_queues = 0;
	g_assert_cmpint(process_reader_update(&reader, ADDRESS), ==, 0);
}

static void start(void)
{
	client = (struct client){ .pid = 7, .name = "a b", .lineage = { 3, 812, { 6, 1 } } };
	clients = (struct clients){ .first = &client, .list.flags = AMDGPU_PERF_LIST_EXACT };
	is_hidden = false;
	now = 0;
	presence_reset(gpus);
	g_assert_cmpint(process_reader_update(&reader, ADDRESS), ==, 0);
	g_assert_cmpuint(published->known_ns, ==, NEVER);
	look();
	g_assert_cmpuint(published->known_ns, ==, 100);
}

static void probe(uint32_t gpu_id, uint64_t begun_ns, uint64_t ended_ns, uint32_t flags)
{
	clients.queues[clients.list.nr_queues++] = (struct amdgpu_perf_queue){
		begun_ns, ended_ns, .pid = client.pid, .gpu_id = gpu_id, .flags = flags
	};
}

static void expect_last(unsigned int count, uint32_t partitions, uint64_t from_ns, uint64_t to_ns)
{
	g_assert_cmpuint(published->count, ==, count);
	g_assert_cmpuint(published->list[count - 1].partitions, ==, partitions);
	g_assert_cmpuint(published->list[count - 1].from_ns, ==, from_ns);
	g_assert_cmpuint(published->list[count - 1].to_ns, ==, to_ns);
}

static void test_probed(void)
{
	start();
	probe(FIRST_ID, 110, 0, AMDGPU_PERF_QUEUE_COPIES);
	probe(FIRST_ID + 2, 110, 0, 0);
	probe(FIRST_ID + 1, 120, 0, 0);
	look();
	expect_last(1, 2, 120, NEVER);
	g_assert_cmpstr(published->list->name, ==, "a b");
	g_assert_cmpuint(published->list->lineage.slurm_job, ==, 812);
	g_assert_cmpmem(published->list->lineage.ancestors, sizeof(client.lineage.ancestors),
			client.lineage.ancestors, sizeof(client.lineage.ancestors));
	probe(FIRST_ID + 1, 120, 260, 0);
	probe(FIRST_ID, 210, 230, 0);
	look();
	expect_last(1, 3, 120, 260);
	probe(FIRST_ID, 310, 311, 0);
	look();
	expect_last(2, 1, 310, 311);
	g_assert_cmpuint(published->known_ns, ==, 100);
}

static void test_worker(void)
{
	start();
	client.declared = DECLARED_WORKER;
	probe(FIRST_ID, 110, 0, 0);
	look();
	g_assert_cmpuint(published->count, ==, 0);
}

static void test_sysfs(void)
{
	start();
	clients.list.flags = 0;
	client.gpu_ids[4] = FIRST_ID;
	client.still_unlisted = 1;
	look();
	expect_last(1, 1, 100, NEVER);
	client.still_unlisted = 0;
	is_hidden = true;
	look();
	expect_last(2, 3, 200, 300);
	g_assert_cmpuint(published->list[0].to_ns, ==, 300);
	g_assert_true(published->list[0].certain && !published->list[1].certain);
}

static void test_lost(void)
{
	start();
	for (unsigned int i = 0; i < GPU_MAX_PROCESSES; i++) {
		probe(FIRST_ID, now + 10, now + 20, 0);
		look();
	}
	g_assert_cmpuint(published->known_ns, ==, 100);
	probe(FIRST_ID, now + 10, 0, 0);
	look();
	expect_last(GPU_MAX_PROCESSES, 1, now - 90, NEVER);
	g_assert_cmpuint(published->known_ns, ==, 121);
	clients.had_stranger = true;
	look();
	g_assert_cmpuint(published->known_ns, ==, now);
}

static void test_slurm_jobs(void)
{
	static const struct {
		const char *cgroups;
		uint32_t job;
	} cases[] = {
		{ "0::/system.slice/slurmstepd.scope/job_812/step_0/user/task_0", 812 },
		{ "9:pids:/system.slice/slurmd.service\n4:freezer:/slurm_n1/uid_9/job_7/step_batch",
		  7 },
		{ "0::/system.slice/slurmstepd.scope/sEKNKTV3WPV500/step_0/user/job_3", 0 },
		{ "0::/user.slice/user-9.slice/user@9.service/slurm/job_5", 0 },
		{ "0::/ci/job_5", 0 },
	};

	for (size_t i = 0; i < ARRAY_SIZE(cases); i++) {
		g_autofree char *text = g_strdup(cases[i].cgroups);

		g_assert_cmpuint(slurm_job_of_cgroups(text), ==, cases[i].job);
	}
}

static void test_lineage(void)
{
	struct lineage lineage = {};

	lineage_read(&lineage, getpid());
	g_assert_cmpint(lineage.ancestors[0], ==, getppid());
	lineage = (struct lineage){};
	lineage_read(&lineage, G_MAXINT);
	g_assert_false(lineage_is_whole(&lineage));
}

/* The linker sends the daemon's readings here. One process, whose id none can have, is made up. */
typeof(read_text) __real_read_text, __wrap_read_text;

static const char *made_up_status;
static bool has_read_title;

bool __wrap_read_text(char *text, size_t size, const char *path_format, ...)
{
	g_autofree char *path = NULL;
	va_list args;

	va_start(args, path_format);
	path = g_strdup_vprintf(path_format, args);
	va_end(args);
	if (!strcmp(path, "/proc/" G_STRINGIFY(MADE_UP_PID) "/status"))
		return g_strlcpy(text, made_up_status, size);
	if (strcmp(path, "/proc/" G_STRINGIFY(MADE_UP_PID) "/cmdline"))
		return __real_read_text(text, size, "%s", path);
	has_read_title = true;
	return g_strlcpy(text, "slurmstepd: [812.0]", size);
}

static uint32_t job_below(const char *status)
{
	struct amdgpu_perf_queue queue = { .pid = G_MAXINT, .ancestors = { MADE_UP_PID, 1 } };
	struct lineage lineage = {};

	made_up_status = status;
	has_read_title = false;
	lineage_take(&lineage, &queue);
	return lineage.slurm_job;
}

static void test_step_daemon(void)
{
	g_assert_cmpuint(job_below("Name:\tslurmstepd\nUid:\t0\t0"), ==, 812);
	g_assert_cmpuint(job_below("Name:\tslurmstepd\nUid:\t1000\t0"), ==, 0);
	g_assert_false(has_read_title);
	g_assert_cmpuint(job_below("Name:\tsudo\nUid:\t0\t0"), ==, 0);
	g_assert_false(has_read_title);
}

int main(int argc, char **argv)
{
	g_autofree char *dir = g_dir_make_tmp(NULL, NULL);
	int status;

	g_setenv("AMDGPU_PERF_STATUS_DIR", dir, true);
	g_test_init(&argc, &argv, NULL);
	g_test_add_func("/presence/probed", test_probed);
	g_test_add_func("/presence/worker", test_worker);
	g_test_add_func("/presence/sysfs", test_sysfs);
	g_test_add_func("/presence/lost", test_lost);
	g_test_add_func("/lineage/slurm-jobs", test_slurm_jobs);
	g_test_add_func("/lineage/procfs", test_lineage);
	g_test_add_func("/lineage/step-daemon", test_step_daemon);
	status = g_test_run();
	gpu_processes_remove(dir, ADDRESS);
	g_rmdir(dir);
	return status;
}
