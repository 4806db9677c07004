#!/bin/bash
# SPDX-License-Identifier: GPL-2.0-only OR MIT
#
# Events follow perf_event_paranoid and CAP_PERFMON, and the bridge is root's alone.
#
# machines: mi200 mi200-6.1
# machines-all: mi200-6.12

# shellcheck source=tests/lib/perf.sh
. "$(dirname "$0")/../lib/perf.sh"

paranoid=/proc/sys/kernel/perf_event_paranoid
was=$(<$paranoid)
bridge=/dev/amdgpu-perf
user=(setpriv --reuid user --regid user --clear-groups)

# answers COMMAND...: what the kernel says to perf, started by the command, and to its retries.
answers() {
	strace -f -o calls -e trace=perf_event_open "$@" perf stat -e amdgpu_tcc_0/TCC_HIT/ true 2>said
	sed -n '/PERF_TYPE_???/s/.* = \(-1 \)\?\([^ ]*\).*/\2/p' calls | sort -u | xargs
}

# count COMMAND...: root makes a load while perf, started by the command, counts.
count() {
	local directory

	directory=$(mktemp -d)
	mkfifo -m 666 "$directory/"{ready,stop}
	chmod 755 "$directory"
	"$@" perf stat -x'|' -e amdgpu_tcc_0/TCC_HIT/ -- \
		sh -c "echo >$directory/ready; read -r line <$directory/stop" 2>stat.csv &
	read -rt 60 <>"$directory/ready"
	test-load 0 TCC:17=7
	echo 1<>"$directory/stop"
	wait $!
	column 1 stat.csv
}

eventually 60 state_is 0 idle
before=$(gpu-ctl stats)
for level in 2 1; do
	echo $level >$paranoid
	is "at paranoid $level a user gets EACCES" "$(answers "${user[@]}")" EACCES
	like "and perf names the setting" "$(<said)" perf_event_paranoid
done
is "their attempts touch no register" "$(gpu-ctl stats)" "$before"

echo 2 >$paranoid
is "CAP_PERFMON is enough" "$(count "${user[@]}" --inh-caps +perfmon --ambient-caps +perfmon)" 224
echo 0 >$paranoid
is "and so is paranoid 0" "$(count "${user[@]}")" 224

refuses "a user cannot open the bridge" 'Permission denied' "${user[@]}" cat $bridge
chmod 666 $bridge
refuses "not even if its mode allows it" 'not permitted' \
	"${user[@]}" --inh-caps +perfmon --ambient-caps +perfmon cat $bridge
chmod 600 $bridge
if [ -e /proc/self/ns/user ]; then
	refuses "nor can the root of a user namespace" "$bridge: Operation not permitted" \
		unshare --user --map-root-user cat $bridge
else
	skip "nor can the root of a user namespace" "the kernel has none"
fi

echo "$was" >$paranoid
finish
