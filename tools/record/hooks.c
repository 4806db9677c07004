// SPDX-License-Identifier: GPL-2.0-only OR MIT
/*
 * libamdgpu-perf-record.so: the part of "amdgpu-perf record" that is in the application. It
 * holds each dispatch on the GPU while the tool samples the counters before and after it.
 */
#include <stdlib.h>

#include <rocr/tables.h>

#include "agent.h"
#include "kernels.h"
#include "runtime.h"
#include "tool.h"

struct runtime rocr;

/* What was in the tables before us: the runtime's own, or another tool's. */
static struct {
	int (*load)(hsa_handle executable, hsa_handle agent, hsa_handle code, const char *options);
	int (*load_for_agent)(hsa_handle executable, hsa_handle agent, hsa_handle reader,
			      const char *options, hsa_handle *code);
	int (*freeze)(hsa_handle executable, const char *options);
	int (*destroy_executable)(hsa_handle executable);
} below;

/* By the time the executable is frozen, the application may have freed the image. */
static int loaded(int status, hsa_handle executable)
{
	if (!status && rocr.is_active)
		kernels_loaded(executable);
	return status;
}

static int hook_load(hsa_handle executable, hsa_handle agent, hsa_handle code, const char *options)
{
	return loaded(below.load(executable, agent, code, options), executable);
}

static int hook_load_for_agent(hsa_handle executable, hsa_handle agent, hsa_handle reader,
			       const char *options, hsa_handle *code)
{
	return loaded(below.load_for_agent(executable, agent, reader, options, code), executable);
}

static int hook_freeze(hsa_handle executable, const char *options)
{
	int status;

	upload_begin();
	status = below.freeze(executable, options);
	upload_end();
	return status;
}

static int hook_destroy_executable(hsa_handle executable)
{
	kernels_forget(executable);
	return below.destroy_executable(executable);
}

static bool find_functions(struct hsa_api *api)
{
	int (*get_extension)(uint16_t extension, uint16_t major, size_t size, void *table);
	void **core = api->core->entries, **amd = api->amd->entries;

	rocr = (struct runtime){
		.system_info = core[HSA_SYSTEM_GET_INFO],
		.agent_info = core[HSA_AGENT_GET_INFO],
		.load_read_index = core[HSA_QUEUE_LOAD_READ_INDEX],
		.load_write_index = core[HSA_QUEUE_LOAD_WRITE_INDEX],
		.signal_create = core[HSA_SIGNAL_CREATE],
		.signal_destroy = core[HSA_SIGNAL_DESTROY],
		.signal_load = core[HSA_SIGNAL_LOAD],
		.signal_store = core[HSA_SIGNAL_STORE],
		.signal_subtract = core[HSA_SIGNAL_SUBTRACT],
		.wait_any = amd[HSA_AMD_SIGNAL_WAIT_ANY],
		.dispatch_time = amd[HSA_AMD_DISPATCH_TIME],
		.iterate_symbols = core[HSA_ITERATE_SYMBOLS],
		.symbol_info = core[HSA_SYMBOL_GET_INFO],
		.mishandles_full_ring = api->amd->version.major < 2,
	};
	get_extension = core[HSA_GET_EXTENSION];
	return hsa_amd_entry(api->amd, HSA_AMD_QUEUE_INTERCEPT_CREATE) &&
	       hsa_amd_entry(api->amd, HSA_AMD_QUEUE_INTERCEPT_REGISTER) &&
	       hsa_amd_entry(api->amd, HSA_AMD_QUEUE_SET_PRIORITY) &&
	       !rocr.system_info(HSA_SYSTEM_FREQUENCY, &rocr.frequency) && rocr.frequency &&
	       !get_extension(HSA_EXTENSION_LOADER, 1, sizeof(rocr.loader), &rocr.loader) &&
	       rocr.loader.code_info;
}

static void hook_executables(void **core)
{
	below.load = hsa_hook(&core[HSA_EXECUTABLE_LOAD], hook_load);
	below.load_for_agent = hsa_hook(&core[HSA_EXECUTABLE_LOAD_FOR_AGENT], hook_load_for_agent);
	below.freeze = hsa_hook(&core[HSA_EXECUTABLE_FREEZE], hook_freeze);
	below.destroy_executable = hsa_hook(&core[HSA_EXECUTABLE_DESTROY], hook_destroy_executable);
}

static void after_fork(void)
{
	rocr.is_active = false;
	agents_after_fork();
	kernels_after_fork();
	tool_after_fork();
}

static void watch_process(void)
{
	pthread_atfork(NULL, NULL, after_fork);
	/* The threads go on to the end: the application's destructors may still wait for the GPU. */
	atexit(agents_flush);
}

EXPORT bool OnLoad(struct hsa_api *api, uint64_t version, uint64_t nr_failed,
		   const char *const *failed)
{
	static pthread_once_t once = PTHREAD_ONCE_INIT;

	(void)version, (void)nr_failed, (void)failed;
	if (rocr.is_active || !*(secure_getenv(RECORD_SOCKET) ?: ""))
		return true;
	pthread_once(&once, watch_process);
	if (!tool_connect())
		return true;
	if (!hsa_is_understood(api) || !find_functions(api)) {
		tool_note(
			"this version of ROCr is unknown and was left alone; no dispatch is counted");
		return true;
	}
	rocr.is_active = true;
	hook_queues(api->core->entries, api->amd);
	hook_write_indices(api->core->entries);
	hook_executables(api->core->entries);
	return true;
}

/* The connection to the tool stays, so that the process keeps its number if ROCr starts again. */
EXPORT void OnUnload(void)
{
	if (!rocr.is_active)
		return;
	rocr.is_active = false;
	agents_stop();
	kernels_forget_all();
}
