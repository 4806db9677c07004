#!/bin/bash
# SPDX-License-Identifier: GPL-2.0-only OR MIT
#
# What record decides: whose turn it is, what is marked, and what it says. The application is
# tests/tool/fake-app.c. Every window counts 2 waves, which is right for a grid of 128.

# shellcheck source=tests/lib/tap.sh
. "$(dirname "$0")/../lib/tap.sh"
# shellcheck source=tests/tool/fake-gpus.sh
. "$(dirname "$0")/../tool/fake-gpus.sh"

fake_gpu 0 gfx90a 1 8 14 32
fake_gpu 2 gfx942 8 4 10 16
# Most checks are without the daemon's lists, as in a container.
rm -r "$AMDGPU_PERF_STATUS_DIR"
app=$PWD/build/tests/tool/fake-app
run=$tmp/run
counts='104:4=2 108:17=300 108:19=100 304:4=2 308:17=5'
# Three sets of four L2 events.
twelve=$(printf 'amdgpu_tcc/event=%d/,' {30..41})

# record ARGUMENT...: its messages go to $tmp/said.
record() {
	with "$counts" record -o "$run" "$@" 2>"$tmp/said"
}

# rows FILTER: the dispatches of the run, through jq, on one line.
rows() {
	jq -c "select(.type == \"dispatch\") | $1" "$run/run.jsonl" | paste -sd ' '
}

# column NAME: the values of one counter in the CSV file.
column() {
	grep -oP "\"$1\",\K[0-9]+" "$run/counter_collection.csv" | paste -sd ' '
}

# total NAME FILTER: of each kernel, for TCC_HIT or a row that is always there.
total() {
	"$tool" report --from "$run" --by kernel -e TCC_HIT --json 2>/dev/null |
		jq -c "select(.name == \"$1\" and .column == \"Total\") | $2" | sort | paste -sd ' '
}

ok "it records" record -e TCC_HIT -M L2CacheHit "$app" gpu=0 '2*_Z1fIdEvPT_.kd,128,a/b' '1*g,128'
like "and says what to do next" "$(<"$tmp/said")" "^amdgpu-perf: recorded 3 dispatches of 2 kernels; .*--from $run"
is "each dispatch has its count" "$(column TCC_HIT)" '300 300 300'
is "and its metric" "$(column L2CacheHit)" '75 75 75'
is "kernels are demangled" "$(total TCC_HIT '[.kernel, .value, .coverage]')" \
	'["g",300,1] ["void f<double>(double*)",600,1]'
is "rows have their order, region and time" "$(rows '[.index, .region, .end_ns - .start_ns]')" \
	'[0,"a/b",1000] [1,"a/b",1000] [2,null,1000]'

record -e TCC_HIT "$app" gpu=0 '1*a,128' chip=gfx908 '1*b,128' chip=gfx1100 '1*c,64'
is "registers are counted as each chip does" \
	"$(jq -c 'select(.type == "kernel") | [.vgprs, .accum_vgprs // 0, .sgprs, .wave_size]' \
		"$run/run.jsonl" | paste -sd ' ')" '[16,8,48,64] [12,0,48,64] [24,0,128,32]'
is "waves of 32 lanes are expected as such" "$(column TCC_HIT)" '300 300 300'
is "the run before is kept" "$(grep -c '"type":"dispatch"' "$run/run.jsonl.old")" 3

record -e TCC_HIT sh -c "$app gpu=0 '2*a,128' & $app gpu=2 '3*a,128'; wait"
is "processes and GPUs are told apart" "$(rows '[.gpu, .counts[1][1]]' | tr ' ' '\n' | sort | uniq -c | xargs)" \
	'2 [0,300] 3 [2,5]'
record -g 2 -e TCC_HIT sh -c "$app gpu=0 '2*a,128'; $app gpu=2 '3*a,128'"
is "-g leaves the others alone" "$(rows .gpu)" '2 2 2'
record -e TCC_HIT "$app" gpu=7
like "a GPU without counters is named" "$(<"$tmp/said")" 'GPU at 0000:07:00 cannot be counted'

record -e "$twelve" "$app" gpu=0 '9*a,128' '6*a,127' '2*rare,128'
is "sets take turns over each size" "$(rows 'select(.kernel == 1) | [.grid[0], .counts[1][0]]' |
	tr ' ' '\n' | sort | uniq -c | awk '{ print $1 }' | xargs)" '2 2 2 3 3 3'
like "a kernel that ran too seldom is named" "$(<"$tmp/said")" \
	$'too seldom for all 3 sets.*--replay completes them:\n  rare \\(2 dispatches\\)\n'
record -e "$twelve" "$app" gpu=0 1\*a,{126..128}
is "and over a kernel whose sizes all differ" "$(rows '.counts[1][0]' | tr ' ' '\n' | sort -u | wc -l)" 3
record -e "$twelve" "$app" gpu=0 '60*a,128'
is "no set always gets the same phase of a program" \
	"$(rows '[.index % 3, .counts[1][0]]' | tr ' ' '\n' | sort -u | wc -l)" 9

record -e "$twelve" -e TCC_HIT --replay sh -c "$app gpu=0 '1*a,128' & $app gpu=0 '2*a,127'; wait"
is "--replay completes each dispatch" "$(total TCC_HIT '[.value, .coverage]') $(total Dispatches .value)" \
	'[900,1] 3'
unlike "whichever process comes first" "$(<"$tmp/said")" 'no match|seldom'
record -e "$twelve" --replay sh -c "echo >>$tmp/runs; $app gpu=0 1\*a,\$((129 - \$(wc -l <$tmp/runs)))"
like "a run that launches something else is named" "$(<"$tmp/said")" \
	'run 2 did not launch what the first did: 2 dispatches'
is "and gives no counts" "$(grep -c event= "$run/counter_collection.csv")" 4

record -e "$twelve" --replay sh -c "echo >>$tmp/runs; $app gpu=0 1\*a,128,x 1\*a,128,\$(wc -l <$tmp/runs)"
is "counts from another region than the row's are in doubt" \
	"$(grep -c '"type":"repeat".*another region' "$run/run.jsonl") $(grep -c event= "$run/counter_collection.csv")" '2 16'
like "and the dispatch is counted once among the marked" "$(<"$tmp/said")" '1 dispatch has marked'

record -e TCC_HIT --kernel 'f<' "$app" gpu=0 '2*g,128' '1*_Z1fIdEvPT_,128'
is "--kernel" "$(rows .index)" 2
record -e TCC_HIT --dispatch 1:3 "$app" gpu=0 '5*g,128'
is "--dispatch" "$(rows .index)" '1 2'
printf 'pmc: TCC_HIT_sum\nrange: 1:\nkernel: g\n' >"$tmp/input.txt"
record -i "$tmp/input.txt" "$app" gpu=0 '2*g,128' '2*h,128'
is "rocprof's filters" "$(rows .index)" 1
unlike "are honoured without a word" "$(<"$tmp/said")" input.txt
record -e TCC_HIT --kernel none "$app" gpu=0 '2*g,128'
like "no match is said" "$(<"$tmp/said")" 'launched no kernel that was to be counted'

record -e TCC_HIT "$app" gpu=0 '1*a,128' '1*b,64' '1*c,192' disturb '1*d,128'
is "a row with more waves than its own has no value, and a doubtful one is marked" \
	"$(total TCC_HIT '[.kernel, .value, (.reason // .doubt // "" | test("more|fewer|not held"))]')" \
	'["a",300,false] ["b",null,true] ["c",300,true] ["d",300,true]'
is "the CSV file has only the other" "$(column TCC_HIT)" 300
like "which is said" "$(<"$tmp/said")" '3 dispatches have marked values'
record -e TCC_HIT "$app" gpu=0 '1*a,128' disturb-late '1*b,128'
is "the last answer before the command ends is heard" "$(column TCC_HIT)" 300
# Every window has waves here, so none is empty.
record -e TCC_HIT,GRBM_COUNT,TCC_CYCLE "$app" gpu=0 '1*a,128'
is "without an empty window, clocks are in doubt and other counts are not" \
	"$(rows '[.counts[] | .[2] // "" | test("no empty window")] | sort') $(column TCC_HIT)" \
	'[false,false,true,true] 300'
record -e TCC_HIT "$app" gpu=0 '20*a,64'
like "a check of waves that never holds turns itself off" "$(<"$tmp/said") $(column TCC_HIT)" \
	'no longer used.*16 dispatches have marked.* 300 300 300 300$'
counts='104:4=2 108:17=300@99' record -e TCC_HIT "$app" gpu=0 '1*a,128'
like "lost time is never scaled" "$(total TCC_HIT '[.value, .reason]')" '^\[null,".*counters were taken'
counts='104:4=2@99 108:17=300' record -e TCC_HIT "$app" gpu=0 '1*a,128'
like "without its waves a row is in doubt" "$(total TCC_HIT .doubt)" 'waves were not counted'

record -e TCC_HIT --hold-limit 0.01 "$app" gpu=0 slow '1*whole,128' chip=none '1*either,64'
is "past the limit, only a count of waves that leaves no room for others clears a row" \
	"$(total TCC_HIT '[.kernel, (.doubt // "" | test("let in"))]')" '["either",true] ["whole",false]'
ok "kernels that wait for each other end" \
	record -e TCC_HIT --hold-limit 0.2 "$app" gpu=0 pair pair abandon '1*after,128'
is "without counts, and the next has them" \
	"$(total TCC_HIT '[.kernel, .value, (.reason // "" | test("--hold-limit"))]')" \
	'["after",300,false] ["setter",null,true] ["waiter",null,true]'
like "a kernel whose queue was destroyed is named" "$(<"$tmp/said")" 'destroyed the queue.*: abandon'
record -e TCC_HIT sh -c "$app gpu=0 '2*a,128' die; $app gpu=0 '1*a,128' junk; $app gpu=0 die"
is "the command's status is passed on" $? 3
is "a process that dies or talks nonsense stops no other" "$(column TCC_HIT)" '300 300 300'
like "the kernel that it died in is named" "$(<"$tmp/said")" 'ended while this kernel ran.*: die'
unlike "and is not said to live on" "$(<"$tmp/said")" outlived
record -e TCC_HIT "$app" gpu=0 '1*a,128' linger
like "a process that outlives the command is named" "$(<"$tmp/said")" 'fake-app .* outlived the command'
record -e TCC_HIT sh -c "$app gpu=0 '1*a,128'; $tool record -o $run -e TCC_HIT true"
like "a second record in the same folder is refused" "$(<"$tmp/said")" 'another record is writing here'
is "and leaves the first one's files" "$(column TCC_HIT)" 300

# allocations DISPATCHES: of the tool.
allocations() {
	rm -f "$tmp/allocations"
	FAKE_READS=1100 ALLOCATIONS=$tmp/allocations \
		fake_perf=$fake_perf:$PWD/build/tests/guest/lib/count-malloc.so record -g 0 -e "$twelve" \
		env -u LD_PRELOAD "$app" gpu=0 "$1*a,128,region"
	stat -c %s "$tmp/allocations"
}
few=$(allocations 300) many=$(allocations 3000)
is "3000 dispatches are recorded" "$(total Dispatches .value)" 3000
near "with no more allocations than 300" "$many" "$few" 0.1

# processes LINE...: the daemon's list for GPU 0.
processes() {
	mkdir -p "$AMDGPU_PERF_STATUS_DIR"
	printf '%s\n' 'known 0' "$@" >"$AMDGPU_PERF_STATUS_DIR/processes-0000:00:00.0"
}
processes 'process 4200001 1 0x1 1 2 0 1 1 gone'
near "nor with the daemon's list of processes" "$(allocations 3000)" "$few" 0.2
is "in which one that had left marks nothing" "$(grep -c others "$run/run.jsonl")" 0
if [ "$(stat -L -c %i /proc/self/ns/pid)" = $((0xeffffffc)) ]; then
	processes "process 4200001 1 0x1 1 $((2 ** 62)) 0 1 1 hidden"
	record -g job -e TCC_HIT "$app" gpu=0 '1*a,128'
	is "one that only the list shows is named" "$(rows .others)" '"hidden (pid 4200001)"'
else
	skip "one that only the list shows is named" "this PID namespace is not the host's"
fi
rm -r "$AMDGPU_PERF_STATUS_DIR"

record true
like "a command that uses no GPU is told so" "$(<"$tmp/said")" 'no process of the command loaded'
record "$tmp/none"
is "a missing command" "$? $(<"$tmp/said")" "127 amdgpu-perf: cannot run $tmp/none: No such file or directory"
refuses "no command" 'name the command' with '' record
refuses "an empty range" 'dispatch: ' with '' record --dispatch 3:3 true
refuses "a limit of 0" 'hold-limit takes' with '' record --hold-limit 0 true
refuses "a folder that cannot be made" 'said/x: Not a directory' \
	with '' record -o "$tmp/said/x" touch "$tmp/ran"
refuses "no permission" 'cannot open' with '104:4=!13 304:4=!13' record -o "$run" touch "$tmp/ran"
ok "and then the command is not run" test ! -e "$tmp/ran"
ok "a terminal shows progress" grep -q '2 dispatches of 1 kernels, 0 marked' <(
	FAKE_PERF=$counts TERM=xterm script -qec "LD_PRELOAD=$fake_perf $tool record -o $run -e TCC_HIT \
		sh -c '$app gpu=0 2\*a,128; sleep 1'" /dev/null </dev/null
)

record "$app" gpu=0 '1*once,128'
like "by default, it takes four sets on MI200" "$(<"$tmp/said")" 'all 4 sets'
is "and the first has what a verdict needs most" "$("$tool" report --from "$run" --json 2>/dev/null \
	-e SQ_ACTIVE_INST_VALU,SQ_VALU_MFMA_BUSY_CYCLES,SQ_LDS_IDX_ACTIVE,SQ_WAIT_ANY -M HBM_Bytes |
	jq -s 'map(select(.column == "Avg" and .value != null)) | length')" 5
finish
