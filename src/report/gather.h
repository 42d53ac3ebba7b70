/* Reading a report's input, in one pass, into its model. */
#ifndef REPORT_GATHER_H
#define REPORT_GATHER_H

#include "report/store.h"
#include "verdict/verdict.h"

struct report {
	/* Set by the caller. */
	struct arguments files; /* none means standard input */
	struct check_options given;
	struct verdict verdict; /* set up */
	bool payloads;

	/* Set by report_gather. */
	struct report_model model;
	enum exit_status status;
	struct store store;
};

/* Input that cannot be read is told of in the model. */
void report_gather(struct report *report);

void report_free(struct report *report);

#endif
