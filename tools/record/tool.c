// SPDX-License-Identifier: GPL-2.0-only OR MIT
#include <pthread.h>
#include <string.h>

#include "connection.h"
#include "tool.h"

#define MAX_NOTES 16

struct record_welcome welcome;

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static struct connection tool;

bool tool_connect(void)
{
	struct record_hello hello = { RECORD_HELLO, RECORD_VERSION };
	const char *failure;

	if (tool.is_open)
		return true;
	failure = connection_open(&tool);
	if (!failure && (!connection_ask(&tool, &hello, sizeof(hello), -1, RECORD_WELCOME, &welcome,
					 sizeof(welcome)) ||
			 welcome.nr_iterations > RECORD_MAX_RANGES)) {
		failure = "amdgpu-perf record refused the process, or is of another version";
		connection_close(&tool);
	}
	if (failure)
		complain("no dispatch is counted", failure);
	return !failure;
}

struct record_answer tool_ask(const void *request, size_t size, int fd)
{
	struct record_answer answer;

	pthread_mutex_lock(&lock);
	if (!tool.is_open ||
	    !connection_ask(&tool, request, size, fd, RECORD_ANSWER, &answer, sizeof(answer))) {
		answer = (struct record_answer){};
		connection_close(&tool);
	}
	pthread_mutex_unlock(&lock);
	return answer;
}

static bool is_new(const char *text)
{
	static const char *noted[MAX_NOTES];

	for (int i = 0; i < MAX_NOTES; i++) {
		if (!noted[i]) {
			noted[i] = text;
			break;
		}
		if (!strcmp(noted[i], text))
			return false;
	}
	return true;
}

void tool_note(const char *text)
{
	union {
		struct record_note note;
		char bytes[256];
	} message = { .note.type = RECORD_NOTE };
	size_t length = strnlen(text, sizeof(message) - sizeof(message.note) - 1);

	memcpy(message.note.text, text, length);
	message.note.text[length] = 0;
	pthread_mutex_lock(&lock);
	if (is_new(text))
		connection_send(&tool, &message, sizeof(message.note) + length + 1, -1);
	pthread_mutex_unlock(&lock);
}

void tool_after_fork(void)
{
	pthread_mutex_init(&lock, NULL);
	connection_close(&tool);
}
