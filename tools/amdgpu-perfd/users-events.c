// SPDX-License-Identifier: GPL-2.0-only OR MIT
/* Opens and reads perf events for a user's session, on the PMUs of its own GPU alone. */
#include <fcntl.h>
#include <linux/perf_event.h>
#include <poll.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/ioctl.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <sys/sysmacros.h>
#include <unistd.h>

#include <kfd/sysfs.h>

#include "users-session.h"

#define PMU_FILE    "/sys/bus/event_source/devices/amdgpu_%s_%u/%s"
/* Every chip has this block. */
#define FIRST_BLOCK "grbm"
#define DRM_MAJOR   226

#define ANSWER_TIMEOUT_MS 30000

/* The kernel has then checked its mode, the device cgroup and all else, as O_PATH does not. */
static bool is_open_on(int fd, dev_t device)
{
	int flags = fcntl(fd, F_GETFL);
	struct stat file;

	return flags >= 0 && (flags & (O_ACCMODE | O_PATH)) == O_RDWR && !fstat(fd, &file) &&
	       S_ISCHR(file.st_mode) && file.st_rdev == device;
}

/* One partition is enough, since no other user may have a queue on any. */
int events_check_access(unsigned int gpu, const int fds[USERS_NR_FDS],
			char address[PCI_ADDRESS_SIZE])
{
	struct kfd_node nodes[AMDGPU_PERF_MAX_XCCS];
	struct stat kfd;

	if (!read_text(address, PCI_ADDRESS_SIZE, PMU_FILE, FIRST_BLOCK, gpu, "caps/pci_address"))
		return ENODEV;
	if (stat(KFD_DEVICE, &kfd) || !is_open_on(fds[0], kfd.st_rdev))
		return USERS_NO_ACCESS;
	for (unsigned int i = kfd_nodes_of(address, nodes); i--;)
		if (is_open_on(fds[1], makedev(DRM_MAJOR, nodes[i].drm_render_minor)))
			return 0;
	return USERS_NO_ACCESS;
}

int events_ask(const struct session *session)
{
	struct pollfd link = { session->link, POLLIN, 0 };
	int answer;

	/* If this fails, there is no answer to read either. */
	users_send(link.fd, &session->question, sizeof(session->question), NULL, 0);
	if (TEMP_FAILURE_RETRY(poll(&link, 1, ANSWER_TIMEOUT_MS)) <= 0)
		return ETIMEDOUT;
	return recv(link.fd, &answer, sizeof(answer), 0) == sizeof(answer) ? answer : ENODEV;
}

/* amdgpu's own PMUs have names like ours, but no address. */
int events_open(const struct session *session, const char *block, const uint64_t config[3],
		int leader, int *fd)
{
	char address[PCI_ADDRESS_SIZE], type[16], cpu[16];
	struct perf_event_attr attr = {
		.size = PERF_ATTR_SIZE_VER1,
		.config = config[0],
		.config1 = config[1],
		.config2 = config[2],
		.read_format = PERF_FORMAT_GROUP | PERF_FORMAT_TOTAL_TIME_ENABLED |
			       PERF_FORMAT_TOTAL_TIME_RUNNING,
		.disabled = leader < 0,
	};

	read_text(address, sizeof(address), PMU_FILE, block, session->gpu, "caps/pci_address");
	if (strcmp(address, session->question.address) ||
	    !read_text(type, sizeof(type), PMU_FILE, block, session->gpu, "type") ||
	    !read_text(cpu, sizeof(cpu), PMU_FILE, block, session->gpu, "cpumask"))
		return ENOENT;
	attr.type = strtoul(type, NULL, 10);
	*fd = syscall(SYS_perf_event_open, &attr, -1, atoi(cpu), leader, 0);
	if (*fd >= 0)
		return 0;
	return errno == EMFILE ? USERS_TOO_MANY : errno;
}

int events_switch(int leader, bool on)
{
	return ioctl(leader, on ? PERF_EVENT_IOC_ENABLE : PERF_EVENT_IOC_DISABLE, 0) ? errno : 0;
}

int events_sync(unsigned int gpu)
{
	char text[8];

	errno = EIO;
	return read_text(text, sizeof(text), PMU_FILE, FIRST_BLOCK, gpu, "sync") ? 0 : errno;
}

int events_read(int leader, uint64_t *words, unsigned int nr_words)
{
	ssize_t size = nr_words * sizeof(*words);

	return read(leader, words, size) == size ? 0 : EIO;
}

void events_close(int fd)
{
	close(fd);
}
