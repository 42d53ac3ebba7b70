/* gate-chain append: seal standard input onto a ledger file, durably, among other writers. */
#include <inttypes.h>
#include <signal.h>

#include "cmd/gate-chain.h"
#include "ledger/append.h"

/* Whether all went in. What came before a malformed record does. */
static bool
append_all(struct appender *appender, const struct stream *stream)
{
	struct fault fault;
	bool whole = appender_open(appender, &fault) == 0 && stream_run(stream, &fault) == 0;

	if (!whole)
		fault_say(&fault);
	if (appender_commit(appender, &fault) == 0)
		return whole;
	fault_say(&fault);
	return false;
}

static void
say_count(const struct appender *appender)
{
	say("%s: %" PRIu64 " record%s appended", appender->writer.file.name, appender->appended,
	    appender->appended == 1 ? " was" : "s were");
	if (appender->doubtful > 0)
		say("%s: it may also hold some of the next %" PRIu64 "; look before you retry them",
		    appender->writer.file.name, appender->doubtful);
}

int
append_main(int argc, char **argv)
{
	const char *after = NULL;
	struct signer signer = {0};
	struct sealer sealer = {0};
	struct appender appender = {.sealer = &sealer};
	struct stream stream = {.shape = STREAM_RECORDS, .stages = {appender_stage(&appender)}};
	const struct option options[] = {
	    {"after", "FILE", "let a new LEDGER continue the rotated FILE", .text = &after},
	    OPTIONS_SEALING(sealer, signer, stream),
	    {0},
	};
	const struct command command = {
	    .name = "gate-chain append",
	    .operands = "LEDGER",
	    .summary = "Seal standard input onto a ledger file, durably, among other writers.",
	    .options = options,
	};
	struct arguments ledger = options_parse(&command, argc, argv);

	if (ledger.count != 1 || strcmp(ledger.at[0], "-") == 0)
		usage_error("name one ledger file; the records come on standard input");
	signer_load_or_die(&signer, stream.files);
	sealer.signing = (struct signing){.signer = &signer, .threads = stream_threads(&stream)};
	appender.writer = writer_of(ledger.at[0], after);
	(void)signal(SIGXFSZ, SIG_IGN); /* so that the write fails, and is undone */

	bool whole = append_all(&appender, &stream);
	if (!whole)
		say_count(&appender);
	appender_free(&appender);
	sealer_free(&sealer);
	signer_free(&signer);
	return whole ? EXIT_HOLDS : EXIT_TROUBLE;
}
