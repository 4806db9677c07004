#!/bin/bash
# SPDX-License-Identifier: GPL-2.0-only OR MIT
# amdgpu-perf report --by, --csv and --time, on files whose results can be worked out by hand.
# shellcheck disable=SC2016 # jq has $variables.
# shellcheck disable=SC2317 # Some functions are called by a name in a variable.
# shellcheck source=tests/lib/tap.sh
. "$(dirname "$0")/../lib/tap.sh"

in=tests/host/inputs
sets=$in/sets.jsonl
workloads=../shared/corpus/workloads
tmp=$(mktemp -d)
trap 'rm -rf "$tmp"' EXIT

report() {
	build/bin/amdgpu-perf report --from "$@"
}

# pick FILTER FILE OPTION...: what jq makes of each object, on one line.
pick() {
	report "${@:2}" --json 2>/dev/null | jq -c "$1" | paste -sd ' '
}

# totals FILTER FILE OPTION...: the same for the Total of each event and metric.
totals() {
	pick "select(.column == \"Total\" and .table == 10) | $1" "${@:2}"
}

# Sets of events that took turns.
copy=("$sets" --by kernel --kernel copy)
is "kernels are ranked by time, and unattributed work comes last" \
	"$(pick 'select(.table < 10 and .column == "Total") | [.kernel[:4], .name, .value]' \
		$sets --by kernel -e SQ_WAVES)" \
	'["=sca","Dispatches",2] ["=sca","Duration",10000] ["copy","Dispatches",3]'\
' ["copy","Duration",6000] ["(una","Dispatches",0] ["(una","Duration",null] ["(una","SQ_WAVES",7]'
is "unattributed work is shown without --by too" \
	"$(pick 'select(.unattributed and .name == "SQ_WAVES").value' $sets)" 7
is "but not for some kernels only" "$(pick 'select(.unattributed)' "${copy[@]}")" ''
is "an event in two sets uses the rows of both" \
	"$(pick 'select(.table == 10) | [.column, .value, .coverage]' "${copy[@]}" -e TCC_HIT)" \
	'["Avg",30,1] ["Min",10,1] ["Max",50,1] ["Total",90,1]'
is "a ratio's total is the ratio of the sums of one set" \
	"$(pick 'select(.table == 10) | [.value, (.coverage * 3 | round)]' "${copy[@]}" -M L2CacheHit)" \
	'[40.625,2] [6.25,2] [75,2] [20,2]'
is "a sum of some dispatches is an estimate" \
	"$(totals '[.value, (.coverage * 3 | round)]' "${copy[@]}" -e TCC_REQ)" '[300,1]'
is "a rate is over the summed time" "$(totals '.value | round' "${copy[@]}" -M 'r=SQ_WAVES/duration_time')" \
	5000000
is "events of two sets have a mean and a total, but no extremes if their counts differ" \
	"$(pick 'select(.table == 10) | if .reason then .reason | test("different dispatches")
		else [(.value * 1e9 | round) / 1e9, (.coverage * 3 | round)] end' "${copy[@]}" \
		-M 'r=TCC_MISS/TCC_REQ')" '[0.8,1] true true [0.8,1]'
is "only the kernel with a marked dispatch is marked" \
	"$(totals '[.doubt, .others]' $sets --by kernel -M L2CacheHit)" \
	'["the kernel is short","pid 9 (rival)"] [null,null]'
is "and only that kernel has its reason; the other never got the set" \
	"$(totals 'select(.name == "TCC_WRITE").reason[:25]' $sets --by kernel)" \
	'"the GPU was reset" "the kernel ran too seldom"'
like "a table has the marks as a footnote" "$(report $sets --by kernel -e TCC_HIT)" \
	'12 \[1\].*\[1\] may hold the work of pid 9 \(rival\); in doubt: the kernel is short'
like "and so has the page, whose names stay text" "$(report $sets --by kernel -e TCC_HIT --html -)" \
	'=scale&lt;int, 2&gt;.*may hold the work of pid 9'
is "regions" "$(totals '[.region, .value]' $sets --by region -e SQ_WAVES)" \
	'["(no region)",4] ["step",20] ["step/inner",10]'
is "processes" "$(totals '[.process, .pid, .value]' $sets --by process -e SQ_WAVES)" \
	'["80 (child)",80,4] ["70 (app)",70,30]'
is "a panel's row has a total" \
	"$(pick 'select(.name == "L2_Requests" and .column == "Total").value' "${copy[@]}" -i l2)" 300
is "a symbol picks a recorded kernel" \
	"$(totals .value $sets --by kernel --kernel _Z4copyPfPKf.kd -e SQ_WAVES)" 30
refuses "--by needs dispatches" 'no dispatches to group by kernel' report $in/run.jsonl --by kernel
refuses "--by takes three words" 'kernel, region or process' report $sets --by queue

# Other tools' dumps.
cat >"$tmp/results.csv" <<'END'
Index,KernelName,gpu-id,pid,grd,TCC_HIT_sum,TCC_MISS_sum,L2CacheHit,VALUBusy,FETCH_SIZE,GRBM_GUI_ACTIVE_max,Mine,BeginNs,EndNs
0,_Z4fillPDF16_.kd,0,5,64,30,10,75,50,1.5,100,1,5000000000,5000001000
1,fill(_Float16*) [clone .kd],0,6,64,10,150,6,70,2,200,2,6000000000,6000003000
2,plain.kd,1,5,64,1,1,50,20,4,300,3,7000000000,7000002000
END
dump=$tmp/results.csv
fill=("$dump" --by kernel --kernel 'fill(_Float16')
is "a dump's names are demangled" "$(totals '[.kernel, .gpu, .value]' "$dump" --by kernel -e TCC_HIT)" \
	'["fill(_Float16*)",0,40] ["plain",1,1]'
is "--kernel takes part of a symbol" "$(totals .value "$dump" --by kernel --kernel 4fillP -e TCC_HIT)" 30
is "amounts and extremes are summed, even of an unknown chip" \
	"$(totals .value "${fill[@]}" -e FETCH_SIZE,GRBM_GUI_ACTIVE_max)" '3.5 300'
is "a percentage is computed from its events" "$(totals .value "${fill[@]}" --chip gfx90a -e L2CacheHit)" 20
like "or else has a reason" "$(totals .reason "${fill[@]}" --chip gfx90a -e VALUBusy,Mine)" \
	'computed from its events: the dump has no column .*Mine is not known to add up'
like "which may be the unknown chip" "$(totals .reason "${fill[@]}" -e L2CacheHit)" 'name the chip'
is "one dispatch is its own total" "$(totals .value "$dump" --by kernel --kernel plain -e VALUBusy)" 20
is "a dump's processes" "$(totals '[.process, .value]' "$dump" -g 0 --by process -e TCC_HIT)" \
	'["6",10] ["5",30]'
refuses "a dump without regions" 'does not say which region' report "$dump" --by region
refuses "or processes" 'no column pid' report $in/dump --by process
sed '3s/6000003000/6000000000/' "$dump" >"$tmp/timeless.csv"
is "a rate over an estimated time is marked" \
	"$(totals .coverage "$tmp/timeless.csv" -g 0 --by kernel --chip gfx90a -M r=TCC_HIT/duration_time)" 0.5
sqlite3 "$tmp/rocpd.db" ".read $in/rocpd.sql"
is "rocpd's regions" "$(totals '[.region, .value]' "$tmp/rocpd.db" --by region -e TCC_HIT)" \
	'["step",350] ["(no region)",10]'
is "a level's file is split too" "$(totals .value $in/dump --by kernel -e SQ_LEVEL_WAVES)" '1600 800'
# Each S_ doubles the name.
printf 'Index,KernelName,SQ_WAVES\n0,_Z1f1AIiiE%s,1\n' \
	"$(for i in {0..9} {A..Z}; do printf 'S_IS%s_S%s_E' "$i" "$i"; done)" >"$tmp/huge.csv"
is "a symbol that stands for gigabytes stays a symbol" \
	"$(totals '.kernel[:6]' "$tmp/huge.csv" --by kernel -e SQ_WAVES)" '"_Z1f1A"'

# CSV.
is "rocprof's columns, and marks" "$(report $sets --csv -e TCC_HIT,TCC_WRITE -M L2CacheHit | sed -n '1,3p; 5,$p')" \
	"$(cat <<'END'
Index,KernelName,gpu-id,queue-id,queue-index,pid,tid,grd,wgr,lds,scr,arch_vgpr,accum_vgpr,sgpr,wave_size,sig,obj,TCC_HIT,TCC_WRITE,L2CacheHit,DispatchNs,BeginNs,EndNs,CompleteNs,region,marks
0,"copy(float*, float const*)",0,1,,70,71,640,64,0,0,8,0,16,64,,,30,,75,,1000000,1001000,,step,
1,"copy(float*, float const*)",0,1,,70,71,640,64,0,0,8,0,16,64,,,50,,,,2000000,2002000,,step/inner,
3,"'=scale<int, 2>(""x"")",0,2,,80,80,128,64,512,4,12,4,32,64,,,6,,75,,4000000,4009000,,,TCC_HIT L2CacheHit: doubt: the kernel is short | TCC_HIT L2CacheHit: others: pid 9 (rival)
4,"'=scale<int, 2>(""x"")",0,2,,80,80,128,64,512,4,12,4,32,64,,,,,,,5000000,5001000,,,TCC_WRITE: reason: the GPU was reset
END
)"
report $sets --csv >"$tmp/back.csv"
each='select(.unattributed | not) | [.region, .name, .column, .value, .coverage, .doubt, .others]'
is "it reads back, with regions and marks" \
	"$(pick "$each" "$tmp/back.csv" --by region -e SQ_WAVES,TCC_HIT,TCC_MISS)" \
	"$(pick "$each" $sets --by region -e SQ_WAVES,TCC_HIT,TCC_MISS)"
like "also under a heading in another case" \
	"$(report <(sed '1s/TCC_HIT/tcc_hit/' "$tmp/back.csv") -e TCC_HIT)" 'in doubt: the kernel is short'
like "a renamed column gets a warning" \
	"$(report <(sed '1s/TCC_HIT/hits/' "$tmp/back.csv") -e hits 2>&1)" 'have lost their marks'
sed '2s/$/fine by me/' "$tmp/back.csv" >"$tmp/edited.csv"
refuses "marks that cannot be read are not dropped" 'edited.csv:2: marks is not' report "$tmp/edited.csv"
is "a dump keeps all digits of its timestamps, and its integrals" \
	"$(report $in/dump --csv -e SQ_LEVEL_WAVES | sed 's/"[^"]*"//' | cut -d , -f 18,20,21 | head -n 3 | paste -sd ' ')" \
	'SQ_LEVEL_WAVES_ACCUM,BeginNs,EndNs 400,18014398509481985,18014398509482986 800,18014398509483001,18014398509485002'
is "a line for each group" "$(report $sets --csv --by process -e TCC_MISS | sed -n '1p; 3p')" \
	'Index,process,gpu-id,Dispatches,Duration,TCC_MISS,SQ_WAVES,marks
1,70 (app),0,3,6000,240,,TCC_MISS: coverage: 0.6666666666666666'
is "or for a whole GPU" "$(report $in/run.jsonl --csv -e SQ_WAVES,TCC_MISS 2>/dev/null)" \
	'Index,gpu-id,SQ_WAVES,TCC_MISS,BeginNs,EndNs,marks
0,0,60,100,0,2000000000,TCC_MISS: coverage: 0.25'
is "a table of several columns" \
	"$(report $in/dump --csv -i channels --by kernel | sed -n '1p; 3p' | cut -d , -f 6 | paste -sd ' ')" \
	'0_Hits_Total 2'
refuses "--csv is the only output" 'neither --json nor --html' report $sets --csv --json

# Windows of time.
waves() {
	totals .value "$1" --by process -e "${3:-SQ_WAVES}" --time "$2"
}
is "dispatches wholly inside" "$(waves $sets 0.002,0.004005)" 20
is "either end may be left out" "$(waves $sets ,0.0015) $(waves $sets 0.0045,)" '10 2'
is "a dump's GPUs share one clock" "$(waves "$dump" 0.5, TCC_HIT)" '10 1'
is "which starts with a dispatch that may be left out" \
	"$(totals .value "$dump" --by kernel --kernel plain -e TCC_HIT --time 1.5,2.5)" 1
like "dispatches without times are named" "$(report "$tmp/timeless.csv" --time 0, -e TCC_HIT 2>&1)" \
	'no timestamps are left out: 1'
is "intervals" "$(pick '[.value, .coverage]' $in/run.jsonl --time 0.5, -e SQ_WAVES)" '[40,1]'
like "and what they span" "$(report $in/run.jsonl --time 0.5, 2>&1)" '1.000000 to 2.000000 s'
is "an interval without a count is estimated, and rates are over the window" \
	"$(pick '[.value, .coverage]' $in/run.jsonl --time ,2 -e TCC_HIT -M r=SQ_WAVES/duration_time)" \
	'[200,0.25] [30,1]'
sed '/"interval"/ s/"counts":\[/&{"name":"L2CacheHit","group":2,"value":50,"coverage":1},/' \
	$in/run.jsonl >"$tmp/metric.jsonl"
is "their percentages are not summed" "$(pick .value "$tmp/metric.jsonl" --time ,2 -M L2CacheHit)" 50
refuses "a window with nothing in it" 'no interval lies wholly in that time; they span 0.000000 to 2.0' \
	report $in/run.jsonl --time 0.2,0.8
refuses "a run without intervals" 'stat -I saves' report <(grep -v '"interval"' $in/run.jsonl) --time 0,1
refuses "a dump without timestamps" 'have no timestamps' report "$tmp/huge.csv" --time 0,1
for bad in 1 2,1 1,2,3 a,2 -1,2 'nan,'; do
	refuses "--time $bad" '--time' report $sets "--time=$bad"
done

# Counts from real GPUs.
if [ -d $workloads ]; then
	for workload in "$workloads"/*/; do
		name=$(basename "$workload")
		is "$name: totals are the sums of the file's columns" \
			"$(report "$workload" --by kernel --json -e TCC_HIT_sum,TCC_MISS_sum |
				jq -s 'map(select(.column == "Total" and .table == 10).value) | add')" \
			"$(python3 -c 'import csv, sys
print(round(sum(float(row[name]) for row in csv.DictReader(sys.stdin)
	for name in ("TCC_HIT_sum", "TCC_MISS_sum"))))' <"$workload/pmc_perf.csv")"
		report "$workload" --csv >"$tmp/real.csv"
		each='select(.table == 10) | [.kernel, .name, .column, .value]'
		is "$name: the CSV reads back" \
			"$(pick "$each" "$tmp/real.csv" --by kernel -e SQ_WAVES,TCC_REQ_sum,Grid_Size)" \
			"$(pick "$each" "$workload" --by kernel -e SQ_WAVES,TCC_REQ_sum,Grid_Size)"
	done
else
	skip "counts from real GPUs" "there is no $workloads"
fi

finish
