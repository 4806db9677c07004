// SPDX-License-Identifier: GPL-2.0-only OR MIT
/* The functions of formulas, and the machine that applies them to whole columns. */
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <util/util.h>

#include "calc.h"

#define BINARY(name, formula)                  \
	static double name(double a, double b) \
	{                                      \
		return (formula);              \
	}

BINARY(add, a + b)
BINARY(subtract, a - b)
BINARY(multiply, (a) * (b))
BINARY(divide, a / b)
BINARY(floor_divide, floor(a / b))
BINARY(modulo, a - b * floor(a / b))
BINARY(equal, a == b)
BINARY(unequal, a != b)
BINARY(less, a < b)
BINARY(at_most, a <= b)
BINARY(greater, a > b)
BINARY(at_least, a >= b)
BINARY(both, a != 0 && b != 0)
BINARY(either, a != 0 || b != 0)
BINARY(round_to, rint(a *pow(10, b)) / pow(10, b))

/* Differences of counts from separate passes can come out below zero. */
static double noise_clamp(double difference, __maybe_unused double reference)
{
	return difference < 0 ? 0 : difference;
}

static double negate(double a)
{
	return -a;
}

static double is_zero(double a)
{
	return a == 0;
}

double calc_sum(double *values, size_t count)
{
	long double sum = 0;

	for (size_t i = 0; i < count; i++)
		sum += values[i];
	return sum;
}

double calc_mean(double *values, size_t count)
{
	return calc_sum(values, count) / count;
}

double calc_min(double *values, size_t count)
{
	double least = values[0];

	for (size_t i = 1; i < count; i++)
		least = MIN(least, values[i]);
	return least;
}

double calc_max(double *values, size_t count)
{
	double most = values[0];

	for (size_t i = 1; i < count; i++)
		most = MAX(most, values[i]);
	return most;
}

double calc_deviation(double *values, size_t count)
{
	double mean = calc_mean(values, count);

	for (size_t i = 0; i < count; i++)
		values[i] = (values[i] - mean) * (values[i] - mean);
	return sqrt(calc_sum(values, count) / (count - 1));
}

static int compare_numbers(const void *a, const void *b)
{
	double first = *(const double *)a, second = *(const double *)b;

	return (first > second) - (first < second);
}

static double quantile(double *values, size_t count, double share)
{
	double position = share * (count - 1);
	size_t below;

	if (!(share >= 0 && share <= 1))
		return NAN;
	qsort(values, count, sizeof(*values), compare_numbers);
	below = position;
	if (position == below)
		return values[below];
	return values[below] + (values[below + 1] - values[below]) * (position - below);
}

double calc_q1(double *values, size_t count)
{
	return quantile(values, count, 0.25);
}

double calc_median(double *values, size_t count)
{
	return quantile(values, count, 0.5);
}

double calc_q3(double *values, size_t count)
{
	return quantile(values, count, 0.75);
}

#define BOTH (CALC_OMNIPERF | CALC_LIKWID)
#define MAP1(function)                           \
	{                                        \
		CALC_UNARY, 1, .unary = function \
	}
#define MAP2(function)                             \
	{                                          \
		CALC_BINARY, 2, .binary = function \
	}
#define DOWN(function)                           \
	{                                        \
		CALC_DOWN, 1, .reduce = function \
	}
#define ACROSS(function)                           \
	{                                          \
		CALC_ACROSS, 0, .reduce = function \
	}

/* The first that fits wins. A step with no number of arguments takes any. */
static const struct {
	const char *name;
	unsigned int dialects;
	struct calc_step step;
} functions[] = {
	{ "+", BOTH, MAP2(add) },
	{ "-", BOTH, MAP2(subtract) },
	{ "*", BOTH, MAP2(multiply) },
	{ "/", BOTH, MAP2(divide) },
	{ "-", BOTH, MAP1(negate) },
	{ "%", BOTH, MAP2(modulo) },
	{ "^", CALC_LIKWID, MAP2(pow) },
	{ "**", CALC_OMNIPERF, MAP2(pow) },
	{ "//", CALC_OMNIPERF, MAP2(floor_divide) },
	{ "==", CALC_OMNIPERF, MAP2(equal) },
	{ "!=", CALC_OMNIPERF, MAP2(unequal) },
	{ "<", CALC_OMNIPERF, MAP2(less) },
	{ "<=", CALC_OMNIPERF, MAP2(at_most) },
	{ ">", CALC_OMNIPERF, MAP2(greater) },
	{ ">=", CALC_OMNIPERF, MAP2(at_least) },
	{ "and", CALC_OMNIPERF, MAP2(both) },
	{ "or", CALC_OMNIPERF, MAP2(either) },
	{ "not", CALC_OMNIPERF, MAP1(is_zero) },
	{ "AVG", CALC_OMNIPERF, DOWN(calc_mean) },
	{ "MIN", CALC_OMNIPERF, DOWN(calc_min) },
	{ "MAX", CALC_OMNIPERF, DOWN(calc_max) },
	{ "SUM", CALC_OMNIPERF, DOWN(calc_sum) },
	{ "STD", CALC_OMNIPERF, DOWN(calc_deviation) },
	{ "MEDIAN", CALC_OMNIPERF, DOWN(calc_median) },
	{ "QUANTILE", CALC_OMNIPERF, { .op = CALC_QUANTILE, .nr_arguments = 2 } },
	{ "CONCAT", CALC_OMNIPERF, { .op = CALC_CONCAT, .nr_arguments = 2 } },
	{ "TO_INT", CALC_OMNIPERF, MAP1(trunc) },
	{ "ROUND", CALC_OMNIPERF, MAP2(round_to) },
	{ "MOD", CALC_OMNIPERF, MAP2(modulo) },
	{ "NOISE_CLAMP", CALC_OMNIPERF, MAP2(noise_clamp) },
	{ "min", BOTH, ACROSS(calc_min) },
	{ "max", BOTH, ACROSS(calc_max) },
	{ "sum", CALC_LIKWID, ACROSS(calc_sum) },
	{ "avg", CALC_LIKWID, ACROSS(calc_mean) },
	{ "mean", CALC_LIKWID, ACROSS(calc_mean) },
	{ "median", CALC_LIKWID, ACROSS(calc_median) },
	{ "abs", CALC_LIKWID, MAP1(fabs) },
	{ "floor", CALC_LIKWID, MAP1(floor) },
	{ "ceil", CALC_LIKWID, MAP1(ceil) },
	{ "sqrt", CALC_LIKWID, MAP1(sqrt) },
	{ "cbrt", CALC_LIKWID, MAP1(cbrt) },
	{ "exp", CALC_LIKWID, MAP1(exp) },
	{ "log", CALC_LIKWID, MAP1(log) },
	{ "sin", CALC_LIKWID, MAP1(sin) },
	{ "cos", CALC_LIKWID, MAP1(cos) },
	{ "tan", CALC_LIKWID, MAP1(tan) },
};

bool calc_find_function(const char *name, enum calc_dialect dialect, unsigned int nr_arguments,
			struct calc_step *step)
{
	for (size_t i = 0; i < ARRAY_SIZE(functions); i++) {
		*step = functions[i].step;
		step->nr_arguments = step->nr_arguments ?: nr_arguments;
		if (functions[i].dialects & dialect && step->nr_arguments == nr_arguments &&
		    !g_ascii_strcasecmp(functions[i].name, name))
			return true;
	}
	return false;
}

void calc_value_clear(struct calc_value *value)
{
	g_clear_pointer(&value->text, g_free);
	g_clear_pointer(&value->rows, g_free);
}

struct machine {
	const struct calc_operand *operands;
	size_t nr_rows;
	bool each_row;
	bool *left_out;
};

static double value_at(const struct calc_value *value, size_t row)
{
	return value->rows ? value->rows[row] : value->number;
}

/* A condition can turn a missing value into a number, so this comes before every use. */
static void leave_out(const struct machine *machine, struct calc_value *value)
{
	for (size_t row = 0; value->rows && row < machine->nr_rows; row++)
		if (machine->left_out[row])
			value->rows[row] = NAN;
}

/* Copies the numbers of @value, without its NaNs, and returns how many there are. */
static size_t gather(const struct calc_value *value, size_t nr_rows, double **values)
{
	size_t length = value->rows ? nr_rows : 1, count = 0;

	*values = g_new(double, length);
	for (size_t row = 0; row < length; row++)
		if (!isnan(value_at(value, row)))
			(*values)[count++] = value_at(value, row);
	return count;
}

double calc_reduce(const struct calc_value *value, size_t nr_rows, calc_reducer *reduce)
{
	g_autofree double *values = NULL;
	size_t count = gather(value, nr_rows, &values);

	return count ? reduce(values, count) : NAN;
}

static double reduce_down(const struct machine *machine, const struct calc_step *step,
			  struct calc_value *arguments)
{
	g_autofree double *values = NULL;
	size_t count;

	leave_out(machine, arguments);
	if (step->op == CALC_DOWN)
		return calc_reduce(arguments, machine->nr_rows, step->reduce);
	count = gather(arguments, machine->nr_rows, &values);
	return count ? quantile(values, count, arguments[1].number) : NAN;
}

static double apply(const struct calc_step *step, const struct calc_value *arguments, size_t row)
{
	double values[CALC_MAX_ARGUMENTS];

	switch (step->op) {
	case CALC_UNARY:
		return step->unary(value_at(arguments, row));
	case CALC_BINARY:
		return step->binary(value_at(arguments, row), value_at(arguments + 1, row));
	case CALC_SELECT:
		return value_at(arguments + (value_at(arguments + 1, row) != 0 ? 0 : 2), row);
	case CALC_QUANTILE:
		return value_at(arguments, row);
	default:
		for (unsigned int i = 0; i < step->nr_arguments; i++) {
			values[i] = value_at(arguments + i, row);
			if (isnan(values[i]))
				return NAN;
		}
		return step->reduce(values, step->nr_arguments);
	}
}

static void apply_to_rows(const struct machine *machine, const struct calc_step *step,
			  struct calc_value *arguments, struct calc_value *result)
{
	for (unsigned int i = 0; i < step->nr_arguments; i++) {
		if (!arguments[i].rows)
			continue;
		for (size_t row = 0; row < machine->nr_rows; row++)
			arguments[i].rows[row] = apply(step, arguments, row);
		result->rows = g_steal_pointer(&arguments[i].rows);
		return;
	}
	result->number = apply(step, arguments, 0);
}

static char *to_text(const struct calc_value *value)
{
	if (value->text)
		return g_strdup(value->text);
	return isfinite(value->number) ? g_strdup_printf("%.15g", value->number) : NULL;
}

static char *concatenate(const struct calc_value *arguments)
{
	g_autofree char *first = to_text(arguments);
	g_autofree char *second = to_text(arguments + 1);

	return first && second ? g_strconcat(first, second, NULL) : NULL;
}

static void load(const struct machine *machine, const struct calc_operand *operand,
		 struct calc_value *result)
{
	if (!operand->column && !operand->value.rows) {
		result->text = g_strdup(operand->value.text);
		result->number = operand->value.number;
		return;
	}
	result->rows = g_new(double, machine->nr_rows);
	for (size_t row = 0; row < machine->nr_rows; row++)
		result->rows[row] = operand->column ? column_get(operand->column, row) :
						      operand->value.rows[row];
}

/* The number of a text, and of a column, is NaN. */
static struct calc_value execute(const struct machine *machine, const struct calc_step *step,
				 struct calc_value *arguments)
{
	struct calc_value result = { .number = NAN };

	if (step->op == CALC_NUMBER)
		result.number = step->number;
	else if (step->op == CALC_TEXT)
		result.text = g_strdup(step->text);
	else if (step->op == CALC_OPERAND)
		load(machine, &machine->operands[step->operand], &result);
	else if (step->op == CALC_CONCAT)
		result.text = concatenate(arguments);
	else if ((step->op == CALC_DOWN || step->op == CALC_QUANTILE) && !machine->each_row)
		result.number = reduce_down(machine, step, arguments);
	else
		apply_to_rows(machine, step, arguments, &result);
	return result;
}

static void find_holes(struct machine *machine, const struct calc_operand *operand)
{
	const struct column *column = operand->column;

	if (column ? column->nr_values == machine->nr_rows : !operand->value.rows)
		return;
	for (size_t row = 0; row < machine->nr_rows; row++)
		if (isnan(column ? column_get(column, row) : operand->value.rows[row]))
			machine->left_out[row] = true;
}

size_t calc_eval(const struct calc *calc, const struct calc_operand *operands, size_t nr_rows,
		 bool each_row, struct calc_value *result)
{
	g_autofree struct calc_value *stack = g_new(struct calc_value, calc->steps->len);
	g_autofree bool *left_out = g_new0(bool, nr_rows);
	struct machine machine = { operands, nr_rows, each_row, left_out };
	size_t height = 0, nr_whole = 0;

	for (unsigned int i = 0; i < calc->names->len; i++)
		find_holes(&machine, &operands[i]);
	for (unsigned int i = 0; i < calc->steps->len; i++) {
		const struct calc_step *step = &g_array_index(calc->steps, struct calc_step, i);

		height -= step->nr_arguments;
		*result = execute(&machine, step, stack + height);
		for (unsigned int j = 0; j < step->nr_arguments; j++)
			calc_value_clear(stack + height + j);
		stack[height++] = *result;
	}
	leave_out(&machine, result);
	for (size_t row = 0; row < nr_rows; row++)
		nr_whole += !left_out[row];
	return nr_whole;
}
