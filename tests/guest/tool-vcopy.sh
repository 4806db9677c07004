#!/bin/bash
# SPDX-License-Identifier: GPL-2.0-only OR MIT
#
# FETCH_SIZE of an 8 MiB copy, as rocprof recorded it on real MI100, MI200 and MI300X.
#
# machines: mi200 mi100-mi300x
# machines-all: in-tree

# shellcheck source=tests/tool/guest.sh
. "$(dirname "$0")/../tool/guest.sh"

declare -A dumps=([gfx908]=MI100 [gfx90a]=MI200 [gfx942]=MI300X_A1)

for pmu in "$PMUS"/amdgpu_grbm_*; do
	gpu=${pmu##*_} chip=$(<"$pmu/identifier")
	[ "${dumps[$chip]-}" ] || continue
	dump=$CORPUS/workloads/vcopy-${dumps[$chip]}
	unset "dumps[$chip]"

	if [ -d "$dump" ]; then
		name=${dump##*/} load=(--replay "$dump")
	else
		skip "${dump##*/}" "there is no corpus"
		name="a made-up copy on $chip" load=(--copy 8M)
	fi
	size=$(values -g "$gpu" -M FETCH_SIZE -- gpu-load --gpu "$gpu" "${load[@]}")
	diag "$(<stat.json)"
	near "$name: FETCH_SIZE is 8192" "$size" 8192 1
	is "$name: in KiB, unscaled" "$(jq -c '[.unit, .coverage]' stat.json)" '["KiB",1]'
done
finish
