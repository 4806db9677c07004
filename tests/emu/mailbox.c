// SPDX-License-Identifier: GPL-2.0-only OR MIT
/* The GPU's end of the tests' back door. */
#include "counters/counters.h"
#include "counters/program.h"
#include "mailbox.h"
#include "memory.h"

static enum mailbox_status run_command(struct gpu *gpu, char *buffer, size_t size)
{
	g_autofree char *command = g_strndup(buffer, size);
	FILE *reply = fmemopen(memset(buffer, 0, size), size - 1, "w");
	bool done = reply && counters_command(gpu->counters, command, reply);

	return reply && !fclose(reply) && done ? MAILBOX_DONE : MAILBOX_FAILED;
}

/* With no queue there is no gate. The lease ends the load of a process that was killed. */
static enum mailbox_status run_load(struct gpu *gpu, struct load_program *program, size_t size)
{
	struct load *load;

	if (load_program_size(program->nr_items) > size)
		return MAILBOX_FAILED;
	load = load_start(gpu->counters, program, UINT32_MAX, UINT32_MAX);
	if (!load)
		return MAILBOX_FAILED;
	if (monotonic_ns() < load_end(load)) {
		load_pause_at(load, monotonic_ns() + MAILBOX_LEASE_NS);
		return MAILBOX_AGAIN;
	}
	load_stop(gpu->counters, load);
	return MAILBOX_DONE;
}

static void *page_at(struct gpu *gpu, u64 frame)
{
	return memory_physical(gpu, true, frame * MAILBOX_PAGE_SIZE);
}

static void answer(struct gpu *gpu, struct mailbox *mailbox)
{
	size_t pages = mailbox->nr_pages, size = pages * MAILBOX_PAGE_SIZE;
	g_autofree void *buffer = NULL;

	if (mailbox->magic != MAILBOX_MAGIC || !pages || pages > MAILBOX_MAX_PAGES)
		return;
	buffer = g_malloc(size);
	for (size_t i = 0; i < pages; i++)
		memcpy(buffer + i * MAILBOX_PAGE_SIZE, page_at(gpu, mailbox->frames[i]),
		       MAILBOX_PAGE_SIZE);
	mailbox->status = mailbox->is_load ? run_load(gpu, buffer, size) :
					     run_command(gpu, buffer, size);
	for (size_t i = 0; i < pages; i++)
		memcpy(page_at(gpu, mailbox->frames[i]), buffer + i * MAILBOX_PAGE_SIZE,
		       MAILBOX_PAGE_SIZE);
}

void mailbox_config_read(struct gpu *gpu, u32 offset)
{
	if (offset == MAILBOX_RING)
		answer(gpu, page_at(gpu, gpu->mailbox_frame));
	else if (offset >= MAILBOX_DIGITS && offset < MAILBOX_RING)
		gpu->mailbox_frame = gpu->mailbox_frame << 4 | (offset - MAILBOX_DIGITS);
}
