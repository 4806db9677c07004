#!/bin/bash
# SPDX-License-Identifier: GPL-2.0-only OR MIT
#
# Bash completion.

# shellcheck source=tests/lib/tap.sh
. "$(dirname "$0")/../lib/tap.sh"
# shellcheck source=tests/tool/fake-gpus.sh
. "$(dirname "$0")/../tool/fake-gpus.sh"
# shellcheck source=tools/amdgpu-perf/completion.bash
. tools/amdgpu-perf/completion.bash

fake_gpu 0 gfx90a 1 8 14 32
fake_gpu 2 gfx90a 1 8 14 32
touch "$tmp/my input.txt"

# offered WORD...: the completions of the last word, each in angle brackets.
offered() {
	COMP_WORDS=("$tool" "$@") COMP_CWORD=$#
	_amdgpu_perf "$tool"
	[ ${#COMPREPLY[@]} = 0 ] || printf '<%s>' "${COMPREPLY[@]}"
}

is "a command" "$(offered st)" '<stat>'
is "an option" "$(offered stat --per)" '<--per-instance><--per-gpu>'
is "an event, in any case" "$(offered stat -e tcc_hi)" '<TCC_HIT>'
is "the last of a list" "$(offered export --event SQ_WAVES,TCC_MIS)" '<SQ_WAVES,TCC_MISS>'
is "a metric" "$(offered top -M L2CacheH)" '<L2CacheHit>'
is "a group" "$(offered stat -M speedof)" '<SpeedOfLight>'
is "a chip, after =" "$(offered list --chip = gfx95)" '<gfx950>'
is "that chip's events" "$(offered stat -n --chip gfx1030 -e gl2c_hi)" '<GL2C_HIT>'
is "GPUs" "$(offered top -g '')" '<0><2>'
is "or a command's" "$(offered stat -g '')" '<0><2><job>'
is "a file" "$(offered stat -i "$tmp/my")" "<$tmp/my input.txt>"
is "a run to compare" "$(offered diff --by kernel before "$tmp/my")" "<$tmp/my input.txt>"
is "nothing for a number" "$(offered stat -I '')" ''
is "a pattern of list" "$(offered list --metrics GPUBu)" '<GPUBusy>'
like "the command to run" "$(offered stat -g c1 : 00.0 --json -- sha256s)" '<sha256sum>'
is "whose options are not ours" "$(offered stat -e TCC_HIT true --js)" ''
finish
