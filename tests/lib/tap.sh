# SPDX-License-Identifier: GPL-2.0-only OR MIT
# shellcheck shell=bash
#
# TAP for tests in bash. A test makes its checks, each named by its first
# argument, and ends with "finish". Checks made in a subshell are not counted.

tap_count=0
tap_failures=0

# diag TEXT...: a comment in the log.
diag() {
	printf '%s\n' "$@" | sed 's/^/# /'
}

# pass NAME
pass() {
	echo "ok $((++tap_count)) - $1"
}

# fail NAME [EXPLANATION...]
fail() {
	echo "not ok $((++tap_count)) - $1"
	tap_failures=$((tap_failures + 1))
	shift
	[ $# = 0 ] || diag "$@"
}

# skip NAME REASON
skip() {
	pass "$1 # SKIP $2"
}

# skip_all REASON: ends a test that has made no check.
skip_all() {
	echo "1..0 # SKIP $1"
	exit 0
}

# ok NAME COMMAND...: the command succeeds. Its output is shown if it does not.
ok() {
	local tap_output

	if tap_output=$("${@:2}" 2>&1); then
		pass "$1"
	else
		fail "$1" "status $? from: ${*:2}" "$tap_output"
	fi
}

# refuses NAME REGEX COMMAND...: the command fails, and its output matches.
refuses() {
	local tap_output

	if tap_output=$("${@:3}" 2>&1); then
		fail "$1" "succeeded: ${*:3}" "$tap_output"
	else
		like "$1" "$tap_output" "$2"
	fi
}

# is NAME GOT EXPECTED
is() {
	if [ "$2" = "$3" ]; then pass "$1"; else fail "$1" "got:      $2" "expected: $3"; fi
}

# like NAME GOT REGEX
like() {
	if [[ $2 =~ $3 ]]; then pass "$1"; else fail "$1" "got:      $2" "expected: /$3/"; fi
}

# unlike NAME GOT REGEX
unlike() {
	if [[ $2 =~ $3 ]]; then fail "$1" "got:        $2" "unexpected: /$3/"; else pass "$1"; fi
}

# near NAME GOT EXPECTED PERCENT
near() {
	if [[ $2 =~ ^-?[0-9][0-9.e+-]*$ ]] && awk -v got="$2" -v want="$3" -v percent="$4" \
		'BEGIN { exit (got - want) ^ 2 > (want * percent / 100) ^ 2 }'; then
		pass "$1"
	else
		fail "$1" "got:      $2" "expected: $3, within $4%"
	fi
}

# finish: prints the plan and exits, with status 1 if a check has failed.
finish() {
	echo "1..$tap_count"
	exit $((tap_failures > 0))
}
