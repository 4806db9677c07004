#!/bin/bash
# SPDX-License-Identifier: GPL-2.0-only OR MIT
#
# amdgpu-perf selftest passes on a GPU that counts right, and leaves a report that can be sent.
#
# machines: mi200
# timeout: 600
# machines-all: mi200-debugfs mi200-6.12 mi200-6.1 mi200-lockdown in-tree

# shellcheck source=tests/daemon/lib.sh
. "$(dirname "$0")/../daemon/lib.sh"

paranoid=/proc/sys/kernel/perf_event_paranoid
# The results that are not "ok", in the table's order.
unsettled=(debugfs=n/a no-mirror=partly exact=partly own-index=unknown high-half=unknown
	one-latch=unknown all-bits=unknown narrow-empty=n/a library-loads=unknown ungated=partly
	gated=partly job-vmids=n/a desktop-waves=unknown desktop-l2=unknown)
[ "$RIG_ROUTE" != debugfs ] || unsettled[0]=gpu-clock=n/a
[ "$RIG_ROUTE" != ring ] || unsettled=("${unsettled[@]::8}" probes-open=n/a "${unsettled[@]:8}")

output=$(env -u HSA_TOOLS_LIB amdgpu-perf selftest)
is "it passes, and names its file" "$? $(tail -n 2 <<<"$output")" \
	"0 GPUs: 2 passed, 0 failed, 0 skipped"$'\n'"The report to send is ./amdgpu-perf-selftest-1.txt"
diag "$output"
report=$(<amdgpu-perf-selftest-1.txt)
is "the file has what was printed" "$(grep -v '^  data ' <<<"$report")" "${output%$'\n'*}"
like "and the raw counts" "$report" 'data +SQ_WAVES 100003 0 0 0 3 0 100003 200007 300011'
is "each GPU settles what it can" "$(awk '/^Assumption/, /^$/ { print $1, $2, $3 }' <<<"$output" |
	sed '1d; / ok ok$/d' | xargs)" "$(sed -E 's/([^ ]*)=([^ ]*)/\1 \2 \2/g' <<<"${unsettled[*]}")"
like "the waves are counted" "$output" 'ok +exact: SQ: SQ_WAVES is 100003 for 100003 waves'
like "so are those of a held dispatch" "$output" 'ok +dispatch-waves: SQ_WAVES is 3027 for 3027 waves'
like "the empty window is timed" "$output" 'empty window takes [0-9.]+ ms; kernels under [0-9.]+ ms'
like "and the loads" "$output" 'ok +exact: TCP: TCP_TOTAL_READ is 6400192 for 100003 waves'
like "every instance of every block is seen" "$output" \
	'ok +units-count: GRBM, CPC, CPF, SPI, SQ, TA, TD, TCP, TCC, TCA'

# The ring route has neither a census nor probes.
if [ "$RIG_ROUTE" != ring ]; then
	is "the census has no complaint" "$(news)" ""

	set_parameter gate never
	like "without the probes, the gate is noted, in a second file" "$(amdgpu-perf selftest --gpu 0)" \
		'n/a +probes-open: they are not the gate; SQ_WAVES is 0 on a new queue.*1 passed.*selftest-2.txt'
	is "and the census still has no complaint" "$(news)" ""
	set_parameter gate always
fi

gpu-ctl --gpu 0 miscount
refuses "one bad GPU fails the run" 'GPU 0:.*FAIL.*GPU 1:.*1 passed, 1 failed' amdgpu-perf selftest
gpu-ctl clear

start_client 0 open 1
gpu-ctl --gpu 0 foreign start
refuses "another profiler is named" 'another profiler.*kfd-client' amdgpu-perf selftest --gpu 0 -o report
like "the report has the failure" "$(<report)" 'FAIL +one-profiler: cannot open events'
unlike "but no process" "$(<report)" "kfd-client|\<$client\>"
gpu-ctl clear
stop_client

# The host is given a name that is in the kernel's release, as after a build at home,
# unless that release is only a number.
level=$(<$paranoid) host=$(uname -n) release=$(uname -r)
name=${release##*[-+.]}
[[ $name = *[a-z]* ]] || name=kitchen
echo 0 >$paranoid
echo "$name" >/proc/sys/kernel/hostname
output=$(as_user amdgpu-perf selftest --gpu 0)
is "a user who may count can run it" $? 0
file=${output##* }
is "where it cannot write, the file goes elsewhere" "${file%/*}" /tmp
unlike "it names no host and no user" "$(<"$file")" "$name|user|root|/home"
rm "$file"
echo "$host" >/proc/sys/kernel/hostname
refuses "one without the GPU's group is told" 'group that owns /dev/kfd' \
	setpriv --reuid=nobody --regid=nogroup --clear-groups amdgpu-perf selftest --gpu 0
echo 2 >$paranoid
refuses "so is one who may not count" 'perf_event_paranoid=0' as_user amdgpu-perf selftest --gpu 0
echo "$level" >$paranoid
rm /tmp/amdgpu-perf-selftest-*.txt

refuses "a GPU that is not there" 'there is no GPU 7' amdgpu-perf selftest --gpu 7
refuses "a GPU that is no number" "not '-1'" amdgpu-perf selftest --gpu=-1
refuses "a report that cannot be made" 'No such file' amdgpu-perf selftest -o no/report
refuses "or not written" 'cannot write to /dev/full' amdgpu-perf selftest --gpu 0 -o /dev/full

finish
