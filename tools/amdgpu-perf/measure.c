// SPDX-License-Identifier: GPL-2.0-only OR MIT
/* Gathers what was asked for, chooses the GPUs and plans for each. */
#include <errno.h>
#include <string.h>

#include "builtin.h"
#include "measure.h"

#define MAX_GPU_NUMBER	255
#define MIN_INTERVAL_MS 10
#define KEPT_NOTES	1024

void check_interval(int ms)
{
	if (ms < MIN_INTERVAL_MS)
		usage_error("-I takes milliseconds, at least %d", MIN_INTERVAL_MS);
}

bool measure_note(struct measure *measure, const char *format, ...)
{
	g_autofree char *note = NULL;
	va_list args;

	va_start(args, format);
	note = g_strdup_vprintf(format, args);
	va_end(args);
	if (g_ptr_array_find_with_equal_func(measure->notes, note, g_str_equal, NULL))
		return false;
	g_ptr_array_add(measure->notes, g_steal_pointer(&note));
	return true;
}

void measure_tell(struct measure *measure)
{
	while (measure->nr_told < measure->notes->len)
		complain("%s", (char *)measure->notes->pdata[measure->nr_told++]);
}

void measure_forget_old_notes(struct measure *measure)
{
	if (measure->nr_told > KEPT_NOTES) {
		g_ptr_array_remove_range(measure->notes, 0, measure->nr_told - KEPT_NOTES);
		measure->nr_told = KEPT_NOTES;
	}
}

static void take_notes(struct measure *measure, const GPtrArray *notes)
{
	for (unsigned int i = 0; i < notes->len; i++)
		measure_note(measure, "%s", (char *)notes->pdata[i]);
}

static void ask_free(void *data)
{
	struct ask *ask = data;

	g_free(ask->text);
	g_free(ask->after);
	g_free(ask->where);
	g_free(ask->error);
	g_free(ask);
}

/* Cuts rocprofv3's ":device=N" off @text, and returns N or REQUEST_ANY_GPU. */
static int take_device(char *text)
{
	static const char qualifier[] = ":device=";
	char *at = strcasestr(text, qualifier);
	guint64 number;

	if (!at || !g_ascii_string_to_unsigned(at + strlen(qualifier), 10, 0, MAX_GPU_NUMBER,
					       &number, NULL))
		return REQUEST_ANY_GPU;
	*at = '\0';
	return number;
}

struct ask *measure_ask(struct measure *measure, const char *text)
{
	struct ask *ask = g_new0(struct ask, 1);

	ask->text = g_strstrip(g_utf8_make_valid(text, -1));
	ask->gpu = take_device(ask->text);
	ask->list = measure->request->nr_passes + measure->asks->len;
	ask->per_instance = measure->options->per_instance;
	g_ptr_array_add(measure->asks, ask);
	return ask;
}

size_t name_length(const char *text)
{
	bool perf_syntax = !g_ascii_strncasecmp(text, "amdgpu_", strlen("amdgpu_"));
	const char *after_name = text + strspn(text, IDENTIFIER);
	bool has_formula = after_name > text && after_name[strspn(after_name, " \t")] == '=';
	const char *ends = has_formula ? ",{}" : ",{} \t\r\n", *c;
	int depth = 0;

	for (c = text; *c && (depth > 0 || !strchr(ends, *c)); c++) {
		if (perf_syntax && *c == '/')
			depth = !depth;
		else
			depth += !!strchr("([", *c) - !!strchr(")]", *c);
	}
	return c - text;
}

bool measure_ask_list(struct measure *measure, const char *text)
{
	unsigned int before = measure->asks->len;
	const struct ask *previous = NULL;

	while (*text) {
		g_autofree char *name = g_strndup(text, name_length(text));
		struct ask *ask;

		if (!*name) {
			if (strchr("{}", *text++))
				previous = NULL;
			continue;
		}
		ask = measure_ask(measure, name);
		if (previous) {
			ask->after = g_strdup(previous->text);
			ask->list = previous->list;
		}
		previous = ask;
		text += strlen(name);
	}
	return measure->asks->len > before;
}

void measure_ask_overview(struct measure *measure)
{
	static const char *const names[] = { "GPUBusy", "OccupancyPercent", "L2CacheHit",
					     "HBM_Read_Bandwidth", "HBM_Write_Bandwidth" };

	for (size_t i = 0; i < ARRAY_SIZE(names); i++) {
		struct ask *ask = measure_ask(measure, names[i]);

		ask->optional = true;
		ask->per_instance = false;
	}
}

static void ask_lists(struct measure *measure, char **lists)
{
	for (; lists && *lists; lists++)
		if (!measure_ask_list(measure, *lists))
			usage_error("a list of events or metrics is empty");
}

struct measure *measure_new(const struct measure_options *options, GError **error)
{
	g_autoptr(Measure) measure = g_new0(struct measure, 1);

	measure->options = options;
	measure->request = request_new();
	measure->asks = g_ptr_array_new_with_free_func(ask_free);
	measure->devices = g_ptr_array_new();
	measure->items = g_ptr_array_new();
	measure->notes = g_ptr_array_new_with_free_func(g_free);
	measure->pass_ns = g_array_new(false, true, sizeof(uint64_t));
	measure->nr_passes = 1;

	for (char **path = options->inputs; path && *path; path++)
		if (!request_read(measure->request, *path, error))
			return NULL;
	take_notes(measure, measure->request->notes);
	ask_lists(measure, options->events);
	ask_lists(measure, options->metrics);
	for (unsigned int i = 0; i < measure->request->names->len; i++) {
		const struct request_name *name = measure->request->names->pdata[i];
		struct ask *ask = measure_ask(measure, name->name);

		ask->after = g_strdup(name->after);
		ask->where = g_strdup(name->where);
		ask->gpu = name->gpu;
		ask->list = name->pass;
		ask->optional = true;
	}
	return g_steal_pointer(&measure);
}

void measure_free(struct measure *measure)
{
	for (unsigned int i = 0; i < measure->devices->len; i++) {
		struct device *device = measure->devices->pdata[i];

		g_ptr_array_unref(device->items);
		plan_free(device->plan);
		catalog_free(device->catalog);
		gpu_free(device->gpu);
		g_free(device->open_error);
		g_free(device->missed[PERIOD_WHOLE]);
		g_free(device->missed[PERIOD_RECENT]);
		g_free(device);
	}
	g_ptr_array_unref(measure->devices);
	g_ptr_array_unref(measure->items);
	g_ptr_array_unref(measure->asks);
	g_ptr_array_unref(measure->notes);
	g_array_unref(measure->pass_ns);
	request_free(measure->request);
	g_free(measure);
}

struct catalog *catalog_with(const struct amdgpu_perf_chip *chip, char **definitions,
			     GError **error)
{
	g_autoptr(Catalog) catalog = catalog_new(chip);

	for (; definitions && *definitions; definitions++)
		if (!catalog_add_file(catalog, *definitions, error))
			return NULL;
	return g_steal_pointer(&catalog);
}

static const struct gpu *find_gpu(const GPtrArray *gpus, unsigned int number, const char *address)
{
	for (unsigned int i = 0; i < gpus->len; i++) {
		const struct gpu *gpu = gpus->pdata[i];
		const char *own = gpu->pci_address ?: "none:";

		/* lspci leaves out the domain. */
		if (address ? !g_ascii_strcasecmp(address, own) ||
				      !g_ascii_strcasecmp(address, strchr(own, ':') + 1) :
			      gpu->number == number)
			return gpu;
	}
	return NULL;
}

static bool no_such_gpu(const GPtrArray *gpus, const char *name, GError **error)
{
	g_autoptr(GString) present = g_string_new(NULL);

	for (unsigned int i = 0; i < gpus->len; i++) {
		const struct gpu *gpu = gpus->pdata[i];

		g_string_append_printf(present, "%s GPU %u at %s", i ? "," : "; there is",
				       gpu->number, gpu->pci_address);
	}
	g_set_error(error, COUNTING_ERROR, ENXIO, "there is no GPU %s%s", name, present->str);
	return false;
}

/* Marks a number, a range or a PCI address. Numbers need not be in an empty @gpus. */
static bool choose(const GPtrArray *gpus, const char *word, bool *chosen, GError **error)
{
	g_auto(GStrv) ends = g_strsplit(word, "-", 2);
	const struct gpu *gpu = find_gpu(gpus, 0, word);
	guint64 first, last;

	if (gpu) {
		chosen[gpu->number & MAX_GPU_NUMBER] = true;
		return true;
	}
	if (!*word || !g_ascii_string_to_unsigned(ends[0], 10, 0, MAX_GPU_NUMBER, &first, NULL) ||
	    !g_ascii_string_to_unsigned(ends[1] ?: word, 10, first, MAX_GPU_NUMBER, &last, NULL))
		return no_such_gpu(gpus, *word ? word : "''", error);
	for (; first <= last; first++) {
		char number[8];

		g_snprintf(number, sizeof(number), "%u", (unsigned int)first);
		if (gpus->len && !find_gpu(gpus, first, NULL))
			return no_such_gpu(gpus, number, error);
		chosen[first] = true;
	}
	return true;
}

GPtrArray *select_gpus(char **lists, const char *chip_name, GError **error)
{
	const struct amdgpu_perf_chip *chip = NULL;
	bool chosen[MAX_GPU_NUMBER + 1] = { !lists };
	g_autoptr(GPtrArray) gpus = NULL;

	if (!chip_name) {
		gpus = gpus_find(error);
		if (!gpus && error && (*error)->code == ENODEV) {
			g_autofree char *cause = (*error)->message;

			(*error)->message = g_strconcat(
				cause,
				"\n'amdgpu-perf doctor' says what to do. "
				"'list' and 'stat --dry-run' take --chip, and then need no GPU.",
				NULL);
		}
	} else {
		chip = catalog_find_chip(chip_name, error);
		gpus = chip ? g_ptr_array_new_with_free_func((GDestroyNotify)gpu_free) : NULL;
	}
	if (!gpus)
		return NULL;

	for (char **list = lists; list && *list; list++) {
		g_auto(GStrv) words = g_strsplit(**list ? *list : " ", ",", -1);

		for (char **word = words; *word; word++)
			if (!choose(gpus, g_strstrip(*word), chosen, error))
				return NULL;
	}
	for (unsigned int i = gpus->len; lists && i--;)
		if (!chosen[((struct gpu *)gpus->pdata[i])->number & MAX_GPU_NUMBER])
			g_ptr_array_remove_index(gpus, i);
	for (unsigned int number = 0; chip && number <= MAX_GPU_NUMBER; number++)
		if (chosen[number])
			g_ptr_array_add(gpus, gpu_imagine(chip, number));
	return g_steal_pointer(&gpus);
}

static const struct device *find_device(const struct measure *measure, unsigned int number)
{
	for (unsigned int i = 0; i < measure->devices->len; i++)
		if (((struct device *)measure->devices->pdata[i])->gpu->number == number)
			return measure->devices->pdata[i];
	return NULL;
}

/* The "gpu:" lines of input files choose GPUs unless the command line does. */
static const GArray *gpus_of_files(const struct measure *measure)
{
	const struct measure_options *options = measure->options;
	const GArray *numbers = measure->request->gpus;

	return numbers->len && !options->gpus && !options->chip ? numbers : NULL;
}

static bool is_wanted(const struct measure *measure, const struct gpu *gpu)
{
	const GArray *numbers = gpus_of_files(measure);

	for (unsigned int i = 0; numbers && i < numbers->len; i++)
		if (g_array_index(numbers, unsigned int, i) == gpu->number)
			return true;
	return !numbers;
}

static int by_name_then_gpu(const void *first, const void *second, void *ranks)
{
	const struct item *a = *(struct item *const *)first, *b = *(struct item *const *)second;

	return GPOINTER_TO_INT(g_hash_table_lookup(ranks, a)) - GPOINTER_TO_INT(g_hash_table_lookup(ranks, b)) ?:
		       a->instance - b->instance ?:
		       (int)a->device->gpu->number - (int)b->device->gpu->number;
}

static void order_items(struct measure *measure)
{
	g_autoptr(GHashTable) firsts = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
	g_autoptr(GHashTable) ranks = g_hash_table_new(NULL, NULL);

	g_ptr_array_set_size(measure->items, 0);
	for (unsigned int i = 0; i < measure->devices->len; i++) {
		const GPtrArray *items = ((struct device *)measure->devices->pdata[i])->items;

		for (unsigned int j = 0; j < items->len; j++) {
			struct item *item = items->pdata[j];
			void *rank;
			char *key;

			if (!item->ask)
				continue;
			key = g_strconcat(item->stem, "\n", item->of, NULL);
			rank = g_hash_table_lookup(firsts, key) ?:
				       GINT_TO_POINTER(g_hash_table_size(firsts) + 1);
			g_hash_table_insert(firsts, key, rank);
			g_hash_table_insert(ranks, item, rank);
			g_ptr_array_add(measure->items, item);
		}
	}
	g_ptr_array_sort_with_data(measure->items, by_name_then_gpu, ranks);
}

static bool add_devices(struct measure *measure, GError **error)
{
	const struct measure_options *options = measure->options;
	g_autoptr(GPtrArray) gpus = select_gpus(options->gpus, options->chip, error);
	bool done = gpus;

	while (done && gpus->len) {
		struct gpu *gpu = gpus->pdata[0];
		struct catalog *catalog;
		struct device *device;

		if (find_device(measure, gpu->number) || !is_wanted(measure, gpu)) {
			g_ptr_array_remove_index(gpus, 0);
			continue;
		}
		catalog = catalog_with(gpu->chip, options->definitions, error);
		done = catalog;
		if (!done)
			break;
		take_notes(measure, catalog_notes(catalog));
		device = g_new(struct device, 1);
		*device = (struct device){
			.measure = measure,
			.gpu = g_ptr_array_steal_index(gpus, 0),
			.catalog = catalog,
			.plan = plan_new(gpu),
			.items = g_ptr_array_new_with_free_func((GDestroyNotify)item_free),
		};
		g_ptr_array_add(measure->devices, device);
		done = device_resolve(device, error);
		plan_solve(device->plan, measure->replay);
		if (measure->replay)
			measure->nr_passes = MAX(measure->nr_passes, device->plan->nr_passes);
	}
	order_items(measure);
	return done;
}

void measure_find_new_gpus(struct measure *measure)
{
	add_devices(measure, NULL);
}

static bool check_asks(struct measure *measure, GError **error)
{
	bool chosen = measure->options->chip || measure->options->gpus;

	for (unsigned int i = 0; i < measure->asks->len; i++) {
		const struct ask *ask = measure->asks->pdata[i];

		if (ask->resolved)
			continue;
		if (!ask->optional) {
			g_set_error(error, COUNTING_ERROR, EINVAL, "%s%s%s",
				    ask->error ?: ask->text,
				    ask->error ? "" : " is on no GPU of this measurement",
				    ask->error || !chosen ? "" : "; name its GPU with --gpu");
			return false;
		}
		if (ask->where && ask->error)
			measure_note(measure, "%s: %s", ask->where, ask->error);
		else if (ask->where)
			measure_note(measure, "%s: %s is for GPU %d, which is not measured",
				     ask->where, ask->text, ask->gpu);
	}
	return true;
}

bool measure_plan(struct measure *measure, GError **error)
{
	const GArray *numbers = gpus_of_files(measure);

	if (!add_devices(measure, error))
		return false;
	for (unsigned int i = 0; numbers && i < numbers->len; i++)
		if (!find_device(measure, g_array_index(numbers, unsigned int, i)))
			measure_note(measure, "a gpu: line names GPU %u, which is not here",
				     g_array_index(numbers, unsigned int, i));
	if (!numbers && measure->request->gpus->len)
		measure_note(measure, "the gpu: line of the input gives way to %s",
			     measure->options->gpus ? "--gpu" : "--chip");
	if (measure->devices->len && !check_asks(measure, error))
		return false;
	for (unsigned int i = 0; i < measure->devices->len; i++)
		if (((struct device *)measure->devices->pdata[i])->plan->groups->len)
			return true;
	g_set_error(error, COUNTING_ERROR, EINVAL, "there is nothing to count");
	return false;
}
