#!/bin/bash
# SPDX-License-Identifier: GPL-2.0-only OR MIT
#
# The driver of the kernel tree, on a perf core without our patches, counts only when told to.
# This machine has amdgpu's usual time limit for a job.
#
# machines-all: in-tree-plain

# shellcheck source=tests/lib/perf.sh
. "$(dirname "$0")/../lib/perf.sh"

hits=amdgpu_tcc_0/TCC_HIT/

# run_once [LAST_COMMAND]: a pause stands in for each wait that this kernel cannot make.
run_once() {
	counts -a -e "$hits" -e cpu-clock -- bash -c "sleep 1; test-load 0 TCC:17=5; sleep 2; ${1-}" |
		cut -d ' ' -f 1,2 | sed 's/ [0-9.]*$//'
}

is "it refuses" "$(run_once)" '<not supported>'
like "and has said why" "$(dmesg)" 'nothing is counted without inexact=1'
echo 1 >/sys/module/amdgpu_perf/parameters/inexact
is "with inexact=1 it counts" "$(run_once)" 160
is "a last sample that comes late does not hide the earlier ones" "$(run_once 'gpu-ctl slow 500')" 160
gpu-ctl clear

start_perf victim -e "$hits"
gpu-ctl hang
ok "amdgpu resets a ring on which a batch hangs" \
	eventually 60 eval 'dmesg | grep -q "ring comp.* timeout"'
gpu-ctl clear
ok "and the events count on" eventually 120 eval 'dmesg | grep -q "being counted again"'
stop_perf victim
is "the next run has its count" "$(run_once)" 160

finish
