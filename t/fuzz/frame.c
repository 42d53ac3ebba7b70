/* The framer: however a text arrives, its pieces hold the same values, and fail with it. */
#include "stream/frame.h"
#include "fuzz.h"

/* Add each value's spelling, up to the first that is malformed; say whether none was. */
static bool
add_values(struct buf *values, struct span text)
{
	struct json_parser parser = {0};
	struct fault fault = {0};
	struct buf copy = {0};
	bool sound = true;

	buf_span(&copy, text);
	json_parser_begin(&parser, json_pad(&copy));
	while (sound && json_parser_more(&parser)) {
		const struct json *value = json_parser_next(&parser, &fault);

		if ((sound = value != NULL))
			buf_pack(values, json_spelling(value));
	}
	json_parser_free(&parser);
	buf_free(&copy);
	return sound;
}

static bool
add_values_in_pieces(struct buf *values, struct span text, size_t step, bool stalled)
{
	struct frame frame = {0};
	struct buf held = {0};
	bool sound = true;

	while (sound && text.len > 0) {
		buf_span(&held, span_cut(&text, step < text.len ? step : text.len));
		size_t cut = frame_cut(&frame, &held, stalled);

		REQUIRE(cut <= held.len);
		if (cut == 0)
			continue;
		sound = add_values(values, (struct span){held.at, cut});
		held.len -= cut;
		memmove(held.at, held.at + cut, held.len);
	}
	sound = sound && add_values(values, buf_view(&held));
	buf_free(&held);
	return sound;
}

/* In a sound text, a cut inside an array is at a comma where the array could as well end. */
static void
check_array_cuts(struct span text, size_t step)
{
	struct frame frame = {.splits_arrays = true};
	struct buf held = {0}, closed = {0}, values = {0};

	for (struct span rest = text; rest.len > 0;) {
		buf_span(&held, span_cut(&rest, step < rest.len ? step : rest.len));
		size_t cut = frame_cut(&frame, &held, true);

		if (cut == 0)
			continue;
		held.len -= cut;
		memmove(held.at, held.at + cut, held.len);
		closed.len = values.len = 0;
		buf_add(&closed, text.at, text.len - rest.len - held.len);
		if (frame.cut_in_array) {
			REQUIRE(closed.len > 0 && closed.at[closed.len - 1] == ',');
			closed.at[closed.len - 1] = ']';
		}
		REQUIRE(add_values(&values, buf_view(&closed)));
	}
	buf_free(&held);
	buf_free(&closed);
	buf_free(&values);
}

void
fuzz(struct span input)
{
	struct buf whole = {0}, pieces = {0};
	bool sound = add_values(&whole, input);

	for (size_t step = 1; step < 200; step = 9 * step + 1) {
		for (int stalled = 0; stalled < 2; stalled++) {
			pieces.len = 0;
			REQUIRE(add_values_in_pieces(&pieces, input, step, stalled) == sound);
			REQUIRE(span_equal(buf_view(&pieces), buf_view(&whole)));
		}
	}
	if (sound)
		check_array_cuts(input, 1 + input.len / 16);
	buf_free(&whole);
	buf_free(&pieces);
}
