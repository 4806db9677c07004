#!/bin/bash
# SPDX-License-Identifier: GPL-2.0-only OR MIT
#
# stat --control and --delay. The fake kernel counts 300 for each reading, and
# stat takes one at the end of each region.
# shellcheck disable=SC2016 # Commands are for the inner shell.

# shellcheck source=tests/lib/tap.sh
. "$(dirname "$0")/../lib/tap.sh"
# shellcheck source=tests/tool/fake-gpus.sh
. "$(dirname "$0")/../tool/fake-gpus.sh"

fake_gpu 0 gfx90a 1 8 14 32
cd "$tmp" || exit
mkfifo control ack

tell() {
	local command answer

	for command; do
		echo "$command" >control
		read -r -t 60 answer <ack && [ "$answer" = ack ] || exit 9
	done
}
export -f tell

count() {
	with 108:17=300 stat -e TCC_HIT "$@" 2>notes
}

# regions FILTER SCRIPT OPTION...: the records, through jq, with counting off at first.
regions() {
	count --json -D -1 --control fifo:control,ack "${@:3}" bash -c "$2" | jq -sc "$1"
}

is "regions add up" "$(regions 'map(.value)' 'tell enable disable ping enable disable')" '[600]'
is "a command that changes nothing is answered" \
	"$(regions 'map(.value)' 'tell disable enable enable disable disable')" '[300]'
is "the end of the command ends a region" "$(regions 'map(.value)' 'tell enable')" '[300]'
is "without a region there is no value" "$(regions 'map(.value, .reason)' 'tell ping')" \
	'[null,"counting was never enabled"]'
is "stop is for good" "$(regions 'map(.value)' 'tell enable stop enable disable; touch went-on')" '[300]'
like "which is said" "$(<notes)" "'enable' is ignored after 'stop'"
ok "and the command goes on" test -e went-on
is "other commands are answered" "$(regions 'map(.value)' 'tell "enable x" enable')" '[300]'
like "and named" "$(<notes)" "'enable x' is ignored"
is "a command may end in CRLF, a zero byte or nothing" "$(regions 'map(.value)' '
	for text in "enable\r\n" "disable\n\0" enable "disable\0"; do
		printf "$text" >control; read -r _ <ack
	done')" '[600]'

# The regions lie within the time that the script measures around them.
rate=$(regions '.[1].value' 'for i in 1 2; do
	sleep 0.3; start=$(date +%s%N); tell enable; sleep 0.05; tell disable
	sum=$((sum + $(date +%s%N) - start))
done; echo $sum >around' -M x=TCC_HIT/duration_time --save run)
ns=$(jq 'select(.type == "total").end_ns' run)
ok "the duration is that of the regions" test "$ns" -ge 100000000 -a "$ns" -le "$(<around)"
is "and so is a rate" "$(jq -n "$rate * $ns / 1e9 | round")" 600
is "also from the saved run" "$("$tool" report --from run -j -M x=TCC_HIT/duration_time | jq .value)" "$rate"

is "with -I, each region ends an interval, and pauses have none" \
	"$(regions 'map(.value)' 'tell enable disable enable disable' -I 60000 --summary --save run)" \
	'[300,300,600]'
is "intervals follow each other without a gap" "$(jq -s 'map(select(.counts)) |
	.[0].end_ns == .[1].start_ns and .[1].end_ns == .[2].end_ns' run)" true
is "no interval passes while counting is off" "$(regions length 'sleep 0.1' -I 10)" 0
regions . 'tell enable; until grep -q time out; do sleep 0.01; done' -I 10 -o out >/dev/null
is "intervals pass in a region" "$(jq -s 'length > 1' out)" true
is "each run of a replay has its regions" \
	"$(regions 'map(.value)' 'tell enable disable enable disable' --replay \
		-e TCC_REQ,TCC_READ,TCC_WRITE,TCC_MISS)" '[600,0,0,0,0]'

is "descriptors, and an answer of perf's five bytes" \
	"$(count -o /dev/null --control fd:7,8 bash -c 'echo ping >&7; head -c 5 <&8 | od -An -c' \
		7<>control 8<>ack | xargs -d '\n' | tr -d ' ')" 'ack\n\0'
is "stop ends a run without a command" \
	"$(printf 'enable\ndisable\nenable\nstop\n' | count --json -D -1 --control fd:0 | jq .value)" 600
is "a program that reads no answer is not held up" \
	"$(regions 'map(.value)' 'yes ping | head -n 30000 >control; echo enable >control' |
		grep -cE '^\[(300|null)\]$')" 1
is "signals are still passed on" "$(count -o /dev/null --control fifo:control \
	sh -c 'trap "exit 7" TERM; kill $PPID; while :; do sleep 0.1; done'; echo $?)" 7

is "a command that ends within the delay has no value" \
	"$(count --json -D 600000 true | jq -c '[.value, .reason]')" '[null,"counting was never enabled"]'
start=$(date +%s%N)
count -D 200 -I 10 --save run -o out bash -c 'until grep -q TCC_HIT out; do sleep 0.01; done'
ok "the delay is left out of the duration" \
	test "$(jq 'select(.type == "total").end_ns' run)" -le $(($(date +%s%N) - start - 200000000))
like "perf's line has both options" "$(count -n -D -1 --control 'fifo:a b' true)" \
	"perf stat -a -D -1 --control 'fifo:a b' -e"

refuses "a delay with replay" 'exclude each other' with '' stat --replay -D 5 true
refuses "a delay that nothing ends" 'unless --control' with '' stat -D -1 true
refuses "another kind of channel" 'fifo:CTL' with '' stat --control control true
refuses "a missing FIFO" 'cannot open none' with '' stat --control fifo:none true
refuses "a plain file" 'run is not a FIFO' with '' stat --control fifo:control,run true
refuses "one FIFO for both" 'another for answers' with '' stat --control fifo:ack,ack true
refuses "a closed descriptor" '77 is not open' with '' stat --control fd:77 true
finish
