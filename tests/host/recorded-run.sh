#!/bin/bash
# SPDX-License-Identifier: GPL-2.0-only OR MIT
# timeout: 900
#
# The run.jsonl and CSV files of "record", as report and the first release read them.
# The rows are made up, and their results can be worked out by hand.

# shellcheck source=tests/lib/tap.sh
. "$(dirname "$0")/../lib/tap.sh"

tmp=$(mktemp -d)
trap 'rm -rf "$tmp"' EXIT
tool=build/bin/amdgpu-perf

# record NAME: fills that folder from standard input; see fake-record.c.
record() {
	mkdir -p "$tmp/$1"
	(build/tests/tool/fake-record "$tmp/$1" || exit) 2>&1
}

# cell NAME FIELDS OPTION...: those fields of the first cell of that name.
cell() {
	$tool report --json "${@:3}" 2>/dev/null |
		jq -rs --arg name "$1" "map(select(.name == \$name))[0] | [$2] | map(tostring) | join(\" \")"
}

# total FOLDER NAME FIELDS: of GPU 0's total in run.jsonl.
total() {
	jq -r --arg name "$2" "select(.type == \"total\" and .gpu == 0).counts[] |
		select(.name == \$name) | [$3] | map(tostring) | join(\" \")" "$tmp/$1/run.jsonl"
}

rows='gpu 0 SQ_WAVES:0 TCC_HIT:1 TCC_MISS:1 SQ_INSTS_VALU:2 SQ_LEVEL_WAVES:2 TCC_REQ:3 TCC_READ:3 '
rows+='TCC_HIT_sum L2CacheHit=L2CacheHit each=SQ_INSTS_VALU/SQ_WAVES
gpu 3 SQ_WAVES:0
gpu 5 SQ_WAVES:0
kernel "copy<a, b>(int*)"
kernel =fill
note "an early note"
row region=solve/x SQ_WAVES:0=1 TCC_HIT:1=10 TCC_MISS:1=30 L2CacheHit:=25
row SQ_WAVES:0=1 SQ_INSTS_VALU:2=7 SQ_LEVEL_WAVES:2=50 each:=0.5 SQ_ACCUM_PREV:=9
row SQ_WAVES:0=1 TCC_HIT:1=20 TCC_MISS:1=60?short TCC_REQ:3=!lost
row kernel=2 grid=192 ns=5000 others="job (pid 9)" SQ_WAVES:0=3
row gpu=3 pid=200 SQ_WAVES:0=0'
ending='
row gpu=0 repeat=1 kernel=1 grid=64 SQ_WAVES:0=1
unattributed SQ_WAVES 832
note "a late note"'
ok "a run is written" record run <<<"$rows$ending"
run=(--from "$tmp/run")

is "a count of every set is summed exactly, and once" "$(total run SQ_WAVES .value,.coverage,.others)" \
	'6 1 job (pid 9)'
is "one that took turns is estimated" "$(total run TCC_HIT .value,.coverage,.doubt)" '90 0.5 null'
is "a doubt reaches the total" "$(total run TCC_MISS .value,.doubt)" '270 short'
is "one that failed keeps its reason" "$(total run TCC_REQ .value,.reason)" 'null lost'
like "one that had no turn names --replay" "$(total run TCC_READ .value,.reason)" '^null .*too seldom.*--replay'
is "the time is that of the kernels" "$(jq -c 'select(.type == "total") | .end_ns' "$tmp/run/run.jsonl" | xargs)" \
	'8000 5000 0'

is "report shows a formula that was asked for" "$(cell each .value,.coverage "${run[@]}")" '7 0.25'
is "and knows it by name" "$(cell each .value "${run[@]}" -g 0 -M each)" 7
is "a metric has the doubt of its counts" "$(cell L2CacheHit .value,.doubt "${run[@]}" -M L2CacheHit)" '25 short'
is "--dispatch picks by index" "$(cell TCC_HIT .value,.coverage "${run[@]}" -e TCC_HIT --dispatch 2)" '20 1'
is "--kernel" "$(cell SQ_WAVES .value,.others "${run[@]}" -e SQ_WAVES --kernel fill)" '3 job (pid 9)'
like "a kernel that ran too seldom says so" "$(cell TCC_HIT .value,.reason "${run[@]}" -e TCC_HIT --kernel fill)" \
	'^null .*too seldom'
refuses "a filter that leaves nothing" 'no dispatch matches' $tool report "${run[@]}" --kernel none
cat >"$tmp/panel.yaml" <<-EOF
	Panel Config: {data source: [{metric_table: {id: 1, header: {metric: Metric, value: V}, metric: {
	  Sizes: {value: SUM(grd) + MAX(Workgroup_Size) + MAX(lds) + MAX(scr)},
	  Registers: {value: MAX(Arch_VGPR) * 10000 + MAX(accum_vgpr) * 100 + MAX(SGPR)},
	  Time: {value: SUM(EndNs - BeginNs)}}}}]}
EOF
is "a panel has the attributes of dispatches" "$($tool report "${run[@]}" -g 0 -i "$tmp/panel.yaml" --json 2>/dev/null |
	jq 'select(.table == 1).value' | xargs)" "$((384 + 64 + 1024 + 16)) 120432 8000"
is "the work outside dispatches is kept" "$($tool report "${run[@]}" --json 2>/dev/null |
	jq 'select(.unattributed and .name == "SQ_WAVES").value')" 832
is "the notes are shown once" "$($tool report "${run[@]}" 2>&1 | grep -o 'an* [a-z]* note' | xargs)" \
	'an early note a late note'

csv=$tmp/run/counter_collection.csv
is "the CSV file has rocprofv3's form, and no value with a mark" "$(<"$csv")" "$(
	printf '"%s",' Correlation_Id Dispatch_Id Agent_Id Queue_Id Process_Id Thread_Id Grid_Size \
		Kernel_Id Kernel_Name Workgroup_Size LDS_Block_Size Scratch_Size VGPR_Count \
		Accum_VGPR_Count SGPR_Count Counter_Name Counter_Value Start_Timestamp
	echo '"End_Timestamp"'
	while read -r id name value; do
		echo "$id,$id,\"Agent 0\",1,100,100,64,1,\"copy<a, b>(int*)\",64,1024,16,12,4,32,\"$name\",$value,${id}000000,${id}001000"
	done <<-EOF
		1 SQ_WAVES 1.000000
		1 TCC_HIT_sum 10.000000
		1 TCC_MISS 30.000000
		1 L2CacheHit 25.000000
		2 SQ_WAVES 1.000000
		2 SQ_INSTS_VALU 7.000000
		2 SQ_LEVEL_WAVES_ACCUM 50.000000
		2 each 5.00000000e-01
		3 SQ_WAVES 1.000000
		3 TCC_HIT_sum 20.000000
	EOF
	echo "5,5,\"Agent 3\",1,200,200,192,2,\"'=fill\",64,1024,16,12,4,32,\"SQ_WAVES\",0.00000000e+00,5000000,5005000"
)"
is "it is read back with its GPUs" "$(cell x .value,.gpu --from "$csv" -M 'x=SQ_LEVEL_WAVES*CU_NUM')" '5200 0'

# L1CacheHit has five events, and TCP four counters.
requests() {
	echo "TCP_TCC_READ_REQ:1=$1 TCP_TCC_WRITE_REQ:1=0 TCP_TCC_ATOMIC_WITH_RET_REQ:1=0" \
		TCP_TCC_ATOMIC_WITHOUT_RET_REQ:1=0
}
accesses=TCP_TOTAL_CACHE_ACCESSES:2
record split <<-EOF
	gpu 0 $(requests 0 | sed s/=0//g) $accesses
	kernel same
	kernel differs
	kernel once
	row $(requests 10)
	row $accesses=100
	row $(requests 10)
	row $accesses=100
	row grid=128 $(requests 500)
	row $accesses=1000
	row $(requests 500)
	row $accesses=1000
	row kernel=2 $(requests 10)
	row $accesses=100
	row $(requests 30)
	row $accesses=100
	row kernel=3 $(requests 10)
EOF
# split KERNEL: Avg, Min, Max and Total, each with its coverage or the start of its reason.
split() {
	$tool report --from "$tmp/split" --by kernel --kernel "$1" -M L1CacheHit --json 2>/dev/null |
		jq -r 'select(.name == "L1CacheHit") | .reason[:22] // "\(.value * 100 | round / 100)@\(.coverage)"' |
		paste -sd ,
}
is "a metric whose events took turns is computed for each launch size" "$(split same)" \
	70@0.5,50@0.5,90@0.5,53.64@0.5
is "it has no Min or Max if the counts differ" "$(split differs)" \
	'80@0.5,its events were counte,its events were counte,80@0.5'
like "and no value if an event had no turn" "$(split once)" '^(the kernel ran too sel,?){4}$'

record large <<-EOF
	gpu 0 SQ_WAVES:0 TCC_HIT:0
	kernel k
	row SQ_WAVES:0=9007199254740993 TCC_HIT:0=18446744073709551615
	row SQ_WAVES:0=2
EOF
like "counts keep all 64 bits" "$(<"$tmp/large/run.jsonl")" \
	'\[0,9007199254740993\],\[1,"18446744073709551615"\].*"value":9007199254740995,'
like "in the CSV file too" "$(<"$tmp/large/counter_collection.csv")" ',18446744073709551615.000000,'
is "and are read" "$(cell TCC_HIT '.value / 1e18 | floor' --from "$tmp/large" -e TCC_HIT)" 18

record timeless <<-EOF
	gpu 0 SQ_WAVES:0
	gpu 1 SQ_WAVES:0
	kernel k
	row ns=0 SQ_WAVES:0=5
	row ns=1000 SQ_WAVES:0=5
EOF
like "a dispatch without times has no rate" \
	"$(cell x .value,.reason --from "$tmp/timeless" -M x=SQ_WAVES/duration_time --dispatch 0)" '^null .*duration'

record killed <<<"$rows"$'\nkill' >/dev/null
is "a killed tool leaves its rows" "$(cell TCC_HIT .value --from "$tmp/killed" -e TCC_HIT)" 15
like "which are read with a note" "$($tool report --from "$tmp/killed" 2>&1)" 'an early note.*cut short'
ok "and the same CSV file" cmp "$csv" "$tmp/killed/counter_collection.csv"
record empty <<<$'gpu 0 SQ_WAVES:0\nunattributed SQ_WAVES 5\nnote "unknown ROCr"'
refuses "a run without rows says what it knows" 'no dispatch was recorded; unknown ROCr; GPU 0 .*5 SQ_WAVES' \
	$tool report --from "$tmp/empty"

for file in run.jsonl counter_collection.csv agent_info.csv perf.data; do
	mkdir -p "$tmp/blocked-$file/$file"
	refuses "$file cannot be made" "$file: Is a directory" record "blocked-$file" <<<"$rows"
done
refuses "an event that was not announced" 'not set up to record TCC_HIT in group 2' record unknown \
	<<<"$rows TCC_HIT:2=1"
small_disk() {
	trap '' XFSZ
	ulimit -f 16
	record full
}
refuses "a full disk stops the recording" 'File too large|No space' small_disk \
	< <(echo "$rows" && yes 'row SQ_WAVES:0=1' | head -n 1000)
like "and what was written is read as cut short" "$($tool report --from "$tmp/full" -e SQ_WAVES 2>&1)" \
	'cut short.*GPU 3'

# damaged NAME SED-SCRIPT REGEX
damaged() {
	sed "$2" "$tmp/run/run.jsonl" >"$tmp/damaged.jsonl"
	refuses "$1" "damaged.jsonl:[0-9]+: $3" $tool report --from "$tmp/damaged.jsonl"
}
damaged "a line that is cut in the middle of the file" '/"serial":2/s/]}$//' 'expected one JSON object'
damaged "a kernel without its line" '/"type":"kernel"/d' 'no line for kernel 1'
damaged "a dispatch twice" '/"serial":2/p' "another 'dispatch' line with serial 2"
damaged "a repeat of nothing" '/"dispatch".*"serial":1,/d' "no 'dispatch' line with serial 1"
damaged "a column that the GPU lacks" 's/\[1,10\]/[7,10]/' "a count's column is 7, not 0 to 6"
damaged "no value and no reason" 's/\[1,10\]/[1,null]/' 'a count must be'
damaged "an end before the start" 's/"end_ns":1001000/"end_ns":5/' 'start_ns is'

tool=$(tests/tool/first-release)
case $? in
0)
	is "the first release reads the totals" "$(cell SQ_WAVES .value,.coverage "${run[@]}")" '6 1'
	is "and their coverage" "$(cell TCC_HIT .value,.coverage "${run[@]}")" '90 0.5'
	is "its rates are over the kernels' time" "$(cell x .value "${run[@]}" -M x=SQ_WAVES/duration_time)" 750000
	like "it names the doubtful ones, and shows the notes" "$($tool report "${run[@]}" 2>&1)" \
		'may hold more than.*: SQ_WAVES, TCC_MISS.*an early note.*a late note'
	like "it says when the time is estimated" "$($tool report --from "$tmp/timeless" 2>&1)" 'rates are estimates'
	like "a GPU without dispatches has no zeros" "$(cell SQ_WAVES .value,.reason "${run[@]}" -g 5 -e SQ_WAVES)" \
		'^null no dispatch'
	is "the largest count does not stop it" "$(cell SQ_WAVES .coverage --from "$tmp/large")" 1
	record notes <<<"$rows$(printf '\nnote %0500d' {1..9})"
	like "nor do more notes than the first line holds" "$($tool report --from "$tmp/notes" 2>&1)" \
		'may hold more than.*0001.*TCC_HIT'
	refuses "it refuses a run that was cut short" 'cut short' "$tool" report --from "$tmp/killed"
	;;
2) skip "the first release reads the totals" "git's history lacks its commit" ;;
*) fail "the first release builds" ;;
esac
finish
