# SPDX-License-Identifier: GPL-2.0-only OR MIT
# shellcheck shell=bash
#
# Bash completion for amdgpu-perf. Commands, options and names come from the
# program itself, so they are those of its version and of the GPUs present.

# _amdgpu_perf_offer WORDS [PREFIX]: those that start with $cur, in any letter case.
_amdgpu_perf_offer() {
	local word

	while read -r word; do
		[[ ! $word || ${word,,} != "${cur,,}"* ]] || COMPREPLY+=("${2-}$word")
	done <<<"${1// /$'\n'}"
}

# _amdgpu_perf_names OPTION...: of the chip on the command line, or of the GPUs.
_amdgpu_perf_names() {
	"$program" list --names ${chip:+--chip "$chip"} "$@" 2>/dev/null | sort -u
}

# _amdgpu_perf_list WORDS: completes the last of a list with commas.
_amdgpu_perf_list() {
	local before=${cur%"${cur##*,}"}
	local cur=${cur##*,}

	_amdgpu_perf_offer "$1" "$before"
}

_amdgpu_perf_files() {
	compopt -o filenames 2>/dev/null
	mapfile -t -O ${#COMPREPLY[@]} COMPREPLY < <(compgen -f -- "$cur")
}

# _amdgpu_perf_value OPTION
_amdgpu_perf_value() {
	local pmus=("${SYSFS_PATH:-/sys}"/bus/event_source/devices/amdgpu_grbm_*)

	case $1 in
	-e | --event) _amdgpu_perf_list "$(_amdgpu_perf_names --events)" ;;
	-M | --metrics)
		_amdgpu_perf_list "$(_amdgpu_perf_names --metrics && _amdgpu_perf_names --groups)"
		;;
	-g | --gpu)
		[[ ! $command =~ ^(stat|record)$ || $cur = *,* ]] || pmus+=(job)
		[ ! -e "${pmus[0]}" ] || _amdgpu_perf_list "${pmus[*]##*_}"
		;;
	--chip) _amdgpu_perf_offer "$(_amdgpu_perf_names --chips)" ;;
	--control) _amdgpu_perf_offer "fifo: fd:" && compopt -o nospace 2>/dev/null ;;
	--by) _amdgpu_perf_offer "kernel region $([ "$command" = diff ] || echo process)" ;;
	--norm) _amdgpu_perf_offer "per_wave per_cycle per_second per_kernel" ;;
	*) [[ ! $help =~ \ "$1"(,\ --[a-z-]+)?=(FILE|PATH|DIR) ]] || _amdgpu_perf_files ;;
	esac
}

# _amdgpu_perf_command INDEX: the measured command starts at that word.
_amdgpu_perf_command() {
	if declare -F _command_offset >/dev/null; then
		_command_offset "$1"
	elif [ "$1" = "$COMP_CWORD" ] && [[ $cur != */* ]]; then
		mapfile -t COMPREPLY < <(compgen -c -- "$cur")
	else
		_amdgpu_perf_files
	fi
}

_amdgpu_perf() {
	local program=${1/#\~\//$HOME/} cur=${COMP_WORDS[COMP_CWORD]} command=${COMP_WORDS[1]}
	local help option='' chip='' word i

	COMPREPLY=()
	if [ "$COMP_CWORD" = 1 ] || [ "$command" = help ]; then
		_amdgpu_perf_offer "$("$program" --help | awk '/^  [a-z]/ { print $1 }') --help --version"
		return
	fi
	help=$("$program" "$command" --help 2>/dev/null) || return

	# $option is the one whose value comes next. Bash makes a word of each "=" and ":".
	for ((i = 2; i < COMP_CWORD; i++)); do
		word=${COMP_WORDS[i]}
		if [[ $word = [=:] ]]; then
			option=${option:-other}
		elif [ "$option" ]; then
			[ "$option" != --chip ] || chip=$word
			option=
		elif [[ $command = @(stat|record) && ($word = -- || $word != -*) ]]; then
			[ "$word" != -- ] || i=$((i + 1))
			_amdgpu_perf_command $i
			return
		elif [[ $help =~ \ "$word"(,\ --[a-z-]+)?= ]]; then
			option=$word
		fi
	done

	if [ "$option" ]; then
		[ "$cur" != = ] || cur=
		_amdgpu_perf_value "$option"
	elif [[ $cur != -* && $command = @(stat|record) ]]; then
		_amdgpu_perf_command "$COMP_CWORD"
	elif [[ $cur != -* && $command = diff ]]; then
		_amdgpu_perf_files
	elif [[ $cur != -* && $command = list ]]; then
		_amdgpu_perf_offer "$(_amdgpu_perf_names)"
	else
		_amdgpu_perf_offer "$(sed -En 's/^ +(-., )?(--[a-z-]+).*/\2/p' <<<"$help")"
	fi
}

complete -F _amdgpu_perf amdgpu-perf
