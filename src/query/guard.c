#include <errno.h>
#include <fcntl.h>
#include <pthread.h>
#include <signal.h>
#include <stdatomic.h>
#include <sys/resource.h>
#include <sys/time.h>
#include <time.h>
#include <unistd.h>

#include "base/memory.h"
#include "base/output.h"
#include "base/text.h"
#include "query/guard.h"

enum { WATCH_MICROSECONDS = 50 * 1000, NAME_BYTES = 1024, SIGNAL_STACK_BYTES = 128 << 10 };

/* A value of jq's can be this many times as large as its text, and a program may copy it. */
enum { SPARE_BYTES = 1 << 30, BYTES_PER_INPUT_BYTE = 256 };

#ifdef __APPLE__
enum { MAXRSS_UNIT = 1 };
#else
enum { MAXRSS_UNIT = 1024 };
#endif

#define PUBLISH(field, value) atomic_store_explicit(&current.field, value, memory_order_release)

extern char **environ; /* NOLINT(readability-redundant-declaration): only glibc declares it */

/* With no HOME, libjq would ask the password file where ~/.jq is. */
static char *fixed_environment[] = {"HOME=/dev/null", "TZ=UTC0", NULL};
static char **real_environment;

/* A call only stores here, and a timer's handler looks: a call costs no system call. */
static struct {
	_Atomic uint64_t turn; /* counts the calls */
	_Atomic(const char *) name, file;
	_Atomic uint64_t line, input_bytes;
	_Atomic long seconds;
} current;

static _Thread_local volatile sig_atomic_t inside;
static bool timing;
static long page_bytes; /* sysconf is not safe in a handler */

static const int crashes[] = {SIGABRT, SIGSEGV, SIGBUS, SIGFPE, SIGILL};
static struct sigaction former_actions[COUNT_OF(crashes)];

static void
add_name(struct buf *message, const char *name)
{
	text_printable(message, (struct span){name, strnlen(name, NAME_BYTES)});
}

/* Like die, but fit for a signal handler: the message has all the room that it can need. */
static _Noreturn void
stop(const char *cause, long seconds)
{
	char room[16 * NAME_BYTES];
	struct buf message = {room, 0, sizeof room};

	buf_string(&message, progress_is_shown() ? "\r\033[K" : "");
	buf_string(&message, program_name);
	buf_string(&message, ": ");
	if (current.file != NULL) {
		add_name(&message, current.file);
		if (current.line > 0) {
			buf_char(&message, ':');
			buf_number(&message, current.line);
		}
		buf_string(&message, ": ");
	}
	add_name(&message, current.name);
	buf_string(&message, cause);
	if (seconds > 0) {
		buf_number(&message, (uint64_t)seconds);
		buf_string(&message, seconds == 1 ? " second" : " seconds");
	}
	buf_char(&message, '\n');
	(void)write_all(STDERR_FILENO, buf_view(&message));
	_exit(EXIT_TROUBLE);
}

void
guard_no_memory(void *unused)
{
	(void)unused;
	stop(" ran out of memory", 0);
}

static void
on_crash(int number)
{
	if (inside && number == SIGSEGV)
		stop(" crashed libjq, as a value that is nested too deeply does", 0);
	if (inside)
		stop(" made libjq abort", 0);
	for (size_t i = 0; i < COUNT_OF(crashes); i++)
		sigaction(crashes[i], &former_actions[i], NULL);
	(void)raise(number);
}

/*
 * Where there is no /proc. The peak outlasts exec, so growth up to a large parent's size is missed.
 * POSIX does not list getrusage as safe in a handler, but it is a bare system call.
 */
static int64_t
peak_bytes(void)
{
	struct rusage used = {0};

	getrusage(RUSAGE_SELF, &used);
	return (int64_t)used.ru_maxrss * MAXRSS_UNIT;
}

static int64_t
resident_bytes(void)
{
	char sizes[64] = "";
	int fd = open("/proc/self/statm", O_RDONLY | O_CLOEXEC);
	int64_t pages = 0;

	if (fd < 0)
		return peak_bytes();
	(void)!read(fd, sizes, sizeof sizes - 1);
	close(fd);
	for (const char *at = strchr(sizes, ' '); at != NULL && ascii_digit(*++at);)
		pages = pages * 10 + (*at - '0');
	return pages * page_bytes;
}

struct usage {
	double seconds;
	int64_t bytes;
};

static struct usage
usage_now(void)
{
	struct timespec used = {0};
	int error = errno;
	int64_t bytes = resident_bytes();

	clock_gettime(CLOCK_PROCESS_CPUTIME_ID, &used);
	errno = error;
	return (struct usage){(double)used.tv_sec + (double)used.tv_nsec / 1e9, bytes};
}

/* Memory is watched too, since a system that overcommits kills a process and tells it nothing. */
static void
on_tick(int number)
{
	static struct usage began;
	static uint64_t watched;

	(void)number;
	if (!inside)
		return;
	struct usage now = usage_now();

	if (current.turn != watched) {
		watched = current.turn;
		began = now;
	} else if (now.seconds - began.seconds >= (double)current.seconds) {
		stop(" ran past its time limit of ", current.seconds);
	} else if (now.bytes - began.bytes >
	           SPARE_BYTES + (int64_t)current.input_bytes * BYTES_PER_INPUT_BYTE) {
		guard_no_memory(NULL);
	}
}

/* A forked process has no timer of its parent's. It starts one later, when it may say why not. */
static void
forget_timer(void)
{
	timing = false;
}

static void
start_timer(void)
{
	const struct timeval tick = {0, WATCH_MICROSECONDS};

	if (setitimer(ITIMER_PROF, &(struct itimerval){tick, tick}, NULL) < 0)
		die("cannot start the timer that limits jq programs: %s", strerror(errno));
	timing = true;
}

static void
catch_signals(void)
{
	static char stack[SIGNAL_STACK_BYTES];
	const struct sigaction action = {.sa_handler = on_crash, .sa_flags = SA_ONSTACK};
	stack_t former;
	sigset_t caught;

	if (sigaltstack(NULL, &former) == 0 && former.ss_flags & SS_DISABLE)
		sigaltstack(&(stack_t){.ss_sp = stack, .ss_size = sizeof stack}, NULL);
	sigaction(SIGPROF,
	          &(struct sigaction){.sa_handler = on_tick, .sa_flags = SA_RESTART | SA_ONSTACK},
	          NULL);
	sigemptyset(&caught);
	sigaddset(&caught, SIGPROF);
	for (size_t i = 0; i < COUNT_OF(crashes); i++) {
		sigaction(crashes[i], &action, &former_actions[i]);
		sigaddset(&caught, crashes[i]);
	}
	pthread_sigmask(SIG_UNBLOCK, &caught, NULL);
}

static void
start(void)
{
	page_bytes = sysconf(_SC_PAGESIZE);
	catch_signals();
	if (pthread_atfork(NULL, NULL, forget_timer) != 0)
		die("out of memory");
	tzset();
}

void
guard_enter(const struct guard *guard, const struct fault *place, size_t input_bytes)
{
	real_environment = environ;
	environ = fixed_environment;
	if (current.turn == 0)
		start();
	if (!timing)
		start_timer();
	PUBLISH(name, guard->name);
	PUBLISH(seconds, guard->seconds);
	PUBLISH(file, place != NULL ? place->file : NULL);
	PUBLISH(line, place != NULL ? place->line : 0);
	PUBLISH(input_bytes, input_bytes);
	PUBLISH(turn, current.turn + 1);
	inside = true;
}

void
guard_leave(void)
{
	inside = false;
	environ = real_environment;
}
