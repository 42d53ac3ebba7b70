/* What the stages make of one chunk: filled on any thread, then delivered in input order. */
#ifndef STREAM_BATCH_H
#define STREAM_BATCH_H

#include "stream/chunk.h"
#include "json/parse.h"

struct tallies {
	uint64_t of[STREAM_MAX_STAGES][STREAM_TALLIES];
};

/* What comes before each note, and each question. */
struct note_header {
	uint64_t line;
	size_t stage, len;
};

/* All that answering needs and leaves, besides the questions and the answers. */
struct answering {
	const char *file;
	struct fault fault; /* of the first question that has no answer */
};

struct batch {
	struct buf out; /* the filter's output, or notes behind their headers */
	struct buf questions, answers;
	struct answering answering;
	struct buf said; /* a deputy's messages, which wait their turn */
	bool lost;       /* the deputy ended before it had answered */
	struct tallies tallies;
	const char *file;
	size_t input_bytes;
	bool stalled, ends_file;
	bool failed; /* after all that out holds, with the fault below */
	struct fault fault;
};

/* One thread's tools. Zero it, and set stream. */
struct workbench {
	const struct stream *stream;
	struct chunk chunk;
	struct json_parser parser;
	void *scratch[STREAM_MAX_STAGES];
};

static inline size_t
count_stages(const struct stream *stream)
{
	size_t count = 0;

	while (count < STREAM_MAX_STAGES && stream->stages[count].each != NULL)
		count++;
	return count;
}

/* Run each value of the bench's chunk through the stages' each. */
void batch_fill(struct batch *batch, struct workbench *bench);

/* Answer the batch's questions, up to the first that fails. No other thread may be running. */
void batch_answer(struct batch *batch, const struct stream *stream);

/* Run the stages' ordered callbacks. file_tallies carries the counts from batch to batch. */
int batch_deliver(const struct batch *batch, const struct stream *stream,
                  struct tallies *file_tallies, struct fault *fault);

void batch_free(struct batch *batch);
void workbench_free(struct workbench *bench);

#endif
