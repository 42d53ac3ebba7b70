#include "result/checks.h"
#include "result/sh.h"

static const struct {
	const char *name, *command;
} checks[CHECKS] = {
    [CHECK_CONTRACTS] = {"contracts", "gate-validate"},
    [CHECK_LEDGER] = {"ledger", "gate-chain verify"},
    [CHECK_LINKS] = {"links", "gate-chain link"},
    [CHECK_SIGNATURES] = {"signatures", "gate-sign verify"},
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

bool
check_is_due(enum check check, const struct check_options *given)
{
	return check != CHECK_SIGNATURES || given->keys != NULL;
}

static bool
may_be_empty(enum check check, const struct check_options *given)
{
	/* Many an honest run has no approval and no message. */
	if (check == CHECK_SIGNATURES)
		return true;
	/* A run that was asked for by name must be there, whatever else may be empty. */
	return given->allow_empty && (check != CHECK_LINKS || given->run == NULL);
}

void
check_add_options(struct buf *sh, enum check check, struct check_options given)
{
	bool allow_empty = may_be_empty(check, &given);
	bool needs_ledger = !given.allow_empty;
	bool covered = checkpoint_must_cover(&given);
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
	    [CHECK_SIGNATURES] =
	        (const struct option[]){OPTION_KEYS(given.keys), OPTION_RUN(given.run), {0}},
	    [CHECK_EVENTS] =
	        (const struct option[]){
	            OPTIONS_EVENTS(given), OPTIONS_LOGS(given), OPTION_RUN(given.run), {0}},
	};

	if (!check_is_due(check, &given))
		return;
	sh_options(sh, own[check]);
	sh_options(sh, common);
}
