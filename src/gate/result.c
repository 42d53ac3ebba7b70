#include "gate/result.h"
#include "gate/kind.h"

static bool
has(const struct json *value, const char *key)
{
	return json_get(value, key) != NULL;
}

static bool
claims_to_be_result(const struct json *value)
{
	struct buf scratch = {0};
	bool claims = span_starts(json_text(json_get(value, "schema_version"), &scratch),
	                          "agent.gate.result");

	buf_free(&scratch);
	return claims;
}

bool
looks_like_record(const struct json *value)
{
	return !has(value, "policy_violations") &&
	       (has(value, "hash_chain") || gate_kind_of(value) != GATE_NONE);
}

bool
looks_like_result(const struct json *value)
{
	if (claims_to_be_result(value))
		return true;
	if (has(value, "execution") || has(value, "agent_tool"))
		return !looks_like_record(value);
	return has(value, "policy_violations") &&
	       (has(value, "schema_version") || has(value, "node"));
}
