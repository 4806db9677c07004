// SPDX-License-Identifier: GPL-2.0-only OR MIT
#include "derived.h"

#include "bind.h"
#include "groups.h"
#include "roofline.h"

#define DERIVED_TABLE 18

/* The first glob that matches applies. */
static const struct {
	const char *glob;
	const char *text;
} descriptions[] = {
	{ "Roof", "Which roof of the roofline is above the work: memory or compute." },
	{ "Pct_of_Roof", "How much the work reaches of the roof that is above it." },
	{ "Roofs_From", "Where the roofs of the roofline are from." },
	{ "*_Pct_of_Roof", "This unit's rate while the GPU had work, as a share of its peak." },
	{ "*_Intensity", "FLOP for each byte that this level of memory moved." },
	{ "FLOPS_*", "The rate of arithmetic of this unit and precision while the GPU had work." },
	{ "*_Pct_of_Peak", "The bandwidth as a share of this GPU's peak, idle time included." },
	{ ROW_DURATION,
	  "The time of the dispatches, or of a run without any. For report and diff." },
	{ ROW_DISPATCHES, "The number of kernel launches. For report and diff." },
};

static void add_row(GPtrArray *rows, const char *name, const char *unit, const char *formula,
		    const char *reason)
{
	struct panel_row *row = panel_add_row(rows, name);

	row->unit = g_strdup(unit);
	row->reason = g_strdup(reason);
	g_ptr_array_add(row->cells, g_strdup(formula));
}

static void add_shares(GPtrArray *rows, const struct scope *scope)
{
	g_autoptr(GPtrArray) panels = panel_new_list();

	builtin_add(panels, "overview");
	for_each_item(const struct panel, panel, panels) {
		const struct panel_table *table = panel->tables->pdata[0];

		for (const struct builtin_row *from = table->builtin; from->name; from++)
			if (from->peak && chip_has(scope->gpu, from->of) &&
			    !eval_add_share(rows, scope, from))
				add_row(rows, from->name, "%", NULL,
					"this GPU's peak is not known; report takes --set hbm_bw=N");
	}
}

static void describe(struct panel_row *row)
{
	for (size_t i = 0; !row->description && i < ARRAY_SIZE(descriptions); i++)
		if (g_pattern_match_simple(descriptions[i].glob, row->name))
			row->description = g_strdup(descriptions[i].text);
}

GPtrArray *derived_rows(const struct run_gpu *gpu)
{
	const struct scope scope = { gpu, gpu->counts, .norm = NORM_KERNEL };
	const char *note;
	GPtrArray *rows = roofline_rows(&scope, &note);

	for (unsigned int i = rows->len; i--;)
		if (catalog_is_builtin(((struct panel_row *)rows->pdata[i])->name))
			g_ptr_array_remove_index(rows, i);
	if (!derived_find(rows, "Roofs_From"))
		add_row(rows, "Roofs_From", "", NULL, "this GPU's peaks are not known");
	add_shares(rows, &scope);
	add_row(rows, ROW_DURATION, "ns", DURATION_FORMULA, NULL);
	/* Where there are any, the report of their group has the number. */
	add_row(rows, ROW_DISPATCHES, "", NULL,
		"it is for report and diff, on a run of record or a dump");
	for_each_item(struct panel_row, row, rows)
		describe(row);
	return rows;
}

struct panel_row *derived_find(const GPtrArray *rows, const char *name)
{
	for_each_item(struct panel_row, row, rows)
		if (!g_ascii_strcasecmp(row->name, name))
			return row;
	return NULL;
}

char *derived_plain_formula(const struct run_gpu *gpu, const struct panel_row *row)
{
	const struct scope scope = { gpu, gpu->counts, .norm = NORM_KERNEL };
	g_autofree char *text = panel_replace(row->cells->pdata[0], "$time", "duration_time");
	char peak[G_ASCII_DTOSTR_BUF_SIZE];
	g_autoptr(Formula) formula = NULL;
	g_autofree char *plain = NULL;

	if (row->reason || row->words)
		return NULL;
	g_ascii_dtostr(peak, sizeof(peak), scope_number(&scope, "$hbmBandwidth").number);
	plain = panel_replace(text, "$hbmBandwidth", peak);
	formula = formula_new(gpu->catalog, plain, NULL);
	return formula ? g_steal_pointer(&plain) : NULL;
}

void derived_pick(GPtrArray *panels, const char *name)
{
	struct panel_table *picked = NULL;

	for_each_item(const struct panel, panel, panels)
		for_each_item(struct panel_table, table, panel->tables)
			if (table->source == TABLE_DERIVED)
				picked = table;
	if (!picked) {
		picked = panel_add_name_table(panels, DERIVED_TABLE, "Derived values");
		picked->dialect = CALC_OMNIPERF;
		picked->source = TABLE_DERIVED;
	}
	if (!derived_find(picked->rows, name))
		panel_add_name(picked->rows, name);
}

GPtrArray *derived_picked_rows(const struct run_gpu *gpu, const struct panel_table *table)
{
	g_autoptr(GPtrArray) all = derived_rows(gpu);
	GPtrArray *rows = panel_new_rows();

	for_each_item(const struct panel_row, picked, table->rows) {
		struct panel_row *row = derived_find(all, picked->name);
		unsigned int index;

		if (g_ptr_array_find(all, row, &index))
			g_ptr_array_add(rows, g_ptr_array_steal_index(all, index));
		else
			add_row(rows, picked->name, "", NULL, "this chip has no counters for it");
	}
	return rows;
}
