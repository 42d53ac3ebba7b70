/* What follows the filling of a batch: its questions are answered, and its notes are taken. */
#include <unistd.h>

#include "base/output.h"
#include "stream/batch.h"

struct answers {
	struct span rest;
	const struct fault *failure;
};

int
note_answer(struct note *note, struct span *answer)
{
	if (note->answers->rest.len == 0) {
		*note->fault = *note->answers->failure;
		return -1;
	}
	*answer = span_unpack(&note->answers->rest);
	return 0;
}

/* Cut a note or a question off *rest into note, whose file and fault are set. Returns its stage. */
static const struct stage *
next_note(struct note *note, struct span *rest, const struct stage *stages)
{
	struct note_header header;

	memcpy(&header, span_cut(rest, sizeof header).at, sizeof header);
	note->bytes = span_cut(rest, header.len);
	note->line = note->fault->line = header.line;
	note->context = stages[header.stage].context;
	return &stages[header.stage];
}

void
batch_answer(struct batch *batch, const struct stream *stream)
{
	struct answering *state = &batch->answering;
	struct note question = {.file = state->file, .fault = &state->fault};
	struct buf answer = {0};

	state->fault = (struct fault){.file = state->file};
	batch->answers.len = 0;
	for (struct span rest = buf_view(&batch->questions); rest.len > 0; answer.len = 0) {
		if (next_note(&question, &rest, stream->stages)->answer(&question, &answer) < 0)
			break;
		buf_pack(&batch->answers, buf_view(&answer));
	}
	buf_free(&answer);
}

static int
take_notes(const struct batch *batch, const struct stage *stages, struct fault *fault)
{
	struct span rest = buf_view(&batch->out);
	struct answers answers = {buf_view(&batch->answers), &batch->answering.fault};

	if (stages[0].take == NULL) {
		output(rest);
		return 0;
	}
	while (rest.len > 0) {
		struct note note = {.file = batch->file, .fault = fault, .answers = &answers};

		if (next_note(&note, &rest, stages)->take(&note) < 0)
			return -1;
	}
	fault->line = 0;
	return 0;
}

/* A deputy that ended takes this process with it, as the same end would have done here. */
static void
relay_messages(const struct batch *batch)
{
	if (batch->said.len > 0) {
		show_progress("");
		(void)write_all(STDERR_FILENO, buf_view(&batch->said));
	}
	if (batch->lost && batch->said.len > 0)
		_exit(EXIT_TROUBLE);
	if (batch->lost)
		die("%s: the process that runs jq programs was lost", batch->file);
}

int
batch_deliver(const struct batch *batch, const struct stream *stream, struct tallies *file_tallies,
              struct fault *fault)
{
	size_t stage_count = count_stages(stream);

	*fault = (struct fault){.file = batch->file};
	relay_messages(batch);
	if (take_notes(batch, stream->stages, fault) < 0)
		return -1;
	for (size_t i = 0; i < stage_count; i++) {
		const struct stage *stage = &stream->stages[i];

		for (size_t j = 0; j < STREAM_TALLIES; j++)
			file_tallies->of[i][j] += batch->tallies.of[i][j];
		if (stage->flush != NULL && stage->flush(stage->context, batch->stalled, fault) < 0)
			return -1;
	}
	if (batch->failed) {
		*fault = batch->fault;
		return -1;
	}
	if (!batch->ends_file)
		return 0;
	for (size_t i = 0; i < stage_count; i++) {
		const struct stage *stage = &stream->stages[i];

		if (stage->file_end != NULL &&
		    stage->file_end(stage->context, batch->file, file_tallies->of[i], fault) < 0)
			return -1;
	}
	*file_tallies = (struct tallies){0};
	return 0;
}
