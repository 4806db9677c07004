// SPDX-License-Identifier: GPL-2.0-only OR MIT
/*
 * A stand-in for KFD's profiler ioctl, for LD_PRELOAD. No such call reaches the
 * kernel, so no queue is opened by it; each is appended to /run/profiler-mock.
 *
 * PROFILER_MOCK=dkms or mainline picks the dialect and adds the fix's symbol to
 * kallsyms. Without it, the mock answers as mainline does and kallsyms is the real one.
 * While /run/profiler-mock.busy exists, another profiler has the lock.
 */
#include <dlfcn.h>
#include <errno.h>
#include <stdarg.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/ioctl.h>
#include <sys/syscall.h>
#include <unistd.h>

FILE *fopen(const char *path, const char *mode)
{
	static const char symbols[] = "0000000000000000 t update_queue\t[amdgpu]\n"
				      "0000000000000000 t update_queue_locked.isra.0\t[amdgpu]\n";
	FILE *(*real)(const char *path, const char *mode) = dlsym(RTLD_NEXT, "fopen");

	if (getenv("PROFILER_MOCK") && !strcmp(path, "/proc/kallsyms"))
		return fmemopen((char *)symbols, strlen(symbols), "r");
	return real(path, mode);
}

/* Returns 0 or an errno. */
static int profile(unsigned long request, uint32_t *args)
{
	int dkms = !strcmp(getenv("PROFILER_MOCK") ?: "", "dkms");
	uint32_t *settings = args + (dkms ? 2 : 1);
	FILE *log;

	if (request != (dkms ? 0xc0284b86 : 0xc0104b28))
		return EINVAL;
	if (args[0] == 2) {
		settings[0] = 1;
		return 0;
	}
	log = fopen("/run/profiler-mock", "a");
	fprintf(log, "op=%u gpu=%u lock=%u enable=%u\n", args[0], settings[0], settings[1],
		settings[2]);
	fclose(log);
	return access("/run/profiler-mock.busy", F_OK) ? 0 : EBUSY;
}

int ioctl(int fd, unsigned long request, ...)
{
	va_list list;
	void *args;

	va_start(list, request);
	args = va_arg(list, void *);
	va_end(list);
	if (_IOC_TYPE(request) != 'K' || (_IOC_NR(request) != 0x86 && _IOC_NR(request) != 0x28))
		return syscall(SYS_ioctl, fd, request, args);
	errno = profile(request, args);
	return errno ? -1 : 0;
}
