/* How a governed action ended: the words that GATE's records have for it, and ours. */
#ifndef EVENTS_OUTCOME_H
#define EVENTS_OUTCOME_H

#include "events/report.h"

/* From best to worst. */
enum outcome {
	OUTCOME_UNSTATED,
	OUTCOME_FINE,
	OUTCOME_GATED, /* a trace's step at which an approval was asked for */
	OUTCOME_PENDING,
	OUTCOME_UNKNOWN, /* a value that the contract does not have */
	OUTCOME_DENIED,
	OUTCOME_REFUSED,
	OUTCOME_MEMORY_DENIED,
	OUTCOME_QUALITY_DENIED,
	OUTCOME_HALTED,
	OUTCOME_STOPPED,
	OUTCOME_TRIPPED,
};

enum { OUTCOME_MAX_WORDS = 9 };

/* A member that states an outcome, within parent if that is not NULL. */
struct outcome_field {
	const char *parent, *name;
	struct outcome_word {
		const char *word;
		enum outcome outcome;
	} words[OUTCOME_MAX_WORDS + 1];
};

/* The worst outcome that any spelling of the field states. */
enum outcome outcome_read(const struct json *object, const struct outcome_field *field,
                          struct buf *scratch);

/* What a message says of an outcome. Any of these may be NULL; reasons may be an array. */
struct particulars {
	const struct json *subject, *reasons, *id;
	const char *id_name;
};

/*
 * Report an outcome that is a violation: pending, or worse than unknown. denied is the severity
 * of a refusal, or NULL for CRITICAL.
 */
void outcome_report(struct record *record, enum outcome outcome, struct report *report,
                    const struct particulars *particulars, const char *denied);

/* Report that what, such as "approval", does not say how it ended in this field. */
void outcome_report_unknown(struct record *record, const char *what,
                            const struct outcome_field *field);

#endif
