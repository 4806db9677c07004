// SPDX-License-Identifier: GPL-2.0-only OR MIT
/* The formulas of Omniperf and LIKWID, which the request target reaches too seldom. */
#include <eval/scope.h>

#include "reports.h"

static void try_dialect(const char *text, enum calc_dialect dialect, const struct run_gpu *gpu)
{
	struct scope scope = { .gpu = gpu,
			       .frame = gpu->counts,
			       .is_dump = true,
			       .catalog = catalog_for(gpu),
			       .norm = NORM_CYCLE };
	g_autoptr(GError) error = NULL;
	g_autoptr(Calc) calc = calc_parse(text, dialect, &error);
	struct outcome outcome;

	g_assert(!calc != !error);
	for (int i = 0; calc && i < 2; i++) {
		scope.each_row = i;
		scope_eval(&scope, calc, &outcome);
		outcome_clear(&outcome);
	}
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
	g_autofree char *text = text_decode("input", (const char *)data, size, NULL);
	static struct run *dump;

	dump = dump ?: run_read(FIXTURES "dump", NULL, NULL);
	if (text) {
		try_dialect(text, CALC_OMNIPERF, dump->gpus->pdata[0]);
		try_dialect(text, CALC_LIKWID, dump->gpus->pdata[0]);
	}
	return 0;
}
