/* SPDX-License-Identifier: GPL-2.0-only OR MIT */
/* Reads a file that gzip has packed. */
#ifndef UTIL_GZIP_H
#define UTIL_GZIP_H

#include <stdio.h>

#define GZIP_FIRST_BYTE 0x1f

/*
 * A stream of the unpacked bytes, which takes over @packed. When a read fails because of what
 * the file holds, @fault says why.
 */
FILE *gzip_open(FILE *packed, const char **fault);

#endif /* UTIL_GZIP_H */
