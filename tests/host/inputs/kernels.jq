# SPDX-License-Identifier: GPL-2.0-only OR MIT
#
# Makes up the lines of a recorded run on MI200, from a list of kernels. Each has a name, and:
#   us      the time of a call, in microseconds
#   gbs     its traffic with memory, in GB/s; L2 has twice as much, and L1 four times
#   gflops  its arithmetic, in the precision "of" (F16, F32 or F64)
#   busy    the percentage of the time in which its vector units work
# It may have "gpu", "calls", "others", "region", "scratch", and "counted": how many of its calls
# have counts.

def counts:
	(.us * 1000) as $ns | ($ns * 1.7) as $cycles | (.gbs * $ns / 64) as $lines |
	([("ADD", "MUL", "TRANS", "FMA") + "_" + ("F16", "F32", "F64"),
	  "MFMA_MOPS_" + ("F16", "BF16", "F32", "F64") | {("SQ_INSTS_VALU_" + .): 0}] | add) + {
		("SQ_INSTS_VALU_FMA_" + (.of // "F32")): (.gflops * $ns / 128),
		GRBM_GUI_ACTIVE: $cycles, GRBM_COUNT: $cycles,
		SQ_ACTIVE_INST_VALU: (.busy / 100 * $cycles * 104),
		SQ_THREAD_CYCLES_VALU: (.busy / 100 * $cycles * 104 * 64),
		SQ_WAVE_CYCLES: ($cycles * 104 * 6), SQ_WAIT_ANY: ($cycles * 104 * 5),
		SQ_INST_CYCLES_SALU: 0, SQ_VALU_MFMA_BUSY_CYCLES: 0,
		SQ_LDS_IDX_ACTIVE: 0, SQ_LDS_BANK_CONFLICT: 0,
		TCP_TOTAL_CACHE_ACCESSES: (4 * $lines), TA_TOTAL_WAVEFRONTS: $lines,
		TCP_TCC_READ_REQ: (2 * $lines), TCP_TCC_WRITE_REQ: 0,
		TCP_TCC_ATOMIC_WITH_RET_REQ: 0, TCP_TCC_ATOMIC_WITHOUT_RET_REQ: 0,
		TCC_HIT: $lines, TCC_MISS: $lines,
		TCC_EA_RDREQ: (0.75 * $lines), TCC_EA_RDREQ_32B: 0,
		TCC_EA_WRREQ: (0.25 * $lines), TCC_EA_WRREQ_64B: (0.25 * $lines)
	};

def present: with_entries(select(.value != null));

(.[0] | counts | keys) as $names |
{format: "amdgpu-perf-run", version: 1, command: "./app <in", host: "node<7>",
 date: "2027-01-04T09:30:12+01:00", notes: [], recorded: true},
(map(.gpu // 0) | unique[] |
	{type: "gpu", gpu: ., blocks: {}, asked: [], columns: [$names[] | {name: ., group: 0}],
	 properties: {gpu_arch: "gfx90a", cu_per_gpu: "104", se_per_gpu: "8", max_sclk: "1700",
		      max_mclk: "1600", total_l2_chan: "32"}}),
(to_entries[] | {type: "kernel", id: (.key + 1), name: .value.name, vgprs: 32, accum_vgprs: 0,
		 sgprs: 16, wave_size: 64}),
([to_entries[] | .value + {id: (.key + 1), call: range(.value.calls // 1)}] | sort_by(.call) |
 foreach .[] as $kernel ({serial: 0, end_ns: 0};
	{serial: (.serial + 1), start_ns: (.end_ns + 1000),
	 end_ns: (.end_ns + 1000 + $kernel.us * 1000 | round)};
	. + ($kernel | counts as $counts |
	     {type: "dispatch", gpu: (.gpu // 0), kernel: .id, pid: 70, tid: 70, queue: 1,
	      command: "app", grid: [1048576, 1, 1], workgroup: [256, 1, 1], lds: 0,
	      scratch: (.scratch // 0), others, region,
	      counts: [select(.call < (.counted // infinite)) | $names | to_entries[] |
		       [.key, ($counts[.value] | round)]]} | present) + {index: (.serial - 1)})),
{type: "end"}
