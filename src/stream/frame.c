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

/* Move through a string, to just past its quote, or to the newline or the end that breaks it. */
static size_t
pass_string(struct frame *frame, struct span text, size_t at)
{
	for (;;) {
		at = next_mark(frame->marks.at, at);
		if (at == text.len || (text.at[at] == '\\' && at + 1 == text.len))
			return at;
		if (text.at[at] == '"' || text.at[at] == '\n') {
			frame->in_string = false;
			return at + (text.at[at] == '"');
		}
		at += text.at[at] == '\\' && text.at[at + 1] != '\n' ? 2 : 1;
	}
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
	if (c == '"') {
		frame->in_string = true;
	} else if (c == ',') {
		return frame->depth == 1 && frame->in_array;
	} else if (c == '{' || c == '[') {
		frame->array_opened = frame->depth++ == 0 && c == '[' && frame->splits_arrays &&
		                      (!frame->resumes || starts_line(before, frame->cut_before));
	} else if ((c == '}' || c == ']') && frame->depth > 0 && --frame->depth == 0) {
		frame->in_array = false;
		return within_line;
	}
	return false;
}

/* Follow the text that is new, and return the last cut in it, or else cut. */
static size_t
follow_nesting(struct frame *frame, struct span text, size_t cut)
{
	bool within_line = cut == 0 && text.len > LONG_LINE_BYTES;
	const char *start = text.at;
	size_t at = 0;

	span_cut(&text, frame->scanned);
	scan_marks(&frame->marks, text);

	struct frame state = *frame; /* a copy can stay in registers */
	while (at < text.len) {
		if (state.in_string) {
			at = pass_string(&state, text, at);
			if (state.in_string)
				break;
		} else if (follow(&state, (struct span){start, state.scanned + at++},
		                  within_line)) {
			cut = state.scanned + at;
			within_line &= text.at[at - 1] != '\n';
			state.cut_in_array = state.in_array;
		}
	}
	state.scanned += at;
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
		frame->cut_in_array = frame->in_string = frame->in_array = frame->array_opened =
		    false;
	}
	if (cut == 0 || stalled)
		cut = follow_nesting(frame, padded, cut);
	frame->cut_before |= cut > 0;
	frame->scanned -= cut;
	return cut;
}
