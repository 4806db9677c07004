#!/bin/bash
# SPDX-License-Identifier: GPL-2.0-only OR MIT
#
# Random event configs against the real daemon, and random messages on the bridge.
# The emulator ends the run if a register outside the counter set is touched.
#
# machines: faults
# machines-all: faults-debug mi100-mi300x polaris rdna3 rdna2-rdna4
# timeout: 900

# shellcheck source=tests/lib/faults.sh
. "$(dirname "$0")/../lib/faults.sh"

[ "$TEST_ALL" ] && tries=2000 rounds=6 || tries=400 rounds=2
seed=${SEED:-1}
address=$(address 0)

# fuzz NAME COMMAND...: it must survive, and have had events both opened and refused.
fuzz() {
	local output

	output=$("${@:2}" 2>&1)
	like "$1" "$? $output" '^0 .*opened=[1-9][0-9]* refused=[1-9]'
	diag "$output"
}

for pmu in "$PMUS"/amdgpu_grbm_*; do
	gpu=${pmu##*_}
	fuzz "event configs on $(<"$pmu/identifier")" test-fuzz-events $((seed++)) "$gpu" "$tries"
done
unlike "the daemon has had to refuse no batch" "$(</var/log/amdgpu-perfd.log)" 'beyond the counters'

for ((round = 0; round < rounds; round++)); do
	reload_module cpu=0
	fuzz "bridge messages, seed $seed" test-fuzz-bridge $((seed++)) "$address" "$tries"
done

reload_module cpu=0
rig-daemon start
is "the next run is exact" "$(counts -e amdgpu_grbm_0/event=2,max/ -- test-load 0 GRBM:2=5)" 5

finish
