#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <signal.h>
#include <sys/ioctl.h>
#include <sys/wait.h>
#include <unistd.h>
#ifdef __linux__
#include <sys/prctl.h>
#endif

#include "audit/child.h"
#include "audit/clock.h"
#include "audit/relay.h"
#include "base/output.h"

enum {
	LINGER_MILLISECONDS = 500,
	RECHECK_MILLISECONDS = 1000,
	PIECE_BYTES = 1 << 17,
	EXIT_NOT_STARTED = 127
};

/* SIGCHLD writes to this pipe, so that one poll waits for both output and the command's end. */
static int wake[2] = {-1, -1};

static void
note_child(int number)
{
	int saved = errno;

	(void)!write(wake[1], &number, 1);
	errno = saved;
}

static void
do_nothing(int number)
{
	(void)number;
}

/* A handler, unlike SIG_IGN, does not outlast exec. */
static void
handle(int number, void (*handler)(int))
{
	const struct sigaction action = {.sa_handler = handler, .sa_flags = SA_RESTART};

	sigaction(number, &action, NULL);
}

void
child_survive_failed_writes(void)
{
	handle(SIGPIPE, do_nothing);
	handle(SIGXFSZ, do_nothing);
}

static void
open_pipe(int ends[2])
{
	if (pipe(ends) < 0 || fcntl(ends[0], F_SETFD, FD_CLOEXEC) < 0 ||
	    fcntl(ends[1], F_SETFD, FD_CLOEXEC) < 0)
		die("cannot make a pipe: %s", strerror(errno));
}

static void
watch_children(void)
{
	sigset_t just_child;

	if (wake[0] >= 0)
		return;
	open_pipe(wake);
	(void)fcntl(wake[1], F_SETFL, O_NONBLOCK);
	handle(SIGCHLD, note_child);
	sigemptyset(&just_child);
	sigaddset(&just_child, SIGCHLD);
	pthread_sigmask(SIG_UNBLOCK, &just_child, NULL);
}

/* If exec fails, its errno goes down the failure pipe. */
static _Noreturn void
become(const struct child *child, int out, int err, int failure)
{
#ifdef __linux__
	/* Once we are killed, nothing would record what the command goes on to do. */
	(void)prctl(PR_SET_PDEATHSIG, SIGTERM);
#endif
	int in = child->no_input ? open("/dev/null", O_RDONLY | O_CLOEXEC) : STDIN_FILENO;

	if (in >= 0 && dup2(in, STDIN_FILENO) >= 0 && dup2(out, STDOUT_FILENO) >= 0 &&
	    dup2(err, STDERR_FILENO) >= 0)
		execvp(child->argv[0], child->argv);
	int error = errno;
	(void)!write(failure, &error, sizeof error);
	_exit(EXIT_NOT_STARTED);
}

int
child_start(struct child *child, struct fault *fault)
{
	int out[2], err[2], failure[2], error = 0;

	watch_children();
	open_pipe(out);
	open_pipe(err);
	open_pipe(failure);
	widen_pipe(out[0]);
	child->pid = relay_fork();
	if (child->pid < 0)
		die("cannot start %s: %s", child->argv[0], strerror(errno));
	if (child->pid == 0)
		become(child, out[1], err[1], failure[1]);
	close(out[1]);
	close(err[1]);
	close(failure[1]);
	child->pipes[CHANNEL_OUT] = out[0];
	child->pipes[CHANNEL_ERR] = err[0];
	relay_start(child->pid, child->pipes);

	bool started = read(failure[0], &error, sizeof error) <= 0;
	close(failure[0]);
	if (started)
		return 0;
	child_wait(child);
	child_close(child);
	*fault = (struct fault){0};
	return fault_set(fault, "cannot start %s: %s", child->argv[0], strerror(error));
}

static void
close_channel(struct child *child, enum channel channel)
{
	if (child->pipes[channel] >= 0)
		close(child->pipes[channel]);
	child->pipes[channel] = -1;
}

/* Returns how many bytes were received, or 0 once the channel is closed. */
static size_t
receive_piece(struct child *child, enum channel channel)
{
	static char piece[PIECE_BYTES];
	ssize_t len;

	while ((len = read(child->pipes[channel], piece, sizeof piece)) < 0)
		if (errno != EINTR)
			die("cannot read the output of %s: %s", child->argv[0], strerror(errno));
	if (len > 0 && child->receive(child->context, channel, (struct span){piece, (size_t)len}))
		return (size_t)len;
	close_channel(child, channel);
	return 0;
}

/* Receive what the pipes hold now. A writer that never stops cannot prolong this. */
static void
receive_backlog(struct child *child)
{
	for (enum channel channel = 0; channel < CHANNELS; channel++) {
		int held = 0;

		if (child->pipes[channel] >= 0 && ioctl(child->pipes[channel], FIONREAD, &held) < 0)
			die("cannot read from %s: %s", child->argv[0], strerror(errno));
		while (held > 0 && child->pipes[channel] >= 0)
			held -= (int)receive_piece(child, channel);
	}
}

/* Wait for output and receive it. It also returns when a child of ours changes state. */
static void
receive_ready(struct child *child, int milliseconds)
{
	struct pollfd watched[] = {{.fd = child->pipes[CHANNEL_OUT], .events = POLLIN},
	                           {.fd = child->pipes[CHANNEL_ERR], .events = POLLIN},
	                           {.fd = wake[0], .events = POLLIN}};
	char notes[64];

	if (poll(watched, CHANNELS + 1, milliseconds) < 0 && errno != EINTR)
		die("cannot wait for %s: %s", child->argv[0], strerror(errno));
	for (enum channel channel = 0; channel < CHANNELS; channel++)
		if (watched[channel].revents != 0)
			receive_piece(child, channel);
	if (watched[CHANNELS].revents != 0)
		(void)!read(wake[0], notes, sizeof notes);
}

void
child_wait(struct child *child)
{
	siginfo_t end = {0};

	/* SIGCHLD only makes this prompt: a signal that is held up must not hang the run. */
	while (end.si_pid == 0) {
		receive_ready(child, RECHECK_MILLISECONDS);
		if (waitid(P_PID, (id_t)child->pid, &end, WEXITED | WNOHANG | WNOWAIT) < 0)
			die("cannot wait for %s: %s", child->argv[0], strerror(errno));
	}
	relay_stop();
	waitpid(child->pid, NULL, 0);
	child->signal = end.si_code == CLD_EXITED ? 0 : end.si_status;
	child->exit_code = child->signal != 0 ? 128 + child->signal : end.si_status;
	receive_backlog(child);
}

bool
child_linger(struct child *child)
{
	int64_t deadline = clock_milliseconds() + LINGER_MILLISECONDS;

	while (child->pipes[CHANNEL_OUT] >= 0 || child->pipes[CHANNEL_ERR] >= 0) {
		int64_t left = deadline - clock_milliseconds();

		if (left <= 0) {
			receive_backlog(child);
			return false;
		}
		receive_ready(child, (int)left);
	}
	return true;
}

void
child_close(struct child *child)
{
	close_channel(child, CHANNEL_OUT);
	close_channel(child, CHANNEL_ERR);
}
