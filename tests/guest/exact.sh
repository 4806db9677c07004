#!/bin/bash
# SPDX-License-Identifier: GPL-2.0-only OR MIT
#
# Stock perf counts random loads exactly, in every spelling.
#
# machines: mi200 mi200-debugfs mi200-6.12 mi200-6.1 mi200-no-task-work
# machines-all: mi200-6.12-no-task-work mi200-6.1-no-task-work debug
# machines-all: in-tree in-tree-mi300x in-tree-cpx in-tree-rdna
# machines-all: in-tree-debug in-tree-debug-mi300x in-tree-debug-cpx in-tree-debug-rdna
# timeout: 600

# shellcheck source=tests/lib/chips.sh
. "$(dirname "$0")/../lib/chips.sh"

runs=${RUNS:-$([ "$TEST_ALL" ] && echo 20 || echo 3)}
declare hits one zero misses second waves clocks early

use_l2
# An L2 channel of the first XCC: the 24th on MI200.
channel=$((instances[$l2] * 3 / (4 * $(<"$PMUS/${l2_pmu}_0/caps/xccs")) - 1))
hit=${l2}_HIT

events=(
	-e "$l2_pmu/$hit/" -e "${hit,,}" -e "${hit}_sum"
	-e "${l2_pmu}_0/$hit,inst$channel,xcc0/" -e "${l2_pmu}_0/$hit,inst0,xcc0/" -e "${l2_pmu}_1/$hit/"
	-e "{${l2_pmu}_0/$hit/,${l2_pmu}_0/${l2}_MISS/}" -e amdgpu_sq_0/SQ_WAVES/ -e GRBM_COUNT
)

# one_run LOADER: LOADER GPU LOAD... makes the load happen.
one_run() {
	local first total got

	roll hits one zero misses second waves clocks
	first=$((channels * hits + one + zero)) total=$((first + channels * second))
	got=$(counts "${events[@]}" -- bash -c "
		$1 1 $HIT=$second
		$1 0 $HIT=$hits $HIT@$channel=$one $HIT@0=$zero $MISS=$misses SQ:4=$waves GRBM:0=$clocks")
	set -- $total $total $total $((hits + one)) $((hits + zero)) $((channels * second)) \
		$first $((channels * misses)) $((live[SQ] * waves)) $((live[GRBM] * clocks))
	[ "$got" = "$*" ] && [[ $(coverage) =~ ^(100.00 ?)+$ ]] && return
	diag "expected: $*" "$(<stat.csv)"
	return 1
}

# The later runs find the counters already running for someone else, and not at zero.
series() {
	local exact=0 run

	for ((run = 0; run < runs; run++)); do
		[ $run != $((runs / 2)) ] || start_perf bystander "${events[@]}"
		roll early
		feed 0 "$HIT=$early" "SQ:4=$early" "GRBM:0=$early"
		one_run feed && exact=$((exact + 1))
	done
	stop_perf bystander
	is "$1: exact runs out of $runs" $exact "$runs"
}

if one_run 'gpu-load --gpu'; then
	pass "an application is counted exactly"
else
	fail "an application is counted exactly"
fi

start_feeder 0
start_feeder 1
series "a fast GPU"
# Emulation makes exec and exit slow enough to hide a lost first or last sample.
slow_batches
series "30 ms a batch"
stop_feeders

finish
