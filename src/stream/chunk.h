/* The reading end of the input loop: a stream's files, as chunks that hold whole values. */
#ifndef STREAM_CHUNK_H
#define STREAM_CHUNK_H

#include <stdatomic.h>

#include "stream/frame.h"
#include "stream/input.h"
#include "stream/stream.h"

enum { CHUNK_BYTES = 128 << 10 };

struct chunk {
	struct span text; /* padded for the reader */
	const char *file;
	uint64_t line, column; /* where text starts */
	bool starts_in_array;  /* after a comma between the records of a top-level array */
	bool ends_in_array;
	bool translated;
	bool stalled; /* no more input was ready; text may then be empty */
	bool ends_file;
	bool failed; /* after text, reading failed with the fault below */
	struct fault fault;
	struct buf storage;
};

/* Zero it, and set stream. For one thread at a time, except that any may set stopped. */
struct chunker {
	const struct stream *stream;
	atomic_bool stopped;

	size_t files_begun;
	bool reading, finished, at_file_start;
	bool flowing; /* the last chunk was of this file, and not stalled */
	struct input input;
	struct frame frame;
	size_t array_bytes; /* of an array that is being read in parts */
	struct buf rest;    /* what followed the last cut */
	struct fault place; /* where that starts */
};

/* Fill chunk, reusing its storage. Returns false once nothing is left, or stopped is set. */
bool chunk_next(struct chunker *chunker, struct chunk *chunk);

void chunker_free(struct chunker *chunker);

#endif
