// SPDX-License-Identifier: GPL-2.0-only OR MIT
/* Looks into the emulated GPUs, and makes them misbehave. */
#include <err.h>
#include <fcntl.h>
#include <glob.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "target.h"

#define MAX_TOTALS 16

static const char usage[] =
	"usage: gpu-ctl [--gpu N] COMMAND      without --gpu, on every GPU\n"
	"  stats [--all]       accesses to counter registers since boot\n"
	"  trace               the recent ones\n"
	"  state               power level, control registers and selects\n"
	"  units               each block's instances, and which are fused off\n"
	"  events              each named event, as BLOCK ID NAME [level]\n"
	"  reset               a GPU reset through amdgpu\n"
	"  hang                queues complete nothing\n"
	"  all-ones            counter registers read as 0xffffffff\n"
	"  slow MS             each submission that uses counters takes MS ms\n"
	"  write-only WHAT     control, selects or all: those registers read as 0\n"
	"  no-clock            a queue reads the GPU's clock as 0\n"
	"  stuck               32-bit counters fill; on gfx11 only a write empties them\n"
	"  desktop             a display runs 1163 waves of its own beside each load\n"
	"  low-vmid            jobs run under the VMID of that display\n"
	"  free-clocks         GRBM_COUNT and TCC_CYCLE run at 1 GHz, as does GRBM_GUI_ACTIVE\n"
	"                      while a queue waits at a barrier or for a kernel\n"
	"  miscount [BLOCK]    counters count about a quarter too much\n"
	"  inflate BLOCK       it counts eight times as much\n"
	"  short BLOCK         it lacks its last slot, whose registers read as 0\n"
	"  silent BLOCK        it counts nothing\n"
	"  dead BLOCK          its last live instance counts nothing\n"
	"  mirror BLOCK        that instance is fused off, and amdgpu is not told\n"
	"  mute BLOCK          the selects of that instance read as 0\n"
	"  full BLOCK          its counters read as full, whatever is written\n"
	"  gated BLOCK         all its events need an open queue\n"
	"  ungated BLOCK       none of them does\n"
	"  ignore WHAT         descriptor or packet: that way to open a queue does nothing\n"
	"                      barrier: it waits for no signal; lanes: a workgroup is one wave\n"
	"  foreign start|stop  another profiler takes the counters, or stops them\n"
	"  lose-state          selects, controls and counts vanish\n"
	"  preset N            every counter jumps to N short of its wrap\n"
	"  clear               ends every fault that lasts\n";

static struct total {
	char name[32];
	unsigned long long value;
} totals[MAX_TOTALS];

/* Adds up lines of NAME=NUMBER pairs. */
static void add_totals(const char *line)
{
	unsigned long long value;
	int used;

	for (struct total *total = totals; total < totals + MAX_TOTALS; total++, line += used) {
		if (sscanf(line, " %31[^=]=%llu%n", total->name, &value, &used) != 2)
			break;
		total->value += value;
	}
}

static void print_totals(void)
{
	for (int i = 0; i < MAX_TOTALS && totals[i].name[0]; i++)
		printf("%s%s=%llu", i ? " " : "", totals[i].name, totals[i].value);
	putchar('\n');
}

/* amdgpu resets a GPU when this file is read. */
static void reset(const struct target *target)
{
	char path[128], ignored[64];
	glob_t cards;
	int fd;

	snprintf(path, sizeof(path), "/sys/bus/pci/devices/%s/drm/card*", target->address);
	if (glob(path, 0, NULL, &cards))
		errx(1, "amdgpu does not drive the GPU at %s", target->address);
	snprintf(path, sizeof(path), "/sys/kernel/debug/dri/%s/amdgpu_gpu_recover",
		 strrchr(cards.gl_pathv[0], '/') + strlen("/card"));
	globfree(&cards);
	fd = open(path, O_RDONLY);
	if (fd < 0 || read(fd, ignored, sizeof(ignored)) < 0)
		err(1, "%s", path);
	close(fd);
}

static void print_events(enum chip_id chip)
{
	for (unsigned int i = 0; i < nr_named_events; i++) {
		const struct named_event *event = &named_events[i];
		int id = event_id(event, chip);

		if (id != NO_EVENT)
			printf("%s %d %s%s\n", block_names[block_of_event(event->name)], id,
			       event->name, event_is_level(event->name) ? " level" : "");
	}
}

static const char *ask(const struct target *target, char **words)
{
	static char text[MAILBOX_MAX_PAGES * MAILBOX_PAGE_SIZE];
	size_t size = strcmp(words[0], "trace") ? 4 * MAILBOX_PAGE_SIZE : sizeof(text);

	snprintf(text, size, "%s%s%s", words[0], words[1] ? " " : "", words[1] ?: "");
	if (target_call(target, false, text, size) != MAILBOX_DONE)
		errx(2, "%s%s", text, usage);
	return text;
}

int main(int argc, char **argv)
{
	struct target targets[MAX_TARGETS];
	unsigned int first = 0, end;
	const char *gpu = NULL;
	bool stats;

	if (argc == 2 && !strcmp(argv[1], "--help"))
		return fputs(usage, stdout) < 0;
	if (argc > 2 && !strcmp(argv[1], "--gpu")) {
		gpu = argv[2];
		argc -= 2;
		argv += 2;
	}
	if (argc < 2 || argc > 3) {
		fputs(usage, stderr);
		return 2;
	}
	end = find_targets(targets);
	if (gpu) {
		first = target_number(gpu, end);
		end = first + 1;
	}

	stats = !strcmp(argv[1], "stats");
	for (unsigned int i = first; i < end; i++) {
		const char *reply;

		if (argc == 2 && !strcmp(argv[1], "reset")) {
			reset(&targets[i]);
			continue;
		}
		if (argc == 2 && !strcmp(argv[1], "events")) {
			if (end - first > 1)
				printf("# GPU %u\n", i);
			print_events(targets[i].chip);
			continue;
		}
		reply = ask(&targets[i], argv + 1);
		if (stats)
			add_totals(reply);
		else if (*reply && end - first > 1)
			printf("# GPU %u\n%s", i, reply);
		else
			fputs(reply, stdout);
	}
	if (stats)
		print_totals();
	return 0;
}
