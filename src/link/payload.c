/* The hashes that a record states of its own content. */
#include "digest/digest.h"
#include "link/read.h"

static bool
is_hash_of(struct record *record, const struct json *stated, const struct json *value)
{
	struct claim_reader *reader = record->scratch;
	struct digest digest;

	return value != NULL && digest_from_json(&digest, stated) &&
	       digest_holds(&digest, value, (struct canon){0}, &reader->text);
}

static bool
same_hash(const struct json *a, const struct json *b)
{
	struct digest first, second;

	return digest_from_json(&first, a) && digest_from_json(&second, b) &&
	       digest_equal(&first, &second);
}

static void
check_request(struct record *record, const struct json *hashes, bool redacted)
{
	const struct json *inputs = json_get(record->value, "inputs");
	const struct json *payload = json_get(inputs, "payload");
	const struct json *payload_hash = json_get(inputs, "payload_hash");
	const struct json *request_hash = json_get(hashes, "request_hash");
	bool stated = json_type(payload_hash) > JSON_NULL;
	bool payload_holds = stated && is_hash_of(record, payload_hash, payload);
	bool request_holds = payload_holds ? same_hash(request_hash, payload_hash)
	                                   : is_hash_of(record, request_hash, payload);

	request_holds = request_holds || is_hash_of(record, request_hash, inputs);
	if (payload != NULL && request_holds && payload_holds == stated)
		return;
	if (json_type(payload) <= JSON_NULL || (redacted && !payload_holds)) {
		record->tally[TALLY_UNPROVEN]++;
		return;
	}
	if (stated && !payload_holds)
		claim_fault(record, "gate.link.payload-hash",
		            "the tool request's payload_hash is not the hash of inputs.payload; "
		            "if payloads were redacted, give --redacted");
	else
		claim_fault(record, "gate.link.request-hash",
		            "the tool request's request_hash is the hash of neither inputs.payload "
		            "nor inputs");
}

static void
check_response(struct record *record, const struct json *hashes, bool redacted)
{
	const struct json *outputs = json_get(record->value, "outputs");
	const struct json *payload_hash = json_get(outputs, "payload_hash");
	const struct json *response_hash = json_get(hashes, "response_hash");

	if (same_hash(response_hash, payload_hash) || is_hash_of(record, response_hash, outputs))
		return;
	if (redacted && payload_hash == NULL)
		record->tally[TALLY_UNPROVEN]++;
	else
		claim_fault(record, "gate.link.response-hash",
		            "the tool response's response_hash is neither outputs.payload_hash nor "
		            "the hash of outputs");
}

void
check_own_hashes(struct record *record, enum claim_kind kind, bool redacted)
{
	const struct json *hashes = json_get(record->value, "hashes");

	if (kind == CLAIM_REQUEST)
		check_request(record, hashes, redacted);
	else if (kind == CLAIM_RESPONSE)
		check_response(record, hashes, redacted);
	else if (kind == CLAIM_MESSAGE && !is_hash_of(record, json_get(hashes, "payload_hash"),
	                                              json_get(record->value, "payload")))
		claim_fault(record, "gate.link.payload-hash",
		            "the agent message's payload_hash is not the hash of its payload");
}
