// SPDX-License-Identifier: GPL-2.0-only OR MIT
/* The kernels of test-dispatches. Each does what the emulated GPU makes of its orders. */
#include <hip/hip_runtime.h>

#include "../emu/orders.h"

#define NS_PER_TICK 10

static __device__ void obey(const kernel_orders &orders)
{
	uint64_t end = wall_clock64() + orders.duration_ns / NS_PER_TICK;

	if (orders.sets)
		*(volatile uint64_t *)orders.sets = 1;
	while ((uint64_t)wall_clock64() < end)
		;
	while (orders.waits_for && !*(volatile uint64_t *)orders.waits_for)
		;
}

__global__ void copy(kernel_orders orders)
{
	obey(orders);
}

template <typename T, int N> __global__ void reduce(kernel_orders orders)
{
	obey(orders);
}

template __global__ void reduce<float, 64>(kernel_orders orders);

extern "C" __global__ void seldom(kernel_orders orders)
{
	obey(orders);
}
