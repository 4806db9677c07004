#!/bin/bash
# SPDX-License-Identifier: GPL-2.0-only OR MIT
#
# The tests of abi.c. The GPU is made slow, so that a missed wait loses counts.
#
# machines: mi200 mi200-debugfs mi200-6.12 mi200-6.1 mi200-no-task-work
# machines-all: mi200-6.12-no-task-work mi200-6.1-no-task-work debug
# machines-all: in-tree in-tree-mi300x in-tree-cpx in-tree-rdna
# machines-all: in-tree-debug in-tree-debug-mi300x in-tree-debug-cpx in-tree-debug-rdna

# shellcheck source=tests/lib/chips.sh
. "$(dirname "$0")/../lib/chips.sh"

use_l2
slow_batches >&2
exec test-abi --tap --seed=R02S00000001000000020000000300000004 \
	"$chip" "$l2" "${HIT#*:}" "${MISS#*:}" "$channels" "${live[SQ]}"
