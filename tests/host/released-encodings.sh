#!/bin/bash
# SPDX-License-Identifier: GPL-2.0-only OR MIT
#
# Every event name of release 0.1.0 keeps its encoding in sysfs, libpfm4 and perf's JSON.

# shellcheck source=tests/lib/tap.sh
. "$(dirname "$0")/../lib/tap.sh"

work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT

# CHIP BLOCK NAME ID FLAGS. The last table says which of the others each chip has.
# A long row has its flags on a second line.
in_sysfs() {
	build/gen/generator driver events/catalog.xml | sed -z 's/\n\t  / /g' | tr -d '",{}' | awk '
		/^static/ { table = $5; sub(/\[.*/, "", table) }
		/^const/ { table = "" }
		table && /^\t/ { $1 = $1; rows[table] = rows[table] "@ " $0 "\n" }
		!table && $2 in rows { text = rows[$2]; gsub("@", $1, text); printf "%s", text }'
}

# TABLE NAME CODE, and then CHIP BLOCK COUNTERS MODIFIERS.
in_libpfm4() {
	build/gen/generator libpfm4 events/catalog.xml | tr -d '",{}' | awk '
		/^static/ { table = $5; sub(/\[.*/, "", table) }
		$1 == ".name" { name = $3 }
		$1 == ".code" { print table, name, $3 }
		$1 ~ /^gfx/ { pmu = $1 " " $2 " " $NF }
		$1 ~ /^AMDGPU_/ { $1 = $1; sub(/ amdgpu_.*/, ""); print pmu, $0 }'
}

# CHIP PMU NAME CODE FILTER
in_perf() {
	build/gen/generator perf-json events/catalog.xml "$work/json" &&
		jq -r '.[] | [.Compat, .Unit, .EventName, .EventCode, .Filter // "-"] | join(" ")' \
			"$work"/json/*/sys/amdgpu-*.json
}

for place in sysfs libpfm4 perf; do
	"in_$place" >"$work/now"
	zcat tests/host/inputs/release-0.1.0/encodings.gz | sed -n "s/^$place //p" >"$work/then"
	ok "$place: the release's list has its events" test "$(wc -l <"$work/then")" -ge 1428
	is "$place: none has changed or gone" "$(grep -vxFf "$work/now" "$work/then")" ''
done
finish
