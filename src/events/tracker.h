/*
 * Turns reports into findings: a refusal counts once however many records tell of it, and an
 * approval is pending only if nothing in the whole input settles it.
 */
#ifndef EVENTS_TRACKER_H
#define EVENTS_TRACKER_H

#include "base/table.h"
#include "events/report.h"

struct tracker {
	struct findings *findings;
	struct table closed, pending;
	uint64_t pending_seen;
};

void tracker_begin(struct tracker *tracker, struct findings *findings);

/* Act on a report that was taken off a note, whose finding comes next if it has one. */
void tracker_take(struct tracker *tracker, const struct report *report, struct note *note);

/* Report what is still pending, in input order. */
void tracker_finish(struct tracker *tracker);

void tracker_free(struct tracker *tracker);

#endif
