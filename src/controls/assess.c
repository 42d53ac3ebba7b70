/* The pass over the input, and which checks each of the checkers' findings concerns. */
#include <stdlib.h>

#include "base/memory.h"
#include "controls/assess.h"
#include "ledger/event.h"

struct place_entry {
	struct link_place place;
	uint64_t criteria;
	bool is_memory_event;
};

void
sample_add(struct sample *sample, const struct finding *finding)
{
	if (sample->count++ < SAMPLE_SIZE)
		finding_pack(&sample->first, finding);
}

void
report_lapse(struct assessment *assessment, enum lapse lapse, struct link_place place)
{
	const struct lapse_spec *spec = &lapses[lapse];
	struct finding finding =
	    finding_broken(spec->policy, span_of(spec->message), place.file, place.line);

	sample_add(&assessment->rows[spec->criterion].faults, &finding);
}

struct table
tally_topic(const struct assessment *assessment, enum topic topic, size_t tag)
{
	struct table table = TABLE_OF(struct tally, tag);

	mentions_each (mention, assessment, topic) {
		struct tally *tally = table_add(&table, &mention->tags[tag], NULL);

		if (tally->first == NULL || mention->time > tally->time)
			tally->time = mention->time;
		if (tally->first == NULL)
			tally->first = mention;
		*(mention->traits & IS_ALLOWED ? &tally->allowed : &tally->refused) += 1;
	}
	return table;
}

static int
each(struct record *record)
{
	glean(record, &((const struct assessment *)record->context)->options);
	return 0;
}

static void
remember_place(struct assessment *assessment)
{
	const struct gleaning *record = &assessment->current;
	uint64_t concerned = record->kind == GATE_REPLAY_TRACE ? BIT(ON_REPLAY)
	                     : record->kind == GATE_APPROVAL   ? BIT(ON_APPROVALS)
	                     : record->is_read_event           ? BIT(ON_MEMORY)
	                                                       : 0;

	if (concerned == 0 && !record->is_memory_event)
		return;
	struct place_entry *entry = table_add(&assessment->places, &assessment->place, NULL);
	entry->criteria |= concerned;
	entry->is_memory_event |= record->is_memory_event;
}

static int
take(struct note *note)
{
	struct assessment *assessment = note->context;
	struct gleaning *record = &assessment->current;

	assessment->lines_are_shared |=
	    note->file == assessment->place.file && note->line == assessment->place.line;
	assessment->place = (struct link_place){note->file, note->line};
	memcpy(record, span_cut(&note->bytes, sizeof *record).at, sizeof *record);
	while (note->bytes.len > 0) {
		struct mention mention;

		memcpy(&mention, span_cut(&note->bytes, sizeof mention).at, sizeof mention);
		struct mentions *list = &assessment->topics[mention.topic];
		list->at = xgrow(list->at, &list->room, list->count + 1, sizeof mention);
		list->at[list->count++] = mention;
	}
	if (record->is_foreign)
		return 0;
	assessment->run_records += record->in_run;
	assessment->strangers += record->kind < GATE_ADVERSARIAL;
	assessment->sealed_kinds |= record->is_sealed ? BIT(record->kind) : 0;
	for (uint64_t set = record->counts; set != 0; set &= set - 1)
		assessment->counts[__builtin_ctzll(set)]++;
	for (uint64_t set = record->lapses; set != 0; set &= set - 1)
		report_lapse(assessment, (enum lapse)__builtin_ctzll(set), assessment->place);
	remember_place(assessment);
	return 0;
}

/* The checks that a finding of link's join fails, besides the one that all of them do. */
static uint64_t
concerned_by_join(const struct assessment *assessment, const struct finding *finding)
{
	static const struct {
		const char *policy;
		enum criterion criterion;
	} routes[] = {
	    {"gate.link.missing-decision", ON_DECISIONS}, {"gate.link.mismatch", ON_DECISIONS},
	    {"gate.link.repeated", ON_DECISIONS},         {"gate.link.duplicate-id", ON_DECISIONS},
	    {"gate.link.missing-step", ON_REPLAY},        {"gate.link.unapproved", ON_APPROVALS},
	    {"gate.link.missing-approval", ON_APPROVALS}, {"gate.link.expired", ON_APPROVALS},
	    {"gate.link.late-approval", ON_APPROVALS},
	};
	const struct place_entry *entry =
	    table_find(&assessment->places, &(struct link_place){finding->file, finding->line});
	uint64_t concerned = BIT(ON_CORRELATION);

	if (span_is(finding->policy, "gate.link.reused-nonce"))
		return BIT(ON_MESSAGES);
	for (size_t i = 0; i < COUNT_OF(routes); i++)
		if (span_is(finding->policy, routes[i].policy))
			concerned |= BIT(routes[i].criterion);
	if (entry == NULL)
		return concerned;
	/* Where records share a line, the finding may be about any of them. */
	if (entry->is_memory_event && !assessment->lines_are_shared)
		concerned &= ~BIT(ON_DECISIONS);
	return concerned |
	       (entry->criteria & (concerned & BIT(ON_REPLAY) ? ~BIT(ON_MEMORY) : ~0ULL));
}

/* The same for a fault in the record that was just taken, which also casts doubt on others. */
static uint64_t
concerned_by_record(struct assessment *assessment, const struct finding *finding)
{
	uint64_t kind = BIT(assessment->current.kind), concerned = 0;

	if (span_is(finding->policy, "gate.link.unlisted-bundle"))
		return BIT(ON_BUNDLES);
	for (enum criterion i = 0; i < CRITERIA; i++) {
		if (criteria[i].subjects & kind)
			concerned |= BIT(i);
		else if (criteria[i].supports & kind)
			sample_add(&assessment->rows[i].doubts, finding);
	}
	return concerned;
}

/* Whether a finding says that a record is broken, and nothing of what this check asks. */
static bool
is_indirect(const struct assessment *assessment, enum criterion criterion, enum check check,
            const struct finding *finding)
{
	if (check == CHECK_LEDGER)
		return criterion != ON_LEDGER;
	if (check != CHECK_LINKS)
		return check == CHECK_CONTRACTS;
	return !assessment->is_joining && criterion != ON_CORRELATION && criterion != ON_MESSAGES &&
	       !span_is(finding->policy, "gate.link.unlisted-bundle");
}

static void
found(void *context, enum check check, const struct finding *finding)
{
	struct assessment *assessment = context;
	uint64_t concerned;

	/* A refusal is a control at work. */
	if (check == CHECK_EVENTS)
		return;
	if (check == CHECK_LEDGER) {
		sample_add(&assessment->ledger_faults, finding);
		concerned = BIT(ON_LEDGER) | BIT(ON_CORRELATION);
	} else if (assessment->is_joining) {
		concerned = concerned_by_join(assessment, finding);
	} else {
		concerned = concerned_by_record(assessment, finding);
	}
	/* This one is due at every tier, so no broken evidence goes without a FAIL. */
	if ((concerned & assessment->options.due) == 0)
		concerned = BIT(ON_CORRELATION);
	for (; concerned != 0; concerned &= concerned - 1) {
		enum criterion criterion = (enum criterion)__builtin_ctzll(concerned);
		struct row *row = &assessment->rows[criterion];

		sample_add(&row->faults, finding);
		row->indirect += is_indirect(assessment, criterion, check, finding);
		row->has_link_fault |= check == CHECK_LINKS;
	}
}

static void
count_summaries(struct assessment *assessment)
{
	const struct examination *examination = &assessment->examination;
	uint64_t *counts = assessment->counts;

	counts[N_CALLS] = examination->links.calls;
	counts[N_UNPROVEN] = examination->links.unproven;
	counts[N_EVENTS] = examination->ledger.events;
	counts[N_SIGNED_EVENTS] = examination->ledger.signed_events;
	counts[N_CHAINS] = examination->ledger.heads.count;
	counts[N_ANCHORS] = (uint64_t)__builtin_popcount(examination->anchors);
	counts[N_BUNDLES] = examination->given.bundles.count;
}

void
assessment_run(struct assessment *assessment, struct stream *stream)
{
	struct examination *examination = &assessment->examination;
	struct check_options *given = &examination->given;

	assessment->options = (struct glean_options){given->run, 0, given->keys != NULL};
	for (enum criterion i = 0; i < CRITERIA; i++)
		if ((int)criteria[i].tier <= assessment->tier)
			assessment->options.due |= BIT(i);
	assessment->places = (struct table)TABLE_OF(struct place_entry, place);
	examination->context = assessment;
	examination->found = found;
	examination->call = judge_call;

	/* First, so that each finding about a record comes just after that record's note. */
	stream->stages[0] = (struct stage){.context = assessment,
	                                   .scratch_size = sizeof(struct buf),
	                                   .scratch_free = scratch_buf_free,
	                                   .each = each,
	                                   .take = take};
	examination_begin(examination, stream);
	stream_run_or_die(stream);

	assessment->is_joining = true;
	judge_calls_begin(assessment);
	examination_end(examination);
	judge_calls_end(assessment);
	join_memory(assessment);
	join_assurance(assessment);
	count_summaries(assessment);
}

void
assessment_free(struct assessment *assessment)
{
	for (enum criterion i = 0; i < CRITERIA; i++) {
		buf_free(&assessment->rows[i].faults.first);
		buf_free(&assessment->rows[i].doubts.first);
	}
	for (enum topic i = 0; i < TOPICS; i++)
		free(assessment->topics[i].at);
	buf_free(&assessment->ledger_faults.first);
	table_free(&assessment->places);
	examination_free(&assessment->examination);
}
