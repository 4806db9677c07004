#!/bin/bash
# SPDX-License-Identifier: GPL-2.0-only OR MIT
#
# stat counts CPU events beside the GPU's, for the command and its children alone.

# shellcheck source=tests/lib/tap.sh
. "$(dirname "$0")/../lib/tap.sh"
# shellcheck source=tests/tool/fake-gpus.sh
. "$(dirname "$0")/../tool/fake-gpus.sh"

fake_gpu 0 gfx90a 1 8 13 32
cd "$tmp" || exit
exec 2>stderr

# Its child touches 8192 pages of 4 KiB.
echo 'dd if=/dev/zero of=/dev/null bs=32M count=1 status=none; :' >work

# value NAME [FILE]: its values, one a line.
value() {
	jq -r --arg name "$1" 'select(.name == $name) | .value // .reason' "${2:-stat.json}"
}

count() {
	with '' stat -g 0 --json -o stat.json -e task-clock,SQ_WAVES,page-faults "$@"
}

count -- sh work
faults=$(value page-faults)
[[ $faults = [0-9]* && $faults -gt 8192 ]] ||
	skip_all "the kernel's page faults cannot be counted here, or pages are huge"
yes >/dev/null &
neighbour=$!
count --save run.jsonl -- sh -c 'sh work; sh work'
near "children are counted" "$(value page-faults)" $((2 * faults)) 5
is "they belong to no GPU, and the clock is in msec" \
	"$(jq -c '[.name, .gpu, .unit, .coverage]' stat.json | xargs)" \
	'[SQ_WAVES,0,,1] [task-clock,null,msec,1] [page-faults,null,,1]'
"$tool" report --from run.jsonl --json >report.json
is "the saved run has them" "$(value task-clock report.json)" "$(value task-clock)"
count -- sleep 1
is "a busy neighbour's time is not counted" "$(jq 'select(.name == "task-clock")
	| .value > 0 and .value < 500' stat.json)" true
kill $neighbour

count -I 100 --summary -- sh -c 'sh work; sleep 0.3; sh work'
is "intervals add up to the whole" "$(jq -s 'map(select(.name == "page-faults") | .value)
	| length > 2 and (.[:-1] | add) == .[-1]' stat.json)" true
count -r 3 -- sh work
near "-r gives the mean" "$(value page-faults)" "$faults" 2
is "and the deviation" "$(jq 'select(.name == "task-clock") | .deviation > 0' stat.json)" true
count --replay -M L2,HBM -- sh work 2>passes
like "a replay has several passes" "$(<passes)" 'run 2 of'
near "and gives their mean" "$(value page-faults)" "$faults" 2

mkfifo ctl ack
count -D -1 --control fifo:ctl,ack -- sh -c '
	sh work; echo enable >ctl; read -r _ <ack; sh work; echo disable >ctl; read -r _ <ack; sh work'
near "--control counts only the region" "$(value page-faults)" "$faults" 5
count -D -1 --control fifo:ctl,ack -- true 2>/dev/null
is "or nothing, with the reason" "$(value task-clock)" 'counting was never enabled'

like "the table" "$(with '' stat -e task-clock,SQ_WAVES -- true)" \
	'cpu +task-clock +[0-9.]+ +msec +100%'
like "CSV" "$(with '' stat --csv -e cs,SQ_WAVES -- sleep 0.1)" $'\n'',cs,[1-9][0-9]*,,,1'
count -e cycles -- true
like "a hardware event has a count or a reason" "$(value cycles)" '^([1-9][0-9]*|this CPU does not.*)$'
refuses "it takes a command" 'name one to run' with '' stat -e task-clock,SQ_WAVES
for command in 'record -- true' 'export --prometheus gpu.prom'; do
	read -ra words <<<"$command"
	refuses "${words[0]} points to stat" 'only stat -e' \
		with '' "${words[0]}" -e task-clock "${words[@]:1}"
done

if [ $UID = 0 ] && [ "$(</proc/sys/kernel/perf_event_paranoid)" = 2 ]; then
	cp "$tool" "$fake_perf" . && chmod -R a+rX .
	like "an ordinary user gets user mode, named so, and no false 0" "$(
		LD_PRELOAD=./fake-perf.so ASAN_OPTIONS=verify_asan_link_order=0 \
			setpriv --reuid 65534 --regid 65534 --clear-groups ./amdgpu-perf stat \
			-e task-clock,page-faults,cs,SQ_WAVES -- sleep 0.1)" \
		'task-clock +[0-9.]+ .*page-faults:u +[1-9].*cs +- +it happens in the kernel'
else
	skip "an ordinary user" "it takes root, and a perf_event_paranoid of 2"
fi
finish
