// SPDX-License-Identifier: GPL-2.0-only OR MIT
#include <glib.h>
#include <string.h>

#include "fake-events.h"

struct fake_events fake;

int events_check_access(unsigned int gpu, const int fds[USERS_NR_FDS],
			char address[PCI_ADDRESS_SIZE])
{
	if (gpu != FAKE_GPU || fds[0] < 0 || fds[1] < 0)
		return USERS_NO_ACCESS;
	strcpy(address, "0000:03:00.0");
	return 0;
}

int events_ask(const struct session *session)
{
	if (fake.verdict)
		return fake.verdict;
	g_assert_true(*session->question.address);
	fake.is_admitted = true;
	fake.is_unchecked = false;
	return 0;
}

int events_open(const struct session *session, const char *block, const uint64_t config[3],
		int leader, int *fd)
{
	g_assert_true(fake.is_admitted && session->gpu == FAKE_GPU);
	g_assert_true(config[0] & AMDGPU_PERF_CONFIG_YIELD &&
		      config[0] & AMDGPU_PERF_CONFIG_NOWAIT);
	g_assert_null(strpbrk(block, "/._"));
	g_assert_cmpuint(fake.nr_open, <, MIN(session->question.nr_events, USERS_MAX_EVENTS));
	g_assert_true(leader < 0 || fake.events[leader].leader == leader);
	if (strcmp(block, "tcc") && strcmp(block, "sq"))
		return ENOENT;
	*fd = fake.nr_open++;
	fake.events[*fd] = (struct fake_event){ .leader = leader < 0 ? *fd : leader };
	memcpy(fake.events[*fd].config, config, sizeof(fake.events->config));
	return 0;
}

int events_switch(int leader, bool on)
{
	g_assert_true((unsigned int)leader < fake.nr_open && fake.events[leader].leader == leader);
	fake.events[leader].is_on = on;
	return 0;
}

int events_sync(unsigned int gpu)
{
	g_assert_true(fake.is_admitted && gpu == FAKE_GPU);
	return fake.sync_error;
}

int events_read(int leader, uint64_t *words, unsigned int nr_words)
{
	unsigned int size = 0;

	for (unsigned int fd = leader; fd < fake.nr_open && fake.events[fd].leader == leader; fd++)
		words[USERS_GROUP_WORDS + size++] = fake.events[fd].config[1];
	g_assert_true(size && nr_words == USERS_GROUP_WORDS + size);
	words[0] = size;
	words[1] = fake.events[leader].is_on;
	words[2] = fake.events[leader].is_on;
	fake.is_unchecked = true;
	fake.verdict = fake.verdict ?: fake.verdict_after_read;
	return 0;
}

void events_close(int fd)
{
	g_assert_cmpint(fd, ==, --fake.nr_open);
}
