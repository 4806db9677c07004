// SPDX-License-Identifier: GPL-2.0-only OR MIT
/* The page's numbers, their footnotes, and the ticks of its axes. */
#include <math.h>
#include <string.h>

#include "html.h"

bool html_is_percent(const char *unit)
{
	return !strcmp(unit, "%") || !g_ascii_strncasecmp(unit, "pct", strlen("pct")) ||
	       !g_ascii_strncasecmp(unit, "percent", strlen("percent"));
}

char *html_format(double number, const char *unit)
{
	static const char *const times[] = { "ns", "µs", "ms", "s", NULL };
	static const char *const sizes[] = { "bytes", "kB", "MB", "GB", "TB", "PB", NULL };
	const char *const *units = !strcmp(unit, *times) ? times :
				   !strcmp(unit, *sizes) ? sizes :
							   NULL;
	const char *space = *unit && strcmp(unit, "%") ? " " : "";

	for (; units && units[1] && fabs(number) >= 999.5; unit = *++units)
		number /= 1000;
	if (!strcmp(unit, "%") && fabs(number) >= 0.1 && fabs(number) < 1e15)
		return g_strdup_printf("%.1f%%", number);
	if (fabs(number) >= 999.5 && fabs(number) < 1e15)
		return g_strdup_printf("%.0f%s%s", number, space, unit);
	return g_strdup_printf("%.3g%s%s", number + 0.0, space, unit);
}

char *html_format_marks(const struct value *value)
{
	g_autofree char *coverage = sheet_format_coverage(value->coverage);
	g_autofree char *mark = sheet_format_mark(value);
	g_autoptr(GString) text = g_string_new(NULL);

	if (value->reason)
		return g_steal_pointer(&mark);
	if (*coverage)
		g_string_append_printf(text, "; based on only %s of the dispatches or of the time",
				       coverage);
	if (value->missed)
		g_string_append_printf(text, "; without the work of %s", value->missed);
	if (mark)
		g_string_append_printf(text, "; %s", mark);
	return text->len ? g_strdup(text->str + strlen("; ")) : NULL;
}

void html_put_mark(struct page *page, const char *text)
{
	unsigned int i = page->marks->len;

	if (!text)
		return;
	if (!g_ptr_array_find_with_equal_func(page->marks, text, g_str_equal, &i))
		g_ptr_array_add(page->marks, g_strdup(text));
	html_put(page, "<sup class='mark'>[%u]</sup>", i + 1);
}

void html_put_value(struct page *page, const struct value *value, const char *unit)
{
	g_autofree char *number = value->reason ? NULL : html_format(value->number, unit);
	g_autofree char *marks = html_format_marks(value);

	html_put(page, "%s", value->reason ? "–" : value->text ?: number);
	html_put_mark(page, marks);
}

void html_put_cell(struct page *page, const char *label, const struct value *value,
		   const char *unit, double whole)
{
	html_put(page, "<td data-label='%s' ", label);
	if (whole > 0 && !value->reason && !value->text)
		html_put(page, "class='n bar' style='--p:%.0f%%'>",
			 100 * CLAMP(value->number / whole, 0, 1));
	else
		html_raw(page, "class='n'>");
	html_put_value(page, value, unit);
	html_raw(page, "</td>");
}

void html_put_marks(struct page *page)
{
	for (unsigned int i = 0; i < page->marks->len; i++)
		html_put(page, "<div class='foot'><span class='mark'>[%u]</span> %s</div>\n", i + 1,
			 (char *)page->marks->pdata[i]);
	g_ptr_array_set_size(page->marks, 0);
}

double html_round_up(double size)
{
	double power = pow(10, floor(log10(size)));
	double rounded = power * (size <= power	    ? 1 :
				  size <= 2 * power ? 2 :
				  size <= 5 * power ? 5 :
						      10);

	return isfinite(rounded) && rounded >= size ? rounded : size;
}

char *html_format_tick(double value)
{
	static const char *const prefixes[] = { "", " k", " M", " G", " T", " P" };
	size_t i = 0;

	for (; fabs(value) >= 1000 && i < ARRAY_SIZE(prefixes) - 1; i++)
		value /= 1000;
	return g_strdup_printf("%g%s", value, prefixes[i]);
}

void html_put_x_tick(struct page *page, double x, const char *label)
{
	html_put(
		page,
		"<svg class='x' x='%.1f%%'><line y2='100%%'/><svg y='100%%'><line class='nick' y2='4'/>"
		"<text y='16'>%s</text></svg></svg>",
		x, label);
}

void html_put_y_tick(struct page *page, double y, const char *label)
{
	html_put(page,
		 "<svg class='y' y='%.1f%%'><line x2='100%%'/><line class='nick' x2='-4'/>"
		 "<text x='-7' y='4'>%s</text></svg>",
		 y, label);
}
