#!/bin/bash
# SPDX-License-Identifier: GPL-2.0-only OR MIT
#
# test-stress counts on both GPUs while faults strike in a seeded random order:
# each fault once, or on the debug kernel for ten minutes. An argument gives other seconds.
#
# machines: faults
# machines-all: faults-debug
# machines-all: in-tree in-tree-debug
# timeout: 900

# shellcheck source=tests/lib/faults.sh
. "$(dirname "$0")/../lib/faults.sh"

mapfile -t faults < <(for_route all-ones lose-state foreign slow hang daemon-killed daemon-stopped worker-killed \
	worker-stopped cpu-offline reset unbind ${TEST_ALL:+daemon-ended freeze reload})
kmemleak=/sys/kernel/debug/kmemleak
[ "$RIG_KERNEL" = debug ] && seconds=${1:-600} || seconds=${1:-0}

shuffle() {
	local i j swap

	for ((i = ${#faults[@]} - 1; i > 0; i--)); do
		j=$((RANDOM % (i + 1)))
		swap=${faults[i]} faults[i]=${faults[j]} faults[j]=$swap
	done
}

answers() {
	await_sample 0 && await_sample 1
}

# Counts get time to be exact again between most faults, but not between all.
strike_all() {
	local fault gpu

	shuffle
	for fault in "${faults[@]}"; do
		gpu=$((RANDOM % 2))
		diag "$SECONDS s: $fault on GPU $gpu"
		strike "$fault" $gpu || misses+=" $fault"
		nap $((RANDOM % 3 ? 1500 : 7000))
		mend "$fault" $gpu || misses+=" $fault"
		eventually 180 rig-daemon wait || misses+=" $fault"
		[ $((RANDOM % 4)) = 0 ] || { eventually 90 answers && nap 3000; }
		[ $rounds = 0 ] || [ $SECONDS -lt "$seconds" ] || break
	done
	rounds=$((rounds + 1))
}

# amdgpu leaks a little each time that it binds. Only in the kernel tree does our code run then.
leaks() {
	awk -v RS='unreferenced object' -v route="$RIG_ROUTE" \
		'NF && (route == "ring" || !/pci_device_probe/) { printf "%s", RS $0 }' $kmemleak
}

# Linux cannot take CPU 0 offline on x86.
reload_module cpu=1
rig-daemon start
[ ! -e $kmemleak ] || { echo scan >$kmemleak && echo clear >$kmemleak; }
dmesg -C

mkfifo running
test-stress "${SEED:-1}" <running >stress.log 2>&1 &
stress=$!
exec {running}>running
eventually 120 grep -q ready stress.log

misses='' rounds=0 SECONDS=0
while strike_all && [ $SECONDS -lt "$seconds" ]; do :; done {running}>&-
refuses "the module cannot be unloaded meanwhile" 'in use' rmmod amdgpu_perf
exec {running}>&-
wait $stress
is "no count is above the truth, and none that looks exact is below it" $? 0
diag "after $SECONDS s:" "$(head -n 50 stress.log)"
is "every fault struck, and was mended" "$misses" ''
like "resets and unbinds were among them" "$(printf '%s\n' "${faults[@]}" | sort)" 'reset.*unbind'
like "there were exact counts and scaled ones" "$(tail -n 1 stress.log)" 'exact=[1-9].*scaled=[1-9]'

is "the next run is exact" "$(counts -e tcc_hit -- test-load 1 TCC:17=5)" 160
ok "the module unloads" reload_module
rig-daemon start

# tests/vm/run looks for every other kind of report.
unlike "no task hung" "$(dmesg)" 'blocked for more than'
if [ -e $kmemleak ]; then
	like "lockdep is still watching" "$(</proc/lockdep_stats)" 'debug_locks: +1'
	# It reports only what is five seconds old, and has not changed since the last scan.
	sleep 6
	echo scan >$kmemleak
	echo scan >$kmemleak
	diag "$(leaks | head -n 100)"
	# Nothing names the functions of a module that has been unloaded.
	unlike "the module leaks nothing" "$(leaks)" 'amdgpu_perf|perf_|'$'\n'' +0xffff'
fi

finish
