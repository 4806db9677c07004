#!/bin/bash
# SPDX-License-Identifier: GPL-2.0-only OR MIT
# The names, definitions and GPU lists in the inputs that rocprofiler-compute and users write.
# shellcheck source=tests/lib/tap.sh
. "$(dirname "$0")/../lib/tap.sh"
# shellcheck source=tests/tool/fake-gpus.sh
. "$(dirname "$0")/../tool/fake-gpus.sh"

in=tests/host/inputs/definitions
fake_gpu 0 gfx90a 1 8 14 32
fake_gpu 1 gfx942 8 4 10 16

# values ARGUMENT...: "GPU NAME VALUE" of each record, and any message, on one line.
values() {
	with '104:4=10 204:4=20 204:5=700 204:337=900 208:19=3' stat --json "$@" -- true \
		>"$tmp/records" 2>"$tmp/messages"
	jq -r '"\(.gpu) \(.name) \(.value)"' "$tmp/records" | cat - "$tmp/messages" | paste -sd ,
}

for chip in gfx908 gfx90a gfx942 gfx950; do
	is "$chip has the levels of the SQC" "$("$tool" list --chip $chip --json 'SQC_*_LEVEL' |
		jq -r '[.kind, .block, .id] | join(" ")' | paste -sd ,)" 'level SQ 337,level SQ 336'
done
echo 'pmc: SQ_LEVEL_WAVES_ACCUM SQC_DCACHE_INFLIGHT_LEVEL' >"$tmp/in"
is "X_ACCUM is the level X" "$(values -g 1 -i "$tmp/in" --save "$tmp/run")" \
	'1 SQ_LEVEL_WAVES_ACCUM 700,1 SQC_DCACHE_INFLIGHT_LEVEL 900'
is "and the saved run has it under both names" "$("$tool" report --json --from "$tmp/run" \
	-e SQ_LEVEL_WAVES,SQ_LEVEL_WAVES_ACCUM | jq .value | xargs)" '700 700'
is "also in a formula" "$(values -g 1 -M Mean=sq_level_waves_accum/SQ_WAVES)" '1 Mean 35'
like "but only a level has it" "$(values -g 1 -e SQ_WAVES_ACCUM)" 'no event or metric'

is "a definition of an instance changes nothing" \
	"$(values -g 1 --definitions $in/instances.yaml -e 'TCC_MISS[35]' -M HalfWaves)" \
	'1 TCC_MISS[35] 3,1 HalfWaves 10'
for change in 's/=\[3]/=[4]/' 's/select(/2*&/' 's/(TCC_MISS/(TCC_HIT/'; do
	like "one that differs is named: $change" \
		"$(values -g 1 --definitions <(sed "$change" $in/instances.yaml) -e SQ_WAVES)" \
		':8: TCC_MISS.35. always means that instance; ignored'
done
like "a bad name is reported at its line" \
	"$(values --definitions <(sed 's/HalfWaves/Half-Waves/' $in/instances.yaml) -e SQ_WAVES)" \
	':9: a definition needs a name'
is "the definitions of ROCm 6" "$(values --definitions $in/rocm-6.yaml -M HalfWaves)" \
	'0 HalfWaves 5,1 HalfWaves 10'

is "pasted from a web page" \
	"$(values -g 0 --definitions <(sed 's/: /:\xc2\xa0/' $in/rocm-6.yaml) -M HalfWaves)" '0 HalfWaves 5'

for list in 0:1 '0 : 1' 0-1; do
	printf 'pmc: SQ_WAVES\ngpu: %s\n' "$list" >"$tmp/in"
	like "gpu: $list" "$(values -i "$tmp/in")" \
		"^0 SQ_WAVES 10,[^,]*in:2: '0.1' is GPU 0 alone, as in rocprof"
done
like "gpu: all" "$(values -i <(printf 'pmc: SQ_WAVES\ngpu: all\n'))" "'all' is not a GPU's number"
finish
