#include "events/report.h"
#include "events/word.h"

void
draft_free(void *scratch)
{
	struct draft *draft = scratch;

	buf_free(&draft->policy);
	buf_free(&draft->severity);
	buf_free(&draft->message);
	buf_free(&draft->word);
	buf_free(&draft->question);
}

void
report_identify(struct report *report, struct draft *draft, const char *sort, const struct json *id)
{
	report_identify_text(report, sort, label_of(id, &draft->word));
}

void
report_identify_text(struct report *report, const char *sort, struct span id)
{
	struct hasher hasher;

	if (id.len == 0 || report->id_count == REPORT_MAX_IDS)
		return;
	hasher_begin(&hasher);
	hasher_add(&hasher, (struct span){sort, strlen(sort) + 1});
	hasher_add(&hasher, id);
	report->ids[report->id_count++] = hasher_end(&hasher);
}

void
report_pack(struct buf *out, const struct report *report)
{
	buf_char(out, (char)report->type);
	buf_char(out, (char)report->id_count);
	buf_add(out, report->ids, report->id_count * sizeof *report->ids);
}

void
report_send(struct record *record, const struct report *report)
{
	report_pack(record->out, report);
}

struct report
report_unpack(struct note *note)
{
	const unsigned char *head = (const unsigned char *)span_cut(&note->bytes, 2).at;
	struct report report = {.type = (enum report_type)head[0], .id_count = head[1]};
	struct span ids = span_cut(&note->bytes, report.id_count * sizeof *report.ids);

	memcpy(report.ids, ids.at, ids.len);
	return report;
}

void
report_violation(struct record *record, const struct report *report, struct span policy,
                 struct span severity)
{
	const struct draft *draft = record->scratch;
	struct finding finding = {policy, severity, buf_view(&draft->message), .file = record->file,
	                          .line = record->line};

	report_send(record, report);
	finding_pack(record->out, &finding);
}

void
report_broken(struct record *record, const char *policy)
{
	const struct draft *draft = record->scratch;
	struct finding finding =
	    finding_broken(policy, buf_view(&draft->message), record->file, record->line);

	report_send(record, &(struct report){.type = REPORT_VIOLATION});
	finding_pack(record->out, &finding);
}
