// SPDX-License-Identifier: GPL-2.0-only OR MIT
/* The page's picture of the memory hierarchy: boxes, and the traffic between them. */
#include "html.h"

bool html_has_memory(const struct ranked_kernel *work)
{
	for (enum memory_level i = 0; i < NR_LEVELS; i++)
		if (!work->roofline.levels[i].bytes.reason ||
		    !work->roofline.levels[i].hit_rate.reason)
			return true;
	return false;
}

static void put_figure(struct page *page, const struct value *value, const char *unit,
		       const char *what)
{
	html_raw(page, "<span>");
	html_put_value(page, value, unit);
	html_put(page, " <small>%s</small></span>", what);
}

/* The arrow is as full as the level's roof is reached, and hatched if that is not known. */
static void put_link(struct page *page, const struct level_use *use)
{
	const struct value *share = &use->pct_of_roof;

	html_raw(page, "<div class='link'><strong>");
	html_put_value(page, &use->bytes, "bytes");
	if (share->reason)
		html_raw(page, "</strong><i class='none'></i>");
	else
		html_put(page, "</strong><i style='--p:%.0f%%'></i>", CLAMP(share->number, 0, 100));
	if (!use->bytes.reason) {
		put_figure(page, &use->bandwidth, "GB/s", "");
		put_figure(page, share, "%", "of peak");
	}
	html_raw(page, "</div>");
}

static void put_units(struct page *page, const struct ranked_kernel *work)
{
	html_raw(page, "<div class='box units'><strong>Compute units</strong>");
	if (work->calls) {
		put_figure(page, &work->valu_busy, "%", "vector busy");
		if (!work->mfma_busy.reason)
			put_figure(page, &work->mfma_busy, "%", "matrix busy");
		put_figure(page, &work->occupancy, "%", "occupancy");
	} else {
		put_figure(page, &work->roofline.flops, "GFLOP/s", "");
	}
	html_raw(page, "</div>");
}

void html_put_memory(struct page *page, const struct gpu_view *view,
		     const struct ranked_kernel *work)
{
	const struct roofline *roofline = &work->roofline;
	const struct roof *roofs = view->roofs.memory;

	html_put(page, "<div class='memory'><div class='box'><strong>%s</strong></div>",
		 roofs[LEVEL_LDS].label);
	put_link(page, &roofline->levels[LEVEL_LDS]);
	put_units(page, work);
	for (enum memory_level i = LEVEL_L1; i > LEVEL_HBM; i--) {
		put_link(page, &roofline->levels[i]);
		html_put(page, "<div class='box'><strong>%s cache</strong>", roofs[i].label);
		put_figure(page, &roofline->levels[i].hit_rate, "%", "hits");
		html_raw(page, "</div>");
	}
	put_link(page, &roofline->levels[LEVEL_HBM]);
	html_put(page, "<div class='box'><strong>%s</strong>", roofs[LEVEL_HBM].label);
	put_figure(page, &roofline->read_bytes, "bytes", "read");
	put_figure(page, &roofline->write_bytes, "bytes", "written");
	html_raw(page, "</div></div>\n");
}
