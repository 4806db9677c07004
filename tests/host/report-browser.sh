#!/bin/bash
# SPDX-License-Identifier: GPL-2.0-only OR MIT
# What a reader sees of the pages of report and diff. The browser starts once for all of them.
# shellcheck source=tests/lib/tap.sh
# shellcheck disable=SC2016 # The variables are jq's.
. "$(dirname "$0")/../lib/tap.sh"

command -v chromium >/dev/null || skip_all "there is no chromium"
tmp=$(mktemp -d)
trap 'rm -rf "$tmp"' EXIT
in=tests/host/inputs
workloads=../shared/corpus/workloads
name="x'\"></style></title></script><mark>&amp;"
pages=broken

# page NAME COMMAND ARGUMENT...
page() {
	ok "the page '$1' is written" build/bin/amdgpu-perf "${@:2}" --html "$tmp/$1.html"
	pages+=,$1
}

# made_up NAME KERNELS: a recorded run.
made_up() {
	jq -n --arg name "$name" "$2" | jq -cf $in/kernels.jq >"$tmp/$1.jsonl"
}

# seen PAGE FILTER [OPTION...]
seen() {
	jq -cr --arg name "$name" "${@:3}" \
		"def near(\$want): (. / \$want - 1 | fabs) < 0.03; .$1 | $2" "$tmp/seen"
}

cat >"$tmp/panel.yaml" <<END
Panel Config:
  title: &name '${name//\'/\'\'}'
  data source:
  - metric_table:
      id: 1
      title: *name
      header: {metric: *name, value: *name, type: *name}
      metric:
        *name : {value: AVG(SQ_WAVES), unit: *name, tips: *name, type: *name}
  - raw_csv_table: {id: 2, source: pmc_kernel_top.csv}
  - raw_csv_table: {id: 3, source: *name}
END
printf '%s\n' "Index,KernelName,SQ_WAVES,\"TCC_${name//\"/\"\"}[0]\"" {0,1}",\"${name//\"/\"\"}\",1,1" \
	>"$tmp/dump.csv"
page markup report -i "$tmp/panel.yaml" --from "$tmp/dump.csv"

made_up few '[
	{name: "stream(float*)", us: 900, gbs: 1400, gflops: 350, busy: 5, calls: 4, region: $name},
	{name: "gemm<double>", us: 700, gbs: 200, gflops: 20000, of: "F64", busy: 90, calls: 4,
	 counted: 2, scratch: 16},
	{name: $name, us: 300, gbs: 500, gflops: 2000, of: "F16", busy: 20, others: $name},
	{name: "copy", us: 200, gbs: 1228.8, gflops: 0, busy: 1},
	{name: "never", us: 100, gbs: 1, gflops: 1, busy: 1, counted: 0},
	{name: "slow", gpu: 1, us: 2000, gbs: 100, gflops: 300, busy: 10}]'
page few report --from "$tmp/few.jsonl"
page regions report --from "$tmp/few.jsonl" --by region -e TCC_HIT

made_up faster '[
	{name: "stream(float*)", us: 900, gbs: 1400, gflops: 350, busy: 5, calls: 4},
	{name: $name, us: 300, gbs: 500, gflops: 2000, of: "F16", busy: 20},
	{name: "copy", us: 400, gbs: 614.4, gflops: 0, busy: 1},
	{name: "gemm<double>", us: 350, gbs: 1400, gflops: 9800, of: "F64", busy: 45, calls: 4},
	{name: "new", us: 50, gbs: 1, gflops: 1, busy: 1}]'
page changed diff "$tmp"/{few,faster}.jsonl --gpu 0 --by kernel -M HBM_Bandwidth
page same diff "$tmp"/{few,few}.jsonl --by kernel
refuses "a page that cannot be written" 'No space' build/bin/amdgpu-perf diff "$tmp"/{few,few}.jsonl --html /dev/full

# Their names have 700 characters, and differ in the middle.
made_up many '[range(500) | {us: (30 + 9000 / (. + 1)), gbs: (20 + . * 37 % 1400), busy: (. % 90),
	gflops: (1 + . * 13 % 900), of: ["F16", "F32", "F64"][. % 3],
	name: ("void launch<\("Outer<View<double**, LayoutLeft>, 8>, " * 9)Body<\(.)>\(", Policy<Static, int>" * 16)>(int)")}]'
page many report --from "$tmp/many.jsonl"
sed 's/"value":60,"coverage":1/"value":60,"coverage":0.8,"missed":"pid 7"/' $in/run.jsonl >"$tmp/whole.jsonl"
page whole report --from "$tmp/whole.jsonl" -e SQ_WAVES
[ ! -d $workloads ] || for workload in oracle-mixbench-mi200 vcopy-MI{100,200,300X_A1}; do
	page "${workload//-/_}" report --from "$workloads/$workload"
done

# One error on purpose shows that errors are noticed.
echo "<svg><circle cx='nan'/></svg>" >"$tmp/broken.html"
cp $in/look.html "$tmp"
options=(--headless --disable-{gpu,quic,sync,background-networking,component-update} --no-first-run
	--no-proxy-server --host-resolver-rules='MAP * ~NOTFOUND'
	--allow-file-access-from-files --enable-logging=stderr --virtual-time-budget=5000)
[ "$(id -u)" != 0 ] || options+=(--no-sandbox)
chromium "${options[@]}" --user-data-dir="$tmp/profile" --dump-dom "file://$tmp/look.html?$pages" \
	2>"$tmp/log" | sed -n 's/.*<body>SEEN \([^ ]*\) .*/\1/p' | base64 -d >"$tmp/seen"

like "the console shows a page's errors" "$(grep CONSOLE "$tmp/log")" 'nan.*broken.html'
is "and our pages have none" "$(grep CONSOLE "$tmp/log" | grep -v broken.html)" ''
is "each page fits three widths, has no dead link, and no name in it is an element" \
	"$(jq -c 'map_values(select((.fits | not) or .dead_links > 0 or
		(.tags | any(IN("mark", "script", "img", "link"))))) | keys' "$tmp/seen")" '[]'
is "the names in a panel and a dump are text" "$(seen markup '.words | indices($name) | length')" 17
is "so are those of regions" "$(seen regions '.groups | any(. == "Region " + $name)')" true

is "the command, host and date" "$(seen few '.origin | join("|")')" './app <in|node<7>|2027-01-04T09:30:12+01:00'
is "the kernels by time" "$(seen few '[.kernels[].name | if . == $name then "markup" else . end] | join(" ")')" \
	'stream(float*) gemm<double> markup copy never slow'
like "what limits each" "$(seen few '[.kernels[].verdict] | join("|")')" \
	'memory bandwidth.*\|.*compute.*\|No verdict.*\|.*memory bandwidth.*\|No verdict.*\|.*latency'
like "a further finding" "$(seen few '.kernels[1].findings[]')" '^Spills'
is "points are where their axes say" "$(seen few '[.kernels[0, 1, 2, 5].point] |
	[[.[].x], [0.25, 100, 4, 3]], [[.[].y], [350, 20000, 2000, 300]] | transpose |
	all(.[1] as $want | .[0] | near($want))')" $'true\ntrue'
is "a kernel without FLOP stands at its share of the roof" \
	"$(seen few '.kernels[3].point.share | near(75)')" true
is "one without counts has no point" "$(seen few '.kernels[4].point')" null
is "the roofs have labels" "$(seen few '.roofs[:2] | join("|")')" 'HBM 1638 GB/s|vector FP16 22630 GFLOP/s'
is "L2 can be chosen" "$(seen few '.at_l2["#g0-k1"].x | near(0.125)')" true
is "and a precision hidden" "$(seen few '.without_fp64 | sort | join(" ")')" '#g0-k1 #g0-k3 #g0-k4 #g1-k1'
like "the memory hierarchy" "$(seen few '.kernels[0].memory[3:] | join("|")')" \
	'^20.2 GB5600 GB/s.*\|L1 cache50.0% hits\|10.1 GB2800 GB/s.*\|L2 cache50.0% hits\|5.04 GB1400 GB/s 85.4% of peak\|HBM3.78 GB read1.26 GB written$'

is "points that are not exact are hollow" "$(seen few '[.kernels[:4][].point.hollow]')" '[false,true,true,false]'
is "and say why" "$(seen few '.kernels[2].point.tip | endswith("may hold the work of " + $name)')" true
like "an estimate is marked" "$(seen few '.kernels[1] | .rank[1, 5], .memory[-1]')" \
	'time\. \{based on only 50%.*200 GB/s \{based on only 50%.*MB \{based on only 50%'
like "an absent value is no zero" "$(seen few '.kernels[4].rank[5]')" '^– \{no value: .*too seldom'
like "the summary of the GPUs" "$(seen few '.gpus[] | join("|")')" \
	'^GPU 0 gfx90a\|stream memory bandwidth\|7 ms\|11\|.*may hold.*GPU 1 gfx90a\|slow latency\|2 ms\|1\|100 GB/s\|'
is "dispatches have ticks" "$(seen few '.charts[0].ticks | join(" ")')" '0 6 11'
is "so has time" "$(seen whole '.charts[0].ticks | join(" ")')" '0 0.5 1 1.5 2'
like "a missed process is named" "$(seen whole '.charts[0].title')" 'without the work of pid 7'

like "a comparison has times, limits and the kernels of one run" "$(seen changed '.changes[][1:] | join("|")')" \
	'^gemm<double>vector compute → memory bandwidth\|2.8 ms\|1.4 ms\|-50.0%
copymemory bandwidth → latency\|200 µs\|400 µs\|\+100.0%
neveronly before no verdict\|100 µs\|– \{no value: .*
newonly after latency\|– \{no value: [^|]*\|50 µs\|$'
like "and shows where points were, with their marks" "$(seen changed '.trails[]')" \
	'20000 GFLOP/s at 100 FLOP/byte.based on only 50%.*Before: 75.0% of the memory roof'
is "a run against itself has no change" "$(seen same '.changes, (.words | test("No change"))')" $'[]\ntrue'

complete='[.kernels[] | .verdict as $verdict | select(.point and (.rank[1] | contains($verdict)))] | length'
is "each of 500 kernels has its point and its verdict" "$(seen many "$complete")" 500
is "and a short label of its own" "$(seen many '[.kernels[].label | select(length < 120)] | unique | length')" 500
is "a point opens the section of its kernel" "$(seen many .opens)" true
ok "the page is under 4 MB" test "$(stat -c %s "$tmp/many.html")" -lt 4000000

if [ ! -d $workloads ]; then
	skip "counts of real GPUs" "there is no $workloads"
	finish
fi
is "each of mixbench's kernels has its point and its verdict" "$(seen oracle_mixbench_mi200 "$complete")" 167
is "132 have FLOP, and their points agree with --json" "$(seen oracle_mixbench_mi200 '
	($json | map(select(.column == "Total") | {key: (.kernel + .name), value}) | from_entries) as $totals |
	[.kernels[] | .name as $kernel | .point | select(.x and
		(.x | near($totals[$kernel + "ArithmeticIntensity"])) and
		(.y | near($totals[$kernel + "FLOPS_Total"])))] | length' --slurpfile json <(
	build/bin/amdgpu-perf report --from $workloads/oracle-mixbench-mi200 --by kernel --json \
		-M ArithmeticIntensity,FLOPS_Total))" 132
for chip in MI100 MI200; do
	is "vcopy on $chip has both, though it has no FLOP" "$(seen vcopy_$chip "$complete")" 1
done
like "on MI300X it has no time, and so no point" "$(seen vcopy_MI300X_A1 '.kernels[] | .point, .verdict')" \
	'^null.No verdict.*no duration'
like "a dump's command, host and date" "$(seen vcopy_MI200 '.origin | join("|")')" \
	'^./tests/vcopy .*\|t007-002.hpcfund\|Thu 21 Mar 2024'
finish
