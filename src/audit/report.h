/* Checking a recorded session against its id, which is the head hash that its ledger must have. */
#ifndef AUDIT_REPORT_H
#define AUDIT_REPORT_H

#include "base/diag.h"

/*
 * Set *valid, say each problem on standard error, and add the report to json on one line.
 * Returns 0, or -1 with *fault set where there is no such session to read.
 */
int report_session(struct buf *json, bool *valid, struct span id, struct fault *fault);

#endif
