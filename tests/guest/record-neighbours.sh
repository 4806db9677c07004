#!/bin/bash
# SPDX-License-Identifier: GPL-2.0-only OR MIT
#
# Beside another user's job, an exporter, perf or a fault, no row of record is both wrong and
# unmarked.
#
# machines: record
# machines-all: record-mi300x mi200-debugfs
# machines-all: in-tree
# options: --hip
# timeout: 600

# shellcheck source=tests/tool/record.sh
. "$(dirname "$0")/../tool/record.sh"

part=8

# in_part N: the verdicts on the dispatches before the program's pause N + 1.
in_part() {
	tally run "int(number / $part) == $1 ${2:+&& $2}"
}

# start_job GPU: another user's, which keeps that GPU busy.
start_job() {
	"${AS_USER[@]}" test-dispatches "gpu=$1" ms=20 copy=1000000 >"job$1.out" &
	neighbour=$!
	eventually 60 test -s "job$1.out"
}

stop_job() {
	kill "$neighbour"
	wait "$neighbour" 2>/dev/null
	eventually 60 test ! -e "/sys/class/kfd/kfd/proc/$neighbour"
}

# Beside the exporter and perf, the kernels are long enough for their events to take turns while one runs.
steps=()
for ms in 0 40 20 150 150 150 0; do
	steps+=("ms=$ms" "copy=$part" wait pause)
done
start_record run -e "$L2_EVENTS" -- test-dispatches "seed=$RANDOM" "${steps[@]}"

start_job 0
go_on
stop_job
named=$neighbour

start_job 1
go_on
stop_job

l1=TCP_TOTAL_READ,TCP_TOTAL_WRITE,TCP_TOTAL_ACCESSES,TCP_TCC_READ_REQ,TCP_TCC_WRITE_REQ
# It wants more counters than the L2 has left, and more than the L1 has at all. As it
# gives way, it keeps only SQ_WAVES, whose counter record has already.
amdgpu-perf export --influx -I 200 >lines 2>exporter.err \
	-e TCC_REQ,TCC_READ,TCC_WRITE,TCC_ATOMIC,TCC_CYCLE,TCC_BUSY,SQ_WAVES \
	-e $l1 &
exporter=$!
eventually 60 test -s lines
go_on
kill $exporter
wait $exporter
ok "the exporter went on counting" grep -qE '^SQ_WAVES,.* value=[1-9]' lines
ok "and was short of counters" grep -qE '^TC[CP]_.*_coverage,.*gpu=0,.* value=0[ .]' lines

start_perf turns -e "amdgpu_tcp_0/${l1//,//,amdgpu_tcp_0/}/"
go_on
stop_perf turns

# The counters lose their state while a kernel runs. The module then stands back for a while.
echo >&"$resume_fd"
eventually 60 has_rows run $((5 * part + 1))
gpu-ctl --gpu 0 lose-state
read -r -u "$paused_fd"
eventually 60 await_sample 0
eventually 60 state_is 0 counting

go_on
finish_record run
judge run
diag "$(cut -f 1,5 run.rows | uniq -c)"

is "the program runs" "$status" 0
is "alone, each row is exact" "$(in_part 0)" "$part exact"
is "beside another user's job, each row names it" "$(in_part 1 "marks ~ /pid $named/")" "$part marked"
is "a job on another GPU marks none" "$(in_part 2)" "$part exact"
right='^([0-9]+ (exact|marked)(, )?)+$'
like "beside an exporter, each is exact or marked" "$(in_part 3)" "$right"
like "where perf's events take turns, some are marked and none is wrong" "$(in_part 4)" \
	'^([0-9]+ exact, )?[0-9]+ marked$'
like "nor is one wrong when the counters lose their state" "$(in_part 5)" "$right"
is "afterwards they are exact again" "$(in_part 6)" "$part exact"
like "no row at all is wrong or missing" "$(tally run)" "$right"

is "the CSV file has the counts of the exact rows, and no other" "$(
	csv run Correlation_Id Grid_Size Counter_Name Counter_Value |
		awk '$3 == "TCC_MISS" { print $4 == 12 * $2 / 64 ? $1 - 1 : "wrong" }' | xargs
)" "$(awk '$1 == "exact" { print $3 }' run.rows | xargs)"

finish
