/* gate-sign attest: judge results, and sign the verdict over the artifacts that it is about. */
#include <stdlib.h>

#include "attest/envelope.h"
#include "attest/statement.h"
#include "base/output.h"
#include "cmd/gate-sign.h"
#include "verdict/options.h"

static void
print_envelope(struct span statement, const struct key *key)
{
	struct buf envelope = {0};
	struct fault fault = {0};

	if (envelope_sign(&envelope, STATEMENT_PAYLOAD_TYPE, statement, key, &fault) < 0)
		fault_die(&fault);
	output(buf_view(&envelope));
	buf_free(&envelope);
}

int
attest_main(int argc, char **argv)
{
	struct verdict verdict = {0};
	struct subjects subjects = {0};
	struct stream stream = {0};
	const char *key_file = NULL, *level = NULL;
	bool even_failed = false;
	const struct option criteria[] = {OPTIONS_VERDICT(verdict, level), {0}};
	const struct option options[] = {
	    {"key", "PEM", "sign with this private key", .text = &key_file},
	    OPTION_SUBJECT(subjects),
	    {"even-failed", NULL, "sign a FAIL too; the status is still 1", .flag = &even_failed},
	    OPTIONS_VERDICT(verdict, level),
	    OPTION_RULE_TIME(verdict),
	    OPTION_JOBS(stream),
	    {0},
	};
	const struct command command = {
	    "gate-sign attest", "[RESULT...]",
	    "Judge gate results, and sign the verdict as an attestation about an artifact.",
	    .options = options};
	struct buf statement = {0};
	struct fault fault;

	stream.files = options_parse(&command, argc, argv);
	verdict_set_up(&verdict, level);
	if (key_file == NULL)
		usage_error("--key is needed: the private key to sign with");
	struct key *key = key_load_private(key_file, &fault);

	if (key == NULL)
		fault_die(&fault);
	subjects_hash_or_die(&subjects, stream.files);
	statement_make(&statement, &subjects, criteria, &verdict, stream);
	if (verdict_passes(&verdict) || even_failed)
		print_envelope(buf_view(&statement), key);
	if (!verdict_passes(&verdict)) {
		say("the verdict is FAIL: %s", buf_terminate(&verdict.reason));
		say(even_failed
		        ? "signed as FAILED, which verifiers other than gate-sign may accept"
		        : "nothing was signed; --even-failed signs a FAIL");
	}
	key_free(key);
	free(subjects.digests);
	buf_free(&statement);
	verdict_free(&verdict);
	return output_close(verdict_passes(&verdict) ? EXIT_HOLDS : EXIT_BROKEN);
}
