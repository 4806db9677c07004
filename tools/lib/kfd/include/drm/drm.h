/* SPDX-License-Identifier: GPL-2.0-only OR MIT */
/* linux/kfd_ioctl.h includes this header, which Debian 12 has only under libdrm's name. */
#include <libdrm/drm.h>
