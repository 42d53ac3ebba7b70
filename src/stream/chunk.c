#include "stream/chunk.h"
#include "base/text.h"
#include "json/parse.h"

/* How often a thread that waits for input looks whether another has failed. */
enum { WAKE_MILLISECONDS = 200 };

static void
refuse_oversize(const struct chunker *chunker, struct chunk *chunk)
{
	struct span before = without_bom(buf_view(&chunk->storage));
	size_t blank = 0;

	while (blank < before.len && json_is_space(before.at[blank]))
		blank++;
	chunk->fault = chunker->place;
	fault_advance(&chunk->fault, span_cut(&before, blank));
	fault_set(&chunk->fault, JSON_TOO_LARGE);
	chunk->failed = true;
}

/* Read until there is something to cut off, and return its length. */
static size_t
fill(struct chunker *chunker, struct chunk *chunk)
{
	struct buf *text = &chunk->storage;
	/* zlib's window is copied after each call, and moves to another core with each chunk. */
	size_t usual = chunker->input.gzip != NULL ? 2 * CHUNK_BYTES : CHUNK_BYTES;

	for (size_t room = usual; !chunker->stopped;) {
		if (room > 0 && input_ready(&chunker->input, 0)) {
			char *to = buf_reserve(text, room + JSON_PADDING);
			ssize_t len = input_read_some(&chunker->input, to, room, &chunk->fault);

			chunk->failed = len < 0;
			if (chunk->failed)
				return frame_cut(&chunker->frame, text, true);
			chunk->ends_file = chunker->input.ended;
			if (chunk->ends_file)
				return text->len;
			text->len += (size_t)len;
			room -= (size_t)len;
			continue;
		}
		size_t cut = frame_cut(&chunker->frame, text, room > 0);
		if (cut > 0 || (room > 0 && chunker->flowing)) {
			chunk->stalled = room > 0;
			return cut;
		}
		if (text->len > JSON_MAX_BYTES + CHUNK_BYTES) {
			refuse_oversize(chunker, chunk);
			break;
		}
		while (room > 0 && !chunker->stopped &&
		       !input_ready(&chunker->input, WAKE_MILLISECONDS))
			continue;
		room = usual;
	}
	return 0;
}

/* Read a whole file that is not JSON yet, and return the length of the JSON. */
static size_t
translate(const struct stream *stream, struct chunk *chunk)
{
	struct buf source = {0};

	chunk->failed = input_slurp(&source, chunk->file, JSON_MAX_BYTES, &chunk->fault) < 0 ||
	                stream->translate(&chunk->storage, buf_view(&source), &chunk->fault) < 0;
	chunk->fault.file = chunk->file;
	chunk->translated = true;
	chunk->ends_file = !chunk->failed;
	buf_free(&source);
	return chunk->failed ? 0 : chunk->storage.len;
}

static void
begin_file(struct chunker *chunker)
{
	struct arguments files = chunker->stream->files;
	const char *file = files.count > 0 ? files.at[chunker->files_begun] : "-";

	chunker->files_begun++;
	chunker->at_file_start = true;
	chunker->place = (struct fault){.file = file, .line = 1, .column = 1};
	chunker->frame = (struct frame){.splits_arrays = chunker->stream->shape != STREAM_VALUES,
	                                .only_long = chunker->stream->shape >= STREAM_PARTS,
	                                .resumes = chunker->stream->stages[0].unparsed != NULL};
}

static size_t
read_chunk(struct chunker *chunker, struct chunk *chunk)
{
	if (chunker->stream->translate != NULL)
		return translate(chunker->stream, chunk);
	if (!chunker->reading && input_open(&chunker->input, chunk->file, &chunk->fault) < 0) {
		chunk->failed = true;
		return 0;
	}
	chunker->reading = true;
	chunker->input.tap = chunker->stream->tap;
	size_t cut = fill(chunker, chunk);
	if (chunk->ends_file) {
		input_close(&chunker->input);
		chunker->reading = false;
	}
	return cut;
}

/* An array in parts is still one value, and has a value's limit. */
static void
limit_array(struct chunker *chunker, struct chunk *chunk)
{
	chunker->array_bytes = chunk->ends_in_array ? chunker->array_bytes + chunk->text.len : 0;
	if (chunker->frame.only_long && chunker->array_bytes > JSON_MAX_BYTES && !chunk->failed) {
		chunk->fault = (struct fault){.file = chunk->file};
		fault_set(&chunk->fault, JSON_TOO_LARGE);
		chunk->failed = true;
	}
}

bool
chunk_next(struct chunker *chunker, struct chunk *chunk)
{
	if (chunker->finished || chunker->stopped)
		return false;
	if (!chunker->reading)
		begin_file(chunker);
	chunk->file = chunker->place.file;
	chunk->line = chunker->place.line;
	chunk->column = chunker->place.column;
	chunk->starts_in_array = chunker->frame.cut_in_array;
	chunk->stalled = chunk->ends_file = chunk->failed = false;
	chunk->storage.len = 0;
	buf_span(&chunk->storage, buf_view(&chunker->rest));

	size_t cut = read_chunk(chunker, chunk);
	struct span rest = buf_view(&chunk->storage);

	span_cut(&rest, cut);
	chunker->rest.len = 0;
	if (!chunk->failed)
		buf_span(&chunker->rest, rest);
	chunk->storage.len = cut;
	chunk->text = json_pad(&chunk->storage);
	if (chunker->at_file_start)
		chunk->text = without_bom(chunk->text);
	chunker->at_file_start = false;
	chunker->flowing = !chunk->stalled && !chunk->ends_file;
	chunk->ends_in_array = chunker->frame.cut_in_array && !chunk->ends_file;
	limit_array(chunker, chunk);
	if (!chunk->ends_file)
		fault_advance(&chunker->place, chunk->text);
	chunker->finished = chunk->failed || (chunk->ends_file &&
	                                      chunker->files_begun >= chunker->stream->files.count);
	return !chunker->stopped;
}

void
chunker_free(struct chunker *chunker)
{
	if (chunker->reading)
		input_close(&chunker->input);
	buf_free(&chunker->rest);
}
