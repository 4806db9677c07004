// SPDX-License-Identifier: GPL-2.0-only OR MIT
/* Compiles a formula, with Python's precedence, to the steps of a stack machine. */
#include <math.h>
#include <string.h>
#include <util/text.h>

#include "calc.h"

enum precedence {
	CONDITION,
	OR,
	AND,
	NOT,
	COMPARISON,
	SUM,
	PRODUCT,
	SIGN,
	POWER,
};

/* Longer tokens come before those that they start with. */
static const struct infix {
	const char *token;
	enum precedence precedence;
} infixes[] = {
	{ "or", OR },	      { "and", AND },	    { "==", COMPARISON }, { "!=", COMPARISON },
	{ "<=", COMPARISON }, { ">=", COMPARISON }, { "<", COMPARISON },  { ">", COMPARISON },
	{ "+", SUM },	      { "-", SUM },	    { "**", POWER },	  { "^", POWER },
	{ "*", PRODUCT },     { "//", PRODUCT },    { "/", PRODUCT },	  { "%", PRODUCT },
};

struct parser {
	const char *at;
	enum calc_dialect dialect;
	unsigned int depth;
	struct calc *calc;
	GHashTable *operands;
	GError **error;
};

static bool parse(struct parser *parser, enum precedence least);

static bool is_name_char(char c)
{
	return g_ascii_isalnum(c) || c == '_';
}

static void skip_space(struct parser *parser)
{
	while (g_ascii_isspace(*parser->at))
		parser->at++;
}

static bool looking_at(struct parser *parser, const char *token)
{
	size_t length = strlen(token);

	skip_space(parser);
	return !g_ascii_strncasecmp(parser->at, token, length) &&
	       !(is_name_char(*token) && is_name_char(parser->at[length]));
}

static bool take(struct parser *parser, const char *token)
{
	if (!looking_at(parser, token))
		return false;
	parser->at += strlen(token);
	return true;
}

static bool expected(struct parser *parser, const char *what)
{
	g_autofree char *rest = g_utf8_make_valid(parser->at, strnlen(parser->at, 24));

	if (*rest)
		g_set_error(parser->error, TEXT_ERROR, 0, "expected %s before '%s'", what, rest);
	else
		g_set_error(parser->error, TEXT_ERROR, 0, "expected %s at the formula's end", what);
	return false;
}

static bool emit(struct parser *parser, struct calc_step step)
{
	g_array_append_val(parser->calc->steps, step);
	return true;
}

static bool emit_number(struct parser *parser, double number)
{
	return emit(parser, (struct calc_step){ .op = CALC_NUMBER, .number = number });
}

static bool emit_function(struct parser *parser, const char *name, unsigned int nr_arguments)
{
	struct calc_step step;

	if (calc_find_function(name, parser->dialect, nr_arguments, &step))
		return emit(parser, step);
	g_set_error(parser->error, TEXT_ERROR, 0, "there is no %s '%s' of %u argument%s",
		    is_name_char(*name) ? "function" : "operator", name, nr_arguments,
		    nr_arguments == 1 ? "" : "s");
	return false;
}

static bool emit_operand(struct parser *parser, const char *name)
{
	GPtrArray *names = parser->calc->names;
	void *index;

	if (!g_hash_table_lookup_extended(parser->operands, name, NULL, &index)) {
		index = GUINT_TO_POINTER(names->len);
		g_ptr_array_add(names, g_strdup(name));
		g_hash_table_insert(parser->operands, names->pdata[names->len - 1], index);
	}
	return emit(parser,
		    (struct calc_step){ .op = CALC_OPERAND, .operand = GPOINTER_TO_UINT(index) });
}

static bool parse_call(struct parser *parser, const char *name)
{
	unsigned int count = 0;

	do {
		if (!parse(parser, CONDITION))
			return false;
	} while (++count < CALC_MAX_ARGUMENTS && take(parser, ","));
	return take(parser, ")") ? emit_function(parser, name, count) : expected(parser, "')'");
}

static bool parse_name(struct parser *parser)
{
	g_autoptr(GString) name = g_string_new(NULL);

	/* LIKWID's counters may carry options, as in PMC0:EDGEDETECT. */
	do {
		g_string_append_c(name, *parser->at++);
	} while (is_name_char(*parser->at) ||
		 (parser->dialect == CALC_LIKWID && *parser->at && strchr(":=", *parser->at)));

	if (take(parser, "("))
		return parse_call(parser, name->str);
	if (take(parser, "[")) {
		char *end;

		skip_space(parser);
		if (!g_ascii_isdigit(*parser->at))
			return expected(parser, "an instance's number");
		g_string_append_printf(name, "[%" G_GUINT64_FORMAT "]",
				       g_ascii_strtoull(parser->at, &end, 10));
		parser->at = end;
		if (!take(parser, "]"))
			return expected(parser, "']'");
	}
	return emit_operand(parser, name->str);
}

static bool parse_string(struct parser *parser)
{
	const char *start = parser->at + 1;
	const char *end = strchrnul(start, *parser->at);

	parser->at = end;
	if (!*end)
		return expected(parser, "a closing quote");
	parser->at++;
	return emit(parser,
		    (struct calc_step){ .op = CALC_TEXT, .text = g_strndup(start, end - start) });
}

static bool parse_prefix(struct parser *parser)
{
	const char *at;

	if (take(parser, "("))
		return parse(parser, CONDITION) && (take(parser, ")") || expected(parser, "')'"));
	if (take(parser, "-"))
		return parse(parser, SIGN) && emit_function(parser, "-", 1);
	if (take(parser, "+"))
		return parse(parser, SIGN);
	if (take(parser, "not"))
		return parse(parser, NOT) && emit_function(parser, "not", 1);
	if (take(parser, "None"))
		return emit_number(parser, NAN);

	at = parser->at;
	if (g_ascii_isdigit(at[*at == '.']))
		return emit_number(parser, g_ascii_strtod(at, (char **)&parser->at));
	if (parser->dialect == CALC_OMNIPERF && (*at == '"' || *at == '\''))
		return parse_string(parser);
	if (is_name_char(at[parser->dialect == CALC_OMNIPERF && *at == '$']))
		return parse_name(parser);
	return expected(parser, "a number or a name");
}

static const struct infix *next_infix(struct parser *parser)
{
	for (size_t i = 0; i < ARRAY_SIZE(infixes); i++)
		if (looking_at(parser, infixes[i].token))
			return &infixes[i];
	return NULL;
}

static bool parse_infixes(struct parser *parser, enum precedence least)
{
	const struct infix *infix;
	bool compared = false;

	while ((infix = next_infix(parser)) && infix->precedence >= least) {
		/* Python gives a < b < c a meaning of its own, which columns do not have. */
		if (compared && infix->precedence == COMPARISON)
			return expected(parser, "'and' between comparisons");
		compared = infix->precedence == COMPARISON;
		parser->at += strlen(infix->token);
		if (!parse(parser, infix->precedence == POWER ? SIGN : infix->precedence + 1) ||
		    !emit_function(parser, infix->token, 2))
			return false;
	}
	if (least != CONDITION || !take(parser, "if"))
		return true;
	return parse(parser, OR) && (take(parser, "else") || expected(parser, "'else'")) &&
	       parse(parser, CONDITION) &&
	       emit(parser, (struct calc_step){ .op = CALC_SELECT, .nr_arguments = 3 });
}

/* Reads operators that bind at least as tightly as @least. */
static bool parse(struct parser *parser, enum precedence least)
{
	bool ok;

	if (parser->depth++ > CALC_MAX_DEPTH) {
		g_set_error(parser->error, TEXT_ERROR, 0, "the formula is nested more than %d deep",
			    CALC_MAX_DEPTH);
		return false;
	}
	ok = parse_prefix(parser) && parse_infixes(parser, least);
	parser->depth--;
	return ok;
}

static void clear_step(void *data)
{
	struct calc_step *step = data;

	if (step->op == CALC_TEXT)
		g_free(step->text);
}

struct calc *calc_parse(const char *text, enum calc_dialect dialect, GError **error)
{
	g_autoptr(GHashTable) operands = g_hash_table_new(g_str_hash, g_str_equal);
	g_autoptr(Calc) calc = g_new0(struct calc, 1);
	struct parser parser = { .at = text,
				 .dialect = dialect,
				 .calc = calc,
				 .operands = operands,
				 .error = error };

	calc->steps = g_array_new(false, false, sizeof(struct calc_step));
	g_array_set_clear_func(calc->steps, clear_step);
	calc->names = g_ptr_array_new_with_free_func(g_free);

	if (dialect == CALC_NAME) {
		emit_operand(&parser, text);
		return g_steal_pointer(&calc);
	}
	if (strlen(text) > CALC_MAX_BYTES) {
		g_set_error(error, TEXT_ERROR, 0, "the formula is longer than %d bytes",
			    CALC_MAX_BYTES);
		return NULL;
	}
	if (!parse(&parser, CONDITION) || (*parser.at && !expected(&parser, "an operator")))
		return NULL;
	return g_steal_pointer(&calc);
}

void calc_free(struct calc *calc)
{
	g_array_unref(calc->steps);
	g_ptr_array_unref(calc->names);
	g_free(calc);
}
