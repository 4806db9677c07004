#!/bin/bash
# SPDX-License-Identifier: GPL-2.0-only OR MIT
#
# The patched libpfm4 finds each GPU's events, and perf and Debian's PAPI count with it.
#
# machines: mi200 mi100-mi300x
# machines-all: in-tree
# timeout: 600

# shellcheck source=tests/lib/perf.sh
. "$(dirname "$0")/../lib/perf.sh"

declare hits one second

names=$(showevtinfo -L | grep '^amdgpu_')
like "showevtinfo lists the tables" "$names" 'amdgpu_sq_0::SQ_WAVES'
# shellcheck disable=SC2086 # One event a word.
check_events $names |
	awk '/^Requested/ { name = toupper($3) } /^Codes/ { print name, $3, $4, $5 }' | sort >libpfm4
awk -F '[=,]' '{
	n = split(FILENAME, path, "/")
	printf "%s::%s 0x%x 0x0 0x0\n", toupper(path[n - 2]), path[n], strtonum($2) + 65536 * /accum/
}' "$PMUS"/amdgpu_*_[0-9]*/events/[A-Z]* | sort >sysfs
is "all $(wc -l <sysfs) sysfs aliases equal libpfm4's encodings" "$(diff sysfs libpfm4 | head)" ''

[ "$RIG_GPUS" = gfx90a,gfx90a ] || finish

start_feeder 0
start_feeder 1
roll hits one second
load="feed 0 TCC:17=$hits TCC:17@23=$one SQ:4@3=$one SQ:4=$hits; feed 1 TCC:17=$second"
events=(amdgpu_tcc_0::TCC_HIT:inst=23 amdgpu_tcc_0::TCC_HIT amdgpu_tcc_1::TCC_HIT_sum
	amdgpu_sq_0::SQ_WAVES:se=3 amdgpu_tcc_0::tcc_hit:inst_mask=0x800001 amdgpu_tcc_0::TCC_HIT:min
	amdgpu_sq_0::SQ_WAVES)
expected=($((hits + one)) $((32 * hits + one)) $((32 * second)) $((hits + one))
	$((2 * hits + one)) "$hits" $((8 * hits + one)))

perf-amdgpu stat -x'|' -o stat.csv "${events[@]/#/--pfm-events=}" -- bash -c "$load"
is "--pfm-events is exact" "$(column 1 stat.csv)" "${expected[*]}"

# papi INDEX...: those of the events, which must be of one GPU.
papi() {
	local chosen=() want=() i

	for i; do
		chosen+=("${events[i]}:cpu=0") want+=("${expected[i]}")
	done
	: >papi.out
	# shellcheck disable=SC2094 # The load waits for PAPI's first line.
	{ eventually 120 test -s papi.out && eval "$load"; } |
		test-papi "$PMUS/${chosen[0]%%:*}/sync" "${chosen[@]}" >papi.out 2>&1
	is "PAPI counts ${chosen[*]} exactly" "$(xargs <papi.out)" "ready ${want[*]}"
}

papi 0 1 6
papi 2
papi 5
refuses "a selector that this PAPI would drop is refused" 'SQ_WAVES:se=3:cpu=0: ' \
	test-papi /dev/null "${events[3]}:cpu=0"
like "PAPI describes the events" "$(papi_native_avail -e amdgpu_tcc_1::TCC_HIT)" 'L2 lookups that'

stop_feeders
finish
