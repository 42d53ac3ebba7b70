/* What the subcommands that read a ledger share. */
#include "cmd/gate-chain.h"

void
require_events(const struct ledger_check *check, const struct ledger_summary *summary)
{
	if (summary->events == 0 && summary->faults == 0 && !check->allow_empty)
		die("the input holds no sealed event; give --allow-empty if that is expected");
}

struct ledger_summary
ledger_check_run(struct ledger_check *check)
{
	check->stream.shape = STREAM_RECORDS;
	check->stream.stages[0] = ledger_check_stage(check);
	stream_run_or_die(&check->stream);

	struct ledger_summary summary = ledger_check_end(check);
	require_events(check, &summary);
	return summary;
}

void
say_finding(void *context, const struct finding *finding)
{
	struct fault fault = {.file = finding->file, .line = finding->line};

	(void)context;
	fault_set(&fault, "%.*s", (int)finding->message.len, finding->message.at);
	fault_say(&fault);
}

void
add_hash_lines(struct buf *out, struct hashes hashes)
{
	for (size_t i = 0; i < hashes.count; i++) {
		digest_write(out, &hashes.at[i]);
		buf_char(out, '\n');
	}
}
