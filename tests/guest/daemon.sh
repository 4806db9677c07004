#!/bin/bash
# SPDX-License-Identifier: GPL-2.0-only OR MIT
#
# What the daemon costs, and the life of its workers.
#
# machines: mi200
# timeout: 600
# machines-all: mi200-eight

# shellcheck source=tests/daemon/lib.sh
. "$(dirname "$0")/../daemon/lib.sh"

gpus=("$PMUS"/amdgpu_grbm_*)
gpu0=$(address 0)

sample_all() {
	cat "${gpus[@]/%//sync}" >/dev/null
}

all_wait_for_gpus() {
	local pid waiting=0

	for pid in $workers; do
		[[ $(<"/proc/$pid/wchan") != kfd_wait_on_events* ]] || waiting=$((waiting + 1))
	done
	[ "$waiting" = ${#gpus[@]} ]
}

# In poll(), whose number is 7, with a time limit of -1.
sleeps_for_good() {
	[[ $(<"/proc/$daemon/syscall") =~ ^7\ 0x[0-9a-f]+\ 0x[0-9a-f]+\ 0x(ffffffff)+\  ]]
}

# is_exact NAME: a run is exact. The pid of the worker that served it is left in a file.
is_exact() {
	is "$1" "$(counts -e "$waves" sh -c "pgrep -x perfd-gpu0 >served; kfd-client $gpu0 open 9")" 9
}

rig-daemon restart "LD_PRELOAD=$libraries/count-malloc.so"
daemon=$(rig-daemon pid)
refuses "a second daemon is refused" 'another amdgpu-perfd serves it' amdgpu-perfd
ok "and leaves the first one's status" test -s "/run/amdgpu-perf/$gpu0"

start_client 0 open 9
start_perf long -e amdgpu_sq/SQ_WAVES/,amdgpu_tcc/TCC_HIT/,amdgpu_tcp/TCP_GATE_EN1/
workers=$(worker '[0-9]+')
is "each GPU has a worker" "$(wc -w <<<"$workers")" ${#gpus[@]}

sample_all
ok "allocations are seen" test -s /run/allocations
: >/run/allocations
for _ in {1..10}; do
	run_client
	sample_all
done
is "a sample allocates nothing" "$(stat -c %s /run/allocations)" 0

kib=$(for pid in $daemon $workers; do cat "/proc/$pid/smaps_rollup"; done |
	awk '/^Pss:/ { sum += $2 } END { print sum }')
diag "$kib KiB for ${#gpus[@]} GPUs"
ok "daemon and workers take under 10 MiB" test "$kib" -gt 0 -a "$kib" -lt 10240

gpu-ctl slow 1500
ok "all GPUs are sampled side by side" eventually 60 all_wait_for_gpus
gpu-ctl clear
stop_perf long
stop_client

ok "idle workers exit" eventually 60 no_workers
ok "and leave no queue" eventually 60 eval '! compgen -G "/sys/class/kfd/kfd/proc/*"'
unlike "the daemon holds no GPU" "$(ls -l "/proc/$daemon/fd")" 'kfd|/dri/|timerfd|fanotify'
ok "it sleeps without a timer" eventually 60 sleeps_for_good
before=$(grep ctxt_switches "/proc/$daemon/status")
sleep "$([ "$TEST_ALL" ] && echo 60 || echo 2)"
is "and is not woken" "$(grep ctxt_switches "/proc/$daemon/status")" "$before"

is_exact "the next run is exact"
old=$(<served)
gpu-ctl --gpu 0 reset
is_exact "so is the first after a reset"
unlike "which has a new worker" "$(<served)" "^($old|)$"

old=$(<served)
ok "the daemon does not hold up an unbind" unbind "$gpu0"
ok "the GPU goes offline" eventually 60 state_is 0 offline
refuses "doctor says how to get it back" "no longer bound.*echo $gpu0 > [^ ]*/bind" amdgpu-perf doctor
echo "$gpu0" >/sys/bus/pci/drivers/amdgpu/bind
open_nodes_to_users
rig-daemon wait
is_exact "the first run after a rebind is exact"
unlike "and has a new worker" "$(<served)" "^($old|)$"
is "the daemon has lived through all this" "$(rig-daemon pid)" "$daemon"

rig-daemon restart
rm /run/allocations

finish
