// SPDX-License-Identifier: GPL-2.0-only OR MIT
/* The debugfs route: the host reads and writes registers through amdgpu_regs2. */
#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include <util/util.h>

#include "route.h"

#define MAX_RUN 64

/* The bank that each later access to the file selects, and deselects again. */
struct selection {
	uint32_t use_srbm, use_grbm, pg_lock;
	uint32_t se, sa, instance;
	uint32_t me, pipe, queue, vmid;
	uint32_t xcc;
};

/* Kernels before MI300's have only the first, which ends before xcc. */
#define SELECT_BANK	_IOWR(0x20, 0, uint32_t[10])
#define SELECT_XCC_BANK _IOWR(0x20, 1, struct selection)

static struct {
	int fd;
	unsigned int xccs;
	int32_t offsets[AMDGPU_PERF_MAX_XCCS];
	unsigned int xcc;
	uint32_t bank;
} regs = { .xcc = AMDGPU_PERF_BROADCAST };

static int debugfs_open(const struct device *device)
{
	char path[64];

	regs.xccs = device->announce.topology.xccs;
	if (regs.xccs > 1 && device_xcc_offsets(device, regs.offsets) != regs.xccs)
		return -ENXIO;
	snprintf(path, sizeof(path), "/sys/kernel/debug/dri/%u/amdgpu_regs2", device->card);
	regs.fd = open(path, O_RDWR | O_CLOEXEC);
	return regs.fd < 0 ? -errno : 0;
}

static uint32_t widen(uint8_t index)
{
	return index == AMDGPU_PERF_BROADCAST ? UINT32_MAX : index;
}

static int select_bank(const struct amdgpu_perf_op *op, unsigned int xcc)
{
	struct selection selection = {
		.use_grbm = 1,
		.se = widen(op->se),
		.sa = widen(op->sa),
		.instance = widen(op->instance),
		.xcc = xcc,
	};

	if (xcc == regs.xcc && amdgpu_perf_op_bank(op) == regs.bank)
		return 0;
	regs.xcc = xcc;
	regs.bank = amdgpu_perf_op_bank(op);
	return ioctl(regs.fd, regs.xccs > 1 ? SELECT_XCC_BANK : SELECT_BANK, &selection) ? -errno :
											   0;
}

/* Reads or writes @count registers, starting with that of @op. */
static int transfer(const struct amdgpu_perf_op *op, unsigned int xcc, uint32_t *values,
		    unsigned int count)
{
	off_t offset = ((off_t)regs.offsets[xcc] + op->reg) * sizeof(*values);
	ssize_t size = count * sizeof(*values), done;
	int err = select_bank(op, xcc);

	if (err)
		return err;
	if (op->type == AMDGPU_PERF_OP_WRITE)
		done = pwrite(regs.fd, values, size, offset);
	else
		done = pread(regs.fd, values, size, offset);
	if (done < 0)
		return -errno;
	return done == size ? 0 : -EIO;
}

static bool continues(const struct amdgpu_perf_op *first, unsigned int count,
		      const struct amdgpu_perf_op *op)
{
	return amdgpu_perf_op_has_register(op) &&
	       !amdgpu_perf_op_words(op) == !amdgpu_perf_op_words(first) && op->xcc == first->xcc &&
	       amdgpu_perf_op_bank(op) == amdgpu_perf_op_bank(first) &&
	       op->reg == first->reg + count && count < MAX_RUN;
}

/* Carries out *@next and those after it that one call can, and moves both cursors on. */
static int run_consecutive(const struct amdgpu_perf_op **next, const struct amdgpu_perf_op *end,
			   uint32_t **words)
{
	const struct amdgpu_perf_op *first = *next, *op;
	uint32_t values[MAX_RUN];
	unsigned int count = 0;
	int err = 0;

	for (op = first; op < end && continues(first, count, op); op++) {
		values[count] = op->value;
		count += amdgpu_perf_op_words(op) ?: 1;
	}
	*next = op;

	if (amdgpu_perf_op_words(first)) {
		*words += count;
		return transfer(first, first->xcc, *words - count, count);
	}
	for (unsigned int xcc = 0; xcc < regs.xccs && !err; xcc++)
		if (first->xcc == xcc || first->xcc == AMDGPU_PERF_BROADCAST)
			err = transfer(first, xcc, values, count);
	return err;
}

static int debugfs_run(const struct amdgpu_perf_work *batch, uint32_t *words)
{
	const struct amdgpu_perf_op *op = batch->ops, *end = op + batch->nr_ops;
	int err = 0;

	while (op < end && !err) {
		if (amdgpu_perf_op_has_register(op)) {
			err = run_consecutive(&op, end, &words);
		} else if (op++->type == AMDGPU_PERF_OP_TIME) {
			uint64_t now = monotonic_ns();

			*words++ = now;
			*words++ = now >> 32;
		}
	}
	return err;
}

const struct route debugfs_route = {
	.name = "debugfs",
	.needs = "open amdgpu_regs2 in /sys/kernel/debug",
	.open = debugfs_open,
	.run = debugfs_run,
};
