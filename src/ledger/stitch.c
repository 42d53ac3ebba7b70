/* A note is a struct reading, and then what is wrong with its line. */
#include <inttypes.h>
#include <stdlib.h>

#include "base/memory.h"
#include "base/text.h"
#include "ledger/order.h"
#include "ledger/stitch.h"

struct seen {
	uint64_t id;
	struct place place;
};

/* What each hands to take, which owns it from then on. */
struct reading {
	struct segment segment;
	bool sound;
};

static int
read_line(struct record *record)
{
	struct reading reading = {0};
	const char *wrong = segment_read(&reading.segment, record->value,
	                                 (struct place){record->file, record->line});

	reading.sound = wrong == NULL;
	buf_add(record->out, &reading, sizeof reading);
	if (wrong != NULL)
		buf_printf(record->out, "not a line of verify --segment: its %s is absent or wrong",
		           wrong);
	return 0;
}

static int
note_torn_line(struct record *record, struct span line)
{
	(void)line;
	buf_add(record->out, &(struct reading){0}, sizeof(struct reading));
	buf_printf(record->out, "torn segment: %s", record->fault->cause);
	return 0;
}

static void __attribute__((format(printf, 4, 5)))
report(struct stitcher *stitcher, const char *policy, struct place place, const char *format, ...)
{
	struct buf *text = &stitcher->chains->text;
	va_list arguments;

	text->len = 0;
	va_start(arguments, format);
	buf_vprintf(text, format, arguments);
	va_end(arguments);
	chains_report(stitcher->chains, policy, place, buf_view(text));
}

static bool
is_new(struct stitcher *stitcher, const struct segment *segment, struct place here)
{
	bool added;
	struct seen *seen = table_add(&stitcher->ids, &segment->id, &added);

	if (added)
		seen->place = here;
	else
		report(stitcher, "gate.chain.segment-repeated", here,
		       "repeated segment: it is of the same piece as line %" PRIu64 " of %s",
		       seen->place.line, seen->place.file);
	return added;
}

static void
pass_on_findings(struct chains *chains, struct buf *packed)
{
	for (struct note rest = {.bytes = buf_view(packed)}; rest.bytes.len > 0; chains->faults++) {
		struct finding finding = finding_unpack(&rest);

		findings_add(chains->findings, &finding);
	}
	buf_free(packed);
}

static void
take_from(struct stitcher *stitcher, struct segment *segment)
{
	struct hashes from = stitcher->chains->options->from;
	struct table sought = TABLE_OF(struct digest, bytes);

	for (size_t at = 0; at < segment->inside.len; at += sizeof(struct digest)) {
		chains_show(stitcher->chains, (const struct digest *)(segment->inside.at + at));
		table_add(&sought, segment->inside.at + at, NULL);
	}
	for (size_t at = 0; at < segment->outside.len; at += sizeof(struct digest))
		table_add(&sought, segment->outside.at + at, NULL);
	for (size_t i = 0; i < from.count && !stitcher->from_unsought; i++)
		stitcher->from_unsought = table_find(&sought, &from.at[i]) == NULL;
	table_free(&sought);
	buf_free(&segment->inside);
	buf_free(&segment->outside);
}

static void
keep(struct stitcher *stitcher, struct segment *segment, struct place here)
{
	if (stitcher->count == 0)
		stitcher->by_keys = segment->by_keys;
	else if (segment->by_keys != stitcher->by_keys)
		report(stitcher, "gate.chain.segment-mismatch", here,
		       "this piece was verified %s --keys, and the first was not",
		       segment->by_keys ? "with" : "without");
	stitcher->events += segment->events;
	stitcher->signed_events += segment->signed_events;
	stitcher->others += segment->others;
	stitcher->empty += segment->events == 0 && segment->others == 0;
	pass_on_findings(stitcher->chains, &segment->findings);
	take_from(stitcher, segment);
	stitcher->at = xgrow(stitcher->at, &stitcher->room, stitcher->count + 1, sizeof *segment);
	stitcher->at[stitcher->count++] = *segment;
}

static int
take_line(struct note *note)
{
	struct stitcher *stitcher = note->context;
	struct place here = {note->file, note->line};
	struct span message = note->bytes;
	struct reading reading;

	memcpy(&reading, span_cut(&message, sizeof reading).at, sizeof reading);
	stitcher->lines++;
	if (!reading.sound)
		chains_report(stitcher->chains, "gate.chain.segment-malformed", here, message);
	if (reading.sound && is_new(stitcher, &reading.segment, here))
		keep(stitcher, &reading.segment, here);
	else
		segment_free(&reading.segment);
	return 0;
}

struct stage
stitcher_stage(struct stitcher *stitcher, struct chains *chains)
{
	stitcher->chains = chains;
	stitcher->ids = (struct table)TABLE_OF(struct seen, id);
	return (struct stage){
	    .context = stitcher, .each = read_line, .take = take_line, .unparsed = note_torn_line};
}

bool
stitcher_join(struct stitcher *stitcher)
{
	size_t *order = xcalloc(stitcher->count + 1, sizeof *order);
	bool decided = stitcher->in_order || order_pieces(order, stitcher->at, stitcher->count);

	if (stitcher->expected > 0 && stitcher->lines != (uint64_t)stitcher->expected)
		report(stitcher, "gate.chain.segment-count", (struct place){0},
		       "%" PRIu64 " segment%s came, and --segments says %ld", stitcher->lines,
		       plural(stitcher->lines), stitcher->expected);
	for (size_t i = 0; decided && i < stitcher->count; i++) {
		const struct segment *piece = &stitcher->at[stitcher->in_order ? i : order[i]];

		chains_add_piece(stitcher->chains, piece->parts, piece->part_count);
	}
	free(order);
	return decided;
}

/* A lone chain cannot hold the event that it continues; but an unused from may pass for a head. */
bool
stitcher_doubts_from(const struct stitcher *stitcher, size_t chain_count)
{
	return stitcher->from_unsought && (chain_count > 1 || stitcher->chains->from.count > 0);
}

void
stitcher_free(struct stitcher *stitcher)
{
	for (size_t i = 0; i < stitcher->count; i++)
		segment_free(&stitcher->at[i]);
	free(stitcher->at);
	table_free(&stitcher->ids);
}
