#!/bin/bash
# SPDX-License-Identifier: GPL-2.0-only OR MIT
# timeout: 2400
#
# The patch series applies to the newest kernel, and its driver has none of the tricks that a
# stock kernel needs. Under test-all, each patch also passes checkpatch, W=1 and sparse.

# shellcheck source=tests/lib/tap.sh
. tests/lib/tap.sh

unset MAKEFLAGS MFLAGS MAKELEVEL
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT

source=$(scripts/linux-source newest) || exit
tools/linux/series "$work/series" build/gen/catalog.c build/patches/perf || exit
patches=("$work"/series/*.patch)
git=(git -C "$work/linux" -c user.name=test -c user.email=test@example.invalid)

# A repository of just the files that the series changes.
sed -n 's|^--- a/||p' "${patches[@]}" | sort -u |
	rsync --perms --ignore-missing-args --files-from - "$source" "$work/linux"
"${git[@]}" init -q && "${git[@]}" add -f . && "${git[@]}" commit -q -m Linux || exit
ok "the series applies with git am" "${git[@]}" am -q --whitespace=error "${patches[@]}"
is "each patch is a commit with a message" \
	"$("${git[@]}" log --format='%<(9,trunc)%b' | grep -c '[a-z]')" ${#patches[@]}
unlike "no patch is signed off" "$(cat "${patches[@]}")" $'\n''[A-Za-z-]*-by:'

driver=$work/linux/drivers/perf/amdgpu
like "the driver is in it" "$(ls "$driver")" 'catalog.c.*ring.c'
is "and touches no private field of the perf core" "$(grep -rnE \
	'(perf|leader|sibling)->(ctx|state|tstamp|total_time|oncpu|pmu_ctx)|perf_event_context' "$driver")" ''
is "nor uses a probe, a tracepoint or task work" \
	"$(grep -rniE 'kprobe|kretprobe|tracepoint|task_work|mutex_owner' "$driver")" ''
is "nor knows of the daemon" "$(grep -rniE 'daemon|perfd|bridge|stock/' "$driver")" ''

[ "${TEST_ALL:-}" ] || finish

for patch in "${patches[@]}"; do
	is "checkpatch --strict: ${patch##*/}" "$(cd "$source" && scripts/checkpatch.pl --strict \
		--terse --no-summary --show-types --no-signoff --ignore FILE_PATH_CHANGES "$patch")" ''
done

# Debian stable's sparse cannot read the newest kernel's headers.
sparse=$(bash -c '. tests/vm/images.sh && sparse_entry')/usr/bin/sparse || exit
scripts/install-packages kernel
cp -al "$source" "$work/tree" 2>/dev/null || cp -a "$source" "$work/tree"
cat tests/vm/configs/{base,debug,series} - >"$work/config" <<-EOF
	CONFIG_KASAN=n
	CONFIG_KUNIT=y
	CONFIG_AMDGPU_PERF_KUNIT_TEST=m
EOF
kbuild=(make -s -j "$(nproc)" -C "$work/tree" O="$work/objects")

# complaints TARGET...: without line numbers, so that those of two versions can be compared.
complaints() {
	"${kbuild[@]}" KCONFIG_ALLCONFIG="$work/config" allnoconfig 2>/dev/null
	{ "${kbuild[@]}" W=1 C=2 CHECK="$sparse" "$@" || echo 'error: the build failed'; } 2>&1 |
		grep -iE 'warning|error' | sed -E 's/:[0-9]+//g' | sort -u
}

# objects PATCH...: those of the C files that they change. amdkfd/ and pm/ build in amdgpu/.
objects() {
	sed -nE 's,^\+\+\+ b/((drivers/gpu|kernel)/.*)\.c$,\1.o,p' "$@" | sort -u |
		sed -E 's,/amd/(amdkfd|pm)/,/amd/amdgpu/../\1/,'
}

mapfile -t targets < <(objects "${patches[@]}" | while read -r name; do
	[ ! -e "$source/${name%o}c" ] || echo "$name"
done)
complaints "${targets[@]}" >"$work/before"
unlike "Linux itself builds, and sparse can read it" "$(<"$work/before")" 'failed|too many|invalid'
for patch in "${patches[@]}"; do
	patch -d "$work/tree" -p1 --silent --no-backup-if-mismatch <"$patch"
	mapfile -t targets < <(objects "$patch")
	! grep -q '^+++ b/drivers/perf/amdgpu' "$patch" || targets+=(drivers/perf/)
	[ ${#targets[@]} = 0 ] || is "W=1 and sparse say nothing new: ${patch##*/}" \
		"$(complaints "${targets[@]}" | comm -13 "$work/before" -)" ''
done

finish
