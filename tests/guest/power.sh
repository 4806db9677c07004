#!/bin/bash
# SPDX-License-Identifier: GPL-2.0-only OR MIT
#
# On RDNA the daemon pins the power level while it counts, and gives it back however it ends.
#
# machines-all: rdna3 rdna2-rdna4

# shellcheck source=tests/daemon/lib.sh
. "$(dirname "$0")/../daemon/lib.sh"

level=/sys/bus/pci/devices/$(address 0)/power_dpm_force_performance_level

level_is() {
	[ "$(<"$level")" = "$1" ]
}

is "without events the level is left alone" "$(<"$level")" auto
is "waves count" "$(counts -e "$waves" kfd-client "$(address 0)" open 9)" 9
is "and the level is back when perf ends" "$(<"$level")" auto

# The supervisor is held, or the next daemon would pin the level for the open event at once.
for before in auto high; do
	for signal in TERM KILL; do
		echo $before >"$level"
		start_perf held -e "$waves"
		is "an open event pins the level" "$(<"$level")" profile_standard
		kill -STOP "$(</run/rig-daemon.pid)"
		kill -$signal "$(rig-daemon pid)"
		ok "$before is back after SIG$signal" eventually 60 level_is $before
		stop_perf held
		kill -CONT "$(</run/rig-daemon.pid)"
		rig-daemon wait
	done
done

echo auto >"$level"
start_perf held -e "$waves"
kill -STOP "$(rig-daemon pid)"
kill -KILL "$(worker 0)"
ok "the kernel gives it back for a killed worker" eventually 60 level_is auto
kill -CONT "$(rig-daemon pid)"
stop_perf held

echo profile_peak >"$level"
is "under the administrator's own profile, waves count" \
	"$(counts -e "$waves" kfd-client "$(address 0)" open 9)" 9
is "and it stays" "$(<"$level")" profile_peak
echo auto >"$level"

finish
