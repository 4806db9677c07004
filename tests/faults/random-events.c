// SPDX-License-Identifier: GPL-2.0-only OR MIT
#include <errno.h>
#include <glob.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include "events.h"
#include "random-events.h"

#define MAX_OPEN 24

/* The bits that the format directory names. */
#define CONFIG_BITS  0x7fffffULL
#define CONFIG1_BITS 0xffffffffULL
#define CONFIG2_BITS 0xffffffffffffULL

struct slot {
	int fd;
	unsigned int type;
};

static GArray *types_of(unsigned int gpu)
{
	g_autofree char *pattern = g_strdup_printf(PMUS "amdgpu_*_%u/identifier", gpu);
	GArray *types = g_array_new(false, false, sizeof(unsigned int));
	glob_t found;

	g_assert_cmpint(glob(pattern, 0, NULL, &found), ==, 0);
	for (size_t i = 0; i < found.gl_pathc; i++) {
		g_auto(GStrv) words = g_strsplit(found.gl_pathv[i] + strlen(PMUS), "_", 3);
		unsigned int type = pmu_number(words[1], gpu, "type");

		g_array_append_val(types, type);
	}
	globfree(&found);
	return types;
}

/* Mostly none, then one bit within @width, a few, and anything at all. */
static uint64_t random_bits(GRand *rand, int width)
{
	switch (g_rand_int_range(rand, 0, 24)) {
	case 0 ... 3:
		return 1ULL << g_rand_int_range(rand, 0, width);
	case 4:
		return g_rand_int(rand) & ((1ULL << width) - 1);
	case 5:
		return 1ULL << g_rand_int_range(rand, 0, 64);
	case 6:
		return one_in(rand, 4) ? (uint64_t)g_rand_int(rand) << 32 | g_rand_int(rand) : 0;
	default:
		return 0;
	}
}

static struct perf_event_attr random_attr(GRand *rand, unsigned int type)
{
	unsigned int id = g_rand_int_range(rand, 0, 2 << g_rand_int_range(rand, 2, 10));
	struct perf_event_attr attr = event_attr(type, id | random_bits(rand, 7) << 16);

	if (one_in(rand, 16))
		attr.config = AMDGPU_PERF_CONFIG_POPULATION;
	attr.config ^= one_in(rand, 16) ? random_bits(rand, 16) : 0;
	attr.config1 = random_bits(rand, 16);
	attr.config2 = random_bits(rand, 3) << 16 * g_rand_int_range(rand, 0, 3);
	attr.disabled = !one_in(rand, 4);
	attr.pinned = one_in(rand, 16);
	attr.exclusive = one_in(rand, 32);
	attr.inherit = one_in(rand, 8);
	attr.exclude_user = one_in(rand, 64);
	attr.sample_period = one_in(rand, 64);
	return attr;
}

static bool is_malformed(const struct perf_event_attr *attr)
{
	return attr->config & ~CONFIG_BITS || attr->config1 & ~CONFIG1_BITS ||
	       attr->config2 & ~CONFIG2_BITS || attr->exclude_user || attr->sample_period;
}

static void check_answer(const struct perf_event_attr *attr, int fd, bool faulty)
{
	bool outage = fd == -ENODEV || fd == -EBUSY || fd == -EIO || fd == -ETIMEDOUT;

	if (fd == -EINVAL || fd == -EOPNOTSUPP)
		return;
	if (is_malformed(attr) || (fd < 0 && !(faulty && outage)))
		g_error("type %u config %#llx,%#llx,%#llx gives %d", attr->type, attr->config,
			attr->config1, attr->config2, fd);
}

static void use(GRand *rand, int fd)
{
	static const unsigned long commands[] = { PERF_EVENT_IOC_ENABLE, PERF_EVENT_IOC_ENABLE,
						  PERF_EVENT_IOC_DISABLE, PERF_EVENT_IOC_RESET };
	unsigned long command = commands[g_rand_int_range(rand, 0, G_N_ELEMENTS(commands))];
	struct reading reading;

	g_assert_no_errno(ioctl(fd, command, one_in(rand, 2) ? PERF_IOC_FLAG_GROUP : 0));
	if (event_read(fd, &reading))
		g_assert_cmpuint(reading.running, <=, reading.enabled);
}

struct fuzz_totals fuzz_events(GRand *rand, unsigned int gpu, unsigned int tries, bool faulty)
{
	g_autoptr(GArray) types = types_of(gpu);
	struct slot slots[MAX_OPEN] = {};
	struct fuzz_totals totals = {};

	while (tries--) {
		struct slot *slot = &slots[g_rand_int_range(rand, 0, MAX_OPEN)];
		struct slot *other = &slots[g_rand_int_range(rand, 0, MAX_OPEN)];
		bool joins = other->type && one_in(rand, 3);
		unsigned int type = g_array_index(types, unsigned int,
						  g_rand_int_range(rand, 0, types->len));
		struct perf_event_attr attr;
		int fd;

		attr = random_attr(rand, joins && !one_in(rand, 8) ? other->type : type);
		fd = event_open(attr, joins ? other->fd : -1);
		check_answer(&attr, fd, faulty);
		if (fd < 0) {
			totals.refused++;
			continue;
		}
		totals.opened++;
		if (slot->type)
			close(slot->fd);
		*slot = (struct slot){ fd, attr.type };
		use(rand, other->type ? other->fd : fd);
	}
	for (struct slot *slot = slots; slot < slots + MAX_OPEN; slot++)
		if (slot->type)
			close(slot->fd);
	return totals;
}
