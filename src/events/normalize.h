/*
 * Events to violations, as a stage of the input loop. A record is tried as one of GATE's, as one of
 * each source's, and as a runtime event. Fill in the settings, run the stage over STREAM_RECORDS,
 * finish, and free.
 */
#ifndef EVENTS_NORMALIZE_H
#define EVENTS_NORMALIZE_H

#include "events/closing.h"
#include "events/suspect.h"
#include "events/tracker.h"
#include "gate/options.h"

struct normalizer {
	struct findings *findings;
	const char *denied; /* the severity of refusals that state none, or NULL */
	const char *run;    /* where set, records that name another run are passed over */
	bool strict;        /* a record of no known kind is a violation */
	bool allow_empty, skip_text;
	struct arguments source_files; /* the user's own sources */
	struct arguments sensors;      /* those of the files that may be empty */
	bool hints_sensor;             /* the command has --sensor, so a message may name it */

	struct buf denied_level;
	struct sources *sources;
	struct mapper mapper;
	struct open_streams streams;
	struct tracker tracker;
	const char *awaiting;  /* the first file that holds only requests and ledger events */
	uint64_t stray_asides; /* in this file: those that came in no stream of their source */
	bool has_outcomes, has_run;
};

/* The stage borrows the normalizer. A mistake in the settings ends the process. */
struct stage normalizer_stage(struct normalizer *normalizer);

/*
 * After the last file: report the approvals that are still pending. Returns 0, or -1 with *fault
 * set where the input told of requests and ledger events, but never of how they ended, or held
 * nothing of the run.
 */
int normalizer_finish(struct normalizer *normalizer, struct fault *fault);

void normalizer_free(struct normalizer *normalizer);

#endif
