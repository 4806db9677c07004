#!/bin/bash
# SPDX-License-Identifier: GPL-2.0-only OR MIT
#
# amdgpu-perf selftest passes on a GPU that counts right, and only there.
#
# machines: mi200
# timeout: 600
# machines-all: mi200-debugfs mi200-6.12 mi200-6.1 mi200-lockdown

# shellcheck source=tests/daemon/lib.sh
. "$(dirname "$0")/../daemon/lib.sh"

paranoid=/proc/sys/kernel/perf_event_paranoid

forget_log
output=$(env -u HSA_TOOLS_LIB amdgpu-perf selftest -o report)
is "it passes" "$? $(tail -n 1 report)" "0 GPUs: 2 passed, 0 failed, 0 skipped"
is "the saved report is the printed one" "$(<report)" "$output"
is "each GPU gets every check" "$(grep -c '^  ok ' report)" 26
like "the waves are counted" "$output" 'ok +SQ_WAVES is 100003 for 100003 waves'
like "the probes have opened its queue" "$output" 'before it opens its queue: 100003 of 100003 waves'
is "the census has no complaint" "$(news)" ""

set_parameter gate never
like "without them, the gate is noted" "$(amdgpu-perf selftest --gpu 0)" \
	'before it opens its queue: 0 of 100003 waves, 0 L2.*1 passed'
is "and the census still has no complaint" "$(news)" ""
set_parameter gate always

for fault in '' SQ TCC GRBM; do
	# shellcheck disable=SC2086 # It may be empty.
	gpu-ctl --gpu 1 miscount $fault
	refuses "it fails when ${fault:-every block} miscounts" "FAIL +[^:]*${fault}_.*0 passed, 1 failed" \
		amdgpu-perf selftest --gpu 1
	gpu-ctl clear
done

gpu-ctl --gpu 0 miscount
refuses "one bad GPU fails the run" 'GPU 0:.*FAIL.*GPU 1:.*1 passed, 1 failed' amdgpu-perf selftest
gpu-ctl clear

start_client 0 open 1
gpu-ctl --gpu 0 foreign start
refuses "another profiler is named" 'another profiler.*kfd-client' amdgpu-perf selftest --gpu 0 -o report
like "the report has the failure" "$(<report)" 'FAIL +cannot open events'
unlike "but no process" "$(<report)" "kfd-client|\<$client\>"
gpu-ctl clear
stop_client

# The host is given a name that is in the kernel's release, as after a build at home.
level=$(<$paranoid) host=$(uname -n) release=$(uname -r)
name=${release##*[-+.]}
echo 0 >$paranoid
echo "$name" >/proc/sys/kernel/hostname
output=$(as_user amdgpu-perf selftest --gpu 0)
is "a user who may count can run it" $? 0
unlike "its report names no host and no user" "$output" "$name|user|root|/home"
echo "$host" >/proc/sys/kernel/hostname
refuses "one without the GPU's group is told" 'group that owns /dev/kfd' \
	setpriv --reuid=nobody --regid=nogroup --clear-groups amdgpu-perf selftest --gpu 0
echo 2 >$paranoid
refuses "so is one who may not count" 'perf_event_paranoid=0' as_user amdgpu-perf selftest --gpu 0
echo "$level" >$paranoid

refuses "a GPU that is not there" 'there is no GPU 7' amdgpu-perf selftest --gpu 7
refuses "a GPU that is no number" "not '-1'" amdgpu-perf selftest --gpu=-1
refuses "a report that cannot be made" 'No such file' amdgpu-perf selftest -o no/report
refuses "or not written" 'cannot write to /dev/full' amdgpu-perf selftest --gpu 0 -o /dev/full

finish
