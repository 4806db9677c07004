/* SPDX-License-Identifier: GPL-2.0-only OR MIT */
/* Reads the files of tests/reference. The tests run at the top of the tree. */
#ifndef REFERENCE_TABLE_H
#define REFERENCE_TABLE_H

#include <glib.h>

/*
 * The rows of a file, which may be compressed, each as a vector of @columns fields. The
 * heading and comments are left out. A missing file or a malformed row ends the test.
 */
GPtrArray *reference_rows(const char *name, unsigned int columns);

#endif /* REFERENCE_TABLE_H */
