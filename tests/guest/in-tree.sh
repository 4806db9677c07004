#!/bin/bash
# SPDX-License-Identifier: GPL-2.0-only OR MIT
#
# With the patched amdgpu, perf and amdgpu-perf count with no daemon, bridge, probe or variable.
#
# machines: in-tree
# machines-all: in-tree-mi300x in-tree-cpx in-tree-rdna
# machines-all: in-tree-debug in-tree-debug-mi300x in-tree-debug-cpx in-tree-debug-rdna

# shellcheck source=tests/lib/chips.sh
. "$(dirname "$0")/../lib/chips.sh"

use_l2
address=$(<"$PMUS/amdgpu_grbm_0/caps/pci_address")
device=/sys/bus/pci/devices/$address
level=$device/power_dpm_force_performance_level
partitions=1
[[ $RIG_GPUS != *:cpx* ]] || partitions=8
declare n

is "there is no daemon, bridge or probe" \
	"$(pgrep perfd; compgen -G '/dev/amdgpu-perf*'; cat /sys/kernel/debug/kprobes/list)" ''
roll n
is "an application is counted exactly" \
	"$(counts -e "$l2_pmu/${l2}_HIT/" -- gpu-load "$HIT=$n") $(coverage)" "$((channels * n)) 100.00"

mkfifo to from
kfd-client "$address" closed 7 stay <>to >from &
pid=$!
exec 8<from
read -r -u 8
run_again='echo >to; read -r -u 8'
is "so is one whose closed queue is older than the run" \
	"$(counts -e amdgpu_sq_0/SQ_WAVES/ -- bash -c "$run_again") $(coverage)" \
	"$((7 * partitions)) 100.00"
like "amdgpu-perf counts a job, and names its neighbour" \
	"$(amdgpu-perf stat -g job --json -e SQ_WAVES -- kfd-client "$address" closed 5 2>&1)" \
	"\\b$((5 * partitions))\\b.*kfd-client \\(pid $pid\\)"
kill "$pid"
wait "$pid"

doctor=$(amdgpu-perf doctor)
is "doctor finds nothing wrong" "$? $(grep -c '^FAIL' <<<"$doctor")" '0 0'
like "and shows the route" "$doctor" 'daemon +none is needed.*route ring, gate kfd'
like "a daemon steps aside" "$(timeout 60 amdgpu-perfd 2>&1; echo "status $?")" \
	'no daemon is needed.status 0$'

start_perf holder -e "${l2_pmu}_0/${l2}_HIT/"
refuses "another profiler cannot take KFD's lock meanwhile" 'busy' kfd-profiler "$address" </dev/null
if [ -e "$device/current_compute_partition" ]; then
	refuses "nor can the partition mode change" 'busy' \
		bash -c "echo DPX >$device/current_compute_partition"
fi
[[ $chip != gfx1* ]] || is "the clocks are pinned" "$(<"$level")" profile_standard
stop_perf holder
[[ $chip != gfx1* ]] || is "and let go afterwards" "$(<"$level")" auto

if [[ $chip = gfx1* ]]; then
	start_perf blinking -e "${l2_pmu}_0/${l2}_HIT/"
	await_sample 0
	echo auto >"$level" && echo profile_standard >"$level"
	stop_perf blinking
	like "a moment at another power level marks the count" "$(column 5 blinking.csv)" \
		'^[0-9]{1,2}\.'
	is "and the clocks are let go all the same" "$(<"$level")" auto
fi

start_perf late -e "${l2_pmu}_0/${l2}_HIT/"
gpu-ctl hang
eventually 60 grep -q 'does not answer' "/proc/driver/amdgpu_perf/$address"
stop_perf late
refuses "KFD's lock is kept while a batch may yet run" 'busy' kfd-profiler "$address" </dev/null
gpu-ctl clear
ok "and given back once it has" eventually 60 kfd-profiler "$address" </dev/null

processes=/proc/driver/amdgpu_perf/processes-$address
nobody=(setpriv --reuid 65534 --regid 65534 --clear-groups)
is "a user who may not count gets no list of processes" "$("${nobody[@]}" grep -c . "$processes")" 1
like "unless root has opened it for them" "$("${nobody[@]}" cat <"$processes")" partitions

# With a queue on the GPU, stock KFD would hang in each of these calls.
start_feeder 0
coproc profiler { exec kfd-profiler "$address"; }
pid=$!
read -r -u "${profiler[0]}"
refuses "a profiler that has the lock keeps the driver out" 'another profiler' \
	amdgpu-perf stat -g 0 -e SQ_WAVES -- true
kill -KILL "$pid"
wait "$pid" 2>/dev/null
ok "until it dies" eventually 60 perf stat -o /dev/null -e amdgpu_sq_0/SQ_WAVES/ true 2>/dev/null
stop_feeders

# isolate VALUE: sets it for each partition.
isolate() {
	yes "$1" | head -n $partitions | xargs >"$device/enforce_isolation"
}

isolate 3
refuses "nothing is counted under enforce_isolation" 'enforce_isolation is on' \
	amdgpu-perf stat -g 0 -e SQ_WAVES -- true
isolate 0
is "afterwards the next run is exact" \
	"$(counts -e "${l2_pmu}_0/${l2}_HIT/" -- test-load 0 "$HIT=$n") $(coverage)" \
	"$((channels * n)) 100.00"

finish
