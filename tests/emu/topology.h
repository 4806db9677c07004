/* SPDX-License-Identifier: GPL-2.0-only OR MIT */
/* Which units an emulated GPU has. This header stands alone, for the counter model. */
#ifndef EMU_TOPOLOGY_H
#define EMU_TOPOLOGY_H

#include <stdint.h>

#define MAX_XCCS 8
#define MAX_SES	 8
#define MAX_SAS	 2

/**
 * struct topology - the units of one PCI device, fused-off ones included
 * @xccs: copies of the graphics core
 * @ses: shader engines of an XCC
 * @sas: shader arrays of a shader engine
 * @cus: compute units of a shader array
 * @l2_channels: L2 channels of an XCC
 * @l2_disabled: mask of the fused-off channels, the same in each XCC
 * @cu_mask: the live compute units; a fused-off shader engine has none
 */
struct topology {
	unsigned int xccs;
	unsigned int ses;
	unsigned int sas;
	unsigned int cus;
	unsigned int l2_channels;
	uint32_t l2_disabled;
	uint32_t cu_mask[MAX_XCCS][MAX_SES][MAX_SAS];
};

#endif /* EMU_TOPOLOGY_H */
