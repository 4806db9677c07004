// SPDX-License-Identifier: GPL-2.0-only OR MIT
/*
 * The code under test. It needs neither perf nor PCI, so the tests take their
 * own copy and run where the driver itself cannot be built.
 */
#include <linux/module.h>

#include "../account.c"
#include "../chips.c"
#include "../counter.c"
#include "../decode.c"
#include "../processes.c"
#include "../sequence.c"
#include "../shape.c"
#include "../slots.c"

MODULE_DESCRIPTION("KUnit tests for amdgpu_perf");
MODULE_LICENSE("Dual MIT/GPL");
