# SPDX-License-Identifier: GPL-2.0-only OR MIT
# shellcheck shell=bash
#
# A sysfs of the test's own for amdgpu-perf, in a scratch folder $tmp, with
# fake-perf.so behind it. The type of a PMU is 100 * (GPU + 1) plus its place in
# the list below: on GPU 0, GRBM is 100, SQ 104 and TCC 108.

tmp=$(mktemp -d)
trap 'rm -rf "$tmp"' EXIT
export SYSFS_PATH=$tmp/sys AMDGPU_PERF_STATUS_DIR=$tmp/status
tool=$PWD/build/bin/amdgpu-perf
fake_perf=$PWD/build/tests/tool/fake-perf.so

# fake_gpu NUMBER CHIP XCCS SES CUS L2_CHANNELS [LIVE_CUS]
fake_gpu() {
	local type=$((100 * ($1 + 1))) block ses instances live pmu

	# The daemon's list of the processes on it, which is empty.
	mkdir -p "$AMDGPU_PERF_STATUS_DIR"
	printf 'namespace %s\nknown 0\n' "$(stat -L -c %i /proc/self/ns/pid)" \
		>"$AMDGPU_PERF_STATUS_DIR/processes-0000:0$1:00.0"
	while read -r block ses instances live; do
		pmu=$SYSFS_PATH/bus/event_source/devices/amdgpu_${block}_$1
		mkdir -p "$pmu/caps"
		echo $((type++)) >"$pmu/type"
		echo 0 >"$pmu/cpumask"
		echo "$2" >"$pmu/identifier"
		echo idle >"$pmu/state"
		echo >"$pmu/sync"
		echo "0000:0$1:00.0" >"$pmu/caps/pci_address"
		echo "$3" >"$pmu/caps/xccs"
		echo "$ses" >"$pmu/caps/ses"
		echo 1 >"$pmu/caps/sas"
		echo "$instances" >"$pmu/caps/bank_instances"
		echo "${live:-0-$(($3 * ses * instances - 1))}" >"$pmu/caps/live"
	done <<-EOF
		grbm 1 1
		cpc 1 1
		cpf 1 1
		spi $4 1
		sq $4 1
		ta $4 $5 ${7-}
		td $4 $5 ${7-}
		tcp $4 $5 ${7-}
		tcc 1 $6
		tca 1 2
	EOF
}

# with COUNTS ARGUMENT...: runs the tool; COUNTS is as fake-perf.c says.
with() {
	FAKE_PERF=$1 LD_PRELOAD=$fake_perf ASAN_OPTIONS=verify_asan_link_order=0 "$tool" "${@:2}"
}
