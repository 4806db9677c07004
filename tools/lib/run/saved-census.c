// SPDX-License-Identifier: GPL-2.0-only OR MIT
/* Writes and reads who was on a GPU, and when it was counted; see saved-runs.rst. */
#include <stdlib.h>

#include "saved-run.h"

#define MAX_PARTITIONS 32

/* Adds the times to @json and returns it. */
static json_t *with_span(json_t *json, struct run_span span)
{
	json_object_set_new(json, "from_ns", json_integer(span.from_ns));
	json_object_set_new(json, "to_ns",
			    span.to_ns == RUN_NOT_ENDED ? json_null() : json_integer(span.to_ns));
	return json;
}

json_t *pack_counted(const struct run *run)
{
	json_t *list = run->counted->len ? json_array() : NULL;

	for_each_element(const struct run_span, span, run->counted)
		json_array_append_new(list, with_span(json_object(), *span));
	return list;
}

static json_t *pack_process(const struct run_process *process)
{
	json_t *partitions = json_array();

	for (unsigned int i = 0; i < MAX_PARTITIONS; i++)
		if (process->partitions & 1U << i)
			json_array_append_new(partitions, json_integer(i));
	return with_span(json_pack("{si so sb so* so}", "pid", process->pid, "command",
				   valid_string(process->name), "own", process->is_own, "slurm_job",
				   process->slurm_job ? json_integer(process->slurm_job) : NULL,
				   "partitions", partitions),
			 process->span);
}

json_t *pack_census(const struct run_census *census)
{
	json_t *processes;

	if (!census->processes)
		return NULL;
	processes = json_array();
	for_each_element(const struct run_process, process, census->processes)
		json_array_append_new(processes, pack_process(process));
	return json_pack("{so sb so}", "used",
			 census->job_use == JOB_USE_UNKNOWN ?
				 json_null() :
				 json_boolean(census->job_use == JOB_USE_YES),
			 "complete", census->is_complete, "processes", processes);
}

char *run_census_json(const struct run_gpu *gpu)
{
	g_autoptr(json_t) json = pack_census(&gpu->census);
	char *text, *copy;

	if (!json)
		return NULL;
	json_object_set_new(json, "host", valid_string(gpu->run->host));
	json_object_set_new(json, "boot_id", valid_string(gpu->run->boot_id));
	json_object_set_new(json, "pci_address", valid_string(run_property(gpu, "pci_address")));
	json_object_set_new(json, "counted", pack_counted(gpu->run));
	text = json_dumps(json, 0);
	copy = g_strdup(text);
	free(text);
	return copy;
}

static bool read_span(struct saved_reader *reader, json_t *json, struct run_span *span)
{
	json_int_t from, to = G_MAXINT64;
	json_t *end;

	if (!saved_unpack(reader, json, "{sI so}", "from_ns", &from, "to_ns", &end) ||
	    !(json_is_null(end) || saved_unpack(reader, end, "I", &to)) ||
	    !saved_check(reader, "from_ns", from, 0, to))
		return false;
	*span = (struct run_span){ from, json_is_null(end) ? RUN_NOT_ENDED : (uint64_t)to };
	return true;
}

bool saved_read_counted(struct saved_reader *reader, json_t *list)
{
	struct run_span span;
	json_t *json;
	size_t i;

	json_array_foreach(list, i, json) {
		if (!read_span(reader, json, &span))
			return false;
		g_array_append_val(reader->run->counted, span);
	}
	return true;
}

static bool read_process(struct saved_reader *reader, json_t *json, GArray *processes)
{
	struct run_process process = {};
	json_t *partitions = NULL, *number;
	json_int_t pid, job = 0;
	const char *name;
	int is_own;
	size_t i;

	if (!saved_unpack(reader, json, "{sI ss sb s?I s?o}", "pid", &pid, "command", &name, "own",
			  &is_own, "slurm_job", &job, "partitions", &partitions) ||
	    !saved_check(reader, "pid", pid, 1, G_MAXINT) ||
	    !saved_check(reader, "slurm_job", job, 0, G_MAXUINT32) ||
	    !read_span(reader, json, &process.span))
		return false;
	json_array_foreach(partitions, i, number) {
		json_int_t partition;

		if (!saved_unpack(reader, number, "I", &partition) ||
		    !saved_check(reader, "a partition", partition, 0, MAX_PARTITIONS - 1))
			return false;
		process.partitions |= 1U << partition;
	}
	process.pid = pid;
	process.name = run_string(reader->run, name);
	process.is_own = is_own;
	process.slurm_job = job;
	g_array_append_val(processes, process);
	return true;
}

bool saved_read_census(struct saved_reader *reader, struct run_census *census, json_t *json)
{
	json_t *used, *processes, *process;
	int is_complete, is_used = 0;
	size_t i;

	if (!json)
		return true;
	if (!saved_unpack(reader, json, "{so sb so}", "used", &used, "complete", &is_complete,
			  "processes", &processes) ||
	    !(json_is_null(used) || saved_unpack(reader, used, "b", &is_used)) ||
	    !saved_unpack(reader, processes, "[]") ||
	    !saved_check(reader, "the number of processes", json_array_size(processes), 0,
			 RUN_MAX_PROCESSES))
		return false;
	census->job_use = json_is_null(used) ? JOB_USE_UNKNOWN : is_used ? JOB_USE_YES : JOB_USE_NO;
	census->is_complete = is_complete;
	census->processes = g_array_new(false, false, sizeof(struct run_process));
	json_array_foreach(processes, i, process)
		if (!read_process(reader, process, census->processes))
			return false;
	return true;
}
