#!/bin/bash
# SPDX-License-Identifier: GPL-2.0-only OR MIT
# amdgpu-perf report on other people's real files, which are not part of this tree.
# shellcheck source=tests/lib/tap.sh
. "$(dirname "$0")/../lib/tap.sh"

corpus=../shared/corpus
[ -d $corpus ] || skip_all "there is no $corpus"
oracle=$corpus/workloads/oracle-mixbench-mi200
mi200=$corpus/workloads/vcopy-MI200

report() {
	build/bin/amdgpu-perf report "$@"
}

# unknown OPTION...: how many names of a plan the chip does not have.
unknown() {
	build/bin/amdgpu-perf stat --dry-run "$@" 2>&1 | grep -c 'has no event or metric'
}

for file in "$corpus"/{rocprof-input/*,likwid/*/*,panels/*/*}; do
	name=${file#"$corpus"/} chip=gfx90a why='' lacks=0
	case $name in
	*/PCI.txt | */POWER.txt) why='is a ROCm SMI sensor' ;;
	likwid/knl/*) why='is an event of a CPU' ;;
	*/jacobi-custom.txt | */madengine-*) lacks=3 ;;
	*/omniperf-mi200-passes.txt) lacks=15 ;;
	*-rdna.txt) chip=gfx1100 ;;
	*-gfx942/*) chip=gfx942 ;;
	esac
	if [ -n "$why" ]; then
		refuses "$name" "$name:4: .*$why" report -i "$file" --from $mi200
	else
		ok "$name" report -i "$file" --from $mi200
		is "lacks $lacks names on $chip" "$(unknown --chip $chip -i "$file")" $lacks
	fi
done
is "a user's metrics, with their definitions" "$(report -i $corpus/rocprof-input/jacobi-custom.txt \
	--definitions $corpus/rocm/user/jacobi-custom.xml --from $mi200 --json 2>/dev/null |
	jq -s 'map(.value | numbers) | length')" 9
for file in "$corpus"/rocm/*/*; do
	like "${file#"$corpus"/}" "$(report -e SQ_WAVES --definitions "$file" --from $mi200 2>&1)" \
		'SQ_WAVES +16384 '
done
for file in "$corpus"/workloads/*/{pmc_perf,SQ_*}.csv; do
	like "${file#"$corpus"/}" "$(report --from "$file")" '\(gfx9..\), (3|167) dispatches'
done

# The later panels have no results to compare with, but say the same in other words.
stall_rate() {
	report -i "$corpus/panels/$1"/0500* --from $oracle --dispatch 9 --json |
		jq -s 'map(select(.table == 502 and .column == "Avg" and .row == "CPC Stall Rate"))[0].value'
}
for panels in rocprofiler-compute-{2025,later}-gfx90a; do
	near "$panels agrees" "$(stall_rate "$panels")" "$(stall_rate omniperf-1.0.3-gfx90a)" 1e-7
done
is "MI300X has 128 channels" "$(report -i channels --from $corpus/workloads/vcopy-MI300X_A1 --json |
	jq -s 'map(select(.column == "Hits").value | numbers) | length')" 128

for dump in MI100=8208.8 MI200=8192.9 MI300X_A1=8206.9; do
	near "FETCH_SIZE of ${dump%=*}" "$(report -M FETCH_SIZE --dispatch 0 --json \
		--from "$corpus/workloads/vcopy-${dump%=*}" | jq -s '.[0].value')" "${dump#*=}" 0.001
done

# Omniperf's own results, as TABLE, ROW, COLUMN and VALUE. They have no quoted fields.
expected() {
	awk -F , -v OFS='\t' '
		FNR == 1 { split($0, header); table = FILENAME; gsub(/.*\/|\.csv/, "", table); next }
		table != 1 && table != 101 && table != 2001 {
			for (i = 2; i <= NF; i++)
				if (tolower(header[i]) !~ /^(units?|alias)$/)
					print table, $1, header[i], $i
		}' "$oracle"/prev_analysis/*.csv
}

is "Omniperf's results to 1e-9" "$(report -i $corpus/panels/omniperf-1.0.3-gfx90a --from $oracle --json |
	jq -r '[.table, .row, .column, .value] | @tsv' | awk -F '\t' '
		NR == FNR { got[$1, $2, $3] = $4; next }
		{ known = ($1, $2, $3) in got; value = got[$1, $2, $3] }
		known && $4 == "" && value == "" { empty++; next }
		known && $4 ~ /\// && value == $4 { strings++; next }
		$4 != "" && value != "" && (value - $4) ^ 2 <= ($4 * 1e-9) ^ 2 { numbers++; next }
		{ print "wrong: " $0 " " value }
		END { print numbers " numbers, " strings " string, " empty " empty" }' - <(expected))" \
	"1326 numbers, 1 string, 57 empty"

finish
