#include <errno.h>
#include <unistd.h>

#include "base/text.h"
#include "ledger/edge.h"
#include "stream/stream.h"

enum { BLOCK_BYTES = 8 << 10 };

enum line_kind { LINE_BLANK, LINE_EVENT, LINE_TORN, LINE_UNFIT };

static int
refuse(const struct edge_reader *reader, struct fault *fault, const char *which, const char *cause)
{
	*fault = (struct fault){.file = reader->name};
	return fault_set(fault, "its %s line is no sound event (%s); see gate-chain verify", which,
	                 cause);
}

/* Make reader->line the len bytes at offset, or as many as the file has. */
static int
read_at(struct edge_reader *reader, off_t offset, size_t len, struct fault *fault)
{
	struct buf *line = &reader->line;

	line->len = 0;
	buf_reserve(line, len);
	while (line->len < len) {
		ssize_t got = pread(reader->fd, line->at + line->len, len - line->len,
		                    offset + (off_t)line->len);

		if (got == 0)
			break;
		if (got > 0)
			line->len += (size_t)got;
		else if (errno != EINTR)
			return fault_errno(fault, reader->name);
	}
	return 0;
}

static bool
is_in_line(char c)
{
	return c != '\n';
}

/* After a power cut, blocks that were never written can read as zeros. */
static bool
is_unwritten(char c)
{
	return c == '\0';
}

/* Move *offset back over the bytes that pass test, but not much further than a value is long. */
static int
back_over(struct edge_reader *reader, off_t *offset, bool (*test)(char), struct fault *fault)
{
	for (off_t from = *offset; *offset > 0;) {
		size_t len = *offset < BLOCK_BYTES ? (size_t)*offset : BLOCK_BYTES;

		if (from - *offset > JSON_MAX_BYTES)
			return refuse(reader, fault, "last", JSON_TOO_LARGE);
		*offset -= (off_t)len;
		if (read_at(reader, *offset, len, fault) < 0)
			return -1;
		for (len = reader->line.len; len > 0 && test(reader->line.at[len - 1]);)
			len--;
		*offset += (off_t)len;
		if (len > 0)
			break;
	}
	return 0;
}

/* Read the line that stops at stop, and say where it starts. */
static int
read_line_before(struct edge_reader *reader, off_t stop, off_t *start, struct fault *fault)
{
	*start = stop;
	if (back_over(reader, start, is_in_line, fault) < 0)
		return -1;
	return read_at(reader, *start, (size_t)(stop - *start), fault);
}

/* What reader->line starts with. Where that is torn or unfit, *cause says why it is no event. */
static enum line_kind
judge_line(struct edge_reader *reader, struct event *event, const char **cause)
{
	struct json_parser *parser = &reader->parser;
	struct fault ignored;

	json_parser_begin(parser, without_bom(json_pad(&reader->line)));
	if (!json_parser_more(parser))
		return LINE_BLANK;
	bool opens_event = *parser->at == '{' || is_unwritten(*parser->at);
	const struct json *value = json_parser_next(parser, &ignored);

	*cause = "it is not one whole JSON object";
	if (value == NULL)
		return opens_event ? LINE_TORN : LINE_UNFIT;
	if (json_type(value) != JSON_OBJECT)
		return LINE_UNFIT;
	*event = event_read_signed(&reader->events, value, reader->keys);
	if (json_parser_more(parser))
		return LINE_UNFIT;
	*cause = buf_terminate(&reader->events.message);
	return event->fault == NULL ? LINE_EVENT : LINE_UNFIT;
}

/* Judge the last line before stop that is not blank. Returns its kind, or -1. */
static int
judge_last_line(struct edge_reader *reader, off_t stop, struct ledger_end *end, off_t *start,
                const char **cause, struct fault *fault)
{
	end->last_end = stop;
	if (back_over(reader, &end->last_end, json_is_space, fault) < 0 ||
	    read_line_before(reader, end->last_end, start, fault) < 0)
		return -1;
	return (int)judge_line(reader, &end->last, cause);
}

int
edge_read_end(struct edge_reader *reader, off_t size, struct ledger_end *end, struct fault *fault)
{
	off_t after_newline = size, start;
	const char *cause = "";

	*end = (struct ledger_end){.sound_size = size};
	if (back_over(reader, &after_newline, is_in_line, fault) < 0 ||
	    back_over(reader, &end->sound_size, is_unwritten, fault) < 0)
		return -1;
	int kind = judge_last_line(reader, end->sound_size, end, &start, &cause, fault);

	if (kind == LINE_TORN && start == after_newline) {
		end->sound_size = start;
		kind = judge_last_line(reader, start, end, &start, &cause, fault);
	}
	if (kind == LINE_TORN || kind == LINE_UNFIT)
		return refuse(reader, fault, "last", cause);
	if (kind < 0 ||
	    read_at(reader, end->sound_size, (size_t)(size - end->sound_size), fault) < 0)
		return -1;
	end->torn = buf_view(&reader->line);
	end->unterminated = after_newline < end->sound_size;
	return 0;
}

int
edge_read_first(struct edge_reader *reader, struct event *first, struct fault *fault)
{
	const char *cause = JSON_TOO_LARGE;

	for (size_t len = BLOCK_BYTES; len <= 2 * (size_t)JSON_MAX_BYTES; len *= 2) {
		if (read_at(reader, 0, len, fault) < 0)
			return -1;
		struct span rest = without_bom(buf_view(&reader->line));

		span_cut_among(&rest, " \t\r\n");
		const char *newline = memchr(rest.at, '\n', rest.len);

		if (newline == NULL && reader->line.len == len)
			continue;
		if (newline != NULL)
			reader->line.len = (size_t)(newline - reader->line.at);
		if (judge_line(reader, first, &cause) == LINE_EVENT)
			return 0;
		break;
	}
	return refuse(reader, fault, "first", cause);
}

bool
edge_is_gzip(const struct edge_reader *reader)
{
	char magic[2];

	return pread(reader->fd, magic, 2, 0) == 2 && memcmp(magic, "\x1f\x8b", 2) == 0;
}

static int
note_event(struct record *record)
{
	struct event event = event_read(record->scratch, record->value);

	buf_add(record->out, &event, sizeof event);
	return 0;
}

static int
keep_event(struct note *note)
{
	memcpy(note->context, note->bytes.at, note->bytes.len);
	return 0;
}

static void
free_event_reader(void *scratch)
{
	event_reader_free(scratch);
}

int
edge_read_gzip(const char *name, struct event *last, struct fault *fault)
{
	const struct stream stream = {
	    .files = {(char *[]){(char *)name}, 1},
	    .shape = STREAM_RECORDS,
	    .stages = {{.context = last,
	                .scratch_size = sizeof(struct event_reader),
	                .scratch_free = free_event_reader,
	                .each = note_event,
	                .take = keep_event}},
	};

	*last = (struct event){0};
	if (stream_run(&stream, fault) < 0)
		return -1;
	if (last->fault != NULL)
		return refuse(&(struct edge_reader){.name = name}, fault, "last", last->fault);
	return 0;
}

void
edge_reader_free(struct edge_reader *reader)
{
	buf_free(&reader->line);
	json_parser_free(&reader->parser);
	event_reader_free(&reader->events);
}
