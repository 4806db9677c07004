// SPDX-License-Identifier: GPL-2.0-only OR MIT
/* The device's end of QEMU's multi-process protocol (x-pci-proxy-dev), and the main loop. */
#include <err.h>
#include <poll.h>
#include <sys/mman.h>
#include <sys/socket.h>
#include <unistd.h>
#include "timer.h"

enum command {
	SYNC_SYSMEM,
	RET,
	CONFIG_WRITE,
	CONFIG_READ,
	BAR_WRITE,
	BAR_READ,
	SET_IRQFD
};

struct header {
	u32 command;
	u64 size;
};

struct message {
	struct header header;
	union {
		struct {
			u64 address[MAX_RAM_REGIONS];
			u64 size[MAX_RAM_REGIONS];
			u64 offset[MAX_RAM_REGIONS];
		} memory;
		struct {
			u32 offset;
			u32 value;
			u32 size;
		} config;
		struct {
			u64 address;
			u64 value;
			u32 size;
		} bar;
	};
	int fds[MAX_RAM_REGIONS];
	unsigned int nr_fds;
};

static bool receive(int socket, struct message *message)
{
	union {
		struct cmsghdr header;
		char space[CMSG_SPACE(sizeof(message->fds))];
	} control;
	struct iovec iov = { &message->header, sizeof(message->header) };
	struct msghdr msg = {
		.msg_iov = &iov,
		.msg_iovlen = 1,
		.msg_control = &control,
		.msg_controllen = sizeof(control),
	};
	ssize_t size;

	if (recvmsg(socket, &msg, MSG_WAITALL) != sizeof(message->header) ||
	    message->header.size > sizeof(message->memory))
		return false;

	size = msg.msg_controllen ? control.header.cmsg_len - CMSG_LEN(0) : 0;
	memcpy(message->fds, CMSG_DATA(&control.header), size);
	message->nr_fds = size / sizeof(int);

	size = message->header.size;
	return !size || recv(socket, &message->memory, size, MSG_WAITALL) == size;
}

static void map_guest_ram(struct gpu *gpu, const struct message *message)
{
	for (unsigned int i = 0; i < MAX_RAM_REGIONS; i++) {
		struct ram_region *region = &gpu->ram[i];

		if (region->size)
			munmap(region->host, region->size);
		region->size = 0;
		if (i >= message->nr_fds)
			continue;
		region->address = message->memory.address[i];
		region->size = message->memory.size[i];
		region->host = mmap(NULL, region->size, PROT_READ | PROT_WRITE, MAP_SHARED,
				    message->fds[i], message->memory.offset[i]);
		if (region->host == MAP_FAILED)
			err(1, "mapping the guest's RAM");
	}
}

static void answer(struct gpu *gpu, int socket, const struct message *message)
{
	struct {
		struct header header;
		u64 value;
	} reply = { { RET, sizeof(reply.value) }, 0 };

	switch (message->header.command) {
	case SYNC_SYSMEM:
		map_guest_ram(gpu, message);
		return;
	case SET_IRQFD:
		return;
	case CONFIG_WRITE:
		pci_config_write(gpu, message->config.offset, message->config.value,
				 message->config.size);
		break;
	case CONFIG_READ:
		reply.value = pci_config_read(gpu, message->config.offset, message->config.size);
		break;
	case BAR_WRITE:
		pci_bar_write(gpu, message->bar.address, message->bar.value, message->bar.size);
		break;
	case BAR_READ:
		reply.value = pci_bar_read(gpu, message->bar.address, message->bar.size);
		break;
	}
	send(socket, &reply, sizeof(reply), MSG_NOSIGNAL);
}

static void run_timers_until_readable(struct gpu *gpu, int socket)
{
	struct pollfd readable = { .fd = socket, .events = POLLIN };
	int64_t wait;

	while ((wait = timers_run(gpu)) >= 0) {
		struct timespec timeout = { wait / NSEC_PER_SEC, wait % NSEC_PER_SEC };

		if (ppoll(&readable, 1, &timeout, NULL) > 0)
			break;
	}
}

void proxy_serve(struct gpu *gpu, int socket)
{
	struct message message;

	while (receive(socket, &message)) {
		answer(gpu, socket, &message);
		while (message.nr_fds)
			close(message.fds[--message.nr_fds]);
		run_timers_until_readable(gpu, socket);
	}
}
