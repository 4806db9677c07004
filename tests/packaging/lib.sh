# SPDX-License-Identifier: GPL-2.0-only OR MIT
# shellcheck shell=bash
#
# For the host tests that build packages, or install in a guest with systemd.

# shellcheck source=tests/lib/tap.sh
. tests/lib/tap.sh

unset MAKEFLAGS MFLAGS MAKELEVEL
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
mkdir "$work/share"

# boot_twice METHOD: runs in-guest, whose checks become this test's.
boot_twice() {
	local boot line module status

	module=$(tests/vm/build-module newest)
	objcopy --strip-debug "$module/amdgpu_perf.ko" "$work/share/amdgpu_perf.ko"
	for boot in first second; do
		tests/vm/run --gpus gfx90a --systemd "$work/disk" --share "$work/share" \
			tests/packaging/in-guest "$1" $boot >"$work/tap"
		status=$?
		while IFS= read -r line; do
			case $line in
			'ok '*) pass "${line#* - }" ;;
			'not ok '*) fail "${line#* - }" ;;
			1..*) ;;
			*) echo "$line" ;;
			esac
		done <"$work/tap"
		is "the $boot boot ends well" $status 0
	done
}
