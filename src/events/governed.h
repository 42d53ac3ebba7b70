/* The refusals, stops and approvals that GATE's records tell of. */
#ifndef EVENTS_GOVERNED_H
#define EVENTS_GOVERNED_H

#include "events/report.h"
#include "gate/kind.h"

enum governed_role {
	GOVERNED_OUTCOME,  /* it says how something ended */
	GOVERNED_AWAITING, /* a request or ledger event: other records say how it ended */
	GOVERNED_OTHER,
};

/*
 * Report all that a record of one of GATE's contracts tells of. denied is the severity of a
 * refusal, or NULL for CRITICAL.
 */
enum governed_role governed_read(struct record *record, enum gate_kind kind, const char *denied);

#endif
