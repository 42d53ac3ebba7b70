/* Where a command's output goes: a file or standard error. It remembers its first failure. */
#ifndef AUDIT_SINK_H
#define AUDIT_SINK_H

#include "base/diag.h"

struct sink {
	const char *name;
	int fd;
	int error; /* an errno, or 0 */
};

struct sink sink_to_stderr(void);

/* Create or empty a file. Returns 0, or -1 with *fault set. */
int sink_open(struct sink *sink, const char *file, struct fault *fault);

/* Returns false once a write has failed, and writes no more. */
bool sink_write(struct sink *sink, struct span bytes);

/* Returns 0 where all was written, or -1 with *fault set. Standard error stays open. */
int sink_close(struct sink *sink, struct fault *fault);

#endif
