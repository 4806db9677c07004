#!/bin/bash
# SPDX-License-Identifier: GPL-2.0-only OR MIT
#
# Twelve L2 events take turns on four counters.
# The debugfs route times its turns by the host's clock, and misses 3% on a busy host.
#
# machines: mi200
# machines-all: mi200-debugfs mi200-6.12 mi200-6.1 debug
# machines-all: in-tree in-tree-mi300x in-tree-cpx in-tree-rdna
# machines-all: in-tree-debug in-tree-debug-mi300x in-tree-debug-cpx in-tree-debug-rdna

# shellcheck source=tests/lib/chips.sh
. "$(dirname "$0")/../lib/chips.sh"

use_l2
declare n
events=() load=() expected=()

for id in {1..12}; do
	roll n
	events+=(-e "${l2_pmu}_0/event=$id/")
	load+=("$l2:$id=$n")
	expected+=($((channels * n)))
done

read -ra got < <(counts "${events[@]}" -- gpu-load --seconds 20 "${load[@]}")
read -ra shares < <(coverage)
for i in "${!expected[@]}"; do
	near "event $((i + 1)) scales to within 3%" "${got[i]}" "${expected[i]}" 3
	diag "$(awk "BEGIN { printf \"%+.2f%%\", 100 * ${got[i]} / ${expected[i]} - 100 }") from ${shares[i]}% of the run"
done
# shellcheck disable=SC2016 # For awk.
ok "none claims over a third of the run" awk -F'|' '/\|/ && $5 > 35 { exit 1 }' stat.csv

finish
