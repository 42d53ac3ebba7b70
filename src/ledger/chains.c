#include <inttypes.h>
#include <stdlib.h>

#include "base/memory.h"
#include "ledger/blame.h"

struct chain_ref {
	struct digest hash;
	size_t index;
};

struct scope_count {
	uint64_t run;
	size_t chains;
};

void
chains_begin(struct chains *chains, const struct verify_options *options, struct findings *findings)
{
	*chains = (struct chains){
	    .options = options,
	    .findings = findings,
	    .heads = TABLE_OF(struct chain_ref, hash),
	    .origins = TABLE_OF(struct chain_ref, hash),
	    .awaited = TABLE_OF(struct chain_ref, hash),
	    .from = TABLE_OF(struct digest, bytes),
	    .shown = TABLE_OF(struct digest, bytes),
	    .scopes = TABLE_OF(struct scope_count, run),
	};
	for (size_t i = 0; i < options->from.count; i++)
		table_add(&chains->from, &options->from.at[i], NULL);
}

/* Returns false, and changes nothing, where hash leads to a chain already. */
static bool
refer(struct chains *chains, struct table *table, const struct digest *hash,
      const struct chain *chain)
{
	bool added;
	struct chain_ref *ref = table_add(table, hash, &added);

	if (added)
		ref->index = (size_t)(chain - chains->at);
	return added;
}

/* Remove hash from table, and return the chain that it led to, or NULL. */
static struct chain *
claim(struct chains *chains, struct table *table, const struct digest *hash)
{
	struct chain_ref *ref = table_find(table, hash);

	if (ref == NULL)
		return NULL;
	struct chain *chain = &chains->at[ref->index];
	table_remove(table, ref);
	return chain;
}

static bool
claim_from(struct chains *chains, const struct digest *hash)
{
	void *entry = table_find(&chains->from, hash);

	if (entry != NULL)
		table_remove(&chains->from, entry);
	return entry != NULL;
}

void
chains_show(struct chains *chains, const struct digest *hash)
{
	if (claim_from(chains, hash))
		table_add(&chains->shown, hash, NULL);
}

static void
enter_scope(struct chains *chains, struct scope scope)
{
	struct scope_count *count = table_add(&chains->scopes, &scope.run, NULL);

	count->chains++;
}

static void
leave_scope(struct chains *chains, struct scope scope)
{
	struct scope_count *count = table_find(&chains->scopes, &scope.run);

	if (--count->chains == 0)
		table_remove(&chains->scopes, count);
}

static bool
numbered_next(const struct mark *before, const struct mark *after)
{
	return before->numbered && after->numbered && before->sequence < INT64_MAX &&
	       after->sequence == before->sequence + 1;
}

static void
check_sequence(struct chains *chains, struct arrival *arrival, const struct mark *before)
{
	const struct mark *mark = &arrival->mark;

	if (!before->numbered || !mark->numbered || numbered_next(before, mark))
		return;
	chains->text.len = 0;
	buf_printf(&chains->text, "sequence_number %" PRId64 " follows %" PRId64 " in its chain",
	           mark->sequence, before->sequence);
	blame(chains, arrival, "gate.chain.sequence", buf_view(&chains->text));
}

static void
continue_chain(struct chains *chains, struct arrival *arrival, struct chain *chain)
{
	check_sequence(chains, arrival, &chain->last);
	if (chain != &chains->at[chains->count - 1])
		chains->interleaved = true;
	/* The only chain went on past the illegible records, so they were no part of it. */
	if (chains->rooted <= 1)
		chains->illegible = 0;
	if (chain->last.scope.run != arrival->mark.scope.run) {
		leave_scope(chains, chain->last.scope);
		enter_scope(chains, arrival->mark.scope);
	}
}

static enum chain_start
start_at_genesis(struct chains *chains, struct arrival *arrival, const struct chain *chain)
{
	const struct event *event = arrival->event;

	if (!refer(chains, &chains->origins, &event->hash, chain)) {
		const struct chain_ref *origin = table_find(&chains->origins, &event->hash);

		blame_repeat(chains, arrival, chains->at[origin->index].first.place);
		return START_EXPLAINED;
	}
	/* A first event that merely comes late is named for that. */
	if (table_find(&chains->scopes, &event->scope.run) != NULL &&
	    table_find(&chains->awaited, &event->hash) == NULL)
		blame(chains, arrival, "gate.chain.restarted",
		      SPAN("restarted chain: " GENESIS " again, with the tenant_id, environment, "
		           "sink_uri and run_id of an open chain's last event"));
	return START_ROOTED;
}

/* Where the last event has the run and the number of the missing one, it has taken its place. */
static bool
blame_replacement(struct chains *chains, const struct arrival *arrival)
{
	if (chains->count == 0 || chains->options->excerpts)
		return false;

	const struct mark *last = &chains->at[chains->latest].last;
	if (last->scope.run != arrival->mark.scope.run || !numbered_next(last, &arrival->mark))
		return false;
	chains_report(chains, "gate.chain.replaced", last->place,
	              blame_words(chains,
	                          "edited and hashed anew: this is not the event continued at",
	                          arrival->mark.place, last->place));
	return true;
}

/* An event that jumped ahead leaves a gap before itself, and what seems another after it. */
static bool
follows_lone_gap(const struct chains *chains)
{
	if (chains->count == 0)
		return false;

	const struct chain *newest = &chains->at[chains->count - 1];
	return newest->start == START_GAP && newest->first.position == newest->last.position;
}

static enum chain_start
start_mid_chain(struct chains *chains, struct arrival *arrival, struct chain *chain)
{
	const struct event *event = arrival->event;
	const struct link *sibling = recent_find(&chains->recent, fingerprint_of(&event->prev));

	if (sibling != NULL) {
		if (sibling->hash == fingerprint_of(&event->hash))
			blame_repeat(chains, arrival, sibling->place);
		else
			blame_beside(
			    chains, arrival, "gate.chain.forked",
			    "forked chain: this event has the same predecessor as the one at",
			    sibling->place);
		return START_EXPLAINED;
	}
	refer(chains, &chains->awaited, &event->prev, chain);
	if (claim_from(chains, &event->prev))
		return START_ROOTED;
	if (arrival->reported)
		return START_EXPLAINED;
	if (chains->illegible > 0) {
		chains->illegible--;
		return START_EXPLAINED;
	}
	if (chains->options->segment)
		return START_UNSETTLED;
	if (blame_replacement(chains, arrival))
		return START_EXPLAINED;
	if (chains->options->excerpts || follows_lone_gap(chains))
		return START_UNSETTLED;
	chains_report_gap(chains, chain);
	return START_GAP;
}

static struct chain *
start_chain(struct chains *chains, struct arrival *arrival)
{
	chains->at = xgrow(chains->at, &chains->room, chains->count + 1, sizeof *chains->at);

	struct chain *chain = &chains->at[chains->count];
	*chain = (struct chain){.genesis = arrival->event->genesis,
	                        .prev = arrival->event->prev,
	                        .origin = arrival->event->hash,
	                        .first = arrival->mark};
	chain->start = arrival->event->genesis ? start_at_genesis(chains, arrival, chain)
	                                       : start_mid_chain(chains, arrival, chain);
	if (chain->start == START_ROOTED)
		chains->rooted++;
	chains->count++;
	enter_scope(chains, arrival->mark.scope);
	return chain;
}

/* Whether the event's successor came before it. */
static bool
comes_late(struct chains *chains, struct arrival *arrival, const struct chain *chain)
{
	struct chain *successor = claim(chains, &chains->awaited, &arrival->event->hash);

	if (successor == NULL)
		return false;
	/* Events that lie between two swapped ones are where they belong. */
	if (chain->start != START_UNSETTLED || successor->start != START_GAP)
		blame_beside(chains, arrival, "gate.chain.reordered",
		             "reordered event: it belongs before the one at",
		             successor->first.place);
	successor->start = START_EXPLAINED;
	return true;
}

static void
move_head(struct chains *chains, struct arrival *arrival, struct chain *chain)
{
	const struct event *event = arrival->event;

	chain->head = event->hash;
	chain->last = arrival->mark;
	chains->latest = (size_t)(chain - chains->at);
	chains_show(chains, &event->hash);
	chain->joined = comes_late(chains, arrival, chain) ||
	                !refer(chains, &chains->heads, &event->hash, chain);
	/* Where event_hash is what was edited, the next event names the actual hash. */
	if (event->fault != NULL && !chain->joined)
		refer(chains, &chains->heads, &event->actual, chain);
}

/* The chain that the event continues or starts. Its head is still to be moved. */
static struct chain *
follow(struct chains *chains, struct arrival *arrival)
{
	const struct event *event = arrival->event;
	struct chain *chain = event->genesis ? NULL : claim(chains, &chains->heads, &event->prev);

	if (chain != NULL)
		continue_chain(chains, arrival, chain);
	else
		chain = start_chain(chains, arrival);
	if (!event->genesis)
		recent_add(&chains->recent,
		           &(struct link){fingerprint_of(&event->prev),
		                          fingerprint_of(&event->hash), arrival->mark.place});
	return chain;
}

void
chains_add(struct chains *chains, const struct event *event, struct span message,
           struct place place)
{
	struct arrival arrival = {.event = event, .mark.place = place};

	if (event->fault != NULL)
		blame(chains, &arrival, event->fault, message);
	if (!event->linked) {
		chains->illegible++;
		return;
	}
	arrival.mark =
	    (struct mark){place, ++chains->events, event->scope, event->numbered, event->sequence};
	move_head(chains, &arrival, follow(chains, &arrival));
}

/* Until the piece ends, the chain is in no scope: the piece itself has checked for restarts. */
static size_t
enter_part(struct chains *chains, const struct chain *part)
{
	struct event event = {.genesis = part->genesis,
	                      .prev = part->prev,
	                      .hash = part->origin,
	                      .scope = part->first.scope};
	struct arrival arrival = {&event, part->first, part->start == START_EXPLAINED};

	arrival.mark.position = ++chains->events;
	struct chain *chain = follow(chains, &arrival);
	chain->last = part->last;
	chain->last.position = chains->events += !digest_equal(&part->origin, &part->head);
	chains->latest = (size_t)(chain - chains->at);
	chains_show(chains, &part->origin);
	leave_scope(chains, part->first.scope);
	return chains->latest;
}

void
chains_add_piece(struct chains *chains, const struct chain *parts, size_t count)
{
	size_t *entered = xcalloc(count + 1, sizeof *entered);

	for (size_t i = 0; i < count; i++)
		entered[i] = enter_part(chains, &parts[i]);
	for (size_t i = 0; i < count; i++) {
		struct chain *chain = &chains->at[entered[i]];
		struct event event = {.hash = parts[i].head};

		enter_scope(chains, chain->last.scope);
		move_head(chains, &(struct arrival){&event, chain->last, parts[i].joined}, chain);
	}
	free(entered);
}

bool
chains_end_on(const struct chains *chains, const struct digest *hash)
{
	return table_find(&chains->heads, hash) != NULL || table_find(&chains->from, hash) != NULL;
}

void
chains_clear(struct chains *chains)
{
	chains->count = chains->rooted = chains->illegible = 0;
	chains->interleaved = false;
	table_free(&chains->heads);
	table_free(&chains->origins);
	table_free(&chains->awaited);
	table_free(&chains->scopes);
	recent_clear(&chains->recent);
}

void
chains_free(struct chains *chains)
{
	chains_clear(chains);
	table_free(&chains->from);
	table_free(&chains->shown);
	recent_free(&chains->recent);
	buf_free(&chains->text);
	free(chains->at);
}
