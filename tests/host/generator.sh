#!/bin/bash
# SPDX-License-Identifier: GPL-2.0-only OR MIT
#
# The generator names each mistake in the XML, and writes what the driver expects.

# shellcheck source=tests/lib/tap.sh
. "$(dirname "$0")/../lib/tap.sh"

work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT

# generate SECTION ATTRIBUTES...: the first of these definitions is on line 3.
generate() {
	{
		echo '<gfx90a><metric name=HIT block=TCC event=17 descr="Hits."></metric></gfx90a>'
		echo "<$1>"
		printf '<metric %s></metric>\n' "${@:2}"
		echo "</$1>"
	} >"$work/test.xml"
	build/gen/generator driver "$work/test.xml"
}

# mistake NAME LINE CAUSE SECTION ATTRIBUTES...
mistake() {
	refuses "$1" "test.xml:$2: .*$3" generate "${@:4}"
}

known='descr=D unit=u'
mistake "syntax" 3 'quotation mark' gfx90a 'name=A descr="'
mistake "unknown attribute" 3 'no attribute desc' gfx90a 'name=A desc=D'
mistake "unknown kind" 3 'kind must be' gfx90a 'name=A block=SQ event=5 kind=gauge'
mistake "unknown block" 3 'gfx90a has no block GL2C' gfx90a 'name=A block=GL2C event=1 descr=D'
mistake "id out of range" 3 'end at 295' gfx90a 'name=A block=TCC event=296 descr=D'
mistake "level without an accumulator" 3 'no accumulator' gfx90a \
	'name=A block=TCC event=1 kind=level descr=D'
mistake "accumulator that is not the driver's" 3 'driver has 185' gfx90a \
	'name=A_HIRES block=SQ event=9 kind=accumulator descr=D'
mistake "one id, two meanings" 3 'has the id of HIT' gfx90a \
	'name=X block=TCC event=17 gated=no descr=D'
mistake "duplicate" 3 'already defined .*test.xml:1' gfx90a 'name=HIT block=TCC event=1 descr=D'
mistake "bad formula" 3 'expected' gfx90a "name=A expr=1+ $known"
mistake "unknown name" 3 'no event or metric "HOT"' gfx90a "name=A expr=HOT $known"
mistake "unknown name in a portable metric" 3 'no chip has .* HOT' portable "name=A expr=HOT $known"
mistake "instance out of range" 3 '0-31' gfx90a "name=A expr=HIT[32] $known"
mistake "cycle" 4 'in terms of itself' gfx90a "name=A expr=B $known" "name=B expr=A $known"
mistake "portable cycle" 4 'in terms of itself' portable "name=A expr=B $known" "name=B expr=A $known"
mistake "no description" 3 'no description' gfx90a 'name=A block=TCC event=1'
mistake "no unit" 3 'no unit' gfx90a 'name=A expr=2*HIT descr=D'
mistake "case alone" 3 'only in case from HIT' gfx90a "name=Hit expr=2*HIT $known"
mistake "glossary" 3 'glossary has no B' glossary 'name=A like=B'

table=$(generate gfx90a 'name=HIT_sum expr=reduce(HIT,sum)' 'name=HIT_max expr=reduce(HIT,max)' \
	"name=Twice_sum expr=2*HIT $known" 'name=Clocks block=GRBM event=0 gated=no descr=D' \
	'name=WAVES block=SQ event=5 kind=level rate=wave descr=D')
is "aliases are in upper case, with X_SUM for plain sums only" \
	"$(grep -o '"[A-Z].*[^ },]' <<<"${table//$'\n\t  '/ }")" \
	'"GRBM", "CLOCKS", 0, 0
"TCC", "HIT", 17, AMDGPU_PERF_GATED
"TCC", "HIT_SUM", 17, AMDGPU_PERF_GATED
"SQ", "WAVES", 5, AMDGPU_PERF_GATED | AMDGPU_PERF_LEVEL | AMDGPU_PERF_PER_WAVE'

like "the reference has each chip's formulas" "$(build/gen/generator reference events/catalog.xml |
	sed -n '/^Metrics of gfx1201/,$p' | grep -A 4 '^..L2CacheHit')" 'Formula: .*GL2C_HIT'


# rules TEXT: it stands on line 2.
rules() {
	echo '<gfx90a><metric name=HIT block=TCC event=17 descr="Hits."></metric></gfx90a>' >"$work/test.xml"
	printf '%s\n' '<rules>' "$1</rules>" >"$work/rules.xml"
	build/gen/generator rules "$work/test.xml"
}

rule='<rule name="a" kind="stall" title="t"><if name="HIT" above="5"/><say>{HIT}</say><try>x</try></rule>'
like "a rule is compiled in" "$(rules "$rule")" '"a", "t", 3, 0, \{ \{ "HIT", 5, 1 \}'
while IFS='|' read -r cause from to; do
	refuses "in a rule: $cause" "rules.xml:2: .*$cause" rules "${rule/"$from"/$to}"
done <<'END'
HOT is no metric|"HIT"|"HOT"
HUT is no metric|{HIT|{HUT
without its partner|T}|T
no kind slow|stall|slow
either above or below|above="5"|
not a number|5|five
needs <if>, <say> and <try>|<try>x</try>|
does not belong here|<try>|<say><try>
END
refuses "two rules of one name" 'already defined' rules "$rule$rule"
refuses "a figure with an unknown name" 'rules.xml:2: HOT is no metric' rules '<figure name="F">HOT</figure>'
finish
