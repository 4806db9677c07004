#!/bin/bash
# SPDX-License-Identifier: GPL-2.0-only OR MIT
#
# An ordinary user's record, export, top and stat --replay, and faults of the daemon under them.
#
# machines-all: mi200
# options: --hip
# timeout: 900

# shellcheck source=tests/daemon/users.sh
. "$(dirname "$0")/../daemon/users.sh"

gpu0=$(address 0)

# waves RUN: each dispatch's SQ_WAVES in the CSV file.
waves() {
	sed -n 's/.*"SQ_WAVES",\([0-9]*\).*/\1/p' "$1/counter_collection.csv" | xargs
}

# exports NAME VALUE: GPU 0's series of that name has this value.
exports() {
	grep -qs "^amdgpu_perf_$1{.*} $2\$" out.prom
}

terminal() {
	LC_ALL=C.UTF-8 tmux -S screen.socket "$@"
}

screen_matches() {
	terminal capture-pane -p >screen
	[[ $(<screen) =~ $1 ]]
}

# shows NAME REGEX: the screen comes to match.
shows() {
	eventually 60 screen_matches "$2"
	like "$1" "$(<screen)" "$2"
}

allow_users

"${ann[@]}" amdgpu-perf record -e SQ_WAVES,TCC_HIT -o whole -- test-dispatches copy=20 >launched 2>said
is "record counts each dispatch exactly" "$(waves whole)" "$(awk '{ print $5 }' launched | xargs)"
is "and there are twenty" "$(wc -l <launched)" 20
diag "$(<said)"

ROCR_VISIBLE_DEVICES=$(runtime_index 0) "${ann[@]}" amdgpu-perf record -g 0 -e SQ_WAVES -o cut -- \
	test-dispatches groups=10 copy=3 wait pause copy=3 <>go 3<>ready >launched 2>said &
read -rt 120 <>ready
"${bob[@]}" kfd-client "$gpu0" closed 900
echo >go
wait $!
is "it keeps the dispatches from before Bob's visit, and no later one" "$(waves cut)" '10 10 10'
like "and says why" "$(<said)" "$arrived"
like "no total is estimated from them" "$(jq -c 'select(.type == "total")' cut/run.jsonl)" \
	"\"reason\":\"$arrived"
like "nor a kernel's" "$(amdgpu-perf report --from cut --json --by kernel -e SQ_WAVES |
	jq -r 'select(.name == "SQ_WAVES" and .column == "Total") | "\(.value) \(.reason)"')" "^null $arrived"

is "each pass of a replay is exact" "$("${ann[@]}" amdgpu-perf stat --json -g 0 --replay \
	-e TCC_HIT,TCC_MISS,TCC_REQ,TCC_READ,TCC_WRITE -- gpu-load TCC:17=1 TCC:13=2 2>said |
	jq -r 'select(.name | test("^TCC_(HIT|WRITE)$")) | "\(.value)@\(.coverage)"' | xargs)" '32@1 64@1'
ok "stat counts its whole default set" "${ann[@]}" amdgpu-perf stat -- sleep 1

"${ann[@]}" amdgpu-perf export -g 0 -e SQ_WAVES -I 200 --prometheus out.prom 2>said &
exporter=$!
eventually 60 exports up 1
"${ann[@]}" kfd-client "$gpu0" closed 5
ok "export has Ann's waves" eventually 60 exports events_total 5
terminal new-session -d -x 120 -y 40 "${ann[*]} amdgpu-perf top -g 0 -e SQ_WAVES"
shows "top has figures" 'SQ_WAVES +~?0'

start_client 0 closed 900
ok "root is another user too, and export says that it is down" eventually 60 exports up 0
unlike "it has no total" "$(<out.prom)" events_total
shows "top says why it has no figures" 'another user'
stop_client
shows "top counts again when root has left" 'SQ_WAVES +~?0'
terminal kill-server
ok "and export, from zero" eventually 60 exports events_total 0

listener=$(pgrep -x -P "$(rig-daemon pid)" perfd-listener)
kill -KILL "$listener"
is "a listener that dies is replaced" "$(value "${ann[@]}" -- -g 0 -- kfd-client "$gpu0" closed 7)" 7@1
ok "and the sessions go on" eventually 60 exports events_total 7
kill $exporter
wait $exporter

"${ann[@]}" amdgpu-perf stat --json -g 0 -e SQ_WAVES -- sh -c 'echo >ready; read -r line <go' >run.json &
read -rt 120 <>ready
allow_users
echo >go
wait $!
like "a restart of the daemon leaves a reason and no value" \
	"$(jq -r '"\(.value) \(.reason)"' run.json)" '^null .*amdgpu-perfd is gone'

clean_up
finish
