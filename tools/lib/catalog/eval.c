// SPDX-License-Identifier: GPL-2.0-only OR MIT
/* Evaluates a formula. The counters that it needs are those that a dry run asks for. */
#include <math.h>
#include <string.h>

#include "expr.h"

struct evaluation {
	const struct amdgpu_perf_chip *chip;
	const struct formula_gpu *gpus;
	unsigned int nr_gpus;
	/* In a dry run: the counters asked for so far. */
	GArray *wanted;
	GError **error;
};

/* A value on one GPU. A single number has no block and one element. */
struct range {
	const struct amdgpu_perf_block *block;
	struct amdgpu_perf_shape shape;
	unsigned int size;
	struct element {
		bool present;
		double value;
	} at[];
};

void formula_layout_of(const struct amdgpu_perf_block *block,
		       const struct amdgpu_perf_topology *topology, struct formula_layout *layout)
{
	layout->shape = amdgpu_perf_shape_of(block, topology);
	for (unsigned int i = 0; i < amdgpu_perf_shape_size(&layout->shape); i++) {
		struct amdgpu_perf_place place = amdgpu_perf_place_of(&layout->shape, i);

		layout->live[i] = amdgpu_perf_is_live(block, topology, &place);
	}
}

static struct range *range_new(const struct amdgpu_perf_block *block,
			       struct amdgpu_perf_shape shape)
{
	unsigned int size = amdgpu_perf_shape_size(&shape);
	struct range *range = g_malloc0(sizeof(*range) + size * sizeof(range->at[0]));

	range->block = block;
	range->shape = shape;
	range->size = size;
	return range;
}

static struct range *single(double value)
{
	struct range *range = range_new(NULL, (struct amdgpu_perf_shape){ 1, 1, 1, 1 });

	range->at[0] = (struct element){ true, value };
	return range;
}

static unsigned int population(const struct range *range)
{
	unsigned int count = 0;

	for (unsigned int i = 0; i < range->size; i++)
		count += range->at[i].present;
	return count;
}

/* Zeroes, on the live instances of @block. */
static struct range *instances(const struct evaluation *run, const struct formula_gpu *gpu,
			       const struct amdgpu_perf_block *block)
{
	struct amdgpu_perf_topology topology;
	struct formula_layout layout = {};
	struct range *range;

	if (gpu->layout) {
		gpu->layout(gpu->data, block, &layout);
	} else {
		amdgpu_perf_full_topology(run->chip, &topology);
		formula_layout_of(block, &topology, &layout);
	}
	range = range_new(block, layout.shape);
	for (unsigned int i = 0; i < MIN(range->size, FORMULA_MAX_INSTANCES); i++)
		range->at[i].present = layout.live[i];
	if (population(range))
		return range;
	g_free(range);
	set_error(run->error, "the GPU's %s instances are not known", block->name);
	return NULL;
}

bool formula_same_counter(const struct formula_counter *a, const struct formula_counter *b)
{
	return a->event == b->event && a->accum == b->accum && a->instance == b->instance &&
	       a->reduction == b->reduction;
}

static bool count(const struct evaluation *run, const struct formula_gpu *gpu,
		  struct formula_counter counter, double *value)
{
	if (!run->wanted)
		return gpu->count(gpu->data, &counter, value, run->error);

	*value = 1;
	for_each_element(const struct formula_counter, old, run->wanted)
		if (formula_same_counter(old, &counter))
			return true;
	g_array_append_val(run->wanted, counter);
	return true;
}

static struct range *eval_event(const struct evaluation *run, const struct formula_gpu *gpu,
				struct formula_counter counter)
{
	g_autofree struct range *range = instances(run, gpu, counter.event->block);
	unsigned int instance = counter.instance;
	const char *name = counter.event->name;
	double value;

	if (!range)
		return NULL;
	if (counter.instance < 0) {
		for (unsigned int i = 0; i < range->size; i++) {
			counter.instance = i;
			if (range->at[i].present && !count(run, gpu, counter, &range->at[i].value))
				return NULL;
		}
		return g_steal_pointer(&range);
	}
	if (instance >= range->size)
		set_error(run->error, "%s[%u]: the valid range of %s instances is 0-%u", name,
			  instance, range->block->name, range->size - 1);
	else if (!range->at[instance].present)
		set_error(run->error, "%s[%u]: that instance is fused off on this GPU", name,
			  instance);
	else if (count(run, gpu, counter, &value))
		return single(value);
	return NULL;
}

static bool operate(const struct evaluation *run, const struct expr *expr, double left,
		    double right, double *value)
{
	g_autofree char *divisor = NULL;

	switch (expr->type) {
	case EXPR_NEGATE:
		*value = 0 - left;
		break;
	case EXPR_ADD:
		*value = left + right;
		break;
	case EXPR_SUBTRACT:
		*value = left - right;
		break;
	case EXPR_MULTIPLY:
		*value = left * right;
		break;
	default:
		if (right == 0 && !run->wanted) {
			divisor = expr_print(expr->right);
			return set_error(run->error, "division by zero: %s is 0", divisor);
		}
		*value = left / right;
	}
	return run->wanted || isfinite(*value) || set_error(run->error, "the value is too large");
}

double formula_merge(enum formula_reduction reduction, double a, double b)
{
	if (reduction == FORMULA_MAX)
		return MAX(a, b);
	return reduction == FORMULA_MIN ? MIN(a, b) : a + b;
}

static struct range *collapse(const struct range *from, const struct expr *expr)
{
	unsigned int kept = expr->dimensions ? ~expr->dimensions : 0;
	struct amdgpu_perf_shape shape = {
		.xccs = kept >> EXPR_XCC & 1 ? from->shape.xccs : 1,
		.ses = kept >> EXPR_SE & 1 ? from->shape.ses : 1,
		.sas = kept >> EXPR_SA & 1 ? from->shape.sas : 1,
		.instances = kept >> EXPR_INSTANCE & 1 ? from->shape.instances : 1,
	};
	struct range *to = range_new(kept ? from->block : NULL, shape);
	g_autofree unsigned int *merged = g_new0(unsigned int, to->size);

	for (unsigned int i = 0; i < from->size; i++) {
		struct amdgpu_perf_place place = amdgpu_perf_place_of(&from->shape, i);
		unsigned int j = place.xcc % shape.xccs;
		double value = from->at[i].value;

		if (!from->at[i].present)
			continue;
		j = j * shape.ses + place.se % shape.ses;
		j = j * shape.sas + place.sa % shape.sas;
		j = j * shape.instances + place.instance % shape.instances;
		if (merged[j]++)
			value = formula_merge(expr->reduction, to->at[j].value, value);
		to->at[j] = (struct element){ true, value };
	}
	for (unsigned int j = 0; j < to->size; j++)
		if (expr->reduction == FORMULA_AVR && merged[j])
			to->at[j].value /= merged[j];
	return to;
}

static bool pick(const struct evaluation *run, struct range *range, const struct expr *expr)
{
	const struct amdgpu_perf_shape *shape = &range->shape;
	const unsigned int extents[] = { shape->xccs, shape->ses, shape->sas, shape->instances };

	for (unsigned int dimension = 0, stride = range->size; dimension <= EXPR_INSTANCE;
	     dimension++) {
		guint64 positions = expr->selected[dimension];
		unsigned int extent = extents[dimension];

		stride /= extent;
		if (positions >> extent)
			return set_error(run->error, "the valid range of %s for %s is 0-%u",
					 expr_dimension_names[dimension], range->block->name,
					 extent - 1);
		for (unsigned int i = 0; positions && i < range->size; i++)
			range->at[i].present &= positions >> (i / stride % extent) & 1;
	}
	return population(range) ||
	       set_error(run->error, "select() leaves no live instance of %s", range->block->name);
}

static bool alike(const struct range *a, const struct range *b)
{
	if (memcmp(&a->shape, &b->shape, sizeof(a->shape)))
		return false;
	for (unsigned int i = 0; i < a->size; i++)
		if (a->at[i].present != b->at[i].present)
			return false;
	return true;
}

/* Instance by instance; a single number stands for itself on every one. */
static struct range *combine(const struct evaluation *run, const struct expr *expr,
			     const struct range *left, const struct range *right)
{
	const struct range *wide = left->block ? left : right;
	g_autofree struct range *range = range_new(wide->block, wide->shape);

	if (left->block && right->block && !alike(left, right)) {
		set_error(run->error,
			  "the instances of %s and %s do not pair up; reduce each first",
			  left->block->name, right->block->name);
		return NULL;
	}
	for (unsigned int i = 0; i < range->size; i++) {
		range->at[i].present = wide->at[i].present;
		if (range->at[i].present &&
		    !operate(run, expr, left->at[left->block ? i : 0].value,
			     right->at[right->block ? i : 0].value, &range->at[i].value))
			return NULL;
	}
	return g_steal_pointer(&range);
}

/* For a mean, @weight receives the number of values that it is the mean of. */
static struct range *eval_gpu(const struct evaluation *run, const struct formula_gpu *gpu,
			      const struct expr *expr, unsigned int *weight);

static struct range *eval_reduce(const struct evaluation *run, const struct formula_gpu *gpu,
				 const struct expr *expr, unsigned int *weight)
{
	const struct formula_counter *whole = expr_reduced_counter(expr);
	bool mean = expr->reduction == FORMULA_AVR;
	g_autofree struct range *range = NULL;
	struct formula_counter counter;
	double value;

	if (!whole || mean) {
		range = whole ? instances(run, gpu, whole->event->block) :
				eval_gpu(run, gpu, expr->left, NULL);
		if (!range)
			return NULL;
		if (weight && mean)
			*weight = population(range);
		if (!whole)
			return collapse(range, expr);
	}
	counter = *whole;
	counter.reduction = mean ? FORMULA_SUM : expr->reduction;
	if (!count(run, gpu, counter, &value))
		return NULL;
	return single(mean ? value / population(range) : value);
}

static struct range *eval_gpu(const struct evaluation *run, const struct formula_gpu *gpu,
			      const struct expr *expr, unsigned int *weight)
{
	g_autofree struct range *right = NULL;
	g_autofree struct range *left = NULL;

	switch (expr->type) {
	case EXPR_NUMBER:
		return single(expr->number);
	case EXPR_EVENT:
		return eval_event(run, gpu, expr->counter);
	case EXPR_REDUCE:
		return eval_reduce(run, gpu, expr, weight);
	case EXPR_CONSTANT:
		if (expr->block) {
			left = instances(run, gpu, expr->block);
			return left ? single(population(left)) : NULL;
		}
		if (gpu->seconds > 0 || run->wanted)
			return single(gpu->seconds);
		set_error(run->error, "the duration is not known");
		return NULL;
	case EXPR_SELECT:
		left = eval_gpu(run, gpu, expr->left, NULL);
		return left && pick(run, left, expr) ? g_steal_pointer(&left) : NULL;
	default:
		left = eval_gpu(run, gpu, expr->left, NULL);
		if (left)
			right = expr->right ? eval_gpu(run, gpu, expr->right, NULL) : single(0);
		return right ? combine(run, expr, left, right) : NULL;
	}
}

/* Takes a single number on each GPU and reduces those. */
static bool across_gpus(const struct evaluation *run, const struct expr *expr,
			enum formula_reduction reduction, double *value)
{
	unsigned int weights = 0;

	for (unsigned int i = 0; i < run->nr_gpus; i++) {
		unsigned int weight = 1;
		g_autofree struct range *range = eval_gpu(run, &run->gpus[i], expr, &weight);

		if (!range)
			return false;
		*value = i ? formula_merge(reduction, *value, range->at[0].value * weight) :
			     range->at[0].value * weight;
		weights += weight;
	}
	if (reduction == FORMULA_AVR)
		*value /= weights;
	return true;
}

/* On a single GPU no power matters, and finding them for each row of a dump is slow. */
static int power_of(const struct evaluation *run, const struct expr *expr)
{
	return run->nr_gpus > 1 ? formula_power(expr) : 0;
}

/* The value on the average GPU, times the number of GPUs to the power of @power. */
static bool eval_pooled(const struct evaluation *run, const struct expr *expr, int power,
			double *value)
{
	bool additive = expr->type == EXPR_ADD || expr->type == EXPR_SUBTRACT;
	int own = power_of(run, expr);
	double left, right = 0;

	if (expr->type == EXPR_NUMBER) {
		*value = expr->number;
	} else if (!expr->left || expr->type == EXPR_REDUCE) {
		if (!across_gpus(run, expr, own ? FORMULA_SUM : FORMULA_AVR, value))
			return false;
	} else if (!eval_pooled(run, expr->left, additive ? own : power_of(run, expr->left),
				&left) ||
		   (expr->right &&
		    !eval_pooled(run, expr->right, additive ? own : power_of(run, expr->right),
				 &right)) ||
		   !operate(run, expr, left, right, value)) {
		return false;
	}
	if (power != own)
		*value *= pow(run->nr_gpus, power - own);
	return true;
}

bool formula_eval(const struct formula *formula, const struct formula_gpu *gpus,
		  unsigned int nr_gpus, double *value, GError **error)
{
	const struct evaluation run = { formula->chip, gpus, nr_gpus, NULL, error };
	const struct expr *root = formula->root;

	if (!nr_gpus)
		return set_error(error, "no GPU has these events");
	if (formula_is_extreme(formula) ?
		    !across_gpus(&run, root, root->reduction, value) :
		    !eval_pooled(&run, root, nr_gpus > 1 && formula_is_total(formula), value))
		return false;
	return isfinite(*value) || set_error(error, "the value is too large");
}

GArray *formula_counters(const struct formula *formula, const struct formula_gpu *gpu,
			 GError **error)
{
	g_autoptr(GArray) wanted = g_array_new(FALSE, FALSE, sizeof(struct formula_counter));
	const struct evaluation run = { formula->chip, gpu, 1, wanted, error };
	g_autofree struct range *range = eval_gpu(&run, gpu, formula->root, NULL);

	return range ? g_steal_pointer(&wanted) : NULL;
}
