#!/bin/bash
# SPDX-License-Identifier: GPL-2.0-only OR MIT
#
# The countable targets of "make bench" for record hold.
#
# machines: record
# options: --hip
# timeout: 1200

# shellcheck source=tests/bench/record.sh
. "$(dirname "$0")/../bench/record.sh"

figure() {
	[ -z "${3:-}" ] || ok "$1: $2, at most $3" awk "BEGIN { exit !($2 <= $3) }"
}

baseline() {
	diag "$1, $2: $3"
}

measure_record_samples 50
if [ "$TEST_ALL" ]; then
	measure_record_memory 1000 10000
else
	measure_record_memory 200 600
fi

finish
