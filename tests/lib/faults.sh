# SPDX-License-Identifier: GPL-2.0-only OR MIT
# shellcheck shell=bash
#
# The faults of the guest tests. "strike FAULT GPU" starts one, and "mend FAULT GPU"
# takes its cause away. Those of the daemon and of the machine hit every GPU.

# shellcheck source=tests/lib/chips.sh
. "$(dirname "${BASH_SOURCE[0]}")/chips.sh"

# for_route FAULT...: prints those that there are on this route. The ring has no daemon.
for_route() {
	local fault

	for fault; do
		[[ $RIG_ROUTE = ring && $fault =~ ^(daemon|worker)- ]] || echo "$fault"
	done
}

# nap MILLISECONDS: sleeps for a seeded random time, up to that.
nap() {
	local ms=$((RANDOM % $1))

	sleep "$((ms / 1000)).$(printf %03d $((ms % 1000)))"
}

# signal_worker SIGNAL GPU: there is no worker while the last is being replaced.
signal_worker() {
	local pid

	pid=$(pgrep -P "$(rig-daemon pid)" -x "perfd-gpu$2") && kill "-$1" "$pid"
	return 0
}

# The kernel goes that far into a suspend, waits for five seconds, and resumes.
sleep_as_far_as() {
	echo "$1" >/sys/power/pm_test && echo freeze >/sys/power/state
}

# Workers hold amdgpu while events are open, but not once it has no GPU.
unbind_all() {
	local gpu

	for gpu in /sys/bus/pci/drivers/amdgpu/0000:*; do
		unbind "${gpu##*/}" || return
	done
}

strike() {
	case $1 in
	reset | lose-state | all-ones | hang) gpu-ctl --gpu "$2" "$1" ;;
	slow) gpu-ctl --gpu "$2" slow 300 ;;
	foreign) gpu-ctl --gpu "$2" foreign start ;;
	daemon-killed) kill -KILL "$(rig-daemon pid)" ;;
	daemon-stopped) kill -STOP "$(rig-daemon pid)" ;;
	daemon-ended) rig-daemon stop ;;
	worker-killed) signal_worker KILL "$2" ;;
	worker-stopped) signal_worker STOP "$2" ;;
	unbind) unbind "$(address "$2")" ;;
	reload) unbind_all && eventually 60 rmmod amdgpu ;;
	suspend) sleep_as_far_as devices ;;
	# Shared directories do not survive a suspend. This stops short of the devices.
	freeze) sleep_as_far_as freezer && gpu-ctl lose-state ;;
	cpu-offline) echo 0 >/sys/devices/system/cpu/cpu1/online ;;
	*) return 1 ;;
	esac
}

# What udev's rules would do for a GPU that has come back.
share_devices() {
	chgrp render /dev/kfd /dev/dri/render* && chmod 660 /dev/kfd /dev/dri/render*
}

mend() {
	case $1 in
	all-ones | hang | slow | foreign) gpu-ctl --gpu "$2" clear ;;
	daemon-stopped) kill -CONT "$(rig-daemon pid)" ;;
	daemon-ended) rig-daemon start ;;
	worker-stopped) signal_worker CONT "$2" ;;
	unbind) address "$2" >/sys/bus/pci/drivers/amdgpu/bind && share_devices ;;
	reload) modprobe amdgpu && share_devices ;;
	cpu-offline) echo 1 >/sys/devices/system/cpu/cpu1/online ;;
	esac
}

# reload_module [PARAMETER...]: a file of a task that has just ended can hold it for a moment.
reload_module() {
	rig-daemon stop && eventually 30 rmmod amdgpu_perf && modprobe amdgpu_perf "$@"
}
