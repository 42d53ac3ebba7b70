#include <stdlib.h>

#include "base/memory.h"
#include "base/text.h"
#include "events/tracker.h"
#include "gate/severity.h"

enum { PENDING_MESSAGE_BYTES = 192 };

/* A call that was refused or approved. */
struct closed {
	struct digest id;
	unsigned char reported; /* the highest rank so far, or 0 */
};

struct pending {
	struct digest id;
	uint64_t order, line;
	const char *file;
	size_t len;
	char message[PENDING_MESSAGE_BYTES];
};

void
tracker_begin(struct tracker *tracker, struct findings *findings)
{
	*tracker = (struct tracker){findings, TABLE_OF(struct closed, id),
	                            TABLE_OF(struct pending, id), 0};
}

static void
settle(struct tracker *tracker, const struct report *report)
{
	for (unsigned i = 0; i < report->id_count; i++) {
		struct pending *pending = table_find(&tracker->pending, &report->ids[i]);

		if (pending != NULL)
			table_remove(&tracker->pending, pending);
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
hold(struct tracker *tracker, const struct digest *id, const struct finding *finding)
{
	struct buf message = {0};
	bool added;

	if (table_find(&tracker->closed, id) != NULL)
		return;
	struct pending *pending = table_add(&tracker->pending, id, &added);
	if (!added)
		return;
	text_excerpt(&message, finding->message, PENDING_MESSAGE_BYTES - sizeof "...");
	*pending = (struct pending){*id, tracker->pending_seen++, finding->line, finding->file,
	                            .len = message.len};
	memcpy(pending->message, buf_view(&message).at, message.len);
	buf_free(&message);
}

static void
take_violation(struct tracker *tracker, const struct report *report, struct finding finding)
{
	if (report->id_count == 0) {
		findings_add(tracker->findings, &finding);
	} else if (report->type == REPORT_PENDING) {
		hold(tracker, &report->ids[0], &finding);
	} else {
		settle(tracker, report);
		if (is_news(tracker, report, severity_rank(finding.severity)))
			findings_add(tracker->findings, &finding);
	}
}

void
tracker_take(struct tracker *tracker, struct note *note)
{
	while (note->bytes.len > 0) {
		struct report report = report_unpack(note);

		if (report.type == REPORT_VIOLATION || report.type == REPORT_PENDING) {
			take_violation(tracker, &report, finding_unpack(note));
			continue;
		}
		settle(tracker, &report);
		if (report.type == REPORT_APPROVED && report.id_count > 0)
			table_add(&tracker->closed, &report.ids[0], NULL);
	}
}

static int
by_order(const void *a, const void *b)
{
	const struct pending *first = a, *second = b;

	return (first->order > second->order) - (first->order < second->order);
}

void
tracker_finish(struct tracker *tracker)
{
	struct pending *all = xcalloc(tracker->pending.count + 1, sizeof *all);
	const struct pending *pending;
	size_t count = 0;

	table_each (pending, &tracker->pending)
		all[count++] = *pending;
	qsort(all, count, sizeof *all, by_order);
	for (pending = all; pending < all + count; pending++) {
		struct finding finding = {SPAN(POLICY_PENDING),
		                          SPAN(SEVERITY_OF_PENDING),
		                          {pending->message, pending->len},
		                          .file = pending->file,
		                          .line = pending->line};

		findings_add(tracker->findings, &finding);
	}
	free(all);
}

void
tracker_free(struct tracker *tracker)
{
	table_free(&tracker->closed);
	table_free(&tracker->pending);
}
