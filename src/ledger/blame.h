/* Putting the faults that chains.c finds into words, and reporting each event once. */
#ifndef LEDGER_BLAME_H
#define LEDGER_BLAME_H

#include "ledger/chains.h"

/* One event on its way in. It gets one finding at most: the first, which is the most telling. */
struct arrival {
	const struct event *event;
	struct mark mark;
	bool reported;
};

void blame(struct chains *chains, struct arrival *arrival, const char *policy, struct span message);

/* Words that end by naming another event, as seen from here. They last until the next message. */
struct span blame_words(struct chains *chains, const char *words, struct place other,
                        struct place here);

/* Blame an event in such words. */
void blame_beside(struct chains *chains, struct arrival *arrival, const char *policy,
                  const char *words, struct place other);
void blame_repeat(struct chains *chains, struct arrival *arrival, struct place original);

#endif
