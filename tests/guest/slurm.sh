#!/bin/bash
# SPDX-License-Identifier: GPL-2.0-only OR MIT
#
# Slurm runs examples/slurm-job-counters, on whole GPUs and on partitions.
#
# machines-all: cluster cluster-cpx
# timeout: 900
# shellcheck disable=SC2016 # The commands are for inner shells.

# shellcheck source=tests/tool/guest.sh
. "$(dirname "$0")/../tool/guest.sh"
# shellcheck source=tests/lib/slurm.sh
. "$(dirname "$0")/../lib/slurm.sh"

recipe=$PWD/recipe results=/var/log/amdgpu-perf
printf '#!/bin/sh\nPATIENCE=300 exec %s\n' "$(command -v slurm-job-counters)" >recipe
chmod +x recipe

# Slurm sets ROCR_VISIBLE_DEVICES for the order of its gres.conf, which here is not the kernel's.
# job NAME DEVICE SCRIPT
job() {
	srun -J "$1" --gres=gpu:1 sh -c "echo \$SLURM_JOB_ID >$1.id; export ROCR_VISIBLE_DEVICES=$2; $3"
}

# totals NAME EVENT: "GPU:COUNT:COVERAGE", and whether others are named.
totals() {
	jq -r --arg name "$2" 'select(.name | test($name)) |
		"\(.gpu):\(.value):\(.coverage)\(if .others then ":shared" else "" end)"' \
		"$results/$(<"$1.id")".*.json
}

# two_jobs DEVICE LOAD DEVICE LOAD: the second comes and goes while the first runs.
two_jobs() {
	rm -f first.* second.*
	job first "$1" "gpu-load $2 && : >first.done && until [ -e second.done ]; do sleep 0.2; done" &
	eventually 400 test -e first.done
	job second "$3" "gpu-load $4"
	: >second.done
	wait $!
	eventually 100 slurm_is_idle
}

if [ "$(<"$PMUS/amdgpu_grbm_0/identifier")" = gfx90a ]; then
	start_slurm "$(echo /dev/dri/renderD{131,129,128,130})" \
		Prolog="$recipe" Epilog="$recipe" || exit
	two_jobs 3 "--gpu 3 TCC:17=5" 1 "--gpu 1 TCC:17=7"
	is "two jobs at once each get their own GPU's total" \
		"$(totals first ^TCC_HIT) $(totals second ^TCC_HIT)" '3:160:1 1:224:1'
	srun true
else
	start_slurm "$(echo /dev/dri/renderD{130,133,136})" \
		Prolog="$recipe" Epilog="$recipe" PrologFlags=RunInJob || exit
	two_jobs 2 TCC:17=5 5 TCC:17=7
	is "jobs on partitions get their own partition's count, also with RunInJob" \
		"$(totals first /TCC_HIT) $(totals second /TCC_HIT)" '0:80:1 0:112:1'
	is "the whole GPU's names the other job, if that was there meanwhile" \
		"$(totals first ^TCC_HIT) $(totals second ^TCC_HIT)" '0:192:1:shared 0:112:1'
	like "and a note says which partition was the job's" "$(cat $results/*.log)" \
		'^amdgpu-perf: GPU 0: the command had partition 2 of 8 to itself[^:]*$'
	rm $results/*.log
fi
ok "the node is not drained" eventually 100 slurm_is_idle
is "only the results are left" \
	"$(find $results /run/slurm-job-counters -mindepth 1 -printf '%f\n' | sort | xargs)" \
	"$(<first.id).$HOSTNAME.json $(<second.id).$HOSTNAME.json"

stop_slurm
rm -r $results
finish
