#include <errno.h>
#include <signal.h>
#include <stdbool.h>
#include <stdint.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include "audit/clock.h"
#include "audit/relay.h"
#include "base/memory.h"

/* A parent that relays signals too repeats to us, within this time, what the whole group got. */
enum { ECHO_MILLISECONDS = 500 };

static const int relayed[] = {SIGHUP, SIGINT, SIGQUIT, SIGTERM, SIGUSR1, SIGUSR2};

static sigset_t caught, first_mask;
static volatile sig_atomic_t target, witness_socket = -1;
static pid_t witness;

/*
 * A signal does not say whether it was sent to one process or to a group. The witness is an idle
 * member of the group that blocks signals, and answers whether one has come for it as well.
 */
static _Noreturn void
bear_witness(int asker)
{
	unsigned char number;

	while (read(asker, &number, 1) == 1) {
		sigset_t signals;
		int taken;

		sigpending(&signals);
		unsigned char seen = sigismember(&signals, number) == 1;
		sigemptyset(&signals);
		sigaddset(&signals, number);
		if ((seen && sigwait(&signals, &taken) != 0) || write(asker, &seen, 1) != 1)
			break;
	}
	_exit(0);
}

static bool
group_got(int number)
{
	unsigned char byte = (unsigned char)number;

	return send(witness_socket, &byte, 1, MSG_NOSIGNAL) == 1 &&
	       read(witness_socket, &byte, 1) == 1 && byte;
}

static void
pass_on(int number)
{
	static int64_t echo_until[NSIG];
	int saved = errno;

	if (target > 0 && getpgid(target) == getpgrp() && group_got(number)) {
		echo_until[number] = clock_milliseconds() + ECHO_MILLISECONDS;
	} else if (target > 0 && clock_milliseconds() >= echo_until[number]) {
		kill(target, number);
	}
	errno = saved;
}

static void
handle_caught(void (*handler)(int))
{
	const struct sigaction action = {
	    .sa_handler = handler, .sa_mask = caught, .sa_flags = SA_RESTART};

	for (size_t i = 0; i < COUNT_OF(relayed); i++)
		if (sigismember(&caught, relayed[i]))
			sigaction(relayed[i], &action, NULL);
}

pid_t
relay_fork(void)
{
	sigemptyset(&caught);
	for (size_t i = 0; i < COUNT_OF(relayed); i++) {
		struct sigaction old;

		if (sigaction(relayed[i], NULL, &old) == 0 && old.sa_handler != SIG_IGN)
			sigaddset(&caught, relayed[i]);
	}
	pthread_sigmask(SIG_BLOCK, &caught, &first_mask);
	pid_t child = fork();
	handle_caught(child > 0 ? pass_on : SIG_DFL);
	if (child <= 0)
		pthread_sigmask(SIG_SETMASK, &first_mask, NULL);
	return child;
}

void
relay_start(pid_t child, const int pipes[2])
{
	int ends[2];

	/* With no witness every signal is passed on, and at worst arrives twice. */
	if (socketpair(AF_UNIX, SOCK_STREAM, 0, ends) == 0) {
		witness = fork();
		if (witness == 0) {
			close(pipes[0]);
			close(pipes[1]);
			close(ends[0]);
			bear_witness(ends[1]);
		}
		close(ends[1]);
		witness_socket = ends[0];
	}
	target = child;
	pthread_sigmask(SIG_SETMASK, &first_mask, NULL);
}

void
relay_stop(void)
{
	target = 0;
	if (witness_socket >= 0)
		close(witness_socket);
	if (witness > 0)
		waitpid(witness, NULL, 0);
	witness_socket = -1;
	witness = 0;
}
