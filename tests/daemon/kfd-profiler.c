// SPDX-License-Identifier: GPL-2.0-only OR MIT
/*
 * kfd-profiler PCI-ADDRESS
 *
 * Takes the profiler lock of mainline's KFD, as rocprof does, and prints "ready". It keeps the
 * lock until standard input ends, and then exits without dropping it.
 */
#include <err.h>
#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <sys/ioctl.h>

#include <kfd/topology.h>

struct profiler_args {
	uint32_t op;
	uint32_t gpu_id;
	uint32_t lock;
	uint32_t perfcount_enable;
};

int main(int argc, char **argv)
{
	struct profiler_args args = { .lock = 1, .perfcount_enable = 1 };
	struct kfd_node nodes[AMDGPU_PERF_MAX_XCCS];
	int fd = open("/dev/kfd", O_RDWR);

	if (argc != 2 || !kfd_nodes_of(argv[1], nodes))
		errx(2, "usage: kfd-profiler PCI-ADDRESS");
	args.gpu_id = nodes[0].gpu_id;
	if (fd < 0 || ioctl(fd, _IOWR('K', 0x28, struct profiler_args), &args))
		err(1, "cannot take the lock");
	puts("ready");
	fflush(stdout);
	while (getchar() != EOF)
		;
	return 0;
}
