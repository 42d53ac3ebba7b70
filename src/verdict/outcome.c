#include "verdict/outcome.h"
#include "base/text.h"

/* A name is repeated for each failure, so a long one would multiply the output. */
enum { NAME_MAX_BYTES = 512 };

void
failure_pack(struct buf *out, const struct failure *failure)
{
	buf_pack(out, failure->policy);
	buf_pack(out, failure->message);
	buf_pack(out, failure->severity);
}

struct failure
failure_unpack(struct span *packed)
{
	struct failure failure;

	failure.policy = span_unpack(packed);
	failure.message = span_unpack(packed);
	failure.severity = span_unpack(packed);
	return failure;
}

void
outcome_name(struct buf *out, const struct outcome *outcome)
{
	if (outcome->node.len > 0)
		text_excerpt(out, outcome->node, NAME_MAX_BYTES);
	else
		buf_string(out, outcome->file != NULL ? outcome->file : "agent-gate");
}

void
outcome_reason(struct buf *out, const struct outcome *outcome, const struct failure *failure)
{
	if (outcome->judged) {
		outcome_name(out, outcome);
		buf_string(out, ": ");
	}
	buf_span(out, failure->message);
}
