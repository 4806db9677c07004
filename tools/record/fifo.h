/* SPDX-License-Identifier: GPL-2.0-only OR MIT */
/* Records of any size, first in, first out. Its memory grows only with the backlog. */
#ifndef RECORD_FIFO_H
#define RECORD_FIFO_H

#include <stddef.h>

struct fifo {
	char *bytes;
	size_t size;
	size_t head;
	size_t tail;
};

/* Returns room for a record, or NULL. It may move the other records. */
void *fifo_push(struct fifo *fifo, size_t size);

/* NULL if it is empty. */
void *fifo_first(const struct fifo *fifo);

void fifo_pop(struct fifo *fifo);

/* Empties it and frees its memory. */
void fifo_clear(struct fifo *fifo);

#endif /* RECORD_FIFO_H */
