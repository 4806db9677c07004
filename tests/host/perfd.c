// SPDX-License-Identifier: GPL-2.0-only OR MIT
/* The daemon's parts that need no GPU: the register check, PM4, the timebase and status files. */
#include <errno.h>
#include <glib.h>
#include <glib/gstdio.h>

#include <amdgpu/chips.h>
#include <amdgpu/timebase.h>
#include <kfd/packets.h>
#include <status/status.h>
#include <util/util.h>

#include "batch.h"

#define ALL	AMDGPU_PERF_BROADCAST
#define RESULTS 0x7f1234560000ULL

static const struct amdgpu_perf_topology mi300 = { .xccs = 8, .ses = 4, .sas = 1 };
static struct amdgpu_perf_op ops[AMDGPU_PERF_MAX_OPS];
static uint32_t commands[PM4_MAX_DWORDS];

static struct amdgpu_perf_op op_on(uint8_t type, uint16_t reg)
{
	return (struct amdgpu_perf_op){ .type = type, .se = ALL, .sa = ALL, .reg = reg };
}

static bool allowed(struct amdgpu_perf_op op)
{
	return batch_is_allowed(&(struct amdgpu_perf_work){ &op, 1 }, &mi300);
}

static void assert_reachable(uint16_t reg)
{
	g_assert_true(!reg || allowed(op_on(AMDGPU_PERF_OP_WRITE, reg)));
}

static void test_every_chip_is_allowed(void)
{
	for (const struct amdgpu_perf_chip *chip = amdgpu_perf_chips; chip->name; chip++) {
		assert_reachable(chip->clock_reg);
		for (unsigned int i = 0; i < chip->nr_blocks; i++) {
			const struct amdgpu_perf_block *block = &chip->blocks[i];

			for (unsigned int j = 0; j < AMDGPU_PERF_MAX_SETUP; j++)
				assert_reachable(block->setup[j].reg);
			for (unsigned int j = 0; j < block->nr_slots; j++) {
				assert_reachable(block->slots[j].select);
				assert_reachable(block->slots[j].lo);
				assert_reachable(block->slots[j].hi);
			}
		}
	}
}

static void test_refusals(void)
{
	/* A queue's gate, the bank index, a streaming ring's base, and the window's neighbours. */
	static const uint16_t others[] = { 0, 0x2e0b, 0xc200, 0xdc81, 0xcfff, 0xe000, 0xffff };
	static const struct amdgpu_perf_op bad[] = {
		{ .type = AMDGPU_PERF_OP_READ, .reg = 0xd000, .xcc = ALL },
		{ .type = AMDGPU_PERF_OP_READ, .reg = 0xd000, .xcc = 8 },
		{ .type = AMDGPU_PERF_OP_READ, .reg = 0xd000, .se = 4 },
		{ .type = AMDGPU_PERF_OP_READ, .reg = 0xd000, .sa = 1 },
		{ .type = AMDGPU_PERF_OP_READ, .reg = 0xd000, .instance = 64 },
		{ .type = AMDGPU_PERF_OP_READ, .reg = 0xd000, .reserved = 1 },
		{ .type = AMDGPU_PERF_OP_TIME, .xcc = ALL },
		{ .type = AMDGPU_PERF_OP_OPEN_QUEUE + 1, .reg = 0xd000 },
	};

	for (size_t i = 0; i < ARRAY_SIZE(others); i++)
		for (uint8_t type = 0; type <= AMDGPU_PERF_OP_READ; type++)
			g_assert_false(allowed(op_on(type, others[i])));
	for (size_t i = 0; i < ARRAY_SIZE(bad); i++)
		g_assert_false(allowed(bad[i]));
}

/* One XCC's walk through the commands, beside the operations that they should be. */
struct replay {
	const struct pm4_target *target;
	unsigned int xcc;
	const struct amdgpu_perf_op *op, *end;
	uint64_t result;
	uint32_t bank;
};

static const struct amdgpu_perf_op *next_op(struct replay *replay)
{
	for (; replay->op < replay->end; replay->op++) {
		unsigned int local = replay->op->xcc - replay->target->first_xcc;

		if (replay->op->xcc == ALL || local == replay->xcc)
			return replay->op++;
		if (local < replay->target->xccs && amdgpu_perf_op_words(replay->op))
			replay->result += 8;
	}
	return NULL;
}

static void replay_packet(struct replay *replay, unsigned int opcode, const uint32_t *body)
{
	static const uint8_t opcodes[] = { 0x79, 0x40, 0x40, 0x46, 0x76 };
	static const uint32_t sources[] = { 0, 0x00000, 0x10009 };
	const struct amdgpu_perf_op *op = next_op(replay);

	g_assert_nonnull(op);
	g_assert_cmphex(opcode, ==, opcodes[op->type]);
	if (amdgpu_perf_op_has_register(op)) {
		g_assert_cmphex(replay->bank, ==, amdgpu_perf_op_bank(op));
		g_assert_cmphex(opcode == 0x79 ? body[0] + 0xc000 : body[1], ==, op->reg);
	}
	if (opcode == 0x79)
		g_assert_cmphex(body[1], ==, op->value);
	if (opcode == 0x40) {
		g_assert_cmphex(body[0] & 0x1000f, ==, sources[op->type]);
		g_assert_cmphex(body[3] | (uint64_t)body[4] << 32, ==, replay->result);
		replay->result += 8;
	}
}

static void replay_xcc(struct replay *replay, unsigned int dwords)
{
	const uint32_t *packet = commands;

	while (packet < commands + dwords) {
		unsigned int opcode = *packet >> 8 & 0xff;
		const uint32_t *body = packet + 1;

		g_assert_cmpuint(*packet >> 30, ==, 3);
		packet += (*packet >> 16 & 0x3fff) + 2;
		if (opcode == 0x23) {
			g_assert_cmpuint(replay->target->xccs, >, 1);
			g_assert_cmphex(*body & 0xffc000, ==, 0);
			packet += *body >> 24 >> replay->xcc & 1 ? 0 : *body & 0x3fff;
		} else if (opcode == 0x79 && body[0] == 0x200) {
			replay->bank = body[1];
		} else if (opcode != 0x58) {
			replay_packet(replay, opcode, body);
		}
	}
	g_assert_true(packet == commands + dwords);
	g_assert_null(next_op(replay));
	g_assert_true(!dwords || replay->bank == 0xe0000000);
}

static uint8_t index_below(GRand *rand, unsigned int count)
{
	unsigned int index = g_rand_int_range(rand, 0, count + 1);

	return index == count ? ALL : index;
}

/* The XCC changes about once in @run operations. */
static struct amdgpu_perf_work random_batch(GRand *rand, unsigned int nr_ops, unsigned int run)
{
	uint8_t xcc = g_rand_int_range(rand, 0, 8);

	for (unsigned int i = 0; i < nr_ops; i++) {
		ops[i] = op_on(g_rand_int_range(rand, 0, 5),
			       g_rand_int_range(rand, 0xd000, 0xdc00));
		ops[i].value = g_rand_int(rand);
		ops[i].se = index_below(rand, 2);
		ops[i].instance = index_below(rand, 2);
		if (!g_rand_int_range(rand, 0, run))
			xcc = index_below(rand, 8);
		ops[i].xcc = xcc == ALL && amdgpu_perf_op_words(&ops[i]) ? 0 : xcc;
	}
	return (struct amdgpu_perf_work){ ops, nr_ops };
}

static void test_each_xcc_runs_its_operations(void)
{
	g_autoptr(GRand) rand = g_rand_new_with_seed(1);

	for (unsigned int round = 0; round < 96; round++) {
		struct amdgpu_perf_work batch =
			random_batch(rand, round < 24 ? AMDGPU_PERF_MAX_OPS : round - 24,
				     round % 3 ? 1 : 100000);
		struct pm4_target target = { 9 + round / 4 % 4, 0, 1 << round % 4, RESULTS, true };

		g_assert_true(batch_is_allowed(&batch, &mi300));
		for (; target.first_xcc < 8; target.first_xcc += target.xccs) {
			unsigned int dwords = amdgpu_perf_pm4_encode(&target, &batch, commands);

			g_assert_cmpuint(dwords, <=, PM4_MAX_DWORDS);
			for (unsigned int xcc = 0; xcc < target.xccs; xcc++)
				replay_xcc(&(struct replay){ &target, xcc, ops, ops + batch.nr_ops,
							     RESULTS, 1 << 28 },
					   dwords);
		}
	}
}

/* Two readings of a 100 MHz clock, 2 ms apart. Each took 50 us. */
static void test_a_wrong_clock_is_found_out(void)
{
	static const uint64_t wrong[] = { 0, 7000, 7000 + 205000 / 4, 7000 + 205000 * 4,
					  UINT64_MAX };
	struct clock_reading first = { 0, 7000, 50000 }, second = { 2050000, 212000, 2100000 };

	g_assert_true(amdgpu_perf_timebase_keeps_pace(100000, &first, &second));
	g_assert_false(amdgpu_perf_timebase_keeps_pace(0, &first, &second));
	for (size_t i = 0; i < ARRAY_SIZE(wrong); i++) {
		second.ticks = wrong[i];
		g_assert_false(amdgpu_perf_timebase_keeps_pace(100000, &first, &second));
	}
}

/* Batches every 100 ms, from a clock that is 200 ppm off, behind up to 20 ms of scheduling. */
static void test_timebase_follows_the_gpu(void)
{
	g_autoptr(GRand) rand = g_rand_new_with_seed(2);

	for (int ppm = -200; ppm <= 200; ppm += 400) {
		struct timebase base = { .khz = 25000 };
		uint64_t previous = 0;
		double error = 0;

		for (uint64_t i = 1; i <= 1000; i++) {
			uint64_t ran = i * 100 * NSEC_PER_MSEC, ticks = ran / 40 * (1 + ppm / 1e6);
			uint64_t before = ran - g_rand_int_range(rand, 0, 20 * NSEC_PER_MSEC);
			uint64_t after = ran + g_rand_int_range(rand, 4000, 20 * NSEC_PER_MSEC), ns;

			amdgpu_perf_timebase_anchor(&base, ticks, ticks + 100, before, after);
			ns = amdgpu_perf_timebase_ns(&base, ticks, after);
			g_assert_true(ns >= before && ns <= after);
			g_assert_cmpuint(amdgpu_perf_timebase_ns(&base, ticks + 100, after) - ns,
					 ==, 4000);
			if (previous)
				error += ABS((double)(ns - previous) - 100 * NSEC_PER_MSEC);
			previous = ns;
		}
		g_assert_cmpfloat(error / (100 * NSEC_PER_SEC), <, 0.001);
	}
}

static void test_timebase_survives_nonsense(void)
{
	static const uint64_t stamps[] = { 1ULL << 40, 5, UINT64_MAX, 0, 0, 1ULL << 63 };
	struct timebase base = { .khz = 100000 };

	for (uint64_t i = 1; i < ARRAY_SIZE(stamps); i++) {
		amdgpu_perf_timebase_anchor(&base, stamps[i - 1], stamps[i], i * 1000,
					    i * 1000 + 500);
		for (int j = 0; j < 2; j++) {
			g_assert_cmpuint(amdgpu_perf_timebase_ns(&base, stamps[i - j],
								 i * 1000 + 500) -
						 i * 1000,
					 <=, 500);
		}
	}
}

static void test_status_round_trip(void)
{
	static const struct gpu_status written = {
		.chip = "gfx942",
		.route = "queue",
		.problem = "cannot run a batch: the GPU does not answer",
		.nr_missed = 2,
		.missed = { { 12, true, UINT64_MAX, " a b route x" }, { 0, false, 7, "" } },
	};
	g_autofree char *dir = g_dir_make_tmp(NULL, NULL);
	g_autofree char *path = g_build_filename(dir, "0000:03:00.0", NULL);
	struct gpu_status status;

	g_assert_cmpint(gpu_status_read(dir, "0000:03:00.0", &status), ==, -ENOENT);
	g_assert_cmpint(gpu_status_write(dir, "0000:03:00.0", &written), ==, 0);
	g_assert_cmpint(gpu_status_read(dir, "0000:03:00.0", &status), ==, 0);
	g_assert_cmpstr(status.chip, ==, "gfx942");
	g_assert_cmpstr(status.route, ==, "queue");
	g_assert_cmpstr(status.partition, ==, "");
	g_assert_cmpstr(status.problem, ==, written.problem);
	g_assert_cmpuint(status.nr_missed, ==, 2);
	for (int i = 0; i < 2; i++) {
		g_assert_cmpint(status.missed[i].pid, ==, written.missed[i].pid);
		g_assert_cmpint(status.missed[i].certain, ==, written.missed[i].certain);
		g_assert_cmpuint(status.missed[i].until_ns, ==, written.missed[i].until_ns);
		g_assert_cmpstr(status.missed[i].name, ==, written.missed[i].name);
	}
	g_assert_cmpint(g_remove(path) || g_rmdir(dir), ==, 0);
}

int main(int argc, char **argv)
{
	g_test_init(&argc, &argv, NULL);
	g_test_add_func("/batch/every-chip-is-allowed", test_every_chip_is_allowed);
	g_test_add_func("/batch/refusals", test_refusals);
	g_test_add_func("/pm4/each-xcc-runs-its-operations", test_each_xcc_runs_its_operations);
	g_test_add_func("/timebase/a-wrong-clock-is-found-out", test_a_wrong_clock_is_found_out);
	g_test_add_func("/timebase/follows-the-gpu", test_timebase_follows_the_gpu);
	g_test_add_func("/timebase/survives-nonsense", test_timebase_survives_nonsense);
	g_test_add_func("/status/round-trip", test_status_round_trip);
	return g_test_run();
}
