#!/bin/bash
# SPDX-License-Identifier: GPL-2.0-only OR MIT
#
# amdgpu-perf diff: known changes, noise, marks and thresholds.
# shellcheck disable=SC2016 # The programs are awk's and jq's.

# shellcheck source=tests/lib/tap.sh
. "$(dirname "$0")/../lib/tap.sh"
# shellcheck source=tests/tool/fake-gpus.sh
. "$(dirname "$0")/../tool/fake-gpus.sh"

in=$PWD/tests/host/inputs
corpus=$PWD/../shared/corpus/workloads
fake_gpu 0 gfx90a 1 8 14 32
cd "$tmp" || exit

# dump FILE DISPATCH...: each is KERNEL,GRID,HITS,MISSES,NS, with ",GPU" if that is not 0.
dump() {
	printf '%s\n' "${@:2}" | awk -F, -v OFS=, '
		BEGIN { print "Index,KernelName,gpu-id,grd,TCC_HIT_sum,TCC_MISS_sum,BeginNs,EndNs" }
		{ print NR - 1, $1, $6 + 0, $2, $3, $4, NR * 1000000, NR * 1000000 + $5 }' >"$1"
}

# objects FILTER ARGUMENT...: the objects, through jq, on one line.
objects() {
	"$tool" diff --json "${@:2}" 2>notes | jq -c "$1" | paste -sd ' '
}

# status ARGUMENT...
status() {
	"$tool" diff "$@" >out 2>notes
	echo $?
}

changed='select(.change != 0) | [.kernel // .region // empty, .name, .before, .after, .change]'

for run in dump rocprofv3 run.jsonl sets.jsonl; do
	is "$run against itself has values, and no change" \
		"$("$tool" diff -j "$in/$run" "$in/$run" 2>notes | jq -sc 'map(.change) | unique')" '[0]'
done
like "which the text says" "$("$tool" diff "$in"/sets.jsonl{,} --by kernel)" '^No change\. Values'

dump a.csv copy,64,30,10,1000 scale,64,100,0,4000 copy,64,30,10,1000
dump b.csv copy,64,30,30,1000 scale,64,100,0,4000 copy,64,30,30,1000
is "a known change is the only one" "$(objects "$changed" a.csv b.csv --by kernel)" \
	'["copy","TCC_MISS_sum",20,60,200]'
is "without --by it is of the totals" "$(objects "$changed" a.csv b.csv)" '["TCC_MISS_sum",20,60,200]'
is "a metric is that of the sums" \
	"$(objects "$changed" --chip gfx90a -M 'x=TCC_HIT/TCC_MISS' a.csv b.csv | cut -d , -f 1-2)" '["x",8'
is "the text has only that kernel" "$("$tool" diff a.csv b.csv --by kernel)" 'Kernel copy
  Metric        Before  After   Change  Noise  Unit
  TCC_MISS_sum      20     60  +200.0%   0.0%
  Dispatches         2      2     none
  Duration        2000   2000     none   0.0%  ns
  (not shown: 1 the same)

Values: 1 changed, 7 the same.'

dump b.csv copy,64,33,10,500 scale,64,25,1,3000 copy,64,33,10,500 'new\e[2J,64,1,1,10'
is "the largest change is first, and one from 0 has no number" \
	"$(objects 'select(.change != 0 and (.only | not)) | [.kernel, .name, .change]' a.csv b.csv --by kernel)" \
	'["scale","TCC_MISS_sum",null] ["scale","TCC_HIT_sum",-75] ["copy","Duration",-50] ["scale","Duration",-25] ["copy","TCC_HIT_sum",10]'
is "a kernel of one run has no value in the other" \
	"$(objects 'select(.only) | [.only, .before, .after, .change]' a.csv b.csv --by kernel -e TCC_HIT_sum)" \
	'["after",null,1,null] ["after",null,10,null] ["after",null,1,null]'
like "and comes last in the text" "$("$tool" diff b.csv a.csv --by kernel)" \
	'Kernel scale.*Kernel copy.*Kernel new[^:]*: only before.*Only before: 1 kernel\.$'
dump b.csv copy,64,300,10,1000 scale,64,100,0,4400 copy,64,300,10,1000
is "kernels are in the order of their change in time" \
	"$("$tool" diff a.csv b.csv --by kernel | grep ^Kernel | xargs)" 'Kernel scale Kernel copy'
is "or in the values that are named" \
	"$("$tool" diff a.csv b.csv --by kernel -e TCC_HIT_sum | grep ^Kernel | xargs)" 'Kernel copy Kernel scale'
dump b.csv $'a\e[2Jb,64,1,1,1'
unlike "a name cannot steer the terminal" "$("$tool" diff a.csv b.csv --by kernel -t 1 2>&1)" $'\e'

sed 's/\[1,10\],\[2,150\]/[1,10],[2,310]/' "$in/sets.jsonl" >sets.jsonl
is "by region" "$(objects "$changed" "$in/sets.jsonl" sets.jsonl --by region -e TCC_MISS | grep -o '\["step"[^]]*]')" \
	'["step","TCC_MISS",160,320,100]'
is "coverage and marks carry through" \
	"$(objects 'select(.name == "TCC_HIT") | [.coverage < 1, .doubt, .others]' "$in/sets.jsonl" sets.jsonl -e TCC_HIT)" \
	'[true,"the kernel is short","pid 9 (rival)"]'
like "a value of one run says why the other lacks it" \
	"$(objects 'select(.name == "TCC_REQ") | .reason' sets.jsonl a.csv)" '^"after: the dump has no column TCC_REQ'
is "a whole run has a duration too" \
	"$(objects 'select(.name == "Duration") | [.before, .after]' "$in/run.jsonl" a.csv)" '[2000000000,6000]'
like "which is said to be another kind" "$(<notes)" 'run.jsonl: pid 7.*over different times'

dump b.csv copy,64,30,10,1000,5 scale,64,100,0,4000,5 copy,64,30,10,1000,5
is "a GPU may have another number" "$(objects '[.gpu_before, .gpu, .change]' a.csv b.csv | xargs -n 1 | uniq)" \
	'[0,5,0]'
dump b.csv copy,64,30,10,1000 scale,64,100,0,4000 copy,64,30,10,1000 copy,64,1,1,1,1
is "one that only one run has stays apart" "$(objects '[.gpu, .only, .change]' a.csv b.csv | xargs -n 1 | uniq | xargs)" \
	'[1,after,null] [0,null,0]'

# Each side has a deviation of 10 in three values. With 4 degrees of freedom t is 2.78, so
# chance explains 2.78 * 10 * sqrt(2/3) = 22.7 of 100.
noise='select(.name == "TCC_HIT_sum") | [.change, (.noise | if . then . * 10 | round else . end), .significant]'
dump a.csv k,64,{90,100,110},1,1
dump b.csv k,64,{110,120,130},1,1
is "a change within the spread of the dispatches" "$(objects "$noise" a.csv b.csv)" '[20,227,false]'
like "is not called one" "$("$tool" diff a.csv b.csv)" 'No change beyond the noise'
dump b.csv k,64,{115,125,135},1,1
is "one beyond it" "$(objects "$noise" a.csv b.csv)" '[25,227,true]'
dump b.csv k,64,303,1,1
is "one dispatch has no spread" "$(objects "$noise" a.csv b.csv)" '[1,null,null]'
dump a.csv k,64,100,1,1{,} k,6400,9900,1,1{,}
dump b.csv k,64,101,1,1{,} k,6400,9999,1,1{,}
is "launch sizes that differ are no noise" "$(objects "$noise" a.csv b.csv)" '[1,0,true]'

for first in 90 110 115; do
	with 108:17=$first+10 stat -r 3 -e TCC_HIT --save $first.jsonl -o /dev/null true
done
is "the runs of stat -r have a spread too" \
	"$(for after in 110 115; do objects "${noise/_sum/}" 90.jsonl $after.jsonl; done | xargs)" \
	'[20,227,false] [25,227,true]'

dump a.csv copy,64,100,0,1000 scale,64,100,0,1000
dump b.csv copy,64,110,1,900 scale,64,100,0,1000
while read -r expected arguments; do
	# shellcheck disable=SC2086 # They are several words.
	is "status $expected for $arguments" "$(status a.csv b.csv $arguments)" "$expected"
done <<-EOF
	0 --by kernel
	0 -t TCC_HIT_sum=5
	2 -t tcc_hit_sum=4.9%
	2 -t TCC_HIT_sum=5 --by kernel
	0 -t TCC_HIT_sum=-1
	2 -t TCC_HIT_sum=+1
	0 -t Duration=+0
	2 -t Duration=-1 -t TCC_HIT_sum=50
	2 -t TCC_MISS_sum=1000000
	0 -t 5 -e TCC_HIT_sum --kernel scale
	2 -t 1000
	3 -t SQ_WAVES=5
	3 -t 5 -e SQ_WAVES
	2 -t 1 -e SQ_WAVES,TCC_HIT_sum
	3 -t L2CacheHit=5
	0 -t L2CacheHit=5 --chip gfx90a
	3 -t GPUBusy=5 --chip gfx90a
	129 -t Duration=
	129 -t Duration=nan
	129 -t =5
	129 -t Duration=5x
	129 --by process
	129 c.csv
	1 --by region
EOF
is "what failed is named" "$(status a.csv b.csv --by kernel -t Duration=5) $(<notes)" \
	'2 amdgpu-perf: Kernel copy: Duration is past the threshold of 5%: -10.0%'
is "and marked in JSON" "$(objects '.threshold // empty' a.csv b.csv --by kernel -t Duration=5)" \
	'"failed" "passed"'
dump b.csv copy,64,100,0,1000
is "a kernel that is gone does not pass" "$(status a.csv b.csv --by kernel -t Duration=5)" 3
is "nor does a marked value" "$(status sets.jsonl sets.jsonl -t TCC_HIT=5)" 3
refuses "a run that is not there" 'none: No such file' "$tool" diff a.csv none
refuses "kernels of a whole run" 'has no dispatches' "$tool" diff a.csv "$in/run.jsonl" --by kernel

if [ ! -d "$corpus" ]; then
	skip "real dumps" "no ../shared/corpus"
	finish
fi
for workload in "$corpus"/*; do
	is "${workload##*/} against itself" \
		"$("$tool" diff -j --by kernel "$workload"{,} 2>notes | jq -sc 'map(.change) | unique')" '[0]'
done
cp -r "$corpus/vcopy-MI200" changed
chmod -R u+w changed
# Its kernel's name has commas, so columns are counted from the end.
awk -F, -v OFS=, 'NR == 1 { for (i = 1; i <= NF; i++) if ($i == "SQ_INSTS_SMEM") back = NF - i }
	NR > 1 { $(NF - back) *= 1.5 } 1' "$corpus/vcopy-MI200/pmc_perf.csv" >changed/pmc_perf.csv
is "a known change in a real dump is the only one" \
	"$(objects 'select(.change != 0) | [.name, .change]' "$corpus/vcopy-MI200" changed --by kernel)" \
	'["SQ_INSTS_SMEM",50]'
panels=$corpus/../panels/omniperf-1.0.3-gfx90a
is "Omniperf's panels are compared cell by cell" \
	"$("$tool" diff -j -i "$panels" "$corpus/vcopy-MI200" changed 2>notes |
		jq -sc '[length > 500, (map(select(.change and .change != 0).name) | unique)]')" \
	'[true,["IPC_Issue","SMEM"]]'
finish
