// SPDX-License-Identifier: GPL-2.0-only OR MIT
/*
 * Counts the L2 hits and misses of GPU 0 in one region of a program, with PAPI. It
 * must run with a libpfm4 that has the amdgpu tables.
 *
 *	cc -o count-region-papi count-region-papi.c -lpapi
 *	./count-region-papi 'COMMAND BEFORE' 'COMMAND IN THE REGION' 'COMMAND AFTER'
 *
 * The three commands stand for a program's own phases.
 */
#include <err.h>
#include <errno.h>
#include <papi.h>
#include <stdio.h>
#include <stdlib.h>

#define SYNC_FILE "/sys/bus/event_source/devices/amdgpu_tcc_0/sync"

#define TRY(call)                                                      \
	do {                                                           \
		int code = (call);                                     \
		if (code < 0)                                          \
			errx(1, "%s: %s", #call, PAPI_strerror(code)); \
	} while (0)

/* Has the GPU sampled now. PAPI reads running events, whose counts are up to a second old. */
static void sync_gpu(void)
{
	FILE *file = fopen(SYNC_FILE, "r");

	/* Where there is no such file, a read waits for a sample by itself. */
	if (!file && errno == ENOENT)
		return;
	if (!file || fgetc(file) == EOF)
		err(1, SYNC_FILE);
	fclose(file);
}

int main(int argc, char **argv)
{
	int events = PAPI_NULL;
	long long counts[2];

	if (argc != 4)
		errx(2, "usage: %s BEFORE REGION AFTER", argv[0]);
	TRY(PAPI_library_init(PAPI_VER_CURRENT));
	TRY(PAPI_create_eventset(&events));
	/* PAPI wants a CPU for a device's events. Any that is online will do. */
	TRY(PAPI_add_named_event(events, "amdgpu_tcc_0::TCC_HIT:cpu=0"));
	TRY(PAPI_add_named_event(events, "amdgpu_tcc_0::TCC_MISS:cpu=0"));

	if (system(argv[1]))
		return 1;
	TRY(PAPI_start(events));
	if (system(argv[2]))
		return 1;
	sync_gpu();
	TRY(PAPI_stop(events, counts));

	printf("%lld L2 hits, %lld misses\n", counts[0], counts[1]);
	return !!system(argv[3]);
}
