#!/bin/bash
# SPDX-License-Identifier: GPL-2.0-only OR MIT
#
# With no library and no variable, stock perf counts every application exactly.
#
# machines: mi200 mi200-6.12 mi200-6.1 mi200-lockdown mi100-mi300x rdna3
# machines-all: mi200-debugfs mi300x-cpx mi350 polaris vega rdna2-rdna4
# timeout: 600

# shellcheck source=tests/daemon/lib.sh
. "$(dirname "$0")/../daemon/lib.sh"

declare n
is "the guest sets no variable" "$(printenv | grep ^HSA_)" ''

# is_exact NAME COMMAND...: the command runs n waves on each engine of the GPU.
is_exact() {
	is "$chip: $1" "$(counts -e "amdgpu_sq_$gpu/SQ_WAVES/" -- "${@:2}") $(coverage)" \
		"$((n * engines)) 100.00"
}

for pmu in "$PMUS"/amdgpu_sq_*; do
	gpu=${pmu##*_} chip=$(<"$pmu/identifier") engines=$(<"$pmu/caps/instances")
	[[ " ${tried:-} " != *" $chip "* ]] || continue
	tried+=" $chip"
	like "$chip: the probes are its gate" "$(<"/run/amdgpu-perf/$(address "$gpu")")" 'gate probes'

	n=$((RANDOM + 1))
	load=("$(type -P gpu-load)" --gpu "$gpu" "SQ:4=$n")
	is_exact "an application" "${load[@]}"
	is_exact "with an empty environment" env -i "${load[@]}"
	is_exact "as another user" setpriv --reuid=user --regid=user --init-groups "${load[@]}"
	is_exact "in new PID and mount namespaces" unshare --pid --fork --mount-proc "${load[@]}"
	start_feeder "$gpu"
	is_exact "a job that was running before perf" bash -c "feed $gpu SQ:4=$n"
	stop_feeders
done

finish
