#!/bin/bash
# SPDX-License-Identifier: GPL-2.0-only OR MIT
#
# The tests of tests/faults/neighbours.c, each in a process of its own.
#
# machines: mi200 mi200-6.12 mi200-6.1

# shellcheck source=tests/lib/perf.sh
. "$(dirname "$0")/../lib/perf.sh"

rate=/proc/sys/kernel/perf_event_max_sample_rate
usual=$(<$rate)
echo 1 >$rate
for name in $(test-neighbours -l | grep -o '/[a-z-]*$'); do
	if ! output=$(test-neighbours -p "$name" 2>&1); then
		fail "${name#/}" "$output"
	elif [[ $output =~ SKIP\ ([^$'\n']*) ]]; then
		skip "${name#/}" "${BASH_REMATCH[1]}"
	else
		pass "${name#/}"
	fi
done
echo "$usual" >$rate

finish
