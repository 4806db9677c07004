#!/bin/bash
# SPDX-License-Identifier: GPL-2.0-only OR MIT
#
# The recipes of Documentation/admin-guide/recipes.rst, with the files of examples/.
#
# machines: mi200
# machines-all: mi200-6.12 mi200-6.1 mi200-no-task-work in-tree

# shellcheck source=tests/tool/guest.sh
. "$(dirname "$0")/../tool/guest.sh"
# shellcheck source=tests/daemon/lib.sh
. "$(dirname "$0")/../daemon/lib.sh"

declare n outside

start_feeder 0
start_feeder 1
roll n outside
inside="bash -c 'feed 0 TCC:17=$n TCC:19=1'" around="bash -c 'feed 0 TCC:17=$outside'"
# dash would drop the exported function.
declare -f feed >functions
export BASH_ENV=$PWD/functions

# slurm prolog|epilog JOB GPUS: as slurmd runs it, with little environment, until its output ends.
slurm() {
	env -i SLURM_SCRIPT_CONTEXT="$1_slurmd" SLURM_JOB_ID="$2" SLURM_JOB_GPUS="$3" \
		SLURMD_NODENAME=node RESULTS="$PWD/results" STATE="$PWD/state" \
		"$(command -v slurm-job-counters)" 2>&1 | cat
	echo "${PIPESTATUS[0]}"
}

# job_total JOB: its hits, as "GPU:COUNT:COVERAGE".
job_total() {
	jq -r 'select(.name == "TCC_HIT") | "\(.gpu):\(.value):\(.coverage)"' "results/$1.node.json"
}

feed 0 "TCC:17=$outside"
# Without slurmd, the script takes the GPUs in the same order as the runtime.
statuses=$(slurm prolog 41 "$(runtime_index 0)" && slurm prolog 42 "$(runtime_index 1)")
feed 0 "TCC:17=$n"
feed 1 TCC:17=1
statuses+=$(slurm epilog 41 0)
feed 0 "TCC:17=$outside"
feed 1 TCC:17=2
statuses+=$(slurm epilog 42 '')
is "Slurm: two jobs on a node each get their own GPU's total, even if the epilog is not told it" "$(job_total 41) $(job_total 42)" \
	"0:$((32 * n)):1 1:96:1"
statuses+=$(slurm prolog 43 7 && slurm epilog 43 7 && slurm prolog 44 '' && slurm epilog 44 '')
like "Slurm: a job whose GPU cannot be counted leaves the cause" "$(cat results/43.node.log)" 'no GPU 7'
is "Slurm: the scripts succeed in silence" "${statuses//$'\n'/}" 00000000
is "Slurm: and leave only results" "$(find state results -mindepth 1 -printf '%f\n' | sort | xargs)" \
	'41.node.json 42.node.json 43.node.log'

read -r faults hits < <(counts -a -e page-faults,amdgpu_tcc/TCC_HIT/ -- sh -c "$inside")
is "CPU and GPU events in one perf stat" "$((faults > 0)) $hits" "1 $((32 * n))"
is "or in two, one inside the other" \
	"$(counts -e amdgpu_tcc/TCC_HIT/ -- perf stat -o cpu -e page-faults -- sh -c "$inside")" \
	$((32 * n))

perf stat record -o - -a -e amdgpu_tcc_0/TCC_HIT/ -- sh -c "echo hello; $inside" >stat.data 2>/dev/null
like "perf stat record and report" "$(perf stat report -i - <stat.data 2>&1)" \
	" $((32 * n)) +amdgpu_tcc_0/TCC_HIT/"

like "a region, with perf's control FIFOs" \
	"$(perf-control-region amdgpu_tcc_0/TCC_HIT/ "$around" "$inside" "$around" 2>&1)" \
	" $((32 * n)) +amdgpu_tcc_0/TCC_HIT/ *"$'\n'
is "a region, with libperf" "$(count-region "$around" "$inside" "$around" 2>&1)" \
	"$((32 * n)) L2 hits, counted for 100% of the region"
is "a region, with PAPI" \
	"$(LD_LIBRARY_PATH=/usr/local/lib count-region-papi "$around" "$inside" "$around" 2>&1)" \
	"$((32 * n)) L2 hits, 32 misses"

stop_feeders
finish
