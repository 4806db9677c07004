#!/bin/bash
# SPDX-License-Identifier: GPL-2.0-only OR MIT
# A short seeded pass of every fuzzer.
# timeout: 900
# shellcheck source=tests/lib/tap.sh
. "$(dirname "$0")/../lib/tap.sh"

scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT

runs=3000
[ -z "${TEST_ALL:-}" ] || runs=30000
for source in tests/fuzz/*.c; do
	target=$(basename "$source" .c)
	ok "$target" tests/fuzz/run "$target" "$scratch/$target" -seed=1 -runs=$runs
done
finish
