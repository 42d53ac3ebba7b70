#include <stdlib.h>

#include "base/memory.h"
#include "events/closing.h"
#include "events/word.h"

enum effect { CONTINUES, OPENS, BEGINS, CLOSES };

struct open_stream {
	struct digest id;
	uint64_t order, line;
	size_t source;
};

void
open_streams_begin(struct open_streams *streams, const struct sources *sources,
                   struct findings *findings)
{
	*streams =
	    (struct open_streams){sources, findings, .open = TABLE_OF(struct open_stream, id)};
}

static enum effect
effect_of(const struct closing *closing, const struct json *record, struct test_scene *scene)
{
	if (test_holds(closing->closes, record, scene))
		return CLOSES;
	if (test_holds(closing->begins, record, scene))
		return BEGINS;
	return closing->opens == NULL || test_holds(closing->opens, record, scene) ? OPENS
	                                                                           : CONTINUES;
}

/* The note is the effect, and then the stream's name: its source's number and its key. */
void
closing_send(struct record *record, const struct sources *sources, const struct source *source,
             struct test_scene *scene)
{
	if (source->closing.closes == NULL)
		return;
	report_send(record, &(struct report){.type = REPORT_STREAM});
	buf_char(record->out, (char)effect_of(&source->closing, record->value, scene));
	buf_char(record->out, (char)(source - sources->at));
	buf_pack(record->out,
	         label_of(json_path_get(&source->closing.key, record->value), &scene->text));
}

static void
report_cut(struct open_streams *streams, size_t source, const char *file, uint64_t line)
{
	const struct closing *closing = &streams->sources->at[source].closing;
	const char *message =
	    closing->message != NULL ? closing->message : "the stream is cut short";

	streams->ended[source] = true;
	findings_add(streams->findings,
	             &(struct finding){span_of(closing->policy), SPAN("CRITICAL"), span_of(message),
	                               file, line, false});
}

void
open_streams_take(struct open_streams *streams, struct note *note)
{
	enum effect effect = (enum effect) * span_cut(&note->bytes, 1).at;
	struct span name = span_cut(&note->bytes, 1);
	size_t source = (size_t)*name.at;

	span_unpack(&note->bytes);
	name.len = (size_t)(note->bytes.at - name.at);
	if (!span_equal(name, buf_view(&streams->last_name))) {
		streams->last_name.len = 0;
		buf_span(&streams->last_name, name);
		streams->last_id = digest_of(name);
	}
	struct open_stream *open = table_find(&streams->open, &streams->last_id);

	streams->last_lines[source] = note->line;
	streams->ended[source] |= effect == CLOSES;
	if (open != NULL && effect == BEGINS)
		report_cut(streams, source, note->file, open->line);
	if (open == NULL && (effect == OPENS || effect == BEGINS)) {
		open = table_add(&streams->open, &streams->last_id, NULL);
		open->order = streams->begun++;
		open->source = source;
	}
	if (open != NULL && effect == CLOSES)
		table_remove(&streams->open, open);
	else if (open != NULL)
		open->line = note->line;
}

static int
by_order(const void *a, const void *b)
{
	const struct open_stream *first = a, *second = b;

	return (first->order > second->order) - (first->order < second->order);
}

void
open_streams_end_file(struct open_streams *streams, const char *file)
{
	size_t count = streams->open.count;
	struct open_stream *all = table_sorted(&streams->open, by_order);

	for (size_t i = 0; i < count; i++)
		report_cut(streams, all[i].source, file, all[i].line);
	free(all);
	table_free(&streams->open);
	for (size_t source = 0; source < streams->sources->count; source++) {
		if (streams->last_lines[source] != 0 && !streams->ended[source])
			report_cut(streams, source, file, streams->last_lines[source]);
		streams->last_lines[source] = 0;
		streams->ended[source] = false;
	}
}

void
open_streams_free(struct open_streams *streams)
{
	table_free(&streams->open);
	buf_free(&streams->last_name);
}
