#!/bin/bash
# SPDX-License-Identifier: GPL-2.0-only OR MIT
# only: test-all
# timeout: 1800
#
# The RPM spec builds, and its packages hold what "make install" does. None is installed.

# shellcheck source=tests/packaging/lib.sh
. tests/packaging/lib.sh

ok "make rpm" make -s rpm BUILD="$work/build"
packages=("$work"/build/packages/amdgpu-perf-{[0-9]*."$(uname -m)",dkms-*}.rpm)
mkdir "$work/rpm"
for package in "${packages[@]}"; do
	rpm2cpio "$package" | cpio -id --quiet -D "$work/rpm"
done
ok "make install" make -s install PREFIX=/usr DESTDIR="$work/make"

# rpm compresses man pages, adds licences and keeps a manifest of its own.
files() {
	find "$1" -type f ! -path '*/licenses/*' ! -name manifest -printf '%P\n' | sed 's/\.gz$//' | sort
}
is "both have the same files" "$(diff <(files "$work/rpm") <(files "$work/make"))" ''
like "the packaged tool runs" "$("$work/rpm/usr/bin/amdgpu-perf" list --chip gfx90a TCC_HIT)" TCC_HIT

scripts=$(rpm -qp --qf '%{PREIN}\n%{POSTIN}\n%{POSTTRANS}\n%{PREUN}\n%{POSTUN}\n' "${packages[@]}")
like "the scriptlets name the version" "$scripts" 'dkms install amdgpu-perf/[0-9]'
ok "and are valid shell" sh -n -c "$scripts"
finish
