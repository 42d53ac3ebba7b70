#include "controls/glean.h"
#include "base/memory.h"
#include "controls/note.h"
#include "ledger/event.h"

static bool
has_text(const struct json *value)
{
	return json_type(value) == JSON_STRING && !json_is(value, "");
}

static bool
is_hash(const struct json *value)
{
	return digest_from_json(&(struct digest){{0}}, value);
}

static unsigned
category_traits(const struct json *category)
{
	if (json_is(category, "read_only"))
		return 0;
	if (json_is(category, "irreversible_write") || json_is(category, "financial") ||
	    json_is(category, "infrastructure"))
		return IS_SIDE_EFFECT | IS_HIGH_IMPACT;
	return IS_SIDE_EFFECT;
}

static struct tag
call_tag(const struct reading *request)
{
	return TAG(request, json_get(request->value, "run_id"),
	           json_get_in(request->value, "hashes", "request_hash"),
	           json_get_in(request->value, "tool", "name"));
}

static void
read_budgets(struct reading *reading, unsigned traits)
{
	static const char *const names[] = {"tokens_remaining", "tool_calls_remaining",
	                                    "cost_usd_remaining"};
	uint32_t kept = 0, empty = 0;

	for (size_t i = 0; i < COUNT_OF(names); i++) {
		const struct json *left =
		    json_get(json_get_in(reading->value, "context", "budgets"), names[i]);

		if (json_type(left) != JSON_NUMBER)
			continue;
		double amount = json_double(left);
		kept |= amount < 0 || amount > 0 ? 1U << i : 0;
		empty |= amount <= 0 ? 1U << i : 0;
	}
	if ((kept | empty) == 0)
		return;
	struct tag run = TAG(reading, json_get(reading->value, "run_id"));
	if (kept != 0)
		mention(reading, TOPIC_BUDGETED, 0, (struct mention){.tags = {run}, .items = kept});
	if (empty != 0)
		mention(reading, TOPIC_EXHAUSTED, traits,
		        (struct mention){.tags = {call_tag(reading), run}, .items = empty});
}

static void
read_request(struct reading *reading)
{
	unsigned traits = category_traits(json_get_in(reading->value, "tool", "category"));

	count(reading, N_REQUESTS);
	lapse_if(reading,
	         json_type(json_get(json_get_in(reading->value, "agent", "identity"),
	                            "attested")) != JSON_TRUE,
	         LAPSE_UNATTESTED);
	lapse_if(reading, !is_hash(json_get_in(reading->value, "bundles", "tool_schema_hash")),
	         LAPSE_NO_SCHEMA);
	read_budgets(reading, traits);
	if ((traits & IS_HIGH_IMPACT) && is_due(reading, ON_SIGNED_CALLS))
		mention(reading, TOPIC_HIGH_IMPACT, traits,
		        (struct mention){.tags = {call_tag(reading)}});
}

static unsigned
decision_traits(const struct reading *reading)
{
	const struct json *type = json_get_in(reading->value, "action", "type");
	unsigned traits = category_traits(json_get_in(reading->value, "action", "tool_category"));

	if (json_is(type, "memory.read"))
		traits = IS_READ;
	else if (json_is(type, "memory.write"))
		traits = IS_WRITE | IS_SIDE_EFFECT;
	if (json_is(json_get_in(reading->value, "result", "decision"), "allow"))
		traits |= IS_ALLOWED;
	json_each (reason, json_get_in(reading->value, "result", "reason_codes"))
		traits |= json_is(reason, "BUDGET_EXCEEDED")  ? IS_OVER_BUDGET
		          : json_is(reason, "SCHEMA_INVALID") ? IS_INVALID
		                                              : 0U;
	return traits;
}

static void
read_decision(struct reading *reading)
{
	const struct json *run = json_get(reading->value, "run_id");
	const struct json *hash = json_get_in(reading->value, "inputs", "request_hash");
	unsigned traits = decision_traits(reading);
	bool allowed = traits & IS_ALLOWED;

	count(reading, N_DECISIONS);
	lapse_if(reading, !is_hash(json_get_in(reading->value, "bundles", "policy_bundle_hash")),
	         LAPSE_NO_BUNDLE);
	lapse_if(reading,
	         allowed &&
	             json_type(json_get_in(reading->value, "subject", "attested")) != JSON_TRUE,
	         LAPSE_UNATTESTED);
	lapse_if(reading, allowed && (traits & IS_INVALID), LAPSE_INVALID_ALLOWED);
	mention(reading, TOPIC_DECISION, traits,
	        (struct mention){.tags = {TAG(reading, json_get(reading->value, "decision_id")),
	                                  TAG(reading, run),
	                                  TAG(reading, run, hash,
	                                      json_get_in(reading->value, "action", "tool_name"))},
	                         .time = time_of(reading, json_get(reading->value, "time"))});
	if (traits & IS_READ)
		mention(reading, TOPIC_PERMIT, traits,
		        (struct mention){
		            .tags = {TAG(reading, json_get(reading->value, "tenant_id"), hash)}});
}

static void
read_response(struct reading *reading)
{
	if (is_due(reading, ON_BREAKERS) &&
	    json_is(json_get_in(reading->value, "tool", "status"), "success"))
		mention(
		    reading, TOPIC_SUCCESS, 0,
		    (struct mention){
		        .tags = {TAG(reading, json_get_in(reading->value, "policy", "decision_id")),
		                 TAG(reading, json_get(reading->value, "run_id"))},
		        .time = time_of(reading, json_get(reading->value, "time"))});
}

static void
mention_breaker(struct reading *reading, const struct json *time)
{
	mention(reading, TOPIC_BREAKER, 0,
	        (struct mention){.tags[1] = TAG(reading, json_get(reading->value, "run_id")),
	                         .time = time_of(reading, time)});
}

static void
read_event(struct reading *reading)
{
	const struct json *type = json_get_in(reading->value, "governed_action", "action_type");

	reading->found.is_read_event = json_is(type, "memory.read");
	reading->found.is_memory_event =
	    reading->found.is_read_event || json_is(type, "memory.write");
	if (json_is(type, "breaker.trigger"))
		mention_breaker(reading, json_get(reading->value, "time"));
	if (is_due(reading, ON_SIGNED_CALLS) && (!has_text(type) || json_is(type, "tool.invoke")) &&
	    !has_text(json_get_in(reading->value, "signatures", "signature")))
		mention(
		    reading, TOPIC_UNSIGNED, 0,
		    (struct mention){.tags = {TAG(reading, json_get_in(reading->value, "references",
		                                                       "policy_decision_id"))}});
}

static void
read_trace(struct reading *reading)
{
	count(reading, N_TRACES);
	json_each (step, json_get(reading->value, "steps"))
		if (json_is(json_get(step, "step_type"), "breaker_trigger"))
			mention_breaker(reading, json_get(step, "timestamp"));
}

/* With keys, the signature checker reports what is unsigned. */
static void
read_signed(struct reading *reading, enum count which, const struct json *signature,
            enum lapse lapse)
{
	count(reading, which);
	lapse_if(reading, !reading->options->has_keys && !has_text(signature), lapse);
}

static struct mention
exchange_of(const struct reading *reading)
{
	const struct json *tenant = json_get(reading->value, "tenant_id");

	return (struct mention){
	    .tags = {TAG(reading, tenant, json_get(reading->value, "request_hash")),
	             TAG(reading, json_get(reading->value, "request_id")), TAG(reading, tenant)}};
}

static struct tag
tag_in_query(const struct reading *reading, const struct json *id)
{
	return TAG(reading, json_get(reading->value, "tenant_id"),
	           json_get(reading->value, "request_hash"), id);
}

static void
read_memory_response(struct reading *reading)
{
	const struct json *items = json_get(reading->value, "items"),
	                  *status = json_get(reading->value, "status");
	const struct json *cited = json_get(reading->value, "quality_decision_id");
	struct mention answer = exchange_of(reading);
	bool served = json_is(status, "ok") || json_is(status, "downgraded");

	answer.items = (uint32_t)json_count(items);
	mention(reading, TOPIC_ANSWER,
	        (served || answer.items > 0 ? IS_ALLOWED : 0U) | (items != NULL ? IS_LISTED : 0U),
	        answer);
	mention(reading, TOPIC_CITED, has_text(cited) ? IS_NAMED : 0,
	        (struct mention){.tags = {tag_in_query(reading, cited)}});
	json_each (item, items) {
		const struct json *id = json_get(item, "item_id");
		const struct json *owner = json_get(item, "tenant_id");
		struct tag tenant = TAG(reading, owner);

		if (!has_text(owner))
			count(reading, N_WITHOUT_TENANT);
		else
			lapse_if(reading, memcmp(&tenant, &answer.tags[2], sizeof tenant) != 0,
			         LAPSE_CROSS_TENANT);
		mention(reading, TOPIC_ITEM, has_text(id) ? IS_NAMED : 0,
		        (struct mention){.tags = {tag_in_query(reading, id)}});
	}
}

static void
read_quality(struct reading *reading)
{
	count(reading, N_QUALITY);
	mention(reading, TOPIC_QUALITY,
	        json_is(json_get(reading->value, "outcome"), "deny") ? 0 : IS_ALLOWED,
	        (struct mention){
	            .tags = {tag_in_query(reading, json_get(reading->value, "ledger_event_id")),
	                     tag_in_query(reading, json_get(reading->value, "item_id")),
	                     exchange_of(reading).tags[0]}});
}

static void
mention_candidate(struct reading *reading, enum topic topic, const struct json *hash, int64_t time)
{
	mention(
	    reading, topic, 0,
	    (struct mention){.tags = {TAG(reading, json_get(reading->value, "tenant_id"), hash)},
	                     .time = time});
}

/* An exception also covers the discoveries that are made while it lasts. */
static void
read_outcome(struct reading *reading)
{
	const struct json *hash = json_get(reading->value, "candidate_hash");

	count(reading, N_OUTCOMES);
	mention_candidate(
	    reading, TOPIC_OUTCOME, hash,
	    time_of(reading, json_get(reading->value,
	                              json_is(json_get(reading->value, "outcome"), "exception")
	                                  ? "exception_ttl_expires_at"
	                                  : "time")));
}

static void
mention_id(struct reading *reading, enum count which, enum topic topic, const char *name,
           unsigned traits)
{
	const struct json *id = json_get(reading->value, name);

	count(reading, which);
	mention(reading, topic, traits | (has_text(id) ? IS_NAMED : 0U),
	        (struct mention){.tags = {TAG(reading, id)}});
}

static void
read_drift(struct reading *reading)
{
	bool detected = json_is(json_get(reading->value, "decision"), "drift_detected");

	if (detected)
		count(reading, N_DETECTED);
	lapse_if(reading, !is_hash(json_get(reading->value, "baseline_hash")), LAPSE_NO_BASELINE);
	lapse_if(reading, gate_says_adversarial(reading->value), LAPSE_MIXED_TYPES);
	mention_id(reading, N_DRIFT, TOPIC_DRIFT, "ledger_event_id", detected ? IS_DETECTED : 0);
}

static void
read_kind(struct reading *reading)
{
	switch (reading->found.kind) {
	case GATE_TOOL_REQUEST:
		read_request(reading);
		break;
	case GATE_POLICY_DECISION:
		read_decision(reading);
		break;
	case GATE_TOOL_RESPONSE:
		read_response(reading);
		break;
	case GATE_LEDGER_EVENT:
		read_event(reading);
		break;
	case GATE_REPLAY_TRACE:
		read_trace(reading);
		break;
	case GATE_APPROVAL:
		read_signed(reading, N_APPROVALS,
		            json_get_in(reading->value, "evidence", "signature"),
		            LAPSE_UNSIGNED_APPROVAL);
		break;
	case GATE_AGENT_MESSAGE:
		read_signed(reading, N_MESSAGES, json_get_in(reading->value, "signature", "sig"),
		            LAPSE_UNSIGNED_MESSAGE);
		break;
	case GATE_MEMORY_REQUEST:
		mention(reading, TOPIC_ASKED,
		        json_is(json_get(reading->value, "request_type"), "write") ? IS_WRITE
		                                                                   : IS_READ,
		        exchange_of(reading));
		break;
	case GATE_MEMORY_RESPONSE:
		read_memory_response(reading);
		break;
	case GATE_QUALITY_DECISION:
		read_quality(reading);
		break;
	case GATE_AGENT_DISCOVERED:
		count(reading, N_DISCOVERED);
		mention_candidate(reading, TOPIC_DISCOVERY,
		                  json_get_in(reading->value, "candidate", "candidate_hash"),
		                  time_of(reading, json_get(reading->value, "time")));
		break;
	case GATE_REMEDIATION_OUTCOME:
		read_outcome(reading);
		break;
	case GATE_DRIFT_DECISION:
		read_drift(reading);
		break;
	case GATE_ADVERSARIAL:
		mention_id(reading, N_ADVERSARIAL, TOPIC_ADVERSARIAL, "ledger_event_id", 0);
		break;
	case GATE_RESPONSE_ACTION:
		mention_id(reading, N_ACTIONS, TOPIC_ACTION, "drift_decision_id", 0);
		break;
	default:
		break;
	}
}

void
glean(struct record *record, const struct glean_options *options)
{
	struct reading reading = {record, record->value, options, {0}};
	struct gleaning *found = &reading.found;
	const struct json *run = options->run != NULL ? json_get(reading.value, "run_id") : NULL;
	size_t start = record->out->len;

	found->kind = gate_kind_of(record->value);
	found->is_sealed = event_claimed(record->value);
	found->in_run = options->run != NULL && json_is(run, options->run);
	found->is_foreign = json_type(run) == JSON_STRING && !found->in_run;
	buf_add(record->out, found, sizeof *found);
	/* Memory records state no run, so the decisions on them are wanted from every run. */
	if (!found->is_foreign || found->kind == GATE_POLICY_DECISION)
		read_kind(&reading);
	memcpy(record->out->at + start, found, sizeof *found);
}
