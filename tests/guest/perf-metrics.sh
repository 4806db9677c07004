#!/bin/bash
# SPDX-License-Identifier: GPL-2.0-only OR MIT
#
# Every metric of perf-amdgpu equals the catalog's evaluator, under a random load
# that differs between GPUs and between instances.
#
# machines: mi200
# machines-all: mi200-single mi100-mi300x in-tree
# timeout: 1200

# shellcheck source=tests/lib/perf.sh
. "$(dirname "$0")/../lib/perf.sh"

for pmu in "$PMUS"/amdgpu_grbm_*; do
	start_feeder "${pmu##*_}"
done

mapfile -t plan < <(test-metrics plan)
ok "there are metrics" test ${#plan[@]} -gt 0
for batch in "${plan[@]}"; do
	read -r chip metrics <<<"$batch"
	seed=$RANDOM
	test-metrics load "$chip" "$metrics" "$seed" >load.sh
	# On a slow machine, events that take turns may all miss a short load.
	for _ in 1 2 3 4; do
		perf-amdgpu stat -a -j -o stat.json -M "$metrics" -- bash load.sh
		faults=$(test-metrics check "$chip" "$metrics" "$seed" <stat.json 2>&1; echo "status $?")
		[[ $faults = *'printed no count'* ]] || break
		cat load.sh load.sh >longer && mv longer load.sh
	done
	is "$chip: ${metrics//,/ }" "$faults" 'status 0'
done

stop_feeders
finish
