#!/bin/bash
# SPDX-License-Identifier: GPL-2.0-only OR MIT
#
# One run of a steady load fills the command processor and L2 panels within 5%, and
# --replay fills them exactly. The truth is what report makes of the load's own counts.
#
# machines: mi200
# machines-all: in-tree
# timeout: 900

# shellcheck source=tests/tool/guest.sh
. "$(dirname "$0")/../tool/guest.sh"

declare -A total

# make_load ARGUMENT...: $load has a count for each event of those panels, and dump/ the same.
make_load() {
	local name block id count columns=BeginNs,EndNs row=0,1000000000

	load=
	while read -r name block id; do
		count=$((10 ** 9 + RANDOM * 10 ** 5))
		total[$name]=$((count * $(<"$PMUS/amdgpu_${block,,}_0/caps/instances")))
		load+=" $block:$id=$count"
		columns+=",$name,${name}_sum" row+=",${total[$name]},${total[$name]}"
	done < <(amdgpu-perf stat --dry-run --json -g 0 "$@" |
		jq -rs 'map(select(.event)) | unique_by(.name)[] | "\(.name) \(.block) \(.id)"')
	mkdir -p dump
	printf '%s\n' "Index,KernelName,gpu-id,$columns" "0,load,0,$row" >dump/pmc_perf.csv
	printf '%s\n' gpu_soc,numSE,numCU,L2Banks "gfx90a,8,$(<"$PMUS/amdgpu_ta_0/caps/instances"),32" \
		>dump/sysinfo.csv
	# On a dump, a built-in panel has three columns where a run has one.
	amdgpu-perf report --from dump --json "$@" | jq -c 'if .table >= 100 then . else
		select(.column == "Avg") | .column = "Value" end' >truth.json
}

# within NAME LIMIT: every cell of stat.json is there, and that close to the truth. Rates
# depend on how long the run took, so they need only have a value.
within() {
	local cells worst where

	read -r cells worst where < <(jq -rn --slurpfile truth truth.json --slurpfile got stat.json '
		def key: "\(.table) \(.name) \(.column)";
		($got | INDEX(key)) as $cells | $truth | map(select(.value | type == "number")
			| $cells[key].value as $value
			| [if $value == null then 1
			   elif .unit | test("/s$") then 0
			   else ($value - .value | fabs) / ([(.value | fabs), 1e-300] | max) end, key])
		| "\(length) \(max[0]) \(max[1])"')
	diag "$cells cells; the worst is off by $worst: $where"
	ok "$1" awk "BEGIN { exit !($cells >= 25 && $worst <= $2) }"
}

# cell NAME
cell() {
	jq -s --arg name "$1" 'map(select(.name == $name))[0].value' stat.json
}

# fill NAME SECONDS ARGUMENT...
fill() {
	make_load "${@:3}"
	# shellcheck disable=SC2016 # dash starts fastest, which keeps the idle time short.
	local feed='echo "$*" >/dev/fd/$FEED_TO_0; read -r line </dev/fd/$FEED_FROM_0'

	values -g 0 "${@:3}" -- sh -c "$feed" sh --seconds "$2" "$load" >/dev/null
	within "$1: one run is within 5%" 0.05
	is "$1: and says that it was scaled" "$(jq -s 'map(.coverage) | min < 0.5' stat.json)" true
	values -g 0 --replay "${@:3}" -- sh -c "$feed" sh "$load" >/dev/null 2>&1
	within "$1: --replay is exact" 1e-12
	is "$1: and not scaled" \
		"$(jq -s 'map(select(.value).coverage) | min' stat.json)" 1
}

# share A B: A in percent of both.
share() {
	bc -l <<<"100 * ${total[$1]} / (${total[$1]} + ${total[$2]})"
}

start_feeder 0
fill "built-in panels" 40 -i cp -i l2
near "the L2 hit rate, worked out here" "$(cell L2CacheHit)" "$(share TCC_HIT TCC_MISS)" 1e-9

omniperf=$CORPUS/panels/omniperf-1.0.3-gfx90a
if [ -d "$omniperf" ]; then
	fill "Omniperf's panels" 40 -i "$omniperf"/0500* -i "$omniperf"/1700*
	near "CPF Util, worked out here" "$(cell CPF_Util)" \
		"$(share CPF_CPF_STAT_BUSY CPF_CPF_STAT_IDLE)" 1e-9
else
	skip "Omniperf's panels" "there is no corpus"
fi
stop_feeders
finish
