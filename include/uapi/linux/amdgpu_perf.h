/* SPDX-License-Identifier: ((GPL-2.0-only WITH Linux-syscall-note) OR MIT) */
/* The encoding of the perf events of amdgpu_perf. */
#ifndef _UAPI_LINUX_AMDGPU_PERF_H
#define _UAPI_LINUX_AMDGPU_PERF_H

#define AMDGPU_PERF_MAX_XCCS	  8
#define AMDGPU_PERF_MAX_SES	  8
#define AMDGPU_PERF_MAX_SAS	  2
#define AMDGPU_PERF_MAX_INSTANCES 32

/* perf_event_attr.config. Each PMU's format directory has the same names. */
#define AMDGPU_PERF_CONFIG_EVENT      0xffffULL
/* Integrate a level event. This takes two hardware counters. */
#define AMDGPU_PERF_CONFIG_ACCUM      (1ULL << 16)
/* Enabling and disabling return at once; the client syncs when it has to. */
#define AMDGPU_PERF_CONFIG_NOWAIT     (1ULL << 17)
/* Between two reads, add the largest or smallest instance, not their sum. */
#define AMDGPU_PERF_CONFIG_MAX	      (1ULL << 18)
#define AMDGPU_PERF_CONFIG_MIN	      (1ULL << 19)
/* Use no counter: each read adds the number of selected live instances. */
#define AMDGPU_PERF_CONFIG_POPULATION (1ULL << 20)

/* 0 to 3. A group gets only the counters left by those whose leaders have a lower number. */
#define AMDGPU_PERF_CONFIG_YIELD_SHIFT 21
#define AMDGPU_PERF_CONFIG_YIELD       (3ULL << AMDGPU_PERF_CONFIG_YIELD_SHIFT)

/*
 * With POPULATION: a read() waits as one of the sync file does, and fails alike.
 * A PMU has either this term or that file.
 */
#define AMDGPU_PERF_CONFIG_SYNC (1ULL << 23)

/*
 * config1 has a bit for each instance of a bank; config2 has one for each
 * shader engine, shader array and XCC. An empty mask selects all.
 */
#define AMDGPU_PERF_CONFIG2_SE_SHIFT  0
#define AMDGPU_PERF_CONFIG2_SA_SHIFT  16
#define AMDGPU_PERF_CONFIG2_XCC_SHIFT 32

#define AMDGPU_PERF_CONFIG1_INSTANCES 0xffffffffULL
#define AMDGPU_PERF_CONFIG2_SES	      (0xffffULL << AMDGPU_PERF_CONFIG2_SE_SHIFT)
#define AMDGPU_PERF_CONFIG2_SAS	      (0xffffULL << AMDGPU_PERF_CONFIG2_SA_SHIFT)
#define AMDGPU_PERF_CONFIG2_XCCS      (0xffffULL << AMDGPU_PERF_CONFIG2_XCC_SHIFT)

#endif /* _UAPI_LINUX_AMDGPU_PERF_H */
