#!/bin/bash
# SPDX-License-Identifier: GPL-2.0-only OR MIT
#
# The ioctl gate, against a mock of the ioctl: which calls the daemon makes, and
# that it makes none on a driver that would deadlock.
#
# machines: mi200
# timeout: 600
# machines-all: mi200-debugfs

# shellcheck source=tests/daemon/lib.sh
. "$(dirname "$0")/../daemon/lib.sh"

mock=LD_PRELOAD=$libraries/profiler-mock.so
record=/run/profiler-mock
gpu0=$(address 0)
# KFD lists GPUs in the order in which they were bound.
node=$(grep -lx "location_id $((0x${gpu0:5:2} << 8 | 0x${gpu0:8:2} << 3))" \
	/sys/class/kfd/kfd/topology/nodes/*/properties)
id=$(<"${node%/*}/gpu_id")
lock="op=0 gpu=$id lock=1 enable=1" unlock="op=0 gpu=$id lock=0 enable=1"

# calls: those that have been made since the last time.
calls() {
	xargs <$record
	: >$record
}

has_unlocked() {
	grep -q lock=0 "$record"
}

rig-daemon restart "$mock" PROFILER_MOCK=mainline
like "the probes come before the ioctl" "$(amdgpu-perf doctor)" 'gate probes'
set_parameter gate never
: >$record
if grep -q ' update_queue_locked[.[:space:]]' /proc/kallsyms; then
	skip "auto leaves an unfixed driver alone" "this amdgpu has the fix"
else
	rig-daemon restart "$mock"
	start_client 0 open 9
	is "on an unfixed driver, auto counts" "$(counts -e "$waves" bash -c run_client)" 9
	stop_client
	rig-daemon stop
	like "by the library" "$(news)" "GPU 0, gfx90a, route [a-z]+, gate library"
	is "and never issues the ioctl" "$(calls)" ""
	refuses "nor can it be forced to" 'deadlocks; use --queue-gate=auto' \
		env "$mock" amdgpu-perfd --queue-gate=ioctl
	is "not even once" "$(calls)" ""
fi

for dialect in dkms mainline; do
	rig-daemon restart "$mock" PROFILER_MOCK=$dialect
	like "$dialect: with the fix, auto takes the ioctl" "$(amdgpu-perf doctor)" 'gate ioctl'
	counts -e amdgpu_grbm_0/GRBM_COUNT/ true >/dev/null
	is "$dialect: not for events without a gate" "$(calls)" ""
	start_perf held -e "$waves"
	is "$dialect: it locks before the command runs" "$(calls)" "$lock"
	stop_perf held
	is "$dialect: and unlocks at the last close" "$(calls)" "$unlock"
done

ok "applications then need no library" env -u HSA_TOOLS_LIB amdgpu-perf doctor
forget_log
counts -e "$waves" kfd-client "$gpu0" closed 9 >/dev/null
is "and none is reported as missed" "$(news)" ""

rig-daemon restart "$mock" PROFILER_MOCK=mainline
start_client 0 closed 9
forget_log
counts -e "$waves" bash -c run_client >/dev/null
stop_client
is "nor is one that was running before" "$(news)" ""

for signal in TERM KILL; do
	start_perf held -e "$waves"
	: >$record
	kill -$signal "$(rig-daemon pid)"
	ok "it unlocks when the daemon gets SIG$signal" eventually 60 has_unlocked
	stop_perf held
	rig-daemon wait
done

eventually 60 state_is 0 idle
: >$record
touch $record.busy
refuses "another profiler's lock keeps gated events from opening" 'another profiler' \
	amdgpu-perf stat -e SQ_WAVES -- true
unlike "and is left alone" "$(calls)" 'lock=0'
rm $record.busy
is "once it is free, they count" "$(counts -e "$waves" kfd-client "$gpu0" open 9)" 9

rig-daemon restart "$mock" PROFILER_MOCK=mainline --queue-gate=library
: >$record
is "--queue-gate=library counts" "$(counts -e "$waves" kfd-client "$gpu0" open 9)" 9
is "without the ioctl" "$(calls)" ""

set_parameter gate always
rig-daemon restart "$mock" PROFILER_MOCK=mainline --queue-gate=ioctl
counts -e "$waves" true >/dev/null
is "--queue-gate=ioctl takes the ioctl in place of the probes" "$(calls)" "$lock $unlock"
rig-daemon restart "$mock" PROFILER_MOCK=mainline --queue-gate=probes
set_parameter gate never
is "--queue-gate=probes never does" "$(counts -e "$waves" true)$(calls)" 0
set_parameter gate always

rig-daemon restart
rm $record

finish
