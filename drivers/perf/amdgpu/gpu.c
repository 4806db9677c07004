// SPDX-License-Identifier: GPL-2.0-only OR MIT
/*
 * The GPUs that transports have brought. A GPU and its PMUs stay until the module is
 * unloaded, so that open events outlast an unbind, and count on when the GPU is back.
 */
#define pr_fmt(fmt) KBUILD_MODNAME ": " fmt

#include <linux/bitmap.h>
#include <linux/pci.h>
#include <linux/slab.h>
#include <linux/string_helpers.h>
#include <linux/vmalloc.h>

#include "driver.h"

#define PCI_BASE_CLASS_ACCELERATORS 0x12
#define MAX_CUS_PER_ARRAY	    16

static DEFINE_MUTEX(gpus_mutex);
static LIST_HEAD(gpus);

static bool is_amd_gpu(const struct pci_dev *pdev)
{
	return pdev->vendor == PCI_VENDOR_ID_ATI &&
	       (pdev->class >> 16 == PCI_BASE_CLASS_DISPLAY ||
		pdev->class >> 16 == PCI_BASE_CLASS_ACCELERATORS);
}

static u64 pci_order(struct pci_dev *pdev)
{
	return (u64)pci_domain_nr(pdev->bus) << 16 | pci_dev_id(pdev);
}

static bool number_taken(unsigned int number)
{
	struct amdgpu_perf_gpu *gpu;

	list_for_each_entry(gpu, &gpus, node)
		if (gpu->number == number)
			return true;
	return false;
}

/* Its place among all AMD GPUs, so that the number does not depend on which come up first. */
static unsigned int choose_number(struct pci_dev *pdev)
{
	struct pci_dev *other = NULL;
	unsigned int number = 0;

	for_each_pci_dev(other)
		number += is_amd_gpu(other) && pci_order(other) < pci_order(pdev);
	while (number_taken(number))
		number++;
	return number;
}

static bool within(u32 count, u32 limit)
{
	return count && count <= limit;
}

static bool topology_valid(const struct amdgpu_perf_chip *chip,
			   const struct amdgpu_perf_topology *topology)
{
	if (!within(topology->xccs, chip->xccs) || !within(topology->ses, AMDGPU_PERF_MAX_SES) ||
	    !within(topology->sas, chip->sas) || !within(topology->cus, MAX_CUS_PER_ARRAY) ||
	    topology->xcc_unknown >> topology->xccs ||
	    topology->first_vmid >= AMDGPU_PERF_MAX_VMIDS)
		return false;

	for (unsigned int i = 0; i < chip->nr_blocks; i++)
		if (!within(amdgpu_perf_shape_of(&chip->blocks[i], topology).instances,
			    AMDGPU_PERF_MAX_INSTANCES))
			return false;
	return true;
}

static void gpu_destroy(struct amdgpu_perf_gpu *gpu)
{
	struct amdgpu_perf_pmu *pmu;

	for (pmu = gpu->pmus; pmu < gpu->pmus_end; pmu++)
		amdgpu_perf_pmu_unregister(pmu);
	amdgpu_perf_worker_stop(gpu);
	for (pmu = gpu->pmus; pmu < gpu->pmus_end; pmu++) {
		bitmap_free(pmu->live);
		if (pmu->counters)
			kvfree(pmu->counters->instances);
	}
	vfree(gpu->batch);
	vfree(gpu);
}

static int pmu_init(struct amdgpu_perf_gpu *gpu, unsigned int index)
{
	struct amdgpu_perf_counters *counters = &gpu->batch->counters[index];
	const struct amdgpu_perf_block *block = &gpu->chip->blocks[index];
	struct amdgpu_perf_pmu *pmu = &gpu->pmus[index];
	unsigned int size;

	pmu->gpu = gpu;
	pmu->counters = counters;
	INIT_LIST_HEAD(&pmu->events);
	INIT_LIST_HEAD(&pmu->touched);
	snprintf(pmu->name, sizeof(pmu->name), "amdgpu_%s_%u", block->name, gpu->number);
	string_lower(pmu->name, pmu->name);

	counters->block = block;
	counters->shape = amdgpu_perf_shape_of(block, &gpu->topology);
	size = amdgpu_perf_shape_size(&counters->shape);
	counters->instances = kvcalloc(size, sizeof(*counters->instances), GFP_KERNEL);
	pmu->live = bitmap_zalloc(size, GFP_KERNEL);
	if (!counters->instances || !pmu->live)
		return -ENOMEM;

	for (unsigned int flat = 0; flat < size; flat++) {
		struct amdgpu_perf_place place = amdgpu_perf_place_of(&counters->shape, flat);

		if (amdgpu_perf_is_live(block, &gpu->topology, &place))
			__set_bit(flat, pmu->live);
	}
	return 0;
}

/* Whether the largest batch fits: every slot of every instance is read, tried and programmed. */
static bool batches_fit(struct amdgpu_perf_gpu *gpu)
{
	struct amdgpu_perf_pmu *pmu;
	unsigned int flat;

	for (pmu = gpu->pmus; pmu < gpu->pmus_end; pmu++) {
		struct amdgpu_perf_counters *counters = pmu->counters;

		counters->next.used = counters->block->nr_slots;
		counters->tried = counters->block->nr_slots;
		for_each_set_bit(flat, pmu->live, amdgpu_perf_shape_size(&counters->shape))
			counters->instances[flat].wanted = BIT(counters->block->nr_slots) - 1;
	}
	amdgpu_perf_batch_probe(gpu->batch);
	amdgpu_perf_batch_sample(gpu->batch, true, true);
	amdgpu_perf_batch_forget_trials(gpu->batch, true);
	amdgpu_perf_batch_start(gpu->batch, true);
	return !gpu->batch->overflow;
}

static int gpu_init(struct amdgpu_perf_gpu *gpu)
{
	int err = 0;

	init_rwsem(&gpu->transport_lock);
	mutex_init(&gpu->mutex);
	raw_spin_lock_init(&gpu->lock);

	gpu->batch = vzalloc(sizeof(*gpu->batch));
	if (!gpu->batch)
		return -ENOMEM;
	gpu->batch->chip = gpu->chip;
	gpu->batch->topology = &gpu->topology;

	for (unsigned int i = 0; !err && i < gpu->chip->nr_blocks; i++)
		err = pmu_init(gpu, i);
	if (!err)
		err = batches_fit(gpu) ? amdgpu_perf_worker_start(gpu) : -E2BIG;
	for (unsigned int i = 0; !err && i < gpu->chip->nr_blocks; i++)
		err = amdgpu_perf_pmu_register(&gpu->pmus[i]);
	return err;
}

static struct amdgpu_perf_gpu *gpu_create(struct pci_dev *pdev, const char *name,
					  const struct amdgpu_perf_topology *topology,
					  struct amdgpu_perf_transport *transport)
{
	const struct amdgpu_perf_catalog *catalog = amdgpu_perf_catalogs;
	const struct amdgpu_perf_chip *chip = amdgpu_perf_chips;
	struct amdgpu_perf_gpu *gpu;
	int err;

	while (chip->name && strcmp(chip->name, name))
		chip++;
	while (catalog->chip && strcmp(catalog->chip, name))
		catalog++;
	if (!chip->name || !catalog->chip) {
		pr_notice("%s gets no PMU: the counters of chip %*pE are not known\n",
			  pci_name(pdev), (int)strlen(name), name);
		return ERR_PTR(-ENODEV);
	}
	if (!topology_valid(chip, topology))
		return ERR_PTR(-EINVAL);

	gpu = vzalloc(sizeof(*gpu));
	if (!gpu)
		return ERR_PTR(-ENOMEM);
	gpu->number = choose_number(pdev);
	strscpy(gpu->address, pci_name(pdev), sizeof(gpu->address));
	gpu->chip = chip;
	gpu->pmus_end = gpu->pmus + chip->nr_blocks;
	gpu->catalog = catalog;
	gpu->topology = *topology;
	gpu->transport = transport;

	err = gpu_init(gpu);
	if (err) {
		gpu_destroy(gpu);
		return ERR_PTR(err);
	}
	list_add_tail(&gpu->node, &gpus);
	/* Until here no event can open, so a failure above could still free the PMUs. */
	smp_store_release(&gpu->registered, true);
	pr_info("%s (%s) is GPU %u\n", gpu->address, chip->name, gpu->number);
	return gpu;
}

static void set_transport(struct amdgpu_perf_gpu *gpu, struct amdgpu_perf_transport *transport)
{
	down_write(&gpu->transport_lock);
	WRITE_ONCE(gpu->transport, transport);
	WRITE_ONCE(gpu->generation, gpu->generation + 1);
	up_write(&gpu->transport_lock);
	amdgpu_perf_request(gpu, false);
}

static struct amdgpu_perf_gpu *gpu_attach(struct pci_dev *pdev, const char *name,
					  const struct amdgpu_perf_topology *topology,
					  struct amdgpu_perf_transport *transport)
{
	struct amdgpu_perf_gpu *gpu;

	list_for_each_entry(gpu, &gpus, node) {
		if (strcmp(gpu->address, pci_name(pdev)))
			continue;
		if (gpu->transport)
			return ERR_PTR(-EBUSY);
		if (strcmp(gpu->chip->name, name) ||
		    memcmp(&gpu->topology, topology, sizeof(gpu->topology))) {
			pr_warn("%s has other units than before; reload the module to count on it\n",
				gpu->address);
			return ERR_PTR(-EEXIST);
		}
		set_transport(gpu, transport);
		return gpu;
	}
	return gpu_create(pdev, name, topology, transport);
}

/* Lets @transport serve a GPU, which gets its PMUs if it is new. */
struct amdgpu_perf_gpu *amdgpu_perf_gpu_attach(struct pci_dev *pdev, const char *chip,
					       const struct amdgpu_perf_topology *topology,
					       struct amdgpu_perf_transport *transport)
{
	struct amdgpu_perf_gpu *gpu;

	if (!is_amd_gpu(pdev))
		return ERR_PTR(-ENXIO);
	mutex_lock(&gpus_mutex);
	gpu = gpu_attach(pdev, chip, topology, transport);
	mutex_unlock(&gpus_mutex);
	return gpu;
}

/* The N of amdgpu_<block>_<N>. */
unsigned int amdgpu_perf_gpu_number(const struct amdgpu_perf_gpu *gpu)
{
	return gpu->number;
}

/* This waits for a call of the transport that is under way. It does not release the GPU. */
void amdgpu_perf_gpu_detach(struct amdgpu_perf_gpu *gpu)
{
	mutex_lock(&gpus_mutex);
	set_transport(gpu, NULL);
	mutex_unlock(&gpus_mutex);
}

void amdgpu_perf_gpus_migrate(unsigned int from, unsigned int to)
{
	struct amdgpu_perf_gpu *gpu;
	struct amdgpu_perf_pmu *pmu;

	mutex_lock(&gpus_mutex);
	list_for_each_entry(gpu, &gpus, node)
		for (pmu = gpu->pmus; pmu < gpu->pmus_end; pmu++)
			amdgpu_perf_core_migrate(&pmu->pmu, from, to);
	mutex_unlock(&gpus_mutex);
}

void amdgpu_perf_gpus_destroy(void)
{
	struct amdgpu_perf_gpu *gpu, *next;

	list_for_each_entry_safe(gpu, next, &gpus, node)
		gpu_destroy(gpu);
}
