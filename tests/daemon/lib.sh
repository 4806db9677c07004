# SPDX-License-Identifier: GPL-2.0-only OR MIT
# shellcheck shell=bash
#
# What the guest tests of the daemon, the gate, doctor and selftest share.

# shellcheck source=tests/lib/tap.sh
. /tests/lib/tap.sh

log=/var/log/amdgpu-perfd.log
waves=amdgpu_sq_0/SQ_WAVES/

# address NUMBER: that GPU's PCI address.
address() {
	cat "/sys/bus/event_source/devices/amdgpu_grbm_$1/caps/pci_address"
}

# counts EVENTS COMMAND...: what perf prints for each, with the share that ran unless it is all.
counts() {
	perf stat -x, -o /tmp/counts -e "$1" -- "${@:2}" >/dev/null
	awk -F, 'NF > 4 {
		printf "%s%s%s", separator, $1, $1 ~ /^[0-9]/ && $5 < 100 ? "@" $5 : ""
		separator = " "
	}' /tmp/counts
}

# news: what the daemon has logged since the last call of forget_log.
forget_log() {
	log_size=$(stat -c %s $log)
}

news() {
	tail -c +$((log_size + 1)) $log
}

# eventually COMMAND...: waits up to a minute for it to succeed.
eventually() {
	local deadline=$((SECONDS + 60))

	until "$@"; do
		[ $SECONDS -lt $deadline ] || return
		sleep 0.2
	done
}

no_workers() {
	! pgrep '^perfd-gpu' >/dev/null
}

# start_client COMMAND...: starts a kfd-client that stays. "$again" then makes it run its waves.
start_client() {
	rm -f /tmp/client.{in,out}
	mkfifo /tmp/client.{in,out}
	"$@" stay <>/tmp/client.in 1<>/tmp/client.out &
	client=$!
	read -rt 60 </tmp/client.out
}

again='echo >/tmp/client.in; read -r </tmp/client.out'

stop_client() {
	kill "$client"
	wait "$client"
}

export waves again
forget_log
