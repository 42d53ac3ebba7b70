#include "events/runtime.h"
#include "events/word.h"
#include "gate/severity.h"
#include "json/write.h"

/* What one pass over an event's members finds. Each spelling of a field can only add to these. */
enum sign {
	HAS_FIELD = 1 << 0, /* one that makes a runtime event */
	HAS_KIND = 1 << 1,
	HAS_TS = 1 << 2,
	BAD_SEVERITY = 1 << 3,
	IS_CRITICAL = 1 << 4,
	IS_BLOCKED = 1 << 5,
	KIND_VIOLATION = 1 << 6,
	KIND_DECISION = 1 << 7,
	SAYS_DENY = 1 << 8,
	SAYS_ALLOW = 1 << 9,
};

static inline unsigned
action_signs(struct span word)
{
	return word_is(word, "denied") || word_is(word, "dropped") ||
	               word_is(word, "rate_limited") || word_is(word, "rate-limited")
	           ? IS_BLOCKED
	           : 0;
}

static inline unsigned
intent_signs(struct span word)
{
	return word_is(word, "runtime:AccessDenied") ||
	               word_is(word, "runtime:AccessRateLimited") ||
	               word_is(word, "runtime:PacketDropped")
	           ? IS_BLOCKED
	           : 0;
}

static inline unsigned
kind_signs(struct span word)
{
	return word_is(word, "policy.violation") ? KIND_VIOLATION
	       : word_is(word, "gate.decision")  ? KIND_DECISION
	                                         : 0;
}

static inline unsigned
decision_signs(struct span word)
{
	if (word_is(word, "deny") || word_is(word, "denied") || word_is(word, "fail") ||
	    word_is(word, "failed"))
		return SAYS_DENY;
	return word_is(word, "permit") || word_is(word, "allow") || word_is(word, "pass")
	           ? SAYS_ALLOW
	           : 0;
}

/* An object stands for its value, and an array for each of its elements. */
static unsigned
wrapped_signs(const struct json *field, unsigned (*signs_of)(struct span), struct buf *scratch)
{
	unsigned signs = signs_of(word_of(field, scratch));

	json_each (item, field)
		if (field->type == JSON_ARRAY || is_named(item, "value"))
			signs |= wrapped_signs(item, signs_of, scratch);
	return signs;
}

static inline unsigned
field_signs(const struct json *field, unsigned (*signs_of)(struct span), struct buf *scratch)
{
	return field->type == JSON_STRING ? signs_of(word_of(field, scratch))
	                                  : wrapped_signs(field, signs_of, scratch);
}

static inline unsigned
severity_signs(const struct json *severity, struct buf *scratch)
{
	if (severity->type == JSON_ARRAY || severity->type == JSON_OBJECT)
		return BAD_SEVERITY;
	struct span word = json_text(severity, scratch);
	return word.len >= strlen("critical") && severity_rank(word) == SEVERITY_CRITICAL
	           ? IS_CRITICAL
	           : 0;
}

static unsigned
context_signs(const struct json *context, struct buf *scratch)
{
	unsigned signs = 0;

	json_each (item, context) {
		if (context->type == JSON_ARRAY)
			signs |= context_signs(item, scratch);
		else if (is_named(item, "action"))
			signs |= field_signs(item, action_signs, scratch);
	}
	return signs;
}

static inline unsigned
member_signs(const struct json *member, struct buf *scratch)
{
	switch (member->key_len) {
	case 2:
		return is_named(member, "ts") ? HAS_TS : 0;
	case 4:
		return is_named(member, "kind")
		           ? HAS_KIND | field_signs(member, kind_signs, scratch)
		           : 0;
	case 6:
		if (is_named(member, "intent"))
			return HAS_FIELD | field_signs(member, intent_signs, scratch);
		if (is_named(member, "action"))
			return HAS_FIELD | field_signs(member, action_signs, scratch);
		return is_named(member, "policy") ? HAS_FIELD : 0;
	case 7:
		return is_named(member, "verdict") ? field_signs(member, decision_signs, scratch)
		                                   : 0;
	case 8:
		if (is_named(member, "severity"))
			return HAS_FIELD | severity_signs(member, scratch);
		if (is_named(member, "decision"))
			return field_signs(member, decision_signs, scratch);
		return is_named(member, "policyId") ? HAS_FIELD : 0;
	case 9:
		return is_named(member, "policy_id") ? HAS_FIELD : 0;
	case 16:
		return is_named(member, "executionContext")
		           ? HAS_FIELD | context_signs(member, scratch)
		           : 0;
	default:
		return 0;
	}
}

static bool
is_blank(const struct json *value, struct buf *scratch)
{
	return json_first(value) == NULL && label_of(value, scratch).len == 0;
}

/* The member of this name that is not blank. Of two spellings, key order picks, not input order. */
static const struct json *
stated(const struct json *object, struct span name, struct buf *scratch)
{
	const struct json *found = NULL;

	if (json_type(object) != JSON_OBJECT)
		return NULL;
	json_each_sorted (member, object)
		if (member->key_len == name.len && is_named(member, name.at) &&
		    !is_blank(member, scratch))
			found = member;
	return found;
}

static const struct json *
stated_in_context(const struct json *event, struct span name, struct buf *scratch)
{
	const struct json *found =
	    stated(stated(event, SPAN("executionContext"), scratch), name, scratch);

	return found != NULL ? found : stated(event, name, scratch);
}

static const struct json *
worst_intent(const struct json *event, struct buf *scratch)
{
	json_each_sorted (member, event)
		if (is_named(member, "intent") && field_signs(member, intent_signs, scratch) != 0)
			return member;
	return stated(event, SPAN("intent"), scratch);
}

static void
add_to_message(struct draft *draft, const struct json *part)
{
	if (part == NULL)
		return;
	if (draft->message.len > 0)
		buf_char(&draft->message, ' ');
	if (json_first(part) != NULL)
		json_write_compact(&draft->message, part);
	else
		buf_span(&draft->message, label_of(part, &draft->word));
}

static void
draft_message(struct draft *draft, const struct json *event)
{
	draft->message.len = 0;
	add_to_message(draft, worst_intent(event, &draft->word));
	add_to_message(draft, stated_in_context(event, SPAN("syscall"), &draft->word));
	add_to_message(draft, stated_in_context(event, SPAN("detail"), &draft->word));
	if (draft->message.len == 0)
		add_to_message(draft, stated(event, SPAN("message"), &draft->word));
	if (draft->message.len == 0)
		add_to_message(draft, stated(event, SPAN("reason"), &draft->word));
	if (draft->message.len == 0)
		buf_string(&draft->message, "policy violation");
}

static struct span
policy_of(struct draft *draft, const struct json *event)
{
	static const char *const names[] = {"policy", "policy_id", "policyId", NULL};

	for (const char *const *name = names; *name != NULL; name++) {
		const struct json *policy = stated(event, span_of(*name), &draft->word);

		if (json_type(policy) == JSON_STRING)
			return json_text(policy, &draft->policy);
		if (json_type(policy) == JSON_NUMBER)
			return json_spelling(policy);
	}
	return SPAN("unknown");
}

/* A level with no rank fails under every --fail-on, so only CRITICAL is worse. */
static int
badness(struct span severity)
{
	enum severity_rank rank = severity_rank(severity);

	return rank == SEVERITY_UNLISTED ? 2 * SEVERITY_CRITICAL - 1 : 2 * (int)rank;
}

static struct span
severity_of(struct draft *draft, const struct json *event, const char *unstated)
{
	const struct json *worst = NULL;
	int most = 0;

	json_each_sorted (member, event) {
		if (!is_named(member, "severity"))
			continue;
		draft->severity.len = 0;
		severity_from_json(&draft->severity, member);
		struct span level = buf_view(&draft->severity);
		int bad = span_is(level, "UNKNOWN") && is_blank(member, &draft->word)
		              ? 0
		              : badness(level);
		if (bad > most) {
			worst = member;
			most = bad;
		}
	}
	if (worst == NULL)
		return span_of(unstated);
	draft->severity.len = 0;
	severity_from_json(&draft->severity, worst);
	return buf_view(&draft->severity);
}

static enum runtime_reading
refuse_severity(struct record *record)
{
	struct draft *draft = record->scratch;

	json_each (member, record->value) {
		if (is_named(member, "severity") &&
		    severity_signs(member, &draft->word) == BAD_SEVERITY) {
			record_locate(record, member);
			fault_set(record->fault, "severity is %s, and must be a string",
			          json_type_name(member));
			break;
		}
	}
	return RUNTIME_MALFORMED;
}

static enum runtime_reading
report_event(struct record *record, const char *denied, const char *by_default)
{
	struct draft *draft = record->scratch;

	draft_message(draft, record->value);
	report_violation(record, &(struct report){.type = REPORT_VIOLATION},
	                 policy_of(draft, record->value),
	                 severity_of(draft, record->value, denied != NULL ? denied : by_default));
	return RUNTIME_VIOLATION;
}

static enum runtime_reading
report_undecided(struct record *record)
{
	struct draft *draft = record->scratch;

	draft->message.len = 0;
	buf_string(&draft->message, "gate.decision states no known decision or verdict");
	report_broken(record, POLICY_UNKNOWN_OUTCOME);
	return RUNTIME_VIOLATION;
}

enum runtime_reading
runtime_read(struct record *record, const char *denied)
{
	struct draft *draft = record->scratch;
	unsigned signs = 0;

	json_each (member, record->value)
		signs |= member_signs(member, &draft->word);

	if (signs & BAD_SEVERITY)
		return refuse_severity(record);
	if ((signs & KIND_VIOLATION) || ((signs & KIND_DECISION) && (signs & SAYS_DENY)))
		return report_event(record, denied, "CRITICAL");
	bool undecided = (signs & KIND_DECISION) && !(signs & SAYS_ALLOW);
	if (signs & (IS_CRITICAL | IS_BLOCKED))
		return report_event(record, denied, undecided ? "CRITICAL" : "UNKNOWN");
	if (undecided)
		return report_undecided(record);
	return (signs & HAS_FIELD) || ((signs & HAS_KIND) && (signs & HAS_TS)) ? RUNTIME_BENIGN
	                                                                       : RUNTIME_NONE;
}
