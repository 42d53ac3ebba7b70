#include <stdlib.h>

#include "base/memory.h"
#include "events/normalize.h"
#include "examine/examine.h"
#include "examine/ledger.h"
#include "ledger/signatures.h"
#include "schema/validate.h"

struct checkers {
	struct outlet {
		struct examination *examination;
		enum check check;
		struct findings findings;
	} outlets[CHECKS];

	struct validator *validator;
	struct ledger_check ledger;
	struct linker *linker;
	struct signature_checker signatures;
	struct normalizer normalizer;
};

static void
pass_on(void *context, const struct finding *finding)
{
	const struct outlet *outlet = context;
	struct examination *examination = outlet->examination;

	examination->findings[outlet->check]++;
	examination->found(examination->context, outlet->check, finding);
}

static struct findings *
outlet_of(struct examination *examination, enum check check)
{
	struct outlet *outlet = &examination->checkers->outlets[check];

	*outlet = (struct outlet){examination, check, {.divert = pass_on, .context = outlet}};
	return &outlet->findings;
}

static struct stage
contracts_stage(struct examination *examination)
{
	const struct check_options *given = &examination->given;
	const struct validate_options options = {
	    given->schema, {.refs = given->refs, .no_format = given->no_format}, given->run, true};
	struct checkers *checkers = examination->checkers;
	struct fault fault = {0};

	checkers->validator =
	    validator_new(&options, outlet_of(examination, CHECK_CONTRACTS), &fault);
	if (checkers->validator == NULL)
		fault_die(&fault);
	return validator_stage(checkers->validator);
}

static struct stage
ledger_stage(struct examination *examination)
{
	const struct check_options *given = &examination->given;
	struct ledger_check *check = &examination->checkers->ledger;

	*check = (struct ledger_check){
	    .options = {.mixed = true, .hashes_only = given->hashes_only || given->keys == NULL},
	    .from = given->from,
	    .heads = given->heads,
	    .anchor = {.file = given->checkpoint,
	               .key_file = given->checkpoint_key,
	               .origin = given->origin,
	               .covers_all = checkpoint_must_cover(given)},
	    .keys_folder = given->keys,
	    .findings = *outlet_of(examination, CHECK_LEDGER),
	};
	check_anchor_options(&check->anchor);
	return ledger_check_stage(check);
}

static struct stage
links_stage(struct examination *examination)
{
	const struct check_options *given = &examination->given;
	const struct link_options options = {.run = given->run,
	                                     .without = given->without,
	                                     .bundles = given->bundles,
	                                     .redacted = given->redacted,
	                                     .observe = examination->call,
	                                     .context = examination->context};

	examination->checkers->linker = linker_new(&options, outlet_of(examination, CHECK_LINKS));
	return linker_stage(examination->checkers->linker);
}

static struct stage
signatures_stage(struct examination *examination)
{
	struct checkers *checkers = examination->checkers;

	checkers->signatures = (struct signature_checker){
	    &checkers->ledger.keys, outlet_of(examination, CHECK_SIGNATURES),
	    .run = examination->given.run, .skip_events = true};
	return signature_checker_stage(&checkers->signatures);
}

static struct stage
events_stage(struct examination *examination)
{
	const struct check_options *given = &examination->given;
	struct normalizer *normalizer = &examination->checkers->normalizer;

	*normalizer = (struct normalizer){outlet_of(examination, CHECK_EVENTS),
	                                  .denied = given->denied,
	                                  .run = given->run,
	                                  .strict = given->strict,
	                                  .allow_empty = true,
	                                  .source_files = given->sources};
	return normalizer_stage(normalizer);
}

void
examination_begin(struct examination *examination, struct stream *stream)
{
	static struct stage (*const stage_of[CHECKS])(struct examination *) = {
	    [CHECK_CONTRACTS] = contracts_stage, [CHECK_LEDGER] = ledger_stage,
	    [CHECK_LINKS] = links_stage,         [CHECK_SIGNATURES] = signatures_stage,
	    [CHECK_EVENTS] = events_stage,
	};
	struct stage *stage = stream->stages;

	examination->checkers = xcalloc(1, sizeof *examination->checkers);
	stream->shape = STREAM_RECORDS;
	stream->jobs = examination->given.jobs > 0 ? examination->given.jobs : stream->jobs;
	while (stage->each != NULL)
		stage++;
	for (enum check check = 0; check < CHECKS; check++) {
		if (!check_is_due(check, &examination->given))
			continue;
		*stage = stage_of[check](examination);
		/* Not every checker can resume after a malformed line, so none does. */
		stage->unparsed = NULL;
		stage++->wants = examination->is_evidence;
	}
}

void
examination_end(struct examination *examination)
{
	const struct check_options *given = &examination->given;
	struct checkers *checkers = examination->checkers;
	struct fault fault = {0};

	examination->ledger = ledger_check_end(&checkers->ledger);
	examination->anchors = (given->heads.count > 0 ? ANCHOR_HEAD : 0U) |
	                       (given->keys != NULL ? ANCHOR_KEYS : 0U) |
	                       (given->checkpoint != NULL ? ANCHOR_CHECKPOINT : 0U);
	examination->links = linker_finish(checkers->linker);
	if (normalizer_finish(&checkers->normalizer, &fault) < 0)
		fault_die(&fault);
}

void
examination_free(struct examination *examination)
{
	struct checkers *checkers = examination->checkers;

	validator_free(checkers->validator);
	ledger_check_free(&checkers->ledger);
	linker_free(checkers->linker);
	normalizer_free(&checkers->normalizer);
	free(checkers);
}
