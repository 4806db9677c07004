#!/bin/bash
# SPDX-License-Identifier: GPL-2.0-only OR MIT
#
# The countable targets of "make bench" hold.
#
# machines: mi200
# machines-all: mi200-debugfs

# shellcheck source=tests/bench/counted.sh
. "$(dirname "$0")/../bench/counted.sh"

figure() {
	[ -z "${3:-}" ] || ok "$1: $2, at most $3" awk "BEGIN { exit !($2 <= $3) }"
}

# The checks may add a tenth.
goal() {
	figure "$1" "$2" $(($3 * 11 / 10))
}

baseline() {
	:
}

measure_samples 1 2
measure_starts
measure_gate
measure_memory
if [ "$TEST_ALL" ]; then
	measure_work
	measure_rate 20
	measure_idle 60
else
	measure_rate 3
fi

finish
