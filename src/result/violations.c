#include <stdlib.h>

#include "base/memory.h"
#include "gate/severity.h"
#include "result/violations.h"
#include "stream/finding.h"
#include "json/write.h"

struct fields {
	struct buf policy, severity, other_severity, message;
};

struct tally {
	struct span text;
	size_t count;
};

static void
add_text(struct violations *list, struct span text)
{
	buf_pack(&list->packed, text);
	list->count++;
}

void
violations_add(struct violations *list, struct span policy, struct span severity,
               struct span message)
{
	struct buf text = {0};

	finding_write_indented(&text, policy, severity, message);
	add_text(list, buf_view(&text));
	list->critical |= severity_rank(severity) == SEVERITY_CRITICAL;
	buf_free(&text);
}

/* Where out is empty, add the first member of this name that says anything, as text. */
static void
fill(struct buf *out, const struct json *violation, const char *name)
{
	json_each (member, violation) {
		if (out->len > 0 || !span_is_nocase(json_key(member), name))
			continue;
		if (json_type(member) == JSON_STRING)
			json_unescape(out, member);
		else if (json_type(member) != JSON_NULL && json_type(member) != JSON_FALSE)
			json_write_compact(out, member);
	}
}

/* A word with no rank fails every --fail-on, so only CRITICAL is worse. */
static int
badness(const struct buf *severity)
{
	enum severity_rank rank = severity_rank(buf_view(severity));

	return rank == SEVERITY_UNLISTED ? 2 * SEVERITY_CRITICAL - 1 : 2 * (int)rank;
}

/* Of several spellings of the key, the worst counts. Returns false where one is malformed. */
static bool
fill_severity(struct fields *fields, const struct json *violation)
{
	struct buf *worst = &fields->severity, *other = &fields->other_severity;

	json_each (member, violation) {
		if (!span_is_nocase(json_key(member), "severity"))
			continue;
		other->len = 0;
		if (!severity_from_json(other, member))
			return false;
		if (worst->len == 0 || badness(other) > badness(worst)) {
			worst->len = 0;
			buf_span(worst, buf_view(other));
		}
	}
	return worst->len > 0 || severity_from_json(worst, NULL);
}

/* Returns NULL, or what is wrong with the violation. */
static const char *
read_one(struct violations *list, const struct json *violation, struct fields *fields)
{
	if (json_type(violation) != JSON_OBJECT)
		return "is not an object";
	if (json_get(violation, "policy_violations") != NULL)
		return "is itself a policy result";
	fields->policy.len = fields->severity.len = fields->message.len = 0;
	if (!fill_severity(fields, violation))
		return "has an array or object for its severity";
	fill(&fields->policy, violation, "policy");
	fill(&fields->policy, violation, "policy_id");
	fill(&fields->message, violation, "message");
	violations_add(list, fields->policy.len > 0 ? buf_view(&fields->policy) : SPAN("unknown"),
	               buf_view(&fields->severity), buf_view(&fields->message));
	return NULL;
}

static int
read_array(struct violations *list, const struct json *array, struct fault *fault)
{
	struct fields fields = {0};
	size_t number = 0;
	int status = 0;

	if (json_type(array) != JSON_ARRAY)
		return fault_set(fault, "policy_violations is %s, not an array",
		                 json_type_name(array));
	json_each (violation, array) {
		const char *wrong = read_one(list, violation, &fields);

		number++;
		if (wrong != NULL && status == 0)
			status = fault_set(fault, "violation %zu %s", number, wrong);
	}
	buf_free(&fields.policy);
	buf_free(&fields.severity);
	buf_free(&fields.other_severity);
	buf_free(&fields.message);
	return status;
}

int
violations_read(struct violations *list, const struct json *document, struct fault *fault)
{
	bool found = false;

	if (json_type(document) == JSON_ARRAY)
		return read_array(list, document, fault);
	json_each (member, document) {
		if (!span_is_nocase(json_key(member), "policy_violations"))
			continue;
		if (read_array(list, member, fault) < 0)
			return -1;
		found = true;
	}
	return found ? 0 : fault_set(fault, "it has no policy_violations");
}

static int
compare_tallies(const void *a, const void *b)
{
	return span_compare(((const struct tally *)a)->text, ((const struct tally *)b)->text);
}

/* The list's distinct violations, sorted, each with how often it occurs. */
static struct tally *
tally_up(const struct violations *list, size_t *distinct)
{
	struct tally *tallies = xcalloc(list->count + 1, sizeof *tallies);
	struct span rest = buf_view(&list->packed);

	for (size_t i = 0; i < list->count; i++)
		tallies[i] = (struct tally){span_unpack(&rest), 1};
	qsort(tallies, list->count, sizeof *tallies, compare_tallies);
	*distinct = 0;
	for (size_t i = 0; i < list->count; i++) {
		if (*distinct > 0 && span_equal(tallies[*distinct - 1].text, tallies[i].text))
			tallies[*distinct - 1].count++;
		else
			tallies[(*distinct)++] = tallies[i];
	}
	return tallies;
}

void
violations_merge(struct violations *list, const struct violations *earlier,
                 const struct violations *later)
{
	size_t distinct;
	struct tally *tallies = tally_up(earlier, &distinct);

	buf_span(&list->packed, buf_view(&earlier->packed));
	list->count += earlier->count;
	list->critical |= earlier->critical || later->critical;
	for (struct span rest = buf_view(&later->packed); rest.len > 0;) {
		struct tally wanted = {span_unpack(&rest), 0};
		struct tally *seen =
		    bsearch(&wanted, tallies, distinct, sizeof *tallies, compare_tallies);

		if (seen != NULL && seen->count > 0)
			seen->count--;
		else
			add_text(list, wanted.text);
	}
	free(tallies);
}

void
violations_free(struct violations *list)
{
	buf_free(&list->packed);
	*list = (struct violations){0};
}
