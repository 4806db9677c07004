// SPDX-License-Identifier: GPL-2.0-only OR MIT
/* It counts one dispatch at a time. Its one counter is the work of the mock GPU. */
#include <poll.h>
#include <string.h>
#include <sys/socket.h>
#include <sys/un.h>
#include <unistd.h>

#include "mock.h"

#define MAX_FDS 16

struct mock_tool mock_tool = { .welcome = { RECORD_WELCOME, 5, { 0, UINT64_MAX }, 0, {} },
			       .limit_ms = 600000 };

static struct pollfd fds[MAX_FDS];
static GQueue arrivals;
static struct row *current;
static uint32_t serial;
static int agent_fd;
static GThread *thread;
static bool is_killed;

static union {
	uint32_t type;
	struct record_hello hello;
	struct record_code_object code;
	struct record_kernel kernel;
	struct record_attach attach;
	struct record_arrived arrived;
	struct record_done done;
	struct record_pause pause;
	char bytes[RECORD_MAX_TEXT];
} message;

static void answer(int fd, uint32_t id, uint32_t name, bool wanted)
{
	send(fd, &(struct record_answer){ RECORD_ANSWER, id, name, wanted }, 16, MSG_NOSIGNAL);
}

static void send_pause(uint32_t type)
{
	send(agent_fd, &(struct record_pause){ type, ++serial, mock_tool.limit_ms, 0 }, 16,
	     MSG_NOSIGNAL);
}

static void send_release(uint32_t type)
{
	send(agent_fd, &(struct record_release){ type, current->arrived.queue }, 8, MSG_NOSIGNAL);
}

static void take_image(int fd, int file)
{
	char *image = g_malloc0(message.code.size + 1);

	g_assert_cmpint(pread(file, image, message.code.size, message.code.offset), ==,
			message.code.size);
	close(file);
	g_ptr_array_add(mock_tool.images, image);
	answer(fd, mock_tool.images->len, 0, true);
}

static void take_kernel(int fd, size_t size)
{
	struct record_kernel *kernel = memcpy(g_malloc(size), &message, size);

	g_assert_cmpuint(size, ==,
			 offsetof(struct record_kernel, symbol) + strlen(kernel->symbol) + 1);
	g_ptr_array_add(mock_tool.kernels, kernel);
	answer(fd, mock_tool.kernels->len, g_quark_from_string(kernel->symbol),
	       !g_str_has_prefix(kernel->symbol, "skip"));
}

static void take_step(size_t size)
{
	if (message.type == RECORD_ARRIVED) {
		struct row *row = g_new0(struct row, 1);

		g_assert_cmpuint(size, ==,
				 offsetof(struct record_arrived, region) +
					 strlen(message.arrived.region) + 1);
		row->arrived = message.arrived;
		g_queue_push_tail(&arrivals, row);
	} else if (message.type == RECORD_DONE) {
		g_assert_cmpuint(message.done.queue, ==, current->arrived.queue);
		current->done = message.done;
		current->work = mock_rocr.work - current->work;
		send_release(RECORD_LEAVE);
		send_pause(RECORD_RESUME);
	} else if (message.type == RECORD_PAUSED) {
		g_assert_cmpuint(message.pause.serial, ==, serial);
		current->was_late = message.pause.disturbed;
		current->work = mock_rocr.work;
		send_release(RECORD_GO);
	} else {
		g_assert_true(message.type == RECORD_RESUMED && message.pause.serial == serial);
		current->is_disturbed = message.pause.disturbed;
		g_ptr_array_add(mock_tool.rows, g_steal_pointer(&current));
	}
	if (!current && arrivals.length) {
		current = g_queue_pop_head(&arrivals);
		send_pause(RECORD_PAUSE);
	}
}

/* Returns whether the connection goes on. */
static bool serve(int fd)
{
	union {
		struct cmsghdr header;
		char bytes[CMSG_SPACE(sizeof(int))];
	} control;
	struct iovec data = { &message, sizeof(message) };
	struct msghdr header = { .msg_iov = &data,
				 .msg_iovlen = 1,
				 .msg_control = &control,
				 .msg_controllen = sizeof(control) };
	ssize_t size = recvmsg(fd, &header, 0);
	int file;

	if (size <= 0)
		return false;
	mock_tool.nr_messages++;
	while (message.type == mock_tool.stalls_at && !is_killed) {
		mock_tool.is_stalled = true;
		g_cond_broadcast(&mock_changed);
		g_cond_wait(&mock_changed, &mock_lock);
	}
	mock_tool.is_stalled = false;
	if (is_killed)
		return false;

	if (message.type == RECORD_HELLO) {
		mock_tool.nr_hellos++;
		if (mock_tool.is_other_version || message.hello.version != RECORD_VERSION)
			return false;
		send(fd, &mock_tool.welcome, sizeof(mock_tool.welcome), MSG_NOSIGNAL);
	} else if (message.type == RECORD_CODE_OBJECT) {
		memcpy(&file, CMSG_DATA(&control.header), sizeof(file));
		take_image(fd, file);
	} else if (message.type == RECORD_KERNEL) {
		take_kernel(fd, size);
	} else if (message.type == RECORD_NOTE) {
		g_ptr_array_add(mock_tool.notes, g_strdup(message.bytes + 4));
	} else if (message.type == RECORD_ATTACH) {
		mock_tool.attach = message.attach;
		if (message.attach.pci_bdf == GPU << 8)
			agent_fd = fd;
		answer(fd, 0, 0, message.attach.pci_bdf == GPU << 8);
	} else {
		take_step(size);
	}
	return true;
}

static void *run(void *unused)
{
	unsigned int *count = &mock_tool.nr_connections;

	while (!is_killed) {
		poll(fds, 1 + *count, -1);
		g_mutex_lock(&mock_lock);
		for (unsigned int i = *count; i; i--) {
			if (!fds[i].revents || serve(fds[i].fd))
				continue;
			close(fds[i].fd);
			fds[i] = fds[(*count)--];
		}
		if (fds[0].revents && !is_killed) {
			g_assert_cmpuint(++*count, <, MAX_FDS);
			fds[*count] = (struct pollfd){ accept(fds[0].fd, NULL, NULL), POLLIN, 0 };
		}
		g_cond_broadcast(&mock_changed);
		g_mutex_unlock(&mock_lock);
	}
	for (unsigned int i = 0; i <= *count; i++)
		close(fds[i].fd);
	return unused;
}

void mock_tool_start(void)
{
	struct sockaddr_un address = { .sun_family = AF_UNIX };
	int length = g_snprintf(address.sun_path + 1, 64, "record-library-test-%d", getpid());

	mock_tool.rows = g_ptr_array_new();
	mock_tool.kernels = g_ptr_array_new();
	mock_tool.images = g_ptr_array_new();
	mock_tool.notes = g_ptr_array_new();
	fds[0] = (struct pollfd){ socket(AF_UNIX, SOCK_SEQPACKET, 0), POLLIN, 0 };
	g_assert_cmpint(bind(fds[0].fd, (struct sockaddr *)&address,
			     offsetof(struct sockaddr_un, sun_path) + 1 + length),
			==, 0);
	g_assert_cmpint(listen(fds[0].fd, MAX_FDS), ==, 0);
	g_setenv(RECORD_SOCKET, address.sun_path + 1, true);
	thread = g_thread_new("tool", run, NULL);
}

void mock_tool_kill(void)
{
	CHANGE(is_killed = true; shutdown(fds[0].fd, SHUT_RDWR));
	g_thread_join(thread);
}
