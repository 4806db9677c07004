// SPDX-License-Identifier: GPL-2.0-only OR MIT
/*
 * An ordinary HIP program, which knows nothing of counters or of the emulated GPU.
 *
 *   app ROUNDS
 *
 * It copies data to the GPU and back, and then launches ROUNDS rounds of kernels on streams
 * and in a graph. It prints what it finds, as lines of "NAME VALUE". What the kernels compute
 * is not checked, because the emulated GPU runs no shader.
 */
#include <err.h>
#include <hip/hip_runtime.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

#define ITEMS	 (1 << 16)
#define PAUSE_MS 400

#define check(call) check_status(call, #call)

static void check_status(hipError_t status, const char *call)
{
	if (status != hipSuccess)
		errx(1, "%s: %s", call, hipGetErrorString(status));
}

static double now_ms(void)
{
	struct timespec now;

	clock_gettime(CLOCK_MONOTONIC, &now);
	return now.tv_sec * 1e3 + now.tv_nsec / 1e6;
}

__global__ void saxpy(float a, const float *x, float *y)
{
	unsigned int i = blockIdx.x * blockDim.x + threadIdx.x;

	y[i] += a * x[i];
}

template <typename T> __global__ void transpose(const T *from, T *to)
{
	unsigned int column = blockIdx.x * blockDim.x + threadIdx.x;
	unsigned int row = blockIdx.y * blockDim.y + threadIdx.y;

	to[column * gridDim.y * blockDim.y + row] = from[row * gridDim.x * blockDim.x + column];
}

static void fill_randomly(char *bytes, size_t size)
{
	unsigned int state = random();

	for (size_t i = 0; i < size; i++) {
		state = state * 1664525 + 1013904223;
		bytes[i] = state >> 24;
	}
}

static void report_copy(const char *name, const char *sent, const char *received, size_t size)
{
	printf("copy-%s %s\n", name, memcmp(sent, received, size) ? "differs" : "same");
}

static void report_time(const char *name, hipEvent_t from, hipEvent_t to)
{
	float ms;

	check(hipEventElapsedTime(&ms, from, to));
	printf("%s-us %.0f\n", name, ms * 1e3);
}

/* HIP sends a small buffer through one of its own, and pins a large one where it lies. */
static void copy_pageable(const char *name, size_t size)
{
	char *sent = (char *)malloc(size), *received = (char *)calloc(1, size), *device;

	if (!sent || !received)
		err(1, "malloc");
	fill_randomly(sent, size);
	check(hipMalloc(&device, size));
	check(hipMemcpy(device, sent, size, hipMemcpyHostToDevice));
	check(hipMemcpy(received, device, size, hipMemcpyDeviceToHost));
	report_copy(name, sent, received, size);
	check(hipFree(device));
	free(received);
	free(sent);
}

/* The data is made late, so it arrives only if each step waits for the one before. */
static void copy_in_order(hipStream_t first, hipStream_t second)
{
	hipStreamCallback_t make_data = [](hipStream_t, hipError_t, void *bytes) {
		usleep(PAUSE_MS * 1000);
		fill_randomly((char *)bytes, ITEMS);
	};
	char *sent, *received, *device;
	hipEvent_t start, arrived;

	check(hipHostMalloc(&sent, ITEMS));
	check(hipHostMalloc(&received, ITEMS));
	check(hipMalloc(&device, ITEMS));
	check(hipEventCreate(&start));
	check(hipEventCreate(&arrived));
	check(hipEventRecord(start, first));
	check(hipStreamAddCallback(first, make_data, sent, 0));
	check(hipMemcpyAsync(device, sent, ITEMS, hipMemcpyHostToDevice, first));
	check(hipEventRecord(arrived, first));
	check(hipStreamWaitEvent(second, arrived, 0));
	check(hipMemcpyAsync(received, device, ITEMS, hipMemcpyDeviceToHost, second));
	check(hipDeviceSynchronize());
	report_copy("in-order", sent, received, ITEMS);
	report_time("late-copy", start, arrived);
	check(hipEventDestroy(arrived));
	check(hipEventDestroy(start));
	check(hipFree(device));
	check(hipHostFree(received));
	check(hipHostFree(sent));
}

static hipGraphExec_t make_graph(hipStream_t stream, float *x, float *y)
{
	hipGraphExec_t launchable;
	hipGraph_t graph;

	check(hipStreamBeginCapture(stream, hipStreamCaptureModeGlobal));
	saxpy<<<7, 256, 0, stream>>>(2, x, y);
	transpose<<<dim3(3, 3), dim3(8, 8), 0, stream>>>(y, x);
	check(hipStreamEndCapture(stream, &graph));
	check(hipGraphInstantiate(&launchable, graph, NULL, NULL, 0));
	return launchable;
}

/* In waves of 64 lanes, a round has 1024 + 60 + 22, and 28 + 9 in the graph. */
static void launch_rounds(int rounds, hipStream_t first, hipStream_t second, float *x, float *y)
{
	hipGraphExec_t graph = make_graph(first, x, y);
	hipEvent_t transposed;

	check(hipEventCreate(&transposed));
	for (int round = 0; round < rounds; round++) {
		saxpy<<<ITEMS / 256, 256>>>(2, x, y);
		transpose<<<dim3(5, 3), dim3(16, 16), 0, first>>>(y, x);
		check(hipEventRecord(transposed, first));
		check(hipStreamWaitEvent(second, transposed, 0));
		saxpy<<<11, 100, 0, second>>>(2, x, y);
		check(hipGetLastError());
		check(hipGraphLaunch(graph, first));
	}
	check(hipDeviceSynchronize());
}

/* Times a kernel and then a pause by the GPU's clock, and both together by the host's. */
static void time_kernel(hipStream_t stream, float *x, float *y)
{
	hipEvent_t start, computed, paused;
	double before;

	check(hipEventCreate(&start));
	check(hipEventCreate(&computed));
	check(hipEventCreate(&paused));
	before = now_ms();
	check(hipEventRecord(start, stream));
	saxpy<<<5, 256, 0, stream>>>(2, x, y);
	check(hipEventRecord(computed, stream));
	check(hipEventSynchronize(computed));
	usleep(PAUSE_MS * 1000);
	check(hipEventRecord(paused, stream));
	check(hipEventSynchronize(paused));
	printf("host-us %.0f\n", (now_ms() - before) * 1e3);
	report_time("kernel", start, computed);
	report_time("pause", computed, paused);
}

int main(int argc, char **argv)
{
	hipStream_t first, second;
	float *x, *y;

	if (argc != 2 || atoi(argv[1]) < 1)
		errx(2, "usage: app ROUNDS");
	setlinebuf(stdout);
	check(hipStreamCreate(&first));
	check(hipStreamCreate(&second));

	copy_pageable("small", 101);
	copy_pageable("large", (2 << 20) + 3);
	copy_in_order(first, second);

	check(hipMalloc(&x, ITEMS * sizeof(*x)));
	check(hipMalloc(&y, ITEMS * sizeof(*y)));
	check(hipMemset(x, 0, ITEMS * sizeof(*x)));
	check(hipMemcpy(y, x, ITEMS * sizeof(*y), hipMemcpyDeviceToDevice));
	launch_rounds(atoi(argv[1]), first, second, x, y);
	time_kernel(first, x, y);
	return 0;
}
