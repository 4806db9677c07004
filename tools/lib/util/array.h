/* SPDX-License-Identifier: GPL-2.0-only OR MIT */
/* Loops over GLib's arrays, and containers that own their strings. */
#ifndef UTIL_ARRAY_H
#define UTIL_ARRAY_H

#include <glib.h>

/* Declares @item, a pointer to @type, for each pointer of a GPtrArray that does not grow. */
#define for_each_item(type, item, array)                                        \
	for (typeof(type) **item##_at = (type **)(array)->pdata, *item;         \
	     item##_at && item##_at < (type **)(array)->pdata + (array)->len && \
	     (item = *item##_at);                                               \
	     item##_at++)

/* The same for a GArray of @type. */
#define for_each_element(type, element, array)      \
	for (type *element = (type *)(array)->data; \
	     element && element < (type *)(array)->data + (array)->len; element++)

#define string_list_new() g_ptr_array_new_with_free_func(g_free)
#define string_set_new()  g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL)
#define string_map_new()  g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free)

#endif /* UTIL_ARRAY_H */
