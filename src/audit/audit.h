/* What an auditor is asked to do, and what it tells of the run. */
#ifndef AUDIT_AUDIT_H
#define AUDIT_AUDIT_H

#include "base/diag.h"
#include "base/options.h"

struct job {
	struct arguments command; /* followed by a NULL */
	const char *tool;
	const char *stdout_file; /* NULL sends the command's standard output to standard error */
	bool no_input;           /* the command gets /dev/null, and not our standard input */
};

/* Zeroed, nothing is known. Whoever holds it frees session_id. */
struct audit {
	struct buf session_id;
	bool valid;
	bool has_exit_code;
	int64_t exit_code;
};

#endif
