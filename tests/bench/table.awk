# SPDX-License-Identifier: GPL-2.0-only OR MIT
#
# Lays out the lines of in-guest as one table, and marks what is over its limit.
# A label "OWNER|NAME" is a baseline, shown as NAME below the row before it.

BEGIN {
	FS = "\t"
	columns = split("MI200 queue,MI200 debugfs,MI200 ring," \
			"MI300X queue,MI300X debugfs,MI300X ring", heads, ",")
}

# Rows come in the order of the routes with packets, which have them all.
$1 !~ /debugfs/ && !($2 in row_of) {
	labels[row_of[$2] = ++rows] = $2
}

{
	cells[$2, $1] = $3
	if ($4 == "")
		next
	if (!index(" / " limits[$2] " / ", " / " $4 " / "))
		limits[$2] = limits[$2] (limits[$2] == "" ? "" : " / ") $4
	if ($3 !~ /^-?[0-9.]+$/ || $3 + 0 > $4 + 0) {
		cells[$2, $1] = $3 "*"
		missed[$2] = 1
	}
}

END {
	printf "%-64s", ""
	for (c = 1; c <= columns; c++)
		printf " %14s", heads[c]
	print "  at most"
	for (r = 1; r <= rows; r++) {
		name = label = labels[r]
		sub(/.*\|/, "    ", name)
		line = sprintf("%-64s", name)
		for (c = 1; c <= columns; c++)
			line = line sprintf(" %14s", (label, heads[c]) in cells ? cells[label, heads[c]] : "-")
		if (limits[label] != "")
			line = line "  " limits[label] (label in missed ? ": MISSED" : ": met")
		print line
	}
}
