/*
 * Only hashing needs the event before, so sealing has two steps. Drafting does all that the record
 * alone allows, on any thread; completing fills in the three members, in order.
 */
#include "ledger/seal.h"
#include "base/memory.h"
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
enum { SEAL_BYTES = 512 + SIGNATURES_MAX_BYTES };

/*
 * Three texts follow a draft: the canonical form from prev_event_hash's value to sequence_number's,
 * the rest of that form, and the line to write, which has a hole for each of the three members.
 */
struct draft {
	struct hasher hasher; /* has had the canonical form up to prev_event_hash's value */
	size_t middle_len, tail_len;
	struct hole {
		enum seal_member member;
		uint32_t offset;
	} holes[SEAL_MEMBERS];
};

/* What the three members say, each spelled once. */
struct seal {
	struct span prev, sequence;
	struct digest hash;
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

static bool
is_ledger_key(struct span key)
{
	static const char *const keys[] = {"prev_event_hash", "event_hash", "signing_key_id",
	                                   "algorithm",       "signature",  "timestamp_authority"};

	for (size_t i = 0; i < COUNT_OF(keys); i++)
		if (span_is(key, keys[i]))
			return true;
	return false;
}

/* Whether one of the three members holds what a ledger keeps there, not the record's own data. */
static bool
is_replaceable(const struct json *object, const struct json *member)
{
	if (json_type(member) == JSON_NULL)
		return true;
	if (seal_member_of(member) == SEQUENCE_NUMBER)
		return json_type(member) == JSON_NUMBER;
	json_each (inner, member)
		if (json_type(member) == JSON_OBJECT && !is_ledger_key(json_key(inner)))
			return event_claimed(object) && (seal_member_of(member) == HASH_CHAIN ||
			                                 json_get(member, "signature") != NULL);
	return json_type(member) == JSON_OBJECT;
}

/* Returns 0 where the members that the object has of the three may go, or -1 with a cause. */
static int
check_resealing(const struct json *object, bool reseal, struct fault *fault)
{
	json_each (member, object) {
		enum seal_member which = seal_member_of(member);

		if (which != SEAL_MEMBERS && !is_replaceable(object, member))
			return fault_set(fault,
			                 "the record's own %s would be lost by sealing; keep the "
			                 "record beside the ledger, or nest it in another object",
			                 seal_keys[which].at);
	}
	if (reseal)
		return 0;
	return fault_set(fault, "the record has %s already; --reseal replaces it",
	                 seal_keys[seal_member_of(find_seal(object))].at);
}

static enum canon_status
draft_canon(struct buf *out, struct draft *draft, const struct json *object, struct canon *canon)
{
	struct added_member added[] = {
	    {seal_keys[HASH_CHAIN], SPAN("\"hash_chain\":{\"prev_event_hash\":\"\"}"), 0},
	    {seal_keys[SEQUENCE_NUMBER], SPAN("\"sequence_number\":"), 0},
	};
	size_t start = out->len;
	enum canon_status status = json_canon_adding(out, object, added, COUNT_OF(added), canon);

	if (status != CANON_OK)
		return status;
	size_t middle = added[0].end - strlen("\"}");

	hasher_begin(&draft->hasher);
	hasher_add(&draft->hasher, (struct span){out->at + start, middle - start});
	draft->middle_len = added[1].end - middle;
	draft->tail_len = out->len - added[1].end;
	memmove(out->at + start, out->at + middle, out->len - middle);
	out->len -= middle - start;
	return CANON_OK;
}

static inline void
add_hole(struct buf *out, size_t start, struct hole *hole, enum seal_member member)
{
	*hole = (struct hole){member, (uint32_t)(out->len - start)};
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
	struct draft draft;
	size_t start = out->len;

	if (seal != NULL && check_resealing(object, reseal, fault) < 0)
		return -1;
	if (object->len > JSON_MAX_BYTES - SEAL_BYTES)
		return fault_set(fault, "sealed, the record would be too large to read again");

	buf_reserve(out, sizeof draft);
	out->len += sizeof draft;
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
write_member(struct buf *out, enum seal_member member, const struct seal *seal,
             struct signing *signing)
{
	if (member == SEQUENCE_NUMBER) {
		buf_string(out, "\"sequence_number\":");
		buf_span(out, seal->sequence);
	} else if (member == HASH_CHAIN) {
		buf_string(out, "\"hash_chain\":{\"prev_event_hash\":\"");
		buf_span(out, seal->prev);
		buf_string(out, "\",\"event_hash\":\"");
		digest_write(out, &seal->hash);
		buf_string(out, "\"}");
	} else {
		buf_string(out, "\"signatures\":");
		if (signing != NULL)
			signing_add(signing, out->len, &seal->hash);
		else
			(void)event_signatures_write(out, NULL, NULL, &seal->hash, NULL);
	}
}

/* With signing, the value of signatures is left for that to fill in. */
static void
complete_event(struct buf *out, struct span rest, struct chain_tip *tip, struct signing *signing)
{
	char prev[DIGEST_TEXT_LEN], digits[DECIMAL_BYTES];
	struct seal seal = {.prev = SPAN(GENESIS),
	                    .sequence = decimal_spell(digits, ++tip->sequence)};
	size_t start = out->len, written = 0;
	struct draft draft;

	if (tip->started) {
		digest_spell(prev, &tip->head);
		seal.prev = (struct span){prev, sizeof prev};
	}
	memcpy(&draft, span_cut(&rest, sizeof draft).at, sizeof draft);
	buf_span(out, seal.prev);
	buf_span(out, span_cut(&rest, draft.middle_len));
	buf_span(out, seal.sequence);
	buf_span(out, span_cut(&rest, draft.tail_len));
	hasher_add(&draft.hasher, (struct span){out->at + start, out->len - start});
	tip->head = seal.hash = hasher_end(&draft.hasher);
	tip->started = true;
	out->len = start;

	for (const struct hole *hole = draft.holes; hole < draft.holes + SEAL_MEMBERS; hole++) {
		buf_span(out, span_cut(&rest, hole->offset - written));
		written = hole->offset;
		write_member(out, hole->member, &seal, signing);
	}
	buf_span(out, rest);
}

int
seal_object(struct buf *out, const struct json *object, struct chain_tip *tip, struct fault *fault)
{
	struct buf draft = {0};
	int status = draft_event(&draft, object, false, fault);

	if (status == 0)
		complete_event(out, buf_view(&draft), tip, NULL);
	buf_free(&draft);
	return status;
}

int
sealer_draft(const struct sealer *sealer, struct record *record)
{
	if (record_require_object(record) < 0)
		return -1;
	return draft_event(record->out, record->value, sealer->reseal, record->fault);
}

void
sealer_add(struct sealer *sealer, struct span draft)
{
	complete_event(&sealer->lines, draft, &sealer->tip,
	               sealer_signs(sealer) ? &sealer->signing : NULL);
}

int
sealer_take(struct sealer *sealer, struct span *lines, struct fault *fault)
{
	int status = signing_fill(&sealer->signing, &sealer->lines, fault);

	*lines = buf_view(&sealer->lines);
	sealer->lines.len = 0;
	return status;
}

static int
draft_record(struct record *record)
{
	return sealer_draft(record->context, record);
}

static int
add_event(struct note *note)
{
	sealer_add(note->context, note->bytes);
	return 0;
}

static int
write_events(void *sealer, bool stalled, struct fault *fault)
{
	struct span lines;

	(void)stalled;
	if (sealer_take(sealer, &lines, fault) < 0)
		return -1;
	output(lines);
	return 0;
}

struct stage
sealer_stage(struct sealer *sealer)
{
	return (struct stage){
	    .context = sealer, .each = draft_record, .take = add_event, .flush = write_events};
}

void
sealer_free(struct sealer *sealer)
{
	signing_free(&sealer->signing);
	buf_free(&sealer->lines);
}
