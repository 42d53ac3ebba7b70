/* gate-sign check: whether a trusted key attests that an artifact passed. */
#include <stdlib.h>

#include "attest/envelope.h"
#include "attest/statement.h"
#include "base/output.h"
#include "cmd/gate-sign.h"
#include "stream/finding.h"
#include "json/parse.h"

struct check {
	struct keyring keyring;
	struct subjects subjects;
	struct findings findings;
	bool print;
};

static const struct json *
read_envelope(struct json_parser *parser, const char *file)
{
	struct buf text = {0};
	struct fault fault = {.file = file};

	if (input_slurp(&text, file, JSON_MAX_BYTES, &fault) < 0)
		fault_die(&fault);
	const struct json *envelope = json_parse(parser, buf_view(&text), &fault);

	buf_free(&text);
	if (envelope == NULL) {
		fault.file = file;
		fault_die(&fault);
	}
	return envelope;
}

static bool
file_holds(struct check *check, const char *file)
{
	struct json_parser parser = {0};
	struct objection objection = {0};
	struct buf statement = {0};
	const char *signer = envelope_open(&statement, read_envelope(&parser, file),
	                                   STATEMENT_PAYLOAD_TYPE, &check->keyring, &objection);
	bool holds =
	    signer != NULL && statement_holds(buf_view(&statement), &check->subjects, &objection);

	if (holds) {
		if (check->print)
			output(buf_view(&statement));
		for (size_t i = 0; i < check->subjects.files.count; i++)
			say("%s: PASSED, signed by %s", check->subjects.files.at[i], signer);
	} else {
		struct finding finding =
		    finding_broken(objection.policy, buf_view(&objection.message), file, 0);

		findings_add(&check->findings, &finding);
		say("%s: the attestation does not hold", file);
	}
	json_parser_free(&parser);
	buf_free(&objection.message);
	buf_free(&statement);
	return holds;
}

int
check_main(int argc, char **argv)
{
	struct check check = {0};
	const char *folder = NULL;
	const struct option options[] = {
	    {"keys", "DIR", "trust the public keys in this folder", .text = &folder},
	    OPTION_SUBJECT(check.subjects),
	    {"print", NULL, "write the verified statement, where it holds", .flag = &check.print},
	    OPTION_COLLECT(check.findings),
	    {0},
	};
	const struct command command = {"gate-sign check", "[ENVELOPE]",
	                                "Check that a trusted key attests that an artifact passed.",
	                                .options = options};
	struct arguments files = options_parse(&command, argc, argv);

	if (files.count > 1)
		usage_error("name one envelope, not %zu", files.count);
	if (folder == NULL)
		usage_error("--keys is needed: the folder of public keys to trust");
	if (check.print && check.findings.collect)
		usage_error("--print and --collect both write a document: choose one");
	keyring_load_or_die(&check.keyring, folder);
	subjects_hash_or_die(&check.subjects, files);
	bool holds = file_holds(&check, files.count > 0 ? files.at[0] : "-");

	findings_finish(&check.findings);
	keyring_free(&check.keyring);
	free(check.subjects.digests);
	return output_close(holds ? EXIT_HOLDS : EXIT_BROKEN);
}
