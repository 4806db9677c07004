#!/bin/bash
# SPDX-License-Identifier: GPL-2.0-only OR MIT
#
# perf with our JSON files, and libpfm4 under perf and PAPI, against known loads.
#
# machines: mi200
# timeout: 600

# shellcheck source=tests/lib/perf.sh
. "$(dirname "$0")/../lib/perf.sh"

declare hits one second

list=$(perf-amdgpu list)
like "perf list describes events" "$(grep -A 1 -w tcc_hit <<<"$list")" '\[[A-Z][a-z]+ '
groups=$(perf-amdgpu list metricgroup metric)
like "it has metrics in groups" "$(sed -n '/^HBM:/,/^[A-Z].*:/p' <<<"$groups")" HBM_Read_Bytes
unlike "it has nothing of other chips" "$list" gl2c_

# The codes of every event, by libpfm4 and by sysfs.
names=$(showevtinfo -L | grep '^amdgpu_[a-z0-9]*_[0-9]*::')
like "showevtinfo lists the tables" "$names" amdgpu_tcc_1::TCC_HIT
# shellcheck disable=SC2086 # One event a word.
check_events $names | awk '/^Requested/ { name = toupper($3) } /^Codes/ { print name, $3, $4, $5 }' |
	sort >libpfm4
awk -F '[=,]' '{
	n = split(FILENAME, path, "/")
	printf "%s::%s %#x 0 0\n", toupper(path[n - 2]), path[n], strtonum($2) + 65536 * /accum/
}' "$PMUS"/amdgpu_*_*/events/* | sort >sysfs
ok "all $(wc -l <sysfs) sysfs aliases equal libpfm4's encodings" diff sysfs libpfm4

start_feeder 0
start_feeder 1
roll hits one second
load="feed 0 TCC:17=$hits TCC:17@23=$one SQ:4@3=$one SQ:4=$hits; feed 1 TCC:17=$second"
events=(amdgpu_tcc_0::TCC_HIT:inst=23 amdgpu_tcc_0::TCC_HIT amdgpu_tcc_1::TCC_HIT_sum
	amdgpu_sq_0::SQ_WAVES:se=3)
expected=($((hits + one)) $((32 * hits + one)) $((32 * second)) $((hits + one)))

perf-amdgpu stat -x'|' -o stat.csv "${events[@]/#/--pfm-events=}" -- bash -c "$load"
is "--pfm-events is exact" "$(column 1 stat.csv)" "${expected[*]}"

# papi INDEX...: those of the events, which must be of one GPU.
papi() {
	local chosen=() want=() i

	for i; do
		chosen+=("${events[i]}:cpu=0") want+=("${expected[i]}")
	done
	is "PAPI counts ${chosen[*]} exactly" "$(LD_LIBRARY_PATH=/usr/local/lib test-papi \
		"$PMUS/${chosen[0]%%:*}/sync" "bash -c '$load'" "${chosen[@]}" 2>&1)" "${want[*]}"
}

papi 0 1
papi 2
papi 3

stop_feeders
finish
