#!/bin/bash
# SPDX-License-Identifier: GPL-2.0-only OR MIT
# timeout: 900
#
# Debian's perf reads the perf.data of "record". The rows are made up.
# shellcheck disable=SC2016 # For awk and the inner shell.

# shellcheck source=tests/lib/tap.sh
. "$(dirname "$0")/../lib/tap.sh"

tmp=$(mktemp -d)
trap 'rm -rf "$tmp"' EXIT

# record NAME: fills that folder from standard input; see fake-record.c.
record() {
	mkdir -p "$tmp/$1"
	(build/tests/tool/fake-record "$tmp/$1" || exit) 2>&1
}

# perf COMMAND FOLDER OPTION...: without the types that a newer perf puts around a name.
perf() {
	HOME=$tmp "$entry/libraries/ld-linux-x86-64.so.2" --library-path "$entry/libraries" \
		"$entry/files/usr/bin/perf" "$1" -i "$tmp/$2/perf.data" "${@:3}" 2>&1 |
		sed -E 's/void //; s/\(float[^)]*\)//'
}

# ranking FOLDER OPTION...: each event with its kernels, and anything that is no comment.
ranking() {
	perf report "$1" --stdio -F period,sym "${@:2}" |
		sed -E "s/^# Samples.* of event '(.*)'/\1:/; /^#/d; s/\[\.\]//" | xargs -d '\n' | tr -s ' '
}

samples() {
	perf script "$1" -F comm,pid,tid,period,event,ip,sym | awk '{ $5 = ""; $0 = $0; $1 = $1 } 1'
}

# As in a code object, the code's addresses are not its offsets, and the machine is a GPU.
mkdir "$tmp/run"
object=$tmp/run/code.elf
cc -shared -nostdlib -x c -o "$object" -Wl,--section-start=.text=0x5100 - <<-EOF
	void saxpy(void) asm("_Z5saxpyfPfS_");
	void reduce(void) asm("_Z6reduceIfLi128EEvPT_");
	void saxpy(void) {}
	void reduce(void) {}
EOF
address() {
	nm "$object" | awk -v name="$1" '$3 ~ name { print $1 }'
}
# No process can have these ids. perf would look for the code in a live one's mount namespace.
app=5000100 thread=5000101 child=5000200
rows="gpu 0 SQ_WAVES:0 TCC_MISS:1 TCC_MISS:2 twice=2*TCC_MISS
gpu 1 SQ_WAVES:0
kernel saxpy $object $(address saxpy)
kernel reduce $object $(address reduce)
kernel 'bare<int>'
kernel lost $tmp/missing.elf 100
row pid=$app SQ_WAVES:0=1 TCC_MISS:1=12 twice:=24
row kernel=2 tid=$thread SQ_WAVES:0=2 TCC_MISS:1=5000000000000
row kernel=1 pid=$child command=child SQ_WAVES:0=4 TCC_MISS:1=9?short
row kernel=3 SQ_WAVES:0=8 TCC_MISS:2=7
row kernel=4 gpu=1 SQ_WAVES:0=0
row kernel=1 gpu=0 others=job SQ_WAVES:0=99
row repeat=1 pid=$app command=app SQ_WAVES:0=1 TCC_MISS:2=12
row repeat=3 pid=$child command=child SQ_WAVES:0=4 TCC_MISS:2=48"
printf '\340' | dd of="$object" bs=1 seek=18 conv=notrunc status=none

ok "a run is written" record run <<<"$rows"
record killed <<<"$rows"$'\nkill' >/dev/null
record empty <<<$'gpu 0 SQ_WAVES:0\nnote none'
record eventless <<<$'gpu 0\nkernel k\nrow'
record timeless <<<"gpu 0 SQ_WAVES:0
kernel k
row pid=$app ns=5 SQ_WAVES:0=1
row ns=0 command=next SQ_WAVES:0=2"
{
	echo "gpu 0$(printf ' TCC_HIT[%d]:1' {0..31}) SQ_WAVES:0" $'\nkernel k'
	for i in {1..3000}; do echo "row pid=$((app + i % 700)) SQ_WAVES:0=$i TCC_HIT[31]:1=1"; done
} | record many
# A kill in the middle of a row leaves the features off, and part of the row after the records.
cp -r "$tmp/run" "$tmp/midway"
dd if=/dev/zero of="$tmp/midway/perf.data" bs=1 seek=72 count=8 conv=notrunc status=none
truncate -s -20 "$tmp/midway/perf.data"

expected='SQ_WAVES: 8 bare<int> 5 saxpy 2 reduce<float, 128> 0 lost '
expected+='TCC_MISS: 5000000000000 reduce<float, 128> 60 saxpy 7 bare<int> '
for version in 6.1 newest; do
	entry=$(bash -c '. tests/vm/images.sh && perf_entry "$0"' $version) || exit
	is "$version ranks the kernels by name, with no warning" "$(ranking run)" "$expected"
	is "$version: the periods are the counts that have no mark" "$(samples run)" \
		"app $app/$app 1 SQ_WAVES: saxpy
app $app/$app 12 TCC_MISS: saxpy
app $app/$thread 2 SQ_WAVES: reduce<float, 128>
app $app/$thread 5000000000000 TCC_MISS: reduce<float, 128>
child $child/$child 4 SQ_WAVES: saxpy
child $child/$child 48 TCC_MISS: saxpy
child $child/$child 8 SQ_WAVES: bare<int>
child $child/$child 7 TCC_MISS: bare<int>
child $child/$child 0 SQ_WAVES: lost"
	is "$version: after a kill" "$(ranking killed)" "$expected"
	is "$version: after a kill in the middle of a row" \
		"$(samples midway | grep -v '^WARNING.*MAX_NR_CPUS')" "$(samples run)"
	like "$version: which is ranked too" "$(ranking midway)" "$expected\$"
	for folder in empty eventless; do
		like "$version: $folder has no samples, and no other fault" "$(ranking $folder)" \
			'^Error: The [^ ]* data has no samples! ?$'
	done
	is "$version: a row without times" "$(samples timeless | sort)" \
		"app $app/$app 1 SQ_WAVES: k"$'\n'"next $app/$app 2 SQ_WAVES: k"
	is "$version: many processes and events" "$(ranking many)" 'TCC_HIT[31]: 3000 k SQ_WAVES: 4501500 k '

	# As the manual says.
	mv "$tmp/run" "$tmp/moved"
	mkdir -p "$tmp/symfs$tmp"
	ln -sfn "$tmp/moved" "$tmp/symfs$tmp/run"
	is "$version: a folder that was moved" "$(ranking moved --symfs "$tmp/symfs")" "$expected"
	mv "$tmp/moved" "$tmp/run"
done
finish
