/*
 * Following links, in input order. An event holds when it continues a chain's head, or starts a
 * chain where one may start. Any other is reported and starts a stray chain, so that the events
 * after it hold again and one fault is not reported many times.
 */
#ifndef LEDGER_CHAINS_H
#define LEDGER_CHAINS_H

#include "base/table.h"
#include "ledger/event.h"
#include "ledger/recent.h"
#include "ledger/verify.h"

enum chain_start {
	START_ROOTED,    /* at GENESIS, or at a hash given as from */
	START_EXPLAINED, /* at a fault that is reported */
	START_GAP,       /* after an event that is reported missing */
	START_UNSETTLED, /* after an event that is not there, which later ones may explain */
};

/* What is kept of a chain's first event, and of its last. */
struct mark {
	struct place place;
	uint64_t position; /* among all events, from 1 */
	struct scope scope;
	bool numbered;
	int64_t sequence;
};

struct chain {
	enum chain_start start;
	bool joined; /* it ran into an event seen before, and so has no head of its own */
	bool genesis;
	struct digest prev, origin, head; /* origin is the first event's hash */
	struct mark first, last;
};

struct chains {
	const struct verify_options *options;
	struct findings *findings;
	uint64_t events, faults;

	struct chain *at; /* oldest first */
	size_t count, room;
	size_t latest;      /* the chain of the last event */
	size_t rooted;      /* how many start so */
	bool interleaved;   /* an event has continued a chain other than the newest */
	uint64_t illegible; /* records with no link to read, each of which explains one gap */

	/* From a hash to a chain: that ends on it, starts with it at GENESIS, or continues it. */
	struct table heads, origins, awaited;
	struct table from;   /* those that no event has continued or shown yet */
	struct table shown;  /* those of them that are events of the ledger itself */
	struct table scopes; /* how many chains end in each run */
	struct recent recent;
	struct buf text;
};

void chains_begin(struct chains *chains, const struct verify_options *options,
                  struct findings *findings);

/* Take the next record. message says what event->fault is, where there is one. */
void chains_add(struct chains *chains, const struct event *event, struct span message,
                struct place place);

/*
 * Take the chains of a piece that was followed elsewhere, of which only the ends are known. The
 * piece must come after those that it continues.
 */
void chains_add_piece(struct chains *chains, const struct chain *parts, size_t count);

/* hash is an event of the ledger, and so no chain may start after it on the word of from. */
void chains_show(struct chains *chains, const struct digest *hash);

/* Forget every chain, and keep the counts of events and faults. */
void chains_clear(struct chains *chains);
void chains_free(struct chains *chains);

/* Whether a chain ends on hash; one that was given as from, and has no event here, does too. */
bool chains_end_on(const struct chains *chains, const struct digest *hash);

/* Report message as a finding. */
void chains_report(struct chains *chains, const char *policy, struct place place,
                   struct span message);

/* Report that the event before a chain's first is not there. */
void chains_report_gap(struct chains *chains, struct chain *chain);

#endif
