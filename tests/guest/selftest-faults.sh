#!/bin/bash
# SPDX-License-Identifier: GPL-2.0-only OR MIT
#
# For each fault of gpu-ctl, selftest names the assumptions that the fault breaks, and no other.
#
# machines: faults
# machines-all: rdna3
# timeout: 1200

# shellcheck source=tests/daemon/lib.sh
. "$(dirname "$0")/../daemon/lib.sh"

# Those that are no faults, and then those that have been tried.
commands=(stats trace state units events clear)

# verdict [VARIABLE=VALUE...]: the exit status, and each assumption that was found false.
verdict() {
	env "$@" amdgpu-perf selftest --gpu 0 -o report &>output
	echo $? "$(awk '/^Assumption/, /^$/ { if ($2 ~ /^(FAIL|no)$/) print $1 "=" $2 }' report)" | xargs
}

# judge NAME VERDICT EXPECTED [DETAIL]
judge() {
	local status=0

	[[ $3 != *FAIL* ]] || status=1
	is "$1: ${3:-nothing is blamed}" "$2" "$status${3:+ $3}"
	[ "$2" = "$status${3:+ $3}" ] || diag "$(<output)"
	[ -z "$4" ] || like "$1: the report has the detail" "$(<report)" "$4"
}

# before FAULT EXPECTED [DETAIL]: the fault is there from the start.
before() {
	commands+=("${1%% *}")
	# shellcheck disable=SC2086 # It may be two words.
	gpu-ctl --gpu 0 $1 || fail "gpu-ctl takes $1"
	# These trials are made once for each daemon, or each of its workers.
	[[ $1 != @(write-only*|mute*|no-clock) ]] || rig-daemon restart
	judge "$1" "$(verdict)" "${@:2}"
	gpu-ctl clear
}

# at_nap COMMAND: the verdict if the command runs while events are counting.
at_nap() {
	verdict LD_PRELOAD="$libraries/at-nap.so" AT_NAP="$1"
}

# during FAULT EXPECTED [DETAIL]
during() {
	commands+=("${1%% *}")
	judge "$1, under way" "$(at_nap "gpu-ctl --gpu 0 $1")" "${@:2}"
	gpu-ctl clear
}

recover() {
	eventually 120 perf stat -o /dev/null -e amdgpu_grbm_0/GRBM_COUNT/ true 2>/dev/null ||
		fail "the GPU counts again"
}

if [[ $RIG_GPUS = gfx11* ]]; then
	l2=GL2C
	before 'dead TA' units-count=FAIL 'TA: [A-Z_]* is 0 on 1 of [0-9]+: se5,sa1,inst7'
	before 'dead GL1C' units-count=FAIL
	before 'mirror SQ' no-mirror=FAIL
	before 'miscount TA' exact=FAIL
	before 'silent TA' blocks-count=FAIL 'FAIL +blocks-count: TA: TA_TA_BUSY is 0'
	before 'silent TD' '' 'unknown blocks-count: TD: event 1 is 0'
	before desktop desktop-l2=no 'ok +exact: SQ.*ok +desktop-waves'
	before low-vmid job-vmids=FAIL
	before 'full SQ' narrow-empty=FAIL
	before stuck '' 'ok +narrow-empty: SQ'
else
	l2=TCC
	before 'dead TA' units-count=FAIL 'TA: [A-Z_]* is 0 on 1 of 104: se7,inst13'
	before 'mirror TCP' no-mirror=FAIL 'TCP: se0,inst0 and se0,inst1 always agree'
	before 'miscount TD' exact=FAIL 'FAIL +exact: TD'
	before 'miscount TCC' agreement=FAIL 'FAIL +agreement: TCC: TCC_CYCLE'
	before 'miscount GRBM' agreement=FAIL 'FAIL +agreement: TCC: [^:]* of GRBM_COUNT'
	before 'miscount SQ' 'exact=FAIL agreement=FAIL' 'FAIL +exact: SQ.*FAIL +agreement: SQ'
	before 'silent TD' blocks-count=FAIL 'FAIL +blocks-count: TD'
	before desktop 'desktop-waves=no desktop-l2=no' \
		'unknown exact: SQ.*desktop-waves: 1163 waves.*desktop-l2: about 18656 accesses'
	before low-vmid ''
	before 'full SQ' access=FAIL
	before stuck ''
fi
before "mirror $l2" no-mirror=FAIL "$l2: inst0 and inst[0-9]+ always agree"
before 'gated TA' ungated=FAIL 'TA: closed queues are missing in TA_TA_BUSY'
before "ungated $l2" gated=no "$l2: closed queues count in .*${l2}_HIT"
before 'ignore descriptor' probes-open=FAIL
set_parameter gate never
before 'ignore packet' packet-opens=FAIL
set_parameter gate always
before 'ignore barrier' barrier-holds=FAIL
before 'ignore lanes' dispatch-waves=no 'SQ_WAVES is 1009 for 3027 waves'
before free-clocks hold-unseen=no 'GRBM_COUNT is [1-9][0-9]* and GRBM_GUI_ACTIVE [1-9]'
before 'write-only control' control-reads=no 'unknown one-profiler'
before 'write-only selects' selects-read=no
before 'mute TA' selects-read=FAIL 'selects-read: TA: some counters seem to be missing.*ok +exact: SQ'
before 'short TA' selects-read=FAIL 'FAIL +selects-read: TA'
before 'inflate TA' exact=FAIL 'FAIL +exact: TA'
before 'foreign start' one-profiler=FAIL
before all-ones access=FAIL
during lose-state state-kept=FAIL
during 'preset 1000' high-half=FAIL
before 'slow 60000' answers=FAIL
recover
before hang load-runs=FAIL

# The emulated clock stands still on an idle GPU. Five naps of 2^30 cycles take it past 2^32.
judge "a clock that runs" "$(at_nap 'test-load 0 GRBM:0=1073741824')" '' 'ok +high-half: GRBM'

if [ "$TEST_ALL" ]; then
	before "dead $l2" units-count=FAIL
	before 'silent SPI' '' 'unknown blocks-count: SPI'
	before miscount exact=FAIL
	before 'write-only all' 'control-reads=no selects-read=no'
	before 'slow 20' ''
	during 'foreign start' state-kept=FAIL
	during hang no-hang=FAIL
	recover
	start_client 0 open 1
	judge "another job" "$(verdict)" idle=no 'unknown desktop-waves'
	stop_client
	set_parameter gate never
	start_client 0 closed 1
	judge "one with a closed queue" "$(verdict)" idle=FAIL
	stop_client
	set_parameter gate always
fi

during reset no-hang=FAIL
recover
before no-clock gpu-clock=no
rig-daemon restart

is "every fault of gpu-ctl has been tried" "$(printf '%s\n' "${commands[@]}" | sort -u)" \
	"$(gpu-ctl --help | awk '/^  [a-z]/ { print $1 }' | sort -u)"

finish
