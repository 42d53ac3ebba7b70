#include "ledger/ends.h"

/* The first position at which a chain broke off in a run. */
struct run_end {
	uint64_t run, position;
};

static void
report_hash(struct chains *chains, const char *policy, struct place place, const char *words,
            const struct digest *hash)
{
	chains->text.len = 0;
	buf_string(&chains->text, words);
	digest_write(&chains->text, hash);
	chains_report(chains, policy, place, buf_view(&chains->text));
}

static void
check_heads(struct chains *chains, struct hashes heads)
{
	struct table listed = TABLE_OF(struct digest, bytes);
	/* A fault leaves loose ends of its own, which say nothing new. */
	bool linked = chains->faults == 0;

	for (size_t i = 0; i < heads.count; i++)
		table_add(&listed, &heads.at[i], NULL);
	for (size_t i = 0; linked && i < chains->count; i++)
		if (table_find(&listed, &chains->at[i].head) == NULL)
			report_hash(chains, "gate.chain.head-mismatch", chains->at[i].last.place,
			            "a chain ends here, on a hash that is not a given head: ",
			            &chains->at[i].head);
	for (size_t i = 0; i < heads.count; i++)
		if (!chains_end_on(chains, &heads.at[i]))
			report_hash(chains, "gate.chain.head-missing", (struct place){0},
			            "cut, extended or resealed: no chain ends on the given head ",
			            &heads.at[i]);
	table_free(&listed);
}

void
ends_check_ledger(struct chains *chains)
{
	for (size_t i = 0; i < chains->count; i++)
		if (chains->at[i].start == START_UNSETTLED)
			chains_report_gap(chains, &chains->at[i]);
	if (chains->options->heads.count > 0)
		check_heads(chains, chains->options->heads);
}

/* Whether after could be of before's chain, with events lost between them. */
static bool
could_resume(const struct mark *before, const struct mark *after)
{
	if (before->scope.sink != after->scope.sink)
		return false;
	return !before->numbered || !after->numbered ||
	       (after->sequence > before->sequence && after->sequence - 1 > before->sequence);
}

void
ends_check_excerpt(struct chains *chains)
{
	struct table ends = TABLE_OF(struct run_end, run);

	for (size_t i = 0; i < chains->count; i++) {
		const struct mark *last = &chains->at[i].last;
		struct run_end *end = table_add(&ends, &last->scope.run, NULL);

		if (end->position == 0 || last->position < end->position)
			end->position = last->position;
	}
	for (size_t i = 1; i < chains->count; i++) {
		struct chain *chain = &chains->at[i];
		const struct run_end *end = table_find(&ends, &chain->first.scope.run);

		if (chain->start != START_UNSETTLED)
			continue;
		if ((end != NULL && end->position < chain->first.position) ||
		    (!chains->interleaved && could_resume(&chain[-1].last, &chain->first)))
			chains_report_gap(chains, chain);
	}
	table_free(&ends);
}
