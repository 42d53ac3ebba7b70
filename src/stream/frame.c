#include "stream/frame.h"
#include "base/text.h"
#include "json/parse.h"
#include "json/scan.h"

enum { LONG_LINE_BYTES = 256 << 10 };

/*
 * The usual case, which needs no state. A string holds no raw newline, and inside a container a
 * comma parts any two values; so a line that ends in a closer, before one that starts with an
 * opener, ends a top-level value.
 */
static size_t
last_line_between_values(struct span text, size_t from)
{
	for (size_t end = text.len; end > from;) {
		const char *newline = memrchr(text.at + from, '\n', end - from);

		if (newline == NULL)
			break;
		size_t cut = (size_t)(newline + 1 - text.at), next = cut;

		while (next < text.len && json_is_space(text.at[next]))
			next++;
		for (end = cut; end > from && json_is_space(text.at[end - 1]);)
			end--;
		if (end > 0 && (text.at[end - 1] == '}' || text.at[end - 1] == ']') &&
		    (text.at[next] == '{' || text.at[next] == '['))
			return cut;
	}
	return 0;
}

/* A bit for each of a block's first len bytes that is outside any string, or closes one. */
static inline uint64_t
outside_strings(struct frame *frame, struct structure block, size_t len)
{
	uint64_t last = (uint64_t)1 << (len - 1), escaped = frame->escaping;

	frame->escaping = false;
	for (uint64_t rest = block.backslashes & ~escaped; rest != 0;) {
		uint64_t backslash = rest & -rest;

		escaped |= backslash << 1;
		rest &= ~(backslash | backslash << 1);
		frame->escaping = backslash == last;
	}
	/* Each quote flips all the bits from its own up. */
	uint64_t inside = (block.quotes & ~escaped) ^ frame->in_string;
#pragma GCC unroll 6
	for (int shift = 1; shift < SCAN_BLOCK; shift *= 2)
		inside ^= inside << shift;
	/* So does the newline that breaks a string off. */
	for (uint64_t broken; (broken = block.newlines & inside) != 0;)
		inside ^= -(broken & -broken);
	frame->in_string = inside & last;
	return ~inside & (last | (last - 1));
}

/* After other text on its line, what looks like an array may be a piece of a torn line. */
static bool
starts_line(struct span before, bool cut_before)
{
	if (!cut_before)
		before = without_bom(before);
	for (size_t at = before.len; at-- > 0 && before.at[at] != '\n';)
		if (!json_is_space(before.at[at]))
			return false;
	return true;
}

/* Follow the byte that comes after before, outside any string; say whether a cut can follow it. */
static inline bool
follow(struct frame *frame, struct span before, bool within_line)
{
	char c = before.at[before.len];

	if (json_is_space(c))
		return frame->depth == 0 && (c == '\n' || within_line);
	if (frame->array_opened) {
		frame->array_opened = false;
		frame->in_array = c == '{';
	}
	if (c == ',')
		return frame->depth == 1 && frame->in_array &&
		       (!frame->only_long || frame->cut_in_array || before.len > LONG_LINE_BYTES);
	if (c == '{' || c == '[') {
		frame->array_opened = frame->depth++ == 0 && c == '[' && frame->splits_arrays &&
		                      (!frame->resumes || starts_line(before, frame->cut_before));
	} else if ((c == '}' || c == ']') && frame->depth > 0 && --frame->depth == 0) {
		frame->in_array = false;
		return within_line;
	}
	return false;
}

/* Whether no cut can come before the next bracket. */
static inline bool
is_nested(const struct frame *frame)
{
	return frame->depth > (frame->in_array || frame->array_opened);
}

/* Follow the text that is new, and return the last cut in it, or else cut. */
static size_t
follow_nesting(struct frame *frame, struct span text, size_t cut)
{
	bool within_line = cut == 0 && text.len > LONG_LINE_BYTES;
	struct frame state = *frame; /* a copy can stay in registers */

	for (size_t len; (len = text.len - state.scanned) > 0; state.scanned += len) {
		struct structure block = scan_structure(text.at + state.scanned);

		len = len < SCAN_BLOCK ? len : SCAN_BLOCK;
		for (uint64_t rest = outside_strings(&state, block, len), next;
		     (next = is_nested(&state) ? rest & block.brackets : rest) != 0;
		     rest &= ~(next ^ (next - 1))) {
			size_t at = state.scanned + (unsigned)__builtin_ctzll(next);

			if (follow(&state, (struct span){text.at, at}, within_line)) {
				cut = at + 1;
				within_line &= text.at[at] != '\n';
				state.cut_in_array = state.in_array;
			}
		}
	}
	*frame = state;
	return cut;
}

size_t
frame_cut(struct frame *frame, struct buf *text, bool stalled)
{
	struct span padded = json_pad(text);
	size_t cut = last_line_between_values(padded, frame->scanned);

	if (cut > 0) {
		frame->scanned = cut;
		frame->depth = 0;
		frame->in_string = frame->escaping = false;
		frame->cut_in_array = frame->in_array = frame->array_opened = false;
	}
	if (cut == 0 || stalled)
		cut = follow_nesting(frame, padded, cut);
	frame->cut_before |= cut > 0;
	frame->scanned -= cut;
	return cut;
}
