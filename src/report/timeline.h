/* Counting the calls that link joins, choosing those to show, and laying them out by run. */
#ifndef REPORT_TIMELINE_H
#define REPORT_TIMELINE_H

#include "report/calls.h"

/* The order in which calls get a place on the page. */
enum urgency {
	URGENCY_BROKEN,
	URGENCY_STOPPED,
	URGENCY_UNFINISHED,
	URGENCY_NEARBY,
	URGENCY_NONE,
	URGENCIES
};

struct timeline {
	struct report_model *model;
	struct calls *calls;
	struct table lines;     /* those that something is known of */
	struct run_tally *runs; /* by number */
	struct candidate *candidates[URGENCIES];
	size_t counts[URGENCIES];
	struct candidate *chosen;   /* by id, less 1 */
	struct report_call *listed; /* likewise */
};

void timeline_begin(struct timeline *timeline, struct report_model *model, struct calls *calls);

/* Before any call is added: this line holds several records, so it singles out no call. */
void timeline_share_line(struct timeline *timeline, const char *file, uint64_t line);

/* Before any call is added: a checker other than link found the record on this line broken. */
void timeline_blame_line(struct timeline *timeline, const char *file, uint64_t line);

void timeline_add(struct timeline *timeline, const struct linked_call *call);

/* Complete the model's runs. */
void timeline_finish(struct timeline *timeline);

/* After that: give a finding to the listed call that it concerns, and return its id, or 0. */
size_t timeline_attach(void *context, const struct report_finding *finding);

void timeline_free(struct timeline *timeline);

#endif
