/* SPDX-License-Identifier: GPL-2.0-only OR MIT */
/* The names of GPU kernels, as their source spells them. */
#ifndef UTIL_DEMANGLE_H
#define UTIL_DEMANGLE_H

/*
 * Valid UTF-8 without ".kd" or " [clone .kd]", to be g_free()d. A @symbol that is not
 * mangled, or is too long either way, is otherwise left as it is.
 */
char *demangle_kernel(const char *symbol);

#endif /* UTIL_DEMANGLE_H */
