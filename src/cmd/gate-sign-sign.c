/* gate-sign sign: sign ledger events, approvals and agent messages. */
#include <inttypes.h>

#include "base/output.h"
#include "base/text.h"
#include "cmd/gate-sign.h"
#include "ledger/event.h"
#include "sign/content.h"
#include "stream/finding.h"
#include "json/write.h"

enum { SIGNED, REPLACED, PASSED_ON, COUNTS };

struct signing {
	struct signer signer;
	uint64_t counts[COUNTS];
};

/* The hash covers an approval's or a message's own signature, so that must be there already. */
static int
spell_sealed(struct record *record, enum gate_kind kind)
{
	struct event_reader *reader = record->scratch;
	struct event event = event_read(reader, record->value);

	if (event.fault != NULL)
		return fault_set(record->fault, "cannot sign: %s", buf_terminate(&reader->message));
	if (content_is_signed(kind) &&
	    signature_is_blank(content_signature(record->value, kind).signature))
		return fault_set(record->fault,
		                 "the %s was sealed without a signature of its own, and one would "
		                 "break its hash; sign it before it is sealed",
		                 gate_kind_name(kind));
	event_spell(&reader->tools, &event.hash);
	return 0;
}

static int
write_signed(struct record *record, enum gate_kind kind, bool sealed)
{
	const struct signing *signing = record->context;
	struct sign_tools *tools = &((struct event_reader *)record->scratch)->tools;
	enum gate_kind as = sealed ? GATE_LEDGER_EVENT : kind;

	if ((sealed ? spell_sealed(record, kind)
	            : content_spell(tools, record->value, kind, record->fault)) < 0)
		return -1;
	record->tally[SIGNED]++;
	record->tally[REPLACED] +=
	    !signature_is_blank(content_signature(record->value, as).signature);
	return content_write_signed(record->out, record->value, as, &signing->signer, tools,
	                            record->fault);
}

static int
sign_record(struct record *record)
{
	enum gate_kind kind = gate_kind_of(record->value);
	bool sealed = event_claimed(record->value);

	if (record_require_object(record) < 0)
		return -1;
	if (!sealed && !content_is_signed(kind)) {
		record->tally[PASSED_ON]++;
		json_write_compact(record->out, record->value);
	} else if (write_signed(record, kind, sealed) < 0) {
		return -1;
	}
	buf_char(record->out, '\n');
	return 0;
}

static int
add_counts(void *context, const char *file, const uint64_t *tally, struct fault *fault)
{
	struct signing *signing = context;

	(void)file, (void)fault;
	for (size_t i = 0; i < COUNTS; i++)
		signing->counts[i] += tally[i];
	return 0;
}

static void
say_exceptions(const uint64_t *counts)
{
	if (counts[REPLACED] > 0)
		say("replaced %" PRIu64 " signature%s", counts[REPLACED], plural(counts[REPLACED]));
	if (counts[PASSED_ON] > 0)
		say("passed on %" PRIu64 " other record%s unsigned", counts[PASSED_ON],
		    plural(counts[PASSED_ON]));
}

int
sign_main(int argc, char **argv)
{
	struct signing signing = {0};
	struct stream stream = {
	    .shape = STREAM_RECORDS,
	    .stages = {{
	        .context = &signing,
	        .scratch_size = sizeof(struct event_reader),
	        .scratch_free = event_reader_free,
	        .each = sign_record,
	        .file_end = add_counts,
	    }},
	};
	bool allow_empty = false;
	const struct option options[] = {
	    OPTION_KEY(signing.signer.file),
	    OPTION_KEY_ID(signing.signer.id),
	    OPTION_ALLOW_EMPTY(allow_empty),
	    OPTION_JOBS(stream),
	    {0},
	};
	const struct command command = {
	    .name = "gate-sign sign",
	    .operands = "--key PEM --key-id ID [FILE...]",
	    .summary =
	        "Sign ledger events, approvals and agent messages, and pass other records on.",
	    .options = options,
	};

	stream.files = options_parse(&command, argc, argv);
	if (signing.signer.file == NULL)
		usage_error("give --key and --key-id");
	signer_load_or_die(&signing.signer, stream.files);
	stream_run_or_die(&stream);
	signer_free(&signing.signer);

	int status = output_close(EXIT_HOLDS);
	if (signing.counts[SIGNED] == 0 && !allow_empty)
		die("the input holds no sealed event, approval or agent message; seal it with "
		    "gate-chain, or give --allow-empty if that is expected");
	say_exceptions(signing.counts);
	return status;
}
