/* SPDX-License-Identifier: GPL-2.0-only OR MIT */
/* Why a GPU's events cannot be opened, and what to do about it. */
#ifndef AMDGPU_PERF_ADVICE_H
#define AMDGPU_PERF_ADVICE_H

#include <glib.h>
#include <stdbool.h>

#define CURE_NO_DEVICE \
	"see dmesg. It offers none for a GPU before Vega, a virtual function, or one without KFD or kernel compute rings, nor under enforce_isolation"
#define CURE_START_DAEMON "start it, as root: systemctl start amdgpu-perfd"
#define CURE_LOCKDOWN \
	"run amdgpu-perfd with --route=auto; a chip without KFD needs a boot without lockdown"

/* Both strings are to be freed. */
struct advice {
	char *cause;
	char *cure;
};

static inline void advice_clear(struct advice *advice)
{
	g_clear_pointer(&advice->cause, g_free);
	g_clear_pointer(&advice->cure, g_free);
}

typedef struct advice Advice;
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Advice, advice_clear)

/* For perf_event_open()'s @error on the GPU of that @number. The cause is NULL if it is unknown. */
struct advice advice_for_open(int error, int number);

/* The same as two lines to print, or NULL. */
char *open_advice(int error, int number);

/* The kernel's lockdown mode, such as "none" or "integrity". */
char *lockdown_mode(void);

/* The pid_t of each other process with compute queues on a GPU, less the daemon's workers. */
GArray *processes_on_gpu(const char *pci_address);

/* As "name (pid N), ...", or NULL if there are none. */
char *name_processes(const GArray *pids);

#endif /* AMDGPU_PERF_ADVICE_H */
