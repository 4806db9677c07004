// SPDX-License-Identifier: GPL-2.0-only OR MIT
/* Chooses GPUs by number, range or PCI address. */
#include <errno.h>
#include <string.h>

#include "remote.h"

#define JOB_WORD "job"

bool gpus_are_job(char **lists)
{
	for (char **list = lists; list && *list; list++)
		if (strcmp(*list, JOB_WORD))
			return false;
	return lists;
}

static const struct gpu *find_gpu(const GPtrArray *gpus, unsigned int number, const char *address)
{
	for_each_item(const struct gpu, gpu, gpus) {
		const char *own = gpu->pci_address ?: "none:";

		/* lspci leaves out the domain. */
		if (address ? !g_ascii_strcasecmp(address, own) ||
				      !g_ascii_strcasecmp(address, strchr(own, ':') + 1) :
			      gpu->number == number)
			return gpu;
	}
	return NULL;
}

static bool no_such_gpu(const GPtrArray *gpus, const char *name, GError **error)
{
	g_autoptr(GString) present = g_string_new(NULL);

	for_each_item(const struct gpu, gpu, gpus)
		g_string_append_printf(present, "%s GPU %u at %s",
				       present->len ? "," : "; there is", gpu->number,
				       gpu->pci_address);
	return set_error(error, "there is no GPU %s%s", name, present->str);
}

/* Marks a number, a range or a PCI address. Numbers need not be in an empty @gpus. */
static bool choose(const GPtrArray *gpus, const char *word, bool *chosen, GError **error)
{
	g_auto(GStrv) ends = g_strsplit(word, "-", 2);
	const struct gpu *gpu = find_gpu(gpus, 0, word);
	guint64 first, last;

	if (gpu) {
		chosen[gpu->number & MAX_GPU_NUMBER] = true;
		return true;
	}
	if (!strcmp(word, JOB_WORD))
		return set_error(
			error,
			"-g job means the GPUs that a command uses: it needs stat or record with a command, and no other GPU beside it");
	if (!*word || !g_ascii_string_to_unsigned(ends[0], 10, 0, MAX_GPU_NUMBER, &first, NULL) ||
	    !g_ascii_string_to_unsigned(ends[1] ?: word, 10, first, MAX_GPU_NUMBER, &last, NULL))
		return no_such_gpu(gpus, *word ? word : "''", error);
	for (; first <= last; first++) {
		g_autofree char *number = g_strdup_printf("%u", (unsigned int)first);

		if (gpus->len && !find_gpu(gpus, first, NULL))
			return no_such_gpu(gpus, number, error);
		chosen[first] = true;
	}
	return true;
}

GPtrArray *gpus_select(char **lists, const char *chip_name, GError **error)
{
	const struct amdgpu_perf_chip *chip = NULL;
	bool chosen[MAX_GPU_NUMBER + 1] = { !lists };
	g_autoptr(GPtrArray) gpus = NULL;
	unsigned int xccs = 0;

	if (!chip_name) {
		gpus = gpus_find(error);
		if (gpus && !lists)
			remote_keep_own_gpus(gpus);
		if (!gpus && error && (*error)->code == ENODEV) {
			g_autofree char *cause = (*error)->message;

			(*error)->message = g_strconcat(
				cause,
				"\n'amdgpu-perf doctor' says what to do. "
				"'list' and 'stat --dry-run' take --chip, and then need no GPU.",
				NULL);
		}
	} else {
		chip = catalog_find_product(chip_name, &xccs, error);
		gpus = chip ? g_ptr_array_new_with_free_func((GDestroyNotify)gpu_free) : NULL;
	}
	if (!gpus)
		return NULL;

	for (char **list = lists; list && *list; list++) {
		g_auto(GStrv) words = g_strsplit(**list ? *list : " ", ",", -1);

		for (char **word = words; *word; word++)
			if (!choose(gpus, g_strstrip(*word), chosen, error))
				return NULL;
	}
	for (unsigned int i = gpus->len; lists && i--;)
		if (!chosen[((struct gpu *)gpus->pdata[i])->number & MAX_GPU_NUMBER])
			g_ptr_array_remove_index(gpus, i);
	for (unsigned int number = 0; chip && number <= MAX_GPU_NUMBER; number++)
		if (chosen[number])
			g_ptr_array_add(gpus, gpu_imagine(chip, xccs, number));
	return g_steal_pointer(&gpus);
}
