#!/bin/bash
# SPDX-License-Identifier: GPL-2.0-only OR MIT
#
# Under kernel lockdown the default route counts, and the debugfs route says why it cannot.
#
# machines: mi200-lockdown

# shellcheck source=tests/daemon/lib.sh
. "$(dirname "$0")/../daemon/lib.sh"

declare hits count
like "the kernel is locked down" "$(</sys/kernel/security/lockdown)" '\[integrity\]'

for run in first second; do
	roll hits count
	is "the $run bare run is exact" \
		"$(counts -e "amdgpu_tcc_0/TCC_HIT/,$waves" gpu-load "TCC:17=$hits" "SQ:4=$count")" \
		"$((32 * hits)) $((8 * count))"
	is "and not scaled" "$(coverage)" "100.00 100.00"
done
like "doctor is content" "$(amdgpu-perf doctor; echo "status $?")" \
	'ok +lockdown +integrity.*route queue.*status 0$'

rig-daemon restart --route=debugfs
refuses "on the debugfs route, stat says why no event opens" 'amdgpu_regs2.*lockdown closes debugfs' \
	amdgpu-perf stat -e SQ_WAVES -- true
refuses "doctor blames lockdown" 'FAIL +lockdown +integrity[^:]*cure: [^:]*--route=auto' \
	amdgpu-perf doctor
rig-daemon restart

finish
