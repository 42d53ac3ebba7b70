#include <unistd.h>

#include "ledger/append.h"

/* A batch is large enough to make its sync cheap, and small enough not to hold up other writers. */
enum { BATCH_BYTES = 16 << 20, SIGNED_BATCH_RECORDS = 1024, WRITE_BYTES = 512 << 10 };

/* Above this, canonical form could change a sequence number. */
static const int64_t max_sequence = INT64_C(1) << 53;

/* Take the lock, and move the sealer to the ledger's end. */
static int
begin_turn(struct appender *appender, struct fault *fault)
{
	const struct event *last = &appender->writer.last;

	if (writer_begin_turn(&appender->writer, fault) < 0)
		return -1;
	int64_t sequence = last->numbered ? last->sequence : 0;

	*fault = (struct fault){.file = appender->writer.file.name};
	if (sequence < 0 || sequence > max_sequence - (int64_t)appender->drafted)
		return fault_set(fault, "its sequence numbers would not lie between 1 and 2^53");
	if (last->is_signed && !sealer_signs(appender->sealer) && appender->drafted > 0)
		return fault_set(fault, "its last event is signed, and an unsigned one would never "
		                        "verify; give --key and --key-id");
	appender->sealer->tip = (struct chain_tip){last->linked, last->hash, (uint64_t)sequence};
	return 0;
}

/* The first turn also tries our key on the last event: no --keys can give an id two keys. */
static int
begin_first_turn(struct appender *appender, struct fault *fault)
{
	const struct signer *signer = appender->sealer->signing.signer;
	struct writer *writer = &appender->writer;

	if (!sealer_signs(appender->sealer))
		return begin_turn(appender, fault);
	struct named_key ours = {(char *)signer->id, signer->key};

	writer->edges.keys = &(struct keyring){.at = &ours, .count = 1};
	int status = begin_turn(appender, fault);
	const char *policy = writer->last.signature_fault;

	writer->edges.keys = NULL;
	if (status == 0 && (policy == signature_mismatch || policy == signature_wrong_algorithm))
		return fault_set(fault,
		                 "its last event has the key id '%s', but %s did not sign it; "
		                 "give a new key a new id",
		                 signer->id, signer->file);
	return status;
}

static int
open_locked(struct appender *appender, struct fault *fault)
{
	struct writer *writer = &appender->writer;
	struct fault ignored;

	if (ledger_file_lock(&writer->file, fault) < 0)
		return -1;
	if (ledger_file_is(&writer->file, STDIN_FILENO)) {
		*fault = (struct fault){.file = writer->file.name};
		return fault_set(fault, "a ledger cannot be appended to itself");
	}
	if (begin_first_turn(appender, fault) < 0)
		return -1;
	if (appender->sealer->reseal && writer->last_end > 0) {
		appender->last = writer->last;
		(void)edge_read_first(&writer->edges, &appender->first, &ignored);
	}
	return 0;
}

int
appender_open(struct appender *appender, struct fault *fault)
{
	int status = open_locked(appender, fault);

	ledger_file_unlock(&appender->writer.file);
	return status;
}

static int
write_drafts(struct appender *appender, struct fault *fault)
{
	struct sealer *sealer = appender->sealer;
	struct ledger_file *file = &appender->writer.file;
	struct span lines;

	for (struct span rest = buf_view(&appender->drafts); rest.len > 0;) {
		while (rest.len > 0 && sealer->lines.len < WRITE_BYTES)
			sealer_add(sealer, span_unpack(&rest));
		if (sealer_take(sealer, &lines, fault) < 0 ||
		    ledger_file_write(file, lines, fault) < 0)
			return -1;
	}
	return ledger_file_sync(file, fault);
}

static int
commit_locked(struct appender *appender, struct fault *fault)
{
	struct writer *writer = &appender->writer;
	const struct chain_tip *tip = &appender->sealer->tip;

	if (begin_turn(appender, fault) < 0)
		return -1;
	off_t size = writer->file.size;

	if (write_drafts(appender, fault) < 0) {
		if (!ledger_file_undo(&writer->file, size))
			appender->doubtful = appender->drafted;
		return -1;
	}
	appender->appended += appender->drafted;
	writer->last = (struct event){.linked = true,
	                              .hash = tip->head,
	                              .numbered = true,
	                              .sequence = (int64_t)tip->sequence};
	writer->last_end = writer->file.size - 1;
	return 0;
}

int
appender_commit(struct appender *appender, struct fault *fault)
{
	if (appender->drafted == 0)
		return 0;
	int status = commit_locked(appender, fault);

	ledger_file_unlock(&appender->writer.file);
	appender->drafts.len = appender->drafted = 0;
	return status;
}

/* Through a pipe, as from cat or tail -f, the ledger would feed on itself and fill the disk. */
static bool
is_from_ledger(const struct appender *appender, const struct json *record)
{
	struct digest hash;

	return appender->last.linked &&
	       digest_from_json(&hash, json_get_in(record, "hash_chain", "event_hash")) &&
	       (digest_equal(&hash, &appender->first.hash) ||
	        digest_equal(&hash, &appender->last.hash));
}

static int
draft_record(struct record *record)
{
	const struct appender *appender = record->context;

	if (is_from_ledger(appender, record->value))
		return fault_set(record->fault,
		                 "the event is in the ledger already; a ledger cannot "
		                 "be appended to itself");
	return sealer_draft(appender->sealer, record);
}

static int
keep_draft(struct note *note)
{
	struct appender *appender = note->context;

	buf_pack(&appender->drafts, note->bytes);
	appender->drafted++;
	if (appender->drafts.len >= BATCH_BYTES ||
	    (sealer_signs(appender->sealer) && appender->drafted >= SIGNED_BATCH_RECORDS))
		return appender_commit(appender, note->fault);
	return 0;
}

static int
commit_if_stalled(void *appender, bool stalled, struct fault *fault)
{
	return stalled ? appender_commit(appender, fault) : 0;
}

struct stage
appender_stage(struct appender *appender)
{
	return (struct stage){.context = appender,
	                      .each = draft_record,
	                      .take = keep_draft,
	                      .flush = commit_if_stalled};
}

void
appender_free(struct appender *appender)
{
	writer_free(&appender->writer);
	buf_free(&appender->drafts);
}
