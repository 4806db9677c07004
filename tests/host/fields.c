// SPDX-License-Identifier: GPL-2.0-only OR MIT
/* Whatever the tool writes as JSON, CSV, a number or a shell word reads back the same. */
#include <csv.h>
#include <jansson.h>
#include <math.h>
#include <report/fields.h>
#include <stdlib.h>
#include <string.h>

#define ROUNDS 2000

static char *random_text(GRand *rand)
{
	static const char *const pieces[] = { "a",  " ",  ",", "\"",   "'", "\\", "\n",
					      "\r", "\t", "=", "-",    "$", "`",  "*",
					      "#",  "~",  "é", "\033", "{", ";" };
	GString *text = g_string_new(NULL);

	for (int i = g_rand_int_range(rand, 0, 6); i; i--)
		g_string_append(text, pieces[g_rand_int_range(rand, 0, G_N_ELEMENTS(pieces))]);
	return g_string_free(text, false);
}

static char *print(enum format format, const char *text)
{
	const struct field fields[] = {
		{ "text", text, 0 },
		{ "number", "-1", FIELD_BARE },
		{ "none", NULL, 0 },
		{ "absent", NULL, FIELD_OPTIONAL },
		{},
	};
	char *line;
	size_t size;
	FILE *out = open_memstream(&line, &size);

	fields_print(fields, &(struct output){ .file = out, .format = format, .begun = true });
	fclose(out);
	return line;
}

static void check_json(const char *text)
{
	g_autofree char *line = print(FORMAT_JSON, text);
	json_t *object = json_loads(line, 0, NULL);

	g_assert_cmpstr(strchr(line, '\n'), ==, "\n");
	g_assert_cmpstr(json_string_value(json_object_get(object, "text")), ==, text);
	g_assert_cmpint(json_integer_value(json_object_get(object, "number")), ==, -1);
	g_assert_true(json_is_null(json_object_get(object, "none")));
	g_assert_cmpuint(json_object_size(object), ==, 3);
	json_decref(object);
}

static void collect(void *text, size_t size, void *cells)
{
	g_ptr_array_add(cells, size ? g_strndup(text, size) : g_strdup(""));
}

static void check_csv(const char *text)
{
	g_autoptr(GPtrArray) cells = g_ptr_array_new_with_free_func(g_free);
	g_autofree char *line = print(FORMAT_CSV, text);
	struct csv_parser parser;
	const char *cell;

	csv_init(&parser, CSV_STRICT);
	g_assert_cmpuint(csv_parse(&parser, line, strlen(line), collect, NULL, cells), ==,
			 strlen(line));
	csv_free(&parser);
	g_assert_cmpuint(cells->len, ==, 4);
	cell = cells->pdata[0];
	g_assert_cmpuint(strspn(cell, "=+-@\t\r"), ==, 0);
	g_assert_cmpstr(cell + !!strspn(text, "=+-@\t\r"), ==, text);
	g_assert_cmpstr(cells->pdata[1], ==, "-1");
}

static void check_shell(char *text)
{
	g_autofree char *line = shell_words((char *[]){ "x", text, text, NULL });
	g_auto(GStrv) words = NULL;

	g_assert_true(g_shell_parse_argv(line, NULL, &words, NULL));
	g_assert_cmpstrv(words, ((const char *[]){ "x", text, text, NULL }));
}

static void test_text(void)
{
	g_autoptr(GRand) rand = g_rand_new_with_seed(1);

	for (int i = 0; i < ROUNDS; i++) {
		g_autofree char *text = random_text(rand);
		g_autofree char *clean = printable(text);

		check_json(text);
		check_csv(text);
		check_shell(text);
		g_assert_null(strpbrk(clean, "\n\r\t\033"));
	}
}

static void test_numbers(void)
{
	g_autoptr(GRand) rand = g_rand_new_with_seed(1);
	char text[NUMBER_SIZE];

	for (int i = 0; i < ROUNDS; i++) {
		double value = ldexp(g_rand_double_range(rand, -1, 1),
				     g_rand_int_range(rand, -200, 200));

		g_assert_cmpfloat(strtod(format_exact(value, text), NULL), ==, value);
		g_assert_cmpfloat_with_epsilon(strtod(format_rounded(value, text), NULL) / value, 1,
					       0.0051);
	}
	g_assert_cmpstr(format_exact(0.1, text), ==, "0.1");
	g_assert_cmpstr(format_exact(-0.0, text), ==, "0");
	g_assert_cmpstr(format_exact(1e18, text), ==, "1000000000000000000");
	g_assert_cmpstr(format_rounded(8192.875, text), ==, "8192.88");
	g_assert_cmpstr(format_rounded(0.000123, text), ==, "0.000123");
}

int main(int argc, char **argv)
{
	g_test_init(&argc, &argv, NULL);
	g_test_add_func("/fields/text", test_text);
	g_test_add_func("/fields/numbers", test_numbers);
	return g_test_run();
}
