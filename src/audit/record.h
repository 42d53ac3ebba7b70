/* Our own auditor: it runs a command, and seals a ledger of two events, its start and its end. */
#ifndef AUDIT_RECORD_H
#define AUDIT_RECORD_H

#include "audit/audit.h"

/*
 * Run the job, say where it was recorded, and fill in the session id and exit code.
 * Returns 0, or -1 with *fault set. The command is not started unless its start is on record.
 */
int record_session(const struct job *job, struct audit *audit, struct fault *fault);

#endif
