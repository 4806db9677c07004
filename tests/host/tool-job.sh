#!/bin/bash
# SPDX-License-Identifier: GPL-2.0-only OR MIT
#
# What stat and export make of the daemon's lists of processes, which the test writes.
# GPUs 0 to 2 are MI200, with L2 hit rates of 90%, 0% and 50%. GPU 3 is an MI300.
# shellcheck disable=SC2016 # The commands are for inner shells.

# shellcheck source=tests/lib/tap.sh
. "$(dirname "$0")/../lib/tap.sh"
# shellcheck source=tests/tool/fake-gpus.sh
. "$(dirname "$0")/../tool/fake-gpus.sh"

for gpu in 0 1 2; do
	fake_gpu $gpu gfx90a 1 8 14 32
done
l2='108:17=90 108:19=10 208:19=9900 308:17=50 308:19=50'
NAMESPACE=$(stat -L -c %i /proc/self/ns/pid)
export NAMESPACE OPEN=18446744073709551615

now() {
	build/tests/tool/monotonic
}

# list GPU [LINE...]: replaces that GPU's file, as the daemon does.
list() {
	printf '%s\n' "namespace $NAMESPACE" 'known 0' "${@:2}" >"$AMDGPU_PERF_STATUS_DIR/.draft"
	mv "$AMDGPU_PERF_STATUS_DIR"/{.draft,"processes-0000:0$1:00.0"}
}

# process PID NAME ANCESTORS: a line for a process that has just got a queue.
process() {
	local time

	time=$(now)
	echo "process $1 ${certain-1} ${partitions-0x1} ${from-$time} ${to-$OPEN} ${job-0}" \
		"${seen-$time} $3 $2"
}

# own [NAME]: within the command, a line for a child of it.
own() {
	process 4200001 "${1-app}" "$$,$PPID,1"
}

# other [PID [NAME]]
other() {
	process "${1-4200002}" "${2-neighbour}" 4200100,1
}
export -f now list process own other

# run SCRIPT ARGUMENT...: stat on that command, on GPUs that were empty. Notes go to $tmp/notes.
run() {
	list 0 && list 1 && list 2
	with "$l2" stat "${@:2}" -- bash -c "$1" 2>"$tmp/notes"
}

# rows SCRIPT ARGUMENT...: the table's rows on one line.
rows() {
	run "$@" | grep -E 'TCC|L2' | tr -s ' ' | sed 's/^ //' | paste -sd '|'
}

# json FILTER SCRIPT ARGUMENT...
json() {
	run "$2" --json "${@:3}" | jq -c "$1" | paste -sd ' '
}

alone='list 0 "$(own)"'
beside="$alone"'; list 1 "$(other)"'
shared='list 0 "$(own)" "$(other)"'
mark='may hold the work of neighbour (pid 4200002)'

is "alone, the table adds up" "$(rows "$alone" -e TCC_HIT)" 'all TCC_HIT 140 100%'
is "and nothing is said" "$(<"$tmp/notes")" ''
is "a neighbour's GPU is kept out of the job's line" "$(rows "$beside" -g 0,1 -M L2CacheHit)" \
	"0 L2CacheHit 90 % 100%|1 L2CacheHit 0 % 100%; $mark"
is "the job's GPUs are still added up" "$(rows "$beside"'; list 2 "$(own)"' -e TCC_HIT)" \
	"job TCC_HIT 140 100%|1 TCC_HIT 0 100%; $mark"
is "but for one that it shared" "$(rows "$shared"'; list 2 "$(own)"' -g job -e TCC_HIT)" \
	"2 TCC_HIT 50 100%|0 TCC_HIT 90 100%; $mark"
is "--sum adds all, and names each once" \
	"$(rows 'list 0 "$(other)"; list 1 "$(other 7 "a, b")" "$(other)"' --sum -e TCC_MISS)" \
	"all TCC_MISS 9960 100%; $mark, a, b (pid 7)"
is "so does a metric's sum" "$(json '[.gpu, .others]' "$beside" --sum -M L2CacheHit)" \
	'[null,"neighbour (pid 4200002)"]'
is "JSON" "$(json '[.gpu, .others]' "$beside" -M L2CacheHit)" \
	'[0,null] [1,"neighbour (pid 4200002)"] [2,null]'
like "CSV, where a name stays text" "$(run 'list 0 "$(other 7 =1+1)"' --csv -g 0 -e TCC_HIT)" \
	$',others,deviation\n.*,\'=1\\+1 \\(pid 7\\),$'
like "panels" "$(run "$shared" -g 0 -i l2)" 'may hold the work of neighbour'
is "a crowd is cut short" \
	"$(json '.others | split(", ") | [length, last]' \
		'line=$(other 1); list 0 "$(for i in {1..40}; do echo "${line/1/$i}"; done)"' \
		-g 0 -e TCC_HIT)" '[33,"8 more"]'
list 0 "$(other)"
is "without a command nobody is another" \
	"$(with "$l2" stat --json -g 0 -e TCC_HIT --control fd:0 <<<stop 2>/dev/null |
		jq -c '[.value, .others]')" '[90,null]'

is "-g job" "$(json '[.gpu, .value]' "$beside" -g job -M L2CacheHit)" '[0,90]'
is "of several GPUs" "$(rows "$beside"'; list 2 "$(own)"' -g job -e TCC_HIT)" 'job TCC_HIT 140 100%'
is "of none" "$(run 'list 1 "$(other)"' -g job -e TCC_HIT)$(<"$tmp/notes")" \
	'amdgpu-perf: -g job: the command used no GPU, so there are no values'
refuses "needs a command" 'needs stat or record with a command' with '' stat -g job -e TCC_HIT
refuses "and stands alone" 'no other GPU beside it' with '' stat -g job,1 -e TCC_HIT true
refuses "export has none" 'needs stat or record' with '' export --influx -g job

# used LINE: whether that counts as the command's use of GPU 0, and who else is named.
used() {
	json '[.census.used, .others]' "list 0 \"\$($1)\"" -g 0 -e TCC_HIT
}

is "the command itself" "$(used 'process $$ app 0')" '[true,null]'
is "an orphan that we adopted" "$(used 'process 9 app $PPID,1')" '[true,null]'
is "one that has ended" "$(used 'from=1 to=$(now) own')" '[true,null]'
is "one from before our pid was ours" "$(used 'seen=1 own')" '[false,"app (pid 4200001)"]'
is "one whose ancestors are not known" "$(used 'process 9 "" 0')" '[null,"a process (pid 9)"]'
is "one that only may have had a queue" "$(used 'certain=0 own')" '[null,null]'
is "a neighbour that had left" "$(used 'from=1 to=2 other')" '[false,null]'
list 0
is "a child that the shell left us" "$(FAKE_PERF=$l2 LD_PRELOAD=$fake_perf bash -c '
	sleep 60 >/dev/null & export LEFT=$!
	exec "$0" stat --json -g 0 -e TCC_HIT bash -c "list 0 \"\$(process 9 left \$LEFT,\$PPID,1)\"
		kill \$LEFT"' "$tool" | jq -c '[.census.used, .others]')" '[false,"left (pid 9)"]'
is "orphans come to us, and are reaped" "$(run '
	(sleep 60 >/dev/null & echo $! >'"$tmp/pid"'); pid=$(<'"$tmp/pid"')
	[ "$(cut -d " " -f 4 /proc/$pid/stat)" = $PPID ] && kill $pid && echo adopted
	for i in {1..300}; do [ -e /proc/$pid ] || exec echo reaped; sleep 0.1; done
	' -e TCC_HIT -o /dev/null | xargs)" 'adopted reaped'

unknown='[null,false,"processes that are not known"]'
for case in 'lost entries:list 0 "known $(now)"' "a bad line:list 0 'process 1 2'" \
	'a file cut short:list 0 && truncate -s -1 $AMDGPU_PERF_STATUS_DIR/*:00:00.0'; do
	is "${case%%:*}: not known, and never nobody" \
		"$(json '[.census.used, .census.complete, .others]' "${case#*:}" -g 0 -e TCC_HIT)" \
		"$unknown"
done
is "-g job shows what the command may have used" \
	"$(json .gpu 'list 1 "known $(now)"' -g job -e TCC_HIT) $(<"$tmp/notes")" \
	'1 amdgpu-perf: -g job: whether the command used GPU 1 is not known; it is shown'
is "unless it is known to have used another" \
	"$(json .gpu "$alone"'; list 1 "known $(now)"' -g job -e TCC_HIT) $(<"$tmp/notes")" \
	'0 amdgpu-perf: -g job: whether the command used GPU 1 is not known; it is left out'
is "in a PID namespace none is taken for the command's" \
	"$(json '[.census.used, .others]' 'list 0 "namespace 1" "$(own)"' -g 0 -e TCC_HIT)" \
	'[null,"app (pid 4200001)"]'
like "and a note has the cure" "$(<"$tmp/notes")" 'as with --pid=host'
run 'rm $AMDGPU_PERF_STATUS_DIR/*' -g job -e TCC_HIT >/dev/null
like "without the lists it says so" "$(<"$tmp/notes")" 'a container must mount.*GPU 0 is not known'

# Each step waits until intervals have been printed after it.
steps='step() { n=$(wc -l <'"$tmp/out"'); until (($(wc -l <'"$tmp/out"') > n + 2)); do sleep 0.05; done; }
	app=$(own); list 0 "$app"; step
	t=$(now); list 0 "$app" "$(from=$t job=812 other)"; step
	list 0 "$app" "$(from=$t to=$(now) job=812 other)"; step'
run "$steps" -I 20 --summary --json -g job -e TCC_HIT \
	-o "$tmp/out" --save "$tmp/run.jsonl"
is "-I marks only the intervals that were shared" \
	"$(jq -c 'select(.time) | [.gpu, .others != null]' "$tmp/out" | uniq | xargs)" \
	'[0,false] [0,true] [0,false]'
census='[.used, .complete, (.processes[] | [.pid, .command, .own, .slurm_job, .to_ns == null])]'
listed='[true,true,[4200001,"app",true,null,true],[4200002,"neighbour",false,812,false]]'
is "JSON says who was there" "$(jq -c ".census // empty | $census" "$tmp/out")" "$listed"
is "and where and when" "$(jq -c '.census // empty | [.host, .boot_id, .pci_address,
	.counted[0].from_ns < .processes[0].from_ns, .counted[0].to_ns > .processes[1].to_ns]' "$tmp/out")" \
	"[\"$(uname -n)\",\"$(</proc/sys/kernel/random/boot_id)\",\"0000:00:00.0\",true,true]"
is "so does the saved run, of the job's GPUs" \
	"$(jq -c "select(.type == \"gpu\").census | $census" "$tmp/run.jsonl")" "$listed"
like "which report reads" "$("$tool" report --from "$tmp/run.jsonl" -e TCC_HIT)" 'work of neighbour'
sed 's/"pid":4200001/"pid":-1/' "$tmp/run.jsonl" >"$tmp/bad.jsonl"
refuses "and checks" 'bad.jsonl:2: pid is -1' "$tool" report --from "$tmp/bad.jsonl" -e TCC_HIT

list 0 "$(job=90 other)" "$(job=812 other 8)" "$(job=90 other 9)" "$(other 10)" \
	"$(job=5 from=1 to=2 other 11)"
list 1 "$(job=7 other)" "known $OPEN"
list 2
exported() {
	with "$l2" export --count 1 -I 10 -e TCC_HIT --influx --prometheus "$tmp/prom" "$@" >"$tmp/influx"
}
exported
unlike "export names no job unless asked" "$(cat "$tmp/prom" "$tmp/influx")" slurm
exported --slurm-jobs
is "--slurm-jobs" "$(sed -n 's/^amdgpu_perf_events_total{event="TCC_HIT",\(.*\),pci.*/\1/p' "$tmp/prom")" \
	$'slurm_job="90,812",gpu="0"\nslurm_job="7,unknown",gpu="1"\ngpu="2"'
like "as a tag" "$(<"$tmp/influx")" 'TCC_HIT,chip=gfx90a,gpu=0,[^ ]*,slurm_job=90\\,812,type='

is "--slurm-job" "$(json '[.gpu, .others]' 'list 0 "$(job=7 other 8)" "$(job=9 other 9)"
	list 1 "$(own)"' --slurm-job 7 -g job -e TCC_HIT)" '[0,"neighbour (pid 9)"]'

# A rank that ends while a sibling is on its GPU. Each reading finds 90 hits more.
list 0
with "$l2" stat -g 0 -e TCC_HIT -o /dev/null -- bash -c 'own sibling >"$0/sibling"
	until [ -e "$0/ended" ]; do sleep 0.05; done; sleep 0.3; : >"$0/gone"' "$tmp" &
until [ -s "$tmp/sibling" ]; do sleep 0.05; done
beside_sibling='list 0 "$(process 5 app $$,$PPID,1)" "$(<'"$tmp"'/sibling)"'
lines='select(.counts) | [.type, .counts[0].value > 90]'
run "$beside_sibling; false" -g job -e TCC_HIT --save "$tmp/rank" >/dev/null
is "a rank that has failed waits for no other" "$(jq -c "$lines" "$tmp/rank")" '["total",false]'
run "$beside_sibling; : >$tmp/ended" -g job -e TCC_HIT --save "$tmp/rank" >/dev/null
ok "otherwise it does" test -e "$tmp/gone"
is "and keeps those counts apart" "$(jq -c "$lines" "$tmp/rank" | xargs)" '[extended,true] [total,false]'
wait

fake_gpu 3 gfx942 8 4 10 16
apart='list 3 "partitions 4" "$(partitions=0x2 own)" "$(partitions=0x4 other)"'
is "only a count of a shared partition is marked" \
	"$(json '.others != null' "$apart" -g 3 \
		-e amdgpu_tcc/TCC_HIT,xcc2,xcc3/,amdgpu_tcc/TCC_HIT,xcc5/,TCC_HIT)" 'false true true'
like "and a note has the term" "$(<"$tmp/notes")" 'partition 1 of 4 .* xcc_mask=0xc '

finish
