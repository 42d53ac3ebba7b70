/* The options that tighten a verdict, for every command that gives one. */
#ifndef VERDICT_OPTIONS_H
#define VERDICT_OPTIONS_H

#include "verdict/verdict.h"

/* Rows of a table of options. After parsing, call verdict_set_up. */
/* clang-format off */
#define OPTIONS_VERDICT(verdict, level) \
	{"fail-on", SEVERITY_NAMES, "fail on this severity, and on higher and unknown ones", \
	 .text = &(level)}, \
	{"require-success", NULL, "fail where a command's exit code is not 0", \
	 .flag = &(verdict).criteria.require_success}, \
	{"expect-node", "NODE", "fail unless this node has a result (repeatable)", \
	 .list = &(verdict).expected_nodes}, \
	{"rules", "FILE", "fail a result that does not meet these rules (repeatable)", \
	 .list = &(verdict).rules.files}
#define OPTION_RULE_TIME(verdict) \
	{"time-limit", "SECONDS", "give up on a rule that takes this long on one result", \
	 .number = &(verdict).rules.seconds}
/* clang-format on */

/* Apply --fail-on, whose level is NULL where none was given, and --rules. A mistake is fatal. */
static inline void
verdict_set_up(struct verdict *verdict, const char *level)
{
	struct fault fault;

	if (level != NULL) {
		verdict->criteria.fail_on = severity_rank(span_of(level));
		if (verdict->criteria.fail_on == SEVERITY_UNLISTED)
			usage_error("--fail-on takes %s, not '%s'", SEVERITY_NAMES, level);
	}
	if (rules_load(&verdict->rules, &fault) < 0)
		fault_die(&fault);
}

#endif
