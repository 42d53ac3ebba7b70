#include "ledger/event.h"
#include "gate/kind.h"

/* The top-level members that a chain depends on, found in one pass. */
struct members {
	const struct json *hash_chain, *signatures, *sequence_number;
	const struct json *tenant_id, *environment, *immutability, *run_id;
};

bool
event_claimed(const struct json *record)
{
	bool may_be_gate = false;

	if (json_type(record) != JSON_OBJECT)
		return false;
	/* One pass, since every record of any evidence comes by here. */
	json_each (member, record) {
		struct span key = json_key(member);

		if (span_is(key, "hash_chain")) {
			if (json_get(member, "event_hash") || json_get(member, "prev_event_hash"))
				return true;
			may_be_gate = true;
		} else if (span_is(key, "ledger_event_id") || span_is(key, "immutability")) {
			may_be_gate = true;
		} else if (span_is(key, "event_type") && json_is(member, "gate.ledger.event")) {
			return true;
		}
	}
	return may_be_gate && gate_kind_of(record) == GATE_LEDGER_EVENT;
}

static struct members
find_members(const struct json *record)
{
	struct members found = {0};

	if (json_type(record) != JSON_OBJECT)
		return found;
	json_each (member, record) {
		struct span key = json_key(member);

		if (span_is(key, "hash_chain"))
			found.hash_chain = member;
		else if (span_is(key, "signatures"))
			found.signatures = member;
		else if (span_is(key, "sequence_number"))
			found.sequence_number = member;
		else if (span_is(key, "tenant_id"))
			found.tenant_id = member;
		else if (span_is(key, "environment"))
			found.environment = member;
		else if (span_is(key, "immutability"))
			found.immutability = member;
		else if (span_is(key, "run_id"))
			found.run_id = member;
	}
	return found;
}

static void
blame(struct event_reader *reader, struct event *event, const char *policy, const char *message)
{
	event->fault = policy;
	buf_string(&reader->message, message);
}

static uint64_t
fingerprint_text(struct span text)
{
	struct digest digest = digest_of(text);

	return fingerprint_of(&digest);
}

static void
add_scope_field(struct event_reader *reader, const struct json *value)
{
	if (json_type(value) == JSON_STRING || value == NULL)
		buf_pack(&reader->scope_text, json_text(value, &reader->scratch));
	else
		buf_pack(&reader->scope_text, json_spelling(value));
}

static struct scope
read_scope(struct event_reader *reader, const struct members *members)
{
	reader->scope_text.len = 0;
	add_scope_field(reader, members->tenant_id);
	add_scope_field(reader, members->environment);
	add_scope_field(reader, json_get(members->immutability, "sink_uri"));
	size_t sink_len = reader->scope_text.len;
	add_scope_field(reader, members->run_id);

	/* Neighbours are mostly of one run. */
	struct span text = buf_view(&reader->scope_text);
	if (!span_equal(text, buf_view(&reader->last_scope_text))) {
		reader->last_scope.sink = fingerprint_text((struct span){text.at, sink_len});
		reader->last_scope.run = fingerprint_text(text);
		reader->last_scope_text.len = 0;
		buf_span(&reader->last_scope_text, text);
	}
	return reader->last_scope;
}

/* Anything but no block at all, or one whose signature is blank. */
static bool
holds_signature(const struct json *signatures)
{
	const struct json *signature =
	    json_type(signatures) == JSON_OBJECT ? json_get(signatures, "signature") : signatures;

	return !signature_is_blank(signature);
}

static void
blame_hash(struct event_reader *reader, struct event *event, const struct json *record,
           struct canon canon)
{
	enum canon_status status = digest_value(&event->actual, record, &canon, &reader->scratch);

	if (status == CANON_INEXACT) {
		canon.dialect = DIALECT_PYTHON;
		status = digest_value(&event->actual, record, &canon, &reader->scratch);
	}
	blame(reader, event, "gate.chain.hash-mismatch", "edited event: ");
	if (status == CANON_OK) {
		buf_string(&reader->message, "it does not hash to its event_hash");
		return;
	}
	struct fault fault = {0};
	canon_fault(&fault, status, &canon);
	buf_printf(&reader->message, "it cannot be hashed: %s", fault.cause);
	event->actual = event->hash;
}

static void
read_sealed(struct event_reader *reader, struct event *event, const struct json *record,
            const struct members *members, const struct json *event_hash)
{
	const struct json *sequence = members->sequence_number;
	struct canon canon = {.omit = {event_hash, members->signatures}};

	event->linked = true;
	event->is_signed = holds_signature(members->signatures);
	event->numbered = json_integer(sequence, &event->sequence);
	event->scope = read_scope(reader, members);
	if (!digest_holds_so_far(&event->hash, record, canon, &reader->scratch, reader->deferred)) {
		blame_hash(reader, event, record, canon);
		event->numbered = false;
	} else if (!event->numbered && json_type(sequence) > JSON_NULL) {
		blame(reader, event, "gate.chain.sequence",
		      "sequence_number is not a 64-bit integer");
		event->actual = event->hash;
	}
}

struct event
event_read_signed(struct event_reader *reader, const struct json *record,
                  const struct keyring *keys)
{
	struct members members = find_members(record);
	const struct json *chain = members.hash_chain;
	const struct json *prev = json_get(chain, "prev_event_hash");
	const struct json *hash = json_get(chain, "event_hash");
	struct event event = {.genesis = json_is(prev, GENESIS)};

	reader->message.len = 0;
	if (chain == NULL)
		blame(reader, &event, "gate.chain.unsealed",
		      "unsealed record: it has no hash_chain");
	else if (!digest_from_json(&event.hash, hash))
		blame(reader, &event, "gate.chain.damaged",
		      "damaged hash_chain: event_hash is not sha256: and 64 lower-case hex digits");
	else if (!event.genesis && !digest_from_json(&event.prev, prev))
		blame(reader, &event, "gate.chain.damaged",
		      "damaged hash_chain: prev_event_hash is neither " GENESIS
		      " nor a sha256: hash");
	else
		read_sealed(reader, &event, record, &members, hash);
	if (keys != NULL && event.fault == NULL) {
		struct signature_check check = {keys, &reader->tools, &reader->message, "event"};

		event.signature_fault =
		    event_signatures_check(&check, members.signatures, &event.hash);
	}
	return event;
}

struct event
event_read(struct event_reader *reader, const struct json *record)
{
	return event_read_signed(reader, record, NULL);
}

void
event_reader_free(void *scratch)
{
	struct event_reader *reader = scratch;

	sign_tools_free(&reader->tools);
	buf_free(&reader->message);
	buf_free(&reader->scratch);
	buf_free(&reader->scope_text);
	buf_free(&reader->last_scope_text);
}
