#include "report/sort.h"
#include "gate/result.h"

static bool
has(const struct json *value, const char *key, enum json_type type)
{
	return json_type(json_get(value, key)) == type;
}

/* An event may have a severity too, but it has more, and is not yet known to be a violation. */
static bool
is_violation(const struct json *value)
{
	json_each (member, value) {
		struct span key = json_key(member);

		if (!span_is(key, "policy") && !span_is(key, "policy_id") &&
		    !span_is(key, "severity") && !span_is(key, "message") &&
		    !span_is(key, "source"))
			return false;
	}
	return has(value, "severity", JSON_STRING);
}

static bool
is_policy_result(const struct json *value)
{
	json_each (violation, json_get(value, "policy_violations"))
		if (!has(violation, "severity", JSON_STRING))
			return false;
	return has(value, "policy_violations", JSON_ARRAY);
}

enum sort
sort_of(const struct json *value)
{
	if (looks_like_result(value))
		return SORT_RESULT;
	if (looks_like_record(value))
		return SORT_RECORD;
	if (is_policy_result(value))
		return SORT_POLICY_RESULT;
	if (has(value, "check_id", JSON_STRING) && has(value, "status", JSON_STRING))
		return SORT_CHECK;
	return is_violation(value) ? SORT_VIOLATION : SORT_OTHER;
}
