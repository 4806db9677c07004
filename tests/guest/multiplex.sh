#!/bin/bash
# SPDX-License-Identifier: GPL-2.0-only OR MIT
#
# Twelve L2 events take turns on four counters.
# The debugfs route times its turns by the host's clock, and misses 3% on a busy host.
#
# machines: mi200
# machines-all: mi200-debugfs mi200-6.12 mi200-6.1 debug

# shellcheck source=tests/lib/perf.sh
. "$(dirname "$0")/../lib/perf.sh"

names=(TCC_REQ TCC_HIT TCC_MISS TCC_READ TCC_WRITE TCC_ATOMIC TCC_WRITEBACK TCC_EA_WRREQ
	TCC_EA_RDREQ TCC_EA_RDREQ_32B TCC_CYCLE TCC_BUSY)
declare n
events=() load=() expected=()

for name in "${names[@]}"; do
	roll n
	alias=$(<"$PMUS/amdgpu_tcc_0/events/$name")
	events+=(-e "amdgpu_tcc_0/$name/")
	load+=("TCC:$((${alias#event=}))=$n")
	expected+=($((32 * n)))
done

read -ra got < <(counts "${events[@]}" -- gpu-load --seconds 20 "${load[@]}")
read -ra shares < <(coverage)
for i in "${!names[@]}"; do
	near "${names[i]} scales to within 3%" "${got[i]}" "${expected[i]}" 3
	diag "$(awk "BEGIN { printf \"%+.2f%%\", 100 * ${got[i]} / ${expected[i]} - 100 }") from ${shares[i]}% of the run"
done
# shellcheck disable=SC2016 # For awk.
ok "none claims over a third of the run" awk -F'|' '/\|/ && $5 > 35 { exit 1 }' stat.csv

finish
