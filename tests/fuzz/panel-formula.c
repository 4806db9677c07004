// SPDX-License-Identifier: GPL-2.0-only OR MIT
/* The formulas of Omniperf and LIKWID, which the request target reaches too seldom. */
#include "reports.h"

static void try_dialect(const char *text, enum calc_dialect dialect, struct run_gpu *gpu)
{
	struct scope scope = { .gpu = gpu, .frame = gpu->counts, .norm = NORM_CYCLE };
	g_autoptr(GError) error = NULL;
	g_autoptr(Calc) calc = calc_parse(text, dialect, &error);

	g_assert(!calc != !error);
	gpu->catalog = catalog_for(gpu);
	for (int i = 0; calc && i < 2; i++) {
		scope.each_row = i;
		g_free(eval_formula(&scope, calc).rows);
	}
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
	g_autofree char *text = text_decode("input", (const char *)data, size, NULL);
	static unsigned int nr_inputs;
	static struct run *dump;

	/* A run keeps the text of each reason that it has given. */
	if (nr_inputs++ % 1000 == 0) {
		g_clear_pointer(&dump, run_free);
		dump = run_read(FIXTURES "dump", NULL, NULL);
	}
	if (text) {
		try_dialect(text, CALC_OMNIPERF, dump->gpus->pdata[0]);
		try_dialect(text, CALC_LIKWID, dump->gpus->pdata[0]);
	}
	return 0;
}
