// SPDX-License-Identifier: GPL-2.0-only OR MIT
/* Tells the command's processes, which descend from ours, from the others on each GPU. */
#include <errno.h>
#include <unistd.h>

#include <kfd/slurm.h>

#include "job.h"

#define MAX_NAMED 32

/**
 * struct job - the command that is measured
 * @begun_ns: a time before its first process ran
 * @pid_namespace: the inode of ours
 * @command: the pid of its latest run
 * @earlier: those of the children that we had before, or NULL
 */
struct job {
	uint64_t begun_ns;
	uint64_t pid_namespace;
	pid_t command;
	GHashTable *earlier;
};

enum owner {
	OWNER_JOB,
	OWNER_OTHER,
	OWNER_UNKNOWN,
};

void measure_follow_command(struct measure *measure, pid_t pid, GHashTable *earlier)
{
	if (!measure->job) {
		measure->job = g_new0(struct job, 1);
		measure->job->begun_ns = monotonic_ns();
		measure->job->pid_namespace = own_pid_namespace();
	}
	measure->job->command = pid;
	measure->job->earlier = earlier;
}

static bool is_in_container(const struct device *device)
{
	return device->measure->job->pid_namespace !=
	       device->presence->reader.processes.pid_namespace;
}

/* Beside children that are not the command's, an orphan could be anyone's. */
static enum owner owner_of_child(const struct job *job, pid_t pid)
{
	if (!job->earlier)
		return OWNER_JOB;
	return g_hash_table_contains(job->earlier, GINT_TO_POINTER(pid)) ? OWNER_OTHER :
									   OWNER_UNKNOWN;
}

static enum owner owner_of(const struct device *device, const struct gpu_process *process)
{
	const struct lineage *lineage = &process->lineage;
	const struct job *job = device->measure->job;
	pid_t self = getpid(), pid = process->pid;

	if (device->measure->options->slurm_job)
		return (int)lineage->slurm_job == device->measure->options->slurm_job ? OWNER_JOB :
											OWNER_OTHER;
	if (lineage->seen_ns < job->begun_ns)
		return OWNER_OTHER;
	if (is_in_container(device))
		return OWNER_UNKNOWN;
	for (unsigned int i = 0;; pid = lineage->ancestors[i++]) {
		if (pid == job->command)
			return OWNER_JOB;
		if (i == PROCESS_MAX_ANCESTORS || !lineage->ancestors[i])
			return lineage_is_whole(lineage) ? OWNER_OTHER : OWNER_UNKNOWN;
		if (lineage->ancestors[i] == self)
			return owner_of_child(job, pid);
	}
}

struct presence *presence_new(void)
{
	struct presence *presence = g_new0(struct presence, 1);

	presence->recent = g_array_new(false, false, sizeof(struct run_process));
	presence->text = g_string_new(NULL);
	return presence;
}

void presence_free(struct presence *presence)
{
	process_reader_close(&presence->reader);
	g_array_unref(presence->recent);
	g_string_free(presence->text, true);
	g_free(presence);
}

static void doubt_use(struct run_census *census)
{
	census->is_complete = false;
	if (census->job_use == JOB_USE_NO)
		census->job_use = JOB_USE_UNKNOWN;
}

/* The daemon may since have moved the start of an entry back, or begun its list anew. */
static struct run_process *find_kept(GArray *processes, const struct run_process *process)
{
	for (unsigned int i = processes->len; i--;) {
		struct run_process *kept = &g_array_index(processes, struct run_process, i);

		if (kept->pid == process->pid && kept->is_own == process->is_own &&
		    spans_overlap(kept->span, process->span))
			return kept;
	}
	return NULL;
}

/* Returns false if there is no room for it. */
static bool keep(struct run_census *census, const struct run_process *process, bool may_add)
{
	struct run_process *kept = find_kept(census->processes, process);

	if (kept) {
		kept->name = process->name;
		kept->partitions |= process->partitions;
		kept->span.from_ns = MIN(kept->span.from_ns, process->span.from_ns);
		kept->span.to_ns = kept->span.to_ns == RUN_NOT_ENDED ?
					   process->span.to_ns :
					   MAX(kept->span.to_ns, process->span.to_ns);
	} else if (may_add && census->processes->len == RUN_MAX_PROCESSES) {
		return false;
	} else if (may_add) {
		g_array_append_val(census->processes, *process);
	}
	return true;
}

static void take_process(struct device *device, const struct gpu_process *listed,
			 struct run_span counted)
{
	enum owner owner = owner_of(device, listed);
	struct run_census *census = &device->results->census;
	struct presence *presence = device->presence;
	const struct run_process process = {
		.pid = listed->pid,
		.name = run_string(device->measure->run, listed->name),
		.is_own = owner == OWNER_JOB,
		.slurm_job = listed->lineage.slurm_job,
		.partitions = listed->partitions,
		.span = { listed->from_ns, listed->to_ns },
	};
	bool was_counted = spans_overlap(process.span, counted);

	if (owner == OWNER_UNKNOWN)
		doubt_use(census);
	if (process.is_own && !listed->certain) {
		/* Its own entry says as much, if it has one. */
		if (!find_kept(census->processes, &process))
			doubt_use(census);
		return;
	}
	if (process.is_own)
		census->job_use = JOB_USE_YES;
	else if (was_counted)
		g_array_append_val(presence->recent, process);
	if (!keep(census, &process, process.is_own || was_counted)) {
		census->is_complete = false;
		presence->is_lacking[PERIOD_WHOLE] = true;
	}
}

static void note_no_list(const struct device *device, int error)
{
	add_note(device->measure->run->notes,
		 "whose work is counted is not known: the lists of processes in %s: %s%s",
		 gpu_status_dir(), g_strerror(error),
		 error == ENOENT ? "; a container must mount that folder" : "");
}

static void follow_job(struct device *device, struct run_span outer)
{
	const struct gpu_processes *processes = &device->presence->reader.processes;
	struct run_census *census = &device->results->census;
	struct presence *presence = device->presence;

	if (!census->processes) {
		census->processes = g_array_new(false, false, sizeof(struct run_process));
		census->is_complete = !presence->was_read;
		census->job_use = presence->was_read ? JOB_USE_UNKNOWN : JOB_USE_NO;
		presence->is_lacking[PERIOD_WHOLE] = presence->was_read;
	}
	if (is_in_container(device))
		add_note(
			device->measure->run->notes,
			"in a PID namespace, the command's processes cannot be told from others; give the container the host's, as with --pid=host");

	presence->is_lacking[PERIOD_WHOLE] |= presence->is_lacking[PERIOD_RECENT];
	if (presence->is_lacking[PERIOD_RECENT])
		doubt_use(census);
	g_array_set_size(presence->recent, 0);
	for_each_gpu_process(const struct gpu_process, process, processes)
		if (process->to_ns >= device->measure->job->begun_ns)
			take_process(device, process, outer);
}

static int by_number(const void *a, const void *b)
{
	return (*(const uint32_t *)a > *(const uint32_t *)b) -
	       (*(const uint32_t *)a < *(const uint32_t *)b);
}

static void find_slurm_jobs(struct device *device, bool is_known)
{
	g_autoptr(GArray) jobs = g_array_new(false, false, sizeof(uint32_t));
	g_autoptr(GPtrArray) processes = presence_list(device);
	GString *text = g_string_new(NULL);
	uint32_t last = 0;

	for_each_item(const struct gpu_process, process, processes)
		g_array_append_val(jobs, process->lineage.slurm_job);
	g_array_sort(jobs, by_number);
	for_each_element(const uint32_t, job, jobs) {
		if (*job != last)
			g_string_append_printf(text, "%s%u", last ? "," : "", *job);
		last = *job;
	}
	if (!is_known)
		g_string_append(text, last ? ",unknown" : "unknown");
	g_free(device->results->slurm_jobs);
	device->results->slurm_jobs = g_string_free(text, !text->len);
}

/* The daemon's list names each process's Slurm job, but the kernel knows nothing of Slurm. */
static void look_up_slurm_jobs(struct presence *presence)
{
	struct gpu_processes *processes = &presence->reader.processes;

	for (unsigned int i = 0; i < processes->count; i++) {
		struct lineage *lineage = &processes->list[i].lineage;
		unsigned int known = i;

		/* Entries only ever move towards the start. */
		while (known < GPU_MAX_PROCESSES && presence->slurm_jobs[known].seen_ns &&
		       presence->slurm_jobs[known].seen_ns < lineage->seen_ns)
			known++;
		if (known < GPU_MAX_PROCESSES &&
		    presence->slurm_jobs[known].seen_ns == lineage->seen_ns)
			lineage->slurm_job = presence->slurm_jobs[known].id;
		else
			lineage->slurm_job = slurm_job_of(processes->list[i].pid,
							  lineage->ancestors,
							  PROCESS_MAX_ANCESTORS);
		presence->slurm_jobs[i].seen_ns = lineage->seen_ns;
		presence->slurm_jobs[i].id = lineage->slurm_job;
	}
}

void presence_read(struct device *device, uint64_t begun_ns, struct run_span outer)
{
	struct presence *presence = device->presence;
	int error = -process_reader_update(&presence->reader, device->gpu->pci_address);

	if (presence->reader.is_live)
		look_up_slurm_jobs(presence);
	presence->since_ns = outer.from_ns;
	/* A GPU that gives no sample may have no daemon to keep its list. */
	presence->is_lacking[PERIOD_RECENT] = presence->reader.processes.known_ns > begun_ns ||
					      device->plan->sync_error;
	if (device->measure->job && error && !device->results->census.processes &&
	    !device->plan->sync_error)
		note_no_list(device, error);
	else if (device->measure->job)
		follow_job(device, outer);
	if (device->measure->options->slurm_jobs)
		find_slurm_jobs(device, !presence->is_lacking[PERIOD_RECENT]);
	presence->was_read = true;
}

GPtrArray *presence_list(const struct device *device)
{
	g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
	const struct presence *presence = device->presence;
	GPtrArray *list = g_ptr_array_new();

	for_each_gpu_process(const struct gpu_process, process, &presence->reader.processes)
		if (process->certain && process->to_ns >= presence->since_ns &&
		    g_hash_table_add(seen, GINT_TO_POINTER(process->pid)))
			g_ptr_array_add(list, (void *)process);
	return list;
}

static uint32_t partitions_of(const struct spec *spec, unsigned int nr_partitions)
{
	unsigned int xccs = spec->pmu->shape.xccs;
	uint32_t partitions = 0;

	if (nr_partitions <= 1 || xccs % nr_partitions)
		return ALL_PARTITIONS;
	for (unsigned int xcc = 0; xcc < xccs; xcc++)
		if (spec_selects_xcc(spec, xcc))
			partitions |= 1U << xcc / (xccs / nr_partitions);
	return partitions;
}

const char *presence_others(const struct device *device, const struct spec *spec,
			    enum period period)
{
	const struct presence *presence = device->presence;
	const GArray *processes = period == PERIOD_WHOLE ? device->results->census.processes :
							   presence->recent;
	uint32_t partitions = partitions_of(spec, presence->reader.processes.nr_partitions);
	GString *text = g_string_truncate(presence->text, 0);
	g_autoptr(GHashTable) named = NULL;
	char name[PROCESS_TEXT_SIZE];

	if (!device->results->census.processes)
		return NULL;
	named = g_hash_table_new(NULL, NULL);
	for_each_element(const struct run_process, process, processes)
		if (!process->is_own && process->partitions & partitions &&
		    g_hash_table_add(named, GINT_TO_POINTER(process->pid)) &&
		    g_hash_table_size(named) <= MAX_NAMED)
			g_string_append_printf(text, "%s%s", text->len ? ", " : "",
					       process_text(process->name, process->pid, name));
	if (g_hash_table_size(named) > MAX_NAMED)
		g_string_append_printf(text, ", %u more", g_hash_table_size(named) - MAX_NAMED);
	if (presence->is_lacking[period])
		g_string_append_printf(text, "%s" UNKNOWN_PROCESSES, text->len ? ", " : "");
	return text->len ? text->str : NULL;
}

/* Says how to count the command's part of a GPU whose other partitions have other users. */
static void note_partitions(const struct device *device)
{
	unsigned int count = device->presence->reader.processes.nr_partitions;
	unsigned int xccs = device->gpu->pmus[0].shape.xccs;
	g_autoptr(GString) numbers = g_string_new(NULL);
	uint32_t own = 0, others = 0, mask = 0;

	for_each_element(const struct run_process, process, device->results->census.processes)
		*(process->is_own ? &own : &others) |= process->partitions;
	if (!own || !others || own & others || xccs % count)
		return;
	for (unsigned int i = 0; i < count; i++) {
		if (!(own & 1U << i))
			continue;
		g_string_append_printf(numbers, "%s%u", numbers->len ? ", " : "", i);
		mask |= ((1U << xccs / count) - 1) << i * (xccs / count);
	}
	add_note(
		device->measure->run->notes,
		"GPU %u: the command had partition %s of %u to itself; an event with the term xcc_mask=%#x counts only there",
		device->gpu->number, numbers->str, count, mask);
}

void measure_finish_job(struct measure *measure)
{
	struct run *run = measure->run;

	for_each_item(const struct device, device, measure->devices)
		if (device->results->census.processes)
			note_partitions(device);
	if (!gpus_are_job(measure->options->gpus))
		return;
	for (unsigned int i = measure->devices->len; i--;) {
		const struct device *device = measure->devices->pdata[i];
		const struct run_gpu *gpu = device->results;

		if (gpu->census.job_use == JOB_USE_UNKNOWN)
			add_note(run->notes,
				 "-g job: whether the command used GPU %u is not known; it is %s",
				 gpu->number, run_job_may_use(gpu) ? "shown" : "left out");
		if (!run_job_may_use(gpu))
			measure_remove_device(measure, i);
	}
	if (!measure->devices->len)
		add_note(run->notes, "-g job: the command used no GPU, so there are no values");
}
