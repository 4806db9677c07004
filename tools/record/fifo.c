// SPDX-License-Identifier: GPL-2.0-only OR MIT
#include <stdbool.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

#include "fifo.h"

#define FIRST_SIZE 16384

struct entry {
	uint64_t size;
	char record[];
};

/* At least half is free afterwards, so that records are seldom moved. */
static bool make_room(struct fifo *fifo, size_t needed)
{
	size_t used = fifo->tail - fifo->head, size = fifo->size ?: FIRST_SIZE;

	while (size < 2 * (used + needed))
		size *= 2;
	if (size != fifo->size) {
		char *bytes = realloc(fifo->bytes, size);

		if (!bytes)
			return false;
		fifo->bytes = bytes;
		fifo->size = size;
	}
	memmove(fifo->bytes, fifo->bytes + fifo->head, used);
	fifo->head = 0;
	fifo->tail = used;
	return true;
}

void *fifo_push(struct fifo *fifo, size_t size)
{
	struct entry *entry;

	size = sizeof(*entry) + (size + 7) / 8 * 8;
	if (fifo->tail + size > fifo->size && !make_room(fifo, size))
		return NULL;
	entry = (struct entry *)(fifo->bytes + fifo->tail);
	entry->size = size;
	fifo->tail += size;
	return entry->record;
}

void *fifo_first(const struct fifo *fifo)
{
	return fifo->head == fifo->tail ? NULL :
					  ((struct entry *)(fifo->bytes + fifo->head))->record;
}

void fifo_pop(struct fifo *fifo)
{
	fifo->head += ((struct entry *)(fifo->bytes + fifo->head))->size;
}

void fifo_clear(struct fifo *fifo)
{
	free(fifo->bytes);
	*fifo = (struct fifo){};
}
