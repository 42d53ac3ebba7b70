/* Which of the things that a report reads a value is. */
#ifndef REPORT_SORT_H
#define REPORT_SORT_H

#include "json/json.h"

enum sort {
	SORT_RESULT, /* or what looks like one, however malformed */
	SORT_POLICY_RESULT,
	SORT_VIOLATION,
	SORT_CHECK,
	SORT_RECORD, /* of GATE's, or sealed in a ledger */
	SORT_OTHER,
};

enum sort sort_of(const struct json *value);

#endif
