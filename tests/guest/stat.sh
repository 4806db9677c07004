#!/bin/bash
# SPDX-License-Identifier: GPL-2.0-only OR MIT
#
# perf list, the options of perf stat, and an idle GPU left alone.
#
# machines: mi200 mi200-debugfs mi200-6.12 mi200-6.1
# machines-all: mi200-no-task-work debug in-tree

# shellcheck source=tests/lib/perf.sh
. "$(dirname "$0")/../lib/perf.sh"

declare n early
hit=amdgpu_tcc_0/TCC_HIT/

power_settings() {
	gpu-ctl --gpu 0 state | grep -E '^(power|gfxoff|RLC_PERFMON_CLK_CNTL)='
}

found=$(power_settings)
list=$(perf list pmu 2>&1)
like "perf list shows an L2 event" "${list^^}" 'AMDGPU_TCC(_[01])?/TCC_HIT/'
like "perf list shows an SQ event" "${list^^}" 'AMDGPU_SQ(_[01])?/SQ_WAVES/'

start_feeder 0
roll n early
is "-a, beside a CPU event" "$(counts -a -e $hit,page-faults -- bash -c "feed 0 TCC:17=$n" |
	cut -d' ' -f1)" $((32 * n))

perf stat -j -o stat.json -e $hit -- bash -c "feed 0 TCC:17@5=$n"
like "-j" "$(<stat.json)" "\"counter-value\" : \"$n(\\.0+)?\".*\"pcnt-running\" : 100.00"

is "-D leaves out the start" "$(counts -D 2000 -e $hit -- bash -c "
	feed 0 TCC:17=$early; sleep 3; feed 0 TCC:17=$n")" $((32 * n))

perf stat -I 100 -x'|' -o stat.csv -e $hit -- bash -c "
	for i in {1..10}; do feed 0 TCC:17=$n; sleep 0.1; done; sleep 1"
read -r sum busy < <(awk -F'|' '$2 > 0 && $2 !~ /</ { sum += $2; busy++ }
	END { printf "%.0f %d\n", sum, busy }' stat.csv)
is "-I 100: the intervals add up" "$sum" $((320 * n))
ok "-I 100: the load is spread over them" test "$busy" -ge 5

gpu-ctl --gpu 0 slow 100
perf stat -I 20 -x'|' -o stat.csv -e $hit -- bash -c "feed 0 --seconds 2 TCC:17=2000000000"
gpu-ctl --gpu 0 clear
# shellcheck disable=SC2016 # For awk.
ok "-I faster than the GPU answers: no interval claims a zero" awk -F'|' '
	$2 + 0 { counted = 1; wrong += zeros; zeros = 0 }
	counted && $2 == "0" { zeros++ }
	END { exit wrong || !counted }' stat.csv

like "an instance that does not exist gives no number" \
	"$(perf stat -e amdgpu_tca_0/TCA_BUSY,inst2/ true 2>&1)" 'not supported|Invalid'
ok "the counter clock runs while counting" test "$found" != "$(
	perf stat -o /dev/null -e $hit -- bash -c "$(declare -f power_settings); power_settings")"
stop_feeders

before=$(gpu-ctl stats)
perf list pmu >/dev/null 2>&1
cat $PMUS/amdgpu_tcc_0/{sync,state} >/dev/null
sleep 2.5
is "no counter register is touched while no event is open" "$(gpu-ctl stats)" "$before"
is "power and clocks are as they were found" "$(power_settings)" "$found"

finish
