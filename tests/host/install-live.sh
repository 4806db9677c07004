#!/bin/bash
# SPDX-License-Identifier: GPL-2.0-only OR MIT
# only: test-all
# timeout: 5400
#
# "make install" on a running system gives working counters, and "make uninstall" undoes it.

# shellcheck source=tests/packaging/lib.sh
. tests/packaging/lib.sh

ok "building what is installed" make -s all man docs
mkdir "$work/share/tree"
cp -R --parents Documentation Makefile drivers include scripts tools \
	build/{Documentation,bin,gen/catalog.c,lib,man} "$work/share/tree"
boot_twice source
finish
