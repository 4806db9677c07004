# SPDX-License-Identifier: GPL-2.0-only OR MIT
# shellcheck shell=sh
#
# Puts amdgpu-perf's gate library first in HSA_TOOLS_LIB, so that counters see the work
# of ROCm applications. Login shells read this, and systemd does for its services.
# Empty the file to turn that off.

if [ -r "@GATE@" ]; then
	amdgpu_perf_rest=" ${HSA_TOOLS_LIB:-} "
	case $amdgpu_perf_rest in
	*" @GATE@ "*)
		amdgpu_perf_rest="${amdgpu_perf_rest%%" @GATE@ "*} ${amdgpu_perf_rest#*" @GATE@ "}"
		;;
	esac
	amdgpu_perf_rest=${amdgpu_perf_rest% }
	export HSA_TOOLS_LIB="@GATE@${amdgpu_perf_rest% }"
	unset amdgpu_perf_rest
fi
