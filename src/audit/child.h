/*
 * A command that runs with our standard input and our signals, and whose output comes to us as it
 * is written. One at a time: child_start, child_wait, child_linger if wanted, then child_close.
 */
#ifndef AUDIT_CHILD_H
#define AUDIT_CHILD_H

#include <sys/types.h>

#include "base/diag.h"

enum channel { CHANNEL_OUT, CHANNEL_ERR, CHANNELS };

struct child {
	char *const *argv; /* ends in NULL; the first is looked for on PATH */
	bool no_input;     /* give it /dev/null, and not our standard input */

	/* Takes each piece of output. Returning false closes that pipe on the command. */
	bool (*receive)(void *context, enum channel channel, struct span bytes);
	void *context;

	/* Set by child_wait. As in sh, the exit code after a signal is 128 plus its number. */
	int exit_code, signal;

	pid_t pid;
	int pipes[CHANNELS];
};

/* Make a write of ours that fails return its error, and raise no signal. Children are as before. */
void child_survive_failed_writes(void);

/* Returns 0 once the command runs, or -1 with *fault set and nothing to close. */
int child_start(struct child *child, struct fault *fault);

/* Receive all that is written until the command ends, whatever it leaves in the background. */
void child_wait(struct child *child);

/* Receive for half a second more, at most. Returns whether the pipes came to their end. */
bool child_linger(struct child *child);

void child_close(struct child *child);

#endif
