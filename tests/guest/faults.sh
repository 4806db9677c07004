#!/bin/bash
# SPDX-License-Identifier: GPL-2.0-only OR MIT
#
# Each fault strikes under open events, at a seeded random moment. perf must end,
# keep what it had and show the gap, and the next run must be exact.
# Arguments name the faults to try, in place of the usual ones.
#
# machines: faults
# machines-all: faults-debug faults-6.12
# machines-all: in-tree in-tree-mi300x in-tree-cpx in-tree-rdna
# machines-all: in-tree-debug in-tree-debug-mi300x in-tree-debug-cpx in-tree-debug-rdna
# timeout: 1200

# shellcheck source=tests/lib/faults.sh
. "$(dirname "$0")/../lib/faults.sh"

use_l2
hits=${l2_pmu}_0/${l2}_HIT/
declare before during after

synced() {
	await_sample 0
}

# result NAME: the run's count for one L2 channel, and whether perf marks it as scaled.
result() {
	awk -F'|' -v channels="$channels" '/\|/ { print $1 ~ /^[0-9]/ ? sprintf("%.0f", $1 / channels) : $1,
		$1 !~ /^[0-9]/ ? "absent" : $5 < 100 ? "scaled" : "exact" }' "$1.csv"
}

run_once() {
	perf stat -x'|' -o stat.csv --no-scale -e "$hits" -- test-load 0 "$HIT=$1" 2>&1
	result stat
}

# Two runs that have counted "before": one is to end during the fault, and one after it.
begin() {
	roll before during after
	start_perf short --no-scale -e "$hits"
	start_perf long --no-scale -e "$hits"
	test-load 0 "$HIT=$before"
	synced
	dmesg -C
	nap 1500
}

# outage FAULT [STATE ERRNO]: a fault that loses counts. With STATE, it lasts until it is mended.
outage() {
	local since

	begin
	strike "$1" 0
	[ "$2" ] || ok "$1: the kernel's log reports it" eventually 60 logged
	[ -z "$2" ] || test-load 0 "$HIT=$during" "$l2:2=$during" "$l2:3=$during"
	sleep 0.2
	since=$SECONDS
	stop_perf short
	diag "$1: perf ended after $((SECONDS - since)) s"
	is "$1: a run that ends keeps its count, and shows the gap" "$(result short)" "$before scaled"

	if [ "$2" ]; then
		ok "$1: the state is $2" eventually 60 state_is 0 "$2"
		# An older perf first tries attributes that no uncore PMU takes.
		like "$1: new events are refused with $3" "$(refusals)" "^(EINVAL )*($3 ?)+$"
	fi
	[ "$1" != foreign ] ||
		like "$1: it is left alone" "$(gpu-ctl --gpu 0 stats --all)" ' foreign_writes=0 '
	mend "$1" 0
	[ "$1/$RIG_KERNEL/$RIG_ROUTE" != unbind/6.12/queue ] || reload_amdgpu
	ok "$1: open events resume by themselves" eventually 120 synced
	synced
	test-load 0 "$HIT=$after"
	stop_perf long
	is "$1: they count on, and show the gap" "$(result long)" "$((before + after)) scaled"
	is "$1: the next run is exact" "$(run_once "$during")" "$during exact"
}

# That kernel's KFD stays locked after an unbind.
reload_amdgpu() {
	rig-daemon wait
	refuses "unbind: doctor says that amdgpu is stuck" 'cannot recover: reload amdgpu' \
		amdgpu-perf doctor
	ok "unbind: amdgpu unloads under open events" eventually 60 rmmod amdgpu
	modprobe amdgpu
}

logged() {
	[[ $(dmesg) =~ GPU\ 0\ [^\ ]*\ is\ not\ being\ counted ]]
}

# Twenty events, as perf would take minutes if it waited out the fault for each.
refusals() {
	local -a events

	mapfile -t events < <(printf -- "--event=${l2_pmu}_0/event=%d/\n" {11..30})
	timeout 70 strace -o calls -e trace=perf_event_open perf stat "${events[@]}" true &>/dev/null
	[ $? != 124 ] || echo "too slow"
	sed -n '/PERF_TYPE_???/s/.* = \(-1 \)\?\([^ ]*\).*/\2/p' calls | xargs
}

# harmless FAULT: a fault that loses nothing.
harmless() {
	begin
	strike "$1" 0
	test-load 0 "$HIT=$during"
	stop_perf short
	is "$1: a run that ends is exact" "$(result short)" "$((before + during)) exact"
	is "$1: so is a new run" "$(run_once "$after")" "$after exact"
	mend "$1" 0
	stop_perf long
	is "$1: and one that lasts" "$(result long)" "$((before + during + after)) exact"
}

released() {
	state_is 0 idle && [[ $(gpu-ctl --gpu 0 state) =~ CP_PERFMON_CNTL=((0x[0-9]*)?[02],?)+$'\n' ]]
}

is_waiting() {
	grep -qs amdgpu_perf_wait "/proc/$1/stack"
}

# The GPU takes so long that perf is caught inside the module, opening and then disabling.
perf_killed() {
	local pid call

	for call in open disable; do
		roll after
		if [ "$call" = open ]; then
			gpu-ctl --gpu 0 slow 2500
			perf stat -o /dev/null -e "$hits" -- true &
			pid=$!
		else
			start_perf victim -e "$hits"
			pid=$!
			gpu-ctl --gpu 0 slow 2500
			echo >victim.stop
		fi
		ok "perf-killed: it waits in the module to $call" eventually 60 is_waiting "$pid"
		kill -KILL "$pid"
		wait "$pid" 2>/dev/null
		is "perf-killed: the wait can be killed" $? 137
		gpu-ctl --gpu 0 clear
		ok "perf-killed: the counters are stopped" eventually 60 released
		is "perf-killed: the next run is exact" "$(run_once "$after")" "$after exact"
	done
	rm victim.*
}

# The daemon is frozen while it sets the GPU up, with one perf waiting for that and one for more.
freeze_waiting() {
	roll after
	eventually 60 released
	gpu-ctl --gpu 0 slow 2500
	for _ in 1 2; do
		perf stat -o /dev/null -e "$hits" -- true 2>/dev/null &
		eventually 60 is_waiting $!
	done
	ok "freeze-waiting: tasks that wait in the module do not prevent a suspend" strike freeze 0
	gpu-ctl --gpu 0 clear
	wait
	eventually 120 perf stat -o /dev/null -e "$hits" -- true 2>/dev/null
	is "freeze-waiting: the next run is exact" "$(run_once "$after")" "$after exact"
}

unload() {
	local expected

	begin
	rig-daemon stop
	refuses "unload: open events prevent it" 'in use' rmmod amdgpu_perf
	stop_perf short
	rig-daemon start
	eventually 120 synced
	stop_perf long
	[ "$RIG_ROUTE" = ring ] && expected=exact || expected=scaled
	is "unload: they are not harmed" "$(result long)" "$before $expected"
	[ "$RIG_ROUTE" = ring ] || refuses "unload: the daemon prevents it" 'in use' rmmod amdgpu_perf
	ok "unload: it works without either" reload_module
	rig-daemon start
	is "unload: the next run is exact" "$(run_once "$after")" "$after exact"
}

usage_is() {
	test "$(<"$usage")" "$@"
}

# The emulated GPU cannot power down, so this looks at what would keep it from doing so.
runtime_pm() {
	local idle

	usage=/sys/bus/pci/devices/$(address 0)/power/runtime_usage
	if [ ! -e "$usage" ] || [ "$RIG_ROUTE" = debugfs ]; then
		skip runtime-pm "only a queue holds the GPU, and only some kernels show it"
		return
	fi
	eventually 60 eval '! pgrep ^perfd-gpu >/dev/null'
	# KFD forgets a process some time after its exit, and lets go of the GPU just after that.
	eventually 60 eval '! compgen -G "/sys/class/kfd/kfd/proc/*" >/dev/null'
	sleep 1
	idle=$(<"$usage")
	start_perf held -e "$hits"
	ok "runtime-pm: an open event keeps the GPU awake" usage_is -gt "$idle"
	stop_perf held
	ok "runtime-pm: it may sleep again afterwards" eventually 60 usage_is -le "$idle"
}

try() {
	case $RIG_ROUTE/$1 in
	debugfs/hang | debugfs/slow | debugfs/perf-killed | debugfs/freeze-waiting)
		skip "$1" "the emulator can hold up only a queue"
		;;
	*/slow) harmless "$1" ;;
	*/all-ones) outage "$1" failing EIO ;;
	*/hang | */daemon-stopped) outage "$1" failing ETIMEDOUT ;;
	*/daemon-ended | */unbind) outage "$1" offline ENODEV ;;
	*/foreign)
		# Running counters are taken for abandoned while no process has the GPU open.
		start_feeder 0
		outage "$1" contested EBUSY
		stop_feeders
		;;
	*/perf-killed | */freeze-waiting | */unload | */runtime-pm) "${1/-/_}" ;;
	*) outage "$1" ;;
	esac
}

[ $# != 0 ] || set -- all-ones lose-state foreign slow hang daemon-killed daemon-stopped \
	worker-killed perf-killed reset unbind unload \
	${TEST_ALL:+daemon-ended worker-stopped freeze freeze-waiting runtime-pm}
for fault in $(for_route "$@"); do
	try "$fault"
done

finish
