// SPDX-License-Identifier: GPL-2.0-only OR MIT
/*
 * A recording as a perf.data: a sample for each dispatch and event, whose period is the count.
 * The format is in the kernel's tools/perf/Documentation/perf.data-file-format.txt.
 *
 * perf looks for the table of its features right after the records, so each row overwrites the
 * table and ends with a new one. The features themselves come before the records.
 */
#include <linux/perf_event.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/param.h>
#include <sys/utsname.h>
#include <unistd.h>
#include <util/stream.h>

#include "recording-files.h"

#define MAGIC		    0x32454c4946524550ULL
#define RECORD_EVENT_UPDATE 78
#define UPDATE_NAME	    2
#define ATTR_SIZE	    PERF_ATTR_SIZE_VER3
#define COMM_SIZE	    16
#define MAX_NAME	    4095
#define NR_ANNOUNCED	    509

/* In the order of their bits. */
enum {
	ARCH,
	CPUS,
	EVENT_NAMES,
	NR_FEATURES
};
#define FEATURE_BITS (1 << 6 | 1 << 7 | 1 << 12)

struct section {
	uint64_t offset;
	uint64_t size;
};

struct file_header {
	uint64_t magic;
	uint64_t size;
	uint64_t attr_size;
	struct section attrs;
	struct section data;
	struct section event_types;
	uint64_t features[4];
};

/* What follows each of the kernel's records but a sample. */
struct sample_id {
	uint32_t pid;
	uint32_t tid;
	uint64_t time;
	uint64_t id;
};

/* The file says that @tid has @comm from @time on, and that its process has @kernel mapped. */
struct announcement {
	int pid;
	int tid;
	unsigned int kernel;
	uint64_t time;
	char comm[COMM_SIZE];
};

/**
 * struct perf_data - the open file
 * @stream: the file, at the end of its records
 * @folder: where it is
 * @header: as it is written once a row is whole
 * @features: the table after the records
 * @codes: the struct kernel_code of each kernel's id
 * @announced: the latest for each hash. What it has forgotten is only written again.
 * @address: of the current dispatch's kernel
 */
struct perf_data {
	struct stream stream;
	char *folder;
	struct file_header header;
	struct section features[NR_FEATURES];
	GHashTable *codes;
	struct announcement announced[NR_ANNOUNCED];
	uint64_t address;
};

#define put(file, type, ...) fwrite(&(type){ __VA_ARGS__ }, sizeof(type), 1, file)

static size_t padded_size(const char *text)
{
	return roundup(MIN(strlen(text), MAX_NAME) + 1, sizeof(uint64_t));
}

static void put_padded(FILE *file, const char *text)
{
	for (size_t i = fwrite(text, 1, MIN(strlen(text), MAX_NAME), file); i < padded_size(text);
	     i++)
		putc('\0', file);
}

static void put_string(FILE *file, const char *text)
{
	put(file, uint32_t, padded_size(text));
	put_padded(file, text);
}

/* Without exclude_kernel, perf warns that it has no symbols of the kernel. */
static void put_attr(FILE *file, unsigned int event)
{
	struct perf_event_attr attr = {
		.type = PERF_TYPE_RAW,
		.size = ATTR_SIZE,
		.config = event,
		.sample_period = 1,
		.sample_type = PERF_SAMPLE_IDENTIFIER | PERF_SAMPLE_IP | PERF_SAMPLE_TID |
			       PERF_SAMPLE_TIME | PERF_SAMPLE_PERIOD,
		.exclude_kernel = true,
		.exclude_hv = true,
		.sample_id_all = true,
	};

	fwrite(&attr, ATTR_SIZE, 1, file);
}

static void begin_section(FILE *file, struct section *section)
{
	while (ftello(file) % sizeof(uint64_t) && ftello(file) > 0)
		putc('\0', file);
	section->offset = ftello(file);
}

static void end_section(FILE *file, struct section *section)
{
	section->size = ftello(file) - section->offset;
}

/* The id of an event is one more than its index. */
static void write_attrs(struct perf_data *perf, const GPtrArray *events)
{
	FILE *file = perf->stream.file;

	for (unsigned int i = 0; i < events->len; i++)
		put(file, uint64_t, i + 1);
	begin_section(file, &perf->header.attrs);
	for (unsigned int i = 0; i < events->len; i++) {
		put_attr(file, i);
		put(file, struct section, sizeof(perf->header) + i * sizeof(uint64_t),
		    sizeof(uint64_t));
	}
	end_section(file, &perf->header.attrs);
}

static void write_features(struct perf_data *perf, const GPtrArray *events)
{
	FILE *file = perf->stream.file;
	struct utsname system;

	uname(&system);
	begin_section(file, &perf->features[ARCH]);
	put_string(file, system.machine);
	end_section(file, &perf->features[ARCH]);

	begin_section(file, &perf->features[CPUS]);
	put(file, uint32_t, sysconf(_SC_NPROCESSORS_CONF));
	put(file, uint32_t, sysconf(_SC_NPROCESSORS_ONLN));
	end_section(file, &perf->features[CPUS]);

	begin_section(file, &perf->features[EVENT_NAMES]);
	put(file, uint32_t, events->len);
	put(file, uint32_t, ATTR_SIZE);
	for (unsigned int i = 0; i < events->len; i++) {
		put_attr(file, i);
		put(file, uint32_t, 1);
		put_string(file, events->pdata[i]);
		put(file, uint64_t, i + 1);
	}
	end_section(file, &perf->features[EVENT_NAMES]);
}

static void begin_record(FILE *file, unsigned int type, size_t size)
{
	put(file, struct perf_event_header, type, PERF_RECORD_MISC_USER,
	    sizeof(struct perf_event_header) + size);
}

/* These name the events even while the features are off, and perf warns of a file with no record. */
static void write_names(FILE *file, const GPtrArray *events)
{
	for (unsigned int i = 0; i < events->len; i++) {
		begin_record(file, RECORD_EVENT_UPDATE,
			     2 * sizeof(uint64_t) + padded_size(events->pdata[i]));
		put(file, uint64_t, UPDATE_NAME);
		put(file, uint64_t, i + 1);
		put_padded(file, events->pdata[i]);
	}
}

static void free_code(void *code)
{
	g_free(((struct kernel_code *)code)->path);
	g_free(code);
}

struct perf_data *perf_data_open(const char *folder, const GPtrArray *events, GError **error)
{
	struct perf_data *perf = g_new0(struct perf_data, 1);
	g_autoptr(GPtrArray) some = g_ptr_array_new();

	/* perf refuses a file without events. */
	g_ptr_array_add(some, "none");
	events = events->len ? events : some;
	perf->folder = g_strdup(folder);
	perf->codes = g_hash_table_new_full(NULL, NULL, NULL, free_code);
	perf->header = (struct file_header){ .magic = MAGIC,
					     .size = sizeof(perf->header),
					     .attr_size = ATTR_SIZE + sizeof(struct section) };
	if (stream_open(&perf->stream, folder, "perf.data", error)) {
		fwrite(&perf->header, sizeof(perf->header), 1, perf->stream.file);
		write_attrs(perf, events);
		write_features(perf, events);
		begin_section(perf->stream.file, &perf->header.data);
		write_names(perf->stream.file, events);
		if (perf_data_flush(perf, error))
			return perf;
	}
	perf_data_close(perf, NULL);
	return NULL;
}

/* Each kernel has 4 GiB of addresses for its segment, the same in all processes. */
static uint64_t base_of(const struct kernel *kernel)
{
	return (uint64_t)kernel->id << 32;
}

static void announce(FILE *file, const struct announcement *new, const struct kernel *kernel,
		     const struct kernel_code *code)
{
	struct sample_id id = { new->pid, new->tid, new->time, 1 };
	struct {
		uint32_t pid, tid;
		uint64_t address, size, offset;
		uint32_t major, minor;
		uint64_t inode, generation;
		uint32_t protection, flags;
	} map = { new->pid,
		  new->pid,
		  base_of(kernel),
		  code->size,
		  code->offset,
		  .protection = PROT_READ | PROT_EXEC,
		  .flags = MAP_PRIVATE };

	begin_record(file, PERF_RECORD_COMM,
		     2 * sizeof(uint32_t) + padded_size(new->comm) + sizeof(id));
	put(file, uint32_t, new->pid);
	put(file, uint32_t, new->tid);
	put_padded(file, new->comm);
	fwrite(&id, sizeof(id), 1, file);

	begin_record(file, PERF_RECORD_MMAP2, sizeof(map) + padded_size(code->path) + sizeof(id));
	fwrite(&map, sizeof(map), 1, file);
	put_padded(file, code->path);
	fwrite(&id, sizeof(id), 1, file);
}

/* perf sorts its records by time, but takes those of time 0 where they stand. */
static uint64_t time_of(const struct dispatch *dispatch)
{
	return dispatch_has_times(dispatch) ? dispatch->start_ns : 0;
}

bool perf_data_begin(struct perf_data *perf, const struct dispatch *dispatch, GError **error)
{
	const struct kernel *kernel = dispatch->kernel;
	struct kernel_code *code = g_hash_table_lookup(perf->codes, GUINT_TO_POINTER(kernel->id));
	struct announcement new = { dispatch->pid, dispatch->tid, kernel->id, time_of(dispatch),
				    "" };
	struct announcement *old = &perf->announced[(new.tid * 31U + new.kernel) % NR_ANNOUNCED];

	if (!code) {
		code = g_new0(struct kernel_code, 1);
		g_hash_table_insert(perf->codes, GUINT_TO_POINTER(kernel->id), code);
		if (!kernel_code_find(code, kernel, perf->folder, error))
			return false;
	}
	g_strlcpy(new.comm, dispatch->command ?: "", sizeof(new.comm));
	if (old->pid != new.pid || old->tid != new.tid || old->kernel != new.kernel ||
	    old->time > new.time || strcmp(old->comm, new.comm)) {
		announce(perf->stream.file, &new, kernel, code);
		*old = new;
	}
	perf->address = base_of(kernel) + code->entry;
	return true;
}

void perf_data_add(struct perf_data *perf, const struct dispatch *dispatch, unsigned int event,
		   uint64_t count)
{
	struct {
		uint64_t id, address;
		uint32_t pid, tid;
		uint64_t time, period;
	} sample = { event + 1,	    perf->address,     dispatch->pid,
		     dispatch->tid, time_of(dispatch), count };

	begin_record(perf->stream.file, PERF_RECORD_SAMPLE, sizeof(sample));
	fwrite(&sample, sizeof(sample), 1, perf->stream.file);
}

static bool write_header(struct perf_data *perf, uint64_t features, GError **error)
{
	perf->header.features[0] = features;
	return stream_write_at(&perf->stream, &perf->header, sizeof(perf->header), 0, error);
}

/* The file is valid after each write, so the features are off while their table moves. */
bool perf_data_flush(struct perf_data *perf, GError **error)
{
	struct section *data = &perf->header.data;

	if (!write_header(perf, 0, error) || !stream_flush(&perf->stream, error))
		return false;
	end_section(perf->stream.file, data);
	return stream_write_at(&perf->stream, perf->features, sizeof(perf->features),
			       data->offset + data->size, error) &&
	       write_header(perf, FEATURE_BITS, error);
}

bool perf_data_close(struct perf_data *perf, GError **error)
{
	bool ok;

	if (!perf)
		return true;
	ok = stream_close(&perf->stream, error);
	g_hash_table_unref(perf->codes);
	g_free(perf->folder);
	g_free(perf);
	return ok;
}
