/* What is taken for a gate result, so that a damaged one is judged and never passed over. */
#ifndef GATE_RESULT_H
#define GATE_RESULT_H

#include "json/json.h"

/* Whether a value names any version of a result, or has members that only a result has. */
bool looks_like_result(const struct json *value);

/* Whether it is a GATE record or a ledger's event, and holds no violations. */
bool looks_like_record(const struct json *value);

#endif
