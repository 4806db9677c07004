// SPDX-License-Identifier: GPL-2.0-only OR MIT
#include <err.h>
#include <stdlib.h>
#include <unistd.h>
#include <util/util.h>

#include "../emu/guest/target.h"
#include "load.h"

void load_now(unsigned int gpu, char *const *items)
{
	static struct target targets[MAX_TARGETS];
	static unsigned int nr_targets;
	struct load_program *program;
	unsigned int count = 0;

	nr_targets = nr_targets ?: find_targets(targets);
	if (gpu >= nr_targets)
		errx(2, "there is no GPU %u", gpu);
	while (items[count])
		count++;
	program = calloc(1, load_program_size(count));
	if (!program)
		err(1, "calloc");

	program->id = monotonic_ns() << 16 ^ getpid();
	program->nr_items = count;
	for (unsigned int i = 0; i < count; i++)
		if (!load_item_parse(items[i], &program->items[i]))
			errx(2, "'%s' is not BLOCK:ID[@I]=COUNT", items[i]);
	if (target_call(&targets[gpu], true, program, load_program_size(count)) != MAILBOX_DONE)
		errx(1, "the GPU refuses the load: %s", program->error);
	free(program);
}
