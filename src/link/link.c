#include <stdlib.h>

#include "base/memory.h"
#include "digest/digest.h"
#include "link/join.h"
#include "link/read.h"

struct linker {
	struct link_options options;
	unsigned without;
	struct findings *findings;
	CACHE_GAP;
	struct facts facts;
	struct link_summary summary;
};

static unsigned
parse_without(struct span kind)
{
	if (span_is_nocase(kind, "trace"))
		return WITHOUT_TRACE;
	if (span_is_nocase(kind, "response"))
		return WITHOUT_RESPONSE;
	if (span_is_nocase(kind, "request"))
		return WITHOUT_REQUEST;
	usage_error("--without takes trace, response or request, not '%s'", kind.at);
}

struct linker *
linker_new(const struct link_options *options, struct findings *findings)
{
	unsigned without = 0;

	for (size_t i = 0; i < options->without.count; i++)
		without |= parse_without(span_of(options->without.at[i]));
	for (size_t i = 0; i < options->bundles.count; i++)
		if (!digest_parse(&(struct digest){{0}}, span_of(options->bundles.at[i])))
			usage_error("--bundle takes sha256: and 64 lower-case hex digits, not '%s'",
			            options->bundles.at[i]);

	struct linker *linker = xcalloc(1, sizeof *linker);
	*linker = (struct linker){.options = *options, .without = without, .findings = findings};
	facts_begin(&linker->facts);
	print_choose_salt();
	return linker;
}

static int
each(struct record *record)
{
	if (record_require_object(record) < 0)
		return -1;
	claims_read(record, &((const struct linker *)record->context)->options);
	return 0;
}

static int
take(struct note *note)
{
	struct linker *linker = note->context;
	struct claim claim;

	while (note->bytes.len > 0) {
		if (*span_cut(&note->bytes, 1).at == NOTE_FINDING) {
			struct finding finding = finding_unpack(note);

			linker->summary.faults++;
			findings_add(linker->findings, &finding);
			continue;
		}
		memcpy(&claim, span_cut(&note->bytes, sizeof claim).at, sizeof claim);
		if (facts_add(&linker->facts, &claim, note->file, note->line, note->fault) < 0)
			return -1;
	}
	return 0;
}

static int
file_end(void *context, const char *file, const uint64_t *tally, struct fault *fault)
{
	struct linker *linker = context;

	(void)file, (void)fault;
	linker->summary.records += tally[TALLY_RECORDS];
	linker->summary.events += tally[TALLY_EVENTS];
	linker->summary.own_records += tally[TALLY_OWN_RECORDS];
	linker->summary.unproven += tally[TALLY_UNPROVEN];
	facts_end_file(&linker->facts);
	return 0;
}

struct stage
linker_stage(struct linker *linker)
{
	return (struct stage){.context = linker,
	                      .scratch_size = sizeof(struct claim_reader),
	                      .scratch_free = claim_reader_free,
	                      .each = each,
	                      .take = take,
	                      .file_end = file_end};
}

struct link_summary
linker_finish(struct linker *linker)
{
	uint64_t before = linker->findings->count;

	/* From here on values are known by their numbers, and the join can have this memory. */
	numbering_free(&linker->facts.values);
	linker->summary.calls =
	    join_facts(&linker->facts, &linker->options, linker->without, linker->findings);
	linker->summary.faults += linker->findings->count - before;
	return linker->summary;
}

void
linker_free(struct linker *linker)
{
	facts_free(&linker->facts);
	free(linker);
}
