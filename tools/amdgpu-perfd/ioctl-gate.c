// SPDX-License-Identifier: GPL-2.0-only OR MIT
#include <errno.h>
#include <stdio.h>
#include <string.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include <kfd/queue.h>
#include <util/util.h>

#include "ioctl-gate.h"

/* Both AMD's driver and the patch for mainline add this function, and no version tells. */
#define FIX_SYMBOL " update_queue_locked"

#define OP_COUNTERS 0
#define OP_VERSION  2
#define MAX_WORDS   10

/* The operation is in the first word, and its arguments start at @first. */
static const struct dialect {
	unsigned long request;
	unsigned int first;
} dialects[] = {
	/* amdgpu-dkms */
	{ _IOWR('K', 0x86, uint32_t[10]), 2 },
	/* Linux, from 7.2 */
	{ _IOWR('K', 0x28, uint32_t[4]), 1 },
};

static struct {
	const struct dialect *dialect;
	int fd;
	uint32_t gpu_id;
	enum gate_lock lock;
} gate;

bool ioctl_gate_is_safe(void)
{
	FILE *symbols = fopen("/proc/kallsyms", "re");
	bool found = false;
	char line[1024];

	if (!symbols)
		return false;
	while (!found && fgets(line, sizeof(line), symbols)) {
		const char *end = strstr(line, FIX_SYMBOL);

		if (end) {
			end += strlen(FIX_SYMBOL);
			found = (*end == '\t' || *end == '.') && strstr(end, "\t[amdgpu]");
		}
	}
	fclose(symbols);
	return found;
}

static const struct dialect *find_dialect(void)
{
	for (size_t i = 0; i < ARRAY_SIZE(dialects); i++) {
		uint32_t args[MAX_WORDS] = { OP_VERSION };

		if (!ioctl(gate.fd, dialects[i].request, args) && args[dialects[i].first])
			return &dialects[i];
	}
	return NULL;
}

/*
 * Either call also rewrites every queue on the GPU. Asking for open queues even
 * when unlocking spares those that the library opened.
 */
static int set_lock(bool locked)
{
	uint32_t args[MAX_WORDS] = { OP_COUNTERS };
	uint32_t *settings = &args[gate.dialect->first];

	settings[0] = gate.gpu_id;
	settings[1] = locked;
	settings[2] = gate.lock != GATE_CLOSED_OLD;
	return TEMP_FAILURE_RETRY(ioctl(gate.fd, gate.dialect->request, args)) ? -errno : 0;
}

static enum gate_lock effect_of_lock(unsigned int generation, unsigned int partitions)
{
	/* Opening a running queue of gfx11 would also take half of its compute units away. */
	if (generation == 11)
		return GATE_CLOSED_OLD;
	/* KFD rewrites the queues of one partition only, and of gfx12 none. */
	return generation > 11 || partitions > 1 ? GATE_LEFT_OLD : GATE_OPENED_OLD;
}

int ioctl_gate_lock(const struct device *device)
{
	struct kfd_node nodes[AMDGPU_PERF_MAX_XCCS];
	unsigned int partitions;
	int err;

	if (gate.lock)
		return gate.lock;
	gate.fd = kfd_fd();
	if (gate.fd < 0)
		return gate.fd;
	gate.dialect = find_dialect();
	if (!gate.dialect)
		return -ENOTTY;
	partitions = kfd_nodes_of(device->address, nodes);
	if (!partitions)
		return -ENODEV;

	gate.gpu_id = nodes[0].gpu_id;
	gate.lock = effect_of_lock(device->generation, partitions);
	err = set_lock(true);
	/* A lock can be held although taking it failed half-way; another's is left alone. */
	if (err == -EBUSY)
		gate.lock = GATE_UNLOCKED;
	return err ?: (int)gate.lock;
}

void ioctl_gate_unlock(void)
{
	if (gate.lock)
		set_lock(false);
	gate.lock = GATE_UNLOCKED;
}
