/* DSSE envelopes: only the frozen payload opens. The input is also read as a statement. */
#include "attest/envelope.h"
#include "attest/statement.h"
#include "fuzz.h"

static struct keyring keyring;
static struct buf frozen;

static bool
opens(struct buf *payload, struct span text)
{
	struct json_parser parser = {0};
	struct objection objection = {0};
	struct fault fault = {0};
	const struct json *envelope = json_parse(&parser, text, &fault);
	bool opened =
	    envelope_open(payload, envelope, STATEMENT_PAYLOAD_TYPE, &keyring, &objection) != NULL;

	REQUIRE(opened || (payload->len == 0 && objection.policy != NULL));
	json_parser_free(&parser);
	buf_free(&objection.message);
	return opened;
}

static void
load_frozen(void)
{
	struct fault fault = {0};
	struct buf text = {0};

	keyring_load_or_die(&keyring, fuzz_frozen("attestation-keys"));
	REQUIRE(input_slurp(&text, fuzz_frozen("attestation.json"), 10000, &fault) == 0);
	REQUIRE(opens(&frozen, buf_view(&text)));
	buf_free(&text);
}

static void
check_statement(struct span text)
{
	char name[] = "app", *file = name;
	struct digest digest;
	const struct subjects subjects = {{&file, 1}, &digest};
	struct objection objection = {0};

	REQUIRE(digest_parse(&digest, SPAN("sha256:a99bfb6fcb5c1d11e839cf728730924b"
	                                   "e5e6755121a66270aa7701e0dd9ffbf2")));
	REQUIRE(statement_holds(text, &subjects, &objection) == (objection.policy == NULL));
	buf_free(&objection.message);
}

void
fuzz(struct span input)
{
	struct buf payload = {0};

	if (keyring.count == 0)
		load_frozen();
	if (opens(&payload, input))
		REQUIRE(span_equal(buf_view(&payload), buf_view(&frozen)));
	check_statement(input);
	buf_free(&payload);
}
