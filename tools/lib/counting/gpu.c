// SPDX-License-Identifier: GPL-2.0-only OR MIT
/* Finds the GPUs and their PMUs in sysfs. */
#include <errno.h>
#include <fcntl.h>
#include <sched.h>
#include <stdio.h>
#include <string.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <linux/perf_event.h>

#include <status/status.h>

#include "gpu.h"

/* Every chip has this block, so it stands for its GPU. */
#define FIRST_PMU "amdgpu_grbm_"

static const char *sysfs(void)
{
	return g_getenv("SYSFS_PATH") ?: "/sys";
}

static char *pmu_path(const char *pmu, const char *file)
{
	return g_build_filename(sysfs(), "bus/event_source/devices", pmu, file, NULL);
}

char *pmu_read_file(const struct pmu *pmu, const char *file, GError **error)
{
	g_autofree char *path = pmu_path(pmu->name, file);
	char *text;

	return g_file_get_contents(path, &text, NULL, error) ? g_strstrip(text) : NULL;
}

static bool read_number(const struct pmu *pmu, const char *file, unsigned int max,
			unsigned int *number, GError **error)
{
	g_autofree char *text = pmu_read_file(pmu, file, error);
	guint64 value;

	if (!text)
		return false;
	if (!g_ascii_string_to_unsigned(text, 10, 0, max, &value, error)) {
		g_prefix_error(error, "%s/%s: ", pmu->name, file);
		return false;
	}
	*number = value;
	return true;
}

/* caps/live is a list such as 0-12,14-27. */
static bool read_live(struct pmu *pmu, GError **error)
{
	g_autofree char *text = pmu_read_file(pmu, "caps/live", error);
	g_auto(GStrv) ranges = NULL;

	if (!text)
		return false;
	pmu->size = amdgpu_perf_shape_size(&pmu->shape);
	ranges = g_strsplit(text, ",", -1);
	for (char **range = ranges; *range; range++) {
		unsigned int first, last;
		int fields = sscanf(*range, "%u-%u", &first, &last);

		if (fields == 1)
			last = first;
		if (fields < 1 || last >= pmu->size)
			return set_error(error, "%s/caps/live: '%s' does not fit %u instances",
					 pmu->name, *range, pmu->size);
		for (; first <= last; first++, pmu->nr_live++)
			pmu->live[first] = true;
	}
	return true;
}

static bool read_pmu(struct pmu *pmu, GError **error)
{
	struct amdgpu_perf_shape *shape = &pmu->shape;

	return read_number(pmu, "type", G_MAXUINT, &pmu->type, error) &&
	       read_number(pmu, "caps/xccs", AMDGPU_PERF_MAX_XCCS, &shape->xccs, error) &&
	       read_number(pmu, "caps/ses", AMDGPU_PERF_MAX_SES, &shape->ses, error) &&
	       read_number(pmu, "caps/sas", AMDGPU_PERF_MAX_SAS, &shape->sas, error) &&
	       read_number(pmu, "caps/bank_instances", AMDGPU_PERF_MAX_INSTANCES, &shape->instances,
			   error) &&
	       read_live(pmu, error);
}

static struct gpu *gpu_new(const struct amdgpu_perf_chip *chip, unsigned int number)
{
	struct gpu *gpu = g_new0(struct gpu, 1);

	gpu->number = number;
	gpu->chip = chip;
	for (unsigned int i = 0; i < chip->nr_blocks; i++) {
		g_autofree char *stem = catalog_pmu_name(&chip->blocks[i]);

		gpu->pmus[i].gpu = gpu;
		gpu->pmus[i].block = &chip->blocks[i];
		gpu->pmus[i].name = g_strdup_printf("%s_%u", stem, number);
	}
	gpu->sync_path = pmu_path(gpu->pmus[0].name, "sync");
	return gpu;
}

void gpu_free(struct gpu *gpu)
{
	for (unsigned int i = 0; i < gpu->chip->nr_blocks; i++)
		g_free(gpu->pmus[i].name);
	g_free(gpu->pci_address);
	g_free(gpu->sync_path);
	g_free(gpu);
}

struct gpu *gpu_imagine(const struct amdgpu_perf_chip *chip, unsigned int xccs, unsigned int number)
{
	struct gpu *gpu = gpu_new(chip, number);
	struct amdgpu_perf_topology topology;

	amdgpu_perf_full_topology(chip, &topology);
	topology.xccs = xccs;
	for (struct pmu *pmu = gpu->pmus; pmu < gpu->pmus + chip->nr_blocks; pmu++) {
		pmu->shape = amdgpu_perf_shape_of(pmu->block, &topology);
		pmu->size = amdgpu_perf_shape_size(&pmu->shape);
		pmu->nr_live = pmu->size;
		memset(pmu->live, true, pmu->size);
	}
	return gpu;
}

static bool add_gpu(GPtrArray *gpus, const char *name, unsigned int number, GError **error)
{
	const struct pmu first = { .name = (char *)name };
	g_autofree char *sync_term = pmu_path(name, "format/sync");
	g_autofree char *identifier = pmu_read_file(&first, "identifier", error);
	const struct amdgpu_perf_chip *chip = identifier ? catalog_find_chip(identifier, NULL) :
							   NULL;
	struct gpu *gpu;

	if (!identifier)
		return false;
	if (!chip)
		return set_error(error, "GPU %u is a %s, which only a newer amdgpu-perf knows",
				 number, identifier);
	gpu = gpu_new(chip, number);
	g_ptr_array_add(gpus, gpu);
	for (unsigned int i = 0; i < chip->nr_blocks; i++)
		if (!read_pmu(&gpu->pmus[i], error))
			return false;
	gpu->has_sync_term = g_file_test(sync_term, G_FILE_TEST_EXISTS);
	gpu->pci_address = pmu_read_file(&first, "caps/pci_address", error);
	return gpu->pci_address;
}

static int by_number(const void *a, const void *b)
{
	return (int)(*(struct gpu *const *)a)->number - (int)(*(struct gpu *const *)b)->number;
}

GPtrArray *gpus_find(GError **error)
{
	g_autoptr(GPtrArray) gpus = g_ptr_array_new_with_free_func((GDestroyNotify)gpu_free);
	g_autofree char *module = g_build_filename(sysfs(), "module/amdgpu_perf", NULL);
	g_autofree char *path = pmu_path(NULL, NULL);
	g_autoptr(GDir) devices = g_dir_open(path, 0, NULL);
	const char *name;

	while (devices && (name = g_dir_read_name(devices))) {
		guint64 number;

		if (g_str_has_prefix(name, FIRST_PMU) &&
		    g_ascii_string_to_unsigned(name + strlen(FIRST_PMU), 10, 0, G_MAXINT, &number,
					       NULL) &&
		    !add_gpu(gpus, name, number, error))
			return NULL;
	}
	if (!gpus->len) {
		g_set_error(error, COUNTING_ERROR, ENODEV, "no GPU has counters here: %s",
			    !g_file_test(module, G_FILE_TEST_EXISTS) ?
				    "the amdgpu_perf module is not loaded" :
			    driver_is_in_tree() ? "amdgpu offers those of none" :
						  "amdgpu-perfd has announced none");
		return NULL;
	}
	g_ptr_array_sort(gpus, by_number);
	return g_steal_pointer(&gpus);
}

const struct pmu *gpu_pmu(const struct gpu *gpu, const char *block)
{
	const struct amdgpu_perf_block *found = catalog_find_block(gpu->chip, block);

	return found ? &gpu->pmus[found - gpu->chip->blocks] : NULL;
}

/* A driver that can wait in the read() of an event has a term for that, in place of the file. */
static int open_sync_event(const struct gpu *gpu)
{
	struct perf_event_attr attr = {
		.type = gpu->pmus[0].type,
		.size = sizeof(attr),
		.config = AMDGPU_PERF_CONFIG_POPULATION | AMDGPU_PERF_CONFIG_SYNC,
		.disabled = 1,
	};

	/* The driver moves it to its own CPU. */
	return syscall(SYS_perf_event_open, &attr, -1, sched_getcpu(), -1, PERF_FLAG_FD_CLOEXEC);
}

int gpu_sync(const struct gpu *gpu)
{
	int fd = gpu->has_sync_term ? open_sync_event(gpu) :
				      open(gpu->sync_path, O_RDONLY | O_CLOEXEC);
	char text[32];
	int error = 0;

	if (fd < 0)
		return errno;
	if (TEMP_FAILURE_RETRY(read(fd, text, sizeof(text))) < 0)
		error = errno;
	close(fd);
	return error;
}
