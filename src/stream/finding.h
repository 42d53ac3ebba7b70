/* The one kind of finding that every checker reports, and the one way to write it. */
#ifndef STREAM_FINDING_H
#define STREAM_FINDING_H

#include "stream/stream.h"

struct finding {
	struct span policy, severity, message;
	const char *file; /* NULL where it concerns no one file */
	uint64_t line;    /* 0 where it concerns no one line */
	bool broken;      /* a broken contract, chain or signature: --collect says where it is */
};

/* Where findings go, in order: zeroed, to standard output, one a line. */
struct findings {
	bool collect; /* write one policy result instead */
	uint64_t count;

	/* Optional: receives each finding, on loan, in place of standard output. */
	void (*divert)(void *context, const struct finding *finding);
	void *context;

	struct buf text, message;
};

#define OPTION_COLLECT(findings) \
	{ \
		"collect", NULL, "write one policy result, not a line a violation", \
		    .flag = &(findings).collect \
	}

#define OPTION_ALLOW_EMPTY(allowed) \
	{ \
		"allow-empty", NULL, "accept input with no record to check", .flag = &(allowed) \
	}

/* A CRITICAL finding for a broken contract, chain or signature. */
struct finding finding_broken(const char *policy, struct span message, const char *file,
                              uint64_t line);

/* Report a finding. Call it from take, file_end or after the stream, and never from each. */
void findings_add(struct findings *findings, const struct finding *finding);

/* Report a finding_broken whose message is formatted here. */
void findings_broken(struct findings *findings, const char *policy, const char *file, uint64_t line,
                     const char *format, ...) __attribute__((format(printf, 5, 6)));

/*
 * Close the policy result, and free. Call it only once all input was read and checked: a checker
 * that stops sooner must leave no valid document.
 */
void findings_finish(struct findings *findings);

/* Carry a finding from each to take: add it to record->out, and take it off the note's front. */
void finding_pack(struct buf *out, const struct finding *finding);
struct finding finding_unpack(struct note *note);

/* Add one violation as an object on one line, with no newline. */
void finding_write(struct buf *out, const struct finding *finding);

/* Add one violation as the results hold it: an object two levels deep, with no comma or newline. */
void finding_write_indented(struct buf *out, struct span policy, struct span severity,
                            struct span message);

#endif
