/*
 * Only hashing needs the event before, so sealing has two steps. Drafting does all that the record
 * alone allows, on any thread; completing fills in the three members, in order.
 */
#include "ledger/seal.h"
#include "base/output.h"
#include "ledger/event.h"
#include "json/parse.h"
#include "json/write.h"

enum seal_member { SEQUENCE_NUMBER, HASH_CHAIN, SIGNATURES, SEAL_MEMBERS };

static const struct span seal_keys[SEAL_MEMBERS] = {
    {"sequence_number", sizeof "sequence_number" - 1},
    {"hash_chain", sizeof "hash_chain" - 1},
    {"signatures", sizeof "signatures" - 1},
};

/* More than the three members' values take. */
enum { SEAL_BYTES = 512 };

/*
 * Three texts follow a draft: the canonical members between hash_chain and sequence_number, those
 * after it, and the line to write, which has a hole for the value of each of the three members.
 */
struct draft {
	struct hasher hasher; /* has had the canonical form up to hash_chain's prev_event_hash */
	size_t middle_len, tail_len;
	struct hole {
		enum seal_member member;
		size_t offset;
	} holes[SEAL_MEMBERS];
};

/* Which of the three this is, or SEAL_MEMBERS. */
static enum seal_member
seal_member_of(const struct json *member)
{
	enum seal_member which = SEQUENCE_NUMBER;

	while (which < SEAL_MEMBERS && !span_equal(json_key(member), seal_keys[which]))
		which++;
	return which;
}

static const struct json *
find_seal(const struct json *object)
{
	json_each (member, object)
		if (seal_member_of(member) != SEAL_MEMBERS)
			return member;
	return NULL;
}

static enum canon_status
draft_canon(struct buf *out, struct draft *draft, const struct json *object, struct canon *canon)
{
	size_t start = out->len;

	buf_char(out, '{');
	enum canon_status status = json_canon_between(out, object, NULL, "hash_chain", canon);
	buf_string(out, "\"hash_chain\":{\"prev_event_hash\":\"");
	hasher_begin(&draft->hasher);
	hasher_add(&draft->hasher, (struct span){out->at + start, out->len - start});
	out->len = start;

	buf_string(out, "\"},");
	if (status == CANON_OK)
		status = json_canon_between(out, object, "hash_chain", "sequence_number", canon);
	buf_string(out, "\"sequence_number\":");
	draft->middle_len = out->len - start;

	buf_char(out, ',');
	if (status == CANON_OK)
		status = json_canon_between(out, object, "sequence_number", NULL, canon);
	out->at[out->len - 1] = '}';
	draft->tail_len = out->len - start - draft->middle_len;

	if (status != CANON_OK)
		out->len = start;
	return status;
}

static void
add_hole(struct buf *out, size_t start, struct hole *hole, enum seal_member member)
{
	buf_char(out, '"');
	buf_span(out, seal_keys[member]);
	buf_string(out, "\":");
	*hole = (struct hole){member, out->len - start};
	buf_char(out, ',');
}

/* Those of the three members that the object has stay where they are, and the others go last. */
static void
draft_line(struct buf *out, struct draft *draft, const struct json *object, bool sealed)
{
	size_t start = out->len;
	struct hole *hole = draft->holes;

	if (sealed || json_first(object) == NULL) {
		buf_char(out, '{');
		json_each (member, object) {
			enum seal_member which = seal_member_of(member);

			if (which != SEAL_MEMBERS) {
				add_hole(out, start, hole++, which);
				continue;
			}
			json_write_key(out, member);
			json_write_compact(out, member);
			buf_char(out, ',');
		}
	} else {
		json_write_compact(out, object);
		out->at[out->len - 1] = ',';
	}
	for (enum seal_member which = SEQUENCE_NUMBER; which < SEAL_MEMBERS; which++)
		if (!sealed || json_find(object, seal_keys[which]) == NULL)
			add_hole(out, start, hole++, which);
	out->at[out->len - 1] = '}';
	buf_char(out, '\n');
}

/* Add a draft and its texts to out. Returns 0, or -1 with a cause and out as it was. */
static int
draft_event(struct buf *out, const struct json *object, bool reseal, struct fault *fault)
{
	const struct json *seal = find_seal(object);
	struct canon canon = {.omit = {seal != NULL ? json_get(object, "signatures") : NULL}};
	struct draft draft = {0};
	size_t start = out->len;

	if (seal != NULL && !reseal)
		return fault_set(fault, "the record has %s already; --reseal replaces it",
		                 seal_keys[seal_member_of(seal)].at);
	if (object->len > JSON_MAX_BYTES - SEAL_BYTES)
		return fault_set(fault, "sealed, the record would be too large to read again");

	buf_add(out, &draft, sizeof draft);
	enum canon_status status = draft_canon(out, &draft, object, &canon);
	if (status == CANON_INEXACT) {
		canon.dialect = DIALECT_PYTHON;
		status = draft_canon(out, &draft, object, &canon);
	}
	if (status != CANON_OK) {
		out->len = start;
		return canon_fault(fault, status, &canon);
	}
	draft_line(out, &draft, object, seal != NULL);
	memcpy(out->at + start, &draft, sizeof draft);
	return 0;
}

static void
write_head(struct buf *out, const struct chain_tip *tip)
{
	if (tip->started)
		digest_write(out, &tip->head);
	else
		buf_string(out, GENESIS);
}

static void
write_member(struct buf *out, enum seal_member member, const struct chain_tip *before,
             const struct chain_tip *after)
{
	if (member == SEQUENCE_NUMBER) {
		buf_number(out, after->sequence);
	} else if (member == HASH_CHAIN) {
		buf_string(out, "{\"prev_event_hash\":\"");
		write_head(out, before);
		buf_string(out, "\",\"event_hash\":\"");
		write_head(out, after);
		buf_string(out, "\"}");
	} else {
		buf_string(out,
		           "{\"signing_key_id\":\"\",\"algorithm\":\"ES256\",\"signature\":\"\"}");
	}
}

static void
complete_event(struct buf *out, struct span rest, struct chain_tip *tip)
{
	struct chain_tip next = {.started = true, .sequence = tip->sequence + 1};
	size_t start = out->len, written = 0;
	struct draft draft;

	memcpy(&draft, span_cut(&rest, sizeof draft).at, sizeof draft);
	write_head(out, tip);
	buf_span(out, span_cut(&rest, draft.middle_len));
	buf_number(out, next.sequence);
	buf_span(out, span_cut(&rest, draft.tail_len));
	hasher_add(&draft.hasher, (struct span){out->at + start, out->len - start});
	next.head = hasher_end(&draft.hasher);
	out->len = start;

	for (const struct hole *hole = draft.holes; hole < draft.holes + SEAL_MEMBERS; hole++) {
		buf_span(out, span_cut(&rest, hole->offset - written));
		written = hole->offset;
		write_member(out, hole->member, tip, &next);
	}
	buf_span(out, rest);
	*tip = next;
}

int
seal_object(struct buf *out, const struct json *object, struct chain_tip *tip, struct fault *fault)
{
	struct buf draft = {0};

	if (json_type(object) != JSON_OBJECT)
		return fault_set(fault, "only an object can be sealed, not %s",
		                 json_type_name(object));
	int status = draft_event(&draft, object, false, fault);
	if (status == 0)
		complete_event(out, buf_view(&draft), tip);
	buf_free(&draft);
	return status;
}

static int
draft_record(struct record *record)
{
	const struct sealer *sealer = record->context;

	if (record_require_object(record) < 0)
		return -1;
	return draft_event(record->out, record->value, sealer->reseal, record->fault);
}

static int
write_event(struct note *note)
{
	struct sealer *sealer = note->context;

	sealer->line.len = 0;
	complete_event(&sealer->line, note->bytes, &sealer->tip);
	output(buf_view(&sealer->line));
	return 0;
}

struct stage
sealer_stage(struct sealer *sealer)
{
	return (struct stage){.context = sealer, .each = draft_record, .take = write_event};
}

void
sealer_free(struct sealer *sealer)
{
	buf_free(&sealer->line);
}
