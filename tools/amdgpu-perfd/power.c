// SPDX-License-Identifier: GPL-2.0-only OR MIT
/*
 * The state belongs to a DRM context, so the kernel ends it however the worker
 * dies. It keeps GFXOFF away too; debugfs could do that, but never lets go.
 */
#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <string.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include <libdrm/amdgpu_drm.h>

#include <kfd/sysfs.h>

#include "power.h"

#define FIRST_GENERATION 10

static struct {
	int fd;
	uint32_t context;
	/* Without power management, amdgpu accepts a state but never reports it. */
	bool confirmed;
	char level_path[128];
	/* A level that the administrator had forced, which the kernel would replace with auto. */
	char level[32];
} power = { .fd = -1 };

static int context_op(uint32_t op, uint32_t flags, union drm_amdgpu_ctx_out *out)
{
	union drm_amdgpu_ctx args = { .in = { .op = op, .flags = flags, .ctx_id = power.context } };

	if (ioctl(power.fd, DRM_IOCTL_AMDGPU_CTX, &args))
		return -errno;
	*out = args.out;
	return 0;
}

static bool is_stable(void)
{
	union drm_amdgpu_ctx_out out = {};

	context_op(AMDGPU_CTX_OP_GET_STABLE_PSTATE, 0, &out);
	return out.pstate.flags != AMDGPU_CTX_STABLE_PSTATE_NONE;
}

int power_hold(const struct device *device)
{
	union drm_amdgpu_ctx_out out = {};
	int err;

	if (device->generation < FIRST_GENERATION)
		return 0;
	if (power.fd >= 0)
		return !power.confirmed || is_stable() ? 0 : -ECANCELED;

	power.fd = device_open_render(device);
	if (power.fd < 0)
		return power.fd;
	err = context_op(AMDGPU_CTX_OP_ALLOC_CTX, 0, &out);
	if (err)
		return err;
	power.context = out.alloc.ctx_id;

	if (!is_stable()) {
		snprintf(power.level_path, sizeof(power.level_path),
			 AMDGPU_SYSFS "/%s/power_dpm_force_performance_level", device->address);
		read_text(power.level, sizeof(power.level), "%s", power.level_path);
		err = context_op(AMDGPU_CTX_OP_SET_STABLE_PSTATE, AMDGPU_CTX_STABLE_PSTATE_STANDARD,
				 &out);
	}
	power.confirmed = is_stable();
	return err;
}

void power_release(void)
{
	bool restore;
	int fd;

	if (power.fd < 0)
		return;
	restore = *power.level && strcmp(power.level, "auto") && is_stable();
	close(power.fd);
	power.fd = -1;

	fd = restore ? open(power.level_path, O_WRONLY | O_CLOEXEC) : -1;
	if (fd >= 0) {
		/* If amdgpu refuses, nothing better than auto is left. */
		ssize_t written __maybe_unused = write(fd, power.level, strlen(power.level));

		close(fd);
	}
	*power.level = '\0';
}
