#!/bin/bash
# SPDX-License-Identifier: GPL-2.0-only OR MIT
#
# Seeded random histories of open, closed, brief and overlapping processes on two GPUs
# give no count that is both wrong and unmarked. An argument gives the number for each gate.
#
# machines: faults
# timeout: 900

# shellcheck source=tests/daemon/lib.sh
. "$(dirname "$0")/../daemon/lib.sh"

histories=${1:-200}

# try NAME GATE
try() {
	local output

	output=$(test-histories "$2" "$histories" "${SEED:-1}" 2>&1)
	is "$1: no count in $histories histories is wrong and unmarked" $? 0
	diag "$output"
	like "$1: there were exact counts and marked ones" "$output" 'exact=[1-9].*marked=[1-9]'
}

try "the probes" probes
set_parameter gate always
use_library
try "the library" library
set_parameter probes 0
histories=$((histories / 4))
try "the library, without probes" unwatched
set_parameter probes 1

finish
