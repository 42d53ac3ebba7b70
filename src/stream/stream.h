/*
 * The one input loop. It reads files, pipes and gzip, cuts them into chunks between values, and
 * hands each value to a filter's stages, in two steps:
 *
 *   each   runs on any thread, in any order. It does the work that needs only this value, and
 *          writes what must outlive the value to record->out. It may be repeated: see confirm.
 *   take   runs on one thread at a time, in input order, once for each value for which each wrote
 *          something: its note. State that spans values belongs here.
 *
 * Work that libjq does, which is safe only on a process's first thread, goes between the two: each
 * asks a question, the stage's answer runs in some process that has no other thread, and take
 * picks up what it wrote.
 *
 * So nothing that a filter writes depends on the number of threads or on how the input arrives.
 * A callback returns 0, or -1 with a cause in the fault that it was given, whose file and line are
 * filled in already. All that came before the first failure is still taken; nothing after it is.
 */
#ifndef STREAM_STREAM_H
#define STREAM_STREAM_H

#include "base/diag.h"
#include "base/options.h"
#include "stream/input.h"
#include "json/json.h"

enum { STREAM_MAX_STAGES = 8, STREAM_TALLIES = 9 };

/* The last tally is the loop's own: it tells file_end how many lines the file has. */
enum { STREAM_TALLY_LINES = STREAM_TALLIES - 1 };

/* In an array that comes in parts, where an element stands; 0 for a whole value. */
enum element { ELEMENT = 1, FIRST_ELEMENT = 2, LAST_ELEMENT = 4 };

struct record {
	const struct json *value;
	unsigned element;
	const char *file; /* as named, and "-" for standard input; lasts as long as the arguments */
	uint64_t line;    /* where the value starts */
	struct buf *out;  /* add to it, and leave alone what it holds already */
	uint64_t *tally;  /* STREAM_TALLIES counters, summed for file_end, with no note */
	void *scratch;    /* this thread's own, zeroed at first */
	const void *context;
	struct fault *fault;
	const struct chunk *chunk; /* these three are the loop's own */
	struct buf *questions;
	size_t stage;
};

/* Ask the stage's answer. The record must get a note, whose take calls note_answer for each. */
void record_ask(struct record *record, struct span question);

struct note {
	struct span bytes; /* not aligned: copy a struct out with memcpy */
	const char *file;
	uint64_t line;
	void *context;
	struct fault *fault;
	struct answers *answers; /* the loop's own */
};

/* Set what was answered to the record's next question. Returns 0, or -1 where that failed. */
int note_answer(struct note *note, struct span *answer);

struct stage {
	void *context;
	size_t scratch_size;
	void (*scratch_free)(void *scratch); /* frees what scratch points to, and not scratch */

	int (*each)(struct record *record);

	/*
	 * Optional, in the same thread after a chunk's values: whether what each took on trust
	 * holds. If not, all that any stage wrote of the chunk is dropped, and each gets its values
	 * again.
	 */
	bool (*confirm)(void *scratch);

	/* Optional, in any thread: each gets only the values that this accepts. */
	bool (*wants)(const struct json *value);

	/* With no take, what each writes is the filter's output; such a stage runs alone. */
	int (*take)(struct note *note);

	/*
	 * Needed by record_ask; out starts empty. It may run in a forked process, so it knows the
	 * context only as that was before stream_run, and all that it keeps there may be lost.
	 */
	int (*answer)(struct note *question, struct buf *out);

	/*
	 * Optional. Where the first stage has one, a line on which a malformed value starts comes
	 * here in place of each, with the reader's cause in record->fault and no value, and reading
	 * resumes on the next line. Inside a top-level array a malformed value is always a failure.
	 */
	int (*unparsed)(struct record *record, struct span line);
	bool objects_only; /* a line on which any other value starts goes to unparsed too */

	/*
	 * Optional, in order with take: after each chunk. Before the loop waits for more of a file,
	 * it is called with stalled set, so work may be put off until then.
	 */
	int (*flush)(void *context, bool stalled, struct fault *fault);

	/* Optional, in order with take: after each file, an empty one too, with its tallies. */
	int (*file_end)(void *context, const char *file, const uint64_t *tally,
	                struct fault *fault);
};

enum stream_shape {
	STREAM_VALUES,   /* each top-level value is one item */
	STREAM_RECORDS,  /* a top-level array stands for its elements */
	STREAM_PARTS,    /* as values, but a long array of objects comes an element at a time */
	STREAM_ELEMENTS, /* as parts, and a short one too */
};

struct stream {
	struct arguments files; /* none means standard input */
	enum stream_shape shape;
	long jobs; /* threads; 0 for one a core. Small inputs start none. */
	struct stage
	    stages[STREAM_MAX_STAGES]; /* up to the first with no each, run in this order */

	/* Optional: turns the whole of each file into JSON first, as yaml_to_json does. */
	int (*translate)(struct buf *json, struct span text, struct fault *fault);

	/* Optional, without translate. It runs ahead of the stages, on one thread at a time. */
	struct input_tap tap;
};

#define OPTION_JOBS(stream) \
	{ \
		"jobs", "N", "use N threads (default: one a core)", 'j', .number = &(stream).jobs \
	}

/* How many threads the stream may use. */
size_t stream_threads(const struct stream *stream);

/* Returns 0 once all input is read and taken, or -1 with the first failure in *fault. */
int stream_run(const struct stream *stream, struct fault *fault);

/* The same, for a filter that has nothing to add: a failure ends the process with status 2. */
void stream_run_or_die(const struct stream *stream);

/* The scratch_free of a stage whose scratch is one struct buf. */
void scratch_buf_free(void *scratch);

/* Returns 0 where the record is an object, or else -1 with the cause. */
int record_require_object(struct record *record);

/* The text of an element of an array in parts, with the white space on both sides of it. */
struct span record_spaced(const struct record *record);

/* Point the record's fault at a value inside it, with line and column. */
void record_locate(struct record *record, const struct json *value);

#endif
