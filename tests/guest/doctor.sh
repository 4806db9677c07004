#!/bin/bash
# SPDX-License-Identifier: GPL-2.0-only OR MIT
#
# amdgpu-perf doctor gives the cause and the cure for each thing that is broken.
#
# machines: mi200
# timeout: 600
# machines-all: mi200-debugfs mi200-6.12 mi200-6.1

# shellcheck source=tests/daemon/lib.sh
. "$(dirname "$0")/../daemon/lib.sh"

paranoid=/proc/sys/kernel/perf_event_paranoid
line=$'[^\n]*'

# finds NAME MARK TOPIC CAUSE CURE [PREFIX...]: that is the only kind of finding, with its status.
finds() {
	local output status=0

	output=$("${@:6}" amdgpu-perf doctor 2>&1) || status=$?
	like "$1" "$output"$'\n'"status $status" \
		"$2 +$3 +$line$4$line"$'\n'" +cure: $line$5.*status $([ "$2" = FAIL ] && echo 1 || echo 0)$"
}

rig-daemon restart
output=$(amdgpu-perf doctor)
is "a sound machine passes" "$? $(grep -cv '^ok ' <<<"$output")" "0 0"
is "every check" "$(cut -c 7-19 <<<"$output" | xargs)" \
	"kernel lockdown amdgpu module daemon permissions GPU 0 GPU 1 queue gate"
like "each GPU has its route and gate" "$output" \
	"GPU 1 +gfx90a at $(address 1), route ${RIG_ROUTE/auto/queue}, gate probes"

use_library
like "the library is a sound gate too" "$(amdgpu-perf doctor)" "ok +queue gate +HSA_TOOLS_LIB has"
finds "no library" FAIL "queue gate" "lacks libamdgpu-perf-gate.so" "export HSA_TOOLS_LIB=$gate" \
	env -u HSA_TOOLS_LIB
finds "a library that is not there" FAIL "queue gate" "does not load: /old/" "HSA_TOOLS_LIB=$gate" \
	env HSA_TOOLS_LIB=/old/libamdgpu-perf-gate.so
finds "a library that is not first" warn "queue gate" "another tool is first" "HSA_TOOLS_LIB=$gate" \
	env HSA_TOOLS_LIB="other.so \"$gate\""
finds "a profiler that overrules it" warn "queue gate" ROCP_TOOL_LIBRARIES V1_TOOLS=1 \
	env -u HSA_TOOLS_ROCPROFILER_V1_TOOLS

level=$(<$paranoid)
echo 2 >$paranoid
like "without permission, perf gets EACCES" \
	"$(as_user perf stat -vv -e "$waves" true 2>&1)" 'failed, error -13'
finds "doctor says what to change" FAIL permissions "paranoid = 2" "paranoid=0.*CAP_PERFMON" as_user
refuses "and so does stat" 'paranoid = 2.*paranoid=0' as_user amdgpu-perf stat -e SQ_WAVES -- true
ok "CAP_PERFMON is a cure" as_user --inh-caps=+perfmon --ambient-caps=+perfmon amdgpu-perf doctor
echo 0 >$paranoid
ok "and so is the sysctl" as_user amdgpu-perf doctor
echo "$level" >$paranoid

start_client 1 closed 1
finds "a process that would be missed" warn "GPU 1" "kfd-client \(pid $client\)" "$cure"
counts -e amdgpu_sq_1/SQ_WAVES/ true >/dev/null
stop_client
finds "one that was missed" warn "GPU 1" "process $client \(kfd-client\) had" "$cure"

start_client 0 open 1
unlike "an open queue is no finding" "$(amdgpu-perf doctor)" "pid $client"
start_perf beside -e "$waves"
ok "nor is a run that is under way" amdgpu-perf doctor
run_client
stop_perf beside
is "which doctor does not disturb" "$(column 1 beside.csv) $(column 5 beside.csv)" "1 100.00"

gpu-ctl --gpu 0 foreign start
finds "another profiler" FAIL "GPU 0" "another profiler.*kfd-client \(pid $client\)" "stop it"
gpu-ctl clear
stop_client

gpu-ctl --gpu 1 all-ones
finds "registers that read as all ones" FAIL "GPU 1" nonsense "amdgpu itself cannot recover"
gpu-ctl clear

if [ "$RIG_ROUTE" != debugfs ]; then
	gpu-ctl --gpu 1 hang
	finds "a GPU that hangs" FAIL "GPU 1" "does not answer" "amdgpu itself cannot recover"
	gpu-ctl clear
fi
ok "all is well when the faults end" amdgpu-perf doctor

rig-daemon stop
finds "no daemon" FAIL daemon "serves 0 of 2" "systemctl start amdgpu-perfd"
rmmod amdgpu_perf
finds "no module" FAIL module "not loaded" "modprobe amdgpu_perf"
modprobe amdgpu_perf
finds "a module that has met no daemon" FAIL daemon "serves 0 of 2" "systemctl start amdgpu-perfd"
rig-daemon start

# This kernel's KFD stays locked after an unbind.
if [ "$RIG_KERNEL" = 6.12 ]; then
	unbind "$(address 1)"
	address 1 >/sys/bus/pci/drivers/amdgpu/bind
	rig-daemon wait
	finds "a driver that cannot recover" FAIL "GPU 1" /dev/kfd "cannot recover: reload amdgpu"
	eventually 60 rmmod amdgpu 2>/dev/null
	modprobe amdgpu
	open_nodes_to_users
	rig-daemon wait
	ok "reloading it is the cure" amdgpu-perf doctor
fi

finish
