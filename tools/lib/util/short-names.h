/* SPDX-License-Identifier: GPL-2.0-only OR MIT */
/* Demangled C++ names, cut down to what a reader tells them apart by. */
#ifndef UTIL_SHORT_NAMES_H
#define UTIL_SHORT_NAMES_H

#include <glib.h>

/*
 * A string list with a short form of each of the distinct @names. Each loses its return type
 * and parameters; while it is long, also its namespaces and then its inner template
 * arguments. It keeps whatever it needs to differ from the others, and so may stay long.
 */
GPtrArray *shorten_names(const GPtrArray *names);

#endif /* UTIL_SHORT_NAMES_H */
