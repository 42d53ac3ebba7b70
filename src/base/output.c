#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/diag.h"
#include "base/output.h"

enum { PIPE_BYTES = 1 << 20, WORTH_A_WRITE = 1 << 14 };

static char pending[1 << 16];
static size_t pending_len;
static bool written_any, line_open;

void
widen_pipe(int fd)
{
#ifdef F_SETPIPE_SZ
	(void)fcntl(fd, F_SETPIPE_SZ, PIPE_BYTES);
#else
	(void)fd;
#endif
}

int
write_all(int fd, struct span text)
{
	while (text.len > 0) {
		ssize_t written = write(fd, text.at, text.len);

		if (written >= 0)
			span_cut(&text, (size_t)written);
		else if (errno == EAGAIN)
			(void)poll(&(struct pollfd){.fd = fd, .events = POLLOUT}, 1, -1);
		else if (errno != EINTR)
			return -1;
	}
	return 0;
}

static _Noreturn void
output_failed(void)
{
	die("standard output: %s", strerror(errno));
}

/* Whatever reads a pipe may write to the terminal at any time after it is fed. */
static bool
output_is_piped(void)
{
	struct stat status;

	return fstat(STDOUT_FILENO, &status) == 0 &&
	       (S_ISFIFO(status.st_mode) || S_ISSOCK(status.st_mode));
}

void
output_progress(const char *status)
{
	if (!(written_any && output_is_piped()) && !(line_open && isatty(STDOUT_FILENO)))
		show_progress(status);
}

static void
write_out(struct span text)
{
	static bool widened;

	if (text.len == 0)
		return;
	if (progress_is_shown() && (isatty(STDOUT_FILENO) || output_is_piped()))
		show_progress("");
	written_any = true;
	line_open = text.at[text.len - 1] != '\n';
	if (!widened && text.len >= WORTH_A_WRITE) {
		widened = true;
		widen_pipe(STDOUT_FILENO);
	}
	if (write_all(STDOUT_FILENO, text) < 0)
		output_failed();
}

void
output_flush(void)
{
	write_out((struct span){pending, pending_len});
	pending_len = 0;
}

void
output(struct span text)
{
	if (text.len >= WORTH_A_WRITE || text.len > sizeof pending - pending_len)
		output_flush();
	if (text.len >= WORTH_A_WRITE) {
		write_out(text);
	} else if (text.len > 0) {
		memcpy(pending + pending_len, text.at, text.len);
		pending_len += text.len;
	}
}

int
output_close(int status)
{
	output_flush();
	if (close(STDOUT_FILENO) < 0 && errno != EINTR)
		output_failed();
	return status;
}
