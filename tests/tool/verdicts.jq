# SPDX-License-Identifier: GPL-2.0-only OR MIT
#
# Compares the rows of a recorded run with the $launches that its command printed. For each launch
# it prints the verdict, PID, number within the process, kernel and marks. The verdicts are:
#
#   exact    all counts are right, and none is marked
#   marked   some are marked or absent, and the others are right
#   wrong    a count is not right and not marked, or the row describes another launch
#   missing  it has no row
#   extra    a row that has no launch

# What the emulated GPU counts for each wave.
def rates: {
	SQ_WAVES: 1, SQ_INSTS_VALU: 10, SQ_INSTS_SALU: 4, SQ_WAVE_CYCLES: 700, TCC_REQ: 16,
	TCC_HIT: 4, TCC_MISS: 12, GL2C_HIT: 4, GL2C_MISS: 12
};

def launches:
	$launches | split("\n") | map(select(test("^[0-9]+ ")) | split(" ") | {
		pid: .[0], place: .[1], kernel: .[2], grid: (.[3] | tonumber),
		waves: (.[4] | tonumber), region: (.[5:] | join(" "))
	}) | group_by(.pid) | map(to_entries[] | .value + { number: .key });

def of_type($type): map(select(.type == $type));

# The runtime's own kernels take numbers too.
def without_runtime:
	foreach sort_by(.index)[] as $row (0; . + if $row.kernel | startswith("__amd_rocclr") then 1 else 0 end;
		. as $skipped | $row | select(.kernel | startswith("__amd_rocclr") | not)
		| .number = .index - $skipped);

def rows:
	(of_type("gpu") | INDEX(.gpu)) as $gpus
	| (of_type("kernel") | map(.name |= (sub("^void "; "") | sub("[<(].*"; ""))) | INDEX(.id)) as $kernels
	| ($addresses | split("\n")) as $places
	| of_type("dispatch") + of_type("repeat") | group_by(.serial)
	| map($gpus["\(.[0].gpu)"].columns as $columns | .[0] + {
		pid: "\(.[0].pid)", place: $places[.[0].gpu][5:10],
		kernel: $kernels["\(.[0].kernel)"].name, grid: (.[0].grid | .[0] * .[1] * .[2]),
		region: (.[0].region // ""),
		counts: map(.others as $others | .counts[]
			| { name: $columns[.[0]].name, value: .[1], mark: ($others // .[2]) })
	}) | group_by(.pid) | map(without_runtime);

def identity: [.place, .kernel, .grid, .region];

def verdict($launch):
	(.counts | map(select(.mark == null and rates[.name] and .value != rates[.name] * $launch.waves)
		| "\(.name)=\(.value) of \($launch.waves) waves")) as $errors
	| (.counts | map(.mark // empty) | unique) as $marks
	| if identity != ($launch | identity) then ["wrong", "\(identity) for \($launch | identity)"]
	elif $errors != [] then ["wrong", $errors[0]]
	elif $marks != [] then ["marked", ($marks | join("; "))]
	elif any(.counts[]; .name == "SQ_WAVES") then ["exact", ""]
	else ["wrong", "no count of waves"] end;

def key: "\(.pid) \(.number)";

([inputs] | rows | group_by(key) | INDEX(.[0] | key)) as $rows | launches as $all
| ($all | INDEX(key)) as $known
| (($all[] | . as $launch | [., ($rows[key][0] | if . then verdict($launch) else ["missing", ""] end)]),
	($rows[] | (if $known[.[0] | key] then .[1:][] else .[] end) | [., ["extra", ""]]))
| [.[1][0], .[0].pid, .[0].number, .[0].kernel, .[1][1]] | @tsv
