/*
 * What surrounds every call into libjq. Between guard_enter and guard_leave the environment is a
 * fixed one, and a crash, or too much time or memory, ends the process with a message and status 2.
 */
#ifndef QUERY_GUARD_H
#define QUERY_GUARD_H

#include "base/diag.h"

struct guard {
	const char *name; /* of the program */
	long seconds;     /* of processor time, so that a busy machine changes no result */
};

/* Calls do not nest. place may be NULL. A larger input is allowed more memory. */
void guard_enter(const struct guard *guard, const struct fault *place, size_t input_bytes);
void guard_leave(void);

/* The handler for libjq to call when it cannot allocate. */
void guard_no_memory(void *unused);

#endif
