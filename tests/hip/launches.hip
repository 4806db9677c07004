// SPDX-License-Identifier: GPL-2.0-only OR MIT
/*
 * An ordinary HIP program whose launches have random sizes.
 *
 *   launches SEED ROUNDS REPEATS [pause]
 *
 * Each round draws new sizes. It then launches REPEATS times, on every GPU, a kernel on each of
 * two streams and a graph of both. At the end come a timed kernel and a cooperative one.
 * With "pause", it waits as test-dispatches does before the rounds and before that last kernel.
 *
 * For each launch it prints its PID, the GPU's bus:slot, the kernel, the grid in work-items, the
 * waves of 64 lanes and the ROCTx ranges. Other lines start with '#'.
 */
#include <err.h>
#include <hip/hip_runtime.h>
#include <hip/hip_ext.h>
#include <roctracer/roctx.h>
#include <stdio.h>
#include <stdlib.h>
#include <string>
#include <unistd.h>
#include <vector>

#define PAUSE_FD    3
#define MOST_BLOCKS 300
#define MOST_TILES  20
#define TILE	    16
#define ITEMS	    (MOST_BLOCKS * 1024)

#define check(call) check_status(call, #call)

struct shape {
	dim3 blocks;
	dim3 threads;
};

struct gpu {
	int number;
	hipDeviceProp_t properties;
	hipStream_t first, second;
	float *x, *y;
	/* Of this round. */
	shape line, square, graph_line, graph_square;
	hipGraphExec_t graph;
};

static std::string ranges;

struct range {
	size_t outer = ranges.size();

	explicit range(const char *name)
	{
		roctxRangePush(name);
		ranges += (outer ? "/" : "") + std::string(name);
	}

	~range()
	{
		roctxRangePop();
		ranges.resize(outer);
	}
};

static void check_status(hipError_t status, const char *call)
{
	if (status != hipSuccess)
		errx(1, "%s: %s", call, hipGetErrorString(status));
}

__global__ void saxpy(float a, const float *x, float *y)
{
	unsigned int i = blockIdx.x * blockDim.x + threadIdx.x;

	y[i] += a * x[i];
}

template <typename T, int N> __global__ void transpose(const T *from, T *to)
{
	__shared__ T tile[N][N];
	unsigned int column = blockIdx.x * N, row = blockIdx.y * N;

	tile[threadIdx.y][threadIdx.x] =
		from[(row + threadIdx.y) * gridDim.x * N + column + threadIdx.x];
	__syncthreads();
	to[(column + threadIdx.y) * gridDim.y * N + row + threadIdx.x] =
		tile[threadIdx.x][threadIdx.y];
}

__global__ void together(float *x)
{
	x[blockIdx.x * blockDim.x + threadIdx.x] = 1;
}

static shape random_line(void)
{
	return { dim3(1 + random() % MOST_BLOCKS), dim3(1 + random() % 1024) };
}

static shape random_square(void)
{
	unsigned int columns = 1 + random() % MOST_TILES, rows = 1 + random() % MOST_TILES;

	return { dim3(columns, rows), dim3(TILE, TILE) };
}

static void print_launch(const gpu &gpu, const char *kernel, const shape &shape)
{
	unsigned int blocks = shape.blocks.x * shape.blocks.y;
	unsigned int threads = shape.threads.x * shape.threads.y;

	printf("%d %02x:%02x %s %u %u%s%s\n", getpid(), gpu.properties.pciBusID,
	       gpu.properties.pciDeviceID, kernel, blocks * threads, blocks * ((threads + 63) / 64),
	       ranges.empty() ? "" : " ", ranges.c_str());
}

static void launch_pair(const gpu &gpu, const shape &line, const shape &square, hipStream_t second)
{
	saxpy<<<line.blocks, line.threads, 0, gpu.first>>>(2, gpu.x, gpu.y);
	transpose<float, TILE><<<square.blocks, square.threads, 0, second>>>(gpu.y, gpu.x);
	check(hipGetLastError());
}

static void open_gpu(gpu &gpu, int number)
{
	gpu.number = number;
	check(hipSetDevice(number));
	check(hipGetDeviceProperties(&gpu.properties, number));
	check(hipStreamCreateWithFlags(&gpu.first, hipStreamNonBlocking));
	check(hipStreamCreateWithFlags(&gpu.second, hipStreamNonBlocking));
	check(hipMalloc(&gpu.x, ITEMS * sizeof(float)));
	check(hipMalloc(&gpu.y, ITEMS * sizeof(float)));
}

static void draw_sizes(gpu &gpu)
{
	hipGraph_t graph;

	gpu.line = random_line();
	gpu.square = random_square();
	gpu.graph_line = random_line();
	gpu.graph_square = random_square();
	check(hipSetDevice(gpu.number));
	check(hipStreamBeginCapture(gpu.first, hipStreamCaptureModeGlobal));
	launch_pair(gpu, gpu.graph_line, gpu.graph_square, gpu.first);
	check(hipStreamEndCapture(gpu.first, &graph));
	check(hipGraphInstantiate(&gpu.graph, graph, NULL, NULL, 0));
}

static void launch_step(const gpu &gpu)
{
	range step("step");

	check(hipSetDevice(gpu.number));
	launch_pair(gpu, gpu.line, gpu.square, gpu.second);
	print_launch(gpu, "saxpy", gpu.line);
	print_launch(gpu, "transpose", gpu.square);

	range inner("graph");

	check(hipGraphLaunch(gpu.graph, gpu.first));
	print_launch(gpu, "saxpy", gpu.graph_line);
	print_launch(gpu, "transpose", gpu.graph_square);
}

/* The events get the timestamps of the kernel's own completion signal. */
static void launch_timed(const gpu &gpu)
{
	shape line = random_line();
	hipEvent_t start, end;
	float ms;

	check(hipEventCreate(&start));
	check(hipEventCreate(&end));
	hipExtLaunchKernelGGL(saxpy, line.blocks, line.threads, 0, gpu.first, start, end, 0, 2.0f,
			      (const float *)gpu.x, gpu.y);
	print_launch(gpu, "saxpy", line);
	check(hipEventSynchronize(end));
	check(hipEventElapsedTime(&ms, start, end));
	printf("# timed %.0f\n", ms * 1e6);
}

static void launch_cooperative(gpu &gpu)
{
	void *arguments[] = { &gpu.x };

	if (!gpu.properties.cooperativeLaunch) {
		puts("# cooperative unsupported");
		return;
	}
	check(hipLaunchCooperativeKernel((void *)together, dim3(3), dim3(64), arguments, 0,
					 gpu.first));
	check(hipStreamSynchronize(gpu.first));
	puts("# cooperative done");
}

static void pause_for_line(void)
{
	char newline;

	dprintf(PAUSE_FD, "%d\n", getpid());
	if (read(STDIN_FILENO, &newline, 1) < 0)
		err(1, "read");
}

int main(int argc, char **argv)
{
	int count;

	if (argc != 4 && argc != 5)
		errx(2, "usage: launches SEED ROUNDS REPEATS [pause]");
	setlinebuf(stdout);
	check(hipGetDeviceCount(&count));

	std::vector<gpu> gpus(count);

	for (int i = 0; i < count; i++)
		open_gpu(gpus[i], i);
	if (argv[4])
		pause_for_line();
	/* The runtime draws numbers too while it starts. */
	srandom(atoi(argv[1]));
	for (int round = 0; round < atoi(argv[2]); round++) {
		range outer(round % 2 ? "odd round" : "even round");

		for (gpu &gpu : gpus)
			draw_sizes(gpu);
		for (int i = 0; i < atoi(argv[3]); i++)
			for (const gpu &gpu : gpus)
				launch_step(gpu);
	}
	for (const gpu &gpu : gpus) {
		check(hipSetDevice(gpu.number));
		check(hipDeviceSynchronize());
	}
	launch_timed(gpus.back());
	if (argv[4])
		pause_for_line();
	launch_cooperative(gpus.back());
	return 0;
}
