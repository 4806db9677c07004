#!/bin/bash
# SPDX-License-Identifier: GPL-2.0-only OR MIT
#
# Names of files for many ranks, and report on a job. The ranks' files are one that stat saved,
# with other counts, times and processes. Times are in seconds.
# shellcheck disable=SC2016 # The variables are jq's.

# shellcheck source=tests/lib/tap.sh
. "$(dirname "$0")/../lib/tap.sh"
# shellcheck source=tests/tool/fake-gpus.sh
. "$(dirname "$0")/../tool/fake-gpus.sh"

build=$PWD/build
fake_gpu 0 gfx90a 1 8 14 32
cd "$tmp" || exit

# named NAME: the file that stat writes for it.
named() {
	rm -rf names && mkdir names
	with '' stat -e TCC_HIT -o "names/$1" true 2>/dev/null && ls -A names
}

is "%q, %h and %%" "$(R=7 named 'r%q{R}.%h.%%p')" "r7.$(uname -n).%p"
like "%p" "$(named '%p')" '^[0-9]+$'
is "any other % stays" "$(named '5%x%q%')" '5%x%q%'
is "a value stays in the folder" "$(R=../up named '%q{R}') $(R=.. named '%q{R}')" '.._up __'
refuses "a variable must be set" '--save: the variable NO_SUCH is not set' \
	with '' stat --save '%q{NO_SUCH}' touch ran
R='' refuses "and not empty" '-o: the variable R is empty' with '' record -o '%q{R}/x' touch ran
refuses "and closed" 'as %q\{NAME\}' with '' stat -o '%q{R' touch ran
ok "and the command has not run" test ! -e ran

mkdir json
for r in 1 3; do
	R=$r with "108:17=$r 108:19=2" stat -M L2CacheHit --json -o 'json/%q{R}' true 2>/dev/null
done
is "a rank's JSON keeps its values" "$(jq -c '[.name, .value]' json/3)" '["L2CacheHit",60]'
is "and report finds the counts in it" "$("$tool" report --from json --json -M L2CacheHit 2>/dev/null |
	jq 'select(.name == "L2CacheHit" and .scope == "job" and .column == "Total").value')" 50
for options in '-i l2' '-I 1000 -e TCC_HIT' '--sum -e TCC_HIT'; do
	# shellcheck disable=SC2086 # Several words.
	R=x with 108:17=7 stat $options --json -o '%q{R}' true 2>/dev/null
	like "also after $options" "$("$tool" report --from x -e TCC_HIT 2>&1)" 'TCC_HIT +7$'
done

with '108:17=1 108:19=1' stat -e TCC_HIT,TCC_MISS --save model true >/dev/null 2>&1

# An input has the members that rank() describes, and gives the lines of a saved run.
maker='def ns: . * 1e9 | round;
	def period($type; $r; $last; $counts): .type = $type | .end_ns = ($last - $r.time[0] | ns) |
		.counts |= map(.value = $counts[if .name == "TCC_HIT" then 0 else 1 end] |
			.others = ([$r.others[]? | "app (pid \(.[0]))"] | join(", ")) |
			if .others == "" then del(.others) else . end);
	def process($own): {pid: .[0], command: "app", own: $own, from_ns: (.[1] | ns),
		to_ns: (.[2] | ns)};
	. as $r | $model[] |
	if .format then .host = ($r.host // "a") | .boot_id = "b" | .notes = [] |
		.counted = [{from_ns: ($r.time[0] | ns), to_ns: ($r.time[1] | ns)}]
	elif .type == "gpu" then .properties.pci_address = "0000:0\($r.gpu // 0):00.0" |
		.census = {used: ($r.own != null), complete: true,
			processes: [($r.own // empty | process(true)), ($r.others[]? | process(false))]}
	elif .type == "total" then period("total"; $r; $r.time[1]; $r.counts),
		(select($r.extended) | period("extended"; $r; $r.extended[0]; $r.extended[1:]))
	else . end | if .gpu then .gpu = ($r.gpu // 0) else . end'

# rank MEMBERS: adds a file to the folder job. The members are host, gpu, time: [FROM, TO],
# counts: [HITS, MISSES], own: [PID, FROM, TO], a list of others, and extended: [TO, HITS, MISSES].
rank() {
	jq -nc --slurpfile model model "{$1} | $maker" >"job/rank$ranks.json"
	ranks=$((ranks + 1))
}

new_job() {
	rm -rf job && mkdir job
	ranks=0
}

# show FILTER [ARGUMENT...]: of the report on the folder.
show() {
	"$tool" report --from job --json "${@:2}" 2>notes | jq -c "$1" | paste -sd ' '
}

# total [NAME]: the job's value, and its marks.
total() {
	show 'select(.scope == "job" and .column == "Total" and .name != "Duration") |
		.value, (.coverage | select(. < 1)), .doubt // empty, .others // empty' -M "${1-TCC_HIT}"
}

new_job
rank 'time: [0, 2], own: [10, 0, 1], counts: [90, 10]'
rank 'gpu: 1, time: [0, 2], own: [11, 0, 1], counts: [10, 290]'
rank 'host: "b", time: [0, 2], own: [10, 0, 1], counts: [20, 80]'
is "counts add up over GPUs and hosts" "$(total)" 120
is "a metric is the formula on the sums" "$(total L2CacheHit)" 24
is "a rate is that of all GPUs" "$(total 'rate=TCC_HIT/duration_time')" 60
is "least, mean, most and imbalance" \
	"$(show 'select(.name == "TCC_HIT" and .over == "ranks") | [.column, .value, .at]' -e TCC_HIT)" \
	'["Least",10,"rank1.json"] ["Mean",40,null] ["Most",90,"rank0.json"] ["Imbalance",125,null]'
is "each rank" "$(show 'select(.name == "TCC_HIT" and .rank) | [.host, .gpu, .value]' -e TCC_HIT)" \
	'["a",0,90] ["a",1,10] ["b",0,20]'
like "the table" "$("$tool" report --from job)" \
	'^Job of 3 ranks on 3 GPUs of 2 hosts.*TCC_HIT +120 +10 +40 +90 +125.0% +rank0.json.*rank2.json +b GPU 0 +2000000000 +20 '
like "CSV" "$("$tool" report --from job --csv -e TCC_HIT)" $'^scope,name,.*\njob,TCC_HIT,Total,120,'
whole=$("$tool" report --from job)
is "several --from" "$("$tool" report --from job/rank0.json --from job/rank1.json --from job/rank2.json)" \
	"$whole"
is "a shell's pattern" "$("$tool" report --from job/*)" "$whole"
cp job/rank0.json job/same.json
echo hello >job/slurm-7.out
is "a file that comes twice, or its copy, counts once" \
	"$("$tool" report --from job --from job/rank1.json 2>notes)" "$whole"
like "which is said" "$(<notes)" 'left out: slurm-7.out.*same.json is the same run as rank0.json'
"$tool" report --from job --json >job/all.json 2>/dev/null
is "a report in the folder is no rank" "$(total)" 120
rank 'gpu: 2, time: [0, 2], others: [[99, 0, 1]], counts: [1000, 0]'
is "a GPU that only others used is left out" "$(total)" 120
like "and its rank named" "$(<notes)" 'rank3.json: it has no counts'
for option in '--html x' '--time 1,' '-g 0' '--by process'; do
	# shellcheck disable=SC2086 # An option and its value.
	refuses "$option" 'takes a single run' "$tool" report --from job $option
done
refuses "--by needs dispatches" 'no dispatches to group' "$tool" report --from job --by kernel
refuses "a panel for one GPU" 'for one GPU' "$tool" report --from job -i roofline
sed -i 's/TCC_MISS/TCC_REQ/' job/rank1.json
is "what one rank lacks, the job lacks" "$(total TCC_MISS) $(total L2CacheHit)" 'null 0 null 0'
: >job/rank9.json
refuses "the file of a rank that died" 'rank9.json: the file is empty' "$tool" report --from job
with '' stat -e TCC_HIT -o job/rank9.json true 2>/dev/null
refuses "a table" "rank9.json: this is a table.*'stat --save FILE'" "$tool" report --from job
with '' stat -e TCC_HIT --json true >job/rank9.json 2>/dev/null
refuses "JSON without counts" "rank9.json: this JSON has values but no counts" "$tool" report --from job

# shared FIRST SECOND: the total of two ranks on one GPU.
shared() {
	new_job
	rank "$1"
	rank "$2"
	total
}

first='time: [0, 5], own: [10, 1, 4], others: [[11, 3, 7]], counts: [60, 0]'
second='time: [2, 8], own: [11, 3, 7], others: [[10, 1, 4]], counts: [80, 0]'
is "a shared GPU counts once" "$(shared "$first, extended: [9, 100, 0]" "$second")" 100
is "a rank's own value still names its sibling" \
	"$(show 'select(.name == "TCC_HIT" and .rank) | [.value, .others]' -e TCC_HIT)" \
	'[60,"app (pid 11)"] [80,"app (pid 10)"]'
is "its rate is over the time that was counted" "$(total 'rate=9*TCC_HIT/duration_time')" 100
rank 'gpu: 1, time: [0, 2], own: [12, 0, 1], counts: [50, 0]'
is "the spread is then over GPUs" \
	"$(show 'select(.name == "TCC_HIT" and .column == "Mean") | [.value, .over, .others]' -e TCC_HIT)" \
	'[75,"gpus",null]'
is "any rank that saw all of the work will do" "$(shared "$first" "$second, time: [0.5, 8]")" 80
like "without one it is marked" "$(shared "$first" "$second")" '^80 0.83+4? "no rank counted this GPU'
like "so it is if the wait was too short" "$(shared "$first, extended: [6.5, 90, 0]" "$second")" \
	'^90 0.916+[0-9]* "no rank counted'
is "a neighbour is still named" \
	"$(shared "$first, extended: [9, 100, 0], others: [[11, 3, 7], [99, 0, 1]]" "$second")" \
	'100 "app (pid 99)"'
is "ranks that take turns add up" "$(shared 'time: [0, 2], own: [10, 0, 1], counts: [5, 0]' \
	'time: [3, 5], own: [11, 4, 5], counts: [7, 0]')" 12
is "also if they both counted while the GPU was idle" \
	"$(shared 'time: [0, 4], own: [10, 0, 1], counts: [5, 0]' \
		'time: [3, 6], own: [11, 5, 6], counts: [7, 0]')" 12
is "but not if one saw the other's turn" "$(shared "$first, extended: [9, 100, 0]" \
	'time: [6, 8], own: [11, 6.5, 7], counts: [40, 0]')" 100
for file in job/*; do
	jq -c 'del(.counted, .census, .boot_id) | select(.type != "extended")' "$file" >old && mv old "$file"
done
like "files that have no times are marked" "$(total)" '^60 "ranks used the same GPU, and their files'

# recorded FOLDER LINE...
recorded() {
	mkdir "job/$1"
	printf '%s\n' 'gpu 0 TCC_HIT:0 TCC_MISS:0' 'kernel copy' 'kernel add' "${@:2}" |
		"$build/tests/tool/fake-record" "job/$1"
}

new_job
recorded r9 'row ns=100 TCC_HIT:0=10 TCC_MISS:0=0' 'row TCC_HIT:0=20 TCC_MISS:0=0' \
	'row kernel=2 ns=900 TCC_HIT:0=1 TCC_MISS:0=1'
recorded r10 'row pid=101 ns=300 TCC_HIT:0=10 TCC_MISS:0=60'
by_kernel='select(.scope == "job" and .column == "Total") | [.kernel, .name, .value]'
is "recorded ranks add up by dispatch" "$(total)" '4 41'
is "--by kernel" "$(show "$by_kernel" --by kernel -M L2CacheHit)" \
	"$(printf '["%s","%s",%s]\n' add Dispatches 1 add Duration 900 add L2CacheHit 50 \
		copy Dispatches 3 copy Duration 500 copy L2CacheHit 40 | paste -sd ' ')"
is "ranks are in the order of their numbers" \
	"$(show 'select(.name == "Dispatches" and .rank) | [.rank, .value]')" '["r9",3] ["r10",1]'
is "a rank may lack the kernel that is asked for" "$(show "$by_kernel" --kernel add -e TCC_HIT)" \
	'[null,"Dispatches",1] [null,"Duration",900] [null,"TCC_HIT",1]'
sed -i 's/"properties":{/&"pci_address":"0000:01:00.0",/' job/*/run.jsonl
is "also on one GPU" "$(total L2CacheHit)" "4 $(jq -n '100 * 41 / 102')"
sed -i '/"dispatch"/s/"serial"/"others":"app (pid 100)",&/' job/r10/run.jsonl
like "where kernels that ran together are in doubt" "$(total)" '^4 41 "ranks shared this GPU[^"]*"$'
sed -i '$d' job/r9/run.jsonl && rm -r job/r10 && recorded r10 'row TCC_HIT:0=1 TCC_MISS:0=1'
like "a rank that was killed marks the job" "$(total)" '32 "r9 is cut short'
cp model job/stat.json
refuses "stat and record do not mix" 'r9 has dispatches and stat.json is of stat' \
	"$tool" report --from job

# cost RANKS: the allocations and KiB that report takes for a job with two ranks on each GPU.
cost() {
	new_job
	jq -nc --slurpfile model model "range($1 / 2) as \$i | {host: \"n\(\$i / 8 | floor)\", gpu: (\$i % 8)} +
		({$first, extended: [9, 100, 0]}, {$second}) | $maker" |
		awk '/"format"/ { close(file); file = "job/" n++ ".json" } { print >file }'
	rm -f allocations
	ALLOCATIONS=allocations LD_PRELOAD=$build/tests/guest/lib/count-malloc.so \
		ASAN_OPTIONS=verify_asan_link_order=0 "$tool" report --from job --json -M L2CacheHit >out
	wc -c <allocations
	command time -f %M -o kib "$tool" report --from job -M L2CacheHit >table
	cat kib
}

read -r -d '' allocations_250 kib_250 < <(cost 250)
read -r -d '' allocations_1000 kib_1000 < <(cost 1000)
diag "250 ranks: $allocations_250 allocations, $kib_250 KiB; 1000: $allocations_1000, $kib_1000 KiB"
is "1000 ranks" "$(total)" 50000
like "whose table is short" "$(<table)" $'^Job of 1000 ranks on 500 GPUs of 63 hosts.*\n--all lists'
ok "their work grows linearly" test "$allocations_1000" -le $((4 * allocations_250))
ok "and has no catalog for each" test $((allocations_1000 - allocations_250)) -le $((750 * 1500))
ok "nor has their memory" test $((kib_1000 - kib_250)) -le $((750 * 100))

finish
