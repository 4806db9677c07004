// SPDX-License-Identifier: GPL-2.0-only OR MIT
/* The tutorial's program. It fills a table row by row, or with -DONE_LAUNCH all at once. */
#include <hip/hip_runtime.h>
#include <stdio.h>

#define ROWS	  16
#define COLUMNS	  8192
#define STEPS	  20000
#define WORKGROUP 256

/* Each work-item follows the logistic map from a start of its own. */
__global__ void iterate(float *table, int first)
{
	int i = first + blockIdx.x * blockDim.x + threadIdx.x;
	float x = (i + 0.5f) / (ROWS * COLUMNS);

	for (int step = 0; step < STEPS; step++)
		x = 3.9f * x * (1 - x);
	table[i] = x;
}

static void fill(float *table)
{
#ifdef ONE_LAUNCH
	iterate<<<ROWS * COLUMNS / WORKGROUP, WORKGROUP>>>(table, 0);
#else
	for (int row = 0; row < ROWS; row++)
		iterate<<<COLUMNS / WORKGROUP, WORKGROUP>>>(table, row * COLUMNS);
#endif
}

static void check(hipError_t error)
{
	if (error != hipSuccess) {
		fprintf(stderr, "rows: %s\n", hipGetErrorString(error));
		exit(1);
	}
}

int main(void)
{
	float *table;

	check(hipMalloc(&table, sizeof(float) * ROWS * COLUMNS));
	fill(table);
	check(hipGetLastError());
	check(hipDeviceSynchronize());
	check(hipFree(table));
	return 0;
}
