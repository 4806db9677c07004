#!/bin/bash
# SPDX-License-Identifier: GPL-2.0-only OR MIT
#
# Resets strike while the ring runs one batch after the other. A batch must not reach the ring
# once a reset has its lock, and lockdep warns if one does. MI300X has eight rings, so without
# a guard about one reset in seven would meet a batch.
#
# machines-all: in-tree-debug-mi300x
# timeout: 900

# shellcheck source=tests/lib/faults.sh
. "$(dirname "$0")/../lib/faults.sh"

use_l2
resets=${1:-40}

resets_begun() {
	dmesg | grep -c 'GPU reset begin'
}

perf stat -a -I 1 -o /dev/null -e amdgpu_grbm_0/GRBM_COUNT/ &
reader=$!
for ((i = 0; i < resets; i++)); do
	eventually 90 await_sample 0 || break
	nap 300
	strike reset 0 || break
done
is "the GPU counts again after each reset" $i "$resets"

begun=$(resets_begun)
strike reset 0 &
ok "a reset begins" eventually 60 eval "[ \$(resets_begun) -gt $begun ]"
kill "$reader"
wait
ok "KFD's lock comes back when the last event has closed during a reset" \
	eventually 60 kfd-profiler "$(address 0)" </dev/null
is "no batch ran beside a reset" "$(dmesg | grep 'WARNING.*skip_hw_access')" ''
is "the next run is exact" "$(counts -e tcc_hit -- test-load 0 "$HIT=5")" $((channels * 5))

finish
