// SPDX-License-Identifier: GPL-2.0-only OR MIT
/* What gpu-ctl shows: totals, recent accesses and the state of the registers. */
#include <inttypes.h>
#include <sys/param.h>

#include "model.h"

/* A command that every XCC gets is one command. */
void report_stats(const struct counters *counters, bool all, FILE *out)
{
	const struct counter_stats *stats = &counters->stats;
	uint64_t samples = 0, resets = 0;

	for (unsigned int xcc = 0; xcc < counters->topology.xccs; xcc++) {
		samples = MAX(samples, counters->xccs[xcc].samples);
		resets = MAX(resets, counters->xccs[xcc].resets);
	}
	fprintf(out, "reads=%" PRIu64 " writes=%" PRIu64 " samples=%" PRIu64,
		stats->value_reads + stats->other_reads, stats->writes, samples);
	if (all) {
		fprintf(out, " submissions=%" PRIu64 " dwords=%" PRIu64 " resets=%" PRIu64,
			stats->submissions, stats->dwords, resets);
		fprintf(out, " value_reads=%" PRIu64 " other_reads=%" PRIu64, stats->value_reads,
			stats->other_reads);
		fprintf(out, " other_submissions=%" PRIu64, stats->other_submissions);
		fprintf(out, " foreign_writes=%" PRIu64 " foreign_samples=%" PRIu64,
			stats->foreign_writes, stats->foreign_samples);
	}
	fputc('\n', out);
}

void report_trace(const struct counters *counters, FILE *out)
{
	uint64_t now = counters->host.now(), end = counters->nr_traced;

	for (uint64_t i = end - MIN(end, TRACE_LENGTH); i < end; i++) {
		const struct access *access = &counters->trace[i % TRACE_LENGTH];

		fprintf(out, "-%.6f ", (double)(now - access->time) / NSEC_PER_SEC);
		describe_access(counters, access, out);
		fputc('\n', out);
	}
}

/* One line for each run of live units with the same select, unless that is 0. */
static void report_selects(const struct block *block, const char *name, unsigned int slot,
			   FILE *out)
{
	for (unsigned int first = 0, next; first < block->nr_units; first = next) {
		uint32_t select = block->units[first].slots[slot].select;
		unsigned int last = first;

		next = first + 1;
		if (!block->units[first].live || !select)
			continue;
		for (; next < block->nr_units; next++) {
			if (!block->units[next].live)
				continue;
			if (block->units[next].slots[slot].select != select)
				break;
			last = next;
		}
		fprintf(out, "%s_PERFCOUNTER%u_SELECT=%#x instances=%u-%u\n", name, slot, select,
			first, last);
	}
}

void report_state(const struct counters *counters, FILE *out)
{
	fprintf(out, "chip=%s\n", counters->chip->name);
	fprintf(out, "power=%s\n", counters->stable_power ? "stable" : "default");
	fprintf(out, "gfxoff=%s\n", counters->gfxoff_allowed ? "allowed" : "off");
	for (enum control_id id = 0; id < NR_CONTROLS; id++) {
		if (!counters->chip->controls[id].reg)
			continue;
		fprintf(out, "%s=", control_names[id]);
		for (unsigned int xcc = 0; xcc < counters->topology.xccs; xcc++)
			fprintf(out, "%s%#x", xcc ? "," : "", counters->xccs[xcc].controls[id]);
		fputc('\n', out);
	}
	for (enum block_id id = 0; id < NR_BLOCKS; id++)
		for (unsigned int slot = 0; slot < counters->blocks[id].nr_slots; slot++)
			report_selects(&counters->blocks[id], block_names[id], slot, out);
}

/* The size of each block, and the flat numbers of its fused-off units. */
void report_units(const struct counters *counters, FILE *out)
{
	for (enum block_id id = 0; id < NR_BLOCKS; id++) {
		const struct block *block = &counters->blocks[id];

		if (!block->layout)
			continue;
		fprintf(out, "%s slots=%u instances=%u live=%u dead=", block_names[id],
			block->nr_slots, block->nr_units, block->nr_live);
		for (unsigned int flat = 0, dead = 0; flat < block->nr_units; flat++)
			if (!block->units[flat].live)
				fprintf(out, "%s%u", dead++ ? "," : "", flat);
		fputc('\n', out);
	}
}
