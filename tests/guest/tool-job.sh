#!/bin/bash
# SPDX-License-Identifier: GPL-2.0-only OR MIT
#
# Whose work it is: a job beside a neighbour, and processes that are brief or orphaned.
#
# machines: mi200
# machines-all: mi200-6.1 vega-oldest
# shellcheck disable=SC2016 # The commands are for inner shells.

# shellcheck source=tests/daemon/lib.sh
. "$(dirname "$0")/../daemon/lib.sh"
# shellcheck source=tests/lib/chips.sh
. "$(dirname "$0")/../lib/chips.sh"

use_l2
gpu0=$(address 0) gpu1=$(address 1)
export gpu0 gpu1
mkfifo go gone

# marks ARGUMENT...: each value's GPU and others, on one line.
marks() {
	amdgpu-perf stat --json -o stat.json -e SQ_WAVES "$@" >&2
	sed -E 's/, "census".*//; s/.*"gpu": ([0-9]+), "coverage": [0-9.]+(.*, "others": "(.*)")?.*/\1:\3/' \
		stat.json | paste -sd ' '
}

start_feeder 1
table=$(ROCR_VISIBLE_DEVICES=$(runtime_index 0) amdgpu-perf stat -M L2CacheHit -- \
	bash -c "feed 1 $MISS=1000000 && gpu-load $HIT=90 $MISS=10" 2>&1)
diag "$table"
like "the job's line has its own hit rate" "$table" $' 0 +L2CacheHit +90 +% +100%\n'
like "and the neighbour's GPU names it" "$table" \
	" 1 +L2CacheHit +0 +% +100%; may hold the work of gpu-load \\(pid ${feeders[0]}\\)"
stop_feeders

is "-g job finds a brief child" "$(marks -g job -- sh -c 'kfd-client $gpu1 open 5; true')" 1:
like "and its waves" "$(<stat.json)" '"value": 5,.*"used": true, "complete": true'

# The child's parent is gone before the child has a queue.
is "and an orphan" "$(marks -g job -- sh -c '
	( (read -r _ <go; kfd-client $gpu0 open 5; echo >gone) & ); echo >go; read -r _ <gone')" 0:

{ read -r <go && exec kfd-client "$gpu0" open 7; } 3>gone &
like "a brief neighbour is named" "$(marks -- sh -c '{ echo >go; cat; } <gone')" \
	"^0:kfd-client \\(pid $!\\) 1:\$"
wait

# The daemon gets to look only when the process and its parent are both gone.
daemon=$(rig-daemon pid)
is "a child that the daemon never saw alive" "$(marks -g job -- sh -c "
	kill -STOP $daemon; sh -c 'kfd-client $gpu1 open 5; true'; kill -CONT $daemon")" 1:

like "-g job says if the command used no GPU" "$(amdgpu-perf stat -g job -e SQ_WAVES true 2>&1)" \
	'^amdgpu-perf: -g job: the command used no GPU'

job=cgroups/slurmstepd.scope/job_812
mkdir cgroups && mount -t cgroup2 none cgroups && mkdir -p $job
start_client 1 open 1
echo "$client" >$job/cgroup.procs
is "export labels the GPU of a Slurm job" \
	"$(amdgpu-perf export --influx --slurm-jobs --count 1 -I 10 -e SQ_WAVES |
		sed -nE 's/^amdgpu_perf_up.*gpu=(.).*slurm_job=([^,]*).*/\1 \2/p' | sort -u)" '1 812'
stop_client
rmdir $job ${job%/*}
umount cgroups

# Without probes, the daemon has only sysfs and /proc, and needs time to look.
if [ "${TEST_ALL-}" ]; then
	set_parameter probes 0
	rig-daemon restart --queue-gate=library
	start_client 1 open 1
	like "without probes, the job and its neighbour are told apart" \
		"$(marks -- sh -c 'sleep 3 | kfd-client $gpu0 open 5 stay')" "^0: 1:kfd-client \\(pid $client\\)\$"
	like "and the job's GPU is known" "$(head -1 stat.json)" '"value": 5,.*"used": true'
	stop_client
	is "a child that came and went unseen is never taken for none" "$(marks -g job -- sh -c "
		kill -STOP $(rig-daemon pid); kfd-client $gpu1 open 5; kill -CONT $(rig-daemon pid)" |
		grep -c '1:..*')" 1
	set_parameter probes 1
	rig-daemon restart
fi

finish
