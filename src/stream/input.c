#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <poll.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>
#include <zlib.h>

#include "base/memory.h"
#include "base/output.h"
#include "stream/input.h"

enum { GZIP_FIRST_BYTE = 0x1f, GZIP_WINDOW = 16 + MAX_WBITS, READ_BYTES = 1 << 17 };

/*
 * zlib's inflate, and not its gzread, which waits on a pipe until its buffer is full, and silently
 * drops whatever follows the last gzip member: here that would be evidence.
 */
struct gunzip {
	z_stream stream;
	bool inside; /* a member is begun and not ended */
	bool filled; /* the last call had no room left, so zlib may hold more */
	char packed[READ_BYTES];
};

int
input_open(struct input *input, const char *name, struct fault *fault)
{
	struct stat status;

	*input = (struct input){.name = name, .fd = STDIN_FILENO};
	if (strcmp(name, "-") != 0)
		input->fd = open(name, O_RDONLY | O_CLOEXEC);
	if (input->fd < 0 || fstat(input->fd, &status) < 0) {
		fault_errno(fault, name);
		input_close(input);
		return -1;
	}
	input->may_block = !S_ISREG(status.st_mode);
	if (S_ISFIFO(status.st_mode))
		widen_pipe(input->fd);
	return 0;
}

static bool
readable(int fd, int milliseconds)
{
	return poll(&(struct pollfd){.fd = fd, .events = POLLIN}, 1, milliseconds) > 0;
}

static ssize_t
read_bytes(struct input *input, char *to, size_t room, struct fault *fault)
{
	for (;;) {
		ssize_t len = read(input->fd, to, room < READ_BYTES ? room : READ_BYTES);

		if (len > 0 && input->tap.see != NULL)
			input->tap.see(input->tap.context, (struct span){to, (size_t)len});
		input->ended = len == 0;
		if (len >= 0)
			return len;
		if (errno == EAGAIN)
			readable(input->fd, -1);
		else if (errno != EINTR)
			return fault_errno(fault, input->name);
	}
}

static int
gzip_fault(const struct input *input, struct fault *fault, const char *cause)
{
	*fault = (struct fault){.file = input->name};
	return fault_set(fault, "bad gzip data: %s", cause);
}

static ssize_t
read_packed(struct input *input, struct fault *fault)
{
	struct gunzip *gzip = input->gzip;
	ssize_t len = read_bytes(input, gzip->packed, sizeof gzip->packed, fault);

	if (len == 0 && gzip->inside)
		return gzip_fault(input, fault, "it is cut short");
	gzip->stream.next_in = (Bytef *)gzip->packed;
	gzip->stream.avail_in = len > 0 ? (uInt)len : 0;
	return len;
}

static bool
holds_more(const struct gunzip *gzip)
{
	return gzip->filled || gzip->stream.avail_in > 0;
}

static ssize_t
read_gzip(struct input *input, char *to, size_t room, struct fault *fault)
{
	struct gunzip *gzip = input->gzip;
	z_stream *stream = &gzip->stream;
	ssize_t len;

	if (!holds_more(gzip) && (len = read_packed(input, fault)) <= 0)
		return len;
	stream->next_out = (Bytef *)to;
	stream->avail_out = (uInt)(room < UINT_MAX ? room : UINT_MAX);

	int status = inflate(stream, Z_NO_FLUSH);
	bool failed = status != Z_OK && status != Z_STREAM_END && status != Z_BUF_ERROR;

	len = (char *)stream->next_out - to;
	if (status == Z_MEM_ERROR)
		die("out of memory");
	/* What came before a fault is still given: zlib reports the fault again. */
	if (failed && len == 0)
		return gzip_fault(input, fault, stream->msg ? stream->msg : zError(status));
	gzip->inside = status != Z_STREAM_END;
	gzip->filled = gzip->inside && (failed || stream->avail_out == 0);
	if (!gzip->inside)
		inflateReset(stream);
	return len;
}

ssize_t
input_read_some(struct input *input, char *to, size_t room, struct fault *fault)
{
	if (input->gzip != NULL)
		return read_gzip(input, to, room, fault);
	ssize_t len = read_bytes(input, to, room, fault);
	bool first = !input->sniffed;

	input->sniffed = true;
	/* No text that we read may start with this control character. */
	if (!first || input->raw || len <= 0 || to[0] != GZIP_FIRST_BYTE)
		return len;
	input->gzip = xcalloc(1, sizeof *input->gzip);
	input->gzip->stream.next_in = memcpy(input->gzip->packed, to, (size_t)len);
	input->gzip->stream.avail_in = (uInt)len;
	if (inflateInit2(&input->gzip->stream, GZIP_WINDOW) != Z_OK)
		die("out of memory");
	return read_gzip(input, to, room, fault);
}

ssize_t
input_read(struct input *input, char *to, size_t room, struct fault *fault)
{
	ssize_t len;

	do
		len = input_read_some(input, to, room, fault);
	while (len == 0 && !input->ended);
	return len;
}

bool
input_ready(const struct input *input, int milliseconds)
{
	return !input->may_block || (input->gzip != NULL && holds_more(input->gzip)) ||
	       readable(input->fd, milliseconds);
}

void
input_close(struct input *input)
{
	if (input->gzip != NULL)
		inflateEnd(&input->gzip->stream);
	free(input->gzip);
	if (input->fd > STDIN_FILENO)
		close(input->fd);
	*input = (struct input){.fd = -1};
}

int
input_slurp(struct buf *out, const char *name, size_t limit, struct fault *fault)
{
	struct input input;
	size_t start = out->len;
	ssize_t len;

	if (input_open(&input, name, fault) < 0)
		return -1;
	while ((len = input_read(&input, buf_reserve(out, READ_BYTES), READ_BYTES, fault)) > 0) {
		out->len += (size_t)len;
		if (out->len - start > limit) {
			*fault = (struct fault){.file = name};
			len = fault_set(fault, "the file is larger than %zu %s",
			                limit >> (limit >> 20 ? 20 : 0),
			                limit >> 20 ? "MiB" : "bytes");
			break;
		}
	}
	input_close(&input);
	return (int)len;
}
