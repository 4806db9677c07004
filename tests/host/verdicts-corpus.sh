#!/bin/bash
# SPDX-License-Identifier: GPL-2.0-only OR MIT
# The roofline, the verdicts and the ranking, on counts from real GPUs.
# shellcheck source=tests/lib/tap.sh
. "$(dirname "$0")/../lib/tap.sh"

tool=build/bin/amdgpu-perf
workloads=../shared/corpus/workloads
mixbench=$workloads/oracle-mixbench-mi200
[ -d $workloads ] || skip_all "there is no $workloads"
tmp=$(mktemp -d)
trap 'rm -rf "$tmp"' EXIT

# kernels WORKLOAD [OPTION...]: an object for each kernel, with its totals and its verdict.
kernels() {
	$tool report --from "$1" --by kernel -i roofline -i verdicts --json "${@:2}" |
		jq -s 'map(select(.column == "Total")) | group_by(.kernel) |
			map({kernel: .[0].kernel} + (map({key: .name, value}) | from_entries))'
}

# rows FILE: a CSV file whose only quoted field is the kernel, as objects.
rows() {
	jq -Rs 'split("\n") | map(select(. != "") | split("\"") |
		if length > 1 then .[1] |= gsub(","; "\t") else . end | add | split(",")) |
		.[0] as $keys | .[1:] | map([$keys, .] | transpose |
			map({key: .[0], value: (.[1] | tonumber? // gsub("\t"; ","))}) | from_entries |
			.KernelName |= sub("( \\[clone )?\\.kd\\]?$"; ""))' "$1"
}

kernels $mixbench -M FLOP_Total >"$tmp/kernels"

for type in float 'HIP_vector_type<float, 2u>' double __half2 int; do
	jq --arg type "$type" 'map(select(.kernel | startswith("void benchmark_func<\($type), 256")) |
		.steps = (.kernel | capture("8u, (?<n>[0-9]+)u").n | tonumber)) | sort_by(.steps)' \
		"$tmp/kernels" >"$tmp/sweep"
	is "$type: 33 kernels go from the memory roof to the compute roof" \
		"$(jq length "$tmp/sweep") $(jq -r '.[].Roof' "$tmp/sweep" | uniq | xargs)" '33 memory compute'
	is "$type: and so do their verdicts" "$(jq -r '.[].Verdict' "$tmp/sweep" | uniq | xargs)" \
		'memory-bandwidth vector'
	is "$type: each is near its roof, and none above it" \
		"$(jq 'all(.Pct_of_Roof | . > 65 and . <= 100)' "$tmp/sweep")" true
done
is "no kernel is above the roof of any level or precision" "$(jq '[.[] | to_entries[] |
	select(.key | endswith("Pct_of_Roof")).value] | length > 1000 and max <= 100' "$tmp/kernels")" true
is "the integer kernels have no FLOP" "$(jq 'all(.FLOPS_Total == 0)' "$tmp/sweep")" true

$tool report --from $mixbench --json >"$tmp/default"
is "the ranking is Omniperf's top table" \
	"$(jq -cs 'map(select(.name == "Verdict"))[:10] |
		map([.kernel, .calls, .duration, (.share * 1e6 | round)])' "$tmp/default")" \
	"$(rows $mixbench/prev_analysis/1.csv |
		jq -c 'map([.KernelName, .Count, .["Sum(ns)"] + 0, (.Pct * 1e6 | round)])')"

# Omniperf's formulas for the roofline, on its own file.
rows $mixbench/pmc_perf.csv | jq 'map(. as $r | {kernel: .KernelName, ns: (.EndNs - .BeginNs),
	flop: (([("F16", "F32", "F64") as $p | 64 * ($r["SQ_INSTS_VALU_ADD_\($p)"] +
		$r["SQ_INSTS_VALU_MUL_\($p)"] + 2 * $r["SQ_INSTS_VALU_FMA_\($p)"] +
		$r["SQ_INSTS_VALU_TRANS_\($p)"])] | add) +
		([("F16", "BF16", "F32", "F64") as $p | 512 * $r["SQ_INSTS_VALU_MFMA_MOPS_\($p)"]] | add)),
	hbm: (32 * .TCC_EA_RDREQ_32B_sum + 64 * (.TCC_EA_RDREQ_sum - .TCC_EA_RDREQ_32B_sum) +
		64 * .TCC_EA_WRREQ_64B_sum + 32 * (.TCC_EA_WRREQ_sum - .TCC_EA_WRREQ_64B_sum)),
	l2: (64 * (.TCP_TCC_READ_REQ_sum + .TCP_TCC_WRITE_REQ_sum + .TCP_TCC_ATOMIC_WITH_RET_REQ_sum +
		.TCP_TCC_ATOMIC_WITHOUT_RET_REQ_sum)),
	l1: (64 * .TCP_TOTAL_CACHE_ACCESSES_sum)})' >"$tmp/theirs"
is "FLOP and intensities of all kernels are Omniperf's" "$(jq --slurpfile ours "$tmp/kernels" '
	def same(a; b): (a - b | fabs) <= 1e-9 * b;
	INDEX($ours[0][]; .kernel) as $by | map($by[.kernel] as $k | select($k.FLOP_Total == .flop and
		same($k.FLOPS_Total; .flop / .ns) and same($k.ArithmeticIntensity; .flop / .hbm) and
		same($k.L2_Intensity; .flop / .l2) and same($k.L1_Intensity; .flop / .l1))) | length
	' "$tmp/theirs")" 167

cell() {
	jq "select(.name == \"$1\" and .column == \"$2\").value" "$tmp/default"
}
near "the total rate of reads is bytes over kernel time" "$(cell HBM_Read_Bandwidth Total)" 724.5 0.01
near "while Avg stays Omniperf's mean" "$(cell HBM_Read_Bandwidth Avg)" 1159.4 0.01
near "the total hit rate is a ratio of sums" "$(cell L2CacheHit Total)" 5.98 0.1
like "the summary tells the reads from all traffic" "$($tool report --from $mixbench)" \
	'memory 730.7 GB/s \(724.5 read\)'
like "the heat map has no second hit rate for all of L2" "$($tool report --from $mixbench --html -)" \
	"<td class='n'>5.97</td><td class='n'></td><td class='n'>6.06</td>"
ok "the default report fits 70 lines" test "$($tool report --from $mixbench | wc -l)" -le 70

# The dump of MI300X has rounded its timestamps away.
for expected in 'MI100 memory short' 'MI200 memory short' 'MI300X_A1 memory null'; do
	is "vcopy on $expected" \
		"$(kernels "$workloads/vcopy-${expected%% *}" | jq -r '.[] | "\(.Roof) \(.Verdict)"')" "${expected#* }"
done
like "MI300X's is still placed" "$($tool report --from $workloads/vcopy-MI300X_A1 | tr -s ' \n' ' ')" \
	'vecCopy No verdict: its timestamps give no duration. By its counts it is under the memory roof'
finish
