#include "sign/content.h"
#include "base/memory.h"
#include "json/parse.h"
#include "json/path.h"
#include "json/write.h"

/* Where each kind keeps its signature. All call the algorithm "algorithm". */
static const struct layout {
	const char *holder, *key_id, *signature;
} layouts[GATE_KINDS] = {
    [GATE_LEDGER_EVENT] = {"signatures", "signing_key_id", "signature"},
    [GATE_APPROVAL] = {"evidence", "signing_key_id", "signature"},
    [GATE_AGENT_MESSAGE] = {"signature", "key_id", "sig"},
};

/* What is signed of a message, in canonical order. */
static const struct message_field {
	const char *signed_as, *parent, *name;
} message_fields[] = {
    {"nonce", "protocol", "nonce"},
    {"payload_hash", "hashes", "payload_hash"},
    {"recipient.subject_id", "recipient", "subject_id"},
    {"sender.agent_instance_id", "sender", "agent_instance_id"},
    {"time", NULL, "time"},
};

struct stated_signature
content_signature(const struct json *record, enum gate_kind kind)
{
	const struct layout *layout = &layouts[kind];
	const struct json *holder = json_get(record, layout->holder);

	return (struct stated_signature){json_get(holder, layout->key_id),
	                                 json_get(holder, "algorithm"),
	                                 json_get(holder, layout->signature)};
}

static int
spell_message(struct buf *bytes, const struct json *record, struct canon *canon,
              struct fault *fault)
{
	for (size_t i = 0; i < COUNT_OF(message_fields); i++) {
		const struct message_field *field = &message_fields[i];
		const char *parent = field->parent;
		const struct json *value =
		    json_get(parent != NULL ? json_get(record, parent) : record, field->name);

		if (json_type(value) != JSON_STRING)
			return fault_set(fault, "the agent message has no string at %s%s.%s",
			                 parent != NULL ? "." : "", parent != NULL ? parent : "",
			                 field->name);
		buf_printf(bytes, "%c\"%s\":", i == 0 ? '{' : ',', field->signed_as);
		enum canon_status status = json_canon(bytes, value, canon);
		if (status != CANON_OK)
			return canon_fault(fault, status, canon);
	}
	buf_char(bytes, '}');
	return 0;
}

/* Without an action, the bytes of a decision could be those that are signed for another kind. */
static int
spell_decision(struct buf *bytes, const struct json *record, struct canon *canon,
               struct fault *fault)
{
	const struct json *decision = json_get(record, "decision");

	if (json_get(decision, "action") == NULL)
		return fault_set(fault, "the approval has no .decision.action");
	enum canon_status status = json_canon(bytes, decision, canon);
	if (status == CANON_INEXACT) {
		canon->dialect = DIALECT_PYTHON;
		status = json_canon(bytes, decision, canon);
	}
	return status == CANON_OK ? 0 : canon_fault(fault, status, canon);
}

static int
spell(struct sign_tools *tools, const struct json *record, enum gate_kind kind, struct canon *canon,
      struct fault *fault)
{
	tools->bytes.len = 0;
	return (kind == GATE_APPROVAL ? spell_decision : spell_message)(&tools->bytes, record,
	                                                                canon, fault);
}

/* A message is signed through its payload_hash, which is worth nothing until it is recomputed. */
static int
check_payload(struct sign_tools *tools, const struct json *record, enum gate_kind kind,
              struct fault *fault)
{
	const struct json *payload = json_get(record, "payload");
	struct digest stated;

	if (kind != GATE_AGENT_MESSAGE ||
	    (payload != NULL &&
	     digest_from_json(&stated, json_get_in(record, "hashes", "payload_hash")) &&
	     digest_holds(&stated, payload, (struct canon){0}, &tools->text)))
		return 0;
	return fault_set(fault, "the agent message's payload_hash is not the hash of its payload");
}

int
content_spell(struct sign_tools *tools, const struct json *record, enum gate_kind kind,
              struct fault *fault)
{
	if (spell(tools, record, kind, &(struct canon){0}, fault) < 0)
		return -1;
	return check_payload(tools, record, kind, fault);
}

const char *
content_check(const struct signature_check *check, const struct json *record, enum gate_kind kind)
{
	struct stated_signature stated = content_signature(record, kind);
	size_t said = check->why->len;
	struct canon canon = {0};
	struct fault fault;

	if (spell(check->tools, record, kind, &canon, &fault) < 0) {
		buf_printf(check->why, "no signature can hold: %s", fault.cause);
		return "gate.sign.damaged";
	}
	if (check_payload(check->tools, record, kind, &fault) < 0) {
		buf_string(check->why, fault.cause);
		return "gate.sign.payload-hash";
	}
	const char *policy = signature_check(check, stated);
	if (policy != signature_mismatch || !canon.dialects_differ || canon.dialect != DIALECT_JCS)
		return policy;

	canon.dialect = DIALECT_PYTHON;
	if (spell(check->tools, record, kind, &canon, &fault) < 0)
		return policy;
	check->why->len = said;
	return signature_check(check, stated);
}

/* Add the object that holds the signature, with any other members that it had. */
static int
write_holder(struct buf *out, const struct json *record, enum gate_kind kind,
             const struct signer *signer, struct sign_tools *tools, struct fault *fault)
{
	const struct layout *layout = &layouts[kind];
	const struct json *holder = json_get(record, layout->holder);
	struct stated_signature old = content_signature(record, kind);

	if (json_type(holder) > JSON_NULL && json_type(holder) != JSON_OBJECT)
		return fault_set(fault,
		                 "the signature belongs in .%s, which is %s and not an object",
		                 layout->holder, json_type_name(holder));
	buf_printf(out, "{\"%s\":", layout->key_id);
	json_write_string(out, span_of(signer->id));
	buf_printf(out, ",\"algorithm\":\"%s\",\"%s\":", algorithm_name(key_algorithm(signer->key)),
	           layout->signature);
	if (signature_write(out, signer, tools, fault) < 0)
		return -1;
	json_each (member, holder) {
		if (member == old.key_id || member == old.algorithm || member == old.signature)
			continue;
		buf_char(out, ',');
		json_write_key(out, member);
		json_write_compact(out, member);
	}
	buf_char(out, '}');
	return 0;
}

int
content_write_signed(struct buf *out, const struct json *record, enum gate_kind kind,
                     const struct signer *signer, struct sign_tools *tools, struct fault *fault)
{
	struct json_path path = {0};

	if (kind == GATE_AGENT_MESSAGE && key_algorithm(signer->key) == ALGORITHM_RS256)
		return fault_set(fault, "an agent message's contract does not allow RS256");
	if (record->len > JSON_MAX_BYTES - SIGNATURES_MAX_BYTES)
		return fault_set(fault, "signed, the record would be too large to read again");
	tools->text.len = 0;
	if (write_holder(&tools->text, record, kind, signer, tools, fault) < 0)
		return -1;
	buf_pack(&path.names, span_of(layouts[kind].holder));
	json_path_set(out, &path, record, buf_view(&tools->text));
	json_path_free(&path);
	return 0;
}
