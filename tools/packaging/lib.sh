# SPDX-License-Identifier: GPL-2.0-only OR MIT
# shellcheck shell=bash disable=SC2034 # For the scripts that include it.
#
# Where an installation below PREFIX puts the files that belong elsewhere.

# shellcheck source=scripts/lib.sh
. "$(dirname "${BASH_SOURCE[0]}")/../../scripts/lib.sh"

# It goes unquoted into a unit, a shell script and HSA_TOOLS_LIB.
[[ ${PREFIX:-} =~ ^/[[:alnum:]/._+-]*$ ]] ||
	die "PREFIX must be an absolute path of letters, digits and / . _ + -, not '${PREFIX:-}'"
prefix=$(realpath -ms "$PREFIX")
prefix=${prefix%/}

# systemd and udev look below these two only. Any other prefix is left to itself.
case $prefix in
/usr | /usr/local) system_wide=yes etc=/etc sources=/usr/src ;;
*) system_wide='' etc=$prefix/etc sources=$prefix/src ;;
esac
