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

for file in "$corpus"/{rocprof-input/*,likwid/*/*,panels/*,panels/*/*}; do
	name=${file#"$corpus"/}
	case $name in
	*/PCI.txt | */POWER.txt) why='is a ROCm SMI sensor' ;;
	likwid/knl/*) why='is an event of a CPU' ;;
	*) why= ;;
	esac
	if [ -n "$why" ]; then
		refuses "$name" "$name:4: .*$why" report -i "$file" --from $mi200
	else
		ok "$name" report -i "$file" --from $mi200
	fi
done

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

big=$(mktemp)
trap 'rm -f "$big"' EXIT
{
	head -n 1 $oracle/pmc_perf.csv
	for _ in {1..148}; do tail -n +2 $oracle/pmc_perf.csv; done
} >"$big"
like "a dump of 100 MB fits in 150 MB of memory" \
	"$(ulimit -v 150000 && report -i $corpus/panels/omniperf-1.0.3-gfx90a/0500* --from "$big")" \
	'24716 dispatches.*CPF Util +100 '
finish
