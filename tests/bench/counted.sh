# SPDX-License-Identifier: GPL-2.0-only OR MIT
# shellcheck shell=bash
#
# The costs that can be counted, in the guest, and so carry over to silicon. Each
# measure_* function reports through these, which the caller defines:
#
#   figure LABEL VALUE [MOST]
#   goal LABEL VALUE MOST          a figure whose target is known not to be met
#   baseline OWNER NAME VALUE

# shellcheck source=tests/lib/perf.sh
. "$(dirname "${BASH_SOURCE[0]}")/../lib/perf.sh"

# The reads and dwords that AMD's packets spend in a sample, for each event of a block and
# once (""). tests/host/sequence-cost.c derives the same from the packets themselves.
declare -A AMD=(
	[gfx90a/]='0 18' [gfx942/]='0 90'
	[gfx90a/grbm]='2 18' [gfx942/grbm]='16 144'
	[gfx90a/cpc]='2 18' [gfx942/cpc]='16 144'
	[gfx90a/cpf]='2 18' [gfx942/cpf]='16 144'
	[gfx90a/spi]='16 123' [gfx942/spi]='64 504'
	[gfx90a/sq]='16 123' [gfx942/sq]='64 504'
	[gfx90a/ta]='224 1722' [gfx942/ta]='704 5544'
	[gfx90a/td]='224 1722' [gfx942/td]='704 5544'
	[gfx90a/tcp]='224 1722' [gfx942/tcp]='704 5544'
	[gfx90a/tcc]='64 576' [gfx942/tcc]='256 2304'
	[gfx90a/tca]='64 576' [gfx942/tca]='512 4608'
)

daemon='^(amdgpu-perfd|perfd-gpu)'
hit=amdgpu_tcc_0/TCC_HIT/
route=$RIG_ROUTE
declare -A spent

# calculate EXPRESSION
calculate() {
	awk "BEGIN { printf \"%.2f\", $1 }"
}

# spend COMMAND...: sets spent[] to what the GPUs' statistics grow by while it runs.
spend() {
	local before word

	before=$(gpu-ctl stats --all)
	"$@" >&2
	for word in $(gpu-ctl stats --all); do
		spent[${word%=*}]=${word#*=}
	done
	for word in $before; do
		spent[${word%=*}]=$((spent[${word%=*}] - ${word#*=}))
	done
}

# sync_gpus COUNT: has that many GPUs sampled.
sync_gpus() {
	local gpu

	for ((gpu = 0; gpu < $1; gpu++)); do
		: "$(<"$PMUS/amdgpu_grbm_$gpu/sync")"
	done
}

# spend_one_sample GPUS: tries until none of the periodic samples has fallen in between.
# Part of one can get in unseen, so the same figure must come twice.
spend_one_sample() {
	local -A seen

	for _ in {1..50}; do
		sync_gpus "$1"
		spend sync_gpus "$1"
		[ "${spent[samples]}" = "$1" ] || continue
		[ -z "${seen[${spent[reads]}]:-}" ] || return 0
		seen[${spent[reads]}]=1
	done
	fail "no sample could be seen alone"
}

# fill BLOCK...: sets events to one for each counter of the blocks of GPU 0, and
# pairs to the number of counters times live instances.
fill() {
	local block slots live name

	events=() pairs=0
	for block; do
		read -r slots <"$PMUS/amdgpu_${block}_0/caps/slots"
		live=$(gpu-ctl --gpu 0 units | sed -n "s/^${block^^} .* live=\([0-9]*\).*/\1/p")
		while read -r name; do
			events+=("amdgpu_${block}_0/$name/")
			pairs=$((pairs + live))
		done < <(cd "$PMUS/amdgpu_${block}_0/events" && grep -L accum -- * |
			grep -vE '_SUM$|ACCUM' | head -n "$slots")
	done
}

fill_all() {
	local pmus=("$PMUS"/amdgpu_*_0)

	pmus=("${pmus[@]#*/amdgpu_}")
	fill "${pmus[@]%_0}"
}

join() {
	local IFS=,

	echo "$*"
}

# sample_cost LABEL GPUS PAIRS EVENT...
sample_cost() {
	local chip event block figures reads=0 dwords

	read -r chip <"$PMUS/amdgpu_grbm_0/identifier"
	dwords=$(($2 * ${AMD[$chip/]#* }))
	for event in "${@:4}"; do
		block=${event#amdgpu_}
		figures=${AMD[$chip/${block%%_*}]}
		reads=$((reads + ${figures% *})) dwords=$((dwords + ${figures#* }))
	done
	start_perf cost -e "$(join "${@:4}")"
	spend_one_sample "$2"
	stop_perf cost
	figure "$1: counter reads in a sample" "${spent[value_reads]}" $reads
	goal "$1: with the checks for other profilers" "${spent[reads]}" $reads
	baseline "$1: reads" "AMD's packets" $reads
	baseline "$1: reads" "floor: one for each counter and instance" "$3"
	[ "$route" != debugfs ] || return 0
	figure "$1: PM4 dwords in a sample" "${spent[dwords]}" $dwords
	baseline "$1: dwords" "AMD's packets" $dwords
	figure "$1: submissions for a sample" "${spent[submissions]}" "$2"
}

# measure_samples GPUS...
measure_samples() {
	local channels gpus gpu list

	fill tcc
	channels=$((pairs / ${#events[@]}))
	for gpus; do
		list=()
		for ((gpu = 0; gpu < gpus; gpu++)); do
			list+=("amdgpu_tcc_$gpu/TCC_HIT/")
		done
		sample_cost "one event, $gpus GPU$([ "$gpus" = 1 ] || echo s)" "$gpus" \
			$((gpus * channels)) "${list[@]}"
	done
	sample_cost "full L2" 1 $pairs "${events[@]}"
	fill_all
	sample_cost "all blocks full" 1 $pairs "${events[@]}"

	start_perf cost -e 'amdgpu_tcc_0/TCC_HIT,inst3,xcc0/'
	spend_one_sample 1
	stop_perf cost
	figure "one channel: counter reads in a sample" "${spent[value_reads]}" 2
}

# measure_rate SECONDS
measure_rate() {
	local most=$((10 + $1)) begun=$SECONDS list=()

	# A busy host stretches the run, and there is a sample for each second of it.
	spend perf stat -o /dev/null -e $hit sleep "$1"
	figure "one event for $1 s: samples" "${spent[samples]}" \
		$((most + (SECONDS - begun > most - 5 ? SECONDS - begun - $1 : 0)))

	for _ in {1..32}; do list+=("$hit"); done
	start_perf cost -e "$(join "${list[@]}")"
	begun=$SECONDS
	spend sleep "$1"
	figure "32 events on one id for $1 s: samples once started" "${spent[samples]}" \
		$((most + (SECONDS - begun > most - 5 ? SECONDS - begun - $1 : 0)))
	stop_perf cost
}

# perf enables and disables each event or group by a call of its own, and each must wait.
measure_starts() {
	local groups

	[ "$route" != debugfs ] || return 0
	fill_all
	events=("${events[@]}" "${events[@]}")
	events=("${events[@]:0:40}")
	spend perf stat -o /dev/null -e "$(join "${events[@]}")" true
	figure "start and stop of 40 events: submissions" "${spent[submissions]}" 120
	groups=$(printf '%s\n' "${events[@]}" | awk -F/ '
		{ printf "%s%s", $1 == pmu ? "," : pmu ? "},{" : "{", $0; pmu = $1 } END { print "}" }')
	spend perf stat -o /dev/null -e "$groups" true
	figure "start and stop of 40 events: one group for each block" "${spent[submissions]}" 50
	events=("${events[@]#*/}")
	spend amdgpu-perf stat --gpu 0 -o /dev/null -e "$(join "${events[@]%/}")" -- true
	figure "start and stop of 40 events: with amdgpu-perf stat" "${spent[submissions]}" 10
}

dispatch() {
	yes GRBM:0=1 | head -n "$1" | gpu-load --stdin >/dev/null
}

measure_gate() {
	local without one queues

	start_feeder 0
	queues=$(find "/sys/class/kfd/kfd/proc/${feeders[0]}/queues" -mindepth 1 -type d | wc -l)
	stop_feeders
	spend dispatch 1
	without=${spent[other_submissions]}
	figure "probes, no event open: counter registers touched for a queue" \
		$((spent[reads] + spent[writes])) 0
	local -x HSA_TOOLS_LIB=/usr/local/lib/libamdgpu-perf-gate.so
	spend dispatch 1
	one=${spent[other_submissions]}
	figure "gate library: packets for a queue" "$(calculate "($one - $without) / $queues")" 1
	spend dispatch 101
	figure "gate library: packets for 100 more dispatches" $((spent[other_submissions] - one)) 0
}

# The daemon's processes, and the module's threads.
our_tasks() {
	pgrep -d , "$daemon|^amdgpu_perf/"
}

# sum_of FIELD PID,...: adds up the lines of the tasks' status files whose name ends so.
sum_of() {
	local pid

	for pid in ${2//,/ }; do
		cat "/proc/$pid"/task/*/status
	done | awk -v field="$1:" '$1 ~ field { sum += $2 } END { print sum + 0 }'
}

# per_sample NAME: the sum of the counts in stat.csv whose name matches, for each sample.
per_sample() {
	awk -F'|' -v name="$1" -v samples="${spent[samples]}" \
		'$3 ~ name { sum += $1 } END { printf "%.1f", sum / samples }' stat.csv
}

# What the daemon and the module's threads do for a sample.
measure_work() {
	local libc size base in_module processes most=''

	[ "$route" != ring ] || most=0
	rm -f stat.csv
	libc=$(awk '/libc\.so/ { print $6; exit }' /proc/$$/maps)
	read -r _ size _ _ _ base _ < <(grep '^amdgpu_perf ' /proc/modules)
	printf -v in_module 'call_site >= %#x && call_site < %#x' "$base" $((base + size))
	# perf refuses a list of tasks if one has gone, as the worker of an idle GPU soon does.
	eventually 60 eval '! pgrep ^perfd-gpu >/dev/null'
	fill_all
	start_perf cost -e "$(join "${events[@]}")"
	perf probe -q -x "$libc" -a ours:malloc=malloc -a ours:calloc=calloc -a ours:realloc=realloc
	spend perf stat -x'|' -o stat.csv -p "$(our_tasks)" \
		-e 'context-switches,raw_syscalls:sys_enter,ours:*,kmem:kmalloc' \
		-e kmem:kmalloc --filter "$in_module" \
		-- bash -c "for _ in {1..50}; do read -r <$PMUS/amdgpu_grbm_0/sync; done"
	perf probe -q -d 'ours:*'
	sed -i '$s/kmem:/ours:/' stat.csv
	processes=$(pgrep -c "$daemon")
	stop_perf cost
	figure "all blocks full: wake-ups for a sample" "$(per_sample context-switches)"
	figure "all blocks full: processes that are woken for it" "$processes" "$most"
	figure "all blocks full: system calls for a sample" "$(per_sample sys_enter)" "$most"
	figure "all blocks full: allocations by module and daemon" "$(per_sample ^ours)" 0
	figure "all blocks full: by the kernel within those calls" "$(per_sample ^kmem)"
}

# With every GPU counting.
measure_memory() {
	start_perf cost -e tcc_hit,sq_waves
	figure "daemon: own memory, all GPUs, MiB" "$(calculate "$(
		for pid in $(pgrep "$daemon"); do cat "/proc/$pid/smaps_rollup"; done |
			awk '$1 ~ /^Pss_(Anon|Shmem):/ { sum += $2 } END { print sum }') / 1024")" 10
	stop_perf cost
}

# measure_idle SECONDS: it begins that long after the last event was closed.
measure_idle() {
	local before queues

	spend sleep "$1"
	figure "no event open: register accesses" $((spent[reads] + spent[writes])) 0
	queues=$(find /sys/class/kfd/kfd/proc -path '*/queues/*' -type d | wc -l)
	figure "no event open for $1 s: queues" "$queues" 0
	before=$(sum_of ctxt_switches "$(our_tasks)")
	sleep 10
	figure "no event open for $1 s: wake-ups in 10 s" \
		$(($(sum_of ctxt_switches "$(our_tasks)") - before)) 0
}
