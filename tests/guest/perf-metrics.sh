#!/bin/bash
# SPDX-License-Identifier: GPL-2.0-only OR MIT
#
# Every metric of perf-amdgpu equals the catalog's evaluator on the counts that perf printed.
#
# machines: mi200
# timeout: 600

# shellcheck source=tests/lib/perf.sh
. "$(dirname "$0")/../lib/perf.sh"

gpus=$(printf '%s\n' "$PMUS"/amdgpu_grbm_* | sed 's/.*_//')
declare all extra

# A random load of those events, which differs between GPUs and has one instance above the rest.
random_load() {
	local gpu event

	for gpu in $gpus; do
		printf 'feed %s --seconds %s' "$gpu" "$1"
		for event in "${@:2}"; do
			roll all extra
			printf ' %s=%s %s@0=%s' "$event" $((all >> 10)) "$event" $((extra >> 10))
		done
		echo ' &'
	done
	echo wait
}

for gpu in $gpus; do
	start_feeder "$gpu"
done

mapfile -t plan < <(test-metrics plan)
ok "there are metrics" test ${#plan[@]} -gt 0
for batch in "${plan[@]}"; do
	read -r seconds metrics events <<<"$batch"
	# shellcheck disable=SC2086 # One event a word.
	random_load "$seconds" $events >load
	perf-amdgpu stat -a -j -o stat.json -M "$metrics" -- bash load
	ok "$metrics" test-metrics check "$metrics" <stat.json
done

stop_feeders
finish
