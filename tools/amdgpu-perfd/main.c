// SPDX-License-Identifier: GPL-2.0-only OR MIT
/* amdgpu-perfd: carries out the register operations of the amdgpu_perf module. */
#include <errno.h>
#include <getopt.h>
#include <poll.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/param.h>
#include <sys/signalfd.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <unistd.h>

#include <linux/netlink.h>

#include <util/util.h>

#include "census.h"
#include "discover.h"
#include "log.h"
#include "serve.h"
#include "users.h"

#define EXIT_USAGE     2
#define KERNEL_UEVENTS 1

static const char usage[] =
	"Usage: amdgpu-perfd [--route=auto|queue|debugfs] [--queue-gate=auto|probes|ioctl|library]\n"
	"                    [--allow-users]\n"
	"\n"
	"Reaches the counters of AMD GPUs for the amdgpu_perf module. It stays in the\n"
	"foreground and logs to standard error.\n"
	"\n"
	"With --allow-users, ordinary users can count with amdgpu-perf on a GPU that they\n"
	"can open, for as long as no other user has queues on it.\n";

static unsigned int choose(const char *option, const char *const *names, unsigned int count)
{
	for (unsigned int i = 0; i < count; i++)
		if (!strcmp(optarg, names[i]))
			return i;
	say("--%s does not take '%s'", option, optarg);
	fputs(usage, stderr);
	exit(EXIT_USAGE);
}

static struct options parse_options(int argc, char **argv)
{
	static const struct option known[] = {
		{ "route", required_argument, NULL, 'r' },
		{ "queue-gate", required_argument, NULL, 'g' },
		{ "allow-users", no_argument, NULL, 'u' },
		{ "help", no_argument, NULL, 'h' },
		{ "version", no_argument, NULL, 'v' },
		{},
	};
	const struct route *const routes[] = { NULL, &queue_route, &debugfs_route };
	const char *const route_names[] = { "auto", queue_route.name, debugfs_route.name };
	const char *const gate_names[] = { "auto", GATE_NAME_PROBES, GATE_NAME_IOCTL,
					   GATE_NAME_LIBRARY };
	struct options options = {};
	int option;

	while ((option = getopt_long(argc, argv, "h", known, NULL)) != -1 && option != '?') {
		if (option == 'r') {
			options.route =
				routes[choose("route", route_names, ARRAY_SIZE(route_names))];
		} else if (option == 'g') {
			options.gate = choose("queue-gate", gate_names, ARRAY_SIZE(gate_names));
		} else if (option == 'u') {
			options.allow_users = true;
		} else {
			fputs(option == 'h' ? usage : "amdgpu-perfd " AMDGPU_PERF_VERSION "\n",
			      stdout);
			exit(EXIT_SUCCESS);
		}
	}
	if (option == '?' || optind < argc) {
		fputs(usage, stderr);
		exit(EXIT_USAGE);
	}
	return options;
}

static int open_uevents(void)
{
	struct sockaddr_nl address = { .nl_family = AF_NETLINK, .nl_groups = KERNEL_UEVENTS };
	int fd = socket(AF_NETLINK, SOCK_DGRAM | SOCK_NONBLOCK | SOCK_CLOEXEC,
			NETLINK_KOBJECT_UEVENT);

	return fd < 0 || bind(fd, (struct sockaddr *)&address, sizeof(address)) ? -1 : fd;
}

/* Events only say when to look: what is there comes from sysfs. They start with ACTION@PATH. */
static bool devices_changed(int fd)
{
	bool changed = false;
	char event[256];
	ssize_t size;

	while ((size = recv(fd, event, sizeof(event) - 1, 0)) > 0 || errno == ENOBUFS) {
		event[MAX(size, 0)] = '\0';
		changed |= size < 0 || strstr(event, "bind@") ||
			   strstr(event, "/misc/" AMDGPU_PERF_BRIDGE_NAME) ||
			   (!strncmp(event, "remove@", 7) && strstr(event, "/drm/"));
		errno = 0;
	}
	return changed;
}

static int open_signals(void)
{
	static const int signals[] = { SIGCHLD, SIGTERM, SIGINT, SIGHUP };
	sigset_t set;

	signal(SIGPIPE, SIG_IGN);
	signal(SIGCHLD, SIG_DFL);
	sigemptyset(&set);
	for (size_t i = 0; i < ARRAY_SIZE(signals); i++)
		sigaddset(&set, signals[i]);
	sigprocmask(SIG_BLOCK, &set, NULL);
	return signalfd(-1, &set, SFD_NONBLOCK | SFD_CLOEXEC);
}

static bool told_to_stop(int fd)
{
	struct signalfd_siginfo info;

	while (read(fd, &info, sizeof(info)) == sizeof(info)) {
		if (info.ssi_signo != SIGCHLD)
			return true;
		serve_dead_workers();
	}
	return false;
}

enum {
	POLL_SIGNALS,
	POLL_UEVENTS,
	POLL_CENSUS,
	POLL_USERS,
	POLL_GPUS
};

/* After the first entries, each GPU has its worker's socket and its bridge. */
static void wait_for_news(struct pollfd *fds)
{
	struct pollfd *next = &fds[POLL_GPUS];
	uint64_t deadline = MIN(census_deadline(), users_deadline()), now = monotonic_ns();

	fds[POLL_CENSUS] = (struct pollfd){ census_fd(), POLLIN, 0 };
	fds[POLL_USERS] = (struct pollfd){ users_fd(), POLLIN, 0 };
	for_each_gpu(gpu) {
		*next++ = (struct pollfd){ gpu->socket, POLLIN, 0 };
		*next++ = (struct pollfd){ gpu->pending ? -1 : gpu->bridge, POLLIN, 0 };
		deadline = MIN(deadline, gpu->deadline_ns);
	}
	poll(fds, next - fds,
	     deadline == NEVER ? -1 : (int)howmany(deadline - MIN(now, deadline), NSEC_PER_MSEC));
}

static void serve_gpus(const struct pollfd *fds)
{
	for_each_gpu(gpu) {
		if (fds[0].revents) {
			serve_worker(gpu);
		} else if (fds[1].revents) {
			if (!serve_bridge(gpu))
				discover_drop(gpu);
		} else if (gpu->deadline_ns <= monotonic_ns()) {
			serve_deadline(gpu);
		}
		fds += 2;
	}
}

static bool is_needless(void)
{
	bool is_in_tree = driver_is_in_tree();

	if (is_in_tree)
		say("amdgpu_perf reaches the GPUs through amdgpu, so no daemon is needed");
	return is_in_tree;
}

static int serve(const struct options *options, int signals, int uevents)
{
	struct pollfd fds[POLL_GPUS + 2 * MAX_GPUS] = {
		[POLL_SIGNALS] = { signals, POLLIN, 0 },
		[POLL_UEVENTS] = { uevents, POLLIN, 0 },
	};

	if (is_needless())
		return EXIT_SUCCESS;
	/* In this order, a second daemon leaves the first one's socket alone. */
	if (!discover_gpus(options) || !users_start(options->allow_users))
		return EXIT_FAILURE;
	for (bool rescan = false; !rescan || discover_gpus(options);) {
		wait_for_news(fds);
		if (fds[POLL_CENSUS].revents || census_deadline() <= monotonic_ns())
			census_update();
		serve_gpus(&fds[POLL_GPUS]);
		if (fds[POLL_USERS].revents || users_deadline() <= monotonic_ns())
			users_serve();
		if (fds[POLL_SIGNALS].revents && told_to_stop(signals))
			return EXIT_SUCCESS;
		rescan = fds[POLL_UEVENTS].revents && devices_changed(uevents);
		if (rescan && is_needless())
			return EXIT_SUCCESS;
	}
	return EXIT_FAILURE;
}

int main(int argc, char **argv)
{
	struct options options = parse_options(argc, argv);
	int signals, uevents, status;

	if (geteuid()) {
		say("it must run as root");
		return EXIT_FAILURE;
	}
	umask(022);
	signals = open_signals();
	uevents = open_uevents();
	if (signals < 0 || uevents < 0) {
		say("cannot listen for %s: %m", signals < 0 ? "signals" : "uevents");
		return EXIT_FAILURE;
	}

	status = serve(&options, signals, uevents);
	users_stop();
	for_each_gpu(gpu)
		discover_drop(gpu);
	return status;
}
