#!/bin/bash
# SPDX-License-Identifier: GPL-2.0-only OR MIT
# timeout: 900
#
# "make install" from a clone gives programs that work without it, and "make uninstall"
# leaves nothing. Nothing here touches the running system.

# shellcheck source=tests/lib/tap.sh
. tests/lib/tap.sh

git rev-parse --git-dir >/dev/null 2>&1 || skip_all "this tree is not a git repository"
unset MAKEFLAGS MFLAGS MAKELEVEL "${!HSA_TOOLS_@}"
tree=$PWD
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
cd "$work" || exit
root="$work/staged root"

listing() {
	(cd "$1" && find . | LC_ALL=C sort | xargs)
}

# The clone gets what is not committed yet too.
git clone -q "file://$tree" clone
git -C "$tree" diff --binary HEAD | git -C clone apply --allow-empty
git -C "$tree" ls-files -z --others --exclude-standard | tar -C "$tree" -c --null -T - | tar -x -C clone
in_clone=(make -s -j "$(nproc)" -C clone CFLAGS=-O0)

mkdir -p "$root"/{etc,usr/local/bin,usr/local/share/man/man1}
touch "$root/usr/local/share/man/man1/other.1"
before=$(listing "$root")
ok "make install, under a strict umask" \
	bash -c 'umask 077 && "$@"' - "${in_clone[@]}" install DESTDIR="$root"
is "every file is readable by all, and writable by its owner alone" \
	"$(find "$root"/{etc,usr}/* -newer "$root/usr/local/share/man/man1/other.1" \
		\( ! -perm -444 -o -perm /022 \))" ''
is "no file names the clone or DESTDIR" "$(grep -rlIF "$work" "$root")" ''
ok "the library of record is where the tool looks for it" \
	test -f "$root/usr/local/lib/libamdgpu-perf-record.so"
is "no placeholder is left" "$(grep -rlIE '@(PREFIX|GATE|PROFILE|VERSION)@' "$root")" ''

first=$(listing "$root")
touch "$root/usr/local/bin/amdgpu-perf-old"
echo /usr/local/bin/amdgpu-perf-old >>"$root/usr/local/share/amdgpu-perf/manifest"
: >"$root/etc/profile.d/zz-amdgpu-perf.sh"
ok "installing again" "${in_clone[@]}" install DESTDIR="$root"
is "removes the files of the version before" "$(listing "$root")" "$first"
ok "and leaves an emptied profile empty" test ! -s "$root/etc/profile.d/zz-amdgpu-perf.sh"

ok "installing below a private prefix" "${in_clone[@]}" install PREFIX="$work/own/"
is "keeps everything there" "$(grep -v "^$work/own/" own/share/amdgpu-perf/manifest)" ''
refuses "a relative prefix is refused" 'absolute path' "${in_clone[@]}" install PREFIX=own
refuses "and one with a space" 'absolute path' "${in_clone[@]}" install PREFIX="$work/a b"

rm -rf clone
tool=$root/usr/local/bin/amdgpu-perf
like "without the clone, list knows the events" "$("$tool" list --chip gfx90a TCC_HIT)" 'TCC_HIT'
like "stat knows the metrics" "$("$tool" stat --dry-run --chip gfx90a -M L2CacheHit 2>&1)" 'TCC_MISS'
like "the daemon runs" "$("$root/usr/local/sbin/amdgpu-perfd" --version)" '^amdgpu-perfd [0-9]'
is "every man page is there" "$(find "$root/usr/local/share/man" -name '*amdgpu*' | wc -l)" \
	"$(find "$tree/Documentation/man" -name '*.rst' | wc -l)"

module=$(echo "$root"/usr/src/amdgpu-perf-*)
like "DKMS has the version of its directory" "$(<"$module/dkms.conf")" "VERSION=.${module##*-}"
is "and the source of every object" "$(sed -n '/^amdgpu_perf-y/,/^$/p' "$module"/{Makefile,Kbuild} |
	grep -oE '[a-z0-9_-]+\.o' | while read -r object; do
		[ -e "$module/${object%.o}.c" ] || [ -e "$module/stock/${object%.o}.c" ] || echo "$object"
	done)" ''

gate=$work/own/lib/libamdgpu-perf-gate.so
# login [VALUE]: HSA_TOOLS_LIB after the profile has been read twice.
login() {
	# shellcheck disable=SC2016 # For the inner shell.
	env ${1+HSA_TOOLS_LIB="$1"} sh -euc '. "$0"; . "$0"; printenv HSA_TOOLS_LIB' own/etc/profile.d/*
}
is "beside the probes, a login gets no library" "$(login)" ''
is "nor do systemd's services" "$(own/lib/systemd/system-environment-generators/90-amdgpu-perf)" ''
mkdir own/etc/default
echo 'OPTIONS=--queue-gate=library' >own/etc/default/amdgpu-perfd
is "where the library is the gate, a login gets it" "$(login)" "$gate"
is "also if the variable is empty" "$(login '')" "$gate"
is "before other tools" "$(login 'a.so "/my tools/b.so"')" "$gate a.so \"/my tools/b.so\""
is "once" "$(login "a.so $gate b.so")" "$gate a.so b.so"
is "systemd gets the same, quoted" \
	"$(HSA_TOOLS_LIB='"/my tools/b.so"' own/lib/systemd/system-environment-generators/90-amdgpu-perf)" \
	"HSA_TOOLS_LIB=\"$gate \\\"/my tools/b.so\\\"\"
HSA_TOOLS_ROCPROFILER_V1_TOOLS=\"1\""
like "a container that lacks it is not to complain" \
	"$(own/lib/systemd/system-environment-generators/90-amdgpu-perf)" 'REPORT_LOAD_FAILURE="0"'
rm "$gate"
is "a profile that outlives the library does nothing" "$(login a.so)" a.so
rm -r own/etc/default

ok "make uninstall, from another tree" make -s -C "$tree" uninstall DESTDIR="$root"
is "leaves what was there before, and nothing else" "$(listing "$root")" "$before"
ok "make uninstall of the private prefix" make -s -C "$tree" uninstall PREFIX="$work/own"
ok "removes it" test ! -e own
refuses "a second one says so" 'nothing is installed' make -s -C "$tree" uninstall DESTDIR="$root"
finish
