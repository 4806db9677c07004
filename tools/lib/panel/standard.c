// SPDX-License-Identifier: GPL-2.0-only OR MIT
/* The built-in panels. The catalog says which metrics a chip has, and how they are computed. */
#include "panel.h"

/* No name stands twice, and no block needs more than four turns on its counters. */
static const struct builtin_row speed_of_light[] = {
	{ "GPUBusy", .gloss = "the GPU had work", .featured = true },
	{ "OccupancyPercent", .gloss = "wave slots in use", .featured = true },
	{ "VALUBusy", .gloss = "vector units at work", .featured = true },
	{ "MfmaUtil", .gloss = "matrix cores at work" },
	{ "SALUBusy", .gloss = "scalar units at work" },
	{ "VALUUtilization", .gloss = "active lanes of a wave" },
	{ "IPC", .gloss = "per busy compute unit" },
	{ "LDSBankConflict", .gloss = "lost to LDS conflicts" },
	{ "L0CacheHit", .gloss = "vector L0 hits" },
	{ "L1CacheHit", .gloss = "vector L1 hits" },
	{ "HBM_Pct_of_Peak", .gloss = "memory bandwidth in use", .of = "HBM_Bandwidth",
	  .peak = "$hbmBandwidth" },
	{}
};

static const struct builtin_row command_processor[] = {
	{ "CPF_Util", .gloss = "packet fetcher busy" },
	{ "CPF_Stall", .gloss = "of that, stalled" },
	{ "CPC_Util", .gloss = "packet processor busy", .featured = true },
	{ "CPC_Stall_Rate", .gloss = "of that, stalled" },
	{ "CPC_Packet_Decoding_Util", .gloss = "of that, decoding" },
	{ "CPC_SPI_Intf_Util", .gloss = "of that, launching work" },
	{ "CpUtil", .gloss = "command processor busy", .spare = true },
	{}
};

static const struct builtin_row l2[] = {
	{ "L2CacheHit", .gloss = "lookups that hit", .featured = true },
	{ "L2_Requests", .gloss = "lookups" },
	{ "L2_Bandwidth", .gloss = "lookups, in whole lines", .featured = true },
	{ "L2_Util", .gloss = "channels at work" },
	{ "L2CacheTagRamStallRate", .gloss = "of that, stalled" },
	{ "EaRdLatency", .gloss = "wait for a memory read" },
	{ "EaWrLatency", .gloss = "wait for a memory write" },
	{}
};

static const struct builtin_row memory[] = {
	{ "HBM_Read_Bytes", .gloss = "read by L2" },
	{ "HBM_Write_Bytes", .gloss = "written by L2" },
	{ "HBM_Read_Bandwidth", .gloss = "rate of reads", .featured = true },
	{ "HBM_Write_Bandwidth", .gloss = "rate of writes", .featured = true },
	{ "HBM_Bandwidth", .gloss = "reads and writes" },
	{ "HBM_Busy_Bandwidth", .gloss = "while the GPU had work", .whole_run = true },
	{}
};

static const struct builtin {
	const char *name;
	unsigned int id;
	const char *title;
	const struct builtin_row *rows;
	const char *group;
} builtins[] = {
	{ "sol", 11, "Speed of light", speed_of_light, "SpeedOfLight" },
	{ "cp", 12, "Command processor", command_processor, "CommandProcessor" },
	{ "l2", 13, "L2 cache", l2, "L2" },
	{ "hbm", 14, "Memory", memory, "HBM" },
};

/* "#L2" is the chip's L2 block; see scope.c. */
static void add_channel_panel(GPtrArray *panels)
{
	struct panel *panel = panel_add(panels, "L2 cache by channel", "channels");
	struct panel_table *table = panel_add_table(panel, 15, NULL, CALC_NAME);
	struct panel_row *row = panel_add_row(table->rows, "@");

	table->heading = g_strdup("Channel");
	table->placeholder = g_strdup("@");
	table->range = g_strdup("$total_l2_chan");
	panel_add_column(table, PANEL_SUMMARY, "Hits", NULL);
	g_ptr_array_add(row->cells, g_strdup("#L2_HIT[@]"));
	panel_add_column(table, PANEL_SUMMARY, "Misses", NULL);
	g_ptr_array_add(row->cells, g_strdup("#L2_MISS[@]"));
}

static void add_worked_out(GPtrArray *panels, unsigned int id, const char *title,
			   enum table_source source)
{
	struct panel_table *table = panel_add_name_table(panels, id, title);

	if (source == TABLE_ROOFLINE)
		table->dialect = CALC_OMNIPERF;
	table->source = source;
}

bool builtin_add(GPtrArray *panels, const char *name)
{
	bool overview = !g_ascii_strcasecmp(name, "overview");
	unsigned int before = panels->len;

	for (size_t i = 0; i < ARRAY_SIZE(builtins); i++) {
		const struct builtin *builtin = &builtins[i];
		struct panel_table *table;

		if (!overview && g_ascii_strcasecmp(name, builtin->name))
			continue;
		table = panel_add_name_table(panels, builtin->id, builtin->title);
		table->dialect = CALC_OMNIPERF;
		table->builtin = builtin->rows;
		table->group = overview ? NULL : builtin->group;
	}
	if (!g_ascii_strcasecmp(name, "channels"))
		add_channel_panel(panels);
	if (!g_ascii_strcasecmp(name, "roofline"))
		add_worked_out(panels, 16, "Roofline", TABLE_ROOFLINE);
	if (!g_ascii_strcasecmp(name, "verdicts"))
		add_worked_out(panels, 17, "What the verdicts rest on", TABLE_VERDICTS);
	return panels->len > before;
}
