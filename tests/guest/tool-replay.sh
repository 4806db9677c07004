#!/bin/bash
# SPDX-License-Identifier: GPL-2.0-only OR MIT
#
# Counting beside the exporter, which gives way, and beside perf, which does not.
#
# machines: mi200
# machines-all: mi200-debugfs in-tree

# shellcheck source=tests/tool/guest.sh
. "$(dirname "$0")/../tool/guest.sh"

# covered ARGUMENT...: what stat gives on GPU 0, as VALUE@COVERAGE. Its notes go to "said".
covered() {
	amdgpu-perf stat --json -g 0 "$@" 2>said |
		sed -E 's/.*"value": ([^,]*),.*"coverage": ([^,}]*).*/\1@\2/' | paste -sd ' '
}

# exporter_has REGEX: the coverage of its L2 hits in the latest interval.
exporter_has() {
	grep -sqE "^amdgpu_perf_event_recent_coverage_ratio\{event=\"TCC_HIT\".*\} $1" gpu.prom
}

start_feeder 0
# None is among the exporter's. The first four fill the L2's counters.
l2=(amdgpu_tcc/event={60..65}/)
four=$(IFS=,; echo "${l2[*]:0:4}") six=$(IFS=,; echo "${l2[*]}")
# Each of 32 channels and 8 shader engines counts this much.
load='feed 0 SQ:4=100 TCC:60=11 TCC:61=12 TCC:62=13 TCC:63=14 TCC:64=15 TCC:65=16'
export -f exporter_has eventually

# Its events take turns even when it is alone.
amdgpu-perf export -g 0 -I 500 --prometheus gpu.prom -e TCC_HIT \
	-M L2CacheHit,HBM_Read_Bandwidth,HBM_Write_Bandwidth &
exporter=$!
ok "the exporter counts" eventually 60 exporter_has '(0\.[1-9]|1)'
is "beside it, a user has the counters whole" \
	"$(covered -e "$four" -- bash -c "$load; eventually 60 exporter_has '0$' && touch starved")" \
	'352@1 384@1 416@1 448@1'
ok "while its coverage shows the loss" test -e starved
ok "and then it counts again" eventually 60 exporter_has '(0\.[1-9]|1)'
is "so does stock perf" "$(counts -e "${four//tcc/tcc_0}" -- bash -c "$load; sleep 0.5") $(coverage)" \
	'352 384 416 448 100.00 100.00 100.00 100.00'
echo "$load" >deck
is "a replay is exact, with its input in each run" "$(covered --replay -e "$six" -- bash <deck)" \
	'352@1 384@1 416@1 448@1 480@1 512@1'
is "from a pipe, the second run has no values" "$(echo "$load" | covered --replay -e "$six" -- bash)" \
	'352@1 384@1 416@1 448@1 null@0 null@0'
like "and the notes say why" "$(<said)" 'input is a pipe.*run 2 did other work than the first: 0 waves, not 800'
kill $exporter
wait $exporter

start_perf rival -e amdgpu_tcc_0/TCC_HIT/
unlike "perf does not give way" "$(covered -e "$four" -- sleep 1)" '@1( |$)'
like "and is named" "$(<said)" 'GPU 0: the counters were shared with perf \(pid [0-9]+\),'
stop_perf rival
stop_feeders
finish
