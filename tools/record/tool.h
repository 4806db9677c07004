/* SPDX-License-Identifier: GPL-2.0-only OR MIT */
/* The connection on which a process describes itself and its code. */
#ifndef RECORD_TOOL_H
#define RECORD_TOOL_H

#include <stdbool.h>
#include <stddef.h>

#include "protocol.h"

extern struct record_welcome welcome;

/* Does nothing if it is connected already. If it fails, it says why on stderr. */
bool tool_connect(void);

/* Sends @fd along, unless it is -1. Without the tool, the answer is all zeros. */
struct record_answer tool_ask(const void *request, size_t size, int fd);

/* @text is a string constant, and is sent only the first time. */
void tool_note(const char *text);

void tool_after_fork(void);

#endif /* RECORD_TOOL_H */
