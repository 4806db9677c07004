// SPDX-License-Identifier: GPL-2.0-only OR MIT
/* The file that report and diff write their page to. */
#include <errno.h>
#include <string.h>

#include "report-input.h"

FILE *open_page(const char *path, GError **error)
{
	FILE *out = strcmp(path, "-") ? fopen(path, "we") : stdout;

	if (!out)
		text_error(error, path, 0, "%s", g_strerror(errno));
	return out;
}

bool close_page(FILE *out, const char *path, GError **error)
{
	bool failed = ferror(out);

	if (out == stdout)
		return true;
	return !(fclose(out) || failed) || text_error(error, path, 0, "%s", g_strerror(errno));
}
