# SPDX-License-Identifier: GPL-2.0-only OR MIT
# shellcheck shell=sh
#
# Where the module's probes do not open queues for counting, this has ROCm applications load
# the library that does. Login shells read it, and systemd does for its services.
# Empty the file to turn that off.

# The daemon says which gate each GPU has. At boot it has not run yet, but its options tell.
if [ -r "@GATE@" ] && {
	grep -qsx 'gate library' /run/amdgpu-perf/* ||
		grep -qs '^[^#]*--queue-gate[= ]library' "@OPTIONS@"
}; then
	amdgpu_perf_rest=" ${HSA_TOOLS_LIB:-} "
	case $amdgpu_perf_rest in
	*" @GATE@ "*)
		amdgpu_perf_rest="${amdgpu_perf_rest%%" @GATE@ "*} ${amdgpu_perf_rest#*" @GATE@ "}"
		;;
	esac
	amdgpu_perf_rest=${amdgpu_perf_rest% }
	export HSA_TOOLS_LIB="@GATE@${amdgpu_perf_rest% }"
	unset amdgpu_perf_rest

	# Else ROCr ignores the list once a rocprofiler-sdk tool is there, as PyTorch's is.
	export HSA_TOOLS_ROCPROFILER_V1_TOOLS="${HSA_TOOLS_ROCPROFILER_V1_TOOLS:-1}"
	# A container may inherit the list without the file, and every rank would complain.
	[ "$HSA_TOOLS_LIB" != "@GATE@" ] ||
		export HSA_TOOLS_REPORT_LOAD_FAILURE="${HSA_TOOLS_REPORT_LOAD_FAILURE:-0}"
fi
