#!/bin/bash
# SPDX-License-Identifier: GPL-2.0-only OR MIT
#
# Each GPU's PMUs describe the hardware, and have every published event under its published id.
#
# machines: mi200 mi100-mi300x rdna3
# machines-all: polaris vega mi350 rdna2-rdna4

# shellcheck source=tests/lib/chips.sh
. "$(dirname "$0")/../lib/chips.sh"

table=/shared/reference/events.tsv

# Of AMD's sources the newest counts, but only the older XML has gfx803, as gfx8.
published() {
	local name=$chip source=yaml-2026

	[ "$chip" != gfx803 ] || name=gfx8 source=legacy
	awk -F '\t' -v name="$name" -v source=$source \
		'$1 == name && index($5, source) { print $3, $4, $2 }' $table | sort
}

# The flat numbers that a list such as "0-2,5" leaves out, below $2.
holes() {
	local range next=0 missing=()

	for range in ${1//,/ } "$2"; do
		while ((next < ${range%-*})); do
			missing+=($((next++)))
		done
		next=$((${range#*-} + 1))
	done
	echo "${missing[*]}"
}

described() {
	local pmu=$PMUS/amdgpu_${1,,}_$gpu size

	size=$(($(<"$pmu/caps/xccs") * $(<"$pmu/caps/ses") * $(<"$pmu/caps/sas")))
	size=$((size * $(<"$pmu/caps/bank_instances")))
	echo "$1 $(<"$pmu/identifier") $(<"$pmu/caps/slots") $size $(<"$pmu/caps/instances")" \
		"$(holes "$(<"$pmu/caps/live")" $size)"
}

for number in $(gpus_of '*'); do
	use_gpu "$number"
	pmus=("$PMUS"/amdgpu_[a-z]*_"$gpu")
	pmus=("${pmus[@]##*/amdgpu_}")
	# On MI100 and Vega20, amdgpu has a PMU of its own for the data fabric.
	is "$chip: a PMU for each block" "$(printf '%s\n' "${pmus[@]%_*}" | grep -vx df)" \
		"$(printf '%s\n' "${blocks[@],,}" | sort)"

	got='' expected=''
	for block in "${blocks[@]}"; do
		got+=$(described "$block")$'\n'
		expected+="$block $chip ${slots[$block]} ${instances[$block]} ${live[$block]}"
		expected+=" ${dead[$block]}"$'\n'
	done
	is "$chip: slots, instances and fused-off units" "$got" "$expected"

	for block in "${blocks[@]}"; do
		aliases "$block" | awk -v block="$block" '{ print block, $1, $2 }'
	done | sort >ours
	ok "$chip: the L2 hit event has its id" grep -qx "${L2_HIT[$chip]/:/ } ${l2}_HIT" ours

	if [ ! -r $table ]; then
		skip "$chip: published ids" "there is no ../shared/reference/events.tsv"
		continue
	fi
	published >theirs
	if [ -s theirs ] && comm -13 ours theirs >missing && [ ! -s missing ]; then
		pass "$chip: published ids: $(wc -l <theirs)"
	else
		fail "$chip: published ids" "sysfs lacks:" "$(<missing)"
	fi
done

finish
