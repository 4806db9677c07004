/* SPDX-License-Identifier: GPL-2.0-only OR MIT */
/*
 * How a process tells the daemon's census what its queues are like.
 *
 * The lasting record is the name of an empty mapping, which the daemon finds in
 * /proc/PID/maps whenever it starts and in whatever container the process is.
 * A process may be gone before the daemon looks, so it also causes an event on
 * /dev/kfd, which fanotify queues with its pid: a change of the timestamps for
 * good news, a read-only open for bad. Neither waits for, or needs, a daemon.
 */
#ifndef KFD_DECLARE_H
#define KFD_DECLARE_H

/* Of several declarations, the highest holds. */
enum declaration {
	DECLARED_NOTHING,
	/* It opens each of its queues before any work is on it. */
	DECLARED_OPEN,
	/* It opens the application's queues, but not those of the runtime. */
	DECLARED_PARTLY_OPEN,
	/* It failed to open a queue. */
	DECLARED_CLOSED,
	/* Its queues run no waves: it is one of the daemon's workers. */
	DECLARED_WORKER,
};

#define DECLARATION_PREFIX "amdgpu-perf-gate="

/* Call it before creating a queue. It keeps errno. */
void declare_queues(enum declaration declaration);

#endif /* KFD_DECLARE_H */
