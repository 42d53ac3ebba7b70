/*
 * A topological sort that can step back. There is a choice to make only where a cut leaves a chain
 * in a scope in which another piece has yet to open one, and the chain later moves on.
 */
#include <stdlib.h>

#include "base/memory.h"
#include "ledger/order.h"

/* How many parts may be tried once a choice has turned out wrong: about a second's work. */
enum { MAX_RETRIES = 1 << 26 };

#define NONE SIZE_MAX

struct scope_state {
	uint64_t run;
	long standing; /* chains whose last placed event is in it */
	long unopened; /* GENESIS events in it that are not placed yet */
};

/* A chain's part in one piece. */
struct part {
	const struct chain *chain;
	size_t piece;
	struct part *before, *after;
	struct scope_state *opens, *ends; /* opens is NULL unless it starts at GENESIS */
	bool stays;                       /* its chain is in ends at every later cut */
};

struct piece {
	struct part *parts, *end;
	long waiting; /* parts that continue a piece that is not placed yet */
	bool placed;
};

struct step {
	size_t slot, ready_count; /* where its piece was among the ready, and how many stayed */
	bool chosen;              /* another piece might do where this does not */
};

struct search {
	size_t count, placed, *order;
	struct piece *pieces;
	struct part *parts, *end;
	struct table scopes;
	size_t *ready, ready_count;
	struct step *steps;
	uint64_t tries;
};

enum fit { FIT_NOT_NOW, FIT_PERHAPS, FIT_SURELY };
enum outcome { FOUND, IMPOSSIBLE, GAVE_UP };

struct head {
	struct digest hash;
	struct part *part;
};

static void
link_parts(struct search *search)
{
	struct table heads = TABLE_OF(struct head, hash);

	for (struct part *part = search->parts; part < search->end; part++)
		((struct head *)table_add(&heads, &part->chain->head, NULL))->part = part;
	for (struct part *part = search->parts; part < search->end; part++) {
		struct head *head =
		    part->chain->genesis ? NULL : table_find(&heads, &part->chain->prev);

		if (head == NULL || head->part->piece == part->piece)
			continue;
		/* Both sides of a fork cannot continue it. */
		if (head->part->after != NULL)
			continue;
		head->part->after = part;
		part->before = head->part;
	}
	table_free(&heads);
}

static void
find_scopes(struct search *search)
{
	for (struct part *part = search->parts; part < search->end; part++) {
		table_add(&search->scopes, &part->chain->first.scope.run, NULL);
		table_add(&search->scopes, &part->chain->last.scope.run, NULL);
	}
	for (struct part *part = search->parts; part < search->end; part++) {
		part->ends = table_find(&search->scopes, &part->chain->last.scope.run);
		if (part->chain->genesis)
			part->opens = table_find(&search->scopes, &part->chain->first.scope.run);
	}
	for (struct part *last = search->parts; last < search->end; last++)
		if (last->after == NULL)
			for (struct part *part = last; part != NULL && part->ends == last->ends;
			     part = part->before)
				part->stays = true;
}

static void
gather_parts(struct search *search, const struct segment *segments)
{
	size_t total = 0;

	for (size_t i = 0; i < search->count; i++)
		total += segments[i].part_count;
	search->end = search->parts = xcalloc(total + 1, sizeof *search->parts);
	for (size_t i = 0; i < search->count; i++) {
		search->pieces[i].parts = search->end;
		for (size_t j = 0; j < segments[i].part_count; j++)
			*search->end++ = (struct part){.chain = &segments[i].parts[j], .piece = i};
		search->pieces[i].end = search->end;
	}
}

static void
reset(struct search *search)
{
	struct scope_state *scope;

	table_each (scope, &search->scopes)
		scope->standing = scope->unopened = 0;
	search->placed = search->ready_count = 0;
	for (size_t i = 0; i < search->count; i++) {
		struct piece *piece = &search->pieces[i];

		piece->waiting = 0;
		piece->placed = false;
		for (struct part *part = piece->parts; part < piece->end; part++) {
			piece->waiting += part->before != NULL;
			if (part->opens != NULL)
				part->opens->unopened++;
		}
		if (piece->waiting == 0)
			search->ready[search->ready_count++] = i;
	}
}

/* Count a piece into the scopes (by 1) or out of them (by -1), and say how it fits going in. */
static enum fit
shift_scopes(const struct piece *piece, long by)
{
	enum fit fit = FIT_SURELY;

	for (struct part *part = piece->parts; part < piece->end; part++) {
		if (part->before != NULL)
			part->before->ends->standing -= by;
		if (part->opens == NULL)
			continue;
		part->opens->unopened -= by;
		if (part->opens->standing > 0)
			fit = FIT_NOT_NOW;
	}
	for (struct part *part = piece->parts; part < piece->end; part++) {
		part->ends->standing += by;
		if (part->ends->unopened > 0 && fit != FIT_NOT_NOW)
			fit = part->stays ? FIT_NOT_NOW : FIT_PERHAPS;
	}
	return fit;
}

static void
place(struct search *search, size_t index)
{
	struct piece *piece = &search->pieces[index];

	piece->placed = true;
	search->order[search->placed++] = index;
	shift_scopes(piece, 1);
	for (struct part *part = piece->parts; part < piece->end; part++)
		if (part->after != NULL && --search->pieces[part->after->piece].waiting == 0)
			search->ready[search->ready_count++] = part->after->piece;
}

/* Returns false where pieces continue each other in a ring, which is then broken at its first. */
static bool
order_by_links(struct search *search)
{
	size_t next = 0, unplaced = 0;
	bool sound = true;

	reset(search);
	while (search->placed < search->count) {
		sound = sound && next < search->ready_count;

		size_t index = next < search->ready_count ? search->ready[next++] : unplaced++;
		if (!search->pieces[index].placed)
			place(search, index);
	}
	return sound;
}

/* A ready piece that can do no harm, or else the first from least on that might not. */
static struct step
choose(struct search *search, size_t least)
{
	struct step step = {.slot = NONE, .chosen = true};

	for (size_t slot = search->ready_count; slot-- > 0;) {
		size_t index = search->ready[slot];
		const struct piece *piece = &search->pieces[index];
		enum fit fit = shift_scopes(piece, 1);

		shift_scopes(piece, -1);
		search->tries += 1 + (uint64_t)(piece->end - piece->parts);
		if (fit == FIT_SURELY)
			return (struct step){.slot = slot};
		if (fit == FIT_PERHAPS && index >= least &&
		    (step.slot == NONE || index < search->ready[step.slot]))
			step.slot = slot;
	}
	return step;
}

static void
step_on(struct search *search, struct step step)
{
	size_t index = search->ready[step.slot];

	step.ready_count = --search->ready_count;
	search->ready[step.slot] = search->ready[step.ready_count];
	search->steps[search->placed] = step;
	place(search, index);
}

/* Undo all since the last choice, and that too. Returns its piece, or NONE. */
static size_t
step_back(struct search *search)
{
	while (search->placed > 0) {
		struct step step = search->steps[--search->placed];
		size_t index = search->order[search->placed];
		const struct piece *piece = &search->pieces[index];

		shift_scopes(piece, -1);
		for (struct part *part = piece->parts; part < piece->end; part++)
			if (part->after != NULL)
				search->pieces[part->after->piece].waiting++;
		search->ready[step.ready_count] = search->ready[step.slot];
		search->ready[step.slot] = index;
		search->ready_count = step.ready_count + 1;
		if (step.chosen)
			return index;
	}
	return NONE;
}

static enum outcome
order_by_scopes(struct search *search)
{
	uint64_t limit = UINT64_MAX;
	size_t least = 0;

	reset(search);
	while (search->placed < search->count) {
		struct step step = choose(search, least);

		if (step.slot != NONE) {
			step_on(search, step);
			least = 0;
			continue;
		}
		size_t undone = step_back(search);
		if (undone == NONE)
			return IMPOSSIBLE;
		if (limit == UINT64_MAX)
			limit = search->tries + MAX_RETRIES;
		if (search->tries > limit)
			return GAVE_UP;
		least = undone + 1;
	}
	return FOUND;
}

bool
order_pieces(size_t *order, const struct segment *segments, size_t count)
{
	struct search search = {
	    .count = count,
	    .pieces = xcalloc(count + 1, sizeof *search.pieces),
	    .scopes = TABLE_OF(struct scope_state, run),
	    .ready = xcalloc(count + 1, sizeof *search.ready),
	    .steps = xcalloc(count + 1, sizeof *search.steps),
	};

	search.order = order;
	gather_parts(&search, segments);
	link_parts(&search);
	find_scopes(&search);

	enum outcome outcome = order_by_links(&search) ? order_by_scopes(&search) : IMPOSSIBLE;
	if (outcome == IMPOSSIBLE)
		order_by_links(&search);
	free(search.pieces);
	free(search.parts);
	free(search.ready);
	free(search.steps);
	table_free(&search.scopes);
	return outcome != GAVE_UP;
}
