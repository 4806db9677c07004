/* SPDX-License-Identifier: GPL-2.0-only OR MIT */
/* Finding and replacing the functions in the tables that ROCr gives to a tool. */
#ifndef ROCR_TABLES_H
#define ROCR_TABLES_H

#include "hsa.h"

static inline size_t hsa_nr_entries(const struct hsa_table *table)
{
	if (!table || table->version.major > HSA_NEWEST_MAJOR ||
	    table->version.size < sizeof(*table))
		return 0;
	return (table->version.size - sizeof(*table)) / sizeof(*table->entries);
}

/* NULL if this runtime is too old to have it. */
static inline void **hsa_amd_entry(struct hsa_table *table, size_t index)
{
	if (hsa_nr_entries(table) <= HSA_AMD_MOST_ENTRIES_BEFORE && index > HSA_AMD_INSERTED)
		index -= 2;
	return index < hsa_nr_entries(table) && table->entries[index] ? &table->entries[index] :
									NULL;
}

static inline bool hsa_is_understood(struct hsa_api *api)
{
	size_t amd_entries;

	if (!api || api->version.size < sizeof(*api) ||
	    hsa_nr_entries(api->core) <= HSA_EXECUTABLE_LOAD_FOR_AGENT)
		return false;
	amd_entries = hsa_nr_entries(api->amd);
	return (amd_entries <= HSA_AMD_MOST_ENTRIES_BEFORE ||
		amd_entries >= HSA_AMD_FEWEST_ENTRIES_AFTER) &&
	       hsa_amd_entry(api->amd, HSA_AMD_RUNTIME_QUEUE_REGISTER);
}

/* Returns what was there. */
static inline void *hsa_hook(void **entry, void *function)
{
	void *before = entry ? *entry : NULL;

	if (entry)
		*entry = function;
	return before;
}

/*
 * Some of the queues may be there although hsa_amd_queue_create() failed. But a call that is
 * refused at once leaves the outputs as they were, so a hook clears them first. Returns how
 * many descriptors at the start are of the version that we know.
 */
static inline uint32_t hsa_clear_descriptors(struct hsa_queue_descriptor *descriptors,
					     uint32_t count)
{
	uint32_t known = 0;

	while (descriptors && known < count && descriptors[known].version == HSA_DESCRIPTOR_VERSION)
		descriptors[known++].queue = NULL;
	return known;
}

#endif /* ROCR_TABLES_H */
