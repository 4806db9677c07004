#!/bin/bash
# SPDX-License-Identifier: GPL-2.0-only OR MIT
#
# record counts each dispatch of two processes exactly, on two queues and two GPUs or partitions.
# The CSV file and the distribution's perf show the same counts.
#
# machines: record mi200-6.1
# machines-all: record-mi300x mi300x-cpx mi200-debugfs mi200-6.12 rdna3 debug
# machines-all: in-tree in-tree-mi300x in-tree-cpx in-tree-rdna
# machines-all: in-tree-debug in-tree-debug-mi300x in-tree-debug-cpx in-tree-debug-rdna
# options: --hip

# shellcheck source=tests/tool/record.sh
. "$(dirname "$0")/../tool/record.sh"

declare -A names=([copy]='copy' [reduce]='reduce<float, 64>' [seldom]=seldom)
miss=${l2}_MISS
second=1
[ "${CHIPS[1]}" ] || [[ $RIG_GPUS = *:cpx* ]] || second=0

# Both processes make their queues and meet at a pause, so that their dispatches mix. The second
# is an ordinary user's.
steps="copy=1 queue=1 copy=1 gpu=$second copy=1 queue=0 copy=1 wait pause"
steps+=" gpu=0 copy=6 queue=1 reduce=5 gpu=$second reduce=3 queue=0 copy=2 seldom=1"
start_record run -e "$L2_EVENTS" --dispatch 4: -- sh -c "
	exec 4<&0
	test-dispatches seed=$RANDOM $steps <&4 &
	${AS_USER[*]} test-dispatches seed=$RANDOM $steps && wait \$!"
read -r -u "$paused_fd"
finish_record run
judge run
is "each dispatch of two processes is exact" "$status: $(tally run 'number >= 4')" '0: 34 exact'
grep -vE -m 5 '^(exact|missing)' run.rows | sed 's/^/# /'

is "the kernels have their names" \
	"$(jq -r 'select(.type == "kernel").name' run/run.jsonl | sort -u | tr '\n' ';')" \
	'copy(kernel_orders);seldom;void reduce<float, 64>(kernel_orders);'
is "each process has its queues, and a GPU's dispatches never overlap" "$(jq -rs '
	map(select(.type == "dispatch")) | [
		(group_by(.pid)[] | map(.queue) | unique | length),
		(group_by(.gpu) | map(sort_by(.start_ns) | [.[] | .start_ns, .end_ns]
			| .[0] > 0 and . == sort) | all)
	] | join(" ")' run/run.jsonl)" "$((2 + 2 * second)) $((2 + 2 * second)) true"

# The counted launches, as PID, kernel and misses.
awk 'seen[$1]++ >= 4 { print $1, $3, 12 * $5 }' run.out | sort >truth

is "counter_collection.csv has each count" "$(
	csv run Process_Id Kernel_Name Counter_Name Counter_Value | awk -F '\t' -v miss="$miss" '
		$3 == miss { match($2, /copy|reduce|seldom/, name); print $1, name[0], $4 + 0 }' | sort
)" "$(<truth)"

is "the periods in perf script are the counts" "$(
	perf script -i run/perf.data -F pid,period,event,ip,sym | awk -v miss="$miss:" '
		$3 == miss { match($0, /copy|reduce|seldom/, name); print $1, name[0], $2 }' | sort
)" "$(<truth)"

ranking=$(awk '{ sum[$2] += $3 } END { for (kernel in sum) print sum[kernel], kernel }' truth |
	sort -nr | while read -r sum kernel; do echo "$sum ${names[$kernel]}"; done)
is "perf report ranks the kernels by $miss, under their names" "$(
	perf report -i run/perf.data --stdio -F period,sym 2>&1 | awk -v miss="'$miss'" '
		/^# Samples/ { wanted = $NF == miss }
		wanted && /^ *[0-9]/ { sub(/ *\[\.\] (void )?/, " "); sub(/(\(.*)? *$/, ""); $1 = $1; print }'
)" "$ranking"

is "and so does report --by kernel" "$(
	amdgpu-perf report --from run --by kernel -e "$miss" --json | jq -rs --arg miss "$miss" '
		map(select(.name == $miss and .column == "Total" and (.unattributed | not)))
		| group_by(.kernel)[]
		| "\(map(.value) | add) \(.[0].kernel | sub("^void "; "") | sub("\\(.*"; ""))"' | sort -nr
)" "$ranking"

finish
