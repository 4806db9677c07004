# SPDX-License-Identifier: GPL-2.0-only OR MIT
#
# Reads the TAP of one test, appends a row for each check to the file "results",
# and prints a summary. A test also fails by its exit status or by a wrong plan.

function record(result, check)
{
	gsub(/\t/, " ", check)
	printf "%s\t%s\t%s\t%s\n", test, machine, result, check >>results
	fflush(results)
	count[result]++
	if (result != "pass")
		details = details "    " result ": " check "\n"
	explaining = result == "fail" ? 12 : 0
}

{ last[NR % 15] = $0 }

/^1\.\.[0-9]+/ {
	plan = substr($1, 4) + 0
	planned = 1
	if (plan == 0 && toupper($0) ~ /# *SKIP/)
		record("skip", substr($0, index($0, "#")))
}

/^(not )?ok( |$)/ {
	checks++
	check = $0
	sub(/^(not )?ok *[0-9]* *(- )?/, "", check)
	if ($1 == "not")
		record("fail", check)
	else
		record(toupper(check) ~ /# *SKIP/ ? "skip" : "pass", check)
}

/^#/ && explaining-- > 0 { details = details "      " $0 "\n" }

END {
	if (status == 124)
		problem = "ran out of time"
	else if (status == "unfinished")
		problem = "did not finish"
	else if (status != 0 && !count["fail"])
		problem = "ended with status " status
	else if (!planned)
		problem = "printed no plan"
	else if (plan != checks)
		problem = "made " checks + 0 " of " plan " checks"
	else if (!checks && !count["skip"])
		problem = "checked nothing"
	if (problem) {
		record("fail", problem)
		for (line = NR > 15 ? NR - 14 : 1; line <= NR; line++)
			details = details "      " last[line % 15] "\n"
	}
	if (count["fail"])
		details = details "    log: " FILENAME "\n"
	printf "%s %s%s (%d passed, %d s)\n%s", count["fail"] ? "FAIL" : count["pass"] ? "PASS" : "SKIP",
	       test, machine == "-" ? "" : "@" machine, count["pass"], seconds, details
}
