#!/bin/bash
# SPDX-License-Identifier: GPL-2.0-only OR MIT
#
# A job and a neighbour on two partitions of one GPU.
#
# machines-all: mi300x-cpx
# timeout: 600

# shellcheck source=tests/tool/guest.sh
. "$(dirname "$0")/../tool/guest.sh"

mkfifo to from
ROCR_VISIBLE_DEVICES=5 gpu-load --stdin <>to 1<>from &
neighbour=$!
read -rt 300 <from

ROCR_VISIBLE_DEVICES=2 amdgpu-perf stat --json -o stat.json -g job \
	-e SQ_WAVES,amdgpu_sq/SQ_WAVES,xcc2/,amdgpu_sq/SQ_WAVES,xcc5/ -- gpu-load SQ:4=1 2>notes
mapfile -t lines <stat.json
diag "${lines[@]}"
named="\"others\": \"gpu-load \\(pid $neighbour\\)\""
like "the census has the job's partition" "${lines[0]}" '"own": true, "partitions": \[2\]'
like "and the neighbour's" "${lines[0]}" '"own": false, "partitions": \[5\]'
like "a count of the whole GPU is marked" "${lines[0]}" "$named"
like "one of the job's partition is not" "${lines[1]}" '"coverage": 1}$'
like "one of the neighbour's is" "${lines[2]}" "$named"
like "a note has the term" "$(<notes)" 'partition 2 of 8 .* xcc_mask=0x4 '

kill "$neighbour"
wait "$neighbour" 2>/dev/null
finish
