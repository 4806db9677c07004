#!/bin/bash
# SPDX-License-Identifier: GPL-2.0-only OR MIT
# The check of make lint that keeps the libraries apart, and keeps them quiet.
# shellcheck source=tests/lib/tap.sh
. "$(dirname "$0")/../lib/tap.sh"

tmp=$(mktemp -d)
trap 'rm -rf "$tmp"' EXIT

# check LIBRARY LINE...: checks a tree whose only file has these lines.
# shellcheck disable=SC2317 # It is called through ok and refuses.
check() {
	rm -rf "$tmp/tree" && mkdir -p "$tmp/tree/$1"
	printf '%s\n' "${@:2}" >"$tmp/tree/$1/a.c"
	scripts/check-libraries "$tmp/tree"
}

ok "the project keeps to its layout" scripts/check-libraries
ok "an include that is allowed" check eval '#include <run/run.h>' '#include <util/text.h>' \
	'#include <sys/stat.h>' '#include "eval.h"'
refuses "one against the arrows" 'run/a.c:2: run may not use eval' check run '' '#include <eval/eval.h>'
refuses "one between equals" 'counting may not use import' check counting '# include "import/dump.h"'
refuses "one by a relative path" 'relative path' check run '#include "../eval/eval.h"'
refuses "a new library" 'extra has no place' check extra 'int x;'

for line in 'printf("a");' 'fputs("a", stderr);' 'if (a) exit (1);' 'g_error("a");' \
	'write(STDOUT_FILENO, a, 1);' '/* a */ puts("*/"); /* b */' "f('\"'); abort();"; do
	refuses "$line" 'a.c:1: a library neither prints nor exits' check report "$line"
done
ok "a stream of the caller's, and words in comments and strings" check report \
	'fprintf(out, "exit(1) \" stderr");' '/*' ' * Never printf() here.' ' */' \
	'set_error(error, "a"); // puts(a)' 'bool f(const char *format, ...) __printf(1, 2);'
finish
