# SPDX-License-Identifier: GPL-2.0-only OR MIT
# shellcheck shell=bash
#
# For guest tests that run on any chip. What a GPU has comes from the emulator, not from sysfs.

# shellcheck source=tests/lib/perf.sh
. "$(dirname "${BASH_SOURCE[0]}")/perf.sh"

# By GPU number: the chip, without the emulator's options.
IFS=, read -ra CHIPS <<<"$RIG_GPUS"
CHIPS=("${CHIPS[@]%%:*}")

# The published L2 hit event of each supported chip, as BLOCK:ID.
declare -A L2_HIT=(
	[gfx803]=TCC:18 [gfx900]=TCC:20 [gfx906]=TCC:20 [gfx908]=TCC:17 [gfx90a]=TCC:17
	[gfx942]=TCC:17 [mi300a]=TCC:17 [gfx950]=TCC:21 [gfx1030]=GL2C:42 [gfx1031]=GL2C:42
	[gfx1032]=GL2C:42 [gfx1100]=GL2C:42 [gfx1102]=GL2C:42 [gfx1103]=GL2C:42
	[gfx1150]=GL2C:42 [gfx1151]=GL2C:42 [gfx1200]=GL2C:41 [gfx1201]=GL2C:41
)

# gpus_of PATTERN: the first GPU of each supported chip whose name matches.
gpus_of() {
	local gpu seen=' '

	for gpu in "${!CHIPS[@]}"; do
		# shellcheck disable=SC2053 # It may hold wildcards.
		[[ ${CHIPS[gpu]} = $1 && ${L2_HIT[${CHIPS[gpu]}]} ]] || continue
		[[ $seen = *" ${CHIPS[gpu]} "* ]] || echo "$gpu"
		seen+="${CHIPS[gpu]} "
	done
}

# use_gpu GPU: sets gpu, chip, target (LLVM's name for it), blocks, l2 (the L2's block), and
# each block's figures.
# shellcheck disable=SC2034 # The tests read them.
use_gpu() {
	local block rest

	gpu=$1 chip=${CHIPS[$1]} blocks=()
	target=${chip/mi300a/gfx942} l2=${L2_HIT[$chip]%:*}
	declare -gA slots=() instances=() live=() dead=()
	while read -r block rest; do
		[[ $rest =~ slots=([0-9]+)\ instances=([0-9]+)\ live=([0-9]+)\ dead=(.*) ]]
		blocks+=("$block")
		slots[$block]=${BASH_REMATCH[1]} instances[$block]=${BASH_REMATCH[2]}
		live[$block]=${BASH_REMATCH[3]} dead[$block]=${BASH_REMATCH[4]//,/ }
	done < <(gpu-ctl --gpu "$gpu" units)
}

# use_l2: use_gpu 0, and sets channels (how many are live), HIT and MISS (as BLOCK:ID) and
# l2_pmu (without a GPU's number).
# shellcheck disable=SC2034 # The tests read them.
use_l2() {
	use_gpu 0
	channels=${live[$l2]} l2_pmu=amdgpu_${l2,,} HIT=${L2_HIT[$chip]}
	MISS=$l2:$(events_of "$l2" | awk -v name="${l2}_MISS" '$2 == name { print $1 }')
}

# events_of BLOCK: a line "ID NAME" for each event that the emulated GPU knows by name, with
# a third word for a level.
events_of() {
	gpu-ctl --gpu "$gpu" events | sed -n "s/^$1 //p"
}

# is_narrow BLOCK: its counters have 32 bits.
is_narrow() {
	[[ $1 = SQ && $chip = gfx1[12]* ]]
}

# roll_for BLOCK VARIABLE...: as roll, but far from filling a counter of 32 bits.
roll_for() {
	local name

	roll "${@:2}"
	is_narrow "$1" || return 0
	for name in "${@:2}"; do
		printf -v "$name" %d $((${!name} % (1 << 22)))
	done
}

# The route by which the daemon serves the GPU.
route() {
	sed -n 's/^route //p' "/run/amdgpu-perf/$(<"$PMUS/amdgpu_grbm_$gpu/caps/pci_address")"
}

# hold_gpu [NAME]
# Keeps GRBM's event 2 open until "stop_perf holder" or NAME, so that the daemon need not make a
# queue for each run. On a busy host that can take longer than the daemon allows itself.
# shellcheck disable=SC2120 # Most tests hold one GPU at a time.
hold_gpu() {
	local name=${1:-holder}

	for _ in 1 2 3; do
		start_perf "$name" -a -e cpu-clock -e "amdgpu_grbm_$gpu/event=2/"
		! state_is "$gpu" counting || return 0
		stop_perf "$name"
	done
	fail "$chip: the GPU cannot be held"
	finish
}

# gpu_state KEY: one line of "gpu-ctl state".
gpu_state() {
	gpu-ctl --gpu "$gpu" state | sed -n "s/^$1=//p"
}

# A run is built up by "expect" and by adding to the array "load".
run_events=() run_counts=() load=()

# expect BLOCK TERMS COUNT
expect() {
	run_events+=("amdgpu_${1,,}_$gpu/$2/")
	run_counts+=("$3")
}

# run_is_exact: counts the load, and explains each count that is wrong or scaled.
run_is_exact() {
	local list i=0 wrong=0 value share

	printf -v list %s, "${run_events[@]}"
	: >stat.csv
	perf stat -x'|' -o stat.csv -e "${list%,}" -- bash -c "feed $gpu ${load[*]}"
	while IFS='|' read -r value _ _ _ share _; do
		[ "$share" ] || continue
		if [ "$value $share" != "${run_counts[i]} 100.00" ]; then
			diag "${run_events[i]}: $value at $share%, not ${run_counts[i]}"
			wrong=1
		fi
		i=$((i + 1))
	done <stat.csv
	[ $i = ${#run_counts[@]} ] || wrong=1
	run_events=() run_counts=() load=()
	return $wrong
}

# check_run NAME
check_run() {
	if run_is_exact; then pass "$1"; else fail "$1"; fi
}
