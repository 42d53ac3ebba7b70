/* The bytes of one input: a file, a pipe or standard input, gzipped or not. */
#ifndef STREAM_INPUT_H
#define STREAM_INPUT_H

#include <sys/types.h>

#include "base/diag.h"

/* Sees an input's own bytes as they are read: in order, and before any gunzipping. */
struct input_tap {
	void (*see)(void *context, struct span bytes);
	void *context;
};

struct input {
	const char *name;
	int fd;
	bool may_block;
	bool raw;             /* set it after opening to get gzip's own bytes */
	bool sniffed;         /* the first bytes have shown whether this is gzip */
	bool ended;           /* a read has met the end */
	struct gunzip *gzip;  /* NULL where it is not */
	struct input_tap tap; /* optional: set it after opening */
};

/* Open a file by name, or standard input for "-". Returns 0, or -1 with *fault set. */
int input_open(struct input *input, const char *name, struct fault *fault);

/* Read at most room bytes. Returns how many, 0 at the end, or -1 with *fault set. */
ssize_t input_read(struct input *input, char *to, size_t room, struct fault *fault);

/* The same, but it waits at most once, and so may return 0 before ended is set. */
ssize_t input_read_some(struct input *input, char *to, size_t room, struct fault *fault);

/* Whether input_read_some has something to do within this many milliseconds. */
bool input_ready(const struct input *input, int milliseconds);

void input_close(struct input *input);

/* Add the whole of a file, refusing one over limit bytes. Returns 0, or -1 with *fault set. */
int input_slurp(struct buf *out, const char *name, size_t limit, struct fault *fault);

#endif
