#!/bin/bash
# SPDX-License-Identifier: GPL-2.0-only OR MIT
#
# amdgpu-perf top in tmux, with the figures on its screen checked against a steady load.
#
# machines: mi200
# machines-all: in-tree
# timeout: 600

# shellcheck source=tests/tool/guest.sh
. "$(dirname "$0")/../tool/guest.sh"

quitting=

terminal() {
	LC_ALL=C.UTF-8 tmux -S socket "$@"
}

# shows NAME REGEX: the screen comes to match.
shows() {
	eventually 60 screen_matches "$2"
	like "$1" "$(<screen)" "$2"
}

look() {
	sleep 0.4
	terminal capture-pane -p >screen
	if [[ $(<screen) =~ ended\ with && ! $quitting ]]; then
		fail "top keeps running" "$(<screen)"
		clean_up
	fi
}

clean_up() {
	terminal kill-server
	kill "$load"
	wait "$load" 2>/dev/null
	finish
}

screen_matches() {
	look
	[[ $(<screen) =~ $1 ]]
}

# figure_near NAME VALUE: the first row of that name is within 5%. It is kept in $figure.
figure_near() {
	look
	figure=$(awk -v name="$1" '$1 == name { sub(/^~/, "", $2); print $2; exit }' screen)
	awk -v got="$figure" -v want="$2" 'BEGIN { exit (got - want) ^ 2 > (want / 20) ^ 2 }'
}

# shows_near NAME VALUE: a rate, which a busy host can throw off for an interval.
shows_near() {
	eventually 120 figure_near "$@"
	near "$1 is the load's" "$figure" "$2" 5
}

resize() {
	terminal resize-window -x "$1" -y "$2"
}

# Each second: 10^9 clocks, 60% of them busy, with 8 waves on each CU, of 32. On each channel
# 3 x 10^6 hits and 10^6 misses, but nine times the hits on channel 5, and 10^7 reads and
# 5 x 10^6 writes of 64 bytes. SQ counts wave cycles in fours, and on each of 8 engines.
s=1000
cus=$(<"$PMUS/amdgpu_ta_0/caps/instances")
gpu-load --seconds $s GRBM:0=$((s * 10 ** 9)) GRBM:2=$((s * 6 * 10 ** 8)) \
	SQ:74=$((s * 6 * 10 ** 8 * 8 * cus / 4 / 8)) SQ:4=$((s * 1000)) \
	TCC:17=$((s * 3 * 10 ** 6)) TCC:17@5=$((s * 24 * 10 ** 6)) TCC:19=$((s * 10 ** 6)) \
	TCC:38=$((s * 10 ** 7)) TCC:26=$((s * 5 * 10 ** 6)) TCC:27=$((s * 5 * 10 ** 6)) &
load=$!
terminal new-session -d -x 100 -y 40 'amdgpu-perf top -I 2000; echo "ended with $?"; exec sleep 600'

shows "each GPU has a title" 'GPU 0 +gfx90a \(MI200\).*GPU 1 +gfx90a'
shows "the busy share" 'GPUBusy +~?60(\.00)? %'
shows "occupancy" 'OccupancyPercent +~?25(\.00)? %'
shows "the L2 hit rate, marked as scaled" 'L2CacheHit +~78\.95 %'
shows_near HBM_Read_Bandwidth 20.48
shows_near HBM_Write_Bandwidth 10.24
shows "a history graph" 'scale 0 to 100 +(█){3}'
shows "the busiest channel stands out" 'L2 channels +(▁){5}█(▁){26}'
shows "the other GPU is idle" 'GPU 1.*L2CacheHit +- %.*L2 channels +0{32}'
diag "$(<screen)"

terminal send-keys c
shows "each channel's hit rate" ' 4 ▁ +~[0-9.]+M +75%.* 5 █ +~[0-9.]+M +96%'
terminal send-keys c a tcc_hti Enter
shows "a mistyped name is answered" 'nearest: TCC_HIT'
terminal send-keys a sq_waves Enter
shows_near SQ_WAVES 8000
terminal send-keys d d
shows "it can be dropped again" 'nothing has been added'
unlike "and is gone" "$(<screen)" SQ_WAVES

terminal send-keys k
resize 40 8
shows "a small terminal keeps the figures" $'L2CacheHit +~78\\.95 %\n.*more below'
terminal send-keys NPage NPage
shows "and scrolls" 'L2 channels +0'
resize 10 2
shows "a tiny one says so" 'Too narrow'
resize 120 50
shows "a large one has the graphs back" 'GPU 0.*scale 0 to 100.*GPU 1.*q quit'

cut_off
shows "without the daemon it says why" 'GPUBusy +- % +the GPU or amdgpu-perfd is gone'
reconnect
shows "and carries on with a new one" 'GPUBusy +~?60(\.00)? %'
terminal send-keys q
quitting=yes
shows "q ends it" 'ended with 0'
clean_up
