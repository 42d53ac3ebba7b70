#include <sys/stat.h>
#include <unistd.h>

#include "base/memory.h"
#include "base/text.h"
#include "sign/base64.h"
#include "sign/signature.h"
#include "json/write.h"

enum { QUOTED_BYTES = 80 };

const char signature_mismatch[] = "gate.sign.mismatch";
const char signature_wrong_algorithm[] = "gate.sign.algorithm";

static bool
is_standard_input(const char *file)
{
	struct stat named, input;

	return strcmp(file, "-") == 0 ||
	       (stat(file, &named) == 0 && fstat(STDIN_FILENO, &input) == 0 &&
	        named.st_dev == input.st_dev && named.st_ino == input.st_ino);
}

static bool
reads_standard_input(struct arguments files)
{
	for (size_t i = 0; i < files.count; i++)
		if (is_standard_input(files.at[i]))
			return true;
	return files.count == 0;
}

void
signer_load_or_die(struct signer *signer, struct arguments records)
{
	struct fault fault;

	if (signer->file == NULL && signer->id == NULL)
		return;
	if (signer->file == NULL)
		usage_error("--key-id needs --key");
	if (signer->id == NULL)
		usage_error("--key needs --key-id: the name of its public key's file, less .pem");
	if (!key_id_is_usable(span_of(signer->id)))
		usage_error(
		    "--key-id takes the name of a file, with no slash or leading dot, not '%s'",
		    signer->id);
	if (is_standard_input(signer->file) && reads_standard_input(records))
		usage_error("standard input cannot give both the key and the records");
	signer->key = key_load_private(signer->file, &fault);
	if (signer->key == NULL)
		fault_die(&fault);
}

void
signer_free(struct signer *signer)
{
	key_free(signer->key);
	signer->key = NULL;
}

void
sign_tools_free(void *tools)
{
	struct sign_tools *own = tools;

	key_contexts_free(&own->contexts);
	buf_free(&own->bytes);
	buf_free(&own->signature);
	buf_free(&own->text);
}

int
signature_write(struct buf *out, const struct signer *signer, struct sign_tools *tools,
                struct fault *fault)
{
	tools->signature.len = 0;
	if (key_sign(&tools->signature, signer->key, &tools->contexts, buf_view(&tools->bytes),
	             fault) < 0)
		return -1;
	buf_char(out, '"');
	base64_write(out, buf_view(&tools->signature), BASE64_URL | BASE64_UNPADDED);
	buf_char(out, '"');
	return 0;
}

/* Add a cause that has a value of the record between its two halves. */
static void
quote(struct buf *why, const char *before, const struct json *value, const char *after)
{
	buf_string(why, before);
	text_excerpt(why, json_spelling(value), QUOTED_BYTES);
	buf_string(why, after);
}

static const struct key *
find_key(const struct signature_check *check, const struct json *id)
{
	if (signature_is_blank(id)) {
		buf_printf(check->why, "unknown key: the %s's signature names no key", check->what);
		return NULL;
	}
	const struct key *key = keyring_find(check->keys, json_text(id, &check->tools->text));
	if (key == NULL)
		quote(check->why, "unknown key: --keys has no key with the id ", id, "");
	return key;
}

const char *
signature_check(const struct signature_check *check, struct stated_signature stated)
{
	struct sign_tools *tools = check->tools;

	if (signature_is_blank(stated.signature)) {
		buf_printf(check->why, "unsigned %s: its signature is %s", check->what,
		           stated.signature != NULL ? "empty" : "absent");
		return "gate.sign.unsigned";
	}
	const struct key *key = find_key(check, stated.key_id);
	if (key == NULL)
		return "gate.sign.unknown-key";

	const char *algorithm = algorithm_name(key_algorithm(key));
	if (json_type(stated.algorithm) > JSON_NULL && !json_is(stated.algorithm, algorithm)) {
		quote(check->why, "wrong algorithm: the signature states ", stated.algorithm, "");
		quote(check->why, ", but key ", stated.key_id, " is for ");
		buf_string(check->why, algorithm);
		return signature_wrong_algorithm;
	}
	tools->signature.len = 0;
	if (json_type(stated.signature) != JSON_STRING ||
	    !base64_read_any(&tools->signature, json_text(stated.signature, &tools->text))) {
		buf_printf(check->why, "damaged signature: the %s's is not base64url", check->what);
		return "gate.sign.damaged";
	}
	if (key_verify(key, &tools->contexts, buf_view(&tools->bytes), buf_view(&tools->signature)))
		return NULL;
	quote(check->why, "bad signature: key ", stated.key_id, " did not sign this ");
	buf_string(check->why, check->what);
	return signature_mismatch;
}

/* What is around an event's hash when it is signed. We write the first, as gate-python does. */
static const struct spelling {
	const char *before, *after;
} spellings[] = {{"{\"event_hash\":\"", "\"}"}, {"", ""}, {"\"", "\""}};

static void
spell_event(struct buf *bytes, const struct digest *hash, size_t spelling)
{
	bytes->len = 0;
	buf_string(bytes, spellings[spelling].before);
	digest_write(bytes, hash);
	buf_string(bytes, spellings[spelling].after);
}

void
event_spell(struct sign_tools *tools, const struct digest *hash)
{
	spell_event(&tools->bytes, hash, 0);
}

int
event_signatures_write(struct buf *out, const struct signer *signer, struct sign_tools *tools,
                       const struct digest *hash, struct fault *fault)
{
	buf_string(out, "{\"signing_key_id\":");
	if (signer == NULL || signer->key == NULL) {
		buf_string(out, "\"\",\"algorithm\":\"ES256\",\"signature\":\"\"}");
		return 0;
	}
	json_write_string(out, span_of(signer->id));
	buf_string(out, ",\"algorithm\":\"");
	buf_string(out, algorithm_name(key_algorithm(signer->key)));
	buf_string(out, "\",\"signature\":");
	event_spell(tools, hash);
	int status = signature_write(out, signer, tools, fault);
	buf_char(out, '}');
	return status;
}

const char *
event_signatures_check(const struct signature_check *check, const struct json *signatures,
                       const struct digest *hash)
{
	struct stated_signature stated = {json_get(signatures, "signing_key_id"),
	                                  json_get(signatures, "algorithm"),
	                                  json_get(signatures, "signature")};
	struct sign_tools *tools = check->tools;
	size_t said = check->why->len;

	for (size_t tried = 0; tried < COUNT_OF(spellings); tried++) {
		check->why->len = said;
		spell_event(&tools->bytes, hash, tools->spelling);
		const char *policy = signature_check(check, stated);

		if (policy != signature_mismatch)
			return policy;
		tools->spelling = (tools->spelling + 1) % COUNT_OF(spellings);
	}
	return signature_mismatch;
}
