/* The checks of GATE evidence, and the options of a command that runs them all. */
#ifndef RESULT_CHECKS_H
#define RESULT_CHECKS_H

#include "gate/options.h"
#include "stream/finding.h"

/* In the order in which they run. Those before CHECK_EVENTS say whether the evidence holds. */
enum check { CHECK_CONTRACTS, CHECK_LEDGER, CHECK_LINKS, CHECK_SIGNATURES, CHECK_EVENTS, CHECKS };

struct check_options {
	const char *run, *keys, *schema, *denied;
	const char *checkpoint, *checkpoint_key, *origin;
	struct arguments refs, from, heads, without, bundles, sources;
	bool no_format, hashes_only, redacted, strict, skip_text, allow_empty;
	long jobs;
};

#define OPTIONS_CONTRACTS(given) \
	OPTION_SCHEMA((given).schema), OPTION_REF((given).refs), OPTION_NO_FORMAT((given).no_format)
#define OPTIONS_LEDGER(given) \
	OPTION_KEYS((given).keys), OPTION_HEAD((given).heads), \
	    OPTION_HASHES_ONLY((given).hashes_only), OPTION_FROM((given).from), \
	    OPTION_CHECKPOINT((given).checkpoint), OPTION_CHECKPOINT_KEY((given).checkpoint_key), \
	    OPTION_ORIGIN((given).origin)
#define OPTIONS_LINKS(given) \
	OPTION_WITHOUT((given).without), OPTION_BUNDLE((given).bundles), \
	    OPTION_REDACTED((given).redacted)
#define OPTIONS_EVENTS(given) OPTION_DENIED((given).denied), OPTION_STRICT((given).strict)

/* For other programs' logs, which GATE evidence is not. */
#define OPTIONS_LOGS(given) OPTION_SOURCE((given).sources), OPTION_SKIP_TEXT((given).skip_text)

#define OPTIONS_CHECKS(given) \
	OPTIONS_LEDGER(given), OPTION_RUN((given).run), OPTIONS_LINKS(given), \
	    OPTIONS_EVENTS(given), OPTIONS_CONTRACTS(given), \
	    OPTION_ALLOW_EMPTY((given).allow_empty), OPTION_JOBS(given)

/* A word that serves as the name of a variable or a file. */
const char *check_name(enum check check);

/* The filter that makes the check, with its subcommand. */
const char *check_command(enum check check);

/* Whether the given options call for the check. */
bool check_is_due(enum check check, const struct check_options *given);

/* With no other anchor, anyone could have added the events past a checkpoint. */
static inline bool
checkpoint_must_cover(const struct check_options *given)
{
	return given->checkpoint != NULL && given->heads.count == 0 && given->keys == NULL;
}

/* Add, as words of sh, those of the given options that concern the check. */
void check_add_options(struct buf *sh, enum check check, struct check_options given);

#endif
