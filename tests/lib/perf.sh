# SPDX-License-Identifier: GPL-2.0-only OR MIT
# shellcheck shell=bash
#
# For guest tests that count with the distribution's perf.

# shellcheck source=tests/lib/tap.sh
. "$(dirname "${BASH_SOURCE[0]}")/tap.sh"

export LC_ALL=C
export PMUS=/sys/bus/event_source/devices
RANDOM=${SEED:-1}

# roll VARIABLE...: sets each to a random count, above 32 bits about half the time.
roll() {
	local name

	for name; do
		printf -v "$name" %d $(((RANDOM << 15 | RANDOM) * 8 + 1))
	done
}

# column N FILE: that field of each count in the output of perf stat -x'|', on one line.
column() {
	awk -F'|' -v n="$1" '/\|/ { printf "%s%s", sep, $n; sep = " " } END { print "" }' "$2"
}

# counts ARGUMENT...: the values that perf stat prints. The whole output stays in stat.csv.
counts() {
	perf stat -x'|' -o stat.csv "$@" >&2
	column 1 stat.csv
}

# coverage: for how much of the run, in percent, each of those values was counted.
coverage() {
	column 5 stat.csv
}

# start_feeder GPU: keeps a gpu-load waiting, so that "feed" takes milliseconds.
start_feeder() {
	local to from

	mkfifo "to$1" "from$1"
	gpu-load --gpu "$1" --stdin <"to$1" >"from$1" &
	feeders+=($!)
	exec {to}>"to$1" {from}<"from$1"
	export "FEED_TO_$1=$to" "FEED_FROM_$1=$from"
	read -r -u "$from"
}

stop_feeders() {
	kill "${feeders[@]}"
	wait "${feeders[@]}" 2>/dev/null
	rm -f to? from?
	feeders=()
}

# feed GPU BLOCK:ID=COUNT...: returns once the load has happened. It works under "bash -c" too.
feed() {
	local to=FEED_TO_$1 from=FEED_FROM_$1

	echo "${*:2}" >&"${!to}"
	read -r -u "${!from}"
}
export -f feed

# eventually SECONDS COMMAND...: tries the command until it succeeds.
eventually() {
	local deadline=$((SECONDS + $1))

	until "${@:2}"; do
		[ $SECONDS -lt $deadline ] || return 1
		sleep 0.1
	done
}

# unbind ADDRESS
unbind() {
	echo "$1" >/sys/bus/pci/drivers/amdgpu/unbind
}

# cut_off: takes the driver's way to every GPU away, be it the daemon or amdgpu's auxiliary device.
cut_off() {
	local device

	[ "$RIG_ROUTE" = ring ] || { rig-daemon stop; return; }
	for device in /sys/bus/auxiliary/devices/amdgpu.counters.*; do
		echo "${device##*/}" >"$device/driver/unbind"
	done
}

reconnect() {
	local device

	for device in /sys/bus/auxiliary/devices/amdgpu.counters.*; do
		[ ! -e "$device" ] || echo "${device##*/}" >/sys/bus/auxiliary/drivers_probe
	done
	rig-daemon start
}

# state_is GPU STATE
state_is() {
	[ "$(<"$PMUS/amdgpu_grbm_$1/state")" = "$2" ]
}

# address GPU
address() {
	cat "$PMUS/amdgpu_grbm_$1/caps/pci_address"
}

# runtime_index GPU: its number for ROCR_VISIBLE_DEVICES. A GPU that was bound again comes last.
runtime_index() {
	local render=("/sys/bus/pci/devices/$(address "$1")"/drm/renderD*)

	cat /sys/class/kfd/kfd/topology/nodes/*/properties |
		awk -v minor="${render[0]##*D}" '$1 == "drm_render_minor" && $2 { if ($2 == minor) print n + 0; n++ }'
}

# await_sample GPU: fails if the GPU gives none.
await_sample() {
	local file=$PMUS/amdgpu_grbm_$1/sync

	if [ -e "$file" ]; then read -r <"$file"; else test-sync "$1"; fi
} 2>/dev/null
export -f await_sample cut_off

# Makes each batch take 30 ms, while the GPU's other work goes on at full speed.
slow_batches() {
	if [ "$RIG_ROUTE" = ring ]; then
		gpu-ctl slow 30
	else
		rig-daemon restart LD_PRELOAD=/usr/local/lib/slow-bridge.so
	fi
}

# start_perf NAME ARGUMENT...: starts perf stat, and returns once it is counting.
start_perf() {
	mkfifo "$1.ready" "$1.stop"
	perf stat -x'|' -o "$1.csv" "${@:2}" -- sh -c "echo >$1.ready; read -r line <$1.stop" &
	printf -v "perf_$1" %d $!
	read -r <"$1.ready"
}

# stop_perf NAME: ends that run, whose output is then in NAME.csv.
stop_perf() {
	local pid=perf_$1

	echo >"$1.stop"
	wait "${!pid}"
	rm "$1.ready" "$1.stop"
}
