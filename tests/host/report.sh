#!/bin/bash
# SPDX-License-Identifier: GPL-2.0-only OR MIT
# amdgpu-perf report on our own small files, whose results can be worked out by hand.
# shellcheck disable=SC2016 # Panels have $variables.
# shellcheck disable=SC2317 # Some functions are called by a name in a variable.
# shellcheck source=tests/lib/tap.sh
. "$(dirname "$0")/../lib/tap.sh"

in=tests/host/inputs
early=$in/requests/panel-1.yaml
tmp=$(mktemp -d)
trap 'rm -rf "$tmp"' EXIT

report() {
	build/bin/amdgpu-perf report "$@"
}

# cells OPTION...: "NAME.COLUMN=VALUE" for each cell, with a reason in place of no value.
cells() {
	report --json "$@" 2>&1 | sed -E '/^\{/ {
		s/"value": null, "reason"/"value"/
		s/.*"name": "([^"]*)", "value": "?(.*[^"])"?, "unit".*"column": "([^"]*)".*/\1.\3=\2/
	}'
}

# has NAME TEXT LINE...: TEXT holds each LINE.
has() {
	local line

	for line in "${@:3}"; do
		if ! grep -qxF -- "$line" <<<"$2"; then
			fail "$1" "no line: $line" "$2"
			return
		fi
	done
	pass "$1"
}

# panel FORMULA...: a panel whose rows 1, 2, ... have these formulas.
panel() {
	local n=0 formula

	printf '%s\n' 'Panel Config:' '  data source:' '  - metric_table:' '      id: 1' \
		'      header: {metric: Metric, value: V}' '      metric:'
	for formula; do
		printf '        %d:\n          value: %s\n' $((++n)) "$formula"
	done
}

# gives FORMULA VALUE: on the dump, whose SQ_WAVES is 10, 20 and 30.
gives() {
	like "$1" "$(cells -i <(panel "$1") --from $in/dump)" "^1.V=$2\$"
}

got=$(cells -i $early --from $in/dump)
has "Omniperf 1's dialect" "$got" Hit_Rate.Mean=50 Size.Mean=8/104 \
	'Blank.Mean=the panel leaves this cell empty' \
	'Absent.Mean=gfx90a has no event or metric SQ_NO_SUCH_EVENT'
like "counts are per wave, and a cell finds its column by position" "$got" 'Hits_L2.Mean=4.33333'
has "coll_level reads every column from the level's file" "$got" Occupancy.Mean=4
has "timestamps above 2^53 keep their nanoseconds" "$got" Time.Mean=6003
has "kernels are ranked" "$got" 'copy<a, b>(int*).Sum(ns)=4002' idle.Count=1
has "--norm" "$(cells -i $early --from $in/dump --norm per_kernel)" Hits_L2.Mean=110
has "--kernel" "$(cells -i $early --from $in/dump --kernel idle)" Time.Mean=2001 Occupancy.Mean=4
has "--dispatch" "$(cells -i $early --from $in/dump --dispatch 1:)" Occupancy.Mean=5
is "a record's fields" "$(report -i $early --from $in/dump --json --norm per_kernel | head -n 1)" \
	'{"name": "Hits_L2", "value": 110, "unit": "Req per kernel", "gpu": 0, "coverage": 1, '`
	`'"table": 101, "column": "Mean", "row": "Hits (L2)"}'
has "the later dialects" "$(cells -i $in/requests/panel-2.yaml --from $in/dump)" \
	0.Min=1 0.Q1=1.5 0.Median=2 0.Q3=3 1.Max=70000 Waves.Peak=2 'Waves.Percent of Peak=10' \
	Bandwidth.Peak=1638.4000000000001

gives '10 - 4 - 3 + 7 / 2 * -2 ** 2' -11
gives 'ROUND(2.5, 0) + ROUND(3.5, 0) + TO_INT(-1.9) + MOD(-1, 8)' 12
gives 'STD(SQ_WAVES) + QUANTILE(SQ_WAVES, 0.75) + MIN(3, 4) + SUM(MAX(SQ_WAVES, 25))' 118
gives 'avg(sq_waves IF sq_waves > 10 and not SQ_WAVES == 30 ELSE none)' 20
gives 'AVG(TCC_MISS_sum / TCC_MISS_sum)' 1
gives 'AVG(SQ_WAVES / TCC_MISS_sum)' 'undefined.*'
gives 'SUM(None)' 'undefined.*'
gives 'AVG(SQ_ACCUM_PREV_HIRES)' '.*without a coll_level'
gives 'SQ_WAVES' 'a value for each dispatch.*'
gives '$numSQC' '.numSQC is not known.*'
has "per kernel, \$denom is 1 for each dispatch" "$(cells --from $in/dump --norm per_kernel \
	-i <(panel 'SUM(SQ_WAVES) / SUM($denom)' 'AVG(SQ_WAVES / $denom)' 'SUM($denom)'))" \
	1.V=20 2.V=20 3.V=3
has "--set" "$(cells -i <(panel '$numSQC') --from $in/dump --set sqc_per_gpu=56)" 1.V=56

got=$(cells -i $in/requests/likwid.txt --from $in/dump --dispatch 2)
has "a LIKWID group" "$got" 'Hits per engine.Avg=37.5' \
	'Temperature.Avg=RSMI_TEMP_EDGE is a ROCm SMI sensor, not a hardware counter'
like "its time is in seconds" "$got" 'Wave rate.Avg=9.99666'
got=$(cells -i $in/requests/rocprof.txt --from $in/dump)
has "a rocprof input" "$got" SQ_WAVES.Avg=20 'TCC_HIT[1].Max=70000' L2CacheHit.Max=75 \
	SQ_LEVEL_WAVES.Avg=800
like "its filter is named" "$got" "rocprof.txt:4: 'range: 3:9' is not honoured"
unlike "a name for another device is left out" "$got" SQ_CYCLES
got=$(cells -i $in/requests/rocprof.xml --from $in/dump)
has "rocprof's XML" "$got" SQ_WAVES.Avg=20 'TCC_HIT[1].Max=70000'
like "its filter is named" "$got" "rocprof.xml:3: 'range: 3:9' is not honoured.*--dispatch"
like "its raw events are counted" \
	"$(build/bin/amdgpu-perf stat -n --chip gfx90a -i <(echo '<metric name=TCC:17>'))" \
	'amdgpu_tcc/(event=0x11|TCC_HIT)/'
for form in yaml json; do
	got=$(cells -i $in/requests/jobs.$form --from $in/dump)
	has "rocprofv3's $form" "$got" SQ_WAVES.Avg=20 GRBM_GUI_ACTIVE.Avg=100 TCC_MISS_sum.Max=900
	like "its filter is named" "$got" "jobs.$form:[23]: 'kernel_.* is not honoured"
done
has "rocprofv3's passes are joined by dispatch" \
	"$(cells -M L2CacheHit,CU_NUM --from $in/rocprofv3)" \
	L2CacheHit.Min=25 L2CacheHit.Max=75 CU_NUM.Avg=304

has "of two spellings, a name finds its own" "$(cells -e SQ_WAVES,SQ_WAVES_sum \
	--from <(printf 'Index,SQ_WAVES,SQ_WAVES_sum\n0,5,6\n'))" SQ_WAVES.Avg=5 SQ_WAVES_sum.Avg=6

cp $in/dump/pmc_perf.csv "$tmp/bare.csv"
has "a GPU's size is never guessed" \
	"$(cells -M L2CacheHit,CU_NUM --from "$tmp/bare.csv" --chip gfx90a)" L2CacheHit.Max=75 \
	"CU_NUM.Avg=depends on the GPU's size; give cu_per_gpu, se_per_gpu and num_xcd with --set"
sed -E 's/18014398509[0-9]+/1.80144E+16/g' "$tmp/bare.csv" >"$tmp/rounded.csv"
like "rounded timestamps give no rate" "$(cells -i $early --from "$tmp/rounded.csv")" \
	'Time.Mean=[^ ]*rounded.csv:2: the timestamps are rounded'
sed 's/,20,100,/,,100,/' "$tmp/bare.csv" >"$tmp/hole.csv"
like "an empty field is left out, not taken for 0" \
	"$(report -i <(panel 'AVG(1 if SQ_WAVES > 0 else 0)') --from "$tmp/hole.csv" --json)" \
	'"value": 1,.*"coverage": 0.666'
has "and out of the dispatches that a sum is divided by" "$(cells --from "$tmp/hole.csv" \
	--norm per_kernel -i <(panel 'SUM(SQ_WAVES) / SUM($denom)'))" 1.V=20

got=$(report -M L2CacheHit -e TCC_HIT,SQ_CYCLES,SQ_INSTS_LDS --from $in/run.jsonl --json 2>&1)
like "a ratio takes the counts of one group" "$got" '"L2CacheHit", "value": 75,[^}]*"coverage": 0.25'
like "a count's reason is kept" "$got" '"value": null, "reason": "no queue was open"'
like "what was not counted is named" "$got" '"reason": "the run did not count SQ_INSTS_LDS"'
like "the run's notes are shown" "$got" 'pid 7 \(other\) was not counted'
has "a panel on a saved run" "$(cells -i $early --from $in/run.jsonl)" \
	Hit_Rate.Mean=75 Occupancy.Mean=4 Time.Mean=2000000000
got=$(report --from $in/run.jsonl 2>&1)
like "with no options, all that has a value" "$got" 'L2 cache.*L2CacheHit +75 +% +25%.*SQ_WAVES'
unlike "and nothing else" "$got" 'no value'

# Version 0.1.0 saved this run, and gave this report of it.
is "a run of the first release" "$(report --from $in/release-0.1.0/run.jsonl --json 2>&1)" \
	"$(<$in/release-0.1.0/report.jsonl)"
like "has its intervals too" "$(report --from $in/release-0.1.0/run.jsonl --html - 2>&1)" \
	'<figure>.*<svg'

got=$(sed '/"total"/s/}$/,"groups":[{"group":2,"duration_ns":500000000}]}/' $in/run.jsonl |
	cells --from /dev/stdin -M 'a=TCC_MISS/duration_time,b=SQ_WAVES/duration_time' \
		-i <(panel 'TCC_MISS / $time'))
has "a rate is over the time of its own counts, in both languages" "$got" a.Value=200 1.V=200 b.Value=30

got=$(report -i $early --from $in/dump --html -)
like "the page has time lines and a heat map" "$got" "<figure>.*<svg.*title='Channel 1: 70011'"
like "its hit rates have no mean" "$(printf '%s\n' 'Index,TCC_HIT[0],TCC_HIT[1],TCC_MISS[0],TCC_MISS[1]' \
	0,1,90,9,10 | report --from /dev/stdin --html - 2>&1)" \
	"<td class='n'>10</td><td class='n'></td><td class='n'>90</td>"
like "a channel far below the mean is blue" "$got" "'Channel 0: 7' style='--heat:#1565d8f"
like "names stay text" "$got" 'What &lt;b&gt;hit.*copy&lt;a, b&gt;'
unlike "the page stands alone" "$got" '<script|<b>|src=|https?:'
got=$(sed 's/1000000000/500000000/; s/"value":7,"coverage":1/"value":7,"coverage":0.4/' $in/run.jsonl |
	report -e SQ_WAVES --from /dev/stdin --html - 2>&1)
like "intervals are drawn by their length" "$got" "class='line' d='M0 60V60H250V20H1000'"
like "the heat map marks scaled counts" "$got" "Channel 0: 7'.*>40%<.*</table>.*mean of its row"
unlike "control characters stay off the terminal" \
	"$(report -i <(panel 1 | sed 's/ 1:/ "\\e[2J":/') --from $in/dump)" $'\e'

# The built-in panels, on a dump of every event that they ask stat for.
for chip in $(build/bin/amdgpu-perf list --chips --names); do
	build/bin/amdgpu-perf stat --dry-run --chip "$chip" |
		grep -oE '\b(GRBM|CP[CF]|SQC?|T[AD]|TC[CP]|GL2C)_[A-Z0-9_]+' | sort -u >"$tmp/events"
	{
		echo "Index,BeginNs,EndNs,$(paste -sd , "$tmp/events")"
		echo "0,1000,2000,$(sed 's/.*/500/' "$tmp/events" | paste -sd ,)"
	} >"$tmp/all.csv"
	case $chip in
	gfx94? | gfx950) size=(--set num_xcd=8 --set se_per_gpu=32 --set cu_per_gpu=256) ;;
	gfx1103 | gfx1150) size=(--set se_per_gpu=1 --set cu_per_gpu=8) ;;
	*) size=(--set se_per_gpu=2 --set cu_per_gpu=16) ;;
	esac
	got=$(cells -i overview --from "$tmp/all.csv" --chip "$chip" "${size[@]}" | grep Avg=)
	has "the first picture of $chip" "$got" GPUBusy.Avg=100 L2CacheHit.Avg=50 L2_Requests.Avg=1000
	like "has bandwidths" "$got" 'L2_Bandwidth.Avg=(64|128|256).*HBM_Bandwidth.Avg=[1-9]'
	is "and no gap or repeat" "$(grep -vE '=-?[0-9]' <<<"$got"; sort <<<"$got" | uniq -d)" ""
done
printf '%s\n' Index,BeginNs,EndNs,TCC_EA_RDREQ,TCC_EA_RDREQ_32B,TCC_EA_WRREQ,TCC_EA_WRREQ_64B \
	0,1000,2000,1000,0,1000,1000 >"$tmp/hbm.csv"
like "memory bandwidth against its peak" "$(report -i sol --from "$tmp/hbm.csv" --chip gfx90a \
	--set max_mclk=1000 --set num_hbm_channels=8)" 'HBM_Pct_of_Peak +50 '
unlike "which is never guessed" "$(report -i sol --from "$tmp/hbm.csv" --chip gfx90a)" Peak
is "--chip takes a product" "$(report -i sol --from "$tmp/hbm.csv" --chip mi210)" \
	"$(report -i sol --from "$tmp/hbm.csv" --chip gfx90a)"
like "a panel by name has its whole group" "$(report -i cp --from $in/dump)" 'CPF_Util.*CPC_Busy_Cycles'

# As Windows and spreadsheets save files, and as people type them.
windows() { printf '\xef\xbb\xbf' && sed 's/$/\r/' | head -c -2; }
utf16() { iconv -t UTF-16; }
spaced() { printf '# A comment\n\n' && sed 's/$/  \n/'; }
lower() { tr '[:upper:]' '[:lower:]'; }
semicolons() { echo 'My results' && sed -E 's/,([^ ])/;\1/g; s/\.0/,0/g; s/$/;;/'; }
pasted() { sed 's/: /:\xc2\xa0/'; }
for change in windows utf16 spaced lower pasted; do
	for file in "$in"/requests/*; do
		$change <"$file" >"$tmp/changed"
		is "$change ${file##*/}" \
			"$(cells -i "$tmp/changed" --from $in/dump | grep -v ^amdgpu-perf | lower)" \
			"$(cells -i "$file" --from $in/dump | grep -v ^amdgpu-perf | lower)"
	done
done
for change in windows utf16 spaced lower semicolons; do
	$change <"$tmp/bare.csv" >"$tmp/changed"
	is "$change dump" "$(cells -i $early --from "$tmp/changed" | lower)" \
		"$(cells -i $early --from "$tmp/bare.csv" | lower)"
done

is "comments in JSON" "$(cells -i <(sed '1,2i // Why' $in/requests/jobs.json) --from $in/dump |
	grep -c '^SQ_WAVES.Avg=20')" 1
has "spaces inside a name" "$(cells -i <(echo 'pmc: TCC_HIT [ 1 ] : device = 0') --from $in/dump)" \
	'TCC_HIT[1].Max=70000'
mkdir "$tmp/local" && cp "$tmp/bare.csv" "$tmp/local/pmc_perf.csv"
printf 'gpu_soc;hbmBW;numCU\ngfx90a;1638,5;many\n' >"$tmp/local/sysinfo.csv"
got=$(cells -i <(panel '$hbmBW') --from "$tmp/local")
has "a decimal comma in sysinfo.csv" "$got" 1.V=1638.5
like "a bad property is named" "$got" "sysinfo.csv:2: numCU of GPU 0 is 'many', not a number"

bad_input() {
	refuses "$1" "^amdgpu-perf: $tmp/bad:$1" report -i "$tmp/bad" --from $in/dump
}

printf 'pmc: A\npcm: B\n' >"$tmp/bad" && bad_input "2: unknown key 'pcm'"
printf 'pmc: A;B\n' >"$tmp/bad" && bad_input "1: 'A;B' is not a counter's name"
printf 'pmc:\n' >"$tmp/bad" && bad_input " no 'pmc:' line names a counter"
printf 'pmc: A[0-3]\n' >"$tmp/bad" && bad_input "1: 'A.0-3.' is not a counter's name"
printf '<metric name=A\nexpr=B></metric>' >"$tmp/bad" && bad_input '2: defines counters'
printf '<metric name=A>\n<trace>' >"$tmp/bad" && bad_input "2: expected <metric.*not '<trace>'"
printf 'jobs:\n\t- pmc: [A]\n' >"$tmp/bad" && bad_input '2: bad YAML: a tab indents'
printf 'jobs:\n- pmc: [[A]]\n' >"$tmp/bad" && bad_input "2: expected a counter's name"
printf 'EVENTSET\nPMC0 INSTR\n' >"$tmp/bad" && bad_input '2: INSTR on PMC0 is an event of a CPU'
printf 'EVENTSET\nROCM0 A\nMETRICS\nx ROCM0 / 2\n' >"$tmp/bad" && bad_input '4: write the formula'
printf 'EVENTSET\nROCM0 A\nMETRICS\nx ROCM1\n' >"$tmp/bad" && bad_input '4: ROCM1 is no counter'
panel 'AVG(A' >"$tmp/bad" && bad_input "8: expected '.' at the formula's end"
panel 'MODE(A)' >"$tmp/bad" && bad_input "8: there is no function 'MODE'"
panel "$(printf '%0999d' 0 | tr 0 '(')" >"$tmp/bad" && bad_input '8: the formula is nested'
refuses "an endless input" 'larger than the limit' report -i /dev/zero --from $in/dump

# bad_counts FILE SED MESSAGE
bad_counts() {
	sed "$2" "$1" >"$tmp/bad"
	refuses "$3" "^amdgpu-perf: $tmp/bad:$3" report --from "$tmp/bad"
}

bad_counts "$tmp/bare.csv" '3s/,20,/,2O,/' "3: SQ_WAVES is '2O', not a number"
bad_counts "$tmp/bare.csv" '3s/,20,/,"1,234",/' "3: SQ_WAVES is '1,234', which may have a thousands"
bad_counts "$tmp/bare.csv" 's/,\([^ ]\)/;\1/g; s/70000/70.000/' "4: TCC_HIT.1. is '70.000', which may"
bad_counts "$tmp/bare.csv" '3s/,[0-9]*$/,"4,000"/' "3: EndNs is '4,000', which may"
bad_counts "$tmp/bare.csv" '4s/,4,.*//' '4: 8 fields, but the header has 12'
bad_counts "$tmp/bare.csv" '4s/)"/)/' '4: a quote is not closed'
bad_counts "$tmp/bare.csv" '1d' '1: found no CSV header'
bad_counts $in/run.jsonl '1s/"version":1/"version":2/' '1: a saved run of version 2'
bad_counts $in/run.jsonl '$d' '5: the file is cut short'
bad_counts $in/run.jsonl '2s/"xccs":1/"xccs":99/' '2: xccs is 99'
refuses "an endless dump" 'not a text file' report --from /dev/zero
refuses "a metric in other words" 'nearest: L2CacheHit' report -M L2HitRate --from $in/dump
refuses "nvprof's name" 'nearest:.* OccupancyPercent' report -M achieved_occupancy --from $in/dump
refuses "a misspelt metric" L2CacheHit report -M L2CacheHti --from $in/dump
refuses "a GPU that is not there" 'its GPUs are: 0' report --gpu 3 --from $in/dump

# edited FILE SED: a level of 400, 800 and 1200 over 10, 20 and 30 waves, with FILE changed.
edited() {
	rm -rf "$tmp/edited" && cp -r $in/dump "$tmp/edited" && sed -i "$2" "$tmp/edited/$1.csv"
	report --json --from "$tmp/edited" -i <(panel 'MAX(SQ_LEVEL_WAVES_ACCUM / SQ_WAVES)')
}

for file in pmc_perf SQ_LEVEL_WAVES; do
	like "$file in another order" "$(edited $file '2{h;d};$G')" '"value": 40,.*"coverage": 1,'
	refuses "$file with a dispatch twice" 'WAVES.csv:[34]: dispatch 1 stands twice' edited $file 3p
	refuses "$file without ids" 'WAVES.csv:1: .*need Dispatch_ID' edited $file 's/^[^,]*,//'
done
like "a dispatch that was deleted" "$(edited pmc_perf 2d)" '"value": 40,.*"coverage": 1,'
like "one that a level lacks" "$(edited SQ_LEVEL_WAVES 2d)" '"value": 40,.*"coverage": 0.666'
like "one of another kernel" "$(edited SQ_LEVEL_WAVES 's/idle/busy/')" '"value": 40,.*"coverage": 0.666'

sed 's/"name":"TCC_HIT",/&"missed":"other (pid 7)",/g' $in/run.jsonl >"$tmp/missed.jsonl"
is "a cell names the processes that its counts missed" \
	"$(report --json --from "$tmp/missed.jsonl" -i <(panel '2 * TCC_HIT' L2CacheHit SQ_WAVES) \
		2>/dev/null | jq -sc 'map(.missed)')" '["other (pid 7)","other (pid 7)",null]'

has "instances are shown where they are all there is" \
	"$(cells --chip gfx90a --from <(printf 'Index,TCC_HIT[0],TCC_HIT[1]\n0,5,6\n'))" \
	'TCC_HIT[0].Avg=5' 'TCC_HIT[1].Avg=6'
unlike "but not beside their sum" "$(cells --from $in/dump)" 'TCC_HIT\['
refuses "nothing to show" 'no counter in it has a value' \
	report --chip gfx90a --from <(printf 'Index,TCC_HIT\n0,NaN\n')
finish
