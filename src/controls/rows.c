/* Each check's status and note, and the two ways to write them. */
#include <inttypes.h>

#include "base/text.h"
#include "controls/assess.h"
#include "json/write.h"

static const char *const status_names[STATUSES] = {"PASS", "FAIL", "NO_EVIDENCE", "MANUAL", "SKIP"};

struct ruling {
	enum status status;
	const char *note, *more;
	const struct sample *findings; /* of a FAIL */
};

static uint64_t
counts_above_zero(const struct assessment *assessment)
{
	uint64_t set = 0;

	for (enum count i = 0; i < COUNTS; i++)
		if (assessment->counts[i] > 0)
			set |= BIT(i);
	return set;
}

static const char *
caveat(const struct assessment *assessment, enum criterion criterion)
{
	const struct examination *examination = &assessment->examination;

	if (criterion == ON_BUNDLES)
		return examination->given.bundles.count > 0
		           ? "Each hash is one of --bundle."
		           : "Give --bundle to compare the hashes with those deployed.";
	if (criterion != ON_LEDGER)
		return NULL;
	if (examination->anchors & ANCHOR_HEAD)
		return "It is anchored by --head.";
	if (examination->anchors & ANCHOR_KEYS)
		return examination->anchors & ANCHOR_CHECKPOINT
		           ? "It is anchored by --keys and --checkpoint."
		           : "It is anchored by --keys, which cannot show that its end was cut "
		             "off.";
	if (examination->anchors & ANCHOR_CHECKPOINT)
		return "It is anchored by --checkpoint. No event's signature was tried.";
	return "Nothing anchors it, so anyone could have sealed it anew, and no signature was "
	       "tried: "
	       "give --keys, --head or --checkpoint.";
}

static struct ruling
rule(const struct assessment *assessment, enum criterion criterion)
{
	static const char leans_on_broken[] = "Records that this check leans on are broken.";
	const struct criterion_spec *spec = &criteria[criterion];
	const struct row *row = &assessment->rows[criterion];
	uint64_t present = counts_above_zero(assessment);
	uint64_t sealed = assessment->sealed_kinds | BIT(GATE_LEDGER_EVENT);

	if (!(assessment->options.due & BIT(criterion)))
		return (struct ruling){STATUS_SKIP, .note = "Not due at this tier."};
	if (row->faults.count > row->indirect)
		return (struct ruling){STATUS_FAIL, "The findings show that this does not hold.",
		                       .findings = &row->faults};
	if (row->faults.count > 0)
		return (struct ruling){STATUS_FAIL, leans_on_broken, .findings = &row->faults};
	if (spec->shown == NULL)
		return (struct ruling){STATUS_MANUAL, .note = spec->supply};
	if ((spec->needs & ~present) || (spec->gaps & present))
		return (struct ruling){STATUS_NO_EVIDENCE, .note = spec->supply};
	if (row->doubts.count > 0)
		return (struct ruling){STATUS_FAIL, leans_on_broken, .findings = &row->doubts};
	if (assessment->ledger_faults.count > 0 && ((spec->subjects | spec->supports) & sealed))
		return (struct ruling){STATUS_FAIL,
		                       "The ledger that this check leans on is broken.",
		                       .findings = &assessment->ledger_faults};
	if (assessment->strangers > 0)
		return (struct ruling){STATUS_NO_EVIDENCE,
		                       .note = "Some records are of no known kind, and may be ones "
		                               "that fail this check. Supply GATE records only."};
	if (spec->unknowns & present)
		return (struct ruling){STATUS_MANUAL, .note = spec->why};
	if (spec->needs_keys && !assessment->options.has_keys)
		return (struct ruling){STATUS_NO_EVIDENCE,
		                       .note =
		                           "No key was tried on the signatures. Supply --keys."};
	return (struct ruling){STATUS_PASS, spec->shown, caveat(assessment, criterion), NULL};
}

static void
write_counts(struct buf *out, const struct assessment *assessment, enum criterion criterion,
             bool as_text)
{
	const struct criterion_spec *spec = &criteria[criterion];
	uint64_t set = spec->needs | spec->gaps | spec->unknowns | spec->others;
	const char *separator = as_text ? "  " : "";

	if (!(assessment->options.due & BIT(criterion)))
		return;
	for (enum count i = 0; i < COUNTS; i++) {
		if (!(set & BIT(i)) || (as_text && assessment->counts[i] == 0))
			continue;
		buf_printf(out, as_text ? "%s%s=%" PRIu64 : "%s\"%s\":%" PRIu64, separator,
		           count_names[i], assessment->counts[i]);
		separator = as_text ? " " : ",";
	}
}

static struct note
findings_of(const struct ruling *ruling)
{
	return (struct note){.bytes = ruling->findings != NULL ? buf_view(&ruling->findings->first)
	                                                       : SPAN("")};
}

static void
write_json(struct buf *out, const struct assessment *assessment, enum criterion criterion,
           const struct ruling *ruling, struct span note)
{
	buf_printf(out,
	           "{\"check_id\":\"Check%02u\",\"control\":\"%s\",\"status\":\"%s\",\"title\":",
	           criterion + 1U, criteria[criterion].control, status_names[ruling->status]);
	json_write_string(out, span_of(criteria[criterion].title));
	buf_string(out, ",\"counts\":{");
	write_counts(out, assessment, criterion, false);
	buf_string(out, "},\"findings\":[");
	for (struct note rest = findings_of(ruling); rest.bytes.len > 0;) {
		struct finding finding = finding_unpack(&rest);

		finding_write(out, &finding);
		if (rest.bytes.len > 0)
			buf_char(out, ',');
	}
	buf_printf(out, "],\"finding_count\":%" PRIu64 ",\"note\":",
	           ruling->findings != NULL ? ruling->findings->count : 0);
	json_write_string(out, note);
	buf_string(out, "}\n");
}

#define INDENT "    "

static void
write_wrapped(struct buf *out, struct span text)
{
	enum { WIDTH = 75 };

	while (text.len > 0) {
		size_t len = text.len > WIDTH ? WIDTH : text.len;

		while (len < text.len && text.at[len] != ' ')
			len--;
		buf_string(out, INDENT);
		buf_span(out, span_cut(&text, len));
		buf_char(out, '\n');
		span_take(&text, " ");
	}
}

static void
write_text(struct buf *out, const struct assessment *assessment, enum criterion criterion,
           const struct ruling *ruling)
{
	buf_printf(out, "Check%02u  %-7s  %-11s  %-40s", criterion + 1U,
	           criteria[criterion].control, status_names[ruling->status],
	           criteria[criterion].title);
	write_counts(out, assessment, criterion, true);
	while (out->at[out->len - 1] == ' ')
		out->len--;
	buf_char(out, '\n');
}

static void
write_details(struct buf *out, enum criterion criterion, const struct ruling *ruling,
              struct span note)
{
	buf_printf(out, "\nCheck%02u %s\n", criterion + 1U, status_names[ruling->status]);
	write_wrapped(out, note);
	for (struct note rest = findings_of(ruling); rest.bytes.len > 0;) {
		struct finding finding = finding_unpack(&rest);

		buf_string(out, INDENT);
		if (finding.file != NULL) {
			text_printable(out, span_of(finding.file));
			if (finding.line > 0)
				buf_printf(out, ":%" PRIu64, finding.line);
			buf_string(out, ": ");
		}
		text_printable(out, finding.message);
		buf_char(out, '\n');
	}
	if (ruling->findings != NULL && ruling->findings->count > SAMPLE_SIZE)
		buf_printf(out, INDENT "and %" PRIu64 " more\n",
		           ruling->findings->count - SAMPLE_SIZE);
}

void
assessment_write(struct buf *out, const struct assessment *assessment, bool as_text,
                 unsigned statuses[STATUSES])
{
	struct buf note = {0}, details = {0};

	if (as_text)
		buf_printf(out, "CHECK    CONTROL  STATUS       %-40s  COUNTS\n", "TITLE");
	for (enum criterion i = 0; i < CRITERIA; i++) {
		struct ruling ruling = rule(assessment, i);

		statuses[ruling.status]++;
		note.len = 0;
		buf_string(&note, ruling.note);
		if (ruling.more != NULL)
			buf_printf(&note, " %s", ruling.more);
		if (!as_text) {
			write_json(out, assessment, i, &ruling, buf_view(&note));
			continue;
		}
		write_text(out, assessment, i, &ruling);
		if (ruling.status != STATUS_SKIP)
			write_details(&details, i, &ruling, buf_view(&note));
	}
	buf_span(out, buf_view(&details));
	buf_free(&note);
	buf_free(&details);
}
