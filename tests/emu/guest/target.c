// SPDX-License-Identifier: GPL-2.0-only OR MIT
/* Finds the emulated GPUs, and talks to their mailboxes. */
#include <err.h>
#include <fcntl.h>
#include <glob.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/file.h>
#include <sys/mman.h>
#include <sys/param.h>
#include <unistd.h>

#include "../chips.h"
#include "target.h"

#define PCI_DEVICES "/sys/bus/pci/devices/"
#define VENDOR_AMD  0x1002

static const struct chip *chip_at(const char *config)
{
	int fd = open(config, O_RDONLY);
	uint16_t id[2];

	if (fd < 0 || read(fd, id, sizeof(id)) != sizeof(id))
		err(1, "%s", config);
	close(fd);
	for (const struct chip *chip = chips; chip->name; chip++)
		if (id[0] == VENDOR_AMD && id[1] == chip->device)
			return chip;
	return NULL;
}

unsigned int find_targets(struct target targets[MAX_TARGETS])
{
	unsigned int found = 0;
	glob_t devices = {};

	glob(PCI_DEVICES "*.0/config", 0, NULL, &devices);
	for (size_t i = 0; i < devices.gl_pathc && found < MAX_TARGETS; i++) {
		const struct chip *chip = chip_at(devices.gl_pathv[i]);
		struct target *target = &targets[found];

		if (chip &&
		    sscanf(devices.gl_pathv[i], PCI_DEVICES "%15[^/]", target->address) == 1 &&
		    sscanf(target->address, "%*x:%x:%x", &target->bus, &target->slot) == 2) {
			target->chip = chip_by_name(counters_name(chip));
			found++;
		}
	}
	globfree(&devices);
	if (!found)
		errx(1, "there is no emulated GPU");
	return found;
}

unsigned int target_number(const char *text, unsigned int nr_targets)
{
	unsigned int number = text[0] - '0';

	if (number >= nr_targets || text[1])
		errx(2, "no GPU '%s': there are 0 to %u", text, nr_targets - 1);
	return number;
}

static void find_frames(const void *memory, size_t pages, uint32_t *frames)
{
	off_t offset = (uintptr_t)memory / MAILBOX_PAGE_SIZE * sizeof(uint64_t);
	int fd = open("/proc/self/pagemap", O_RDONLY);
	uint64_t entries[MAILBOX_MAX_PAGES + 1];
	ssize_t size = pages * sizeof(*entries);

	if (fd < 0 || pread(fd, entries, size, offset) != size)
		err(1, "/proc/self/pagemap");
	close(fd);
	for (size_t i = 0; i < pages; i++) {
		frames[i] = entries[i];
		if (!frames[i])
			errx(1, "only root can talk to the emulated GPU");
	}
}

static void ring(const struct target *target, uint32_t frame)
{
	char path[64], ignored;
	int fd;

	snprintf(path, sizeof(path), PCI_DEVICES "%s/config", target->address);
	fd = open(path, O_RDONLY);
	if (fd < 0 || flock(fd, LOCK_EX))
		err(1, "%s", path);
	for (int digit = MAILBOX_NR_DIGITS - 1; digit >= -1; digit--) {
		off_t offset = digit < 0 ? MAILBOX_RING :
					   MAILBOX_DIGITS + (frame >> 4 * digit & 15);

		if (pread(fd, &ignored, 1, offset) != 1)
			err(1, "%s", path);
	}
	close(fd);
}

enum mailbox_status target_call(const struct target *target, bool is_load, void *buffer,
				size_t size)
{
	size_t pages = howmany(size, MAILBOX_PAGE_SIZE), length = (pages + 1) * MAILBOX_PAGE_SIZE;
	struct mailbox *mailbox = mmap(NULL, length, PROT_READ | PROT_WRITE,
				       MAP_PRIVATE | MAP_ANONYMOUS | MAP_LOCKED, -1, 0);
	void *data = (char *)mailbox + MAILBOX_PAGE_SIZE;
	enum mailbox_status status;
	uint32_t frame;

	if (mailbox == MAP_FAILED)
		err(1, "mmap");
	*mailbox =
		(struct mailbox){ .magic = MAILBOX_MAGIC, .is_load = is_load, .nr_pages = pages };
	memcpy(data, buffer, size);
	find_frames(data, pages, mailbox->frames);
	find_frames(mailbox, 1, &frame);
	ring(target, frame);
	status = mailbox->status;
	if (status == MAILBOX_UNANSWERED)
		errx(1, "the GPU at %s does not answer", target->address);
	memcpy(buffer, data, size);
	munmap(mailbox, length);
	return status;
}
