#!/bin/bash
# SPDX-License-Identifier: GPL-2.0-only OR MIT
#
# The tutorial's commands work as they stand on its page, and show what it says.
#
# machines-all: record in-tree
# options: --hip
# timeout: 900

# shellcheck source=tests/lib/tap.sh
. "$(dirname "$0")/../lib/tap.sh"

export LD_LIBRARY_PATH=/opt/hip/lib
cd "$(mktemp -d)" || exit

# The guest has no compiler. tests/vm/images.sh has built the example in both ways.
# shellcheck disable=SC2317 # The page calls it.
hipcc() {
	case $* in
	'-O2 rows.hip -o rows') cp /opt/hip/rows rows ;;
	'-O2 -DONE_LAUNCH rows.hip -o rows') cp /opt/hip/rows2 rows ;;
	*) return 1 ;;
	esac
}

mapfile -t commands < <(sed -n 's/^  \$ //p' /usr/local/bin/tutorial.rst)
is "the page has its six commands" ${#commands[@]} 6
for i in "${!commands[@]}"; do
	eval "${commands[i]}" >"said$i" 2>&1
	is "${commands[i]}" $? 0
	diag "$(<"said$i")"
done

like "each launch is recorded" "$(<said1)" 'recorded 16 dispatches of 1 kernel'
# An emulated launch takes as long as the host needs for it.
like "the verdict is about the launches" "$(xargs -0 <said2 | tr -s ' \n' ' ')" \
	'iterate.*(workgroups for only 32 of 104 compute units|Too short to judge)'
like "sixteen launches have become one" "$(<said5)" 'Dispatches +16 +1 '
is "with the same waves" "$(amdgpu-perf diff before after -M SQ_WAVES --json |
	jq -r 'select(.name == "SQ_WAVES") | "\(.before) \(.after)"')" '2048 2048'
finish
