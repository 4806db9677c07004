// SPDX-License-Identifier: GPL-2.0-only OR MIT
/* The written form of a load. */
#include <ctype.h>
#include <errno.h>
#include <stdlib.h>
#include <string.h>

#include "program.h"

/* Takes @mark, then a decimal or hexadecimal number up to @max, off the front of @text. */
static bool take_number(const char **text, char mark, uint64_t max, uint64_t *value)
{
	const char *digits = *text + 1;
	char *end;

	if (**text != mark || !isdigit((unsigned char)*digits))
		return false;
	errno = 0;
	*value = strtoull(digits, &end, strncasecmp(digits, "0x", 2) ? 10 : 16);
	*text = end;
	return !errno && *value <= max;
}

bool load_item_parse(const char *text, struct load_item *item)
{
	uint64_t event, instance = LOAD_EACH;
	size_t length = strcspn(text, ":");
	char name[8] = "";
	int block;

	memcpy(name, text, length < sizeof(name) ? length : 0);
	block = block_by_name(name);
	text += length;
	if (block < 0 || !take_number(&text, ':', MAX_EVENTS - 1, &event))
		return false;
	if (*text == '@' && !take_number(&text, '@', INT32_MAX, &instance))
		return false;
	item->block = block;
	item->event = event;
	item->instance = instance;
	return take_number(&text, '=', UINT64_MAX, &item->count) && !*text;
}
