#!/bin/bash
# SPDX-License-Identifier: GPL-2.0-only OR MIT
#
# With the library as the gate, a closed queue never gives a silent zero, and the
# library opens queues whatever else is in HSA_TOOLS_LIB.
#
# machines: mi200
# timeout: 600
# machines-all: mi200-debugfs mi200-6.12 mi200-6.1

# shellcheck source=tests/daemon/lib.sh
. "$(dirname "$0")/../daemon/lib.sh"

use_library
gpu0=$(address 0)
load=(gpu-load TCC:17=10 SQ:4=5 GRBM:0=77)
events=amdgpu_tcc_0/TCC_HIT/,$waves,amdgpu_grbm_0/GRBM_COUNT/

is "without the library, only GRBM counts" \
	"$(unset HSA_TOOLS_LIB && counts -e "$events" "${load[@]}")" "<not counted> <not counted> 77"
like "the log names the process and the cure" "$(news)" "process [0-9]+ \(gpu-load\) had .*$cure"

forget_log
is "with it, all do" "$(counts -e "$events" "${load[@]}")" "320 40 77"
is "and nothing is logged" "$(news)" ""

is "half a second of closed work is not counted" \
	"$(counts -e "$waves" env -u HSA_TOOLS_LIB gpu-load --seconds 0.5 SQ:4=5)" "<not counted>"
is "nor is the sum of all GPUs, though one is idle" \
	"$(counts -e amdgpu_sq/SQ_WAVES/ kfd-client "$gpu0" closed 9)" "<not counted>"

# unseen COMMAND...: the daemon cannot look until KFD has forgotten it.
# shellcheck disable=SC2317 # perf runs it.
unseen() {
	kill -STOP "$(rig-daemon pid)"
	"$@" &
	wait
	while [ -e /sys/class/kfd/kfd/proc/$! ]; do sleep 0.05; done
	kill -CONT "$(rig-daemon pid)"
}
export -f unseen

forget_log
is "a closed queue that only the probes saw gives no zero" \
	"$(counts -e "$waves" bash -c "unseen kfd-client $gpu0 closed 9")" "<not counted>"
like "and is reported by name" "$(news)" "process [0-9]+ \(kfd-client\) had .*$cure"

set_parameter probes 0
forget_log
is "without probes, nor does one that the daemon never saw" \
	"$(counts -e "$waves" bash -c "unseen kfd-client $gpu0 closed 9")" "<not counted>"
like "and it is reported" "$(news)" "process [0-9]+ .* may have had .*$cure"
is "the library still counts exactly" \
	"$(counts -e "$events" "${load[@]}") $(coverage)" "320 40 77 100.00 100.00 100.00"
set_parameter probes 1

forget_log
is "a GPU without work counts zero" "$(counts -e "$waves" true) $(coverage)" "0 100.00"
is "a brief open queue is exact" \
	"$(counts -e "$waves" kfd-client "$gpu0" open 9) $(coverage)" "9 100.00"
is "and neither is reported" "$(news)" ""

start_client 0 closed 1000
is "a closed queue from before the run is found" \
	"$(counts -e "$waves" bash -c run_client)" "<not counted>"
forget_log
is "beside it, an open one is not passed off as the whole" \
	"$(counts -e "$waves" bash -c "run_client; kfd-client $gpu0 open 9")" "<not counted>"
like "and the log names the closed one" "$(news)" "process $client \(kfd-client\) had .*$cure"
like "as does stat" "$(amdgpu-perf stat -e SQ_WAVES -- kfd-client "$gpu0" open 9 2>&1)" \
	"process $client \(kfd-client\) had .*$cure"
like "which shows the open one's part, unscaled" \
	"$(amdgpu-perf stat --json -g 0 -e SQ_WAVES -- kfd-client "$gpu0" open 9 2>&1)" \
	'"value": ?9[,.].*"missed": ?"kfd-client'
is "it does not touch an open queue of another GPU" \
	"$(counts -e amdgpu_sq_1/SQ_WAVES/ kfd-client "$(address 1)" open 9) $(coverage)" "9 100.00"
stop_client

start_client 0 open 11
use_library
is "an open queue from before the daemon is exact" \
	"$(counts -e "$waves" bash -c run_client) $(coverage)" "11 100.00"
stop_client

start_perf turns -e "$waves"
start_client 0 closed 1000
cat "$PMUS"/amdgpu_sq_0/sync{,} >/dev/null
stop_client
cat "$PMUS/amdgpu_sq_0/sync" >/dev/null
kfd-client "$gpu0" open 9
stop_perf turns
like "a closed queue and then an open one: marked as scaled" "$(column 5 turns.csv)" '^[0-9]?[0-9]\.'
counts -e "$waves" sh -c "kfd-client $gpu0 closed 1000; kfd-client $gpu0 open 9" >/dev/null
like "however brief the closed one was" "$(coverage)" '^[0-9]?[0-9]\.'
is "stat gives its command the library" "$(unset HSA_TOOLS_LIB HSA_TOOLS_ROCPROFILER_V1_TOOLS &&
	amdgpu-perf stat -o /dev/null -e SQ_WAVES -- printenv HSA_TOOLS_{LIB,ROCPROFILER_V1_TOOLS} |
	xargs)" "$gate 1"

# beside LIST: the count with that HSA_TOOLS_LIB. What the tools print is in tools.log.
beside() {
	forget_log
	result=$(counts -e "$waves" env HSA_TOOLS_LIB="$1" gpu-load SQ:4=5 2>tools.log)
}
other=$libraries/other-tool.so

beside "$gate $other"
is "before another tool, the library opens queues" "$result$(news)" 40
like "and that tool keeps its hooks" "$(<tools.log)" 'notifier taken.*other tool: a queue'

beside "$other $gate"
like "after another tool, the runtime's own queues leave a mark" "$(coverage)" '^[0-9]?[0-9]\.'
like "though it opens the application's queues" "$(amdgpu-perf stat --json -g 0 -e SQ_WAVES -- \
	env HSA_TOOLS_LIB="$other $gate" gpu-load SQ:4=5 2>&1)" '"value": ?40[,.]'
like "that tool keeps its hooks" "$(<tools.log)" 'notifier taken.*other tool: a queue'
like "and the runtime's own queues are reported" "$(news)" "\(gpu-load\) had .*$cure"

beside "/no/such/tool.so $gate $gate"
is "a missing tool and a second mention do no harm" "$result$(news)" 40

rig-daemon stop
ok "an application needs no daemon" gpu-load SQ:4=5
rig-daemon start

finish
