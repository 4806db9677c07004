#!/bin/bash
# SPDX-License-Identifier: GPL-2.0-only OR MIT
#
# Events follow their PMU to another CPU without losing a count or gaining one.
#
# machines: mi200 mi200-6.12 mi200-6.1
# machines-all: mi200-debugfs mi200-no-task-work debug
# machines-all: in-tree in-tree-debug

# shellcheck source=tests/lib/perf.sh
. "$(dirname "$0")/../lib/perf.sh"

cpus=/sys/devices/system/cpu
declare before after

# Linux cannot take CPU 0 offline on x86, so the PMUs are first put on CPU 1.
rig-daemon stop
rmmod amdgpu_perf
modprobe amdgpu_perf cpu=1
rig-daemon start
is "the PMUs are on the CPU that was asked for" "$(<$PMUS/amdgpu_tcc_0/cpumask)" 1

roll before after
start_feeder 0
start_perf running -e '{amdgpu_tcc_0/TCC_HIT/,amdgpu_tcc_0/TCC_MISS/}'
start_perf disabled -D -1 -e amdgpu_tcc_0/TCC_HIT/
feed 0 "TCC:17=$before"
echo 0 >$cpus/cpu1/online
is "they move when it goes offline" "$(<$PMUS/amdgpu_tcc_0/cpumask)" 0
feed 0 "TCC:17=$after" "TCC:19=$after"
echo 1 >$cpus/cpu1/online
stop_perf running
stop_perf disabled

is "a running group is exact" "$(column 1 running.csv)" "$((32 * (before + after))) $((32 * after))"
is "a disabled event stays disabled" "$(column 1 disabled.csv)" "<not counted>"
is "the next run is exact" "$(counts -e tcc_hit -- bash -c "feed 0 TCC:17=$after")" $((32 * after))
stop_feeders

finish
