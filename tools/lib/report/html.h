/* SPDX-License-Identifier: GPL-2.0-only OR MIT */
/* The parts of the HTML page. */
#ifndef REPORT_HTML_H
#define REPORT_HTML_H

#include "sheet.h"

/* Every argument is escaped, so that text from a file stays text. */
void html_put(FILE *out, const char *format, ...) __printf(2, 3);

bool html_is_percent(const char *unit);

/* Each writes a section, or returns false if there is nothing to draw. */
bool html_put_time_lines(FILE *out, const struct report *report, const struct run_gpu *gpu);
bool html_put_heat_map(FILE *out, const struct run_gpu *gpu);

/* The bare time line of one row, if it has one. */
void html_put_line(FILE *out, const struct sheet_row *row);

#endif /* REPORT_HTML_H */
