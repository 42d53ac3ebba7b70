/*
 * Deputies: forked copies of this process that answer a batch's questions for its threads.
 * libjq may run only on a process's first thread, and this is how it gets every core.
 */
#ifndef STREAM_DEPUTY_H
#define STREAM_DEPUTY_H

#include "stream/batch.h"

/* For this many threads. Call it before any is started. NULL where the system has no room. */
struct deputies *deputies_start(const struct stream *stream, size_t threads);

/* As batch_answer, from any thread. A deputy that ends leaves the batch lost. */
void deputies_answer(struct deputies *deputies, struct batch *batch);

/* Once no thread needs them. Takes NULL. */
void deputies_end(struct deputies *deputies);

#endif
