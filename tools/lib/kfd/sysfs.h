/* SPDX-License-Identifier: GPL-2.0-only OR MIT */
/* Small files of sysfs and procfs. */
#ifndef KFD_SYSFS_H
#define KFD_SYSFS_H

#include <stdbool.h>
#include <stddef.h>

#include <util/util.h>

#define KFD_DEVICE   "/dev/kfd"
#define KFD_SYSFS    "/sys/class/kfd/kfd"
#define AMDGPU_SYSFS "/sys/bus/pci/drivers/amdgpu"

/* Reads the start of a file, less a last newline. Without one, @text is left empty. */
bool read_text(char *text, size_t size, const char *path_format, ...) __printf(3, 4);

/* Calls @found for each entry of a folder whose name is a number. Allocates no memory. */
void visit_numbers_in(const char *folder, void (*found)(unsigned int number, void *data),
		      void *data);

/* A command name, in printable ASCII. It is empty if the process is gone. */
void read_process_name(char *name, size_t size, int pid);
void copy_process_name(char *name, size_t size, const char *raw);

#endif /* KFD_SYSFS_H */
