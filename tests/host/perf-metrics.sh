#!/bin/bash
# SPDX-License-Identifier: GPL-2.0-only OR MIT
#
# perf computes every metric of every chip as the catalog's evaluator does. The PMUs
# and their counts are made up here; tests/guest/perf-metrics.sh uses the driver's.

# shellcheck source=tests/lib/tap.sh
. "$(dirname "$0")/../lib/tap.sh"

work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
export SYSFS_PATH=$work/sys FAKE_COUNTS=$work/counts LC_ALL=C
seed=${SEED:-1}
ulimit -n "$(ulimit -Hn)"

machine() {
	rm -rf "$SYSFS_PATH"
	mkdir "$SYSFS_PATH"
	ln -s /sys/devices "$SYSFS_PATH"
	build/tests/catalog/fake-machine "$seed" "$@" >"$FAKE_COUNTS"
}

perf_stat() {
	LD_PRELOAD=$PWD/build/tests/catalog/fake-counts.so build/perf/perf-amdgpu stat -a -j \
		--metric-no-group -o "$work/out" "$@" -- true
}

# check_all CHIP...
check_all() {
	local chip metrics

	machine "$@"
	for chip in $(xargs -n 1 <<<"$*" | sort -u); do
		metrics=$(build/tests/guest/bin/test-metrics plan | sed -n "s/^$chip //p" | paste -sd,)
		perf_stat -M "$metrics"
		ok "$(wc -w <<<"${metrics//,/ }") metrics of $chip, in a machine of $*" \
			build/tests/guest/bin/test-metrics check "$chip" "$metrics" "$seed" <"$work/out"
	done
}

# values METRIC OPTION...: "nan" or "number" for each line that has the metric.
values() {
	perf_stat -M "$@"
	sed -n "s/.*\"metric-value\" : \"\([^\"]*\)\".* $1\".*/\1/p" "$work/out" |
		sed 's/^-*nan$/nan/; s/^[0-9.]*$/number/' | xargs
}

for chip in build/gen/perf-json/*; do
	chip=${chip##*/}
	check_all "$chip"
	check_all "$chip" "$chip"
done
check_all gfx908 gfx942 gfx908
check_all gfx900 gfx1030 gfx906 gfx1201

machine gfx90a gfx90a
is "--no-merge has a metric of one block for each GPU" "$(values L2CacheHit --no-merge)" \
	'number number'
is "and none that would mix GPUs" "$(values VALUBusy --no-merge)" 'nan nan'
sed -i "/^$(<"$SYSFS_PATH/bus/event_source/devices/amdgpu_tcc_1/type") /d" "$FAKE_COUNTS"
is "a total has no value if the second GPU cannot be counted" "$(values HBM_Bytes)" nan

finish
