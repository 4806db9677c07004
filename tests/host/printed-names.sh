#!/bin/bash
# SPDX-License-Identifier: GPL-2.0-only OR MIT
#
# Each name that the built-in outputs print is one that -M takes and list finds, on every chip.
# Other tools' names for the same things lead to ours.
#
# timeout: 600

# shellcheck source=tests/lib/tap.sh
. "$(dirname "$0")/../lib/tap.sh"
# shellcheck source=tests/tool/fake-gpus.sh
. "$(dirname "$0")/../tool/fake-gpus.sh"

manual=$PWD/Documentation/admin-guide/migrating.rst
stat_run=$PWD/tests/host/inputs/run.jsonl
cd "$tmp" || exit

cat >dump.csv <<-EOF
	Dispatch_ID,Kernel_Name,GPU_ID,Grid_Size,Workgroup_Size,Start_Timestamp,End_Timestamp,SQ_WAVES
	0,a,0,65536,256,1000,101000,1024
	1,a,0,65536,256,200000,500000,1024
	2,b,0,256,256,600000,601000,4
EOF
panels=(-i sol -i cp -i l2 -i hbm -i overview -i roofline -i verdicts)

# lacking NAMES: those of these lines that standard input lacks.
lacking() {
	sort -u | comm -13 - <(echo "$1") | xargs
}

for chip in $("$tool" list --chips --names); do
	load=(--chip "$chip" --set hbm_bw=1000 --json)
	{
		"$tool" report --from dump.csv "${load[@]}" "${panels[@]}" --by kernel
		"$tool" report --from dump.csv "${load[@]}"
	} >printed.json 2>/dev/null
	# A row may say that this chip lacks it.
	names=$(jq -r 'if .sentence then .unchecked[]?.count // empty | split(",")[]
		else select(.reason != "this chip has no counters for it") | .name end' printed.json |
		sort -u)
	like "$chip: the walk finds names" "$(xargs <<<"$names")" 'Dispatches Duration .*SQ_WAVES'
	is "$chip: report, diff, list and stat take them all" "$(
		"$tool" report --from dump.csv "${load[@]}" -M "$names" | jq -r .name | lacking "$names"
		"$tool" diff dump.csv dump.csv "${load[@]}" -M "$names" | jq -r .name | lacking "$names"
		"$tool" list --chip "$chip" --names | lacking "$names"
		"$tool" stat --dry-run --chip "$chip" -M "$names" >plan 2>&1 || cat plan)" ''
done

for name in $(jq -r '.evidence[]?.name' printed.json | sort -u) Verdict; do
	refuses "$name leads to the verdicts" 'report -i verdicts --json' \
		"$tool" report --from dump.csv --chip gfx90a -M "$name"
done

is "Dispatches and Duration are totals, once each" "$("$tool" report --from dump.csv --json \
	-M dispatches,Duration | jq -r 'select(.column == "Total") | .value' | xargs)" '3 401000'
is "also by kernel" "$("$tool" report --from dump.csv --json --by kernel -M Duration |
	jq -r 'select(.column == "Total") | .value' | xargs)" '2 400000 1 1000'
like "a run of stat has no dispatches" "$("$tool" report --from "$stat_run" -M Dispatches)" \
	'on a run of record'
refuses "stat names the commands that take Dispatches" 'for report and diff' \
	"$tool" stat --dry-run --chip gfx90a -M Dispatches

fake_gpu 0 gfx90a 1 8 13 32
fake_gpu 1 gfx90a 1 8 13 32
counts='100:2=1000000 100:0=2000000 108:38=1000000'
with "$counts" stat --json -o both.json -i roofline -M Pct_of_Roof,HBM_Pct_of_Roof,L2_Pct_of_Roof \
	--save run.jsonl -- true
is "stat gives a name the value that it has in its panel" "$(jq -s '
	map(select(.gpu == 0 and .name == "HBM_Pct_of_Roof") | .value)
	| length == 2 and .[0] > 0 and (.[0] / .[1] - 1 | fabs) < 1e-9' both.json)" true
is "shares of a peak are not added up over GPUs" \
	"$(with "$counts" stat --sum --json -M HBM_Pct_of_Roof -- true | jq .gpu | xargs)" '0 1'
refuses "export says which commands take a name that is no plain formula" \
	'stat, record, report and diff' with "$counts" export -M Roof --prometheus gpu.prom

suggested() {
	"$tool" stat --dry-run --chip "${2:-gfx90a}" -M "$1" 2>&1 | sed -n 's/.*nearest: //p'
}

while read -r typed ours; do
	like "$typed suggests $ours first" "$(suggested "$typed")" "^$ours(,|\$)"
done <<-EOF
	L2HitRate L2CacheHit
	l1_hit_rate L1CacheHit
	busy_valu VALUBusy
	ReadBandwidthHBM HBM_Read_Bandwidth
	metric-achieved_occupancy OccupancyPercent
	dram_write_bytes HBM_Write_Bytes
	stall_memory_dependency WaveDepWait
EOF
is "a chip is offered only what it has" "$(suggested global_hit_rate gfx1201)" L0CacheHit

# The rows of the manual's table whose first names are whole ones. We have "ipc" ourselves.
# shellcheck disable=SC2016 # Those are the manual's quotes.
is "each name of nvprof's in the manual suggests ours" "$(sed -n '/^nvprof  /,$p' "$manual" |
	sed -nE '/^``ipc/d; s/^``([a-z0-9_]+)``.*  ``(\w+)``.*/\1 \2/p' | while read -r theirs ours; do
		[[ $(suggested "$theirs") == "$ours"* ]] && echo yes || echo "$theirs"
	done | sort -u)" yes
finish
