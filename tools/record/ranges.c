// SPDX-License-Identifier: GPL-2.0-only OR MIT
/*
 * ROCTx does not go through ROCr, so the library is preloaded and has these functions itself.
 * ROCTx's other spellings, such as roctxRangePush(), are macros for them.
 */
#include <dlfcn.h>
#include <link.h>
#include <pthread.h>
#include <stdlib.h>
#include <string.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "ranges.h"
#include "runtime.h"
#include "tool.h"

#define MAX_DEPTH   128
#define MAX_STARTED 64
/* Ends a region that is too long or too deep. */
#define ELLIPSIS    "..."

static struct {
	typeof(roctxRangePushA) *push;
	typeof(roctxRangePop) *pop;
	typeof(roctxRangeStartA) *start;
	typeof(roctxRangeStop) *stop;
} real;

static __thread struct {
	uint32_t tid;
	bool has_used_roctx;
	unsigned int depth;
	struct {
		/* How many ranges the process had started before it. */
		uint64_t nr_starts;
		/* Of its name in @names. */
		size_t end;
	} levels[MAX_DEPTH];
	char names[RECORD_MAX_REGION];
} thread;

/* The ranges of the whole process, oldest first. */
static struct {
	pthread_mutex_t lock;
	uint64_t nr_starts;
	unsigned int count;
	struct started {
		uint64_t id;
		uint64_t serial;
		char name[RECORD_MAX_REGION];
	} ranges[MAX_STARTED];
} process;

static bool is_recording, launches_are_deferred;

static void after_fork(void)
{
	pthread_mutex_init(&process.lock, NULL);
	thread.tid = 0;
}

static void find_real(void *library)
{
	void *push = dlsym(library, "roctxRangePushA");

	if (!push || push == roctxRangePushA)
		return;
	real.push = push;
	real.pop = dlsym(library, "roctxRangePop");
	real.start = dlsym(library, "roctxRangeStartA");
	real.stop = dlsym(library, "roctxRangeStop");
}

/* Replaces the part of a file name that @data points to by the path of a library that has it. */
static int match_library(struct dl_phdr_info *info, size_t size, void *data)
{
	const char **name = data;

	(void)size;
	if (!strstr(basename(info->dlpi_name), *name))
		return 0;
	*name = info->dlpi_name;
	return 1;
}

static const char *find_library(const char *name)
{
	return dl_iterate_phdr(match_library, &name) ? name : NULL;
}

static void set_up_once(void)
{
	static const char *const libraries[] = { "libroctx64", "librocprofiler-sdk-roctx" };

	find_real(RTLD_NEXT);
	/* That does not look at what a plug-in has brought, such as a module of Python's. */
	for (size_t i = 0; !real.push && i < sizeof(libraries) / sizeof(*libraries); i++) {
		const char *path = find_library(libraries[i]);
		void *library = path ? dlopen(path, RTLD_LAZY | RTLD_NOLOAD) : NULL;

		if (library)
			find_real(library);
	}
	dlerror();
	is_recording = secure_getenv(RECORD_SOCKET);
}

static void set_up(void)
{
	static pthread_once_t once = PTHREAD_ONCE_INIT;

	pthread_once(&once, set_up_once);
	thread.has_used_roctx = true;
}

static void watch_forks_once(void)
{
	pthread_atfork(NULL, NULL, after_fork);
}

static void watch_forks(void)
{
	static pthread_once_t once = PTHREAD_ONCE_INIT;

	pthread_once(&once, watch_forks_once);
}

static size_t level_start(unsigned int level)
{
	return level ? thread.levels[level - 1].end : 0;
}

EXPORT int roctxRangePushA(const char *name)
{
	unsigned int level = thread.depth++;

	set_up();
	if (is_recording && level < MAX_DEPTH) {
		size_t start = level_start(level);
		size_t length = name ? strnlen(name, sizeof(thread.names) - start) : 0;

		memcpy(thread.names + start, name ?: "", length);
		thread.levels[level].end = start + length;
		thread.levels[level].nr_starts = __atomic_load_n(&process.nr_starts,
								 __ATOMIC_RELAXED);
	}
	return real.push ? real.push(name) : (int)level;
}

EXPORT int roctxRangePop(void)
{
	int level = thread.depth ? (int)--thread.depth : -1;

	set_up();
	return real.pop ? real.pop() : level;
}

EXPORT uint64_t roctxRangeStartA(const char *name)
{
	uint64_t id, serial;

	set_up();
	watch_forks();
	id = real.start ? real.start(name) : 0;

	pthread_mutex_lock(&process.lock);
	serial = __atomic_add_fetch(&process.nr_starts, 1, __ATOMIC_RELAXED);
	if (!real.start)
		id = serial;
	if (is_recording && process.count < MAX_STARTED) {
		struct started *range = &process.ranges[process.count];
		size_t length = name ? strnlen(name, sizeof(range->name)) : 0;

		range->id = id;
		range->serial = serial;
		memcpy(range->name, name ?: "", length);
		if (length < sizeof(range->name))
			range->name[length] = 0;
		__atomic_store_n(&process.count, process.count + 1, __ATOMIC_RELAXED);
	}
	pthread_mutex_unlock(&process.lock);
	return id;
}

EXPORT void roctxRangeStop(uint64_t id)
{
	set_up();
	watch_forks();
	pthread_mutex_lock(&process.lock);
	for (unsigned int i = process.count; i--;) {
		if (process.ranges[i].id != id)
			continue;
		__atomic_store_n(&process.count, process.count - 1, __ATOMIC_RELAXED);
		memmove(&process.ranges[i], &process.ranges[i + 1],
			(process.count - i) * sizeof(*process.ranges));
		break;
	}
	pthread_mutex_unlock(&process.lock);
	if (real.stop)
		real.stop(id);
}

void ranges_check_runtimes(void)
{
	const char *direct = getenv("AMD_DIRECT_DISPATCH");

	watch_forks();
	if (find_library("libamdocl") || (direct && strcmp(direct, "true") && !atoi(direct)))
		__atomic_store_n(&launches_are_deferred, true, __ATOMIC_RELAXED);
}

/* A runtime's own thread launches a kernel some time after the call, when other ranges are open. */
static bool may_be_the_runtimes(void)
{
	return __atomic_load_n(&launches_are_deferred, __ATOMIC_RELAXED) &&
	       !thread.has_used_roctx && thread.tid != (uint32_t)getpid();
}

/* @used stops at RECORD_MAX_REGION, which is too long. */
static void append(char *region, size_t *used, const char *name, size_t length)
{
	if (length && *used && *used < RECORD_MAX_REGION)
		region[(*used)++] = '/';
	if (length > RECORD_MAX_REGION - *used)
		length = RECORD_MAX_REGION - *used;
	memcpy(region + *used, name, length);
	*used += length;
}

/* Merges the thread's ranges with @nr_started of the process's, in the order of their starts. */
static size_t join(char *region, unsigned int nr_started)
{
	unsigned int depth = thread.depth < MAX_DEPTH ? thread.depth : MAX_DEPTH, level = 0;
	const struct started *range = process.ranges, *end = range + nr_started;
	size_t used = 0;

	while (level < depth || range < end) {
		if (range < end &&
		    (level == depth || range->serial <= thread.levels[level].nr_starts)) {
			append(region, &used, range->name,
			       strnlen(range->name, sizeof(range->name)));
			range++;
		} else {
			append(region, &used, thread.names + level_start(level),
			       thread.levels[level].end - level_start(level));
			level++;
		}
	}
	if (thread.depth > MAX_DEPTH)
		append(region, &used, ELLIPSIS, strlen(ELLIPSIS));
	if (used == RECORD_MAX_REGION) {
		/* Not within a character of UTF-8. */
		used -= sizeof(ELLIPSIS);
		while (used && (region[used] & 0xc0) == 0x80)
			used--;
		used = stpcpy(region + used, ELLIPSIS) - region;
	}
	region[used] = 0;
	return used;
}

size_t ranges_describe(struct origin *origin)
{
	unsigned int nr_started = __atomic_load_n(&process.count, __ATOMIC_RELAXED);
	size_t length;

	if (!thread.tid)
		thread.tid = syscall(SYS_gettid);
	origin->tid = thread.tid;
	if (nr_started == MAX_STARTED)
		tool_note(
			"too many ranges of roctxRangeStart() are open; further ones label nothing");

	if (nr_started && !may_be_the_runtimes()) {
		pthread_mutex_lock(&process.lock);
		length = join(origin->region, process.count);
		pthread_mutex_unlock(&process.lock);
	} else {
		length = join(origin->region, 0);
	}
	return offsetof(struct origin, region) + length + 1;
}
