/*
 * Messages for people, on standard error, as "tool: file:line:column: cause".
 * Each is one line and one write, and text from evidence in it is made printable.
 */
#ifndef BASE_DIAG_H
#define BASE_DIAG_H

#include <stdint.h>

#include "base/buf.h"

enum exit_status {
	EXIT_HOLDS = 0,   /* done, and the evidence holds */
	EXIT_BROKEN = 1,  /* the evidence does not hold */
	EXIT_TROUBLE = 2, /* the job could not be done */
};

/* Why something could not be done, for the caller to report or to act on. */
struct fault {
	const char *file;      /* borrowed; NULL where no file is concerned */
	uint64_t line, column; /* from 1, the column in bytes; 0 where unknown */
	int os_error;          /* the errno behind it, or 0 where the content is at fault */
	char cause[400];
};

/* The name that starts each message. The option parser sets it. */
extern const char *program_name;

void say(const char *format, ...) __attribute__((format(printf, 1, 2)));

/* Say, and end the process with EXIT_TROUBLE. Safe in any thread; buffered output is dropped. */
_Noreturn void die(const char *format, ...) __attribute__((format(printf, 1, 2)));

/* Set the cause and leave the place as it is. Returns -1, to be returned in turn. */
int fault_set(struct fault *fault, const char *format, ...) __attribute__((format(printf, 2, 3)));

/* Describe the current errno, on file. Returns -1. */
int fault_errno(struct fault *fault, const char *file);

/* Add "file:line:column: cause", less the parts that are unknown. */
void fault_describe(struct buf *out, const struct fault *fault);
void fault_say(const struct fault *fault);
_Noreturn void fault_die(const struct fault *fault);

/* Show a passing status where standard error is a terminal; the next message, or "", clears it. */
void show_progress(const char *status);
bool progress_is_shown(void);

#endif
