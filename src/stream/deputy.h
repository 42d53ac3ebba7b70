/*
 * Deputies: forked copies of this process that answer a batch's questions for its threads.
 * libjq may run only on a process's first thread, and this is how it gets every core.
 */
#ifndef STREAM_DEPUTY_H
#define STREAM_DEPUTY_H

#include "stream/batch.h"

/*
 * For at most this many threads, of which at_once are served at a time. Call it before any is
 * started. Returns NULL where the system has no room.
 */
struct deputies *deputies_start(const struct stream *stream, size_t threads, size_t at_once);

/*
 * As batch_answer, from any thread. A deputy that ends leaves its batch lost, and perhaps those
 * with later tickets, but never one with an earlier.
 */
void deputies_answer(struct deputies *deputies, struct batch *batch, uint64_t ticket);

/* Once no thread needs them. Takes NULL. */
void deputies_end(struct deputies *deputies);

#endif
