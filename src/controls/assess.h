/*
 * An assessment: GATE's conformance checks, decided from what the checkers find and from the few
 * facts that no checker reads. Of each record it keeps digests only.
 */
#ifndef CONTROLS_ASSESS_H
#define CONTROLS_ASSESS_H

#include "base/table.h"
#include "controls/glean.h"
#include "examine/examine.h"

enum status { STATUS_PASS, STATUS_FAIL, STATUS_NO_EVIDENCE, STATUS_MANUAL, STATUS_SKIP, STATUSES };

enum { SAMPLE_SIZE = 5 };

/* How many findings there were, and the first few, packed. */
struct sample {
	uint64_t count;
	struct buf first;
};

struct row {
	struct sample faults; /* these fail the check */
	struct sample doubts; /* faults in what it leans on: these fail one that would pass */
	uint64_t indirect;    /* how many of the faults show only that a record is broken */
	bool has_link_fault;
};

struct mentions {
	struct mention *at;
	size_t count, room;
};

#define mentions_each(item, assessment, topic) \
	for (const struct mention *(item) = (assessment)->topics[topic].at; \
	     (item) != NULL && \
	     (item) < (assessment)->topics[topic].at + (assessment)->topics[topic].count; \
	     (item)++)

/* What the mentions with one tag add up to. */
struct tally {
	struct tag tag;
	const struct mention *first;
	uint64_t allowed, refused, used;
	int64_t time;
};

/* Zero it, and set tier and examination.given. */
struct assessment {
	int tier;
	struct examination examination;

	struct row rows[CRITERIA];
	uint64_t counts[COUNTS];
	uint64_t run_records, strangers; /* records of --run; records of no known kind */
	uint64_t sealed_kinds;
	struct sample ledger_faults;

	struct glean_options options;
	struct mentions topics[TOPICS];
	struct gleaning current; /* the record that was taken last, which is at place */
	struct link_place place;
	bool is_joining, lines_are_shared;
	struct table places; /* of the records whose later findings concern particular checks */
	struct table stopped, exhausted, high_impact, unsigned_calls;
};

/* Read all of the stream's files. Input that cannot be read ends the process. */
void assessment_run(struct assessment *assessment, struct stream *stream);
void assessment_free(struct assessment *assessment);

/* Add a line for each check, as JSON or as a table, and count the rows of each status. */
void assessment_write(struct buf *out, const struct assessment *assessment, bool as_text,
                      unsigned statuses[STATUSES]);

/* The rest is for the parts of an assessment. */

void sample_add(struct sample *sample, const struct finding *finding);
void report_lapse(struct assessment *assessment, enum lapse lapse, struct link_place place);

/* A table of tallies by one tag of a topic. Their times are the latest. */
struct table tally_topic(const struct assessment *assessment, enum topic topic, size_t tag);

void judge_calls_begin(struct assessment *assessment);
void judge_call(void *context, const struct linked_call *call);
void judge_calls_end(struct assessment *assessment);

void join_memory(struct assessment *assessment);
void join_assurance(struct assessment *assessment);

#endif
