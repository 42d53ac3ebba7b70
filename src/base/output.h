/*
 * Standard output: the one writer. It is buffered, for one thread at a time, and a write that
 * fails ends the process with status 2. The input loop flushes it before input can block.
 */
#ifndef BASE_OUTPUT_H
#define BASE_OUTPUT_H

#include "base/span.h"

void output(struct span text);
void output_flush(void);

/* show_progress, unless what was written may lie on the line of the terminal that it would use. */
void output_progress(const char *status);

/* Flush and close, since a full disk may show only then. Returns status: return it from main. */
int output_close(int status);

/* Write all of text to any descriptor, across short writes and signals. Returns 0, or -1. */
int write_all(int fd, struct span text);

/* Where fd is a pipe, ask for a larger one: the default size caps throughput. */
void widen_pipe(int fd);

#endif
