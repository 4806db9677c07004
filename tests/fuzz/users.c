// SPDX-License-Identifier: GPL-2.0-only OR MIT
/* What a user sends to amdgpu-perfd --allow-users: each request follows a byte of flags. */
#include <glib.h>
#include <string.h>

#include "../daemon/fake-events.h"
#include "fuzz.h"

#define WITH_FDS	  0x01
#define WRONG_SIZE	  0x02
#define OTHER_USER_COMES  0x04
#define OTHER_USER_LEAVES 0x08
/* Enough to reach the limit on events. */
#define REPEATED	  0x10
#define REPEATS		  1100

static void send_one(struct session *session, uint8_t flags, const struct users_request *request)
{
	static struct users_reply reply;
	int fd = flags & WITH_FDS ? 0 : -1, earlier = session->error;

	session_handle(session, request, flags & WRONG_SIZE ? flags : sizeof(*request),
		       (int[]){ fd, fd }, &reply);
	g_assert_cmpuint(users_reply_size(&reply), <=, sizeof(reply));
	g_assert_true(!earlier || (int)reply.error == earlier);
	if (reply.error)
		g_assert_true(!reply.nr_words && !fake.nr_open);
	else if (request->op == USERS_READ)
		g_assert_true(!fake.verdict && !fake.is_unchecked);
	else
		g_assert_cmpuint(reply.nr_words, ==, request->op == USERS_SYNC);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
	g_autofree struct session *session = g_new0(struct session, 1);
	struct users_request request;

	fake = (struct fake_events){};
	for (; size > sizeof(request); data += 1 + sizeof(request), size -= 1 + sizeof(request)) {
		memcpy(&request, data + 1, sizeof(request));
		if (*data & (OTHER_USER_COMES | OTHER_USER_LEAVES))
			fake.verdict = *data & OTHER_USER_COMES ? USERS_OTHER_USER : 0;
		for (int i = *data & REPEATED && request.op == USERS_OPEN ? REPEATS : 1; i--;)
			send_one(session, *data, &request);
	}
	session_end(session, 0);
	g_assert_cmpuint(fake.nr_open, ==, 0);
	return 0;
}
