#!/bin/bash
# SPDX-License-Identifier: GPL-2.0-only OR MIT
# The forms that the results of rocprofv3 and rocprofiler-compute take, and the readers' limits.
# shellcheck disable=SC2317 # Some functions are called through refuses.
# shellcheck source=tests/lib/tap.sh
. "$(dirname "$0")/../lib/tap.sh"

tool=$PWD/build/bin/amdgpu-perf
schema=$PWD/tests/host/inputs/rocpd.sql
tmp=$(mktemp -d)
trap 'rm -rf "$tmp"' EXIT
cd "$tmp" || exit

# report PATH OPTION...: limited in address space and in CPU seconds, which load does not add to.
report() {
	(ulimit -v 400000 -t 60 && "$tool" report --from "$@")
}

# values PATH OPTION...: the value of each cell, with "@COVERAGE" if that is partial.
values() {
	report "$@" --json 2>messages |
		jq -r 'select(.name != "Verdict") |
			"\(.value)\(if .value and .coverage < 1 then "@\(.coverage)" else "" end)"' | xargs
}

# dispatches PATH: how many there are.
dispatches() {
	report "$1" 2>/dev/null | sed -n 's/^GPU.*, \([0-9]*\) dispatch.*/\1/p' | xargs
}

# write FILE LINE...
write() {
	mkdir -p "$(dirname "$1")"
	printf '%s\n' "${@:2}" >"$1"
}

# long FILE ROW...: a row for each dispatch and counter.
long() {
	write "$1" Dispatch_Id,Kernel_Name,Start_Timestamp,End_Timestamp,Counter_Name,Counter_Value \
		"${@:2}"
}

# panel FORMULA LEVEL: a panel of one cell.
panel() {
	echo "Panel Config: {data source: [{metric_table: {id: 1, header: {metric: M, value: V},
		metric: {row: {value: '$1', coll_level: ${2:-null}}}}}]}" | tr -d '\t'
}

time=$(panel 'SUM(End_Timestamp - Start_Timestamp)')
hit=(--chip gfx90a -M L2CacheHit)

write means Dispatch_ID,Start_Timestamp,End_Timestamp 0,9000000000000000.25,9000000000000100.75 \
	1,9000000000000200.0,9000000000000500.0
is "timestamps that are means keep their fractions" "$(values means -i <(echo "$time"))" 400.5
write means Dispatch_ID,Start_Timestamp,End_Timestamp 0,1.200000000000001e+16,1.2000000000001e+16
is "also as Python writes large ones" "$(values means -i <(echo "$time"))" 990
sed -i 's/e+/E+/g' means
is "but not as a spreadsheet does" "$(values means -i <(echo "$time"))" null
write means Dispatch_ID,Start_Timestamp,End_Timestamp 0,5.00000000025E+09,5000001000.75
is "an exponent does not cost the fraction" "$(values means -i <(echo "$time"))" 1000.5

for suffix in _7 .1 _y ''; do
	write joined "Index,SQ_LEVEL_WAVES,SQ_ACCUM_PREV_HIRES,SQ_IFETCH_LEVEL,SQ_ACCUM_PREV_HIRES$suffix" \
		0,1,500,2,800
	is "SQ_ACCUM_PREV_HIRES$suffix follows its level" \
		"$(for level in SQ_LEVEL_WAVES SQ_IFETCH_LEVEL; do
			values joined -i <(panel 'AVG(SQ_ACCUM_PREV_HIRES)' $level)
		done | xargs)" '500 800'
done

write joined Index,SQ_ACCUM_PREV_HIRES_1,SQ_IFETCH_LEVEL,SQ_ACCUM_PREV_HIRES,SQ_LEVEL_WAVES \
	0,800,2,500,1
like "columns in reverse give no value" \
	"$(values joined --chip gfx90a -e SQ_IFETCH_LEVEL) $(<messages)" '^null .*so none is used'

long stored 1,k,10,20,MyMetric,2.5
is "any stored counter is shown with no chip known" "$(values stored)" '2.5 2.5 2.5'
write stored Index,pid,FETCH_SIZE,L2CacheHit 0,77,64,50
is "and so are known metrics in rocprof's columns" "$(values stored)" '64 64 64 50 50 50'
write apu/a_agent_info.csv Node_Id,Agent_Type,Name 0,CPU,cpu 1,GPU,gfx1036
for agent in 'Agent 1' 'GPU 0'; do
	write apu/a_counter_collection.csv Dispatch_Id,Agent_Id,Counter_Name,Counter_Value \
		"1,$agent,FETCH_SIZE,64.0"
	like "a chip that has no tables, as $agent" "$(report apu 2>&1)" 'gfx1036.*FETCH_SIZE +64 '
done

# Passes and processes

long work/results_pmc_perf_0.csv 0,k,10,20,TCC_HIT_sum,30.0 1,k,30,40,TCC_HIT_sum,10.0
long work/results_pmc_perf_1.csv 1,k,70,90,TCC_MISS_sum,30.0 0,k,50,60,TCC_MISS_sum,10.0
long work/results_pmc_perf_SQ_LEVEL_WAVES_ACCUM.csv 0,k,1,2,SQ_LEVEL_WAVES_ACCUM,4 \
	1,k,3,4,SQ_LEVEL_WAVES_ACCUM,8
write work/sysinfo.csv gpu_arch gfx90a
is "a file for each pass" "$(values work -M L2CacheHit -e SQ_LEVEL_WAVES)" '6 4 8 50 25 75'
is "with a filter" "$(values work -M L2CacheHit --dispatch 1)" '25 25 25'
gzip -k work/results_pmc_perf_0.csv && gzip work/results_pmc_perf_1.csv work/sysinfo.csv
is "packed, plain or both" "$(values work -M L2CacheHit) $(dispatches work)" '50 25 75 2'

write wide/pmc_perf_0.csv Dispatch_ID,Kernel_Name,TCC_HIT_sum 0,k,30
write wide/results_pmc_perf_SQ_LEVEL_WAVES_ACCUM.csv \
	Dispatch_ID,Kernel_Name,TCC_MISS_sum,SQ_ACCUM_PREV_HIRES 0,k,10,9
is "passes with a column for each counter" "$(values wide "${hit[@]}" -e SQ_LEVEL_WAVES)" \
	'9 9 9 75 75 75'

long stacked 0,k,10,20,TCC_HIT_sum,30 0,k,10,20,SQ_WAVES,1 0,k,50,90,TCC_MISS_sum,10 \
	0,k,50,90,SQ_WAVES,2
is "passes below each other in one file" "$(values stacked "${hit[@]}")" '75 75 75'
is "a formula takes the counts and times of one pass" "$(values stacked -i <(panel \
	'AVG(TCC_MISS_sum * SQ_WAVES / (End_Timestamp - Start_Timestamp))'))" 0.5

long side/a_counter_collection.csv 1,k,10,20,TCC_HIT_sum,30
long side/b_counter_collection.csv 1,k,30,40,TCC_MISS_sum,10
is "files with other counters are passes" "$(values side "${hit[@]}") $(dispatches side)" \
	'75 75 75 1'
long side/c_counter_collection.csv 1,k,50,60,TCC_HIT_sum,10
long side/d_counter_collection.csv 1,k,70,80,TCC_MISS_sum,30
is "those with the same are processes" "$(values side "${hit[@]}") $(dispatches side)" '50 25 75 2'
rm side/[cd]* && sed -i s/,k,/,other,/ side/b*
is "another kernel's counts are not combined" "$(values side "${hit[@]}")" 'null null null'
like "and a note says so" "$(<messages)" 'b_counter_collection.csv: dispatch 1 .* is not the same as in'
write side/a_counter_collection.csv Dispatch_Id,Grid_Size,Counter_Name,Counter_Value 1,64,TCC_HIT,30
write side/b_counter_collection.csv Dispatch_Id,Grid_Size,Counter_Name,Counter_Value 1,32,TCC_MISS,10
is "nor are those of another grid" "$(values side "${hit[@]}")" 'null null null'

long hosts/one/1_counter_collection.csv 1,k,10,20,SQ_WAVES,10
long hosts/two/1_counter_collection.csv 1,k,10,20,SQ_WAVES,30 2,k,30,40,TCC_HIT,5
is "each host's dispatches count" "$(dispatches hosts)" 3
write merged/x_counter_collection_trace.csv Guid,Dispatch_Id,Counter_Name,Counter_Value \
	a,1,SQ_WAVES,10 b,1,SQ_WAVES,30
is "so do those of each process in one file" "$(values merged)" '20 10 30'
long many && seq 1001 | sed 's/.*/1,k,&,9999,SQ_WAVES,1/' >>many
refuses "too many processes" 'many:1002: more than 1000 passes and processes' report many

write trace/1_kernel_trace.csv Dispatch_Id,Kernel_Name,Start_Timestamp,End_Timestamp 1,k,10,30
write trace/1_hip_api_trace.csv Function
is "a trace gives its kernels and their times" "$(values trace)" '1 20 20 20 100'

# Numbers that lost digits

printf 'Index,SQ_WAVES\n0,123' >short
like "a file that may be cut" "$(values short -e SQ_WAVES) $(<messages)" \
	"^123 .*short:2: the last line has no end; if the file was cut short, '123' is wrong"
printf 'Index,SQ_WAVES,BeginNs,EndNs\n0,1,100,200' >short
is "not if it ends in a sound time" "$(values short -e SQ_WAVES)$(<messages)" '1 1 1'
for count in 1.23457E+11 1.23457e+11; do
	write rounded Index,SQ_WAVES "0,$count" "1,$count"
	like "a count of $count" "$(values rounded -e SQ_WAVES) $(<messages)" \
		"^123457000000 [^:]*: rounded:2: SQ_WAVES is '1.23457..11': this file's counts were rounded[^:]*$"
done
long rounded 1,k,1,2,SQ_WAVES,1.23457E+11
like "also in the long form" "$(report rounded 2>&1)" 'were rounded'
write rounded Index,SQ_WAVES 0,0.00000000e+00 1,1.63840000e+04 2,1.2345678901234568e+18
unlike "an exponent alone is no loss" "$(report rounded 2>&1)" 'were rounded'

# gzip

long plain 1,k,10,20,SQ_WAVES,10 2,k,30,40,SQ_WAVES,30
is "a packed file, from a pipe" "$(values <(gzip <plain))" '20 10 30'
is "one that was packed in pieces" "$(values <(head -n 2 plain | gzip && tail -n 1 plain | gzip))" \
	'20 10 30'
gzip <plain | head -c -4 >bad.gz
refuses "one that is cut" 'bad.gz: the gzip file is cut short' report bad.gz
printf '\1\2\3\4' >>bad.gz
refuses "one that is damaged" 'bad.gz: the gzip file is damaged' report bad.gz
head -c 20000000 /dev/zero | tr '\0' '\n' | gzip >piece
for _ in {1..500}; do cat piece; done >bomb.gz
refuses "10 GB in 10 MB" 'bomb.gz: unpacks to more than 16 MiB and 300 times' report bomb.gz

# rocpd

# database FILE [SQL]
database() {
	mkdir -p "$(dirname "$1")" && rm -f "$1"
	sqlite3 "$1" ".read $schema" "${2:-}"
}

database a.db
cp a.db copy.db
is "a database, with its GPU" "$(values a.db -M L2CacheHit,CU_NUM)" '50 25 75 304 304 304'
is "its timestamps keep their nanoseconds" "$(values a.db -i <(echo "$time"))" 4500
is "a filter" "$(values a.db -M L2CacheHit --kernel fill)" '25 25 25'
ok "it is left as it was" cmp a.db copy.db
cp a.db 'file:b?x' && is "whatever its name" "$(dispatches 'file:b?x')" 3
database a.db 'UPDATE reading SET value = 1234567890123457 WHERE launch_id = 2'
is "a count keeps all digits" "$(values a.db -e TCC_HIT --dispatch 2 | cut -d ' ' -f 1)" \
	1234567890123457
database a.db 'DELETE FROM reading'
is "with only a trace, its kernels and their times" "$(values a.db | cut -d ' ' -f 1-4,6-9)" \
	'2 4000 2000 2000 1 500 500 500'
is "and no value for a counter" "$(values a.db -e TCC_HIT)" 'null null null'
database a.db 'UPDATE launch SET pid = id, dispatch_id = 1'
is "several processes" "$(values a.db -M L2CacheHit) $(dispatches a.db)" '50 25 75 3'
database out/pass_1/host/7_results.db "DELETE FROM reading WHERE counter = 'TCC_HIT'"
database out/pass_2/host/9_results.db "DELETE FROM reading WHERE counter = 'TCC_MISS'"
is "a database for each pass" "$(values out -M L2CacheHit) $(dispatches out)" '50 25 75 3'

# bad_database MESSAGE SQL
bad_database() {
	database a.db "$2"
	refuses "$1" "^amdgpu-perf: a.db.*$1" report a.db
}

# bad_view MESSAGE QUERY
bad_view() {
	bad_database "$1" "DROP VIEW counters_collection; CREATE VIEW counters_collection AS $2"
}

bad_database "is not rocprofv3's" 'DROP VIEW kernels; DROP VIEW counters_collection'
bad_database 'no such table: main.reading' 'DROP TABLE reading'
bad_database 'holds no counts' 'DELETE FROM launch'
bad_view "counters_collection:1: SQ_WAVES is 'many'" \
	"SELECT 1 AS dispatch_id, 'SQ_WAVES' AS counter_name, 'many' AS value"
bad_view 'takes more than the 2 s' 'WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i FROM n)
	SELECT max(i) AS dispatch_id, 1 AS pid FROM n'
bad_view 'a value of more than 4096 KiB' 'SELECT 1 AS dispatch_id, hex(zeroblob(3e6)) AS kernel_name'
bad_view 'a text function' "SELECT instr('ab', 'b') AS dispatch_id, 1 AS pid"
bad_view 'more than 128 MiB of memory' \
	"SELECT max($(seq -f 'randomblob(4e6 + %g)' -s , 99)) AS dispatch_id, 1 AS pid"
head -c 2000 copy.db >a.db
refuses "a database that is cut" 'a.db: cannot read the database' report a.db
truncate -s 17G a.db
refuses "one that is too large" 'larger than the limit of 16 GiB' report a.db
refuses "one that is packed" 'a database must not be packed or piped' report <(gzip <copy.db)
finish
