// SPDX-License-Identifier: GPL-2.0-only OR MIT
/* The rows that a panel's table has on a GPU, and what they need counted. */
#include "bind.h"
#include "derived.h"
#include "verdict.h"

struct panel_row *eval_add_share(GPtrArray *rows, const struct scope *scope,
				 const struct builtin_row *from)
{
	double peak = scope_number(scope, from->peak).number;
	struct panel_row *row;

	if (!(peak > 0))
		return NULL;
	row = panel_add_row(rows, from->name);
	row->unit = g_strdup("%");
	row->description = g_strdup_printf("%s as a share of this GPU's peak, %.0f.", from->of,
					   peak);
	g_ptr_array_add(row->cells, g_strdup_printf("100 * %s / (%s)", from->of, from->peak));
	return row;
}

static GPtrArray *builtin_rows(const struct scope *scope, const struct panel_table *table,
			       const char **reason)
{
	const struct catalog *catalog = scope->gpu->catalog;
	g_autoptr(GHashTable) shown = g_hash_table_new(g_str_hash, g_str_equal);
	GPtrArray *rows = panel_new_rows();
	g_autoptr(GPtrArray) rest = NULL;

	if (!catalog) {
		*reason = "the metrics depend on the chip; name it with --chip";
		return rows;
	}
	for (const struct builtin_row *from = table->builtin; from->name; from++) {
		struct catalog_match match;
		struct panel_row *row;

		if ((from->spare && rows->len) ||
		    (from->whole_run && frame_has_dispatches(scope->gpu->counts)) ||
		    !catalog_lookup(catalog, from->of ?: from->name, &match, NULL))
			continue;
		row = from->peak ? eval_add_share(rows, scope, from) :
				   panel_add_name(rows, match.entry->name);
		if (row) {
			row->gloss = from->gloss;
			row->featured = from->featured;
			g_hash_table_add(shown, row->name);
		}
	}

	rest = table->group ? catalog_group(catalog, table->group) : g_ptr_array_new();
	for_each_item(const struct catalog_entry, metric, rest)
		if (!g_hash_table_contains(shown, metric->name))
			panel_add_name(rows, metric->name);
	if (!rows->len)
		*reason = frame_printf(scope->frame, "%s has no published events for this",
				       catalog_chip(catalog)->name);
	return rows;
}

/* How often a template repeats. Fused-off L2 channels leave holes in the numbers. */
static unsigned int find_range(const struct scope *scope, const struct panel_table *table,
			       const char **reason)
{
	const struct formula_layout *l2 = g_hash_table_lookup(scope->gpu->layouts,
							      scope_l2_block(scope));
	struct value range;

	if (l2 && !g_ascii_strcasecmp(table->range, "$total_l2_chan"))
		return MIN(amdgpu_perf_shape_size(&l2->shape), PANEL_MAX_RANGE);
	range = scope_number(scope, table->range);
	if (range.number >= 0 && range.number <= PANEL_MAX_RANGE)
		return range.number;
	*reason = isnan(range.number) && range.reason ?
			  range.reason :
			  "the range is not 0 to " G_STRINGIFY(PANEL_MAX_RANGE);
	return 0;
}

static void add_instance(GPtrArray *rows, const struct panel_row *template, const char *placeholder,
			 unsigned int instance)
{
	g_autofree char *number = g_strdup_printf("%u", instance);
	g_autofree char *name = panel_replace(template->name, placeholder, number);
	struct panel_row *row = panel_add_row(rows, name);

	row->unit = g_strdup(template->unit);
	row->level = g_strdup(template->level);
	for (unsigned int i = 0; i < template->cells->len; i++)
		g_ptr_array_add(row->cells,
				panel_replace(template->cells->pdata[i], placeholder, number));
}

GPtrArray *eval_table_rows(const struct scope *scope, const struct panel_table *table,
			   const char **reason)
{
	unsigned int range;
	GPtrArray *rows;

	if (table->source == TABLE_ROOFLINE)
		return roofline_rows(scope, reason);
	if (table->source == TABLE_VERDICTS)
		return verdict_rows(scope->gpu, reason);
	if (table->source == TABLE_DERIVED)
		return derived_picked_rows(scope->gpu, table);
	if (table->builtin)
		return builtin_rows(scope, table, reason);
	if (!table->placeholder)
		return g_ptr_array_ref(table->rows);
	rows = panel_new_rows();
	range = find_range(scope, table, reason);
	for (unsigned int instance = 0; instance < range; instance++)
		for_each_item(const struct panel_row, template, table->rows)
			add_instance(rows, template, table->placeholder, instance);
	return rows;
}

struct calc *eval_cell_formula(const struct panel_table *table, const struct panel_row *row,
			       unsigned int i, GError **error)
{
	if (!row->cells->pdata[i] || row->reason ||
	    g_array_index(table->columns, struct panel_column, i).kind == PANEL_TEXT)
		return NULL;
	return calc_parse(row->cells->pdata[i], table->dialect, error);
}

/* @seen has each name of @unknown, and the names behind each of @sets, each after a space. */
struct needs {
	GPtrArray *sets;
	GHashTable *seen;
	GString *unknown;
};

static int compare_names(const void *a, const void *b)
{
	return strcmp(*(char *const *)a, *(char *const *)b);
}

static void need_formula(struct needs *needs, const struct scope *scope, const struct calc *calc)
{
	g_autoptr(GArray) set = g_array_new(false, false, sizeof(struct formula_counter));
	g_autoptr(GPtrArray) names = string_list_new();
	g_autoptr(GString) all = g_string_new(NULL);

	scope_collect(scope, calc, names);
	g_ptr_array_sort(names, compare_names);
	for_each_item(const char, name, names) {
		g_autoptr(Formula) formula = formula_new(scope->gpu->catalog, name, NULL);
		g_autoptr(GArray) counters = formula ? run_counters(scope->gpu, formula, NULL) :
						       NULL;
		g_autofree char *key = frame_key(name);

		if (!strcmp(key, FRAME_START) || !strcmp(key, FRAME_END))
			continue;
		if (!counters) {
			if (g_hash_table_add(needs->seen, g_strdup(name)))
				g_string_append_printf(needs->unknown, " %s", name);
			return;
		}
		g_array_append_vals(set, counters->data, counters->len);
		g_string_append_printf(all, " %s", name);
	}
	if (g_hash_table_add(needs->seen, g_strdup(all->str)))
		g_ptr_array_add(needs->sets, g_steal_pointer(&set));
}

/* With what most rules read in the first set, a kernel that runs once can get a verdict. */
static void need_verdict(struct needs *needs, const struct scope *scope)
{
	/* There are too few counters for these too: SQ_WAVES takes one in every set. */
	static const char *const later[] = { "VALUUtilization", "L1_Bytes", "L1_Lookups_Per_Access",
					     "L2_Imbalance", NULL };
	g_autoptr(GPtrArray) metrics = verdict_metrics(scope->gpu);
	g_autoptr(GString) sum = g_string_new("0");
	g_autoptr(Calc) calc = NULL;

	for_each_item(const char, name, metrics)
		if (!g_strv_contains(later, name))
			g_string_append_printf(sum, " + %s", name);
	calc = calc_parse(sum->str, CALC_OMNIPERF, NULL);
	need_formula(needs, scope, calc);
}

static void need_table(struct needs *needs, struct scope *scope, const struct panel_table *table)
{
	const char *ignored;
	g_autoptr(GPtrArray) rows = eval_table_rows(scope, table, &ignored);

	if (table->source == TABLE_VERDICTS)
		need_verdict(needs, scope);
	for_each_item(const struct panel_row, row, rows) {
		scope->level = row->level;
		for (unsigned int i = 0; i < row->cells->len; i++) {
			g_autoptr(Calc) calc = eval_cell_formula(table, row, i, NULL);

			if (calc)
				need_formula(needs, scope, calc);
		}
	}
}

GPtrArray *eval_needs(const GPtrArray *panels, enum norm norm, const struct run_gpu *gpu)
{
	g_autoptr(GHashTable) seen = string_set_new();
	g_autoptr(GString) unknown = g_string_new(NULL);
	struct needs needs = { g_ptr_array_new_with_free_func((GDestroyNotify)g_array_unref), seen,
			       unknown };

	for_each_item(const struct panel, panel, panels) {
		for_each_item(const struct panel_table, table, panel->tables) {
			struct scope scope = { gpu, gpu->counts, norm ?: panel->norm,
					       .labels = table->labels };

			need_table(&needs, &scope, table);
			if (table->listing && strcmp(table->listing, "sysinfo.csv"))
				add_note(gpu->run->notes,
					 "%s: table %u lists %s, which only a dump has",
					 panel->file, table->id, table->listing);
		}
		if (unknown->len)
			add_note(gpu->run->notes, "%s: %s has no counter for:%s", panel->file,
				 catalog_chip(gpu->catalog)->name, unknown->str);
		g_string_truncate(unknown, 0);
	}
	return needs.sets;
}
