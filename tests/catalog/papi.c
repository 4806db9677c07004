// SPDX-License-Identifier: GPL-2.0-only OR MIT
/*
 * test-papi SYNC-FILE EVENT...
 *
 * Prints "ready" once PAPI is counting, and the counts when standard input ends.
 */
#include <err.h>
#include <fcntl.h>
#include <papi.h>
#include <stdio.h>
#include <unistd.h>

static void check(int status, const char *what)
{
	if (status < 0)
		errx(1, "%s: %s", what, PAPI_strerror(status));
}

int main(int argc, char **argv)
{
	long long counts[argc];
	int set = PAPI_NULL;
	char text[16];

	if (argc < 3)
		errx(2, "usage: test-papi SYNC-FILE EVENT...");
	check(PAPI_library_init(PAPI_VER_CURRENT), "PAPI_library_init");
	check(PAPI_create_eventset(&set), "PAPI_create_eventset");
	for (int i = 2; i < argc; i++)
		check(PAPI_add_named_event(set, argv[i]), argv[i]);

	check(PAPI_start(set), "PAPI_start");
	puts("ready");
	fflush(stdout);
	while (getchar() != EOF)
		continue;
	/* PAPI_stop() reads before it disables, and would get the last periodic sample. */
	if (read(open(argv[1], O_RDONLY), text, sizeof(text)) < 0)
		err(1, "%s", argv[1]);
	check(PAPI_stop(set, counts), "PAPI_stop");

	for (int i = 2; i < argc; i++)
		printf("%lld%c", counts[i - 2], i + 1 < argc ? ' ' : '\n');
	return 0;
}
