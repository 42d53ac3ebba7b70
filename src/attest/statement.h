/*
 * A verdict as an in-toto statement with the test-result predicate. gate-ledger(5) has the format.
 * It holds no time, so the same evidence gives the same bytes.
 */
#ifndef ATTEST_STATEMENT_H
#define ATTEST_STATEMENT_H

#include "attest/objection.h"
#include "attest/subjects.h"
#include "verdict/verdict.h"

#define STATEMENT_PAYLOAD_TYPE "application/vnd.in-toto+json"

/*
 * Call verdict_reduce on the stream, and add the statement of its verdict. criteria is the table of
 * the options that set the verdict up, which are recorded with their values.
 */
void statement_make(struct buf *out, const struct subjects *subjects, const struct option *criteria,
                    struct verdict *verdict, struct stream stream);

/* Whether a verified payload is a statement that says PASSED of every one of the subjects. */
bool statement_holds(struct span payload, const struct subjects *subjects,
                     struct objection *objection);

#endif
