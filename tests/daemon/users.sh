# SPDX-License-Identifier: GPL-2.0-only OR MIT
# shellcheck shell=bash disable=SC2034 # The tests use these variables.
#
# For the guest tests of --allow-users: Ann and Bob, who may use the GPUs and may not count.

# shellcheck source=tests/daemon/lib.sh
. "$(dirname "${BASH_SOURCE[0]}")/lib.sh"

socket=/run/amdgpu-perf/users.socket
paranoid=/proc/sys/kernel/perf_event_paranoid
was=$(<$paranoid)
ann=(setpriv --reuid 1000 --regid 1000 --groups render)
bob=(setpriv --reuid 1001 --regid 1001 --groups render)
arrived='counting ended early: another user arrived'

allow_users() {
	rig-daemon restart --allow-users
	eventually 60 test -S $socket
}

# value USER-COMMAND... -- ARGUMENT...: what stat makes of SQ_WAVES, as value@coverage.
value() {
	local who=()

	while [ "$1" != -- ]; do who+=("$1") && shift; done
	"${who[@]}" amdgpu-perf stat --json -e SQ_WAVES "${@:2}" >stat.json 2>said
	jq -r '"\(.value)@\(.coverage)"' stat.json | xargs
}

# without "NODE..." COMMAND...: runs the command in a device cgroup that withholds those nodes.
without() {
	local group node status

	group=$(mktemp -d -p devices)
	for node in $1; do
		echo "c $(stat -c %Hr:%Lr "$node") rw" >"$group/devices.deny"
	done
	(echo $BASHPID >"$group/cgroup.procs" && exec "${@:2}")
	status=$?
	eventually 60 rmdir "$group" 2>/dev/null
	return $status
}

clean_up() {
	! mountpoint -q devices || umount devices
	echo "$was" >$paranoid
	rig-daemon restart
}

cd "$(mktemp -d)" && chmod 777 . || exit
mkfifo -m 666 ready go
mkdir devices
mount -t cgroup -o devices none devices
echo 2 >$paranoid
