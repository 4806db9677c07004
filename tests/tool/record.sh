# SPDX-License-Identifier: GPL-2.0-only OR MIT
# shellcheck shell=bash
#
# For guest tests of amdgpu-perf record. The command prints what it launches, as the programs
# of tests/hip and test-dispatches do. A run NAME leaves its folder, NAME.out and NAME.err.

# shellcheck source=tests/lib/chips.sh
. "$(dirname "${BASH_SOURCE[0]}")/../lib/chips.sh"

# shellcheck disable=SC2034 # For the tests.
l2=${L2_HIT[${CHIPS[0]}]%:*} AS_USER=(setpriv --reuid user --regid user --init-groups)
# shellcheck disable=SC2034 # Likewise.
L2_EVENTS=${l2}_HIT,${l2}_MISS

# A busy host can stall the guest for longer than the default limit. A later option overrides it.
RECORD=(amdgpu-perf record --hold-limit 600)

# The programs number two GPUs as we do, also after an earlier test has bound the first again.
[ "$(runtime_index 0)" != 1 ] || export ROCR_VISIBLE_DEVICES=1,0

# end_record NAME STATUS
end_record() {
	status=$2
	[ ! -s "$1.err" ] || diag "$(<"$1.err")"
}

# record NAME ARGUMENT...: sets status.
record() {
	"${RECORD[@]}" -o "$1" "${@:2}" >"$1.out" 2>"$1.err"
	end_record "$1" $?
}

# start_paused NAME COMMAND...: returns at the first "pause" step of its test-dispatches. Sets
# job to the command's PID, and app to that of test-dispatches.
start_paused() {
	mkfifo "$1.paused" "$1.resume"
	"${@:2}" <"$1.resume" 3>"$1.paused" >"$1.out" 2>"$1.err" &
	job=$!
	exec {resume_fd}>"$1.resume" {paused_fd}<"$1.paused"
	# shellcheck disable=SC2034 # For the tests.
	read -r -u "$paused_fd" app
}

# start_record NAME ARGUMENT...
start_record() {
	start_paused "$1" "${RECORD[@]}" -o "$@"
}

# go_on: returns at the next pause, or fails once the command has ended.
go_on() {
	echo >&"$resume_fd"
	read -r -u "$paused_fd"
}

# finish_record NAME: lets it run to its end. Sets status.
finish_record() {
	exec {resume_fd}>&-
	wait "$job"
	end_record "$1" $?
	exec {paused_fd}<&-
}

# has_rows NAME COUNT
has_rows() {
	[ -e "$1/run.jsonl" ] && [ "$(grep -c '"type":"dispatch"' "$1/run.jsonl")" -ge "$2" ]
}

# judge NAME: compares each row with its launch, and leaves the verdicts in NAME.rows.
judge() {
	jq -rn --rawfile launches "$1.out" -f "${BASH_SOURCE[0]%/*}/verdicts.jq" \
		--arg addresses "$(cat "$PMUS"/amdgpu_grbm_?/caps/pci_address)" \
		"$1/run.jsonl" >"$1.rows"
}

# tally NAME [CONDITION]: how many launches have each verdict, such as "7 exact, 1 marked". The
# condition is awk's, on "number", "kernel" and "marks".
tally() {
	awk -F '\t' '{ number = $3; kernel = $4; marks = $5 } '"${2:-1}"' { seen[$1]++ } END {
		PROCINFO["sorted_in"] = "@ind_str_asc"
		for (verdict in seen)
			printf "%s%d %s", shown++ ? ", " : "", seen[verdict], verdict
	}' "$1.rows"
}

# all_exact TEXT NAME COUNT: the run ended well, and each launch has an exact row with no mark.
all_exact() {
	judge "$2"
	is "$1" "status $status: $(tally "$2")" "status 0: $3 exact"
	grep -v -m 5 ^exact "$2.rows" | sed 's/^/# /'
}

# csv NAME HEADING...: those columns of the run's counter_collection.csv, with tabs between.
csv() {
	awk -v FPAT='[^,]*|"[^"]*"' -v headings="${*:2}" '
		BEGIN { count = split(headings, wanted, " ") }
		{ for (i = 1; i <= NF; i++) { field[i] = $i; gsub(/"/, "", field[i]) } }
		NR == 1 { for (i = 1; i <= NF; i++) at[field[i]] = i; next }
		{ for (i = 1; i <= count; i++) printf "%s%s", field[at[wanted[i]]], i < count ? "\t" : "\n" }
	' "$1/counter_collection.csv"
}
