#!/bin/bash
# SPDX-License-Identifier: GPL-2.0-only OR MIT
# only: test-all
# timeout: 5400
#
# The Debian packages alone give working counters, and purging them leaves nothing.

# shellcheck source=tests/packaging/lib.sh
. tests/packaging/lib.sh

ok "make deb" make -s deb BUILD="$work/build"
cp "$work"/build/packages/*.deb "$work/share" || finish
ok "lintian reports no error" lintian --no-override --fail-on error "$work"/share/*.deb
boot_twice deb
finish
