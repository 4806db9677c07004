#!/bin/bash
# SPDX-License-Identifier: GPL-2.0-only OR MIT
#
# record never breaks the application, and keeps the rows so far whichever of the two is stopped.
#
# machines: record
# machines-all: record-mi300x
# machines-all: in-tree
# options: --hip
# timeout: 600

# shellcheck source=tests/tool/record.sh
. "$(dirname "$0")/../tool/record.sh"

events=(-g 0 -e "$L2_EVENTS")
# Three dispatches that end, and then a backlog of several seconds.
backlog=(test-dispatches ring=1024 copy=3 wait ms=50 copy=100)

# kept NAME TEXT: the rows so far are right, and report reads them.
kept() {
	judge "$1"
	like "$2: the rows so far are kept" "$(tally "$1")" '^[0-9]+ exact, ([12] marked, )?[0-9]+ missing$'
	ok "$2: report reads them" amdgpu-perf report --from "$1" -e TCC_MISS
}

# The ring has 64 packets, and each dispatch becomes several.
record ring "${events[@]}" -- test-dispatches "seed=$RANDOM" copy=150 barrier fork reduce=20 fork \
	wait ms=300 timed
all_exact "a full ring, a barrier that is opened later, and fork" ring 172
read -r own row < <(sed -n 's/^# timed //p' ring.out |
	cat - <(jq 'select(.index == 171) | .end_ns - .start_ns' ring/run.jsonl) | xargs)
ok "the application's signal has the kernel's 300 ms" test "$own" -ge 290000000
near "as the row has, without the hold" "$own" "$row" 1

record meet "${events[@]}" --hold-limit 0.5 -- test-dispatches copy=1 wait meet wait copy=1 wait \
	ms=1000 reduce=1 wait ms=3000 copy=1 queue=1 copy=1
judge meet
is "kernels that wait for each other end, and are marked" \
	"$status: $(tally meet 'number == 1 || number == 2')" '0: 2 marked'
is "the dispatches around them are exact" "$(tally meet 'number == 0 || number == 3')" '2 exact'
is "and so is a long kernel that keeps nothing waiting" "$(tally meet 'number == 4')" '1 exact'
is "one that keeps another waiting too long is marked" "$(tally meet 'number > 4')" '2 marked'

record passing "${events[@]}" --hold-limit 0.5 --kernel reduce -- test-dispatches meet wait reduce=1
judge passing
is "a counted kernel may wait for one that passes" "$status: $(cut -f 1 passing.rows | xargs)" \
	'0: missing marked exact'

record exits "${events[@]}" -- "${backlog[@]}" exit=7
is "exit with work in flight: the status is the application's" "$status" 7
kept exits "exit with work in flight"

record killed "${events[@]}" -- "${backlog[@]}" kill 2>/dev/null
is "a killed application: the tool ends by the same signal" "$status" 137
kept killed "a killed application"

start_record tool "${events[@]}" -- sh -c "${backlog[*]} pause copy=10; echo \$? >tool.status"
eventually 60 has_rows tool 3
kill -KILL "$job"
finish_record tool 2>/dev/null
eventually 120 test -s tool.status
is "a killed tool: the application runs to its end" "$(<tool.status)" 0
kept tool "a killed tool"
ok "a killed tool: perf reads them too" eval 'perf script -i tool/perf.data | grep -q TCC_MISS.*copy'

# The application stays at its pause, reading the terminal.
mkfifo keys
TERM=xterm env --default-signal=INT script -qfec "exec amdgpu-perf record -o typed ${events[*]} \
	-- ${backlog[*]} pause >typed.out 3>/dev/null" screen <keys >/dev/null &
job=$!
exec {keys}>keys
ok "a terminal shows progress" eventually 60 grep -qsE '([3-9]|[0-9]{2}) dispatches of 1 kernel' screen
printf '\003' >&"$keys"
wait $job
is "Ctrl-C ends both" $? 130
exec {keys}>&-
judge typed
like "with the rows so far" "$(tally typed)" '^[0-9]+ exact(, [0-9]+ missing)?$'
is "in a complete file" "$(tail -n 1 typed/run.jsonl)" '{"type":"end"}'

record after "${events[@]}" -- test-dispatches "seed=$RANDOM" copy=3
all_exact "the next run is exact" after 3

finish
