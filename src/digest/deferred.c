#include "digest/deferred.h"

/* A turn is short enough for the processor to look ahead into the other text's. */
enum { TURN_BYTES = 128, MOST_BYTES = 64 << 10 };

static bool
ends_in(struct hasher *hasher, const struct digest *stated)
{
	struct digest actual = hasher_end(hasher);

	return digest_equal(&actual, stated);
}

static bool
pair_holds(struct span a, const struct digest *a_stated, struct span b,
           const struct digest *b_stated)
{
	struct hasher of_a, of_b;

	hasher_begin(&of_a);
	hasher_begin(&of_b);
	while (a.len >= TURN_BYTES && b.len >= TURN_BYTES) {
		hasher_add(&of_a, span_cut(&a, TURN_BYTES));
		hasher_add(&of_b, span_cut(&b, TURN_BYTES));
	}
	hasher_add(&of_a, a);
	hasher_add(&of_b, b);
	return ends_in(&of_a, a_stated) && ends_in(&of_b, b_stated);
}

bool
deferred_take(struct deferred *deferred, struct buf *text, const struct digest *stated)
{
	struct buf waiting = deferred->text;

	if (deferred->stopped || text->len == 0 || text->len > MOST_BYTES)
		return false;
	if (waiting.len > 0) {
		deferred->wrong |=
		    !pair_holds(buf_view(&waiting), &deferred->stated, buf_view(text), stated);
		deferred->text.len = 0;
		return true;
	}
	deferred->text = *text;
	deferred->stated = *stated;
	*text = waiting;
	return true;
}

bool
deferred_confirm(struct deferred *deferred)
{
	bool all_hold = !deferred->wrong;

	if (deferred->text.len > 0) {
		struct digest actual = digest_of(buf_view(&deferred->text));

		all_hold &= digest_equal(&actual, &deferred->stated);
	}
	deferred->text.len = 0;
	deferred->wrong = false;
	deferred->stopped |= !all_hold;
	return all_hold;
}

void
deferred_free(struct deferred *deferred)
{
	buf_free(&deferred->text);
}
