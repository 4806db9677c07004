// SPDX-License-Identifier: GPL-2.0-only OR MIT
/* The files of "record": what a row costs, and that random rows come back as they went in. */
#include <glib/gstdio.h>
#include <jansson.h>
#include <malloc.h>
#include <math.h>
#include <run/estimate.h>
#include <stdlib.h>
#include <unistd.h>

#include "../tool/made-up-run.h"

#define NR_ROWS 300
#define NR_SETS 3

/* These take the place of the C library's, for GLib and jansson too. */
void *__libc_malloc(size_t size);
void *__libc_calloc(size_t count, size_t size);
void *__libc_realloc(void *old, size_t size);

static volatile unsigned long nr_allocations;

void *malloc(size_t size)
{
	nr_allocations++;
	return __libc_malloc(size);
}

void *calloc(size_t count, size_t size)
{
	nr_allocations++;
	return __libc_calloc(count, size);
}

void *realloc(void *old, size_t size)
{
	nr_allocations++;
	return __libc_realloc(old, size);
}

/* Group 0 is in every set. TCC_REQ is in two. */
static const struct dispatch_count columns[] = {
	{ "SQ_WAVES", .group = 0 }, { "TCC_HIT", .group = 1 },	  { "TCC_REQ", .group = 1 },
	{ "TCC_MISS", .group = 2 }, { "TCC_HIT[3]", .group = 2 }, { "TCC_REQ", .group = 3 },
};

#define NR_COLUMNS ARRAY_SIZE(columns)

static const struct kernel kernels[] = {
	{ 1, .name = "copy<a, \"b\">(int*)" },
	{ 2, .name = "größe\\" },
};

struct fixture {
	char *folder;
	struct run *run;
	struct run_gpu *gpu;
	struct recording *recording;
};

static void set_up(struct fixture *f, __maybe_unused const void *data)
{
	f->folder = g_dir_make_tmp(NULL, NULL);
	f->run = run_new("./app");
	f->gpu = add_mi210(f->run, 2);
	for (size_t i = 0; i < NR_COLUMNS; i++)
		frame_column(f->gpu->counts, columns[i].name, NULL, columns[i].group);
	ask_for(f->gpu, "half", "TCC_HIT/2");
	f->recording = recording_open(f->folder, f->run, NULL);
	g_assert_nonnull(f->recording);
}

static void tear_down(struct fixture *f, __maybe_unused const void *data)
{
	g_autoptr(GDir) dir = g_dir_open(f->folder, 0, NULL);

	for (const char *name; (name = g_dir_read_name(dir));) {
		g_autofree char *path = g_build_filename(f->folder, name, NULL);

		g_unlink(path);
	}
	g_rmdir(f->folder);
	g_free(f->folder);
	run_free(f->run);
}

static struct dispatch row_of(const struct fixture *f, uint64_t serial)
{
	return (struct dispatch){ f->gpu,
				  &kernels[serial % 2],
				  serial,
				  .index = serial + 10,
				  .pid = 7,
				  .tid = 7,
				  .command = "app",
				  .grid = { 64 << serial % 3, 2, 1 },
				  .workgroup = { 64, 1, 1 },
				  .start_ns = serial * 1000,
				  .end_ns = serial * 1001 };
}

/* Each row has a thread, a region, others and a doubt that no earlier one had. */
static void add_rows(struct fixture *f, uint64_t first, uint64_t end)
{
	for (uint64_t serial = first; serial < end; serial++) {
		struct dispatch row = row_of(f, serial);
		char text[64];
		struct dispatch_count counts[] = {
			{ "SQ_WAVES", 0, .count = serial },
			{ "TCC_HIT", 1, .count = UINT64_MAX - serial },
			{ "TCC_REQ", 1, .doubt = text },
			{ "half", 1, true, .number = serial * 1e15 },
		};

		snprintf(text, sizeof(text), "step \"%lu\"\n\xff", serial);
		row.tid = serial;
		row.region = text;
		row.others = serial % 5 ? NULL : text;
		row.counts = counts;
		row.nr_counts = ARRAY_SIZE(counts);
		g_assert_true(recording_add(f->recording, &row, NULL));
		row.is_repeat = true;
		counts[1] = (struct dispatch_count){ "TCC_MISS", 2, .reason = text };
		g_assert_true(recording_add(f->recording, &row, NULL));
	}
}

static size_t bytes_in_use(void)
{
	return mallinfo2().uordblks + mallinfo2().hblkhd;
}

static void test_cost(struct fixture *f, __maybe_unused const void *data)
{
	unsigned long cold = nr_allocations, warm;
	size_t bytes;

	add_rows(f, 1, 13);
	warm = nr_allocations;
	g_assert_cmpuint(warm, >, cold);
	add_rows(f, 13, 1001);
	bytes = bytes_in_use();
	add_rows(f, 1001, 10001);
	g_assert_cmpuint(nr_allocations, ==, warm);
	g_assert_cmpuint(bytes_in_use(), ==, bytes);
	g_assert_true(recording_close(f->recording, NULL));
}

/* What a row should have in a column, and under a name in the CSV file; NaN for nothing. */
static struct value cells[NR_ROWS][NR_COLUMNS];
static double sure[NR_ROWS][NR_COLUMNS];

static size_t first_of_name(size_t column)
{
	size_t i = 0;

	while (strcmp(columns[i].name, columns[column].name))
		i++;
	return i;
}

static void add_random_pass(struct fixture *f, size_t index, bool is_repeat)
{
	struct dispatch row = row_of(f, index + 1);
	struct dispatch_count counts[NR_COLUMNS];
	int set = g_random_int_range(1, NR_SETS + 1);

	row.is_repeat = is_repeat;
	row.region = index % 2 ? "a/\"b\"\n" : NULL;
	row.others = g_random_int_range(0, 9) ? NULL : "other (pid 9)";
	row.counts = counts;
	for (size_t i = 0; i < NR_COLUMNS; i++) {
		struct dispatch_count count = columns[i];

		if (!is_repeat) {
			cells[index][i] = (struct value){ .number = NAN };
			sure[index][i] = NAN;
		}
		if (count.group && count.group != set)
			continue;
		count.count = (uint64_t)g_random_double_range(0, 0x1p44) >>
			      g_random_int_range(0, 50);
		count.reason = g_random_int_range(0, 9) ? NULL : "lost";
		count.doubt = g_random_int_range(0, 9) ? NULL : "short";
		counts[row.nr_counts++] = count;
		if (isnan(cells[index][i].number) && count.reason)
			cells[index][i].reason = count.reason;
		else if (isnan(cells[index][i].number))
			cells[index][i] = (struct value){ count.count, .doubt = count.doubt,
							  .others = row.others };
		if (!count.reason && !count.doubt && !row.others &&
		    isnan(sure[index][first_of_name(i)]))
			sure[index][first_of_name(i)] = count.count;
	}
	g_assert_true(recording_add(f->recording, &row, NULL));
}

static struct run *read_back(const struct fixture *f, const char *name)
{
	g_autofree char *path = g_build_filename(f->folder, name, NULL);
	g_autoptr(GError) error = NULL;
	struct run *run = run_read(path, NULL, &error);

	g_assert_no_error(error);
	g_assert_cmpuint(run->notes->len, ==, 0);
	g_assert_cmpuint(run->gpus->len, ==, 1);
	g_assert_cmpfloat(run_number(run_gpu_of(run, 2), "total_l2_chan"), ==, 32);
	return run;
}

#define assert_same(a, b) g_assert_true((a) == (b) || (isnan(a) && isnan(b)))

static double number_of(const struct frame *frame, const char *name, size_t row)
{
	return column_get(frame_find(frame, name, NULL, NULL), row);
}

static void check_saved_run(const struct fixture *f)
{
	struct run *run = read_back(f, ".");
	struct frame *frame = run_gpu_of(run, 2)->counts;

	g_assert_false(run->imported);
	g_assert_cmpuint(frame->nr_rows, ==, NR_ROWS);
	for (size_t row = 0; row < NR_ROWS; row++) {
		g_assert_cmpstr(frame_label(frame, LABEL_KERNEL, row), ==,
				kernels[(row + 1) % 2].name);
		g_assert_cmpstr(frame_label(frame, LABEL_REGION, row), ==,
				row % 2 ? "a/\"b\"\n" : NULL);
		g_assert_cmpstr(frame_label(frame, LABEL_PROCESS, row), ==, "7 (app)");
		g_assert_cmpfloat(column_get(frame->dispatch_ids, row), ==, row + 11);
		g_assert_cmpfloat(number_of(frame, "Grid_Size", row), ==, 128 << (row + 1) % 3);
		g_assert_cmpfloat(number_of(frame, FRAME_END, row), ==, (row + 1) * 1001);
		for (size_t i = 0; i < NR_COLUMNS; i++) {
			struct value cell = column_cell(frame_column(frame, columns[i].name, NULL,
								     columns[i].group),
							row);

			assert_same(cell.number, cells[row][i].number);
			g_assert_cmpstr(cell.reason, ==, cells[row][i].reason);
			g_assert_cmpstr(cell.doubt, ==, cells[row][i].doubt);
			g_assert_cmpstr(cell.others, ==, cells[row][i].others);
		}
	}
	run_free(run);
}

static void check_csv(const struct fixture *f)
{
	struct run *run = read_back(f, "counter_collection.csv");
	const struct frame *frame = run_gpu_of(run, 2)->counts;
	size_t nr_missing = 0;

	for (size_t row = 0; row < NR_ROWS; row++)
		for (size_t i = 0; i < NR_COLUMNS; i++)
			nr_missing += !isnan(sure[row][i]);
	for (size_t row = 0; row < frame->nr_rows; row++) {
		size_t serial = column_get(frame->dispatch_ids, row);

		g_assert_cmpstr(frame_label(frame, LABEL_KERNEL, row), ==,
				kernels[serial % 2].name);
		for (size_t i = 0; i < NR_COLUMNS; i++) {
			double number = number_of(frame, columns[i].name, row);

			assert_same(number, sure[serial - 1][first_of_name(i)]);
			nr_missing -= i == first_of_name(i) && !isnan(number);
		}
	}
	g_assert_cmpuint(nr_missing, ==, 0);
	run_free(run);
}

/* The rows have six pairs of kernel and size, in turn. */
static void check_total(json_t *total, size_t column)
{
	double sums[6] = {}, counted[6] = {}, expected = 0, nr_counted = 0;

	for (size_t row = 0; row < NR_ROWS; row++) {
		if (isnan(cells[row][column].number))
			continue;
		sums[row % 6] += cells[row][column].number;
		counted[row % 6]++;
		nr_counted++;
	}
	for (int i = 0; i < 6; i++)
		expected += sums[i] / counted[i] * NR_ROWS / 6;
	g_assert_cmpfloat(fabs(json_number_value(json_object_get(total, "value")) / expected - 1),
			  <, 1e-12);
	g_assert_cmpfloat(json_number_value(json_object_get(total, "coverage")), ==,
			  nr_counted / NR_ROWS);
	g_assert_cmpstr(json_string_value(json_object_get(total, "doubt")), ==, "short");
	g_assert_cmpstr(json_string_value(json_object_get(total, "others")), ==, "other (pid 9)");
}

static void test_random_rows(struct fixture *f, __maybe_unused const void *data)
{
	g_autofree char *path = g_build_filename(f->folder, "run.jsonl", NULL), *text = NULL;
	json_t *line;

	for (int pass = 0; pass < 4; pass++)
		for (size_t row = 0; row < NR_ROWS; row++)
			if (!pass || g_random_boolean())
				add_random_pass(f, row, pass);
	g_assert_true(recording_close(f->recording, NULL));
	check_saved_run(f);
	check_csv(f);

	g_assert_true(g_file_get_contents(path, &text, NULL, NULL));
	line = json_loads(strstr(text, "{\"type\":\"total\""), JSON_DISABLE_EOF_CHECK, NULL);
	g_assert_cmpint(json_integer_value(json_object_get(line, "end_ns")), ==,
			NR_ROWS * (NR_ROWS + 1) / 2);
	for (size_t i = 0; i < NR_COLUMNS; i++)
		check_total(json_array_get(json_object_get(line, "counts"), i), i);
	json_decref(line);
}

/* Wherever the file ends, it gives the rows that are whole, and says that it is cut. */
static void test_every_cut(struct fixture *f, __maybe_unused const void *data)
{
	g_autofree char *path = g_build_filename(f->folder, "run.jsonl", NULL), *text = NULL;
	size_t size, nr_whole = 0;
	const char *line;

	add_rows(f, 1, 4);
	g_assert_true(recording_close(f->recording, NULL));
	g_assert_true(g_file_get_contents(path, &text, &size, NULL));
	for (const char *c = text; (c = strstr(c + 1, "\"type\":\"dispatch\""));)
		nr_whole++;
	for (size -= strlen("}\n"); size; size--) {
		g_autoptr(GError) error = NULL;
		struct run *run;

		text[size + 1] = '\0';
		line = strrchr(text, '\n') ?: text;
		nr_whole -= g_str_has_prefix(line, "\n{\"type\":\"dispatch\"") &&
			    g_str_has_suffix(line, "]]}");
		g_assert_cmpint(truncate(path, size), ==, 0);
		run = run_read(path, NULL, &error);
		g_assert_true(!run == !nr_whole);
		if (!run)
			continue;
		g_assert_cmpuint(run_gpu_of(run, 2)->counts->nr_rows, ==, nr_whole);
		g_assert_nonnull(strstr(run->notes->pdata[0], "cut short"));
		run_free(run);
	}
}

static void add_launches(struct estimate *estimate, unsigned int kernel, uint64_t grid,
			 unsigned int nr_launches, unsigned int nr_counted, uint64_t count)
{
	struct launch_size *size = estimate_size(estimate, kernel, grid, 64);
	struct value value = { .coverage = 1, .is_count = true, .count = count };

	for (unsigned int i = 0; i < nr_launches; i++) {
		estimate_add_dispatch(size);
		if (i < nr_counted)
			estimate_add_value(size, 0, &value);
	}
}

static void test_estimate(void)
{
	g_autoptr(Estimate) estimate = estimate_new(2), exact = estimate_new(1);

	add_launches(exact, 5, 64, 3, 3, (1ULL << 62) + 1);
	g_assert_true(estimate_total(exact, 0).is_count);
	g_assert_cmpuint(estimate_total(exact, 0).count, ==, (3ULL << 62) + 3);
	add_launches(exact, 5, 64, 1, 1, 1ULL << 62);
	g_assert_false(estimate_total(exact, 0).is_count);
	g_assert_cmpfloat(estimate_total(exact, 0).number, ==, 0x1p64);

	/* The mean of a size, then 0.1 for each work-item of that kernel, and of all others 0.5. */
	add_launches(estimate, 1, 100, 4, 1, 10);
	g_assert_cmpfloat(estimate_total(estimate, 0).number, ==, 40);
	add_launches(estimate, 2, 1000, 1, 1, 900);
	add_launches(estimate, 1, 300, 2, 0, 0);
	g_assert_cmpfloat(estimate_total(estimate, 0).number, ==, 40 + 900 + 60);
	add_launches(estimate, 3, 50, 1, 0, 0);
	g_assert_cmpfloat(estimate_total(estimate, 0).number, ==, 1000 + 25);
	g_assert_cmpfloat(estimate_total(estimate, 0).coverage, ==, 0.25);
	g_assert_false(estimate_total(estimate, 0).is_count);

	g_assert_cmpstr(estimate_total(estimate, 1).reason, ==, ESTIMATE_TOO_SELDOM);
	estimate_add_value(estimate_size(estimate, 3, 50, 64), 1,
			   &(struct value){ .reason = "lost" });
	g_assert_cmpstr(estimate_total(estimate, 1).reason, ==, "lost");
}

static void assert_reads_back(const struct catalog *catalog, const struct formula *formula)
{
	g_autofree char *text = formula_print(formula), *again = NULL;
	g_autoptr(GError) error = NULL;
	g_autoptr(Formula) read = formula_new(catalog, text, &error);

	g_assert_no_error(error);
	again = formula_print(read);
	g_assert_cmpstr(again, ==, text);
}

/* A metric that was asked for is saved as its printed formula. */
static void test_formulas(void)
{
	for (const struct amdgpu_perf_chip *chip = amdgpu_perf_chips; chip->name; chip++) {
		struct catalog *catalog = catalog_new(chip);

		for_each_item(const struct catalog_entry, entry, catalog_entries(catalog)) {
			g_autoptr(Formula) formula = formula_new(catalog, entry->name, NULL);
			g_autoptr(Formula) single = NULL;

			if (!formula)
				continue;
			assert_reads_back(catalog, formula);
			single = formula_block(formula) ? formula_for_instance(formula, 0) : NULL;
			if (single)
				assert_reads_back(catalog, single);
		}
		catalog_free(catalog);
	}
}

int main(int argc, char **argv)
{
	g_test_init(&argc, &argv, NULL);
	g_random_set_seed(atoi(g_getenv("SEED") ?: "1"));
	g_test_add("/recording/cost", struct fixture, NULL, set_up, test_cost, tear_down);
	g_test_add("/recording/random-rows", struct fixture, NULL, set_up, test_random_rows,
		   tear_down);
	g_test_add("/recording/every-cut", struct fixture, NULL, set_up, test_every_cut, tear_down);
	g_test_add_func("/recording/estimate", test_estimate);
	g_test_add_func("/recording/formulas", test_formulas);
	return g_test_run();
}
