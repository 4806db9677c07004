#!/bin/bash
# SPDX-License-Identifier: GPL-2.0-only OR MIT
#
# Stock perf counts an ordinary HIP program, tests/hip/app.hip, on Debian's HIP runtime.
# The runtime launches kernels of its own, so it is the rise from one run to the next that
# is known. Each run takes a while, because the runtime starts by compiling those kernels.
#
# machines: mi200
# machines-all: mi300x-cpx rdna3
# options: --hip
# timeout: 900

# shellcheck source=tests/lib/chips.sh
. "$(dirname "$0")/../lib/chips.sh"

# From launch_rounds() and PAUSE_MS in the program.
round_waves=$((1024 + 60 + 22 + 28 + 9))
pause_us=400000
# ROCr matches the GPU's clock to the host's now and then, by readings that a busy host delays.
slack_us=100000

use_gpu 0
# The sums of all GPUs: HIP takes KFD's first GPU, which after a rebind need not be GPU 0.
events=amdgpu_sq/SQ_WAVES/,amdgpu_${l2,,}/${l2}_HIT/,amdgpu_${l2,,}/${l2}_MISS/

# reported NAME: a value that the last run printed.
reported() {
	sed -n "s/^$1 //p" output
}

# between LOW VALUE HIGH
between() {
	[ "$2" ] && (($1 <= $2 && $2 <= $3))
}

# run ROUNDS: sets waves, hits and misses, and checks what the program found.
run() {
	local name host_us kernel_us

	rm -f output
	ok "$1 rounds: the program runs" perf stat -x'|' -o stat.csv -e "$events" -- \
		sh -c "LD_LIBRARY_PATH=/opt/hip/lib exec /opt/hip/app $1 >output"
	read -r waves hits misses < <(column 1 stat.csv)
	diag "$(<output)" "$waves waves, $hits hits, $misses misses"
	is "$1 rounds: the counts are whole" "$(coverage)" '100.00 100.00 100.00'
	for name in small large in-order; do
		is "$1 rounds: the $name copy arrives" "$(reported "copy-$name")" same
	done

	host_us=$(reported host-us) kernel_us=$(reported kernel-us)
	ok "$1 rounds: events time a kernel" between $((-slack_us)) "$kernel_us" \
		$((host_us - pause_us + slack_us))
	ok "$1 rounds: and a pause" between $((pause_us - slack_us)) "$(reported pause-us)" \
		$((host_us - kernel_us + slack_us))
	ok "$1 rounds: an event waits for the copy before it" \
		test "$(reported late-copy-us)" -ge $((pause_us - slack_us))
}

few=2 many=$((3 + RANDOM % 30))
run $few
read -r few_waves few_hits few_misses <<<"$waves $hits $misses"
ok "the launches are counted" test "$waves" -ge $((few * round_waves))
run $many
more=$(((many - few) * round_waves))
is "more launches raise SQ_WAVES by exactly their waves" $((waves - few_waves)) $more
is "and L2's hits and misses by a copy kernel's" "$((hits - few_hits)) $((misses - few_misses))" \
	"$((4 * more)) $((12 * more))"

finish
