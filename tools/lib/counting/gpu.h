/* SPDX-License-Identifier: GPL-2.0-only OR MIT */
/* The GPUs and PMUs that amdgpu_perf shows in sysfs. $SYSFS_PATH moves /sys, as for perf. */
#ifndef COUNTING_GPU_H
#define COUNTING_GPU_H

#include <run/run.h>

#define MAX_GPU_NUMBER (RUN_MAX_GPUS - 1)

/* The code of such an error is an errno. */
#define COUNTING_ERROR g_quark_from_static_string("counting-error")

/**
 * struct pmu - one block of one GPU
 * @gpu: its GPU
 * @block: its block
 * @name: such as amdgpu_tcc_0
 * @type: for perf_event_attr
 * @shape: its extent
 * @size: the number of flat instances, fused-off ones included
 * @nr_live: how many of them are there
 * @live: for each flat instance, whether it is there
 */
struct pmu {
	const struct gpu *gpu;
	const struct amdgpu_perf_block *block;
	char *name;
	unsigned int type;
	struct amdgpu_perf_shape shape;
	unsigned int size;
	unsigned int nr_live;
	bool live[FORMULA_MAX_INSTANCES];
};

/**
 * struct gpu - a GPU
 * @number: the N of amdgpu_<block>_<N>
 * @chip: its design
 * @pci_address: such as 0000:03:00.0; NULL for an imagined GPU
 * @sync_path: the file that gpu_sync() reads
 * @has_sync_term: it has no such file, and an event stands in
 * @pmus: one for each of the chip's blocks, in their order
 */
struct gpu {
	unsigned int number;
	const struct amdgpu_perf_chip *chip;
	char *pci_address;
	char *sync_path;
	bool has_sync_term;
	struct pmu pmus[AMDGPU_PERF_MAX_BLOCKS];
};

/* Each struct gpu, by number. Fails with ENODEV, and says why, if there is none. */
GPtrArray *gpus_find(GError **error);

/* A part with @xccs XCCs and nothing fused off, which can be planned for but not opened. */
struct gpu *gpu_imagine(const struct amdgpu_perf_chip *chip, unsigned int xccs,
			unsigned int number);
void gpu_free(struct gpu *gpu);

/* Whether the lists of --gpu are "job" alone, which gpus_select() does not take. */
bool gpus_are_job(char **lists);
/* The GPUs that a --gpu list names, or all that the user has; of @chip_name they are imagined. */
GPtrArray *gpus_select(char **lists, const char *chip_name, GError **error);

/* Adds @gpu to a run, with its clocks and sizes as far as sysfs shows them. */
struct run_gpu *run_add_gpu(struct run *run, const struct gpu *gpu);
/* Reads the clocks again. */
void gpu_read_clocks(const struct gpu *gpu, struct run_gpu *to);

/* The PMU of a block, such as "TCC" in any case, or NULL. */
const struct pmu *gpu_pmu(const struct gpu *gpu, const char *block);

/* A file of the PMU's directory, such as "state" or "events/TCC_HIT", stripped. */
char *pmu_read_file(const struct pmu *pmu, const char *file, GError **error);

/* Waits until enables and disables have taken effect and a fresh sample is in. 0 or an errno. */
int gpu_sync(const struct gpu *gpu);

#endif /* COUNTING_GPU_H */
