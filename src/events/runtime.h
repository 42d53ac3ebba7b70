/* Agent Gate's runtime events, incident events among them. */
#ifndef EVENTS_RUNTIME_H
#define EVENTS_RUNTIME_H

#include "events/report.h"

enum runtime_reading {
	RUNTIME_MALFORMED = -1, /* the record's fault says why */
	RUNTIME_NONE,           /* no runtime event */
	RUNTIME_BENIGN,
	RUNTIME_VIOLATION,
};

/*
 * Read any object as a runtime event, and report it if it is a violation. denied is the severity
 * of a refusal that states none, or NULL for the default.
 */
enum runtime_reading runtime_read(struct record *record, const char *denied);

#endif
