# SPDX-License-Identifier: GPL-2.0-only OR MIT
# shellcheck shell=bash
#
# The cached parts of a guest, all made from Debian's packages without
# privileges. Each function named *_entry prints the path of one.

# shellcheck source=scripts/incremental.sh
. "$(dirname "${BASH_SOURCE[0]}")/../../scripts/incremental.sh"

debian=$top/scripts/debian
libraries=usr/lib/x86_64-linux-gnu

# What the initramfs loads to reach its disks, and what else the guest may load.
boot_modules=(virtio_pci virtio_blk crc32c_generic ext4 overlay)
other_modules=(virtio_console 9pnet_virtio 9p amdgpu)

# The chips that the HIP programs have kernels for.
hip_chips=(gfx90a gfx942 gfx1030 gfx1100)

# What a kernel prints when something is wrong.
# shellcheck disable=SC2034 # For the scripts that boot one.
kernel_reports='WARNING:|BUG:|Oops|Kernel panic|UBSAN:|cut here'

kernel_command_line() {
	echo -n 'console=ttyS0 loglevel=5 oops=panic panic=-1 reboot=t '
	# On a busy host the guest cannot measure its clock, which is the host's.
	awk '$1 == "bogomips" { printf "tsc_early_khz=%d ", $3 * 500; exit }' /proc/cpuinfo
	echo -n 'tsc=reliable no_timer_check '
	# These only save time.
	echo 'mitigations=off cryptomgr.notests init_on_alloc=0 audit=0'
}

# recipe FUNCTION...: changes when the way of making an entry does.
recipe() {
	declare -f "$@" | digest
}

# make_disk DIRECTORY IMAGE [SPARE_MIB]: an ext4 image in which root owns everything.
make_disk() {
	local size files

	size=$(du -sm --apparent-size "$1" | cut -f 1)
	files=$(find "$1" | wc -l)
	truncate -s $((size + size / 10 + files / 200 + ${3:-16}))M "$2"
	fakeroot mke2fs -q -t ext4 -b 4096 -N $((files + ${3:-16} * 64)) \
		-O ^has_journal,^metadata_csum,^resize_inode -d "$1" "$2"
}

# disk: Debian stable's userland. No maintainer script has run in it.
make_root() {
	"$debian" stable closure root "$@"
	rm -rf root/usr/share/{info,man}
	ln -s gawk root/usr/bin/awk
	ln -s less root/usr/bin/pager
	ln -s which.debianutils root/usr/bin/which
	root/usr/sbin/ldconfig -r root
	# shellcheck disable=SC2094 # One is a variable, the other a file.
	ls root/$libraries >libraries
	cp root/usr/bin/busybox .
	make_disk root disk
	rm -rf root
}

root_entry() {
	local list

	mapfile -t list < <(packages guest)
	cached "root-$(digest <<<"${list[*]} $(recipe make_root make_disk)")" make_root "${list[@]}"
}

# disk: Debian stable as its installer would leave it, with dpkg's database and systemd.
# mmdebstrap needs root or user namespaces.
make_system() {
	# Any query brings the list of sources up to date.
	"$debian" stable depends apt >/dev/null
	mkdir root
	mmdebstrap --quiet --variant=apt --include="$*" --format=tar stable - \
		"$cache/apt/stable/sources.list" | tar -x -C root --no-same-owner --exclude './dev/*'
	rm -f root/etc/{hostname,resolv.conf}
	make_disk root disk
	rm -rf root
}

# system_entry KERNEL_ENTRY: it has the headers of that kernel.
system_entry() {
	local list

	"$top/scripts/install-packages" bootstrap
	mapfile -t list < <(packages system && echo "linux-headers-$(<"$1/release")")
	cached "system-$(digest <<<"${list[*]} $(recipe make_system make_disk)")" \
		make_system "${list[@]}"
}

# make_perf SUITE [SERIES]. files/: perf and its own files. libraries/: all that it links.
# Debian 11 has the kernel's series in the names of the package and the program.
make_perf() {
	local package=linux-perf${2:+-$2} needs

	mapfile -t needs < <("$debian" "$1" depends "$package" | grep -E '^(lib|zlib)')
	"$debian" "$1" unpack files "$package"
	[ -z "${2:-}" ] || ln -s "perf_$2" files/usr/bin/perf
	"$debian" "$1" closure all "${needs[@]}"
	mkdir libraries
	all/$libraries/ld-linux-x86-64.so.2 --inhibit-cache --library-path all/$libraries \
		--list files/usr/bin/perf | awk '$3 ~ /^all/ { print $3 }' | xargs cp -L -t libraries
	rm -rf all files/usr/share/man
}

perf_entry() {
	local suite series=''

	case $1 in
	oldest) suite=bullseye series=5.10 ;;
	6.1) suite=bookworm ;;
	6.12) suite=trixie ;;
	*) suite=stable-backports ;;
	esac
	cached "perf-$suite-$(recipe make_perf)" make_perf "$suite" "$series"
}

# Debian 12's ROCr, for the oldest kernel. The guest's own needs an ioctl of Linux 6.0.
make_old_runtime() {
	"$debian" bookworm unpack all libhsa-runtime64-1 libhsakmt1
	cp -L all/$libraries/libhsa*.so.1 .
	rm -rf all
}

old_runtime_entry() {
	cached "rocr-bookworm-$(recipe make_old_runtime)" make_old_runtime
}

# use_own_libraries ROOT PATH...: makes the programs below each PATH, which may need a
# newer C library than the host's, run with the loader and the libraries in ROOT.
use_own_libraries() {
	local program up

	find "${@:2}" -type f -perm -u+x ! -name '*.so*' | while read -r program; do
		readelf -l "$program" 2>/dev/null | grep INTERP >/dev/null || continue
		up=$(realpath --relative-to "$(dirname "$program")" "$1/$libraries")
		mv "$program" "$program.elf"
		cat >"$program" <<-EOF
			#!/bin/sh
			self=\$(realpath "\$0") lib=\${self%/*}/$up
			exec "\$lib/ld-linux-x86-64.so.2" --library-path "\$lib" --argv0 "\$0" \\
			  "\$self.elf" "\$@"
		EOF
		chmod +x "$program"
	done
}

# The compiler that Debian built a kernel with, and what its build tools link.
make_toolchain() {
	"$debian" "$1" closure . "${@:2}"
	# Debian 11's loader has no --argv0.
	[ "$1" != bullseye ] || "$debian" bookworm unpack . libc6
	rm -f usr/lib/gcc/*/*/lto1 usr/libexec/gcc/*/*/lto1 usr/bin/*lto-dump*
	use_own_libraries . usr/bin usr/lib*/gcc
	ln -s "x86_64-linux-gnu-$2" usr/bin/x86_64-linux-gnu-gcc
	ln -s "x86_64-linux-gnu-$2" usr/bin/gcc
}

make_sparse() {
	"$debian" testing unpack . sparse libc6
	use_own_libraries . usr/bin/sparse
}

sparse_entry() {
	cached "sparse-$(recipe make_sparse use_own_libraries)" make_sparse
}

# Debian stable's hipcc, with the HIP runtime and all the headers and libraries that it needs.
make_hipcc() {
	"$debian" stable closure . hipcc
	use_own_libraries . usr/lib/llvm-*/bin
}

# make_hip_runtime HIPCC_ENTRY. lib/: HIP, OpenCL, ROCTx and all that they link. include/: the
# headers that the compiler lacks.
make_hip_runtime() {
	"$debian" stable unpack all rocm-opencl-icd ocl-icd-libopencl1 opencl-c-headers \
		libroctx64-4 libroctx-dev
	mkdir lib
	mv all/usr/include .
	cp -L all/$libraries/{libamdocl64.so,libOpenCL.so.1,libroctx64.so.4} \
		"$1/$libraries"/libamdhip64.so.? lib
	"$1/$libraries/ld-linux-x86-64.so.2" --inhibit-cache --library-path "$1/$libraries" \
		--list lib/libamdhip64.so.? | awk '$1 !~ /ld-linux/ && $2 == "=>" { print $3 }' |
		xargs -d '\n' cp -L -t lib
	rm -rf all
}

# run_hipcc HIPCC_ENTRY ARGUMENT...
run_hipcc() {
	local clang=("$1"/usr/lib/llvm-*/bin) device_library

	device_library=$(find "$1/usr/lib" -name ocml.bc)
	# HIP_ROCCLR_HOME is an empty place, or hipcc would put the C headers before those of C++.
	# -no-canonical-prefixes keeps clang from taking the loader for itself.
	env -i PATH="$PATH" HIP_ROCCLR_HOME="$PWD" HIP_CLANG_PATH="${clang[0]}" \
		DEVICE_LIB_PATH="${device_library%/*}" "$1/usr/bin/hipcc" -no-canonical-prefixes \
		--sysroot="$1" --rocm-path="$1/usr" -O2 -g -Wall -Wextra -Werror "${@:2}"
}

# make_hip HIPCC_ENTRY RUNTIME_ENTRY. programs/: those of tests/hip and the tutorial's.
# lib: the runtime's.
make_hip() {
	local sources=$top/tests/hip link=(-fuse-ld=lld "${hip_chips[@]/#/--offload-arch=}") chip
	local clang=("$1"/usr/lib/llvm-*/bin/clang) example=$top/Documentation/examples/rows.hip

	mkdir programs
	ln -s "../${2##*/}/lib" lib
	run_hipcc "$1" "${link[@]}" "$sources/app.hip" -o programs/app
	run_hipcc "$1" "${link[@]}" -isystem "$2/include" "$sources/launches.hip" -L "$2/lib" \
		-l:libroctx64.so.4 -o programs/launches
	run_hipcc "$1" -fuse-ld=lld --offload-arch=gfx90a "$example" -o programs/rows
	run_hipcc "$1" -fuse-ld=lld --offload-arch=gfx90a -DONE_LAUNCH "$example" -o programs/rows2
	"${clang[0]}" -no-canonical-prefixes --sysroot="$1" -fuse-ld=lld -O2 -g \
		-Wall -Wextra -Werror -isystem "$2/include" "$sources/opencl.c" \
		"$2/lib/libOpenCL.so.1" -o programs/opencl
	for chip in "${hip_chips[@]}"; do
		run_hipcc "$1" --offload-arch="$chip" --genco --no-gpu-bundle-output \
			"$sources/kernels.hip" -o "programs/kernels-$chip.hsaco"
	done
}

hip_entry() {
	local hipcc runtime key

	"$top/scripts/install-packages" test
	key=$(recipe make_hipcc use_own_libraries)
	hipcc=$(cached "hipcc-$key" make_hipcc)
	key=$(digest <<<"$key $(recipe make_hip_runtime)")
	runtime=$(cached "hip-runtime-$key" make_hip_runtime "$hipcc")
	key=$({ echo "$key ${hip_chips[*]}" && recipe make_hip run_hipcc &&
		cat "$top"/tests/{hip/*,emu/orders.h} "$top"/Documentation/examples/*.hip; } | digest)
	cached "hip-$key" make_hip "$hipcc" "$runtime"
}

# files/: MPICH's launcher, Slurm and MUNGE. libraries/: all that they link.
make_cluster() {
	local slurm=(slurmctld slurmd slurm-client slurm-wlm-basic-plugins munge) file

	"$debian" stable unpack files "${slurm[@]}"
	"$debian" stable unpack mpich mpich
	cp mpich/usr/bin/hydra_pmi_proxy files/usr/bin
	cp mpich/usr/bin/mpiexec.hydra files/usr/bin/mpiexec
	for file in files/usr/sbin/slurm*-wlm; do
		mv "$file" "${file%-wlm}"
	done
	"$debian" stable closure all "${slurm[@]}" libhwloc15 libslurm42t64
	mkdir libraries
	for file in files/usr/{bin/{mpiexec,srun},sbin/{munged,slurm*}} \
		files/$libraries/slurm-wlm/{auth_munge,cgroup_v2,task_*,serializer_json}.so; do
		all/$libraries/ld-linux-x86-64.so.2 --inhibit-cache --list \
			--library-path all/$libraries:all/$libraries/slurm-wlm "$file"
	done | awk '$3 ~ /^all/ && $3 !~ /slurm-wlm/ { print $3 }' | sort -u | xargs cp -L -t libraries
	rm -rf all mpich files/usr/{share,lib/systemd}
}

cluster_entry() {
	cached "cluster-$(recipe make_cluster)" make_cluster
}

# add_module DIRECTORY NAME: copies a module and what it needs to modules/.
add_module() {
	local from to dependency

	from=$(find "$1" -name "${2//[-_]/[-_]}.ko*")
	to=modules/${2//-/_}.ko
	[ "$from" ] && [ ! -e "$to" ] || return 0
	xz -dcf "$from" >"$to"
	# Under emulation, registering amdgpu's call sites with ftrace takes half a minute,
	# and sorting its unwind table seconds. The code stays as it is.
	objcopy -R __mcount_loc -R __patchable_function_entries -R .call_sites -R .BTF "$to"
	[ "$2" != amdgpu ] || objcopy -R '.orc_unwind*' "$to"
	for dependency in $(modinfo -F depends "$to" | tr , ' '); do
		add_module "$1" "$dependency"
	done
}

# QEMU can enter an ELF kernel directly, which spares the guest decompressing it.
unpack_kernel() {
	local sectors offset length

	sectors=$(od -An -tu1 -j 497 -N 1 "$1")
	read -r offset length < <(od -An -tu4 -j 584 -N 8 "$1")
	dd if="$1" iflag=skip_bytes,count_bytes skip=$(((sectors + 1) * 512 + offset)) \
		count=$((length - 4)) bs=1M status=none | zstd -dc >vmlinux
}

# make_kernel SUITE FLAVOUR. The entry, like that of a kernel of our own, holds vmlinux,
# release, modules/, build/ (for kbuild) and, if not the host's, toolchain/.
make_kernel() {
	local image release kbuild compiler toolchain name
	local -a parts headers needs

	image=$("$debian" "$1" depends "linux-image-$2" | grep '^linux-image-')
	release=${image#linux-image-}
	echo "$release" >release
	mapfile -t parts < <("$debian" "$1" depends "$image" | grep -F -- "-$release")
	mapfile -t headers < <("$debian" "$1" depends "linux-headers-$release" |
		grep -E '^linux-(base-|headers-|kbuild-)')
	"$debian" "$1" unpack image "$image" "${parts[@]}"
	"$debian" "$1" unpack headers "linux-headers-$release" "${headers[@]}"

	unpack_kernel "$(find image -type f -name 'vmlinuz*' ! -name '*.*sig*' | sort | sed -n 1p)"
	mkdir modules
	for name in "${boot_modules[@]}" "${other_modules[@]}"; do
		add_module "image/usr/lib/modules/$release/kernel" "$name"
	done
	cp "image/usr/lib/modules/$release"/modules.{builtin,builtin.modinfo,order} modules
	rm -rf image

	ln -s "headers/usr/src/linux-headers-$release" build
	sed -i "s|/usr/src/|${PWD%.new}/headers&|" build/Makefile
	# Without it kbuild makes no BTF, and needs no pahole.
	rm -f build/vmlinux
	compiler=gcc-$(($(sed -n 's/^CONFIG_GCC_VERSION=//p' build/.config) / 10000))
	kbuild=$(printf '%s\n' "${headers[@]}" | grep kbuild)
	mapfile -t needs < <("$debian" "$1" depends "$kbuild" | grep -E '^(lib|zlib)')
	toolchain=$(cached "toolchain-${1%-backports}-$compiler-$(recipe make_toolchain \
		use_own_libraries)" make_toolchain "${1%-backports}" "$compiler" "${needs[@]}")
	ln -s "../${toolchain##*/}" toolchain
	ln -s "../../../toolchain/$libraries" headers/$libraries
	use_own_libraries headers headers/usr/lib/linux-kbuild-*
}

# own_config 'NAME...'
own_config() {
	local name

	for name in base $1; do
		cat "$top/tests/vm/configs/$name"
	done
}

# make_own_kernel NAME CONFIGS [PATCH...]: builds Debian's newest source with these files of
# configs/. The objects stay outside the entry, so that a build goes on where the last stopped.
make_own_kernel() {
	local objects=$cache/objects-$1 source kbuild

	"$top/scripts/install-packages" kernel
	source=$("$top/scripts/linux-source" newest)
	if [ $# -gt 2 ]; then
		source=$objects-source
		patch_linux "$source" "${@:3}"
	fi
	kbuild=(own_make -s -j "${JOBS:-$(nproc)}" -C "$source" O="$objects")
	rm -rf "$cache/kernel-$1-"??????????
	own_config "$2" >config
	"${kbuild[@]}" KCONFIG_ALLCONFIG="$PWD/config" allnoconfig
	! grep ^CONFIG_ config | grep -vxFf "$objects/.config" || die "kconfig dropped those options"
	"${kbuild[@]}" vmlinux modules

	ln -s "../objects-$1" build
	cp build/{vmlinux,include/config/kernel.release} .
	mv kernel.release release
	mkdir modules
	find build/ -name '*.ko' -exec cp -t modules {} +
	cp build/modules.{builtin,builtin.modinfo,order} modules
}

# make_amdgpu KERNEL_ENTRY PATCH... modules/: amdgpu alone, with the patches. include/: the header
# that they add. Leaving out displays and old chips saves more than half of the time.
make_amdgpu() {
	local without=(DRM_AMD_{DC,DC_FP,DC_SI,DC_DCE,ACP,ISP} DRM_AMDGPU_{SI,CIK}) work

	"$top/scripts/install-packages" kernel
	workspace amdgpu
	patch_linux "$work/source" "${@:2}"
	mkdir -p include/drm/amd modules "$work"/{include/trace,objects}
	cp "$work/source/include/drm/amd/counters.h" include/drm/amd
	printf '#undef CONFIG_%s\n' "${without[@]}" >include/config.h
	echo '#define CONFIG_DRM_AMDGPU_COUNTERS 1' >>include/config.h
	update include "$work/include"
	without=("${without[@]/#/CONFIG_}")
	kbuild_for "$1" M="$work/source/drivers/gpu/drm/amd/amdgpu" MO="$work/objects" \
		"${without[@]/%/=}" CONFIG_DRM_AMDGPU_COUNTERS=y modules \
		KCFLAGS="-g0 -I$work/include -I$work/source/include/trace -include $work/include/config.h"
	add_module "$work/objects" amdgpu
}

# amdgpu_entry KERNEL_ENTRY
amdgpu_entry() {
	local patches=("$top"/tools/linux/patches/*-drm-*.patch) key

	key=$({ echo "${1##*/}" && recipe make_amdgpu add_module && cat "${patches[@]}"; } | digest)
	cached "amdgpu-$key" make_amdgpu "$1" "${patches[@]}"
}

# kbuild_for KERNEL_ENTRY ARGUMENT...: runs its kbuild, with its compiler.
kbuild_for() {
	local pahole

	# BTF is of no use here. Even without it, kbuild would warn of the version of pahole.
	pahole=$(sed -n 's/^CONFIG_PAHOLE_VERSION=//p' "$1/build/.config")
	PATH=$1/toolchain/usr/bin:$PATH own_make -s -j "${JOBS:-$(nproc)}" -C "$1/build" \
		CONFIG_DEBUG_INFO_BTF_MODULES= PAHOLE_VERSION="$pahole" "${@:2}"
}

# The kernel "series" is the debug kernel with all our patches, and so has the driver.
kernel_entry() {
	local key patches

	key=$(digest <<<"${boot_modules[*]} ${other_modules[*]} $(recipe make_kernel add_module \
		unpack_kernel use_own_libraries)")
	case $1 in
	newest) cached "kernel-$1-$key" make_kernel stable-backports amd64 ;;
	6.12) cached "kernel-$1-$key" make_kernel bookworm 6.12-amd64 ;;
	6.1) cached "kernel-$1-$key" make_kernel bookworm amd64 ;;
	oldest) cached "kernel-$1-$key" make_kernel bullseye amd64 ;;
	debug | kunit)
		key=$({ own_config "$1" && recipe make_own_kernel; } | digest)
		cached "kernel-$1-$key" make_own_kernel "$1" "$1"
		;;
	series)
		own_make -s -C "$top" quiet= linux-series >&2
		patches=("$top"/build/patches/linux/*-{drm,perf-core,perf-amdgpu-Add-[aK]}*.patch)
		mapfile -t patches < <(printf '%s\n' "${patches[@]}" | sort)
		key=$({ own_config 'debug series' && recipe make_own_kernel && cat "${patches[@]}"; } | digest)
		cached "kernel-$1-$key" make_own_kernel "$1" 'debug series' "${patches[@]}"
		;;
	*) die "unknown kernel '$1': choose newest, 6.12, 6.1, oldest or debug" ;;
	esac
}
