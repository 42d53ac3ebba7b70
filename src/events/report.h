/*
 * What one record has to tell, on its way from the thread that read it to the tracker.
 * Each format's reader fills in a draft and sends reports; none of them keeps any state.
 */
#ifndef EVENTS_REPORT_H
#define EVENTS_REPORT_H

#include "digest/digest.h"
#include "stream/finding.h"

#define POLICY_UNKNOWN_OUTCOME "gate.normalize.unknown-outcome"
#define POLICY_BAD_ENVELOPE "gate.source.bad-envelope"
#define POLICY_PENDING "gate.approval.pending"
#define SEVERITY_OF_PENDING "MEDIUM"

enum { REPORT_MAX_IDS = 4 };

enum report_type {
	REPORT_VIOLATION, /* counts once among all that share an id */
	REPORT_PENDING,   /* a violation, unless another report with its first id settles it */
	REPORT_SETTLED,   /* settles what is pending by now under any of its ids */
	REPORT_APPROVED,  /* the same, and what is told of later under its first id */
	REPORT_SUSPECT,   /* the reports are in the answer to a question: see suspect.h */
	REPORT_STREAM,    /* a step for closing.h follows */
	REPORT_ASIDE,     /* the number of a source follows, whose aside the record may be */
};

struct report {
	enum report_type type;
	unsigned id_count;
	struct digest ids[REPORT_MAX_IDS];
};

/* A thread's working space: the scratch of the normaliser's stage. */
struct draft {
	struct buf policy, severity, message, word, question;
};

void draft_free(void *scratch);

/* Name what the report is about by an id of this sort. An absent or empty id names nothing. */
void report_identify(struct report *report, struct draft *draft, const char *sort,
                     const struct json *id);

void report_identify_text(struct report *report, const char *sort, struct span id);

/* Send a report that has no finding. */
void report_send(struct record *record, const struct report *report);

/* Send a violation, or one that is pending, with the message that the draft holds. */
void report_violation(struct record *record, const struct report *report, struct span policy,
                      struct span severity);

/* Send a CRITICAL violation for evidence that cannot be understood, with the draft's message. */
void report_broken(struct record *record, const char *policy);

/* Add a report, and take one off the front of a note. Where it has a finding, that comes next. */
void report_pack(struct buf *out, const struct report *report);
struct report report_unpack(struct note *note);

#endif
