# SPDX-License-Identifier: GPL-2.0-only OR MIT
# shellcheck shell=bash
#
# What the guest tests of the daemon, the gate, doctor and selftest share.

# shellcheck source=tests/lib/perf.sh
. "$(dirname "${BASH_SOURCE[0]}")/../lib/perf.sh"

log=/var/log/amdgpu-perfd.log
export waves=amdgpu_sq_0/SQ_WAVES/ libraries=/usr/local/lib
export gate=$libraries/libamdgpu-perf-gate.so
export cure='start it with libamdgpu-perf-gate.so first in HSA_TOOLS_LIB'

export parameters=/sys/module/amdgpu_perf/parameters

# From here on only the gate library opens queues.
use_library() {
	rig-daemon restart --queue-gate=library
	export HSA_TOOLS_LIB=$gate HSA_TOOLS_ROCPROFILER_V1_TOOLS=1
}

# set_parameter NAME VALUE
set_parameter() {
	echo "$2" >"$parameters/$1"
}

forget_log() {
	log_size=$(stat -c %s $log)
}

# news: what the daemon has logged since forget_log.
news() {
	tail -c +$((log_size + 1)) $log
}

# worker GPU: its pid, if it has one.
worker() {
	pgrep -x -P "$(rig-daemon pid)" "perfd-gpu$1"
}

no_workers() {
	! pgrep '^perfd-gpu' >/dev/null
}

# start_client GPU open|closed WAVES: a kfd-client that stays. "run_client" runs its waves again.
start_client() {
	mkfifo client.{in,out}
	kfd-client "$(address "$1")" "$2" "$3" stay <>client.in 1<>client.out &
	client=$!
	read -rt 120 <client.out
}

run_client() {
	echo >client.in
	read -rt 120 <client.out
}
export -f run_client

stop_client() {
	kill "$client"
	wait "$client"
	rm client.{in,out}
}

# What udev would do for the nodes of a GPU that has come back.
open_nodes_to_users() {
	chgrp render /dev/kfd /dev/dri/render*
	chmod 660 /dev/kfd /dev/dri/render*
}

as_user() {
	setpriv --reuid=user --regid=user --init-groups "$@"
}

[ "$RIG_ROUTE" = ring ] || forget_log
