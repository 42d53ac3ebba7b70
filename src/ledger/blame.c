#include <inttypes.h>

#include "ledger/blame.h"

void
chains_report(struct chains *chains, const char *policy, struct place place, struct span message)
{
	struct finding finding = finding_broken(policy, message, place.file, place.line);

	chains->faults++;
	findings_add(chains->findings, &finding);
}

void
chains_report_gap(struct chains *chains, struct chain *chain)
{
	struct buf *text = &chains->text;

	text->len = 0;
	buf_string(text, "missing event: this one continues ");
	digest_write(text, &chain->prev);
	buf_string(text, ", which does not come before it");
	if (chain->first.position == 1)
		buf_string(text, "; if the ledger starts mid-chain, give that hash with --from");
	chains_report(chains, "gate.chain.missing", chain->first.place, buf_view(text));
	chain->start = START_GAP;
}

void
blame(struct chains *chains, struct arrival *arrival, const char *policy, struct span message)
{
	if (!arrival->reported)
		chains_report(chains, policy, arrival->mark.place, message);
	arrival->reported = true;
}

struct span
blame_words(struct chains *chains, const char *words, struct place other, struct place here)
{
	chains->text.len = 0;
	buf_printf(&chains->text, "%s line %" PRIu64, words, other.line);
	if (other.file != here.file)
		buf_printf(&chains->text, " of %s", other.file);
	return buf_view(&chains->text);
}

void
blame_beside(struct chains *chains, struct arrival *arrival, const char *policy, const char *words,
             struct place other)
{
	blame(chains, arrival, policy, blame_words(chains, words, other, arrival->mark.place));
}

void
blame_repeat(struct chains *chains, struct arrival *arrival, struct place original)
{
	blame_beside(chains, arrival, "gate.chain.repeated",
	             "repeated event: it is the same as the one at", original);
}
