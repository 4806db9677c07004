#!/bin/bash
# SPDX-License-Identifier: GPL-2.0-only OR MIT
#
# record counts each dispatch of a HIP program exactly: on two streams, in a graph and on two
# GPUs, each under its ROCTx ranges. Under test-all, so it does for two processes and for OpenCL.
#
# machines: record
# machines-all: record-mi300x
# machines-all: in-tree
# options: --hip
# timeout: 900

# shellcheck source=tests/tool/record.sh
. "$(dirname "$0")/../tool/record.sh"

hip=(env LD_LIBRARY_PATH=/opt/hip/lib OCL_ICD_VENDORS=libamdocl64.so)

# totals NAME LABEL: the misses under each such label, as report --by has them.
totals() {
	amdgpu-perf report --from "$1" --by "$2" -e TCC_MISS --json | jq -rs --arg label "$2" '
		map(select(.name == "TCC_MISS" and .column == "Total" and (.unattributed | not)))
		| group_by(.[$label])[]
		| "\(.[0][$label]) \(map(.value) | add)"'
}

record one -e "$L2_EVENTS" -- "${hip[@]}" /opt/hip/launches "$RANDOM" 3 2
# Rounds, repeats, GPUs and kernels; and the timed one.
all_exact "two streams, a graph and two GPUs are exact, each in its region" one $((3 * 2 * 2 * 4 + 1))
like "a cooperative launch ends" "$(<one.out)" '# cooperative done'
is "a template kernel has its name, its LDS and its registers" "$(jq -r '
	select(.type == "kernel" and (.name | test("transpose")))
	| "\(.name) \(.static_lds) \(.wave_size) \(.vgprs > 0 and .sgprs > 0)"' one/run.jsonl | sort -u)" \
	'void transpose<float, 16>(float const*, float*) 1024 64 true'

# Both are from the kernel's own timestamps. The hold around it is many times as long.
near "the program's events time its kernel as the row does" "$(sed -n 's/^# timed //p' one.out)" \
	"$(jq -s 'map(select(.type == "dispatch" and .region == null)) | max_by(.index)
		| .end_ns - .start_ns' one/run.jsonl)" 10

is "report --by region sums each range" "$(totals one region | grep round | sort)" "$(awk '
	/^[0-9].* round/ { waves = $5; $1 = $2 = $3 = $4 = $5 = ""; sub(/^ */, ""); sum[$0] += 12 * waves }
	END { for (region in sum) print region, sum[region] }' one.out | sort)"

[ "$TEST_ALL" ] || finish

# They share a GPU. The pauses keep their rounds apart from the cooperative launches, which are not
# held, and from the making of queues, which can stall an emulated GPU for seconds.
start_record two -e "$L2_EVENTS" -- "${hip[@]}" HIP_VISIBLE_DEVICES=0 sh -c "
	exec 4<&0
	/opt/hip/launches $RANDOM 4 2 pause <&4 &
	/opt/hip/launches $RANDOM 4 2 pause && wait \$!"
read -r -u "$paused_fd"
echo >&"$resume_fd"
go_on
read -r -u "$paused_fd"
finish_record two
all_exact "two processes are exact" two $((2 * (4 * 2 * 4 + 1)))
is "report --by process tells them apart" "$(totals two process | wc -l)" 2

record opencl -e "$L2_EVENTS" -- "${hip[@]}" /opt/hip/opencl "$RANDOM" 10
all_exact "an OpenCL program is exact" opencl 20

finish
