#!/bin/bash
# SPDX-License-Identifier: GPL-2.0-only OR MIT
#
# The manual is well formed, its links lead somewhere, and it has every option.

# shellcheck source=tests/lib/tap.sh
. "$(dirname "$0")/../lib/tap.sh"

mapfile -t pages < <(find Documentation -name '*.rst' | sort)

# missing FOLDER [SUFFIX]: those names on standard input that are no file in FOLDER.
missing() {
	while read -r name; do
		[ -e "$1/$name${2:-}" ] || echo "$1/$name${2:-}"
	done
}

# links PAGE: the targets of its :doc: links, which may span lines and may have a title.
links() {
	tr '\n' ' ' <"$1" | grep -oP ':doc:\x60([^\x60<]*<)?\K[^\x60>]+'
}

# undescribed PAGE...: those long options on standard input that no page has.
undescribed() {
	local options

	options=$(grep -oE -- '--[a-z][a-z-]*' | sort -u)
	[ "$options" ] || echo 'the help shows no options'
	for option in $options; do
		grep -qE -- "$option([^a-z-]|$)" "$@" || echo "$option"
	done
}

# Plain docutils lacks Sphinx's :doc: and toctree.
is "every page is valid reStructuredText" "$(for page in "${pages[@]}"; do
	sed 's/:doc:/:emphasis:/g; s/^\.\. toctree::/../' "$page" |
		rst2html 2>&1 >/dev/null | sed "s|^<stdin>|$page|"
done)" ''
is "the index lists exactly the pages" \
	"$(sed -n 's|^   \([a-z].*\)|Documentation/\1.rst|p' Documentation/index.rst | sort)" \
	"$(printf '%s\n' "${pages[@]}" | grep -vx Documentation/index.rst)"
is "links between pages resolve" "$(for page in "${pages[@]}"; do
	links "$page" | missing "${page%/*}" .rst
done)" ''
is "so do the README's" "$(grep -oP '\]\(\K[^)]+' README.md | missing .)" ''
is "and the pages that the man pages name" \
	"$(grep -ohE 'admin-guide/[a-z/-]+\.rst' Documentation/man/*.rst | missing Documentation)" ''
# One page is generated, and one is the kernel's own, which a patch changes.
is "and those that the source names" "$(grep -rIohE 'Documentation/[A-Za-z/-]+\.rst' \
	MAINTAINERS Documentation/ABI drivers events include tests tools |
	grep -vE '/(reference|perf/index).rst' | missing .)" ''

commands=$(build/bin/amdgpu-perf --help | sed -n 's/^  \([a-z]*\) .*/\1/p')
like "the tool lists its commands" "$commands" stat
for command in $commands; do
	is "the man page of $command has every option" "$(build/bin/amdgpu-perf "$command" --help |
		undescribed Documentation/man/amdgpu-perf{,-"$command"}.rst)" ''
done
is "so has the daemon's" \
	"$(build/bin/amdgpu-perfd --help | undescribed Documentation/man/amdgpu-perfd.rst)" ''
is "the ABI file lists exactly the module's parameters" \
	"$(sed -n 's|^What:.*/parameters/||p' Documentation/ABI/testing/* | sort)" \
	"$(grep -rohP 'MODULE_PARM_DESC\(\K\w+' drivers | sort)"
finish
