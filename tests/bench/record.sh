# SPDX-License-Identifier: GPL-2.0-only OR MIT
# shellcheck shell=bash
#
# The costs of amdgpu-perf record, in a guest with --hip. It reports as counted.sh does.
# The kernel "copy" is counted, and "reduce" passes.

# shellcheck source=tests/bench/counted.sh
. "$(dirname "${BASH_SOURCE[0]}")/counted.sh"
# shellcheck source=tests/tool/record.sh
. "$(dirname "${BASH_SOURCE[0]}")/../tool/record.sh"

# More than there are sets, whose empty windows are measured first.
warm_up=(groups=1 copy=40 reduce=40 wait pause)

# timed COMMAND...: sets took_us.
timed() {
	local begun=${EPOCHREALTIME/./}

	"$@" || fail "the recorded program ended early"
	took_us=$((${EPOCHREALTIME/./} - begun))
}

# end_costs NAME ROWS: figures say nothing unless the dispatches were really counted.
end_costs() {
	finish_record "$1" >&2
	{ [ "$status" = 0 ] && has_rows "$1" "$2"; } || fail "record did not count each dispatch"
	rm -r "$1" "$1".*
}

# samples_of LABEL DISPATCHES MOST: up to the next pause, less the module's own one a second.
samples_of() {
	local samples

	timed spend go_on
	samples=$((spent[samples] - took_us / 1000000 - 1))
	figure "$1" "$(awk "BEGIN { printf \"%.3f\", $((samples > 0 ? samples : 0)) / $2 }")" "$3"
}

# measure_record_samples DISPATCHES
measure_record_samples() {
	local steps=(test-dispatches "${warm_up[@]}" "copy=$1" wait pause "reduce=$((5 * $1))" wait pause)

	start_record costs -g 0 --kernel copy -e "$L2_EVENTS" -- "${steps[@]}"
	samples_of "record, one set: samples for a counted dispatch" "$1" 2
	samples_of "record, one set: samples for one that passes" $((5 * $1)) 0
	end_costs costs "$1"
	start_record costs -g 0 --kernel copy -- "${steps[@]}"
	samples_of "record, all panels: samples for a counted dispatch" "$1" 2
	samples_of "record, all panels: samples for one that passes" $((5 * $1)) 0
	end_costs costs "$1"
}

# own_memory PID: in KiB, without the pages of files.
own_memory() {
	awk '$1 ~ /^Pss_(Anon|Shmem):/ { sum += $2 } END { print sum }' "/proc/$1/smaps_rollup"
}

# allocations FILE LETTERS DISPATCHES: those calls in count-malloc's file, for each dispatch.
allocations() {
	calculate "$(tr -cd "$2" <"$1" | wc -c) / $3"
}

# measure_record_memory FEW MANY: from that many counted dispatches to that many, of one size.
measure_record_memory() {
	local who more=$(($2 - $1)) huge_pages=/sys/kernel/mm/transparent_hugepage/enabled usual
	local -A pids memory

	# The kernel may round even an idle process's heap up to a huge page, at any moment.
	usual=$(sed 's/.*\[\(.*\)\].*/\1/' $huge_pages)
	echo never >$huge_pages
	start_paused costs env ALLOCATIONS=costs.tool LD_PRELOAD=/usr/local/lib/count-malloc.so \
		"${RECORD[@]}" -o costs -g 0 -- env ALLOCATIONS=costs.application \
		test-dispatches groups=1 "copy=$1" wait pause "copy=$more" wait pause
	pids=([tool]=$job [application]=$app)
	for who in tool application; do
		memory[$who]=$(own_memory "${pids[$who]}")
	done
	truncate -c -s 0 costs.tool costs.application
	go_on || fail "the recorded program ended early"
	figure "record, tool: allocations for a dispatch" "$(allocations costs.tool mcr $more)" 0.05
	# ROCr calls calloc() in each wait that sleeps. Creating a signal would call malloc().
	figure "record, application: allocations for a dispatch, but calloc()" \
		"$(allocations costs.application mr $more)" 0.05
	baseline "record, application" "calloc(), in ROCr's waits" \
		"$(allocations costs.application c $more)"
	for who in tool application; do
		figure "record, $who: MiB after $1 dispatches" "$(calculate "${memory[$who]} / 1024")"
		figure "record, $who: KiB more after $2" \
			$(($(own_memory "${pids[$who]}") - ${memory[$who]})) 64
	done
	echo "$usual" >$huge_pages
	end_costs costs "$2"
}

# measure_record_time DISPATCHES: the kernels take no time, and are launched without waiting.
measure_record_time() {
	local steps=(test-dispatches "${warm_up[@]}" "reduce=$((10 * $1))" wait pause "copy=$1" wait pause)
	local label alone passed events

	start_paused costs "${steps[@]}"
	timed go_on
	alone=$took_us
	finish_record costs >&2
	rm costs.*
	for label in "one set" "all panels"; do
		events=()
		[ "$label" != "one set" ] || events=(-e "$L2_EVENTS")
		start_record costs -g 0 --kernel copy "${events[@]}" -- "${steps[@]}"
		timed go_on
		passed=$took_us
		timed go_on
		figure "record, $label: time of a passing dispatch over a bare one" \
			"$(calculate "$passed / $alone")"
		figure "record, $label: time of a counted dispatch over a passing one" \
			"$(calculate "10 * $took_us / $passed")"
		baseline "record, $label: time" "a counted dispatch, in emulated ms" \
			"$(calculate "$took_us / $1 / 1000")"
		end_costs costs "$1"
	done
}
