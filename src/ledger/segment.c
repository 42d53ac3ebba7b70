#include <inttypes.h>
#include <stdlib.h>
#include <sys/random.h>

#include "base/memory.h"
#include "base/output.h"
#include "ledger/segment.h"
#include "json/write.h"

#define SCHEMA "agent.gate.segment.v1"
#define OPENING "{\"schema_version\":\"" SCHEMA "\",\"findings\":["

enum { PRINT_DIGITS = 16 };

static void
emit(struct buf *text)
{
	output(buf_view(text));
	text->len = 0;
}

static void
write_finding(void *context, const struct finding *finding)
{
	struct segment_writer *writer = context;

	buf_string(&writer->text, writer->begun ? "," : OPENING);
	writer->begun = true;
	finding_write(&writer->text, finding);
	emit(&writer->text);
}

void
segment_divert(struct segment_writer *writer, struct findings *findings)
{
	findings->divert = write_finding;
	findings->context = writer;
}

static const char *
boolean(bool value)
{
	return value ? "true" : "false";
}

static void
write_hash(struct buf *out, const char *before, const struct digest *hash)
{
	buf_string(out, before);
	buf_char(out, '"');
	digest_write(out, hash);
	buf_char(out, '"');
}

static void
write_end(struct buf *out, const struct digest *hash, const struct mark *mark, bool reported)
{
	write_hash(out, "{\"hash\":", hash);
	if (mark->numbered)
		buf_printf(out, ",\"sequence\":%" PRId64, mark->sequence);
	else
		buf_string(out, ",\"sequence\":null");
	buf_printf(out, ",\"scope\":\"%016" PRIx64 "\",\"reported\":%s,\"file\":", mark->scope.run,
	           boolean(reported));
	json_write_string(out, span_of(mark->place.file));
	buf_printf(out, ",\"line\":%" PRIu64 "}", mark->place.line);
}

static void
write_part(struct buf *out, const struct chain *part)
{
	if (part->genesis)
		buf_string(out, "{\"continues\":\"" GENESIS "\"");
	else
		write_hash(out, "{\"continues\":", &part->prev);
	buf_string(out, ",\"first\":");
	write_end(out, &part->origin, &part->first, part->start == START_EXPLAINED);
	buf_string(out, ",\"last\":");
	write_end(out, &part->head, &part->last, part->joined);
	buf_char(out, '}');
}

static void
write_from(struct buf *out, const struct chains *chains, bool inside)
{
	struct hashes from = chains->options->from;
	const char *comma = "";

	buf_printf(out, ",\"%s\":[", inside ? "inside" : "outside");
	for (size_t i = 0; i < from.count; i++)
		if ((table_find(&chains->shown, &from.at[i]) != NULL) == inside) {
			write_hash(out, comma, &from.at[i]);
			comma = ",";
		}
	buf_char(out, ']');
}

/* Nothing in two empty pieces tells them apart, yet one line given twice must show. */
static uint64_t
identify(uint64_t content)
{
	if (content == 0 && getentropy(&content, sizeof content) < 0)
		die("no random bytes to name an empty piece with");
	return content;
}

void
segment_finish(struct segment_writer *writer, const struct chains *chains,
               const struct ledger_summary *summary)
{
	struct buf *out = &writer->text;

	buf_printf(out,
	           "%s],\"id\":\"%016" PRIx64 "\",\"faults\":%" PRIu64 ",\"events\":%" PRIu64
	           ",\"signed\":%" PRIu64 ",\"others\":%" PRIu64 ",\"keys\":%s",
	           writer->begun ? "" : OPENING, identify(summary->content), summary->faults,
	           summary->events, summary->signed_events, summary->others,
	           boolean(chains->options->keys != NULL));
	write_from(out, chains, true);
	write_from(out, chains, false);
	buf_string(out, ",\"chains\":[");
	for (size_t i = 0; i < chains->count; i++) {
		buf_string(out, i > 0 ? "," : "");
		write_part(out, &chains->at[i]);
		emit(out);
	}
	buf_string(out, "]}\n");
	emit(out);
	buf_free(out);
}

/* Reading goes on past a wrong member, with a harmless value, and remembers the first. */
struct reader {
	const char *wrong;
	struct place here;
	struct segment_names *names;
	struct buf text, policy;
};

static bool
expect(struct reader *reader, bool holds, const char *key)
{
	if (!holds && reader->wrong == NULL)
		reader->wrong = key;
	return holds;
}

static const struct json *
typed(struct reader *reader, const struct json *object, const char *key, enum json_type type)
{
	const struct json *value = json_get(object, key);

	return expect(reader, json_type(value) == type, key) ? value : NULL;
}

static bool
read_flag(struct reader *reader, const struct json *object, const char *key)
{
	enum json_type type = json_type(json_get(object, key));

	expect(reader, type == JSON_TRUE || type == JSON_FALSE, key);
	return type == JSON_TRUE;
}

static uint64_t
read_count(struct reader *reader, const struct json *object, const char *key)
{
	int64_t count = 0;

	expect(reader, json_integer(json_get(object, key), &count) && count >= 0, key);
	return (uint64_t)count;
}

static uint64_t
read_print(struct reader *reader, const struct json *object, const char *key)
{
	struct span text = json_text(json_get(object, key), &reader->text);
	struct span digits = span_cut_among(&text, "0123456789abcdef");
	char spelling[PRINT_DIGITS + 1] = "";

	if (expect(reader, digits.len == PRINT_DIGITS && text.len == 0, key))
		memcpy(spelling, digits.at, PRINT_DIGITS);
	return strtoull(spelling, NULL, 16);
}

/* Every piece that came through a pipe is "-", so it is named for where its segment stands. */
static struct place
read_place(struct reader *reader, const struct json *object)
{
	struct segment_names *names = reader->names;
	struct span file = json_text(typed(reader, object, "file", JSON_STRING), &reader->text);
	struct buf name = {0};

	if (span_is(file, "-"))
		buf_printf(&name, "(piece of %s:%" PRIu64 ")", reader->here.file,
		           reader->here.line);
	else
		buf_span(&name, file);
	buf_terminate(&name);
	if (names->count > 0 && strcmp(names->at[names->count - 1], name.at) == 0) {
		buf_free(&name);
	} else {
		names->at = xgrow(names->at, &names->room, names->count + 1, sizeof *names->at);
		names->at[names->count++] = name.at;
	}
	return (struct place){names->at[names->count - 1], read_count(reader, object, "line")};
}

/* Returns whether the piece has reported a fault of this event's link. */
static bool
read_end(struct reader *reader, const struct json *end, struct digest *hash, struct mark *mark)
{
	const struct json *sequence = json_get(end, "sequence");

	expect(reader, digest_from_json(hash, json_get(end, "hash")), "hash");
	mark->numbered = json_integer(sequence, &mark->sequence);
	expect(reader, mark->numbered || json_type(sequence) == JSON_NULL, "sequence");
	mark->scope.run = read_print(reader, end, "scope");
	mark->place = read_place(reader, end);
	return read_flag(reader, end, "reported");
}

static struct chain
read_part(struct reader *reader, const struct json *value)
{
	const struct json *prev = json_get(value, "continues");
	const struct json *first = typed(reader, value, "first", JSON_OBJECT);
	const struct json *last = typed(reader, value, "last", JSON_OBJECT);
	struct chain part = {.genesis = json_is(prev, GENESIS), .start = START_UNSETTLED};

	expect(reader, part.genesis || digest_from_json(&part.prev, prev), "continues");
	if (read_end(reader, first, &part.origin, &part.first))
		part.start = START_EXPLAINED;
	part.joined = read_end(reader, last, &part.head, &part.last);
	return part;
}

static void
read_parts(struct reader *reader, struct segment *segment, const struct json *parts)
{
	segment->parts = xcalloc(json_count(parts) + 1, sizeof *segment->parts);
	json_each (value, parts) {
		struct chain part = read_part(reader, value);

		/* Only a finding excuses a link. */
		expect(reader,
		       (part.start != START_EXPLAINED && !part.joined) || segment->findings.len > 0,
		       "reported");
		segment->parts[segment->part_count++] = part;
	}
	expect(reader,
	       segment->part_count <= segment->events &&
	           (segment->part_count > 0 || segment->events == 0),
	       "chains");
}

static void
read_findings(struct reader *reader, struct segment *segment, const struct json *line)
{
	const struct json *findings = typed(reader, line, "findings", JSON_ARRAY);

	expect(reader, read_count(reader, line, "faults") == json_count(findings), "faults");
	json_each (value, findings) {
		struct place place = read_place(reader, json_get(value, "source"));
		struct span message =
		    json_text(typed(reader, value, "message", JSON_STRING), &reader->text);
		struct finding finding = finding_broken("", message, place.file, place.line);

		finding.policy =
		    json_text(typed(reader, value, "policy", JSON_STRING), &reader->policy);
		finding_pack(&segment->findings, &finding);
	}
}

static void
read_hashes(struct reader *reader, struct buf *out, const struct json *line, const char *key)
{
	json_each (value, typed(reader, line, key, JSON_ARRAY)) {
		struct digest hash;

		if (expect(reader, digest_from_json(&hash, value), key))
			buf_add(out, &hash, sizeof hash);
	}
}

const char *
segment_read(struct segment *segment, const struct json *line, struct place here)
{
	struct reader reader = {.here = here, .names = &segment->names};

	*segment = (struct segment){0};
	expect(&reader, json_is(json_get(line, "schema_version"), SCHEMA), "schema_version");
	segment->id = read_print(&reader, line, "id");
	segment->events = read_count(&reader, line, "events");
	segment->signed_events = read_count(&reader, line, "signed");
	segment->others = read_count(&reader, line, "others");
	segment->by_keys = read_flag(&reader, line, "keys");
	read_findings(&reader, segment, line);
	read_hashes(&reader, &segment->inside, line, "inside");
	read_hashes(&reader, &segment->outside, line, "outside");
	read_parts(&reader, segment, typed(&reader, line, "chains", JSON_ARRAY));
	buf_free(&reader.text);
	buf_free(&reader.policy);
	return reader.wrong;
}

void
segment_free(struct segment *segment)
{
	free(segment->parts);
	buf_free(&segment->findings);
	buf_free(&segment->inside);
	buf_free(&segment->outside);
	for (size_t i = 0; i < segment->names.count; i++)
		free(segment->names.at[i]);
	free(segment->names.at);
}
