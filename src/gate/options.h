/*
 * The checkers' options that other commands take too and pass on, each declared once. A macro is
 * one row of a table of options, and its argument is where the value goes.
 */
#ifndef GATE_OPTIONS_H
#define GATE_OPTIONS_H

#include "base/options.h"
#include "gate/severity.h"

/* clang-format off */
#define OPTION_RUN(id) \
	{"run", "ID", "check the records of this run alone", .text = &(id)}

/* Signing, and checking signatures */
#define OPTION_KEY(file) \
	{"key", "PEM", "sign with this private key", .text = &(file)}
#define OPTION_KEY_ID(id) \
	{"key-id", "ID", "the key's id: verifiers look for ID.pem", .text = &(id)}
#define OPTION_KEYS(folder) \
	{"keys", "DIR", "trust the public keys in DIR, each named ID.pem", .text = &(folder)}

/* gate-validate */
#define OPTION_SCHEMA(file) \
	{"schema", "FILE", "check against this schema, not GATE's contracts", .text = &(file)}
#define OPTION_REF(mappings) \
	{"ref", "URI=PATH", "read a URI, or all under it, from PATH", .list = &(mappings)}
#define OPTION_NO_FORMAT(given) \
	{"no-format", NULL, "do not check formats, such as date-time", .flag = &(given)}

/* gate-chain verify */
#define OPTION_FROM(hashes) \
	{"from", "HASH", "a chain may continue this event (repeatable)", .list = &(hashes)}
#define OPTION_HEAD(hashes) \
	{"head", "HASH", "the chains end on exactly these (repeatable)", .list = &(hashes)}
#define OPTION_HASHES_ONLY(given) \
	{"hashes-only", NULL, "check hashes and links, and no signature", .flag = &(given)}
#define OPTION_CHECKPOINT(file) \
	{"checkpoint", "FILE", "the ledger starts with the events of this checkpoint", \
	 .text = &(file)}
#define OPTION_CHECKPOINT_KEY(file) \
	{"checkpoint-key", "PEM", "the public key that signed the checkpoint", .text = &(file)}
#define OPTION_ORIGIN(name) \
	{"origin", "NAME", "accept only a checkpoint of this origin", .text = &(name)}
#define OPTION_COVERED(given) \
	{"covered", NULL, "fail on any event past the checkpoint", .flag = &(given)}

/* gate-chain link */
#define OPTION_WITHOUT(kinds) \
	{"without", "trace|response|request", "no such records are kept (repeatable)", \
	 .list = &(kinds)}
#define OPTION_BUNDLE(hashes) \
	{"bundle", "HASH", "allow only these policy bundles (repeatable)", .list = &(hashes)}
#define OPTION_REDACTED(given) \
	{"redacted", NULL, "count a payload that does not match as unproven", .flag = &(given)}
#define OPTION_REQUIRE_LEDGER(given) \
	{"require-ledger", NULL, "take input with no ledger event as missing evidence", .flag = &(given)}

/* gate-normalize */
#define OPTION_DENIED(level) \
	{"denied", SEVERITY_NAMES, "the severity of refusals that state none", .text = &(level)}
#define OPTION_STRICT(given) \
	{"strict", NULL, "make a record of no known kind a violation", .flag = &(given)}
#define OPTION_SENSOR(files) \
	{"sensor", "FILE", "read events from FILE too, which may be empty", .list = &(files)}
#define OPTION_SOURCE(files) \
	{"source", "FILE", "know the source that this YAML describes (repeatable)", .list = &(files)}
#define OPTION_SKIP_TEXT(given) \
	{"skip-text", NULL, "pass over lines of plain text that hold no brace", .flag = &(given)}
/* clang-format on */

#define KEYS_OR_HASHES_ONLY "--keys checks signatures and --hashes-only does not: give one of them"

/* Refuse a --denied that is no level. NULL is none given. */
static inline void
check_denied(const char *level)
{
	if (level != NULL && severity_rank(span_of(level)) == SEVERITY_UNLISTED)
		usage_error("--denied takes " SEVERITY_NAMES ", not '%s'", level);
}

#endif
