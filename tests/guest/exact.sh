#!/bin/bash
# SPDX-License-Identifier: GPL-2.0-only OR MIT
#
# Stock perf counts random loads exactly, in every spelling.
#
# machines: mi200 mi200-debugfs mi200-6.12 mi200-6.1 mi200-no-task-work
# machines-all: mi200-6.12-no-task-work mi200-6.1-no-task-work debug
# timeout: 600

# shellcheck source=tests/lib/perf.sh
. "$(dirname "$0")/../lib/perf.sh"

runs=${RUNS:-$([ "$TEST_ALL" ] && echo 20 || echo 3)}
declare hits one zero misses second waves clocks early

events=(
	-e amdgpu_tcc/TCC_HIT/ -e tcc_hit -e TCC_HIT_sum
	-e 'amdgpu_tcc_0/TCC_HIT,inst23/' -e 'amdgpu_tcc_0/TCC_HIT,inst0/' -e amdgpu_tcc_1/TCC_HIT/
	-e '{amdgpu_tcc_0/TCC_HIT/,amdgpu_tcc_0/TCC_MISS/}' -e amdgpu_sq_0/SQ_WAVES/ -e GRBM_COUNT
)

# one_run LOADER: LOADER GPU LOAD... makes the load happen.
one_run() {
	local first total got

	roll hits one zero misses second waves clocks
	first=$((32 * hits + one + zero)) total=$((first + 32 * second))
	got=$(counts "${events[@]}" -- bash -c "
		$1 1 TCC:17=$second
		$1 0 TCC:17=$hits TCC:17@23=$one TCC:17@0=$zero TCC:19=$misses SQ:4=$waves GRBM:0=$clocks")
	set -- $total $total $total $((hits + one)) $((hits + zero)) $((32 * second)) \
		$first $((32 * misses)) $((8 * waves)) "$clocks"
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
		feed 0 "TCC:17=$early" "SQ:4=$early" "GRBM:0=$early"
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
rig-daemon restart LD_PRELOAD=/usr/local/lib/slow-bridge.so
series "30 ms a batch"
stop_feeders

finish
