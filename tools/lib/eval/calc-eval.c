// SPDX-License-Identifier: GPL-2.0-only OR MIT
/* The machine that applies a formula to whole columns. */
#include "bind.h"

/* An entry of the stack: a @text, or else a number for each row, or else one @number. */
struct calc_value {
	char *text;
	double *rows;
	double number;
};

struct machine {
	const struct series *operands;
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

/* Copies the numbers that are not NaN, and changes @count to how many those are. */
static double *gather(const double *numbers, size_t *count)
{
	double *copy = g_new(double, *count);
	size_t kept = 0;

	for (size_t i = 0; i < *count; i++)
		if (!isnan(numbers[i]))
			copy[kept++] = numbers[i];
	*count = kept;
	return copy;
}

double eval_reduce(const double *numbers, size_t count, calc_reducer *reduce)
{
	g_autofree double *values = gather(numbers, &count);

	return count ? reduce(values, count) : NAN;
}

static double reduce_down(const struct machine *machine, const struct calc_step *step,
			  struct calc_value *arguments)
{
	size_t count = arguments->rows ? machine->nr_rows : 1;
	g_autofree double *values = NULL;

	leave_out(machine, arguments);
	values = gather(arguments->rows ?: &arguments->number, &count);
	if (!count)
		return NAN;
	return step->op == CALC_DOWN ? step->reduce(values, count) :
				       calc_quantile(values, count, arguments[1].number);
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

static void load(const struct machine *machine, const struct series *operand,
		 struct calc_value *result)
{
	if (!operand->column && !operand->rows) {
		result->number = operand->value.number;
		return;
	}
	result->rows = g_new(double, machine->nr_rows);
	for (size_t row = 0; row < machine->nr_rows; row++)
		result->rows[row] = operand->column ? column_get(operand->column, row) :
						      operand->rows[row];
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

static void find_holes(struct machine *machine, const struct series *operand)
{
	const struct column *column = operand->column;

	if (column ? column->nr_values == machine->nr_rows : !operand->rows)
		return;
	for (size_t row = 0; row < machine->nr_rows; row++)
		if (isnan(column ? column_get(column, row) : operand->rows[row]))
			machine->left_out[row] = true;
}

void calc_eval(const struct scope *scope, const struct calc *calc, const struct series *operands,
	       struct series *result)
{
	size_t nr_rows = scope->frame->nr_rows, height = 0, nr_whole = 0;
	g_autofree struct calc_value *stack = g_new0(struct calc_value, calc->steps->len);
	g_autofree bool *left_out = g_new0(bool, nr_rows);
	struct machine machine = { operands, nr_rows, scope->each_row, left_out };

	for (unsigned int i = 0; i < calc->names->len; i++)
		find_holes(&machine, &operands[i]);
	for_each_element(const struct calc_step, step, calc->steps) {
		struct calc_value *arguments = stack + height - step->nr_arguments;
		struct calc_value top = execute(&machine, step, arguments);

		for (; stack + height > arguments; height--) {
			g_free(stack[height - 1].text);
			g_free(stack[height - 1].rows);
		}
		stack[height++] = top;
	}
	leave_out(&machine, stack);
	result->rows = stack->rows;
	result->value.number = stack->number;
	result->value.text = frame_string(scope->frame, stack->text);
	g_free(stack->text);
	for (size_t row = 0; row < nr_rows; row++)
		nr_whole += !left_out[row];
	if (nr_whole < nr_rows)
		result->value.coverage = MIN(result->value.coverage, (double)nr_whole / nr_rows);
}
