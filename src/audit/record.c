#include <inttypes.h>
#include <limits.h>
#include <time.h>
#include <unistd.h>

#include "audit/child.h"
#include "audit/record.h"
#include "audit/sink.h"
#include "audit/store.h"
#include "ledger/seal.h"
#include "json/parse.h"
#include "json/write.h"

struct tap {
	struct sink sink;
	struct hasher hasher;
	uint64_t bytes;
};

struct recording {
	struct draft draft;
	struct chain_tip tip;
	struct buf event;
	struct tap taps[CHANNELS];
};

static bool
tap_output(void *context, enum channel channel, struct span bytes)
{
	struct tap *tap = &((struct recording *)context)->taps[channel];

	hasher_add(&tap->hasher, bytes);
	tap->bytes += bytes.len;
	return sink_write(&tap->sink, bytes);
}

static void
begin_event(struct buf *event, const char *name)
{
	struct timespec now;
	struct tm utc;
	char seconds[32] = "";

	clock_gettime(CLOCK_REALTIME, &now);
	if (gmtime_r(&now.tv_sec, &utc) != NULL)
		(void)strftime(seconds, sizeof seconds, "%Y-%m-%dT%H:%M:%S", &utc);
	event->len = 0;
	buf_printf(event, "{\"schema_version\":\"%s\",\"event\":\"%s\",\"time\":\"%s.%06ldZ\"",
	           SESSION_SCHEMA, name, seconds, now.tv_nsec / 1000);
}

static void
add_hash(struct buf *event, const char *key, struct hasher *hasher)
{
	struct digest digest = hasher_end(hasher);

	buf_printf(event, ",\"%s\":\"", key);
	digest_write(event, &digest);
	buf_char(event, '"');
}

static void
describe_start(struct buf *event, const struct job *job)
{
	char folder[PATH_MAX];
	struct hasher exact; /* JSON cannot hold an argument that is not UTF-8 */

	begin_event(event, "start");
	buf_string(event, ",\"command\":{\"agent_tool\":");
	json_write_string(event, span_of(job->tool));
	buf_string(event, ",\"arguments\":[");
	hasher_begin(&exact);
	for (size_t i = 0; i < job->command.count; i++) {
		struct span argument = span_of(job->command.at[i]);

		buf_string(event, i > 0 ? "," : "");
		json_write_string(event, argument);
		hasher_add(&exact, (struct span){argument.at, argument.len + 1});
	}
	buf_char(event, ']');
	add_hash(event, "arguments_hash", &exact);
	buf_string(event, ",\"directory\":");
	json_write_string(event, span_of(getcwd(folder, sizeof folder) != NULL ? folder : ""));
	buf_printf(event, ",\"recorder_pid\":%ld}}", (long)getpid());
}

static void
describe_end(struct buf *event, const struct child *child, struct tap *taps, bool complete)
{
	static const char *const names[CHANNELS] = {"stdout", "stderr"};

	begin_event(event, "end");
	buf_printf(event, ",\"process\":{\"exit_code\":%d,\"signal\":", child->exit_code);
	if (child->signal != 0)
		buf_number(event, (uint64_t)child->signal);
	else
		buf_string(event, "null");
	buf_printf(event, "},\"output\":{\"complete\":%s", complete ? "true" : "false");
	for (enum channel channel = 0; channel < CHANNELS; channel++) {
		buf_printf(event, ",\"%s\":{\"bytes\":%" PRIu64, names[channel],
		           taps[channel].bytes);
		add_hash(event, "hash", &taps[channel].hasher);
		buf_char(event, '}');
	}
	buf_string(event, "}}");
}

static int
seal_event(struct recording *recording, struct fault *fault)
{
	struct json_parser parser = {0};
	struct buf line = {0};
	const struct json *event = json_parse(&parser, buf_view(&recording->event), fault);
	int status = event != NULL ? seal_object(&line, event, &recording->tip, fault) : -1;

	if (status == 0)
		status = draft_write(&recording->draft, buf_view(&line), fault);
	buf_free(&line);
	json_parser_free(&parser);
	return status;
}

static int
run_recorded(struct recording *recording, const struct job *job, struct audit *audit,
             struct fault *fault)
{
	struct child child = {.argv = job->command.at,
	                      .no_input = job->no_input,
	                      .receive = tap_output,
	                      .context = recording};
	struct tap *taps = recording->taps;

	describe_start(&recording->event, job);
	if (seal_event(recording, fault) < 0 || child_start(&child, fault) < 0)
		return -1;
	child_wait(&child);
	bool ended = child_linger(&child);
	child_close(&child);
	if (!ended)
		say("a background process holds the command's output; the rest is not recorded");
	audit->has_exit_code = true;
	audit->exit_code = child.exit_code;

	bool written = taps[CHANNEL_OUT].sink.error == 0 && taps[CHANNEL_ERR].sink.error == 0;
	describe_end(&recording->event, &child, taps, ended && written);
	if (seal_event(recording, fault) < 0 ||
	    draft_commit(&recording->draft, &recording->tip.head, fault) < 0)
		return -1;
	digest_write(&audit->session_id, &recording->tip.head);
	say("recorded in %s", recording->draft.path.at);
	return 0;
}

int
record_session(const struct job *job, struct audit *audit, struct fault *fault)
{
	struct recording recording = {0};
	struct tap *taps = recording.taps;

	for (enum channel channel = 0; channel < CHANNELS; channel++) {
		taps[channel].sink = sink_to_stderr();
		hasher_begin(&taps[channel].hasher);
	}
	if (job->stdout_file != NULL &&
	    sink_open(&taps[CHANNEL_OUT].sink, job->stdout_file, fault) < 0)
		return -1;
	int status = draft_open(&recording.draft, fault);
	if (status == 0)
		status = run_recorded(&recording, job, audit, fault);
	for (enum channel channel = 0; channel < CHANNELS; channel++)
		if (sink_close(&taps[channel].sink, fault) < 0)
			status = -1;
	draft_close(&recording.draft);
	buf_free(&recording.event);
	return status;
}
