// SPDX-License-Identifier: GPL-2.0-only OR MIT
#include <string.h>
#include <unistd.h>

#include "builtin.h"
#include "file-names.h"

/* A value never changes the folder that the file is in. */
static void append_value(GString *name, const char *value)
{
	g_autofree char *plain = g_strdup(value);

	g_string_append(name, g_strdelimit(plain, value[strspn(value, ".")] ? "/" : ".", '_'));
}

/* @text follows the opening brace. Returns the closing one. */
static const char *append_variable(GString *name, const char *option, const char *text)
{
	const char *end = strchr(text, '}'), *value;
	g_autofree char *variable = end ? g_strndup(text, end - text) : NULL;

	if (!end || !*variable)
		usage_error("%s: write a variable as %%q{NAME}", option);
	value = g_getenv(variable);
	if (!value || !*value)
		usage_error("%s: the variable %s is %s", option, variable,
			    value ? "empty" : "not set");
	append_value(name, value);
	return end;
}

bool expand_file_name(const char *option, char **name)
{
	bool varies = false;
	GString *result;

	if (!*name)
		return false;
	result = g_string_new(NULL);
	for (const char *c = *name; *c; c++) {
		if (g_str_has_prefix(c, "%p")) {
			g_string_append_printf(result, "%d", getpid());
			c++;
		} else if (g_str_has_prefix(c, "%h")) {
			append_value(result, g_get_host_name());
			c++;
		} else if (g_str_has_prefix(c, "%q{")) {
			c = append_variable(result, option, c + strlen("%q{"));
		} else {
			g_string_append_c(result, *c);
			c += g_str_has_prefix(c, "%%");
			continue;
		}
		varies = true;
	}
	g_free(*name);
	*name = g_string_free(result, false);
	return varies;
}
