// SPDX-License-Identifier: GPL-2.0-only OR MIT
/*
 * Decodes every packet that the daemon sends to each chip. Each must have a form that AMD's
 * recorded packets have on that generation, or be on a short list of those that test themselves.
 *
 * A form is a packet without its operands. It keeps the header, the control bits and the
 * kind of register, and drops addresses, sizes, values and which counter is meant.
 */
#include <kfd/packets.h>
#include <model/driver.h>
#include <model/recording.h>

static const char *kind_of(const struct counters *model, uint32_t reg)
{
	static const char *const kinds[] = {
		[REG_NONE] = "unknown register", [REG_INDEX] = "index", [REG_CONTROL] = "control",
		[REG_SELECT] = "select",	 [REG_LOW] = "counter", [REG_HIGH] = "counter",
	};

	return kinds[decode_reg(model, reg).kind];
}

static char *form_of(const struct counters *model, const uint32_t *packet)
{
	uint32_t header = packet[0];

	switch (header >> 8 & 0xff) {
	case PM4_SET_UCONFIG_REG:
		return g_strdup_printf("%08x: write %s", header,
				       kind_of(model, PM4_UCONFIG_BASE + packet[1]));
	case PM4_COPY_DATA:
		return g_strdup_printf("%08x %08x %x: read %s", header, packet[1], packet[3],
				       packet[2] ? kind_of(model, packet[2]) : "clock");
	case PM4_SET_SH_REG:
		return g_strdup_printf("%08x %x %x", header, packet[1], packet[2]);
	case PM4_PRED_EXEC:
		return g_strdup_printf("%08x %x: %d XCC", header, packet[1] & 0xffc000,
				       __builtin_popcount(packet[1] >> 24));
	case PM4_ACQUIRE_MEM:
		return g_strdup_printf("%08x %x %x %x", header, packet[1], packet[6],
				       (header >> 16 & 0x3fff) > 5 ? packet[7] : 0);
	default:
		return g_strdup_printf("%08x %x", header, packet[1]);
	}
}

static GHashTable *forms_new(void)
{
	return g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
}

static void add_forms(GHashTable *forms, const struct counters *model, const GArray *dwords)
{
	const uint32_t *packet = (uint32_t *)dwords->data, *end = packet + dwords->len;

	for (; packet < end; packet += (*packet >> 16 & 0x3fff) + 2)
		g_hash_table_add(forms, form_of(model, packet));
	g_assert_true(packet == end);
}

/* The recordings are of one part of each generation, and for gfx9 one with XCCs and some without. */
static GHashTable *amd_forms(const struct counters *model)
{
	static const char *const cases[] = { "tcc_one", "sq_one", "level", "mixed" };
	GHashTable *forms = forms_new();

	for (enum chip_id id = 0; id < NR_CHIPS; id++) {
		const struct counter_chip *chip = &counter_chips[id];

		if (!recording_has_packets(id) || chip->generation != model->chip->generation ||
		    (chip->xccs > 1) != (model->chip->xccs > 1))
			continue;
		for (size_t i = 0; i < ARRAY_SIZE(cases); i++) {
			struct recording *recording = recording_read(chip->name, cases[i]);

			for (enum phase phase = 0; phase < NR_PHASES; phase++)
				add_forms(forms, model, recording->packets[phase]);
			recording_free(recording);
		}
	}
	return forms;
}

/* Every kind of batch that the module makes, with every slot of every block in use. */
static struct driver *run_session(const char *chip, const char *fault, unsigned int partition_xccs)
{
	struct driver *driver = driver_new(chip, NULL);

	driver->partition_xccs = partition_xccs ?: driver->partition_xccs;
	testbed_command(driver->testbed, fault);
	for_each_counters(counters, driver)
		driver_fill(driver, counters->block->name);
	driver_probe(driver);
	driver_start(driver);
	g_assert_true(outcome_is_good(driver_sample(driver)));
	driver_stop(driver);
	return driver;
}

/* Whether a start and a sample still have a packet of that kind. It frees the driver. */
static bool goes_on_sending(struct driver *driver, const char *kind)
{
	g_autoptr(GHashTable) forms = forms_new();
	GHashTableIter next;
	bool found = false;
	void *form;

	g_array_set_size(driver->sent, 0);
	driver_start(driver);
	driver_load(driver);
	g_assert_true(outcome_is_good(driver_sample(driver)));
	driver_assert_counts(driver, 1);
	add_forms(forms, driver->testbed->counters, driver->sent);
	for (g_hash_table_iter_init(&next, forms); g_hash_table_iter_next(&next, &form, NULL);)
		found |= g_str_has_suffix(form, kind);
	driver_free(driver);
	return found;
}

static void control_tests_itself(const char *chip, const char *kind)
{
	g_assert_false(goes_on_sending(run_session(chip, "write-only control", 0), kind));
}

static void select_tests_itself(const char *chip, const char *kind)
{
	g_assert_false(goes_on_sending(run_session(chip, "write-only selects", 0), kind));
}

/* The trial itself needs a queue. It is in host/perfd and guest/checks. */
static void clock_tests_itself(const char *chip, const char *kind)
{
	struct driver *driver = run_session(chip, "no-clock", 0);

	driver->has_clock = false;
	g_assert_false(goes_on_sending(driver, kind));
}

/* Should the write not empty a counter, each sample finds it full and is thrown away. */
static void zeroing_tests_itself(const char *chip, const char *kind __maybe_unused)
{
	struct driver *driver = run_session(chip, "clear", 0);

	g_assert_cmpuint(driver->testbed->counters->chip->generation, ==, 11);
	driver_start(driver);
	testbed_command(driver->testbed, "stuck");
	g_assert_false(outcome_is_good(driver_sample(driver)));
	driver_free(driver);
}

static const struct exception {
	const char *kind;
	void (*tests_itself)(const char *chip, const char *kind);
} exceptions[] = {
	{ "read control", control_tests_itself },
	{ "read select", select_tests_itself },
	{ "read clock", clock_tests_itself },
	{ "write counter", zeroing_tests_itself },
};

/* A register is read with the very packet that AMD reads a counter with. */
static void check_exception(const char *chip, const char *form, GHashTable *amd)
{
	g_autofree char *packet = g_strndup(form, strrchr(form, ' ') - form);
	g_autofree char *of_counter = g_strconcat(packet, " counter", NULL);

	for (size_t i = 0; i < ARRAY_SIZE(exceptions); i++) {
		if (!g_str_has_suffix(form, exceptions[i].kind))
			continue;
		if (g_str_has_suffix(form, "control") || g_str_has_suffix(form, "select"))
			g_assert_true(g_hash_table_contains(amd, of_counter));
		exceptions[i].tests_itself(chip, exceptions[i].kind);
		return;
	}
	g_error("AMD sends %s no packet like \"%s\"", chip, form);
}

static void test_chip(const void *chip)
{
	struct driver *driver = run_session(chip, "clear", 0);
	const struct counters *model = driver->testbed->counters;
	g_autoptr(GHashTable) amd = amd_forms(model);
	g_autoptr(GHashTable) ours = forms_new();
	GHashTableIter next;
	void *form;

	add_forms(ours, model, driver->sent);
	for (unsigned int xccs = 1; xccs <= 2 && xccs < model->chip->xccs; xccs++) {
		struct driver *partitioned = run_session(chip, "clear", xccs);

		add_forms(ours, model, partitioned->sent);
		driver_free(partitioned);
	}

	for (g_hash_table_iter_init(&next, ours); g_hash_table_iter_next(&next, &form, NULL);)
		if (!g_hash_table_contains(amd, form))
			check_exception(chip, form, amd);
	/* Nor is any of AMD's left out to save work. */
	for (g_hash_table_iter_init(&next, amd); g_hash_table_iter_next(&next, &form, NULL);)
		if (!g_hash_table_contains(ours, form))
			g_error("the daemon sends %s no packet like \"%s\"", (char *)chip,
				(char *)form);
	driver_free(driver);
}

int main(int argc, char **argv)
{
	g_test_init(&argc, &argv, NULL);
	for (const struct amdgpu_perf_chip *chip = amdgpu_perf_chips; chip->name; chip++) {
		g_autofree char *path = g_strdup_printf("/packet-forms/%s", chip->name);

		/* gfx8 is reached through debugfs, and gets no packets. */
		if (!g_str_has_prefix(chip->name, "gfx8"))
			g_test_add_data_func(path, chip->name, test_chip);
	}
	return g_test_run();
}
