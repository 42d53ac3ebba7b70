#include "report/page_parts.h"
#include "share/share.h"

void
page_fill(struct buf *out, const char *part, const struct slot *slots)
{
	template_fill(out, share_find(share_report, SPAN("report/page.html"))->bytes.at, part,
	              slots);
}

struct span
page_digits(struct buf *scratch, uint64_t number)
{
	scratch->len = 0;
	if (number > 0)
		buf_number(scratch, number);
	return buf_view(scratch);
}

void
page_place(struct buf *out, struct report_place place)
{
	struct buf line = {0};

	FILL(out, "place", TEXT("file", place.file), FLAG("piped", span_is(place.file, "-")),
	     TEXT("line", page_digits(&line, place.line)));
	buf_free(&line);
}

void
page_findings(struct buf *out, const struct report_finding *at, size_t count, uint64_t total)
{
	struct buf rows = {0};

	for (size_t i = 0; i < count; i++) {
		struct buf place = {0};

		page_place(&place, at[i].place);
		FILL(&rows, "finding", TEXT("message", at[i].message), TEXT("policy", at[i].policy),
		     TEXT("node", at[i].node), PARTS("place", place));
		buf_free(&place);
	}
	if (total > 0)
		FILL(out, "findings", PARTS("rows", rows), COUNT("more", total - count));
	buf_free(&rows);
}
