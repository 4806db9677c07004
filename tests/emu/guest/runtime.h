/* SPDX-License-Identifier: GPL-2.0-only OR MIT */
/* What the guest's programs on plain ROCr share. These functions exit when they fail. */
#ifndef EMU_GUEST_RUNTIME_H
#define EMU_GUEST_RUNTIME_H

#include <hsa/hsa.h>
#include <hsa/hsa_ext_amd.h>

#define check(call) check_status(call, #call)

#define SYSTEM_FENCES                                                        \
	(HSA_FENCE_SCOPE_SYSTEM << HSA_PACKET_HEADER_SCACQUIRE_FENCE_SCOPE | \
	 HSA_FENCE_SCOPE_SYSTEM << HSA_PACKET_HEADER_SCRELEASE_FENCE_SCOPE)

void check_status(hsa_status_t status, const char *call);
/* An attribute of 32 bits; AMD's own too. */
uint32_t agent_number(hsa_agent_t agent, int attribute);
/* Zeroed memory of the host, which the GPUs can read and write. */
void *shared_memory(hsa_agent_t agent, size_t size);
/* Waits for room in the ring, and then appends a packet of any type. */
void submit(hsa_queue_t *queue, const void *packet);
void wait_for_zero(hsa_signal_t signal);

#endif /* EMU_GUEST_RUNTIME_H */
