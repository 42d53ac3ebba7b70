/* The options that tighten a verdict, for every command that gives one. */
#ifndef VERDICT_OPTIONS_H
#define VERDICT_OPTIONS_H

#include "verdict/verdict.h"

/* Rows of a table of options. After parsing, give level to verdict_fail_on. */
/* clang-format off */
#define OPTIONS_VERDICT(verdict, level) \
	{"fail-on", "LEVEL", "fail on this severity, and on higher and unknown ones", \
	 .text = &(level)}, \
	{"require-success", NULL, "fail where a command's exit code is not 0", \
	 .flag = &(verdict).criteria.require_success}, \
	{"expect-node", "NODE", "fail unless this node has a result (repeatable)", \
	 .list = &(verdict).expected_nodes}
/* clang-format on */

/* Apply --fail-on, refusing what is no level. NULL is none given. */
static inline void
verdict_fail_on(struct verdict *verdict, const char *level)
{
	if (level == NULL)
		return;
	verdict->criteria.fail_on = severity_rank(span_of(level));
	if (verdict->criteria.fail_on == SEVERITY_UNLISTED)
		usage_error("--fail-on takes %s, not '%s'", SEVERITY_NAMES, level);
}

#endif
