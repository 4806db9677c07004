// SPDX-License-Identifier: GPL-2.0-only OR MIT
/*
 * An ordinary OpenCL program, with launches of random sizes on the first GPU.
 *
 *   OCL_ICD_VENDORS=libamdocl64.so opencl SEED ROUNDS
 *
 * It prints each launch as launches.hip does.
 */
#define CL_TARGET_OPENCL_VERSION 200
#include <CL/cl.h>
#include <err.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#define MOST_GROUPS 300
#define MOST_ITEMS  256

/* From AMD's cl_amd_device_attribute_query. */
#define DEVICE_TOPOLOGY_AMD 0x4037

struct topology {
	cl_uint type;
	cl_uchar unused[17];
	cl_uchar bus;
	cl_uchar slot;
	cl_uchar function;
};

#define check(call) check_status(call, #call)

static const char *const names[] = { "scale", "shift" };
static const char *source = "kernel void scale(global float *x) { x[get_global_id(0)] *= 2; }\n"
			    "kernel void shift(global float *x) { x[get_global_id(0)] += 1; }\n";

static void check_status(cl_int status, const char *call)
{
	if (status != CL_SUCCESS)
		errx(1, "%s: error %d", call, status);
}

static void launch(cl_command_queue queue, cl_kernel kernel, const char *name,
		   const struct topology *place)
{
	size_t groups = 1 + random() % MOST_GROUPS, items = 1 + random() % MOST_ITEMS;
	size_t grid = groups * items;

	check(clEnqueueNDRangeKernel(queue, kernel, 1, NULL, &grid, &items, 0, NULL, NULL));
	printf("%d %02x:%02x %s %zu %zu\n", getpid(), place->bus, place->slot, name, grid,
	       groups * ((items + 63) / 64));
}

int main(int argc, char **argv)
{
	cl_command_queue queue;
	cl_platform_id platform;
	struct topology place;
	cl_kernel kernels[2];
	cl_device_id device;
	cl_context context;
	cl_program program;
	cl_int status;
	cl_mem buffer;

	if (argc != 3)
		errx(2, "usage: opencl SEED ROUNDS");
	check(clGetPlatformIDs(1, &platform, NULL));
	check(clGetDeviceIDs(platform, CL_DEVICE_TYPE_GPU, 1, &device, NULL));
	check(clGetDeviceInfo(device, DEVICE_TOPOLOGY_AMD, sizeof(place), &place, NULL));
	context = clCreateContext(NULL, 1, &device, NULL, NULL, &status);
	check_status(status, "clCreateContext");
	queue = clCreateCommandQueueWithProperties(context, device, NULL, &status);
	check_status(status, "clCreateCommandQueueWithProperties");
	buffer = clCreateBuffer(context, CL_MEM_READ_WRITE,
				MOST_GROUPS * MOST_ITEMS * sizeof(float), NULL, &status);
	check_status(status, "clCreateBuffer");
	program = clCreateProgramWithSource(context, 1, &source, NULL, &status);
	check_status(status, "clCreateProgramWithSource");
	check(clBuildProgram(program, 1, &device, NULL, NULL, NULL));
	for (int i = 0; i < 2; i++) {
		kernels[i] = clCreateKernel(program, names[i], &status);
		check_status(status, "clCreateKernel");
		check(clSetKernelArg(kernels[i], 0, sizeof(buffer), &buffer));
	}

	srandom(atoi(argv[1]));
	for (int i = 0; i < 2 * atoi(argv[2]); i++)
		launch(queue, kernels[i % 2], names[i % 2], &place);
	check(clFinish(queue));
	return 0;
}
