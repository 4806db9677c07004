// SPDX-License-Identifier: GPL-2.0-only OR MIT
/* A recording's counts and GPUs, in the files that rocprofv3 writes. */
#include <csv.h>
#include <inttypes.h>
#include <string.h>
#include <sys/param.h>
#include <util/stream.h>

#include "fields.h"
#include "recording-files.h"

#define LDS_BLOCK 512

static const char *const headings[] = {
	"Correlation_Id", "Dispatch_Id",   "Agent_Id",	      "Queue_Id",	  "Process_Id",
	"Thread_Id",	  "Grid_Size",	   "Kernel_Id",	      "Kernel_Name",	  "Workgroup_Size",
	"LDS_Block_Size", "Scratch_Size",  "VGPR_Count",      "Accum_VGPR_Count", "SGPR_Count",
	"Counter_Name",	  "Counter_Value", "Start_Timestamp", "End_Timestamp",
};

/* The properties that rocprofv3 has too. The others follow them under our names. */
static const struct {
	const char *heading;
	const char *property;
} agent_columns[] = {
	{ "Cu_Count", "cu_per_gpu" },
	{ "Simd_Per_Cu", "simd_per_cu" },
	{ "Max_Waves_Per_Cu", "max_waves_per_cu" },
	{ "Wave_Front_Size", "wave_size" },
	{ "Num_Xcc", "num_xcd" },
	{ "Num_Shader_Banks", "se_per_gpu" },
	{ "Max_Engine_Clk_Fcompute", "max_sclk" },
	{ "Name", "gpu_arch" },
};

/* @kernels has the quoted name of each id. */
struct counter_csv {
	struct stream stream;
	GHashTable *kernels;
};

char *counter_csv_quote(const char *text)
{
	g_autofree char *line = printable(text), *safe = spreadsheet_text(line);
	size_t size = csv_write(NULL, 0, safe, strlen(safe));
	char *quoted = g_malloc0(size + 1);

	csv_write(quoted, size, safe, strlen(safe));
	return quoted;
}

static void put_field(FILE *file, const char *text)
{
	g_autofree char *quoted = counter_csv_quote(text);

	fprintf(file, ",%s", *text && !text[strspn(text, G_CSET_DIGITS)] ? text : quoted);
}

static bool write_agents(const char *folder, const struct run *run, GError **error)
{
	g_autoptr(GPtrArray) properties = string_list_new();
	struct stream stream = {};

	if (!stream_open(&stream, folder, "agent_info.csv", error)) {
		stream_close(&stream, NULL);
		return false;
	}
	fputs("\"Node_Id\",\"Logical_Node_Id\",\"Agent_Type\"", stream.file);
	for (size_t i = 0; i < ARRAY_SIZE(agent_columns); i++) {
		add_note(properties, "%s", agent_columns[i].property);
		put_field(stream.file, agent_columns[i].heading);
	}
	for_each_item(const struct run_gpu, gpu, run->gpus)
		for_each_item(const struct run_property, property, gpu->properties)
			if (add_note(properties, "%s", property->name))
				put_field(stream.file, property->name);
	for_each_item(const struct run_gpu, gpu, run->gpus) {
		fprintf(stream.file, "\n%u,%u,\"GPU\"", gpu->number, gpu->number);
		for_each_item(const char, name, properties)
			put_field(stream.file, run_property(gpu, name) ?: "");
	}
	putc('\n', stream.file);
	return stream_close(&stream, error);
}

struct counter_csv *counter_csv_open(const char *folder, const struct run *run, GError **error)
{
	struct counter_csv *csv = g_new0(struct counter_csv, 1);

	csv->kernels = g_hash_table_new_full(NULL, NULL, NULL, g_free);
	if (write_agents(folder, run, error) &&
	    stream_open(&csv->stream, folder, "counter_collection.csv", error)) {
		for (size_t i = 0; i < ARRAY_SIZE(headings); i++)
			fprintf(csv->stream.file, "\"%s\"%c", headings[i],
				i + 1 < ARRAY_SIZE(headings) ? ',' : '\n');
		if (counter_csv_flush(csv, error))
			return csv;
	}
	counter_csv_close(csv, NULL);
	return NULL;
}

static const char *name_of(struct counter_csv *csv, const struct kernel *kernel)
{
	char *name = g_hash_table_lookup(csv->kernels, GUINT_TO_POINTER(kernel->id));

	if (!name) {
		name = counter_csv_quote(kernel->name);
		g_hash_table_insert(csv->kernels, GUINT_TO_POINTER(kernel->id), name);
	}
	return name;
}

void counter_csv_add(struct counter_csv *csv, const struct dispatch *dispatch, const char *name,
		     const struct dispatch_count *count)
{
	double number = count->is_metric ? count->number : count->count;
	const struct kernel *kernel = dispatch->kernel;
	bool has_times = dispatch_has_times(dispatch);
	FILE *file = csv->stream.file;

	fprintf(file, "%" PRIu64 ",%" PRIu64 ",\"Agent %u\",%u,%d,%d,%" PRIu64 ",%u,%s,",
		dispatch->index + 1, dispatch->serial, dispatch->gpu->number, dispatch->queue,
		dispatch->pid, dispatch->tid, work_items(dispatch->grid), kernel->id,
		name_of(csv, kernel));
	fprintf(file, "%" PRIu64 ",%u,%u,%u,%u,%u,%s,", work_items(dispatch->workgroup),
		roundup(kernel->static_lds, LDS_BLOCK), dispatch->scratch, kernel->vgprs,
		kernel->accum_vgprs, kernel->sgprs, name);
	if (number < 1)
		fprintf(file, "%.8e", number);
	else if (count->is_metric)
		fprintf(file, "%.6f", number);
	else
		fprintf(file, "%" PRIu64 ".000000", count->count);
	fprintf(file, ",%" PRIu64 ",%" PRIu64 "\n", has_times ? dispatch->start_ns : 0,
		has_times ? dispatch->end_ns : 0);
}

bool counter_csv_flush(struct counter_csv *csv, GError **error)
{
	return stream_flush(&csv->stream, error);
}

bool counter_csv_close(struct counter_csv *csv, GError **error)
{
	bool ok;

	if (!csv)
		return true;
	ok = stream_close(&csv->stream, error);
	g_hash_table_unref(csv->kernels);
	g_free(csv);
	return ok;
}
