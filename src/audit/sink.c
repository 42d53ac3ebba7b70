#include <errno.h>
#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include "audit/sink.h"
#include "base/output.h"

struct sink
sink_to_stderr(void)
{
	return (struct sink){.name = "standard error", .fd = STDERR_FILENO};
}

static bool
is_our_output(const char *file)
{
	struct stat named, ours;

	return strcmp(file, "-") == 0 ||
	       (stat(file, &named) == 0 && fstat(STDOUT_FILENO, &ours) == 0 &&
	        !S_ISCHR(ours.st_mode) && named.st_dev == ours.st_dev &&
	        named.st_ino == ours.st_ino);
}

int
sink_open(struct sink *sink, const char *file, struct fault *fault)
{
	if (is_our_output(file)) {
		*fault = (struct fault){.file = file};
		return fault_set(fault, "the command may not write to standard output, which "
		                        "carries the evidence; give --stdout another file");
	}
	*sink = (struct sink){.name = file};
	sink->fd = open(file, O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, 0666);
	return sink->fd < 0 ? fault_errno(fault, file) : 0;
}

bool
sink_write(struct sink *sink, struct span bytes)
{
	/* EBADF: whoever closed standard error wants nothing shown. */
	if (sink->error == 0 && write_all(sink->fd, bytes) < 0 && errno != EBADF)
		sink->error = errno;
	return sink->error == 0;
}

int
sink_close(struct sink *sink, struct fault *fault)
{
	if (sink->fd != STDERR_FILENO && close(sink->fd) < 0 && sink->error == 0)
		sink->error = errno;
	errno = sink->error;
	return sink->error != 0 ? fault_errno(fault, sink->name) : 0;
}
