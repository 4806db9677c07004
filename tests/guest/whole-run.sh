#!/bin/bash
# SPDX-License-Identifier: GPL-2.0-only OR MIT
#
# What stock perf prints as a whole count lacks neither a GPU nor the end of the run.
#
# machines: mi200 mi200-6.12 mi200-6.1 mi200-no-task-work
# machines-all: mi200-debugfs mi200-6.12-no-task-work mi200-6.1-no-task-work
# machines-all: in-tree in-tree-debug

# shellcheck source=tests/daemon/lib.sh
. "$(dirname "$0")/../daemon/lib.sh"

start_feeder 0
start_feeder 1

for gpu in 0 1; do
	gpu-ctl --gpu $gpu foreign start
	: >stat.csv
	counts -e tcc_hit -- bash -c "feed 0 TCC:17=1; feed 1 TCC:17=10" &>/dev/null
	unlike "GPU $gpu cannot count, and the sum does not look whole" \
		"$(column 1 stat.csv) $(coverage)" '^[0-9]+ 100.00'
	is "the other one counts alone" \
		"$(counts -e "amdgpu_tcc_$((1 - gpu))/TCC_HIT/" bash -c "feed $((1 - gpu)) TCC:17=10")" 320
	gpu-ctl --gpu $gpu clear
	eventually 60 state_is $gpu idle
done
is "then the sum is exact again" \
	"$(counts -e tcc_hit -- bash -c "feed 0 TCC:17=1; feed 1 TCC:17=10") $(coverage)" "352 100.00"

# sum FILE: of all intervals.
sum() {
	awk -F'|' '/\|/ { sum += $2 } END { print sum }' "$1"
}

slow_batches
for pause in 0 1.1 1.6; do
	perf stat -I 5000 -x'|' -o stat.csv -e tcc_hit -- bash -c "sleep $pause; feed 0 TCC:17=10"
	is "-I has the work of its command's last moment, after $pause s" "$(sum stat.csv)" 320
done
perf stat -I 100 -x'|' -o stat.csv -e tcc_hit -- gpu-load --gpu 1 TCC:17=10
is "and that of an application's" "$(sum stat.csv)" 320

mkfifo control ack
perf stat -I 5000 -a -x'|' -o stat.csv -e tcc_hit -D -1 --control fifo:control,ack 2>/dev/null &
echo enable >control
read -r <ack
sleep 1.2
feed 0 TCC:17=10
kill -INT $!
wait $!
is "and of the last moment before Ctrl-C" "$(sum stat.csv)" 320
stop_feeders

finish
