// SPDX-License-Identifier: GPL-2.0-only OR MIT
/* The socket that the library connects to, and the answers that need no GPU. */
#include <errno.h>
#include <poll.h>
#include <stdio.h>
#include <string.h>
#include <sys/eventfd.h>
#include <sys/socket.h>
#include <sys/un.h>
#include <unistd.h>

#include "internal.h"

#define MAX_NOTES 100

/* @process is known once it has said HELLO. */
struct connection {
	int fd;
	pid_t pid;
	struct process *process;
};

union message {
	uint32_t type;
	struct record_hello hello;
	struct record_code_object code_object;
	struct record_kernel kernel;
	struct record_note note;
	struct record_attach attach;
	char bytes[sizeof(struct record_kernel) + RECORD_MAX_TEXT + 1];
};

/* @passed_fd came with @message, or is -1. */
struct server {
	struct recorder *recorder;
	char *name;
	int listener;
	int stop;
	GThread *thread;
	GArray *connections;
	union message message;
	int passed_fd;
};

bool send_message(int fd, const void *message, size_t size)
{
	return send(fd, message, size, MSG_NOSIGNAL | MSG_DONTWAIT) == (ssize_t)size;
}

static bool answer(int fd, uint32_t id, uint32_t name, bool wanted)
{
	struct record_answer message = { RECORD_ANSWER, id, name, wanted };

	return send_message(fd, &message, sizeof(message));
}

static bool welcome(struct server *server, struct connection *connection)
{
	struct recorder *recorder = server->recorder;
	const struct dispatch_filter *filter = recorder->options->filter;
	struct record_welcome message = { RECORD_WELCOME,
					  .dispatches = { filter->first, filter->end } };

	if (server->message.hello.version != RECORD_VERSION) {
		recorder_note(recorder, "process %d has another version of " RECORD_LIBRARY,
			      connection->pid);
		return false;
	}
	g_mutex_lock(&recorder->lock);
	connection->process = process_add(recorder, connection->pid);
	g_mutex_unlock(&recorder->lock);
	message.process = connection->process->number;
	for_each_element(const struct dispatch_range, range, filter->iterations)
		if (message.nr_iterations < RECORD_MAX_RANGES)
			message.iterations[message.nr_iterations++] =
				(struct record_range){ range->first, range->end };
	return send_message(connection->fd, &message, sizeof(message));
}

static bool save_code_object(struct server *server, const struct connection *connection)
{
	const struct record_code_object *message = &server->message.code_object;
	struct recorder *recorder = server->recorder;
	g_autoptr(GError) error = NULL;
	unsigned int id = kernels_save_image(recorder->kernels, recorder->options->folder,
					     server->passed_fd, message->offset, message->size,
					     &error);

	if (error)
		recorder_note(recorder, "a code object is not saved: %s", error->message);
	return answer(connection->fd, id, 0, true);
}

static bool describe_kernel(struct server *server, const struct connection *connection)
{
	struct recorder *recorder = server->recorder;
	const struct known_kernel *kernel;

	g_mutex_lock(&recorder->lock);
	kernel = kernels_describe(recorder->kernels, &server->message.kernel,
				  recorder->options->filter);
	g_mutex_unlock(&recorder->lock);
	return answer(connection->fd, kernel->number, kernel->name->number,
		      kernel->name->is_wanted);
}

static void take_note(struct server *server, struct process *process)
{
	struct recorder *recorder = server->recorder;
	GPtrArray *notes = recorder->measure->run->notes;

	g_mutex_lock(&recorder->lock);
	process->has_complained = true;
	if (notes->len < MAX_NOTES)
		add_note(notes, "%s: %.500s", process->name, server->message.note.text);
	g_mutex_unlock(&recorder->lock);
}

/* A partition has its number in place of the PCI function. */
static struct recorded_gpu *find_gpu(const struct recorder *recorder,
				     const struct record_attach *attach)
{
	const unsigned int functions[] = { attach->pci_bdf & 7, 0 };

	for (size_t i = 0; i < ARRAY_SIZE(functions); i++) {
		char address[32];

		snprintf(address, sizeof(address), "%04x:%02x:%02x.%u", attach->pci_domain,
			 attach->pci_bdf >> 8 & 0xff, attach->pci_bdf >> 3 & 0x1f, functions[i]);
		for_each_item(struct recorded_gpu, gpu, recorder->gpus)
			if (!strcmp(gpu->device->gpu->pci_address, address))
				return gpu;
	}
	return NULL;
}

/* Hands the connection over to its GPU's thread. */
static void attach(struct server *server, struct connection *connection)
{
	const struct record_attach *message = &server->message.attach;
	struct recorder *recorder = server->recorder;
	struct recorded_gpu *gpu = find_gpu(recorder, message);
	struct process *process = NULL;

	g_mutex_lock(&recorder->lock);
	if (message->process - 1 < recorder->processes->len)
		process = recorder->processes->pdata[message->process - 1];
	if (process && process->pid == connection->pid)
		process->is_attached = true;
	else
		gpu = NULL;
	g_mutex_unlock(&recorder->lock);

	if (gpu) {
		holds_adopt(gpu->holds, connection->fd, process);
		connection->fd = -1;
		return;
	}
	if (!recorder->measure->options->gpus && !recorder->measure->options->input_gpus)
		recorder_note(
			recorder,
			"the GPU at %04x:%02x:%02x cannot be counted, so its dispatches have no rows",
			message->pci_domain, message->pci_bdf >> 8 & 0xff,
			message->pci_bdf >> 3 & 0x1f);
	answer(connection->fd, 0, 0, false);
}

/* Returns the size of the message, and puts a zero after it. */
static ssize_t receive(struct server *server, int fd)
{
	union {
		struct cmsghdr header;
		char bytes[CMSG_SPACE(sizeof(int))];
	} control;
	struct iovec data = { &server->message, sizeof(server->message.bytes) - 1 };
	struct msghdr envelope = { .msg_iov = &data,
				   .msg_iovlen = 1,
				   .msg_control = &control,
				   .msg_controllen = CMSG_LEN(sizeof(int)) };
	ssize_t size = recvmsg(fd, &envelope, MSG_DONTWAIT | MSG_CMSG_CLOEXEC);

	server->passed_fd = -1;
	if (size >= 0 && CMSG_FIRSTHDR(&envelope) && control.header.cmsg_type == SCM_RIGHTS)
		memcpy(&server->passed_fd, CMSG_DATA(&control.header), sizeof(int));
	server->message.bytes[MAX(size, 0)] = '\0';
	return size;
}

/* Returns whether the connection goes on here. */
static bool handle(struct server *server, struct connection *connection, size_t size)
{
	const union message *message = &server->message;

	if (!connection->process) {
		if (message->type == RECORD_ATTACH && size >= sizeof(message->attach))
			attach(server, connection);
		return message->type == RECORD_HELLO && size >= sizeof(message->hello) &&
		       welcome(server, connection);
	}
	switch (message->type) {
	case RECORD_CODE_OBJECT:
		return size >= sizeof(message->code_object) && save_code_object(server, connection);
	case RECORD_KERNEL:
		return size > offsetof(struct record_kernel, symbol) &&
		       describe_kernel(server, connection);
	case RECORD_NOTE:
		take_note(server, connection->process);
		return true;
	default:
		return false;
	}
}

static bool serve(struct server *server, struct connection *connection)
{
	ssize_t size = receive(server, connection->fd);
	bool goes_on = size < 0 ? errno == EAGAIN :
				  size >= (ssize_t)sizeof(server->message.type) &&
					  handle(server, connection, size);

	if (server->passed_fd >= 0)
		close(server->passed_fd);
	return goes_on;
}

static void hang_up(struct server *server, unsigned int i)
{
	struct connection *connection = &g_array_index(server->connections, struct connection, i);

	if (connection->fd >= 0)
		close(connection->fd);
	g_mutex_lock(&server->recorder->lock);
	if (connection->process)
		connection->process->is_gone = true;
	g_mutex_unlock(&server->recorder->lock);
	g_array_remove_index(server->connections, i);
}

static void admit(struct server *server)
{
	int fd = accept4(server->listener, NULL, NULL, SOCK_CLOEXEC);
	socklen_t size = sizeof(struct ucred);
	struct ucred peer;

	if (fd < 0 && (errno == EMFILE || errno == ENFILE)) {
		recorder_note(server->recorder, "a process has to wait: %s", g_strerror(errno));
		g_usleep(G_USEC_PER_SEC / 10);
	}
	if (fd < 0)
		return;
	if (!getsockopt(fd, SOL_SOCKET, SO_PEERCRED, &peer, &size) &&
	    process_may_connect(peer.pid, peer.uid))
		g_array_append_vals(server->connections, &(struct connection){ fd, peer.pid, NULL },
				    1);
	else
		close(fd);
}

static void *run(void *data)
{
	g_autoptr(GArray) array = g_array_new(false, false, sizeof(struct pollfd));
	struct server *server = data;

	for (bool stops = false; !stops;) {
		unsigned int count = server->connections->len;
		struct connection *connections = (struct connection *)server->connections->data;
		struct pollfd *fds = (struct pollfd *)g_array_set_size(array, count + 2)->data;

		for (unsigned int i = 0; i < count; i++)
			fds[i] = (struct pollfd){ connections[i].fd, POLLIN, 0 };
		fds[count] = (struct pollfd){ server->listener, POLLIN, 0 };
		fds[count + 1] = (struct pollfd){ server->stop, POLLIN, 0 };
		poll(fds, count + 2, -1);

		stops = fds[count + 1].revents;
		for (unsigned int i = count; i--;)
			if (fds[i].revents && !serve(server, &connections[i]))
				hang_up(server, i);
		if (fds[count].revents)
			admit(server);
	}
	while (server->connections->len)
		hang_up(server, 0);
	return NULL;
}

struct server *server_new(struct recorder *recorder, GError **error)
{
	struct server *server = g_new0(struct server, 1);
	struct sockaddr_un address = { .sun_family = AF_UNIX };
	socklen_t size = offsetof(struct sockaddr_un, sun_path) + 1;

	server->recorder = recorder;
	server->connections = g_array_new(false, false, sizeof(struct connection));
	server->name = g_strdup_printf("amdgpu-perf-record-%d-%08x", getpid(), g_random_int());
	size += g_strlcpy(address.sun_path + 1, server->name, sizeof(address.sun_path) - 1);
	server->stop = eventfd(0, EFD_CLOEXEC);
	server->listener = socket(AF_UNIX, SOCK_SEQPACKET | SOCK_CLOEXEC | SOCK_NONBLOCK, 0);
	if (server->stop >= 0 && server->listener >= 0 &&
	    !bind(server->listener, (struct sockaddr *)&address, size) &&
	    !listen(server->listener, SOMAXCONN))
		return server;
	set_error(error, "cannot make a socket for the command: %s", g_strerror(errno));
	server_free(server);
	return NULL;
}

const char *server_name(const struct server *server)
{
	return server->name;
}

void server_start(struct server *server)
{
	server->thread = g_thread_new("record-server", run, server);
}

void server_stop(struct server *server)
{
	eventfd_t count;

	eventfd_write(server->stop, 1);
	g_thread_join(server->thread);
	eventfd_read(server->stop, &count);
}

void server_free(struct server *server)
{
	close(server->listener);
	close(server->stop);
	g_array_unref(server->connections);
	g_free(server->name);
	g_free(server);
}
