// SPDX-License-Identifier: GPL-2.0-only OR MIT
/* What every page begins and ends with. A page has no scripts and loads nothing. */
#include "html.h"

void html_put(struct page *page, const char *format, ...)
{
	g_autofree char *html = NULL;
	va_list args;

	va_start(args, format);
	html = g_markup_vprintf_escaped(format, args);
	va_end(args);
	html_raw(page, html);
}

struct page html_begin(FILE *out, const char *title, const char *subject)
{
	g_autofree char *brief = html_shorten(subject ?: "");
	struct page page = { out, string_list_new(), g_string_new(NULL) };

	html_put(
		&page,
		"<!DOCTYPE html>\n<html lang='en'><head><meta charset='utf-8'>\n"
		"<meta name='viewport' content='width=device-width,initial-scale=1'>\n"
		"<meta http-equiv='Content-Security-Policy' content=\"default-src 'none';style-src 'unsafe-inline'\">\n"
		"<title>%s%s%s</title>\n",
		title, *brief ? ": " : "", brief);
	html_put_style(&page);
	html_put(&page, "</head><body>\n<h1>%s</h1>\n", title);
	return page;
}

void html_end(struct page *page)
{
	html_raw(page, "</body></html>\n");
	g_ptr_array_unref(page->marks);
	g_string_free(page->links, true);
}

void html_put_heading(struct page *page, const struct run_gpu *gpu, const char *id,
		      const char *title)
{
	g_autofree char *link = g_markup_printf_escaped("<a href='#g%u-%s'>%s</a>", gpu->number, id,
							title);

	g_string_append(page->links, link);
	html_put(page, "<h3 id='g%u-%s'>%s</h3>\n", gpu->number, id, title);
}

void html_begin_rest(struct page *page, const char *things, unsigned int count)
{
	html_put(page, "<details class='rest'><summary>%s %d to %u</summary>\n", things,
		 HTML_TOP_KERNELS + 1, count);
}

void html_put_origin(struct page *page, const struct run *run)
{
	html_raw(page, "<dl class='origin'>");
	if (run->command)
		html_put(page, "<div><dt>Command</dt><dd><code>%s</code></dd></div>", run->command);
	html_put(page, "<div><dt>Host</dt><dd>%s</dd></div>", run->host ?: "not recorded");
	html_put(page, "<div><dt>Date</dt><dd>%s</dd></div></dl>\n", run->date ?: "not recorded");
	for_each_item(const char, note, run->notes)
		html_put(page, "<p class='note'>%s</p>\n", note);
}
