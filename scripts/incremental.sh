# SPDX-License-Identifier: GPL-2.0-only OR MIT
# shellcheck shell=bash
#
# For other projects' trees that we patch and build again and again.

# shellcheck source=scripts/lib.sh
. "$(dirname "${BASH_SOURCE[0]}")/lib.sh"

# workspace NAME: sets "work" to a directory of the cache that is kept from one
# build to the next, and locks it until this shell exits.
workspace() {
	work=$cache/objects-$1
	exec 7>"$cache/locks/objects-$1"
	flock 7
	mkdir -p "$work"
}

# apply_patches DIRECTORY PATCH...
apply_patches() {
	local file

	for file in "${@:2}"; do
		patch -d "$1" -p1 --silent --force --no-backup-if-mismatch <"$file" ||
			die "${file##*/} does not apply"
	done
}

# update FROM TO [RSYNC OPTIONS]: only files whose text differs get a new date.
update() {
	rsync --recursive --links --perms --checksum --mkpath "${@:3}" "$1/" "$2/"
}

# patch_linux DIRECTORY PATCH...: makes DIRECTORY the newest kernel's source with these patches,
# in place of any that it had. Its other files are links to those in the cache.
patch_linux() {
	local source stage

	source=$("$top/scripts/linux-source" newest)
	[ -d "$1" ] || { rm -rf "$1.new" && cp -al "$source" "$1.new" && mv "$1.new" "$1"; }
	sed -n 's|^--- a/||p' "${@:2}" >>"$1.patched"
	sort -u -o "$1.patched" "$1.patched"
	stage=$(mktemp -d)
	rsync --perms --ignore-missing-args --files-from "$1.patched" "$source" "$stage"
	apply_patches "$stage" "${@:2}"
	update "$stage" "$1"
	rm -rf "$stage"
}
