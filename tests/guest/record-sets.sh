#!/bin/bash
# SPDX-License-Identifier: GPL-2.0-only OR MIT
#
# Sets of events take turns, so that one run of repeating kernels fills the built-in panels as
# --replay does. Filters choose the dispatches. Short kernels and other work are told apart.
#
# machines: record
# machines-all: record-mi300x
# machines-all: in-tree
# options: --hip
# timeout: 900

# shellcheck source=tests/tool/record.sh
. "$(dirname "$0")/../tool/record.sh"

# cells NAME: the panels of each kernel, into NAME.json.
cells() {
	amdgpu-perf report --from "$1" --by kernel "${panels[@]}" --json >"$1.json" 2>/dev/null
}

# counted NAME: the numbers of the launches that have exact rows. Any other row is named too.
counted() {
	judge "$1"
	awk -F '\t' '$1 != "missing" { print $1 == "exact" ? $3 : $1 }' "$1.rows" | xargs
}

panels=(-i overview -i channels)
repeats=8
steps=(test-dispatches "groups=$((100 + RANDOM % 4000))" "copy=$repeats"
	"groups=$((100 + RANDOM % 4000))" "reduce=$repeats" seldom=1)

record replay -g 0 "${panels[@]}" --replay -- "${steps[@]}"
# The rows are those of the first run.
sed -i "$((2 * repeats + 1))q" replay.out
all_exact "--replay counts each dispatch" replay $((2 * repeats + 1))
like "the panels need several sets" "$(<replay.err)" "run 1 of [2-$repeats]"$'\n'
unlike "--replay leaves no kernel incomplete" "$(<replay.err)" 'too seldom'

record once -g 0 "${panels[@]}" -- "${steps[@]}"
all_exact "one run counts each dispatch" once $((2 * repeats + 1))
like "and names the kernel that ran too seldom, and no other" "$(<once.err)" \
	$'too seldom[^\n]*--replay[^\n]*\n  seldom \\(1 dispatch\\)(\n[^ ]|$)'

# A value that depends on a kernel's duration need only be there.
cells replay
cells once
read -r cells filled differing < <(jq -rn --slurpfile replay replay.json --slurpfile once once.json '
	def key: "\(.kernel) \(.table) \(.name) \(.column)";
	($once | INDEX(key)) as $cells
	| $replay | map(select((.kernel | test("copy|reduce")) and .table >= 11) | $cells[key] as $got
		| .same = if $got.value == null then
			false
		else
			(.unit | test("/s$")) or (.name | test("Pct_of_Peak")) or
			($got.value - (.value // 0) | fabs) <= 1e-12 * ($got.value | fabs)
		end)
	| "\(length) \(map(select(.value != null)) | length) \(map(select(.same | not) | key) | sort | .[:5] | join("; "))"')
diag "$cells cells"
ok "--replay fills every cell of the panels for each kernel" test "$cells" -ge 200 -a "$filled" = "$cells"
# On MI300 this rate takes five L2 events, which no one dispatch has on four counters.
lacking=''
[ "${CHIPS[0]}" != gfx942 ] ||
	lacking=$(printf '; %s(kernel_orders) 14 HBM_Bandwidth %s' \
		copy Max copy Min 'void reduce<float, 64>' Max 'void reduce<float, 64>' Min)
is "one run gives the same values" "$differing" "${lacking#; }"
is "and a reason for each that it cannot give" \
	"$(jq -s 'map(select(.value == null and (.reason // "") == "")) | length' once.json)" 0
is "a cell that the seldom kernel lacks says why" "$(jq -rs '
	map(select(.kernel == "seldom" and .value == null) | .reason | test("seldom")) | unique[]' once.json)" true

steps=(test-dispatches "seed=$RANDOM" copy=4 reduce=4 copy=2 seldom=1)
record options -e "$L2_EVENTS" --kernel 'reduce<float' --kernel seldom --dispatch 5: -- "${steps[@]}"
is "--kernel and --dispatch choose the dispatches" "$status: $(counted options)" '0: 5 6 7 10'

printf '%s\n' 'pmc: TCC_HIT_sum TCC_MISS_sum' 'range: 2:9' 'kernel: copy' >input.txt
record text -i input.txt -- "${steps[@]}"
is "and so does rocprof's input" "$status: $(counted text)" '0: 2 3 8'

cat >input.yaml <<-EOF
	jobs:
	  - pmc: [TCC_HIT_sum, TCC_MISS_sum]
	    kernel_include_regex: "copy|red"
	    kernel_iteration_range: "[2, [4-5]]"
EOF
record yaml -i input.yaml -- "${steps[@]}"
is "and rocprofv3's" "$status: $(counted yaml)" '0: 1 3 5 7 8'

# ROCr uploads code with a kernel that no tool sees. Stock perf counts that too.
total=$(counts --no-scale -e amdgpu_sq_0/SQ_WAVES/ -- sh -c "amdgpu-perf record -o rest -g 0 -e $L2_EVENTS \
	-- ${steps[*]} >rest.out 2>rest.err")
status=$?
all_exact "perf stat around record disturbs no row" rest 11
rest=$((total - $(awk '{ sum += $5 } END { print sum }' rest.out)))
ok "the runtime has waves of its own" test $rest -gt 0
is "they are shown as unattributed" "$(jq 'select(.type == "unattributed").counts[]
	| select(.name == "SQ_WAVES").value | floor' rest/run.jsonl)" $rest

# The long kernel is some hundred times as long as an empty window on an idle host.
gpu-ctl free-clocks
record clocks -g 0 -e GRBM_COUNT,GRBM_GUI_ACTIVE,TCC_MISS -- test-dispatches copy=2 ms=4000 reduce=1
gpu-ctl clear
judge clocks
is "with free-running clocks, a short kernel is marked and a long one is not" \
	"$(tally clocks 'kernel == "copy" && marks ~ /short/'); $(tally clocks 'kernel == "reduce"')" \
	'2 marked; 1 exact'
like "the short one is named" "$(<clocks.err)" $'short beside an empty window[^\n]*\n  copy'
is "and only its clocks are left out of the CSV file" "$(csv clocks Kernel_Name Counter_Name |
	sed -n 's/^copy.*\t//p' | sort -u | grep -v SQ_WAVES)" TCC_MISS

finish
