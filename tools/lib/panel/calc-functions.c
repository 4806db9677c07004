// SPDX-License-Identifier: GPL-2.0-only OR MIT
/* The operators and functions of formulas. */
#include <math.h>
#include <stdlib.h>
#include <util/util.h>

#include "calc.h"

static double add(double a, double b)
{
	return a + b;
}

static double subtract(double a, double b)
{
	return a - b;
}

static double multiply(double a, double b)
{
	return a * b;
}

static double divide(double a, double b)
{
	return a / b;
}

static double floor_divide(double a, double b)
{
	return floor(a / b);
}

static double modulo(double a, double b)
{
	return a - b * floor(a / b);
}

static double equal(double a, double b)
{
	return a == b;
}

static double unequal(double a, double b)
{
	return a != b;
}

static double less(double a, double b)
{
	return a < b;
}

static double at_most(double a, double b)
{
	return a <= b;
}

static double greater(double a, double b)
{
	return a > b;
}

static double at_least(double a, double b)
{
	return a >= b;
}

static double both(double a, double b)
{
	return a != 0 && b != 0;
}

static double either(double a, double b)
{
	return a != 0 || b != 0;
}

static double round_to(double a, double b)
{
	return rint(a * pow(10, b)) / pow(10, b);
}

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

double calc_quantile(double *values, size_t count, double share)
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
	return calc_quantile(values, count, 0.25);
}

double calc_median(double *values, size_t count)
{
	return calc_quantile(values, count, 0.5);
}

double calc_q3(double *values, size_t count)
{
	return calc_quantile(values, count, 0.75);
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
