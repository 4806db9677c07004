// SPDX-License-Identifier: GPL-2.0-only OR MIT
/*
 * Preloaded into amdgpu-perfd, this makes every batch take 30 ms on any route,
 * while the rest of the guest, and the GPU's other work, go on at full speed.
 */
#include <sys/stat.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <amdgpu/stock/bridge.h>

ssize_t read(int fd, void *buffer, size_t size)
{
	ssize_t length = syscall(SYS_read, fd, buffer, size);
	struct stat file, bridge;

	if (length > 0 && !fstat(fd, &file) && S_ISCHR(file.st_mode) &&
	    !stat("/dev/" AMDGPU_PERF_BRIDGE_NAME, &bridge) && file.st_rdev == bridge.st_rdev)
		usleep(30000);
	return length;
}
