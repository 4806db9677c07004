// SPDX-License-Identifier: GPL-2.0-only OR MIT
/* The client of amdgpu-perfd --allow-users. */
#include <fcntl.h>
#include <kfd/sysfs.h>
#include <kfd/topology.h>
#include <linux/perf_event.h>
#include <sched.h>
#include <sys/socket.h>
#include <sys/syscall.h>
#include <unistd.h>
#include <users/protocol.h>

#include "remote.h"

G_STATIC_ASSERT(ALL_PASSES == USERS_ALL_PASSES);

struct remote {
	int socket;
	int error;
	struct users_reply reply;
};

/* The kernel asks the same of any system-wide event, so this one needs no GPU. */
bool may_open_events(void)
{
	struct perf_event_attr attr = {
		.type = PERF_TYPE_SOFTWARE,
		.size = PERF_ATTR_SIZE_VER0,
		.config = PERF_COUNT_SW_DUMMY,
		.disabled = 1,
	};
	int fd = syscall(SYS_perf_event_open, &attr, -1, sched_getcpu(), -1, 0);

	return fd >= 0 && !close(fd);
}

bool remote_is_offered(void)
{
	return !access(USERS_SOCKET, W_OK);
}

static bool call(struct remote *remote, struct users_request request, const int *fds,
		 unsigned int nr_words)
{
	if (!remote->error)
		remote->error = users_call(remote->socket, &request, fds, &remote->reply);
	if (!remote->error && remote->reply.nr_words != nr_words)
		remote->error = EPROTO;
	return !remote->error;
}

/* That of any partition will do. KFD lists none that the device cgroup withholds. */
static int open_render_node(const struct gpu *gpu)
{
	struct kfd_node nodes[AMDGPU_PERF_MAX_XCCS];
	int fd = -1;

	for (unsigned int i = kfd_nodes_of(gpu->pci_address, nodes); i-- && fd < 0;) {
		g_autofree char *path = g_strdup_printf("/dev/dri/renderD%u",
							nodes[i].drm_render_minor);

		fd = open(path, O_RDWR | O_CLOEXEC);
	}
	return fd;
}

void remote_keep_own_gpus(GPtrArray *gpus)
{
	g_autoptr(GPtrArray) others = g_ptr_array_new();

	if (!remote_is_offered() || may_open_events())
		return;
	for_each_item(struct gpu, gpu, gpus) {
		int fd = open_render_node(gpu);

		if (fd < 0)
			g_ptr_array_add(others, gpu);
		else
			close(fd);
	}
	if (others->len == gpus->len)
		return;
	for_each_item(struct gpu, gpu, others)
		g_ptr_array_remove(gpus, gpu);
}

static void greet(struct remote *remote, const struct gpu *gpu, unsigned int nr_events)
{
	struct users_request hello = { USERS_HELLO,
				       .hello = { USERS_VERSION, gpu->number, nr_events } };
	int render = open_render_node(gpu);
	int kfd = render < 0 ? -1 : open(KFD_DEVICE, O_RDWR | O_CLOEXEC);

	if (kfd < 0) {
		remote->error = USERS_NO_ACCESS;
	} else {
		call(remote, hello, (int[]){ kfd, render }, 0);
		close(kfd);
	}
	if (render >= 0)
		close(render);
}

struct remote *remote_new(const struct gpu *gpu, unsigned int nr_events)
{
	int socket = users_connect();
	struct remote *remote;

	if (socket < 0)
		return NULL;
	remote = g_new0(struct remote, 1);
	remote->socket = socket;
	greet(remote, gpu, nr_events);
	return remote;
}

void remote_free(struct remote *remote)
{
	if (!remote->error && !shutdown(remote->socket, SHUT_WR))
		TEMP_FAILURE_RETRY(recv(remote->socket, &remote->reply, sizeof(remote->reply), 0));
	close(remote->socket);
	g_free(remote);
}

int remote_error(const struct remote *remote)
{
	return remote->error;
}

int remote_open(struct remote *remote, const struct group *group)
{
	g_autofree char *block = g_ascii_strdown(group->pmu->block->name, -1);
	struct users_request request = { USERS_OPEN, group->pass, .open = {} };

	g_strlcpy(request.open.block, block, sizeof(request.open.block));
	for_each_item(const struct counter, counter, group->counters) {
		request.open.config[0] = counter->spec.config | group->plan->terms;
		request.open.config[1] = counter->spec.config1;
		request.open.config[2] = counter->spec.config2;
		call(remote, request, NULL, 0);
		request.open.joins = 1;
	}
	return remote->error;
}

void remote_switch(struct remote *remote, int pass, bool on)
{
	call(remote,
	     (struct users_request){ .op = on ? USERS_ENABLE : USERS_DISABLE, .pass = pass }, NULL,
	     0);
}

int remote_sync(struct remote *remote)
{
	return call(remote, (struct users_request){ .op = USERS_SYNC }, NULL, 1) ?
		       (int)remote->reply.words[0] :
		       remote->error;
}

const void *remote_read(struct remote *remote, int pass, size_t size)
{
	struct users_request request = { .op = USERS_READ, .pass = pass };

	return call(remote, request, NULL, size / sizeof(uint64_t)) ? remote->reply.words : NULL;
}

const char *remote_refusal_text(int error)
{
	switch (error) {
	case USERS_OTHER_USER:
		return "another user has queues on it";
	case USERS_UNSURE:
		return "amdgpu-perfd cannot tell who has queues on it";
	case USERS_NO_ACCESS:
		return "this user cannot open it";
	case USERS_TOO_MANY:
		return "that takes more events or connections than amdgpu-perfd allows";
	default:
		return NULL;
	}
}
