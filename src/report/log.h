/* Every violation that a report meets, kept until it is known which of them to list. */
#ifndef REPORT_LOG_H
#define REPORT_LOG_H

#include "report/store.h"

/* One violation may be told of in each of these ways. The earliest says most, and is shown. */
enum telling { TOLD_AFRESH, TOLD_ALONE, TOLD_IN_RESULT, TELLINGS };

/* Zeroed, it is empty. */
struct log {
	struct buf told[TELLINGS];
	struct buf scratch;
};

void log_add(struct log *log, enum telling telling, struct report_finding finding);

/*
 * Count and list each violation once in the model. locate is shown each, uncut, and returns the id
 * of the call that it concerns, or 0.
 */
void log_finish(struct log *log, struct report_model *model, struct store *store,
                size_t (*locate)(void *context, const struct report_finding *finding),
                void *context);

void log_free(struct log *log);

#endif
