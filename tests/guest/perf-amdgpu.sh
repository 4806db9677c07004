#!/bin/bash
# SPDX-License-Identifier: GPL-2.0-only OR MIT
#
# perf with our JSON files on MI200, against values that are worked out here.
#
# machines: mi200 mi200-single
# machines-all: in-tree
# timeout: 900

# shellcheck source=tests/lib/perf.sh
. "$(dirname "$0")/../lib/perf.sh"

gpus=("$PMUS"/amdgpu_grbm_*)
gpus=("${gpus[@]##*_}")
declare -A total

# random_load SECONDS INSTANCES EVENT...: writes the script "load", and sums into "total".
random_load() {
	local gpu event count

	total=()
	for gpu in "${gpus[@]}"; do
		printf 'feed %s --seconds %s' "$gpu" "$1"
		for event in "${@:3}"; do
			roll count
			printf ' %s=%s' "$event" "$count"
			total[$event]=$((${total[$event]:-0} + $2 * count))
		done
		echo ' &'
	done >load
	echo wait >>load
}

measure() {
	perf-amdgpu stat -a -x'|' -o stat.csv "$@" -- bash load
}

metric() {
	awk -F'|' -v name="$1" '$NF ~ "(^| )" name "$" { print $(NF - 1) }' stat.csv
}

# check METRIC EXPRESSION [PERCENT]: BLOCK:ID stands for that total. perf prints one decimal.
check() {
	local expression=$2 event got

	for event in "${!total[@]}"; do
		expression=${expression//"$event"/${total[$event]}}
	done
	got=$(metric "$1")
	ok "$1 is $2" awk -v got="$got" -v percent="${3:-1e-9}" "BEGIN {
		want = $expression
		print got, \"is not\", want
		exit got !~ /^-?[0-9.]+\$/ || sqrt((got - want) ^ 2) > 0.051 + sqrt(want ^ 2) * percent / 100
	}"
}

list=$(perf-amdgpu list)
like "list describes events" "$(grep -x -A 1 '  tcc_hit' <<<"$list")" '\[L2 lookups that'
like "it has metrics in their groups" "$(sed -n '/^HBM:/,/^Instructions:/p' <<<"$list")" \
	'HBM_Read_Bytes[[:space:]]+\[Data that'
unlike "it has nothing of other chips" "$list" 'gl2c_|tcc_ea0_|FLOP_FP8'

for gpu in "${gpus[@]}"; do
	start_feeder "$gpu"
done

random_load 0 32 TCC:17 TCC:19
measure -M L2CacheHit
check L2CacheHit '100 * TCC:17 / (TCC:17 + TCC:19)'
measure -r 2 -M L2_Requests
check L2_Requests 'TCC:17 + TCC:19'

random_load 0 32 TCC:26 TCC:27 TCC:38 TCC:39
measure -M HBM
reads='(64 * TCC:38 - 32 * TCC:39)' writes='32 * (TCC:26 + TCC:27)'
nanoseconds=$(awk -F'|' '$3 == "duration_time" { print $1 }' stat.csv)
check HBM_Read_Bytes "$reads"
check HBM_Write_Bytes "$writes"
check HBM_Bytes "$reads + $writes"
check HBM_Read_Bandwidth "$reads / $nanoseconds"
check HBM_Write_Bandwidth "$writes / $nanoseconds"
check HBM_Bandwidth "($reads + $writes) / $nanoseconds"

# The two metrics whose names differ only in case, in AMD's files.
echo 'feed 0 SQ:121=30 SQ:126=50' >load
measure -M LdsConflictsPerAccess
check LdsConflictsPerAccess '30 / (50 - 30)'
measure -M LdsBankConflict
like "perf has one LDSBankConflict, the percentage" "$(grep -i 'LdsBankConflict' stat.csv)" \
	$'^[^\n]*\\|% +LDSBankConflict$'
is "a division by zero has no value" "$(metric LDSBankConflict)" ''

# The group's events take turns, and a ratio's take theirs together. With the same load
# on each GPU, it does not matter that one GPU's turns are longer than the other's.
for seconds in 3 10 30; do
	all=("${gpus[@]}") gpus=(0)
	random_load $seconds ${#all[@]} CPF:{20,23,24,25,26,27,28} CPC:{13,24,25,26,27,28,29,30,31,33} \
		GRBM:2
	gpus=("${all[@]}")
	[ ${#gpus[@]} = 1 ] || sed -i '1 { p; s/feed 0/feed 1/ }' load
	measure -M CommandProcessor
	grep -qE '^(<not counted>|0)\|' stat.csv || break
done
while read -r name formula; do
	check "$name" "100 * $formula" 0.01
done <<-EOF
	CPF_Util CPF:23 / (CPF:23 + CPF:24)
	CPF_Stall CPF:25 / CPF:23
	CPF_L2Cache_Intf_Util CPF:26 / (CPF:26 + CPF:27)
	CPF_L2Cache_Intf_Stall CPF:28 / CPF:26
	CPF_UTCL1_Stall_Rate CPF:20 / CPF:23
	CPC_Util CPC:25 / (CPC:25 + CPC:26)
	CPC_Stall_Rate CPC:27 / CPC:25
	CPC_Packet_Decoding_Util CPC:13 / CPC:25
	CPC_SPI_Intf_Util CPC:33 / CPC:25
	CPC_L2Cache_Intf_Util CPC:28 / (CPC:28 + CPC:29)
	CPC_UTCL1_Stall_Rate CPC:24 / CPC:25
	CPC_UTCL2_Intf_Util CPC:30 / (CPC:30 + CPC:31)
EOF

# Its cycle counts are estimates in that run, and exact when they fit the counters.
random_load 0 1 CPF:{20,23} CPC:{25,27} GRBM:2
measure -M CPF_UTCL1_Stall,CPF_Busy,CPC_Busy_Cycles,CPC_Stall_Cycles,GPU_Busy_Cycles
check CPF_UTCL1_Stall CPF:20
check CPF_Busy CPF:23
check CPC_Busy_Cycles CPC:25
check CPC_Stall_Cycles CPC:27
check GPU_Busy_Cycles GRBM:2

stop_feeders
finish
