# SPDX-License-Identifier: GPL-2.0-only OR MIT
# shellcheck shell=bash
#
# A cluster of one node, in a guest that was started with --cluster. Source perf.sh first.

slurm_is_idle() {
	[ "$(sinfo -h -o %t 2>/dev/null)" = idle ] && [ -z "$(squeue -h)" ]
}

# start_slurm FILES [SETTING...]: FILES are the GPUs' device files, in the order of Slurm's numbers.
start_slurm() {
	local node=${HOSTNAME%%.*} files

	read -r -a files <<<"$1"
	mkdir -p /etc/{slurm,munge} /run/munge /var/{lib,log}/munge /var/spool/slurm{d,ctld}
	echo "127.0.0.1 localhost $node" >/etc/hosts
	busybox ip link set lo up
	# getaddrinfo() takes a host that has only 127.0.0.1 for one without IPv4.
	busybox ip address replace 127.0.0.2/8 dev lo
	mountpoint -q /sys/fs/cgroup || mount -t cgroup2 none /sys/fs/cgroup
	mkdir -p /sys/fs/cgroup/system.slice
	printf 'Name=gpu File=%s Flags=amd_gpu_env\n' "${files[@]}" >/etc/slurm/gres.conf
	printf '%s\n' CgroupPlugin=cgroup/v2 IgnoreSystemd=yes >/etc/slurm/cgroup.conf
	printf '%s\n' ClusterName=rig "SlurmctldHost=$node(127.0.0.1)" SlurmUser=root GresTypes=gpu \
		ProctrackType=proctrack/cgroup TaskPlugin=task/none SelectType=select/cons_tres \
		SelectTypeParameters=CR_CPU \
		MpiDefault=none MailProg=/bin/true MessageTimeout=100 ReturnToService=2 \
		SlurmdParameters=config_overrides StateSaveLocation=/var/spool/slurmctld \
		SlurmdSpoolDir=/var/spool/slurmd Slurm{d,ctld}LogFile=/var/log/slurm.log \
		"NodeName=$node NodeAddr=127.0.0.1 CPUs=8 Gres=gpu:${#files[@]}" \
		"PartitionName=all Nodes=$node Default=YES" "${@:2}" >/etc/slurm/slurm.conf
	[ -e /etc/munge/munge.key ] || mungekey
	munged --force --foreground 2>/var/log/munged.log &
	slurm_daemons=($!)
	eventually 60 test -S /run/munge/munge.socket.2 || return
	slurmctld -D -c 2>/dev/null &
	slurm_daemons+=($!)
	slurmd -D 2>/dev/null &
	slurm_daemons+=($!)
	eventually 120 slurm_is_idle || { diag "$(tail -n 30 /var/log/slurm.log)" && false; }
}

stop_slurm() {
	kill "${slurm_daemons[@]}"
	wait "${slurm_daemons[@]}"
}
