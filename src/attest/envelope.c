#include "attest/envelope.h"
#include "sign/base64.h"
#include "json/write.h"

/* Each is tried with every key, over the whole payload. */
enum { MAX_SIGNATURES = 16 };

/* What is signed: DSSE's pre-authentication encoding. */
static void
encode(struct buf *out, const char *type, struct span payload)
{
	buf_printf(out, "DSSEv1 %zu %s %zu ", strlen(type), type, payload.len);
	buf_span(out, payload);
}

int
envelope_sign(struct buf *out, const char *type, struct span payload, const struct key *key,
              struct fault *fault)
{
	struct buf encoded = {0}, signature = {0};
	struct key_contexts contexts = {0};

	encode(&encoded, type, payload);
	int status = key_sign(&signature, key, &contexts, buf_view(&encoded), fault);

	if (status == 0) {
		buf_string(out, "{\"payload\":\"");
		base64_write(out, payload, BASE64_STANDARD);
		buf_string(out, "\",\"payloadType\":");
		json_write_string(out, span_of(type));
		/* No keyid: cosign passes over a signature whose id is not its own for the key. */
		buf_string(out, ",\"signatures\":[{\"sig\":\"");
		base64_write(out, buf_view(&signature), BASE64_STANDARD);
		buf_string(out, "\"}]}\n");
	}
	key_contexts_free(&contexts);
	buf_free(&encoded);
	buf_free(&signature);
	return status;
}

/* Replace what out holds with the bytes that value spells; false where it is no base64 string. */
static bool
decode(struct buf *out, const struct json *value)
{
	struct buf scratch = {0};

	out->len = 0;
	bool valid =
	    json_type(value) == JSON_STRING && base64_read_any(out, json_text(value, &scratch));

	buf_free(&scratch);
	return valid;
}

static const char *
find_signer(const struct json *signatures, const char *type, struct span payload,
            const struct keyring *keyring)
{
	struct buf encoded = {0}, signature = {0};
	struct key_contexts contexts = {0};
	const char *signer = NULL;

	encode(&encoded, type, payload);
	json_each (entry, signatures) {
		if (!decode(&signature, json_get(entry, "sig")))
			continue;
		for (size_t i = 0; i < keyring->count && signer == NULL; i++)
			if (key_verify(keyring->at[i].key, &contexts, buf_view(&encoded),
			               buf_view(&signature)))
				signer = keyring->at[i].id;
	}
	key_contexts_free(&contexts);
	buf_free(&encoded);
	buf_free(&signature);
	return signer;
}

static bool
unpack(struct buf *payload, const struct json *envelope, const char *type,
       struct objection *objection)
{
	const struct json *signatures = json_get(envelope, "signatures");

	if (!decode(payload, json_get(envelope, "payload")))
		return objection_set(objection, "gate.attest.malformed",
		                     "not a DSSE envelope: it has no payload in base64");
	if (!json_is(json_get(envelope, "payloadType"), type))
		return objection_set(objection, "gate.attest.type",
		                     "the envelope's payloadType is not %s", type);
	if (json_type(signatures) != JSON_ARRAY || json_first(signatures) == NULL)
		return objection_set(objection, "gate.attest.signature",
		                     "the envelope is not signed");
	if (json_count(signatures) > MAX_SIGNATURES)
		return objection_set(objection, "gate.attest.malformed",
		                     "the envelope has more than %d signatures", MAX_SIGNATURES);
	return true;
}

const char *
envelope_open(struct buf *payload, const struct json *envelope, const char *type,
              const struct keyring *keyring, struct objection *objection)
{
	const char *signer = NULL;

	if (unpack(payload, envelope, type, objection)) {
		signer =
		    find_signer(json_get(envelope, "signatures"), type, buf_view(payload), keyring);
		if (signer == NULL)
			objection_set(objection, "gate.attest.signature",
			              "no trusted key signed this: the signer is unknown, or the "
			              "envelope was edited");
	}
	if (signer == NULL)
		payload->len = 0;
	return signer;
}
