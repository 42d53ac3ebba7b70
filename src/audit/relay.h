/*
 * Passing on to a child the signals that ask a job to stop or to act: HUP, INT, QUIT, TERM, USR1
 * and USR2. The child stays in our process group, so that it keeps its terminal. It gets each
 * signal once, whether that was sent to us alone or to the group: many agents take a second
 * interrupt as an order to quit without cleaning up. A signal that was ignored stays ignored.
 *
 * For one child at a time, in a process with one thread.
 */
#ifndef AUDIT_RELAY_H
#define AUDIT_RELAY_H

#include <sys/types.h>

/* Like fork. The child starts with the signal handling that we had before the first call. */
pid_t relay_fork(void);

/* In the parent, begin passing signals on, those since the fork too. pipes are ours from child. */
void relay_start(pid_t child, const int pipes[2]);

/* Call before the child is reaped, while its id is still its own. Later signals are dropped. */
void relay_stop(void);

#endif
