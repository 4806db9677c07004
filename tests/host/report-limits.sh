#!/bin/bash
# SPDX-License-Identifier: GPL-2.0-only OR MIT
# Input past each limit of Documentation/admin-guide/inputs.rst, and large dumps within them.
# shellcheck source=tests/lib/tap.sh
. "$(dirname "$0")/../lib/tap.sh"

tmp=$(mktemp -d)
trap 'rm -rf "$tmp"' EXIT

# Address space, which is more than the memory in use, and CPU seconds, which load does not add to.
report() {
	(ulimit -v 195000 -t 120 && build/bin/amdgpu-perf report "$@")
}

# repeat COUNT TEXT: each & in TEXT is the number of the copy.
repeat() {
	seq "$1" | sed "s|.*|$2|"
}

# input MESSAGE, dump MESSAGE: $tmp/file is refused.
input() {
	refuses "$1" "^amdgpu-perf: $tmp/file(:[0-9]+)?: .*$1" \
		report -i "$tmp/file" --from tests/host/inputs/dump
}

dump() {
	refuses "$1" "^amdgpu-perf: $tmp/file(:[0-9]+)?: .*$1" report --from "$tmp/file"
}

# table: a panel whose rows are those of standard input.
table() {
	printf '%s\n' 'Panel Config:' '  data source:' '  - metric_table:' '      id: 1' \
		'      header: {metric: Metric, value: V}' '      metric:'
	sed 's/^/        /'
}

repeat 700000 'pmc: A' >"$tmp/file" && input 'larger than the limit of 4096 KiB'
repeat 100001 'pmc: A' >"$tmp/file" && input 'more than 100000 names'
{ printf 'jobs: ' && repeat 100000 '[' | tr -d '\n'; } >"$tmp/file" && input 'nested more than 64 deep'
{
	echo 'jobs: &0 [a, a]'
	for i in {1..40}; do echo "k$i: &$i [*$((i - 1)), *$((i - 1))]"; done
} >"$tmp/file" && input 'more than 1000000 YAML nodes'
echo "r: {value: $(repeat 33000 '1+' | tr -d '\n')1}" | table >"$tmp/file" &&
	input 'longer than 65536 bytes'
echo "r: {value: $(repeat 201 '-' | tr -d '\n')1}" | table >"$tmp/file" && input 'nested more than 200'
repeat 50001 '&: {value: 1}' | table >"$tmp/file" && input 'more than 100000 cells'
{ repeat 129 '&@: {value: 1}' && echo 'placeholder_range: {"@": 1024}'; } | table >"$tmp/file" &&
	input 'more than 256 cells of templates'
like "a template repeats 1024 times at most" "$(report --from tests/host/inputs/dump \
	-i <(printf '%s\n' 'x: {value: 1}' 'placeholder_range: {x: 1025}' | table))" 'not 0 to 1024'

{ printf Index && repeat 65536 ',SQ_&' | tr -d '\n'; } >"$tmp/file" && dump '65536 columns'
{ echo Index,SQ_WAVES && head -c 5000000 /dev/zero | tr '\0' 1; } >"$tmp/file" &&
	dump 'a line of more than 4096 KiB'
{ echo Index,GPU_ID && repeat 257 '&,&'; } >"$tmp/file" && dump 'more than 256 GPUs'
{ repeat 20 Title && echo Index,SQ_WAVES; } >"$tmp/file" && dump 'found no CSV header'
{ echo Dispatch_Id,Counter_Name,Counter_Value && repeat 40000 '&,SQ_&,1'; } >"$tmp/file" &&
	dump '10\^9 cells'

# large NAME ROWS HEADER ROW: 100 MB under test-all, and else a tenth of that.
large() {
	local rows=$2

	[ -n "${TEST_ALL:-}" ] || rows=$((rows / 10))
	{ echo "$3" && repeat "$rows" "$4"; } >"$tmp/file"
	like "$(($(stat -c %s "$tmp/file") / 1000000)) MB of $1" \
		"$(report -i tests/host/inputs/requests/panel-1.yaml -M L2CacheHit --chip gfx90a \
			--from "$tmp/file" --html - 2>&1)" " $rows dispatches.*</html>"
}

common=Index,KernelName,TCC_HIT_sum,TCC_MISS_sum,BeginNs,EndNs
large "1000 columns" 26000 "$common$(repeat 1000 ',SQ_&' | tr -d '\n')" \
	"&,kernel,3,1,1&000,1&500$(repeat 1000 ',&' | tr -d '\n')"
large "few columns" 1600000 $common '&,kernel,&,7,1800000000&000,1800000000&500'
large "kernels that all differ" 800000 $common \
	'&,"void kernel<float, &>(float const*, float*, unsigned long)",&,7,1800000000&000,1800000000&500'
like "whose page ranks the first" "$(report --chip gfx90a -M L2CacheHit --from "$tmp/file" --html - |
	grep 'has room')" 'the first 2000 kernels'
like "the first of which are ranked" "$(report --chip gfx90a --from "$tmp/file" | tr '\n' ' ')" \
	'more kernels, with 100.0% of the time: not judged [0-9]+ .*short launches 1990'
large "rocprofv3's long form" 1400000 \
	Dispatch_Id,Kernel_Name,Counter_Name,Counter_Value,Start_Timestamp,End_Timestamp \
	'&,kernel,TCC_HIT_sum,&.000000,18000000&000,18000000&500'
finish
