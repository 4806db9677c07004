#!/bin/bash
# SPDX-License-Identifier: GPL-2.0-only OR MIT
#
# amdgpu-perf list and stat against known loads.
#
# machines: mi200
# machines-all: mi200-debugfs mi200-6.12 mi200-6.1 mi200-no-task-work in-tree

# shellcheck source=tests/tool/guest.sh
. "$(dirname "$0")/../tool/guest.sh"

declare n one other waves

is "list has the instances of the GPUs present" \
	"$(amdgpu-perf list --json --events TA_TA_BUSY TCC_HIT | jq .instances | xargs)" \
	"$(cat "$PMUS"/amdgpu_{ta,tcc}_0/caps/instances | xargs)"
is "beside the probes, stat gives its command no library" \
	"$(amdgpu-perf stat -o /dev/null -e TCC_HIT -- printenv HSA_TOOLS_LIB)" ''
is "and counts it all the same" "$(values -e TCC_HIT -- gpu-load TCC:17=10)" '320 0'

start_feeder 0
start_feeder 1
roll n one other waves
load="feed 0 TCC:17=$n TCC:17@23=$one TCC:19=$n SQ:4=$waves; feed 1 TCC:17=$other"
hits=$((32 * n + one))

is "names as users write them" \
	"$(values -g 0 -e 'tcc_hit,TCC_HIT[23],TCC_MISS_sum,amdgpu_sq/SQ_WAVES,se2/' bash -c "$load")" \
	"$hits $((n + one)) $((32 * n)) $waves"
is "which fit the counters, and are not scaled" "$(jq .coverage stat.json | xargs)" '1 1 1 1'
is "each GPU, and a metric" "$(values -e TCC_HIT -M 'Extra=TCC_HIT-TCC_MISS' bash -c "$load")" \
	"$hits $((32 * other)) $one $((32 * other))"
# The feeders are not the command's, so without --sum their GPUs would stay apart.
like "the table adds the GPUs up" "$(amdgpu-perf stat --sum -e TCC_HIT bash -c "$load")" \
	"all +TCC_HIT +$((hits + 32 * other)) +100%"
is "each instance" "$(values -g 0 --per-instance -e TCC_HIT bash -c "$load")" \
	"$(for i in {0..31}; do echo $((i == 23 ? n + one : n)); done | xargs)"
is "the largest instance" "$(values -g 0 -M 'Most=reduce(TCC_HIT,max)' bash -c "$load")" \
	$((n + one))

values -g 0 -e TCC_HIT -I 100 --summary --save run bash -c "
	for i in {1..10}; do feed 0 TCC:17=$n; sleep 0.1; done" >/dev/null
is "intervals add up, to the last moment" \
	"$(jq -s '(map(select(.time).value) | add), .[-1].value' stat.json | xargs)" \
	"$((320 * n)) $((320 * n))"
is "report reads the saved run" "$(amdgpu-perf report --from run -e TCC_HIT --json | jq .value)" \
	$((320 * n))

is "-r gives the mean of runs that agree" \
	"$(values -r 3 -g 0 -e TCC_HIT --save repeats bash -c "$load") $(jq .deviation stat.json)" "$hits 0"
is "which diff reads" \
	"$(amdgpu-perf diff repeats run -e TCC_HIT --json | jq 'select(.name == "TCC_HIT").before')" "$hits"

mkfifo control ack
tell() { echo "echo $1 >control; read -r _ <ack"; }
is "--control counts exactly the regions" \
	"$(values -e TCC_HIT -D -1 --control fifo:control,ack bash -c \
		"$load; $(tell enable); $load; $(tell disable); $load; $(tell enable); $load")" \
	"$((2 * hits)) $((64 * other))"
is "and does not scale them" "$(jq .coverage stat.json | xargs)" '1 1'

printf 'pmc: TCC_HIT_sum SQ_WAVES\r\nkernel: copy\r\ngpu: 1\r\n' >input.txt
is "a rocprof input" "$(values -i input.txt bash -c "$load" 2>notes)" "$((32 * other)) 0"
like "whose kernel filter is named" "$(<notes)" 'input.txt:2: .*kernel'

line=$(amdgpu-perf stat --dry-run -g 0 -M L2CacheHit -- bash -c "$load" | tail -n 1)
like "the perf line of --dry-run counts the same" "$(eval "$line" 2>&1)" \
	" $hits +amdgpu_tcc_0/TCC_HIT/.* $((32 * n)) +amdgpu_tcc_0/TCC_MISS/"

six=TCC_HIT,TCC_MISS,TCC_REQ,TCC_READ,TCC_WRITE,TCC_ATOMIC
like "a short run with turns suggests --replay" "$(amdgpu-perf stat -g 0 -e $six true 2>&1)" --replay
is "which counts exactly" "$(values -g 0 --replay -e $six bash -c "$load" 2>/dev/null)" \
	"$hits $((32 * n)) 0 0 0 0"

mkfifo started
amdgpu-perf stat -g 0 -e TCC_HIT --json -o stat.json -- \
	bash -c "$load; echo >started; exec sleep 100" &
read -r <started
kill $!
wait $! 2>/dev/null
is "SIGTERM ends the command, and the count is whole" "$? $(jq .value stat.json)" "143 $hits"

values -g 0 -e TCC_HIT bash -c "feed 0 TCC:17=$n; await_sample 0; cut_off
	sleep 1" >/dev/null 2>&1
is "a count that lost its daemon is not called whole" "$(jq '.coverage < 1' stat.json)" true
cure='systemctl start amdgpu-perfd'
[ "$RIG_ROUTE" != ring ] || cure='amdgpu does not offer the counters.*see dmesg'
refuses "without a way to the GPU, the cure is named" "$cure" amdgpu-perf stat -e TCC_HIT true
reconnect
stop_feeders

paranoid=$(</proc/sys/kernel/perf_event_paranoid)
echo 2 >/proc/sys/kernel/perf_event_paranoid
refuses "and so is that for a user who may not count" perf_event_paranoid \
	setpriv --reuid=user --regid=user --clear-groups amdgpu-perf stat -e TCC_HIT true
echo 0 >/proc/sys/kernel/perf_event_paranoid
like "who then can" "$(setpriv --reuid=user --regid=user --clear-groups \
	amdgpu-perf stat -e TCC_HIT true 2>&1)" 'all +TCC_HIT +0 +100%'
echo "$paranoid" >/proc/sys/kernel/perf_event_paranoid

finish
