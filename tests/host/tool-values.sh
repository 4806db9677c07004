#!/bin/bash
# SPDX-License-Identifier: GPL-2.0-only OR MIT
#
# What stat and export make of given readings, and how stat treats its command.
# GPU 0 is an MI200 with 2 of its 8 x 14 CUs fused off, and GPU 2 an MI300.

# shellcheck source=tests/lib/tap.sh
. "$(dirname "$0")/../lib/tap.sh"
# shellcheck source=tests/tool/fake-gpus.sh
. "$(dirname "$0")/../tool/fake-gpus.sh"

fake_gpu 0 gfx90a 1 8 14 32 0-12,14-26,28-111
fake_gpu 2 gfx942 8 4 10 16
l2='108:17=300 108:19=100 308:17=5'

# values FILTER COUNTS ARGUMENT...: stat's records, through jq, on one line.
values() {
	with "$2" stat --json "${@:3}" -- true 2>/dev/null | jq -c "$1" | paste -sd ' '
}

record=$(with "$l2" stat --json -g 0 -e tcc_hit true)
is "a record" "${record%%, \"census\": *}" \
	'{"name": "TCC_HIT", "value": 300, "unit": "", "gpu": 0, "coverage": 1'
is "and its GPU's census" "$(jq -c '[keys_unsorted[5:], .census.processes]' <<<"$record")" '[["census"],[]]'
is "a metric of different chips stays apart" "$(values '[.gpu, .value, .unit]' "$l2" -M L2CacheHit --sum)" \
	'[0,75,"%"] [2,100,"%"]'
is "--sum" "$(values '[.gpu, .value]' "$l2" -e TCC_HIT --sum)" '[null,305]'
like "the table adds up" "$(with "$l2" stat -e TCC_HIT true)" 'all +TCC_HIT +305 +100%'
like "--per-gpu" "$(with "$l2" stat --per-gpu -e TCC_HIT true)" '0 +TCC_HIT +300 .*2 +TCC_HIT +5 '
is "a GPU by its address" "$(values .gpu '' -e TCC_HIT -g 02:00.0)" 2
refuses "no such GPU" 'no GPU 1; there is GPU 0 at 0000:00:00.0, GPU 2' with '' stat -g 0-2 true
like "64 bits are printed in full" \
	"$(with 108:17=18446744073709551615 stat --json -g 0 -e TCC_HIT_sum true)" \
	'"value": 18446744073709551615,'
is "a scaled count" "$(values '[.value, .coverage, .unscaled]' 108:17=300@25 -g 0 -e TCC_HIT)" \
	'[1200,0.25,300]'
like "is marked in the table" "$(with 108:17=300@25 stat -g 0 -e TCC_HIT true)" '1200 +25.0%, scaled'
is "a metric has its least coverage" \
	"$(values '[.value, .coverage]' '108:17=150@50 104:4=100' -g 0 -M R=TCC_HIT/SQ_WAVES)" '[3,0.5]'
is "what never ran is null" \
	"$(values '[.value, .coverage, .reason > ""]' 108:17=0@0 -g 0 -e TCC_HIT -M L2CacheHit)" \
	'[null,0,true] [null,0,true]'
is "and is no part of a sum" "$(values .value '108:17=0@0 308:17=5' --sum -e TCC_HIT)" 'null 5'
is "0/0 is null" "$(values '[.value, .reason]' '' -g 0 -M L2CacheHit)" \
	'[null,"none of its events was seen"]'
is "a chip that lacks an event says so" \
	"$(values '[.gpu, .value, (.reason // "" | test("gfx90a"))]' '' -e TCC_PROBE_EVICT)" \
	'[0,null,true] [2,0,false]'
is "a GPU that cannot be opened does not stop the others" \
	"$(values .value '108:17=!19 308:17=5' -e TCC_HIT)" 'null 5'
refuses "with none, the command is not run" 'cannot open amdgpu_tcc_0/TCC_HIT/: Permission denied' \
	with '108:17=!13' stat -g 0 -e TCC_HIT touch "$tmp/ran"
ok "indeed not" test ! -e "$tmp/ran"
is "constants leave out fused-off units" "$(values .value '' -g 0 -M 'CUs=CU_NUM' -e TCC_HIT)" '0 110'
is "so does --per-instance" \
	"$(values .instance '' -g 0 --per-instance -e TA_TA_BUSY | cut -d ' ' -f 13,14,110,111)" \
	'12 14 111'
refuses "and an instance that is fused off is refused" 13 with '' stat -g 0 -e 'TA_TA_BUSY[13]' true
is "a metric by instance" "$(values '[.name, .value]' "$l2" -g 0 --per-instance -M L2CacheHit |
	cut -d ' ' -f 32-)" '["L2CacheHit[31]",75]'
is "an accumulator names its level" \
	"$(values '[.name, .of]' '' -g 0 -e SQ_LEVEL_WAVES,SQ_ACCUM_PREV_HIRES)" \
	'["SQ_LEVEL_WAVES",null] ["SQ_ACCUM_PREV_HIRES","SQ_LEVEL_WAVES"]'
is "CSV" "$(with "$l2" stat --csv -g 0 -e 'amdgpu_tcc/TCC_HIT,inst1/' true)" \
	'time,name,value,unit,gpu,coverage,reason,instance,unscaled,of,missed,table,column,doubt,others,deviation
,"amdgpu_tcc/TCC_HIT,inst1/",300,,0,1,,,,,,,,,,'
is "intervals add up to the summary" \
	"$(with "$l2" stat --json -g 0 -e TCC_HIT -I 10 --summary sleep 0.05 |
		jq -s '(map(select(.time).value) | add) == .[-1].value and .[-1].time == null')" true
is "more events than the limit of open files, which the command keeps" \
	"$(ulimit -Sn 64 && with '' stat --per-instance -e TCC_HIT,TCC_MISS -o /dev/null \
		bash -c 'ulimit -Sn')" 64
is "the default is the built-in panels" \
	"$(with "$l2" stat --json true 2>/dev/null | jq -s 'map(.table) | unique | length >= 4')" true

waves=$(with '104:4=7' stat -i sol -e SQ_WAVES true 2>/dev/null)
like "the table leaves out the panels of an idle GPU" "$waves" 'No wave was seen on GPU 2;'
is "and has those of the other" "$(grep -c GPUBusy <<<"$waves")" 1
is "when all are idle it has them all" \
	"$(with '' stat -i sol -e SQ_WAVES true 2>/dev/null | grep -c GPUBusy)" 2
is "an event for one GPU" "$(values '[.name, .gpu]' '' -e 'TCC_HIT:device=2 TCC_MISS:device=0')" \
	'["TCC_MISS",0] ["TCC_HIT",2]'
is "a formula with spaces, after a name" \
	"$(values .value "$l2" -g 0 -M 'TCC_MISS Twice = 2 * TCC_HIT, TCC_HIT')" '100 600 300'

five=TCC_REQ,TCC_READ,TCC_WRITE,TCC_HIT,TCC_MISS
like "thin coverage suggests --replay" "$(with 108:19=1@10 stat -g 0 -e $five true 2>&1)" --replay
# TCC_HIT is in both groups.
twice=(-g 0 -M 'A=TCC_HIT/(TCC_REQ+TCC_READ+TCC_WRITE),B=TCC_HIT/(TCC_MISS+TCC_ATOMIC+TCC_BUSY)')
unlike "copies of an event that agree do not" "$(with 108:17=5000 stat "${twice[@]}" true 2>&1)" --replay
like "copies that disagree do" "$(with 108:17=5000+2000 stat "${twice[@]}" true 2>&1)" \
	'TCC_HIT came out as 5000 and as 7000.*--replay'
is "--replay runs once a pass" "$(with '' stat --replay -e $five -o /dev/null echo run 2>/dev/null)" \
	$'run\nrun'
like "the warning comes before the values" "$(with 108:19=1@10 stat -g 0 -e $five true 2>&1)" \
	'too little to trust.*TCC_MISS'
is "each run of a replay reads the same file" \
	"$(with '' stat --replay -e $five -o /dev/null cat 2>/dev/null <<<"$(seq 20000)" | grep -cx 1)" 2
like "a pipe gets a warning" "$(echo | with '' stat --replay -e $five -o /dev/null cat 2>&1)" 'is a pipe'
unlike "but not for one run" "$(echo | with '' stat --replay -e TCC_HIT -o /dev/null cat 2>&1)" pipe
like "a run with a few more waves is in doubt" \
	"$(values '[.value, .doubt]' '104:4=100+3 108:19=7' -g 0 --replay -e $five)" \
	'\[0,null\] \[7,"run 2 did other work than the first: 103 waves, not 100"\]$'
like "one with many more has no values" \
	"$(values '[.value, .reason]' '104:4=100+50 108:19=7' -g 0 --replay -e $five)" '\[null,"run 2 did other'
like "waves that were not counted exactly prove nothing" \
	"$(with 104:4=100@50 stat -g 0 --replay -e $five true 2>&1)" 'did the same work is not known'
echo "$$ 0" >"$SYSFS_PATH/bus/event_source/devices/amdgpu_grbm_0/clients"
like "whoever took counters is named" "$(with 108:17=1@50 stat -g 0 -e TCC_HIT true 2>&1)" \
	"shared with $(</proc/$$/comm) \\(pid $$\\), a process, so"
unlike "if any time was lost" "$(with 108:17=1 stat -g 0 -e TCC_HIT true 2>&1)" shared
printf 'a\033[2J' >/proc/$$/comm
like "its name cannot command the terminal" "$(with 108:17=1@50 stat -g 0 -e TCC_HIT true 2>&1)" \
	'shared with a\?\[2J \(pid'
rm "$SYSFS_PATH/bus/event_source/devices/amdgpu_grbm_0/clients"
is "a replay ends when a run is killed" \
	"$( (with '' stat --replay --json -g 0 -e $five sh -c 'kill $$') 2>/dev/null | jq -sc 'map(.value)')" \
	'[0,0,0,0,null]'

with "$l2" stat -g 0 -M L2CacheHit -I 10 --save "$tmp/run" -o "$tmp/out" true
is "report reads a saved run" \
	"$("$tool" report --from "$tmp/run" -M L2CacheHit --json | jq -s '.[0].value')" 75
refuses "an output that cannot be written" 'cannot write' with '' stat -e TCC_HIT -o /dev/full true
like "with its host and date" "$("$tool" report --from "$tmp/run" --html -)" \
	"$(uname -n).*20[0-9]{2}-[0-9]{2}-[0-9]{2}T[0-9:]{8}[+-][0-9]{2}:[0-9]{2}"
refuses "a run that cannot be saved" no/run with '' stat -e TCC_HIT --save "$tmp/no/run" touch "$tmp/ran"
ok "is refused before it starts" test ! -e "$tmp/ran"

status() {
	(with '' stat -e TCC_HIT -o "$tmp/out" -- "$@") >/dev/null 2>&1
	echo $?
}
is "the exit status is the command's" "$(status sh -c 'exit 42')" 42
is "so is a fatal signal" "$(status sh -c 'kill -USR1 $$')" $((128 + $(kill -l USR1)))
is "no such command" "$(status "$tmp/none")" 127
is "not a program" "$(status "$tmp/out")" 126
# shellcheck disable=SC2016
is "a signal to us reaches the command" \
	"$(status sh -c 'trap "exit 7" TERM; kill $PPID; while :; do sleep 0.1; done')" 7
like "and the results are still printed" "$(<"$tmp/out")" TCC_HIT
is "the command inherits no file" \
	"$(with '' stat -e TCC_HIT -o /dev/null ls /proc/self/fd)" "$(ls /proc/self/fd)"
like "the gate library comes first, once" \
	"$(HSA_TOOLS_LIB='a.so  /x/libamdgpu-perf-gate.so "b c.so"' with '' stat -e TCC_HIT -o /dev/null \
		printenv HSA_TOOLS_LIB)" '^"?/[^"]*/lib/libamdgpu-perf-gate.so"? a.so "b c.so"$'

printf '<global><metric name=Odd unit="a \\"b\\", c=\\\\" expr="TCC_HIT/2"></metric></global>' >"$tmp/odd.xml"
influx=$(with '108:17=300@50' export --prometheus "$tmp/gpu.prom" --influx -g 0 -e TCC_HIT,tcc_hit \
	-M Odd --definitions "$tmp/odd.xml" -I 10 --count 2)
gpu='gpu="0",pci_address="0000:00:00.0",chip="gfx90a"'
is "Prometheus: unscaled totals, gauges, and text as text" "$(grep -v '^#' "$tmp/gpu.prom")" \
	"amdgpu_perf_events_total{event=\"TCC_HIT\",$gpu} 900
amdgpu_perf_event_coverage_ratio{event=\"TCC_HIT\",$gpu} 0.5
amdgpu_perf_event_recent_coverage_ratio{event=\"TCC_HIT\",$gpu} 0.5
amdgpu_perf_metric{metric=\"Odd\",unit=\"a \\\"b\\\", c=\\\\\",$gpu} 300
amdgpu_perf_metric_coverage_ratio{metric=\"Odd\",unit=\"a \\\"b\\\", c=\\\\\",$gpu} 0.5
amdgpu_perf_up{$gpu} 1
amdgpu_perf_missing_processes{$gpu} 0"
tags="chip=gfx90a,gpu=0,hostname=$HOSTNAME,type=accelerator,type-id=0000:00:00.0"
is "InfluxDB: the same" "$(tail -n 7 <<<"$influx" | sed -E 's/ [0-9]{19}$//')" \
	"TCC_HIT,$tags value=900i
TCC_HIT_coverage,$tags value=0.5
TCC_HIT_recent_coverage,$tags value=0.5
Odd,$tags,unit=a\\ \"b\"\\,\\ c\\=/ value=300
Odd_coverage,$tags value=0.5
amdgpu_perf_up,$tags value=1i
amdgpu_perf_missing_processes,$tags value=0i"
with '108:17=!19' export --prometheus "$tmp/gpu.prom" -g 0 -e TCC_HIT -I 10 --count 1 2>/dev/null
like "export waits for a GPU that is away" "$(<"$tmp/gpu.prom")" 'amdgpu_perf_up\{[^}]*\} 0'
unlike "and gives it no total" "$(<"$tmp/gpu.prom")" events_total
is "--clustercockpit" "$(with '' export --clustercockpit -g 0 -e TCC_HIT --count 1 -I 10 |
	sed -E 's/.*hostname=([^,]*).*type-id=([^, ]*).*/\1 \2/' | sort -u)" \
	"${HOSTNAME%%.*} 00000000:00:00.0"
is "export ends with its pipe, after a last sample" \
	"$(echo | with '' export --influx -g 0 -e TCC_HIT -I 3600000 | grep -c '^amdgpu_perf_up')" 2
is "but not with /dev/null" "$(with '' export --influx -g 0 -e TCC_HIT -I 10 </dev/null 2>&1 |
	grep -c -m 5 '^amdgpu_perf_up')" 5
is "nor with a pipe that was closed from the start" \
	"$(: | { cat && with '' export --influx -g 0 -e TCC_HIT -I 10 2>&1; } |
		grep -c -m 5 '^amdgpu_perf_up')" 5
refuses "but not for permission" 'Permission denied' with '108:17=!13' export --influx -g 0 -e TCC_HIT
mkfifo "$tmp/fifo"
refuses "export replaces only a regular file" 'regular file' with '' export --prometheus "$tmp/fifo"

fake_gpu 3 gfx90a 1 8 14 32
is "on GPUs of one chip a ratio is that of the sums, and a total adds up" \
	"$(values '[.gpu, .value]' "$l2 408:17=600 108:38=16 408:38=32" -g 0,3 --sum \
		-M L2CacheHit,FETCH_SIZE)" '[null,90] [null,3]'
is "unless one was not counted" \
	"$(values '[.gpu, .value]' "$l2 408:17=0@0" -g 0,3 --sum -M L2CacheHit)" '[0,75] [3,null]'

refuses "top needs a terminal" 'needs a terminal' with '' top

# second_run COMMAND: how the second pass of two ends.
second_run() {
	rm -rf "$tmp/once"
	(with "$l2" stat --replay --json -g 0 -e $five sh -c "mkdir $tmp/once || $1") 2>/dev/null |
		jq -sc '.[3:] | map([.value, .coverage, .reason])'
}
is "a later pass that fails has no values" "$(second_run 'exit 3')" \
	'[[300,1,null],[null,0,"its pass ended with another status than the first"]]'
is "nor has one that is killed" "$(second_run 'kill $$')" \
	'[[300,1,null],[null,0,"its pass was interrupted"]]'

with '108:17=?19' export --prometheus "$tmp/gpu.prom" -g 0,2 -e TCC_HIT -I 10 --count 2 2>/dev/null
like "coverage includes the time before a GPU could be opened" \
	"$(awk '/^amdgpu_perf_event_coverage_ratio/ { print $2 }' "$tmp/gpu.prom" | xargs)" '^0\.[0-9]+ 1$'

spelt=amdgpu_tcc/TCC_MISS,inst3/,amdgpu_tcc/event=17/
with "$l2" stat -e $spelt,TCC_HIT,TCC_MISS --save "$tmp/run" -o "$tmp/out" true
is "report takes names as stat does" \
	"$("$tool" report --from "$tmp/run" -g 0 -j -e $spelt -M 'x = TCC_HIT / reduce(TCC_MISS,sum)' |
		jq -c '[.name, .value]' | paste -sd ' ')" \
	'["amdgpu_tcc/TCC_MISS,inst3/",100] ["amdgpu_tcc/event=17/",300] ["x",3]'
refuses "and checks formulas alike" 'x names two' "$tool" report --from "$tmp/run" -M x=TCC_HIT,x=TCC_MISS

# The fake kernel counts one second for each read, however soon it comes.
rate=(-g 0 -M 'x=TCC_HIT/duration_time')
printf 'EVENTSET\nROCM0 TCC_HIT\nMETRICS\ny ROCM0/time\n' >"$tmp/rate.txt"
is "in an interval, metrics and panels divide by the time between two readings" \
	"$(values '[.name, .value]' "$l2" "${rate[@]}" -i "$tmp/rate.txt" -I 60000)" \
	'["x",300] ["TCC_HIT",300] ["y",300]'
rm -rf "$tmp/once"
got=$(with "$l2" stat --replay --json "${rate[@]}" -e $five --save "$tmp/run" \
	sh -c "mkdir $tmp/once || sleep 0.2" 2>/dev/null | jq 'select(.name == "x").value')
is "report gives the rate of a replay as stat did" \
	"$("$tool" report --from "$tmp/run" -j "${rate[@]}" | jq .value)" "$got"

# SQ_WAVES is opened twice, and finds 7 and then 107.
both=(-g 0 -M 'x=accumulate(SQ_WAVES,HIGH_RES)-SQ_WAVES')
is "an event and its integral are two counts" "$(values .value 104:4=7+100 "${both[@]}" --save "$tmp/run")" -100
is "also in a saved run" "$("$tool" report --from "$tmp/run" -j "${both[@]}" | jq .value)" -100
echo '<global><metric name=A block=TCC event=17></metric><metric name=A_sum block=TCC event=19>
	</metric></global>' >"$tmp/alike.xml"
is "so are events whose names a dump would take for one" \
	"$(values .value "$l2" -g 0 --definitions "$tmp/alike.xml" -M 'x=A/A_sum')" 3

# TCC_HIT finds 100, 110 and 120.
is "-r gives the mean, and the deviation in percent" \
	"$(values '[.value, (.deviation * 100 | round)]' '108:17=100+10 108:19=50' -g 0 -r 3 \
		-e TCC_HIT,TCC_MISS -M x=2*TCC_HIT --save "$tmp/run")" '[110,909] [50,0] [220,909]'
is "and saves each run beside the mean" \
	"$(jq -c 'select(.counts) | [.type, .counts[0].value]' "$tmp/run" | paste -sd ' ')" \
	'["repeat",100] ["repeat",110] ["repeat",120] ["total",110]'
is "which report shows" "$("$tool" report --from "$tmp/run" -j -e TCC_HIT | jq .value)" 110
like "the table has the deviation of the GPUs' sum" \
	"$(with '108:17=100+10 308:17=890' stat -g 0,2 -r 3 -e TCC_HIT true)" \
	'all +TCC_HIT +1000 +100%; \+- 1.00%.*the mean of 3 runs'
is "each repeat has all passes of a replay" \
	"$(values .value 108:19=100+10 -g 0 -r 2 --replay -e $five)" '0 0 0 0 105'
rm -rf "$tmp/once" "$tmp/twice"
like "a repeat that fails is left out, and ends them" \
	"$(with 108:17=100+10 stat --json -g 0 -r 5 -e TCC_HIT \
		sh -c "mkdir $tmp/once || mkdir $tmp/twice" 2>&1)" 'repeat 3 of 5 .*left out.*"value": 105,'
is "a GPU that missed a repeat has no mean" \
	"$(values .value '108:17=?19 108:19=7 308:19=5' -g 0,2 -r 2 -e TCC_MISS,TCC_HIT)" 'null 5 null 0'
refuses "-r takes a number of runs" '1 to 1000' with '' stat -r 0 true
refuses "and no intervals" 'exclude each other' with '' stat -r 2 -I 100 true

# design CHIP XCCS: the LDS banks and memory channels that a run records for such a GPU.
design() {
	fake_gpu 3 "$1" "$2" 4 9 16
	with '' stat -g 3 -e TCC_HIT --save "$tmp/run" -o "$tmp/out" true
	jq -r 'select(.type == "gpu").properties | "\(.lds_banks_per_cu) \(.num_hbm_channels)"' "$tmp/run"
}
is "MI350X has the LDS banks that AMD's panels expect" "$(design gfx950 8)" '32 128'
is "MI350P does not claim its memory channels" "$(design gfx950 4)" '32 null'
is "MI300A has those of MI300X" "$(design gfx942 6)" '32 128'
finish
