# SPDX-License-Identifier: GPL-2.0-only OR MIT
# shellcheck shell=bash
#
# What the build and test scripts share: messages, package lists and the cache.

set -euo pipefail
shopt -s inherit_errexit nullglob

top=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)
cache=${AMDGPU_PERF_CACHE:-${XDG_CACHE_HOME:-$HOME/.cache}/amdgpu-perf}
PATH=$PATH:/usr/sbin:/sbin

say() {
	echo "${0##*/}: $*" >&2
}

die() {
	say "$@"
	exit 1
}

# packages KIND...: the packages in scripts/packages.d/*.KIND, one a line.
packages() {
	local kind

	for kind; do
		awk '{ sub(/#.*/, "") } NF { print $1 }' /dev/null "$top"/scripts/packages.d/*."$kind"
	done | LC_ALL=C sort -u
}

# A short hash of standard input, for the name of a cache entry.
digest() {
	sha256sum | cut -c 1-10
}

# A make that takes no options or variables from the one that may have called us.
own_make() {
	env -u MAKEFLAGS -u MFLAGS -u MAKELEVEL -u CFLAGS -u CPPFLAGS -u LDFLAGS -u DESTDIR make "$@"
}

# cached NAME COMMAND...: prints the path of the cache entry NAME. If there is
# none, COMMAND first makes it, in an empty working directory. An entry appears
# whole or not at all, and is made once however many checkouts ask for it.
cached() {
	local entry=$cache/$1

	[ -d "$entry" ] || (
		mkdir -p "$cache/locks"
		exec 9>"$cache/locks/$1"
		flock -n 9 || { say "waiting for $entry" && flock 9; }
		[ ! -d "$entry" ] || exit 0
		say "making $entry"
		rm -rf "$entry.new"
		mkdir "$entry.new"
		cd "$entry.new"
		umask 022
		"${@:2}" >&2 </dev/null
		mv "$entry.new" "$entry"
	)
	echo "$entry"
}
