# SPDX-License-Identifier: GPL-2.0-only OR MIT
# shellcheck shell=bash
#
# For guest tests of amdgpu-perf.

# shellcheck source=tests/lib/perf.sh
. "$(dirname "${BASH_SOURCE[0]}")/../lib/perf.sh"

export CORPUS=/shared/corpus

# values ARGUMENT...: the values that stat gives, on one line. Its records stay in stat.json.
values() {
	amdgpu-perf stat --json -o stat.json "$@" >&2
	sed -E 's/.*"value": ([^,]*),.*/\1/' stat.json | xargs
}
