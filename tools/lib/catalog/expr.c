// SPDX-License-Identifier: GPL-2.0-only OR MIT
/*
 * The syntax of expressions. ROCm's two dialects do not conflict, so this is
 * their union:
 *
 *	sum	= product { ("+" | "-") product }
 *	product	= factor { ("*" | "/") factor }
 *	factor	= NUMBER | NAME [ "[" INTEGER "]" ] | "(" sum ")" | "-" factor
 *		| REDUCTION "(" sum [ "," INTEGER ] ")"
 *		| "reduce(" sum "," REDUCTION [ ",[" DIMENSION { "," DIMENSION } "]" ] ")"
 *		| "select(" sum ",[" choice { "," choice } "])"
 *		| "accumulate(" NAME "," ("HIGH_RES" | "LOW_RES") ")"
 *	choice	= DIMENSION "=[" INTEGER { "," INTEGER } "]"
 */
#include <math.h>
#include <string.h>
#include <util/text.h>

#include "expr.h"

const char *const expr_dimension_names[EXPR_DIMENSIONS] = {
	[EXPR_XCC] = "DIMENSION_XCC",	      [EXPR_SE] = "DIMENSION_SHADER_ENGINE",
	[EXPR_SA] = "DIMENSION_SHADER_ARRAY", [EXPR_INSTANCE] = "DIMENSION_INSTANCE",
	[EXPR_WGP] = "DIMENSION_WGP",	      [EXPR_AID] = "DIMENSION_AID",
	[EXPR_AGENT] = "DIMENSION_AGENT",
};

static const char *const reductions[] = {
	[FORMULA_SUM] = "sum",
	[FORMULA_MAX] = "max",
	[FORMULA_MIN] = "min",
	[FORMULA_AVR] = "avr",
};

static const char *const resolutions[] = { "HIGH_RES", "LOW_RES" };

/* From the loosest binding to the tightest; each pair follows its first type. */
static const struct {
	const char *symbols;
	enum expr_type first;
} levels[] = { { "+-", EXPR_ADD }, { "*/", EXPR_MULTIPLY } };

struct expr *expr_new(enum expr_type type, struct expr *left, struct expr *right)
{
	struct expr *expr = g_new(struct expr, 1);

	*expr = (struct expr){ .type = type, .left = left, .right = right };
	return expr;
}

struct expr *expr_number(double number)
{
	struct expr *expr = expr_new(EXPR_NUMBER, NULL, NULL);

	expr->number = number;
	return expr;
}

struct expr *expr_copy(const struct expr *expr)
{
	struct expr *copy = g_memdup2(expr, sizeof(*expr));

	if (copy) {
		copy->left = expr_copy(expr->left);
		copy->right = expr_copy(expr->right);
		copy->name = g_strdup(expr->name);
	}
	return copy;
}

void expr_free(struct expr *expr)
{
	if (!expr)
		return;
	expr_free(expr->left);
	expr_free(expr->right);
	g_free(expr->name);
	g_free(expr);
}

const struct formula_counter *expr_reduced_counter(const struct expr *expr)
{
	if (expr->type != EXPR_REDUCE || expr->dimensions || expr->left->type != EXPR_EVENT ||
	    expr->left->counter.instance >= 0)
		return NULL;
	return &expr->left->counter;
}

struct parser {
	const char *text;
	const char *at;
	unsigned int nodes;
	unsigned int depth;
	GError **error;
};

static char peek(struct parser *parser)
{
	while (g_ascii_isspace(*parser->at))
		parser->at++;
	return *parser->at;
}

static bool expected(struct parser *parser, const char *what)
{
	g_autofree char *found = NULL;

	if (!peek(parser))
		return set_error(parser->error, "expected %s at the end of the formula", what);
	found = g_utf8_make_valid(parser->at, strnlen(parser->at, 16));
	return set_error(parser->error, "expected %s at character %td of the formula, not \"%s\"",
			 what, parser->at - parser->text + 1, g_strdelimit(found, "\n", ' '));
}

static bool take(struct parser *parser, char symbol)
{
	if (peek(parser) != symbol)
		return false;
	parser->at++;
	return true;
}

static bool need(struct parser *parser, char symbol)
{
	return take(parser, symbol) || expected(parser, (char[]){ '"', symbol, '"', 0 });
}

static size_t name_length(const char *text)
{
	if (g_ascii_isdigit(*text))
		return 0;
	return strspn(text, G_CSET_A_2_Z G_CSET_a_2_z G_CSET_DIGITS "_");
}

bool expr_is_name(const char *text)
{
	return *text && !text[name_length(text)];
}

static int find_word(const char *text, size_t length, const char *const *words, size_t count)
{
	for (size_t i = 0; i < count; i++)
		if (strlen(words[i]) == length && !g_ascii_strncasecmp(text, words[i], length))
			return i;
	return -1;
}

/* The index of the next word in @words, or -1 after an error. */
static int need_word(struct parser *parser, const char *const *words, size_t count,
		     const char *what)
{
	int index;

	peek(parser);
	index = find_word(parser->at, name_length(parser->at), words, count);
	if (index < 0)
		expected(parser, what);
	else
		parser->at += strlen(words[index]);
	return index;
}

static int need_dimension(struct parser *parser)
{
	return need_word(parser, expr_dimension_names, EXPR_DIMENSIONS,
			 "a dimension such as DIMENSION_XCC");
}

static bool need_integer(struct parser *parser, unsigned int limit, unsigned int *integer)
{
	g_autofree char *what = NULL;
	guint64 value;
	char *end;

	if (g_ascii_isdigit(peek(parser))) {
		value = g_ascii_strtoull(parser->at, &end, 10);
		if (value <= limit) {
			*integer = value;
			parser->at = end;
			return true;
		}
	}
	what = g_strdup_printf("a whole number up to %u", limit);
	return expected(parser, what);
}

static struct expr *parse_level(struct parser *parser, unsigned int level);

static bool parse_reduce(struct parser *parser, struct expr *expr)
{
	int index = need_word(parser, reductions, ARRAY_SIZE(reductions), "sum, avr, min or max");

	if (index < 0)
		return false;
	expr->reduction = index;
	if (!take(parser, ','))
		return true;
	if (!need(parser, '['))
		return false;
	do {
		index = need_dimension(parser);
		if (index < 0)
			return false;
		expr->dimensions |= 1U << index;
	} while (take(parser, ','));
	return need(parser, ']');
}

static bool parse_select(struct parser *parser, struct expr *expr)
{
	if (!need(parser, '['))
		return false;
	do {
		int dimension = need_dimension(parser);
		unsigned int position = 0;

		if (dimension < 0 || !need(parser, '=') || !need(parser, '['))
			return false;
		do {
			if (!need_integer(parser, AMDGPU_PERF_MAX_INSTANCES - 1, &position))
				return false;
			expr->selected[dimension] |= 1U << position;
		} while (take(parser, ','));
		if (!need(parser, ']'))
			return false;
	} while (take(parser, ','));
	return need(parser, ']');
}

static bool parse_accumulate(struct parser *parser, struct expr *expr)
{
	int index = need_word(parser, resolutions, ARRAY_SIZE(resolutions), "HIGH_RES or LOW_RES");

	expr->low_resolution = index > 0;
	return index >= 0;
}

static struct expr *parse_call(struct parser *parser, const char *name, size_t length)
{
	static const char *const names[] = { "reduce", "select", "accumulate" };
	static const struct {
		enum expr_type type;
		bool (*parse_rest)(struct parser *parser, struct expr *expr);
	} calls[] = {
		{ EXPR_REDUCE, parse_reduce },
		{ EXPR_SELECT, parse_select },
		{ EXPR_ACCUMULATE, parse_accumulate },
	};
	int reduction = find_word(name, length, reductions, ARRAY_SIZE(reductions));
	int call = find_word(name, length, names, ARRAY_SIZE(names));
	g_autoptr(Expr) expr = NULL;
	unsigned int ignored;

	if (reduction < 0 && call < 0) {
		parser->at = name;
		expected(parser, "reduce, select, accumulate, sum, avr, min or max before \"(\"");
		return NULL;
	}
	expr = expr_new(call < 0 ? EXPR_REDUCE : calls[call].type, parse_level(parser, 0), NULL);
	if (!expr->left)
		return NULL;
	if (call < 0) {
		/* AMD's counts of instances are often not the chip's. */
		expr->reduction = reduction;
		if (take(parser, ',') && !need_integer(parser, G_MAXINT, &ignored))
			return NULL;
	} else if (!need(parser, ',') || !calls[call].parse_rest(parser, expr)) {
		return NULL;
	}
	return need(parser, ')') ? g_steal_pointer(&expr) : NULL;
}

static struct expr *parse_name(struct parser *parser)
{
	size_t length = name_length(parser->at);
	const char *name = parser->at;
	unsigned int instance = 0;
	struct expr *expr;
	bool indexed;

	parser->at += length;
	if (take(parser, '('))
		return parse_call(parser, name, length);
	indexed = take(parser, '[');
	if (indexed && !(need_integer(parser, G_MAXINT, &instance) && need(parser, ']')))
		return NULL;
	expr = expr_new(EXPR_NAME, NULL, NULL);
	expr->name = indexed ? g_strdup_printf("%.*s[%u]", (int)length, name, instance) :
			       g_strndup(name, length);
	return expr;
}

static struct expr *parse_factor(struct parser *parser);

static struct expr *parse_operand(struct parser *parser)
{
	g_autoptr(Expr) expr = NULL;
	double number;
	char *end;

	if (take(parser, '-')) {
		expr = parse_factor(parser);
		return expr ? expr_new(EXPR_NEGATE, g_steal_pointer(&expr), NULL) : NULL;
	}
	if (take(parser, '(')) {
		expr = parse_level(parser, 0);
		return expr && need(parser, ')') ? g_steal_pointer(&expr) : NULL;
	}
	if (name_length(parser->at))
		return parse_name(parser);

	number = g_ascii_strtod(parser->at, &end);
	if (*parser->at == '+' || end == parser->at || !isfinite(number)) {
		expected(parser, "a number, a name or \"(\"");
		return NULL;
	}
	parser->at = end;
	return expr_number(number);
}

static struct expr *parse_factor(struct parser *parser)
{
	struct expr *expr = NULL;

	/* Nearly every factor brings an operator. */
	parser->nodes += 2;
	if (++parser->depth > EXPR_MAX_DEPTH)
		set_error(parser->error, "the formula is nested more than %d deep", EXPR_MAX_DEPTH);
	else if (parser->nodes > EXPR_MAX_NODES)
		set_error(parser->error, "the formula has more than %d terms", EXPR_MAX_NODES / 2);
	else
		expr = parse_operand(parser);
	parser->depth--;
	return expr;
}

static struct expr *parse_level(struct parser *parser, unsigned int level)
{
	g_autoptr(Expr) expr = NULL;
	const char *symbol;

	if (level == ARRAY_SIZE(levels))
		return parse_factor(parser);
	expr = parse_level(parser, level + 1);
	while (expr && peek(parser) && (symbol = strchr(levels[level].symbols, *parser->at))) {
		parser->at++;
		expr = expr_new(levels[level].first + (symbol - levels[level].symbols), expr,
				parse_level(parser, level + 1));
		if (!expr->right)
			return NULL;
	}
	return g_steal_pointer(&expr);
}

struct expr *expr_parse(const char *text, GError **error)
{
	struct parser parser = { .text = text, .at = text, .error = error };
	g_autoptr(Expr) expr = parse_level(&parser, 0);

	if (expr && peek(&parser) && !expected(&parser, "an operator"))
		return NULL;
	return g_steal_pointer(&expr);
}

/* The shortest of the usual spellings that reads back exactly. */
void expr_append_number(GString *out, double number)
{
	char text[G_ASCII_DTOSTR_BUF_SIZE];

	g_ascii_formatd(text, sizeof(text), "%.15g", number);
	if (g_ascii_strtod(text, NULL) != number)
		g_ascii_dtostr(text, sizeof(text), number);
	g_string_append(out, text);
}

static void append_selection(GString *out, const struct expr *expr)
{
	const char *before = ", [";

	for (unsigned int dimension = 0; dimension < EXPR_DIMENSIONS; dimension++) {
		guint32 positions = expr->selected[dimension];

		if (!positions && !(expr->dimensions >> dimension & 1))
			continue;
		g_string_append_printf(out, "%s%s", before, expr_dimension_names[dimension]);
		before = ", ";
		for (guint32 rest = positions; rest; rest &= rest - 1)
			g_string_append_printf(out, "%s%d", rest == positions ? "=[" : ",",
					       __builtin_ctz(rest));
		if (positions)
			g_string_append_c(out, ']');
	}
	g_string_append(out, before[2] ? ")" : "])");
}

static void append_event(GString *out, const struct formula_counter *counter)
{
	g_string_append_printf(out, "%s%s", counter->accum ? "accumulate(" : "",
			       counter->event->name);
	if (counter->instance >= 0)
		g_string_append_printf(out, "[%d]", counter->instance);
	if (counter->accum)
		g_string_append_printf(out, ", %s)", resolutions[0]);
}

/* @context is the loosest level that needs no parentheses here. */
static void append(GString *out, const struct expr *expr, unsigned int context)
{
	unsigned int level = expr->type >= EXPR_MULTIPLY;

	switch (expr->type) {
	case EXPR_NUMBER:
		expr_append_number(out, expr->number);
		break;
	case EXPR_NAME:
	case EXPR_CONSTANT:
		g_string_append(out, expr->name);
		break;
	case EXPR_EVENT:
		append_event(out, &expr->counter);
		break;
	case EXPR_NEGATE:
		append(g_string_append_c(out, '-'), expr->left, ARRAY_SIZE(levels));
		break;
	case EXPR_ACCUMULATE:
		append(g_string_append(out, "accumulate("), expr->left, 0);
		g_string_append_printf(out, ", %s)", resolutions[expr->low_resolution]);
		break;
	case EXPR_REDUCE:
		append(g_string_append(out, "reduce("), expr->left, 0);
		g_string_append_printf(out, ", %s", reductions[expr->reduction]);
		append_selection(out, expr);
		break;
	case EXPR_SELECT:
		append(g_string_append(out, "select("), expr->left, 0);
		append_selection(out, expr);
		break;
	default:
		append(g_string_append(out, level < context ? "(" : ""), expr->left, level);
		g_string_append_printf(out, " %c ",
				       levels[level].symbols[expr->type - levels[level].first]);
		append(out, expr->right, level + 1);
		g_string_append(out, level < context ? ")" : "");
	}
}

char *expr_print(const struct expr *expr)
{
	GString *out = g_string_new(NULL);

	append(out, expr, 0);
	return g_string_free(out, FALSE);
}
