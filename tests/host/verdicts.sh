#!/bin/bash
# SPDX-License-Identifier: GPL-2.0-only OR MIT
# The rules, the roofline and the ranking, on dumps whose counts are worked out here.
# shellcheck source=tests/lib/tap.sh
. "$(dirname "$0")/../lib/tap.sh"

tool=$PWD/build/bin/amdgpu-perf
rules=$PWD/events/rules.xml
inputs=$PWD/tests/host/inputs
tmp=$(mktemp -d)
trap 'rm -rf "$tmp"' EXIT
cd "$tmp" || exit
unset COLUMNS

# The GPU has 100 compute units and 32 L2 channels at 1 GHz. So its peaks are 1024 GB/s for
# memory, 2048 for L2, 6400 for L1, 12800 GFLOP/s for vectors and 102400 for FP16 matrices.
# dump FOLDER: reads a line for each dispatch, NAME[|KEY=VALUE]..., which changes a quiet kernel.
# Most keys are percentages. The events in "blank" have no value, and those in $WITHOUT no column.
dump() {
	mkdir -p "$1"
	printf '%s\n' gpu_arch,cu_per_gpu,se_per_gpu,total_l2_chan,max_sclk,max_mclk,num_hbm_channels \
		gfx90a,100,8,32,1000,1000,32 >"$1/sysinfo.csv"
	awk -F '|' -v without="${WITHOUT:-^$}" '
	function put(name, value) {
		if (name ~ without)
			return
		head = head "," name
		row = row "," (name ~ v["blank"] ? "" : sprintf("%.0f", value))
	}
	function set(text,   pair) {
		split(text, pair, "=")
		v[pair[1]] = pair[2]
	}
	{
		n = split("us=1000 hbm=10 valu=20 mfma=0 salu=5 l2=10 l1=10 lds=0 conflicts=0 occ=80 " \
			"wait=30 lanes=100 lookups=4 skew=1 grid=1048576 wg=256 vgprs=32 ldsize=0 " \
			"scratch=0 fp32=0 fp64=0 mfma16=0 blank=^$", pairs, " ")
		for (i = 1; i <= n; i++)
			set(pairs[i])
		for (i = 2; i <= NF; i++)
			set($i)
		t = v["us"] * 1000
		head = "Dispatch_ID,Kernel_Name"
		row = NR - 1 ",\"" $1 "\""
		put("Start_Timestamp", now + 1)
		put("End_Timestamp", (now += t) + 1)
		put("Grid_Size", v["grid"])
		put("Workgroup_Size", v["wg"])
		put("Arch_VGPR", v["vgprs"])
		put("LDS_Per_Workgroup", v["ldsize"])
		put("Scratch_Per_Workitem", v["scratch"])
		put("GRBM_GUI_ACTIVE", t)
		put("SQ_ACTIVE_INST_VALU", v["valu"] * t)
		put("SQ_THREAD_CYCLES_VALU", v["valu"] * t * 0.64 * v["lanes"])
		put("SQ_VALU_MFMA_BUSY_CYCLES", v["mfma"] * t * 4)
		put("SQ_INST_CYCLES_SALU", v["salu"] * t)
		put("SQ_LDS_IDX_ACTIVE", v["lds"] * t)
		put("SQ_LDS_BANK_CONFLICT", v["conflicts"] * t)
		put("SQ_WAVE_CYCLES", v["occ"] * t * 8)
		put("SQ_WAIT_ANY", v["occ"] * t * 0.08 * v["wait"])
		put("TCC_EA_RDREQ_sum", v["hbm"] * t * 0.16)
		put("TCP_TCC_READ_REQ_sum", v["l2"] * t * 0.32)
		put("TCP_TOTAL_CACHE_ACCESSES_sum", v["l1"] * t)
		put("TA_TOTAL_WAVEFRONTS_sum", v["l1"] * t / v["lookups"])
		for (i = 0; i < 32; i++)
			put("TCC_REQ[" i "]", i ? t * (32 - v["skew"]) / 31 : t * v["skew"])
		put("SQ_INSTS_VALU_FMA_F32", v["fp32"] * t)
		put("SQ_INSTS_VALU_ADD_F64", v["fp64"] * t * 2)
		put("SQ_INSTS_VALU_MFMA_MOPS_F16", v["mfma16"] * t * 2)
		n = split("TCC_EA_RDREQ_32B TCC_EA_WRREQ TCC_EA_WRREQ_64B TCP_TCC_WRITE_REQ " \
			"TCP_TCC_ATOMIC_WITH_RET_REQ TCP_TCC_ATOMIC_WITHOUT_RET_REQ", zeros, " ")
		for (i = 1; i <= n; i++)
			put(zeros[i] "_sum", 0)
		n = split("ADD_F16 MUL_F16 FMA_F16 TRANS_F16 ADD_F32 MUL_F32 TRANS_F32 MUL_F64 FMA_F64 " \
			"TRANS_F64 MFMA_MOPS_BF16 MFMA_MOPS_F32 MFMA_MOPS_F64", zeros, " ")
		for (i = 1; i <= n; i++)
			put("SQ_INSTS_VALU_" zeros[i], 0)
		print (NR == 1 ? head "\n" : "") row
	}' >"$1/pmc_perf.csv"
}

# verdict FOLDER [FILTER [OPTION...]]
verdict() {
	"$tool" report --from "$1" --json "${@:3}" 2>/dev/null |
		jq -r "select(.name == \"Verdict\") | ${2:-.value}" | paste -sd ' '
}

# totals FOLDER NAME...: of "-i roofline", for each kernel.
totals() {
	"$tool" report --from "$1" -i roofline --by kernel --json 2>messages | jq -rs --args '
		map(select(.column == "Total")) as $all | $ARGS.positional[] as $name | $all[] |
		select(.name == $name) | .value | if type == "number" then . * 100 | round / 100 else . end
	' "${@:2}" | xargs
}

# Each rule: counts that make it fire, and counts just short of one of its thresholds.

cat >cases <<'END'
memory-bandwidth	hbm=61					hbm=59
vector			valu=61					valu=59
matrix			mfma=61					mfma=59
scalar			salu=61					salu=59
l2-bandwidth		l2=61					l2=59
l1-bandwidth		l1=61					l1=59
lds-bandwidth		lds=61					lds=59
short			us=29					us=31
few-workgroups		grid=18944				grid=19456
occupancy-registers	vgprs=128|occ=45			vgprs=96|occ=45		vgprs=128|occ=10
occupancy-lds		ldsize=16384|occ=45			ldsize=12288|occ=45	ldsize=16384|occ=10
occupancy-grid		grid=102400|occ=45			grid=128000|occ=45	grid=102400|occ=10
occupancy		occ=29					occ=31
latency			wait=51					wait=49
mixed			wait=49					wait=51
lds-conflicts		lds=20|conflicts=7			lds=20|conflicts=6	lds=6|conflicts=4
uncoalesced		lookups=33				lookups=31		lookups=64|l1=4
divergence		lanes=69				lanes=71		lanes=10|valu=9
partial-waves		wg=96					wg=104			wg=1|grid=1
spills			scratch=4				scratch=0
uneven-l2		skew=2.1				skew=1.9		skew=9|l2=1
END
while read -r _ fires quiet; do
	for counts in $fires $quiet; do
		echo "$counts|$counts"
	done
done <cases | sort -u | sed -E 's/^(.*)\|\1$/\1/' | awk '{ name = $0; gsub(/\|/, ",", name)
	print name "|" $0 }' | dump rules
"$tool" report --from rules --json | jq -r 'select(.name == "Verdict" or .name == "Finding") |
	"\(.value) \(.kernel)"' >fired
while read -r rule fires quiet; do
	ok "$rule fires with $fires" grep -qxF "$rule ${fires//|/,}" fired
	for counts in $quiet; do
		is "$rule does not with $counts" \
			"$(grep -cxF "$rule ${counts//|/,}" fired) $(grep -c -m1 " ${counts//|/,}$" fired)" '0 1'
	done
done <cases
is "every rule has a case" "$(cut -f1 cases | xargs)" \
	"$(sed -n 's/^<rule name="\([^"]*\)".*/\1/p' "$rules" | xargs)"

# Which rule wins

printf '%s\n' 'a|us=900|hbm=70|valu=90' 'b|us=800|hbm=90|valu=70' 'c|us=700|vgprs=256|ldsize=16384|occ=20' \
	'd|us=600|vgprs=128|ldsize=32768|occ=20' 'e|us=10|hbm=80' | dump rivals
is "the fullest unit and the tightest resource win, also in a short kernel" "$(verdict rivals)" \
	'vector memory-bandwidth occupancy-registers occupancy-lds memory-bandwidth'
# after_short_calls US: the verdict on 20 calls of 5 us and one more.
after_short_calls() {
	{ printf 'k|us=5|wait=90\n%.0s' {1..20} && echo "k|us=$1|wait=90"; } | dump lengths
	verdict lengths
}
is "short calls are blamed only if they take half of the time" \
	"$(after_short_calls 90) $(after_short_calls 400)" 'short latency'
echo 'k|hbm=75' | dump one
is "a verdict has its sentence" "$(verdict one .sentence)" \
	'Limited by memory bandwidth: it moves 768 GB/s, 75% of the peak.'
is "and its evidence" "$(verdict one '.evidence | tojson')" \
	'[{"name":"HBM_Pct_of_Roof","value":75,"unit":"%","above":60}]'
like "and its advice" "$(verdict one .advice)" '^Move fewer bytes'

# What was not counted, or cannot be trusted

echo 'k|wait=90' | WITHOUT=TCC_EA_WRREQ dump partial
is "latency is not blamed while a unit may be saturated" "$(verdict partial)" null
like "and the report says what to count" "$("$tool" report --from partial | xargs -0 | tr -s ' \n' ' ')" \
	'No verdict: HBM_Bytes was not counted.*Count HBM_Bytes'
echo 'k|valu=90' | WITHOUT=SQ_THREAD dump partial
is "a finding that was not checked names what it lacks" \
	"$(verdict partial '.value, (.unchecked[] | .rule, .count)')" 'vector divergence VALUUtilization'
like "also in the text" "$("$tool" report --from partial)" 'divergence. For that, count VALUUtilization'
rm one/sysinfo.csv
is "without a chip there is no verdict" "$(verdict one '.value, .advice')" 'null Name it with --chip.'
is "with one, the memory's usual clock stands in" "$(verdict one '.unchecked[0].rule' --chip gfx90a)" vector

# turns FIRST SECOND: ten calls each; the first kind has only TCC's counts, the second only SQ's.
turns() {
	for _ in {1..10}; do
		printf 'k|hbm=80|%s|blank=^SQ\nk|hbm=80|%s|blank=^TCC\n' "$1" "$2"
	done | dump turns
	verdict turns '.value, .coverage'
}
is "sets that took turns on equal calls give a verdict" "$(turns us=1000 us=1020)" 'memory-bandwidth 0.5'
like "whose figures are said to be estimates" "$("$tool" report --from turns | tr '\n' ' ')" \
	'are estimates, with a coverage of 50%'
is "on calls that differ they give none" "$(turns us=1000 us=100)" 'null 0'
like "their figures are marked, and left out of the summary" "$("$tool" report --from turns)" \
	$'1 kernel in 11.0 ms\n.* [?]145% .*A figure with'
like "on the page too" "$("$tool" report --from turns --html -)" 'in doubt: the calls differ too much'
like "and that is said" "$(verdict turns '.sentence, .advice')" 'calls differ too much.*--replay'

# recorded FILTER: a run of "record" with one kernel at 75% of the memory's peak, through jq.
recorded() {
	jq -c "$1" >recorded <<-'END'
		{"format":"amdgpu-perf-run","version":1,"recorded":true}
		{"type":"gpu","gpu":0,"blocks":{},"asked":[{"name":"TCC_EA_RDREQ"}],
		 "properties":{"gpu_arch":"gfx90a","cu_per_gpu":"100","se_per_gpu":"8","hbm_bw":"1024"},
		 "columns":[{"name":"TCC_EA_RDREQ","group":0},{"name":"TCC_EA_RDREQ_32B","group":0},
			{"name":"TCC_EA_WRREQ","group":0},{"name":"TCC_EA_WRREQ_64B","group":0}]}
		{"type":"kernel","id":1,"name":"k","vgprs":8,"accum_vgprs":0,"sgprs":16,"wave_size":64}
		{"type":"dispatch","gpu":0,"serial":1,"kernel":1,"index":0,"pid":7,"tid":7,"queue":1,
		 "command":"app","grid":[1048576,1,1],"workgroup":[256,1,1],"lds":0,"scratch":0,
		 "start_ns":1000000,"end_ns":2000000,"counts":[[0,12000000],[1,0],[2,0],[3,0]]}
		{"type":"end"}
	END
	verdict recorded '.value // .sentence'
}
dispatch='if .type == "dispatch" then'
is "a recorded run has verdicts" "$(recorded .)" memory-bandwidth
like "and shows what it was asked for, and no more" "$("$tool" report --from recorded)" \
	'Limited by.*TCC_EA_RDREQ( +12000000){4}[^_]*$'
is "but none from a count in doubt" "$(recorded "$dispatch .counts[0] += [\"why\"] else . end")" \
	'No verdict: its counts are in doubt: why.'
like "whose figure is marked" "$("$tool" report --from recorded)" '\?75%.*A figure with \?'
is "nor beside another process" "$(recorded "$dispatch .others = \"pid 9\" else . end")" \
	'No verdict: its counts may hold the work of pid 9.'
is "nor if a set had no turn" "$(recorded "$dispatch .counts |= .[:3] else . end")" \
	'No verdict: it ran too seldom for every set of events to get a turn.'
printf '%s\n' Index,BeginNs,EndNs,TCC_EA_RDREQ,TCC_EA_RDREQ_32B,TCC_EA_WRREQ,TCC_EA_WRREQ_64B,marks \
	'0,1,1000001,30000000,0,0,0,TCC_EA_RDREQ: missed: pid 5' >marked.csv
is "nor if a queue was missed" "$(verdict marked.csv .sentence --chip gfx90a)" \
	'No verdict: its counts lack the work of pid 5.'

# The roofline

printf '%s\n' 'stream|us=5000|hbm=50|fp32=10' 'dense|us=4000|hbm=5|fp32=30|fp64=40|valu=75' \
	'gemm|us=3000|hbm=20|mfma16=80|fp32=10|lds=30|conflicts=10' 'integer|us=2000|hbm=5|valu=90' | dump roof
is "FLOPS_Total" "$(totals roof FLOPS_Total)" '1280 8960 83200 0'
is "ArithmeticIntensity" "$(totals roof ArithmeticIntensity)" '2.5 175 406.25 0'
is "Roof; integer work is not idle" "$(totals roof Roof)" 'memory compute compute compute'
is "Pct_of_Roof; precisions of one unit add up" "$(totals roof Pct_of_Roof)" '50 70 80 90'
printf '%s\n' 'few|us=900|hbm=10|valu=90|fp32=4' 'more|us=800|hbm=10|valu=90|fp32=5' | dump stray
is "integer work with a few FLOP is not idle either" "$(totals stray Roof Pct_of_Roof)" \
	'compute memory 90 10'
is "the other levels" "$(totals roof L2_Intensity L1_Pct_of_Roof LDS_Pct_of_Roof)" \
	'6.25 43.75 406.25 0 10 10 10 10 0 0 20 0'
is "each precision" "$(totals roof Vector_FP64_Pct_of_Roof FLOPS_Matrix_FP16)" '0 40 0 0 0 0 81920 0'
like "the roofs are the chip's" "$("$tool" report --from roof -i roofline)" \
	"Roof +mixed +memory +compute.*roofs: the chip's peaks at this GPU's highest clocks"
like "unless one is given" "$("$tool" report --from roof -i roofline --set HBMBw_empirical_peak=640)" \
	'of 640 GB/s.*Roofs_From +--set.*roofs: --set; for L2'

# measured LINE...: the first kernel's roof and share with this roofline.csv.
measured() {
	printf '%s\n' "$@" >roof/roofline.csv
	totals roof Roof Pct_of_Roof Roofs_From | cut -d ' ' -f 1,5,9
}
header=device,HBMBw,HBMBwLow,hbmBwHigh,FP32Flops,FP32FlopsLow
is "roofline.csv gives the roofs" "$(measured $header 0,640,1,9999,12000,1)" 'memory 80 roofline.csv'
like "and the chip the rest" "$("$tool" report --from roof/pmc_perf.csv -i roofline)" \
	"roofs: roofline.csv, device 0; for L2, L1, LDS, vector FP16, vector FP64, .*: the chip's"
is "verdicts use them too" "$(verdict roof | cut -d ' ' -f 1)" memory-bandwidth
is "a low ceiling changes the roof" "$(measured $header 0,1024,1,1,1600,1)" 'compute 80 roofline.csv'
is "a GPU takes its own row" "$(measured $header 1,1,1,1,1,1 0,640,1,1,12000,1)" 'memory 80 roofline.csv'
is "or the first with peaks" "$(measured $header 0,0,0,0,0,0 3,640,1,1,N/A,1)" 'memory 80 roofline.csv'
is "as a spreadsheet saves it" "$(measured $'\xef\xbb\xbfDevice;"HBMBw" ;FP32Flops\r' '' $'0;640,0;1,2E+4\r')" \
	'memory 80 roofline.csv'
measured $header 0,1024,1,1,25000,1 >/dev/null
like "a ceiling that takes packed arithmetic is marked" "$("$tool" report --from roof -i roofline)" \
	'Vector_FP32_Pct_of_Roof.*of 25000 GFLOP/s; 50 at most'
while IFS='|' read -r cause first second; do
	is "a roofline.csv that is left out: $cause" \
		"$(measured "$first" "$second") $(grep -c "roofline.csv.*$cause.*stand in" messages)" \
		'memory 50 chip 1'
done <<'END'
not a number|device,HBMBw|0,fast
below 0|device,HBMBw|0,-5
no peak above 0|device,HBMBw|
fields, but the header|device,HBMBw,L2Bw|0,5
stands twice|device,HBMBw,hbmbw|0,5,6
no CSV header|a,b|1,2
END

# A whole run that was busy for one second of four.
jq -c 'if .type == "total" then .end_ns = 4e9 | .counts = ({GRBM_COUNT_max: 4e9, GRBM_GUI_ACTIVE_max: 1e9,
	TCC_EA_RDREQ: 8e9, TCC_EA_RDREQ_32B: 0, TCC_EA_WRREQ: 0, TCC_EA_WRREQ_64B: 0, SQ_ACTIVE_INST_VALU: 1e9} |
	to_entries | map({name: .key, value, group: 0, coverage: 1}))
	elif .type == "gpu" then .properties.hbm_bw = "1024" else select(.type != "interval") end' \
	"$inputs/run.jsonl" >whole
is "idle time lowers only the rates that say so" "$("$tool" report --from whole -i roofline --json 2>/dev/null |
	jq -r 'select(.name | test("^(HBM_.*Bandwidth|Roof|Pct_of_Roof)$")) | "\(.name)=\(.value)"' | xargs)" \
	'Roof=memory Pct_of_Roof=50 HBM_Bandwidth=128 HBM_Busy_Bandwidth=512'

# The ranking

printf '%s\n' 'small|us=100|hbm=10' 'large|us=600|hbm=90' 'small|us=300|hbm=50' | dump ranks
is "kernels are ranked by time" "$(verdict ranks '.rank, .kernel, .calls, .duration, .share')" \
	'1 large 1 600000 60 2 small 2 400000 40'
like "the summary is bytes over time" "$("$tool" report --from ranks)" '2 kernels in 1.00 ms; memory 716.8 GB/s'
is "so is Total, while Avg stays the mean" "$("$tool" report --from ranks --json |
	jq 'select(.name == "HBM_Bandwidth" and (.column == "Avg" or .column == "Total")) | .value * 10 | round' |
	xargs)" '5120 7168'
like "a metric that is named has it too" "$("$tool" report --from ranks -M HBM_Bandwidth)" \
	'Total.*HBM_Bandwidth +512.00 .* 716.80 '
like "and the page draws its bar there" "$("$tool" report --from ranks -i roofline --html -)" \
	">HBM_Pct_of_Roof</th>(<td class='n'>[0-9]+</td>){3}<td class='n bar' style='--p:70%'>"
unlike "exact figures are not called estimates" "$("$tool" report --from ranks)" estimates
unlike "raw counts are left out" "$("$tool" report --from ranks)" SQ_WAIT_ANY
like "until they are asked for" "$("$tool" report --from ranks --all)" 'Limited by.*Speed of light.*SQ_WAIT_ANY'
like "a small dump's are shown" "$("$tool" report --from "$inputs/rocprofv3")" 'Events and metrics'

for i in {1..500}; do
	echo "void at::native::(anonymous namespace)::elementwise_kernel<128, $i, at::native::gpu_kernel_impl<at::native::BinaryFunctor<float, at::native::MulFunctor<float> > >(at::TensorIteratorBase&)::{lambda(int)#1}>(int, at::native::Array<char*, 3>)|us=$((100 + i))|hbm=$((i % 100))"
done | dump many
for width in 80 120; do
	COLUMNS=$width "$tool" report --from many >text
	ok "500 kernels fit 70 lines of $width columns" test "$(wc -l <text)" -le 70 -a "$(wc -L <text)" -le $width
done
like "names lose what does not tell them apart" "$(<text)" ' elementwise_kernel<128, 500, gpu_kernel_impl<\.\.\.>'
like "the rest are summed up" "$(<text)" '490 more kernels, with 96.6% of the time: '
is "--all ranks them all" "$("$tool" report --from many --all | grep -c 'elementwise_kernel<')" 500
printf '%s\n' 'void a::f<int>(int)|us=90' 'void a::f<int>(float)|us=80' $'void b::g(int)\e[2J|us=70' | dump twins
like "but keep what does" "$("$tool" report --from twins)" 'a::f<int>\(int\).*a::f<int>\(float\)'
unlike "and do not steer the terminal" "$("$tool" report --from twins)" $'\e'

# What record counts by default. MI200 needs 24 SQ events, and each set has 7 counters beside SQ_WAVES.

sets() {
	"$tool" stat --dry-run --chip "$1" --replay -i verdicts -i roofline |
		sed -n 's/.*in run *\([0-9]*\):.*/\1/p' | sort -n | tail -n 1
}
is "the default needs few sets" "$(for chip in gfx908 gfx90a gfx942 gfx950 gfx1100; do sets $chip; done | xargs)" \
	'2 4 4 4 2'
finish
