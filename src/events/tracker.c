#include <stdlib.h>

#include "base/memory.h"
#include "base/text.h"
#include "events/tracker.h"
#include "gate/severity.h"

enum { PENDING_TEXT_BYTES = 600, MAX_ALIASES = 16 };

/* A call that was refused or approved. */
struct closed {
	struct digest id;
	unsigned char reported; /* the highest rank so far, or 0 */
};

struct pending {
	struct digest id;
	uint64_t order, line;
	const char *file;
	struct buf texts;   /* its policy, severity and message, packed */
	struct buf aliases; /* the digests of its other ids */
	bool repeats;       /* another pending call has this id as an alias */
};

void
tracker_begin(struct tracker *tracker, struct findings *findings)
{
	*tracker = (struct tracker){findings, TABLE_OF(struct closed, id),
	                            TABLE_OF(struct pending, id), 0};
}

static void
pending_free(struct pending *pending)
{
	buf_free(&pending->texts);
	buf_free(&pending->aliases);
}

static void
settle(struct tracker *tracker, const struct report *report)
{
	for (unsigned i = 0; i < report->id_count; i++) {
		struct pending *pending = table_find(&tracker->pending, &report->ids[i]);

		if (pending != NULL) {
			pending_free(pending);
			table_remove(&tracker->pending, pending);
		}
	}
}

/* A refusal that was told before is news only if it is graver now, as a halt is under --denied. */
static bool
is_news(struct tracker *tracker, const struct report *report, enum severity_rank rank)
{
	bool news = true;

	for (unsigned i = 0; i < report->id_count; i++) {
		struct closed *closed = table_add(&tracker->closed, &report->ids[i], NULL);

		if (closed->reported != 0 && closed->reported >= rank)
			news = false;
		else
			closed->reported = (unsigned char)rank;
	}
	return news;
}

static void
hold(struct tracker *tracker, const struct report *report, const struct finding *finding)
{
	const struct digest *id = &report->ids[0];
	const struct span texts[] = {finding->policy, finding->severity, finding->message};
	struct buf excerpt = {0};
	bool added;

	if (table_find(&tracker->closed, id) != NULL)
		return;
	struct pending *pending = table_add(&tracker->pending, id, &added);
	if (added)
		*pending = (struct pending){*id, tracker->pending_seen++, finding->line,
		                            .file = finding->file};
	if (pending->aliases.len < MAX_ALIASES * sizeof *id)
		buf_add(&pending->aliases, id + 1, (report->id_count - 1) * sizeof *id);
	if (!added)
		return;
	for (size_t i = 0; i < COUNT_OF(texts); i++) {
		excerpt.len = 0;
		text_excerpt(&excerpt, texts[i], PENDING_TEXT_BYTES);
		buf_pack(&pending->texts, buf_view(&excerpt));
	}
	buf_free(&excerpt);
}

static void
add_violation(struct tracker *tracker, const struct report *report, const struct finding *finding)
{
	if (report->id_count == 0) {
		findings_add(tracker->findings, finding);
	} else if (report->type == REPORT_PENDING) {
		hold(tracker, report, finding);
	} else {
		settle(tracker, report);
		if (is_news(tracker, report, severity_rank(finding->severity)))
			findings_add(tracker->findings, finding);
	}
}

void
tracker_take(struct tracker *tracker, const struct report *report, struct note *note)
{
	if (report->type == REPORT_VIOLATION || report->type == REPORT_PENDING) {
		struct finding finding = finding_unpack(note);

		add_violation(tracker, report, &finding);
		return;
	}
	settle(tracker, report);
	if (report->type == REPORT_APPROVED && report->id_count > 0)
		table_add(&tracker->closed, &report->ids[0], NULL);
}

static int
by_order(const void *a, const void *b)
{
	const struct pending *first = a, *second = b;

	return (first->order > second->order) - (first->order < second->order);
}

/* A record that lacks the call's decision id is held under a lesser id, which others may share. */
static void
mark_repeats(struct tracker *tracker)
{
	struct pending *pending;
	struct digest alias;

	table_each (pending, &tracker->pending) {
		for (struct span rest = buf_view(&pending->aliases); rest.len > 0;) {
			memcpy(&alias, span_cut(&rest, sizeof alias).at, sizeof alias);
			struct pending *other = table_find(&tracker->pending, &alias);

			if (other != NULL && other != pending)
				other->repeats = true;
		}
	}
}

void
tracker_finish(struct tracker *tracker)
{
	mark_repeats(tracker);
	struct pending *all = table_sorted(&tracker->pending, by_order);

	for (size_t i = 0; i < tracker->pending.count; i++) {
		struct span texts = buf_view(&all[i].texts);
		struct finding finding = {.file = all[i].file, .line = all[i].line};

		finding.policy = span_unpack(&texts);
		finding.severity = span_unpack(&texts);
		finding.message = span_unpack(&texts);
		if (!all[i].repeats)
			findings_add(tracker->findings, &finding);
	}
	free(all);
}

void
tracker_free(struct tracker *tracker)
{
	struct pending *pending;

	table_each (pending, &tracker->pending)
		pending_free(pending);
	table_free(&tracker->closed);
	table_free(&tracker->pending);
}
