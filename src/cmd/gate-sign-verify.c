/* gate-sign verify: check the signatures of ledger events, approvals and agent messages. */
#include <inttypes.h>

#include "base/output.h"
#include "base/text.h"
#include "cmd/gate-sign.h"
#include "ledger/signatures.h"

static void
say_what_holds(const uint64_t *counts)
{
	static const char *const nouns[] = {"event", "approval", "agent message"};
	struct buf list = {0};

	for (size_t i = 0; i < SIGNATURES_NOT_DUE; i++)
		if (counts[i] > 0)
			buf_printf(&list, "%s%" PRIu64 " %s%s", list.len > 0 ? ", " : "", counts[i],
			           nouns[i], plural(counts[i]));
	if (list.len > 0)
		say("%s: every signature holds", buf_terminate(&list));
	if (counts[SIGNATURES_OF_EVENTS] > 0)
		say("not proven: a missing or moved event shows only to gate-chain verify");
	buf_free(&list);
}

static void
say_summary(const struct signature_checker *checker, uint64_t checked)
{
	uint64_t others = checker->counts[SIGNATURES_NOT_DUE];

	if (checker->faults > 0) {
		say("%" PRIu64 " of %" PRIu64 " signature%s failed", checker->faults, checked,
		    plural(checked));
		return;
	}
	say_what_holds(checker->counts);
	if (others > 0 && !checker->skip_events)
		say("not proven: %" PRIu64 " other record%s, with no signature to check", others,
		    plural(others));
}

int
verify_main(int argc, char **argv)
{
	struct keyring keys = {0};
	struct findings findings = {0};
	struct signature_checker checker = {.keys = &keys, .findings = &findings};
	struct stream stream = {.shape = STREAM_RECORDS};
	const char *folder = NULL;
	bool allow_empty = false;
	const struct option options[] = {
	    OPTION_KEYS(folder),
	    OPTION_RUN(checker.run),
	    {"skip-events", NULL, "leave the signatures of events to gate-chain verify",
	     .flag = &checker.skip_events},
	    OPTION_COLLECT(findings),
	    OPTION_ALLOW_EMPTY(allow_empty),
	    OPTION_JOBS(stream),
	    {0},
	};
	const struct command command = {
	    .name = "gate-sign verify",
	    .operands = "--keys DIR [FILE...]",
	    .summary = "Check the signatures of ledger events, approvals and agent messages.",
	    .options = options,
	};

	stream.files = options_parse(&command, argc, argv);
	if (folder == NULL)
		usage_error("give --keys, the folder of public keys that you trust");
	keyring_load_or_die(&keys, folder);
	stream.stages[0] = signature_checker_stage(&checker);
	stream_run_or_die(&stream);
	keyring_free(&keys);

	uint64_t checked = 0;
	for (size_t i = 0; i < SIGNATURES_NOT_DUE; i++)
		checked += checker.counts[i];
	if (checked == 0 && !allow_empty)
		die("the input holds no %sapproval or agent message%s%s; give --allow-empty if "
		    "that "
		    "is expected",
		    checker.skip_events ? "" : "sealed event, ",
		    checker.run != NULL ? " of run " : "", checker.run != NULL ? checker.run : "");
	findings_finish(&findings);
	int status = output_close(checker.faults > 0 ? EXIT_BROKEN : EXIT_HOLDS);

	say_summary(&checker, checked);
	return status;
}
