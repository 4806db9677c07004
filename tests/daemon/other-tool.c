// SPDX-License-Identifier: GPL-2.0-only OR MIT
/* A neighbour in HSA_TOOLS_LIB, which hooks what profilers hook and says what it sees. */
#include <stdio.h>

#include <rocr/hsa.h>

static hsa_create *below;

static int create(hsa_handle agent, uint32_t slots, uint32_t type, void *callback, void *data,
		  uint32_t private_size, uint32_t group_size, struct hsa_queue **queue)
{
	fputs("other tool: a queue\n", stderr);
	return below(agent, slots, type, callback, data, private_size, group_size, queue);
}

static void notify(const struct hsa_queue *queue, hsa_handle agent, void *data)
{
	(void)queue, (void)agent, (void)data;
}

bool OnLoad(struct hsa_api *api, uint64_t version, uint64_t nr_failed, const char *const *failed)
{
	hsa_register *enrol = api->amd->entries[HSA_AMD_RUNTIME_QUEUE_REGISTER];

	(void)version, (void)nr_failed, (void)failed;
	below = api->core->entries[HSA_QUEUE_CREATE];
	api->core->entries[HSA_QUEUE_CREATE] = create;
	fprintf(stderr, "other tool: notifier %s\n", enrol(notify, NULL) ? "refused" : "taken");
	return true;
}
