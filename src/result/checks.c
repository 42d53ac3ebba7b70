#include "result/checks.h"
#include "result/sh.h"

static const struct {
	const char *name, *command;
} checks[CHECKS] = {
    [CHECK_CONTRACTS] = {"contracts", "gate-validate"},
    [CHECK_LEDGER] = {"ledger", "gate-chain verify"},
    [CHECK_LINKS] = {"links", "gate-chain link"},
    [CHECK_EVENTS] = {"events", "gate-normalize"},
};

const char *
check_name(enum check check)
{
	return checks[check].name;
}

const char *
check_command(enum check check)
{
	return checks[check].command;
}

void
check_add_options(struct buf *sh, enum check check, struct check_options given)
{
	/* A run that was asked for by name must be there, whatever else may be empty. */
	bool allow_empty = given.allow_empty && (check != CHECK_LINKS || given.run == NULL);
	bool needs_ledger = !given.allow_empty;
	/* With no other anchor, anyone could have added the events past a checkpoint. */
	bool covered = given.checkpoint != NULL && given.heads.count == 0;
	const struct option common[] = {OPTION_ALLOW_EMPTY(allow_empty), OPTION_JOBS(given), {0}};
	const struct option *own[CHECKS] = {
	    [CHECK_CONTRACTS] =
	        (const struct option[]){OPTIONS_CONTRACTS(given), OPTION_RUN(given.run), {0}},
	    [CHECK_LEDGER] =
	        (const struct option[]){OPTIONS_LEDGER(given), OPTION_COVERED(covered), {0}},
	    [CHECK_LINKS] = (const struct option[]){OPTIONS_LINKS(given),
	                                            OPTION_RUN(given.run),
	                                            OPTION_REQUIRE_LEDGER(needs_ledger),
	                                            {0}},
	    [CHECK_EVENTS] =
	        (const struct option[]){OPTIONS_EVENTS(given), OPTION_RUN(given.run), {0}},
	};

	sh_options(sh, own[check]);
	sh_options(sh, common);
}
