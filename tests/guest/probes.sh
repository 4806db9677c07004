#!/bin/bash
# SPDX-License-Identifier: GPL-2.0-only OR MIT
#
# The probes follow their parameters and amdgpu's reloads. Whatever they do not open or
# do not see gives a mark and a line from doctor, never a zero.
#
# machines: faults
# machines-all: faults-debug faults-6.12
# timeout: 900

# shellcheck source=tests/daemon/lib.sh
. "$(dirname "$0")/../daemon/lib.sh"

gpu0=$(address 0)
switch=/sys/kernel/debug/kprobes/enabled
again='start it again'

# A client that leaves its queue as KFD, or the probes, made it.
brief() {
	echo "$(counts -e "$waves" kfd-client "$gpu0" closed 9) $(coverage)"
}

running() {
	echo "$(counts -e "$waves" bash -c run_client) $(coverage)"
}

exact='9 100.00' absent='<not counted> 0.00'

is "a brief queue is counted" "$(brief)" "$exact"
is "a process that makes no queue leaves no doubt" \
	"$(counts -e "$waves" sh -c ': <>/dev/kfd; sleep 1') $(coverage)" "0 100.00"
mkdir node
is "nor does a container with its own /dev/kfd" "$(counts -e "$waves" unshare -mpf sh -c "
	mount -t tmpfs -o dev none node && cp -a /dev/kfd node && mount --bind node/kfd /dev/kfd &&
	kfd-client $gpu0 closed 9") $(coverage)" "$exact"

eventually 60 no_workers
idle() {
	gpu-ctl stats
	grep ctxt_switches "/proc/$(rig-daemon pid)/status"
}
sleep 1
before=$(idle)
kfd-client "$gpu0" closed 9
is "with no event open, a queue touches no counter and does not wake the daemon" "$(idle)" "$before"

set_parameter gate counting
is "gate=counting opens the queues of a counted command" "$(brief)" "$exact"
start_client 0 closed 9
is "but not those of an earlier job" "$(running)" "$absent"
like "which doctor names" "$(amdgpu-perf doctor)" "kfd-client \(pid $client\).*$again"
stop_client
set_parameter gate never
like "with gate=never, amdgpu-perf gives its command the library" \
	"$(amdgpu-perf stat -e SQ_WAVES -- printenv HSA_TOOLS_LIB 2>&1)" libamdgpu-perf-gate.so
is "gate=never opens none" "$(brief)" "$absent"
refuses "and doctor asks for the library" 'lacks libamdgpu-perf-gate.so' amdgpu-perf doctor
refuses "another value is refused" 'Invalid argument' set_parameter gate sometimes
set_parameter gate always

set_parameter probes 0
is "probes=0 gives no zero" "$(brief)" "$absent"
like "doctor says so" "$(amdgpu-perf doctor)" 'warn +probes +they are turned off'
start_client 0 closed 9
set_parameter probes 1
is "a queue that is older than the probes is found" "$(running)" "$absent"
stop_client
is "they work again" "$(brief)" "$exact"

echo 0 >$switch
is "with kprobes switched off there is no zero" "$(brief)" "$absent"
refuses "doctor says so" 'FAIL +probes +kprobes are switched off' amdgpu-perf doctor
echo 1 >$switch
echo 0 >$switch
start_client 0 closed 9
echo 1 >$switch
is "nor for a job that began while they were" "$(running)" "$absent"
stop_client
# The daemon looks only before and after, when all is well.
is "nor for one that also ended" "$(counts -e "$waves" bash -c "
	kill -STOP $(rig-daemon pid); echo 0 >$switch
	kfd-client $gpu0 closed 9
	echo 1 >$switch; kill -CONT $(rig-daemon pid)")" '<not counted>'
is "switched on, they work again" "$(brief)" "$exact"

rig-daemon stop
start_client 0 closed 9
rig-daemon start
is "a job that began without the daemon is counted" "$(running)" "$exact"
stop_client

eventually 60 no_workers
ok "amdgpu unloads under the probes" eventually 60 rmmod amdgpu
is "which wait for it" "$(<"$parameters/probe_state")" waiting
rig-daemon stop
eventually 30 rmmod amdgpu_perf
modprobe amdgpu_perf
modprobe amdgpu
open_nodes_to_users
rig-daemon start
is "amdgpu may be loaded after the module" "$(brief)" "$exact"
eventually 60 no_workers
eventually 60 rmmod amdgpu
modprobe amdgpu
open_nodes_to_users
eventually 120 state_is 0 idle
rig-daemon wait
is "or be reloaded" "$(brief)" "$exact"

finish
