# SPDX-License-Identifier: GPL-2.0-only OR MIT
# shellcheck shell=bash
#
# The costs that depend on time, in the guest. They are ratios within one run,
# need an idle host, and are in no test.

# shellcheck source=tests/bench/counted.sh
. "$(dirname "${BASH_SOURCE[0]}")/counted.sh"

measure_read() {
	figure "read(): time over a software event's" "$(test-cost read)" 1.5
}

measure_readers() {
	local one

	one=$(test-cost readers 1)
	figure "1 reader at 100 ms: samples a second" "$one"
	figure "10 readers out of step: times that" "$(calculate "$(test-cost readers 10) / $one")" 10
	figure "32 readers out of step: times that" "$(calculate "$(test-cost readers 32) / $one")" 32
}

# The same ten events once and ten times over, so that neither run needs more counters.
measure_events() {
	local few many=()

	fill tcc sq
	events=("${events[@]:0:10}")
	for _ in {1..10}; do many+=("${events[@]}"); done
	spend perf stat -o /dev/null -e "$(join "${events[@]}")" sleep 3
	few=${spent[reads]}
	spend perf stat -o /dev/null -e "$(join "${many[@]}")" sleep 3
	figure "100 events over 10: register reads of a run" "$(calculate "${spent[reads]} / $few")" 10
}

measure_intervals() {
	start_feeder 0
	feed 0 --seconds 12 TCC:17@0=12000000000 &
	figure "reading every 10 ms: age of a value, in intervals" "$(test-cost age)"
	perf stat -I 10 -x'|' -o stat.csv -e $hit sleep 4
	wait $!
	stop_feeders
	figure "perf stat -I 10: intervals without a new value, %" "$(awk -F'|' '
		$1 > 1 && $1 <= 4 && $2 + 0 { fresh++ }
		END { printf "%.0f", 100 - fresh / 3 }' stat.csv)"
	figure "perf stat -I 10: longest wait for one, in intervals" "$(awk -F'|' '
		$1 > 1 && $1 <= 4 && $2 + 0 { if (last && $1 - last > most) most = $1 - last; last = $1 }
		END { printf "%.0f", most * 100 }' stat.csv)"
}

# worst_error COUNT: of the counts in stat.csv, in percent.
worst_error() {
	awk -F'|' -v truth="$1" '/\|/ && ($1 / truth - 1) ^ 2 > worst { worst = ($1 / truth - 1) ^ 2 }
		END { printf "%.2f", 100 * sqrt(worst) }' stat.csv
}

# Bursts of 20 to 120 ms, with pauses of up to 300 ms, for about 20 s.
bursts() {
	for _ in {1..90}; do
		feed 0 --seconds "0.$(printf %03d $((20 + RANDOM % 100)))" "$@"
		read -r -t "0.$(printf %03d $((1 + RANDOM % 300)))" -u "$FEED_FROM_0" || true
	done
}

measure_multiplexing() {
	local id load=() events=()

	for id in {1..12}; do
		events+=(-e "amdgpu_tcc_0/event=$id/")
		load+=("TCC:$id@0=1000000")
	done
	start_feeder 0
	counts "${events[@]}" -- bash -c "feed 0 --seconds 20 ${load[*]}" >/dev/null
	figure "12 events on 4 counters, steady 20 s: worst error, %" "$(worst_error 1000000)" 1
	counts "${events[@]}" -- bash -c "$(declare -f bursts); RANDOM=1; bursts ${load[*]}" >/dev/null
	figure "12 events on 4 counters, bursts: worst error, %" "$(worst_error 90000000)"
	stop_feeders
}

# microseconds COMMAND...: the best time of three.
microseconds() {
	local begun

	for _ in 1 2 3; do
		begun=${EPOCHREALTIME/./}
		"$@" >/dev/null 2>&1
		echo $((${EPOCHREALTIME/./} - begun))
	done | sort -n | head -n 1
}

sync_second_gpu() {
	for _ in {1..100}; do read -r <"$PMUS/amdgpu_grbm_1/sync"; done
}

measure_slow_gpu() {
	local alone

	[ "$route" != debugfs ] || return 0
	start_perf cost -e tcc_hit
	alone=$(microseconds sync_second_gpu)
	gpu-ctl --gpu 0 slow 900
	while read -r <"$PMUS/amdgpu_grbm_0/sync"; do :; done &
	figure "a GPU beside one that takes 900 ms: time of a sample over alone" \
		"$(calculate "$(microseconds sync_second_gpu) / $alone")" 1.5
	kill $!
	gpu-ctl --gpu 0 clear
	stop_perf cost
}

system_calls() {
	perf stat -x'|' -o stat.csv -e raw_syscalls:sys_enter -- "$@" >/dev/null 2>&1
	column 1 stat.csv
}

# It leaves the module unloaded.
measure_startup() {
	local command
	local -A time calls

	# shellcheck disable=SC2086 # Lists of words.
	for command in 'perf list' 'perf stat true'; do
		time[$command]=$(microseconds $command) calls[$command]=$(system_calls $command)
	done
	rig-daemon stop
	rmmod amdgpu_perf
	# shellcheck disable=SC2086
	for command in 'perf list' 'perf stat true'; do
		figure "$command: time over that without our PMUs" \
			"$(calculate "${time[$command]} / $(microseconds $command)")"
		figure "$command: more system calls" $((${calls[$command]} - $(system_calls $command)))
	done
}

# For a module that was built without task work.
measure_probe() {
	local tracing=/sys/kernel/tracing probed=(perf stat -a -x'|' -o stat.csv -e cost:probe sleep 1)

	figure "without task work: an empty system call, with perf over without" \
		"$(test-cost system-call)"
	echo 'p:cost/probe amdgpu_perf:sys_exit_probe' >>$tracing/kprobe_events
	perf stat -o /dev/null -e $hit -- "${probed[@]}"
	figure "without task work: system calls probed under perf" "$(column 1 stat.csv)"
	amdgpu-perf stat -o /dev/null -e TCC_HIT -- "${probed[@]}"
	figure "without task work: system calls probed under amdgpu-perf" "$(column 1 stat.csv)" 0
	echo '-:cost/probe' >>$tracing/kprobe_events
}
