/* SPDX-License-Identifier: GPL-2.0-only OR MIT */
#ifndef PERFD_LOG_H
#define PERFD_LOG_H

#include <stdio.h>

#define say(format, ...) fprintf(stderr, "amdgpu-perfd: " format "\n", ##__VA_ARGS__)

#endif /* PERFD_LOG_H */
