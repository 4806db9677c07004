/* SPDX-License-Identifier: GPL-2.0-only OR MIT */
/* Finding GPUs, and announcing them to the module. */
#ifndef PERFD_DISCOVER_H
#define PERFD_DISCOVER_H

#include "gpu.h"

enum gate_choice {
	GATE_AUTO,
	GATE_PROBES,
	GATE_IOCTL,
	GATE_LIBRARY_ONLY
};

struct options {
	/* NULL to choose for each GPU. */
	const struct route *route;
	enum gate_choice gate;
	bool allow_users;
};

/* Brings gpus[] in line with sysfs. False if the daemon cannot go on. */
bool discover_gpus(const struct options *options);
void discover_drop(struct gpu *gpu);

#endif /* PERFD_DISCOVER_H */
