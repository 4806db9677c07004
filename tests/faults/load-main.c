// SPDX-License-Identifier: GPL-2.0-only OR MIT
#include <err.h>
#include <stdlib.h>

#include "load.h"

int main(int argc, char **argv)
{
	if (argc < 3)
		errx(2, "usage: test-load GPU BLOCK:ID[@I]=COUNT...");
	load_now(atoi(argv[1]), argv + 2);
	return 0;
}
