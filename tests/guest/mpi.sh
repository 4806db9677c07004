#!/bin/bash
# SPDX-License-Identifier: GPL-2.0-only OR MIT
#
# Four ranks under MPICH's launcher, on four GPUs and on two.
#
# machines-all: cluster
# options: --hip
# timeout: 900
# shellcheck disable=SC2016 # The commands are for inner shells.

# shellcheck source=tests/tool/guest.sh
. "$(dirname "$0")/../tool/guest.sh"

# Rank N has N + 1 hits and 10 misses in each of the 32 channels. Each round of ranks begins
# while the one before has its queues, and goes on until that one's command has ended.
cat >app <<-'EOF'
	#!/bin/bash -e
	gpu=$((PMI_RANK % GPUS))
	until [ "$PMI_RANK" -lt "$GPUS" ] || [ -e "begun$((PMI_RANK - GPUS))" ]; do sleep 0.1; done
	coproc load { ROCR_VISIBLE_DEVICES=$gpu gpu-load --gpu $gpu --stdin; }
	read -r -u "${load[0]}" && : >"begun$PMI_RANK"
	until [ $((PMI_RANK + GPUS)) -ge 4 ] || [ -e "begun$((PMI_RANK + GPUS))" ]; do sleep 0.1; done
	until [ "$PMI_RANK" -lt "$GPUS" ] || [ -e "ended$((PMI_RANK - GPUS))" ]; do sleep 0.1; done
	[ "$PMI_RANK" -lt "$GPUS" ] || sleep 0.5
	echo "TCC:17=$((PMI_RANK + 1)) TCC:19=10" >&"${load[1]}"
	read -r -u "${load[0]}"
	input=${load[1]} && exec {input}>&-
	wait
	: >"ended$PMI_RANK"
EOF
chmod +x app

# launch GPUS COMMAND...
launch() {
	rm -rf job begun? ended? && mkdir job
	GPUS=$1 timeout 400 mpiexec -n 4 "${@:2}" </dev/null >&2
}

# figures SCOPE NAME [OPTION...]: with any mark.
figures() {
	amdgpu-perf report --from job --json -M "$2" "${@:3}" | jq -r --arg scope "$1" --arg name "$2" '
		select(.scope == $scope and .name == $name and .column == "Total") |
		.value, (.coverage | select(. != 1)), (.reason, .missed, .doubt, .others | values)' |
		paste -sd ' '
}

launch 4 amdgpu-perf stat -g job -M L2CacheHit --json -o 'job/rank%q{PMI_RANK}.%h.%p.json' ./app
diag "$(amdgpu-perf report --from job -e TCC_HIT -M L2CacheHit 2>&1)"
is "on four GPUs, each rank has its own count" "$(figures rank TCC_HIT)" '32 64 96 128'
is "and its own line of JSON" "$(jq -c '[.gpu, .coverage, .others]' job/* | xargs)" \
	'[0,1,null] [1,1,null] [2,1,null] [3,1,null]'
is "so has each GPU" "$(figures gpu TCC_HIT)" '32 64 96 128'
is "the job has their sum" "$(figures job TCC_HIT) $(figures job L2CacheHit)" '320 20'

launch 2 sh -c 'amdgpu-perf stat -g job -M L2CacheHit -o /dev/null --save "job/%q{PMI_RANK}" ./app; true'
diag "$(amdgpu-perf report --from job -e TCC_HIT -M L2CacheHit 2>&1)"
is "on two GPUs, each GPU is exact" "$(figures gpu TCC_HIT)" '128 192'
is "and so is the job" "$(figures job TCC_HIT) $(figures job L2CacheHit)" '320 20'
like "a rank's own count names its sibling" "$(figures rank TCC_HIT)" \
	'^([0-9]+ gpu-load \(pid [0-9]+\) ?){4}$'

launch 4 sh -c 'ROCR_VISIBLE_DEVICES=$PMI_RANK exec amdgpu-perf record -g $PMI_RANK -e SQ_WAVES \
	-o "job/%q{PMI_RANK}" test-dispatches copy=$((PMI_RANK + 1)) >launches$PMI_RANK'
is "recorded ranks add up by kernel" "$(figures job SQ_WAVES --by kernel --kernel copy)" \
	"$(awk '$3 == "copy" { waves += $5 } END { print waves ? waves : "no launch" }' launches?)"

finish
