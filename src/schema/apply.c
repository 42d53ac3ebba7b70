/* The keywords that combine rules, and the limits that make every check end. */
#include "schema/apply.h"
#include "base/memory.h"
#include "json/write.h"

enum {
	/* A result that took this many steps is kept, so that no path has to find it again. */
	WORTH_KEEPING = 256,
	FREE_STEPS = 5000000,
};

/* The resources that were entered on the way to a rule, from the innermost. */
struct scope {
	const struct names *anchors;
	const struct scope *outer;
};

struct known {
	struct question {
		const struct rule *rule;
		const char *text; /* tells values apart, and names too, which have no node */
	} question;
	bool valid;
};

static const struct json any_array = {.text = "[]", .len = 2, .size = 1, .type = JSON_ARRAY};

bool
give_up(struct checker *checker, const struct json *value, const char *cause)
{
	struct buf pointer = {0};

	if (checker->troubled)
		return false;
	checker->troubled = true;
	checker->explaining = false;
	pointer_write(&pointer, checker->root, checker->naming != NULL ? checker->naming : value);
	fault_set(checker->fault, "%s%s%s%s", cause, pointer.len > 0 ? ", at " : "",
	          buf_terminate(&pointer),
	          checker->in_array ? " in the element that starts here" : "");
	buf_free(&pointer);
	return false;
}

void
mark(struct checker *checker, size_t index)
{
	checker->marks =
	    xgrow(checker->marks, &checker->mark_room, checker->mark_count + 1, sizeof index);
	checker->marks[checker->mark_count++] = index;
}

bool
holds(struct checker *checker, const struct rule *rule, const struct json *value, bool marking)
{
	bool explaining = checker->explaining;
	size_t mark_count = checker->mark_count;

	checker->explaining = false;
	bool valid = apply(checker, rule, value, marking);

	checker->explaining = explaining && !checker->troubled;
	if (!valid)
		checker->mark_count = mark_count;
	return valid;
}

static bool
explain_branches(struct checker *checker, const struct link *branches, const struct json *value,
                 bool marking)
{
	if (!wants_misses(checker))
		return false;
	const struct rule *meant = meant_branch(checker, branches, value);

	return meant != NULL ? apply(checker, meant, value, marking) : wants_misses(checker);
}

static bool
apply_any_of(struct checker *checker, const struct link *branches, const struct json *value,
             bool marking)
{
	bool any = false;

	for (const struct link *branch = branches; branch && (marking || !any);
	     branch = branch->next)
		any |= holds(checker, branch->rule, value, marking);
	return any || explain_branches(checker, branches, value, marking);
}

static bool
apply_one_of(struct checker *checker, const struct link *branches, const struct json *value,
             bool marking)
{
	size_t index = 0, first = SIZE_MAX;

	for (const struct link *branch = branches; branch != NULL; branch = branch->next, index++) {
		if (!holds(checker, branch->rule, value, marking))
			continue;
		if (first != SIZE_MAX)
			return miss(
			    checker, value,
			    "expected to match just one branch of oneOf, but matches %zu and %zu",
			    first, index);
		first = index;
	}
	return first != SIZE_MAX || explain_branches(checker, branches, value, marking);
}

static bool
apply_not(struct checker *checker, const struct rule *negated, const struct json *value)
{
	if (!holds(checker, negated, value, false))
		return true;
	if (checker->explaining && negated->source->len > 120)
		return miss(checker, value, "matches the schema under \"not\"");
	struct buf shown = {0};

	if (checker->explaining)
		json_write_compact(&shown, negated->source);
	bool more = checker->explaining &&
	            miss_expected(checker, value, "a value not matching %s", buf_terminate(&shown));

	buf_free(&shown);
	return more;
}

static bool
apply_dependents(struct checker *checker, const struct link *dependents, const struct json *object,
                 bool marking)
{
	struct pool pool = {0};
	struct names present = {0};
	bool more = true;

	json_each (member, object)
		names_add(&present, &pool, json_key(member));
	for (const struct link *link = dependents; more && link != NULL; link = link->next) {
		bool complete = true;

		if (names_find(&present, json_key(link->source)) == NULL)
			continue;
		json_each (name, link->rule == NULL ? link->source : NULL)
			complete &= names_find(&present, exact_text(name, &checker->text)) != NULL;
		more = link->rule != NULL
		           ? apply(checker, link->rule, object, marking)
		           : complete || miss_members(checker, object, link->source, link->source);
	}
	pool_free(&pool);
	return more;
}

static const struct rule *
dynamic_target(struct checker *checker, const struct rule *rule)
{
	const struct rule *target = rule->dynamic_ref;

	for (const struct scope *scope = checker->scope; scope && rule->dynamic_anchor.len > 0;
	     scope = scope->outer) {
		const struct rule *outer = names_get(scope->anchors, rule->dynamic_anchor);

		checker->steps++;
		target = outer != NULL ? outer : target;
	}
	return target;
}

static bool
apply_in_place(struct checker *checker, const struct rule *rule, const struct json *value,
               bool marking)
{
	if (rule->ref != NULL && !apply(checker, rule->ref, value, marking))
		return false;
	if (rule->dynamic_ref != NULL &&
	    !apply(checker, dynamic_target(checker, rule), value, marking))
		return false;
	for (const struct link *part = rule->all_of; part != NULL; part = part->next)
		if (!apply(checker, part->rule, value, marking))
			return false;
	if (rule->any_of != NULL && !apply_any_of(checker, rule->any_of, value, marking))
		return false;
	if (rule->one_of != NULL && !apply_one_of(checker, rule->one_of, value, marking))
		return false;
	if (rule->negated != NULL && !apply_not(checker, rule->negated, value))
		return false;
	if (rule->dependents != NULL && value->type == JSON_OBJECT &&
	    !apply_dependents(checker, rule->dependents, value, marking))
		return false;
	if (rule->condition == NULL)
		return true;
	const struct rule *consequence =
	    holds(checker, rule->condition, value, marking) ? rule->then : rule->otherwise;

	return consequence == NULL || apply(checker, consequence, value, marking);
}

/* Apply a rule to the children that have no mark since the first, and then mark them all. */
static bool
apply_unevaluated(struct checker *checker, const struct rule *rule, const struct json *parent,
                  size_t first_mark, bool marking)
{
	bool *evaluated = xcalloc(json_count(parent) + 1, sizeof *evaluated), more = true;
	size_t index = 0;

	while (checker->mark_count > first_mark)
		evaluated[checker->marks[--checker->mark_count]] = true;
	json_each (child, parent) {
		more = more && (evaluated[index] || check_extra(checker, rule, parent, child));
		if (marking)
			mark(checker, index);
		index++;
	}
	free(evaluated);
	return more;
}

static inline bool
apply_keywords(struct checker *checker, const struct rule *rule, const struct json *value,
               bool marking)
{
	if (!rule->composite)
		return check_own(checker, rule, value, marking);
	const struct rule *rest = value->type == JSON_OBJECT  ? rule->unevaluated_properties
	                          : value->type == JSON_ARRAY ? rule->unevaluated_items
	                                                      : NULL;
	size_t first_mark = checker->mark_count;

	return check_own(checker, rule, value, marking || rest != NULL) &&
	       apply_in_place(checker, rule, value, marking || rest != NULL) &&
	       (rest == NULL || apply_unevaluated(checker, rest, value, first_mark, marking));
}

/* Only the outermost entry of a resource counts, so a scope is no longer than they are many. */
static bool
in_scope(const struct scope *scope, const struct names *anchors)
{
	while (scope != NULL && scope->anchors != anchors)
		scope = scope->outer;
	return scope != NULL;
}

bool
apply(struct checker *checker, const struct rule *rule, const struct json *value, bool marking)
{
	const struct question question = {rule, value->text};
	const struct scope scope = {rule->scope, checker->scope};
	bool keepable = rule->shared && scope.outer == NULL;
	uint64_t steps = checker->steps++, stumbles = checker->stumbles;

	if (checker->troubled || steps > checker->step_limit)
		return give_up(checker, value,
		               "the schema takes too many steps; simplify its branches");
	if (checker->depth == RULE_MAX_DEPTH)
		return give_up(checker, value,
		               "the schema refers to itself too deeply, or without end");
	if (checker->known.count > 0 && keepable) {
		const struct known *known = table_find(&checker->known, &question);

		if (known != NULL && (known->valid ? !marking : !checker->explaining))
			return known->valid;
	}
	if (scope.anchors != NULL && !in_scope(scope.outer, scope.anchors))
		checker->scope = &scope;
	checker->depth++;
	bool more = apply_keywords(checker, rule, value, marking);

	checker->depth--;
	checker->scope = scope.outer;
	if (keepable && checker->steps - steps >= WORTH_KEEPING) {
		struct known *known = table_add(&checker->known, &question, NULL);

		known->valid = more && checker->stumbles == stumbles;
	}
	return more;
}

static bool
apply_root(struct checker *checker, const struct rule *root, const struct json *value)
{
	if (!checker->in_array)
		return apply(checker, root, value, false);
	return root->items == NULL || check_extra(checker, root->items, &any_array, value);
}

static int
check(const struct schema *schema, const struct json *value, struct checker *checker,
      struct fault *fault)
{
	/* Several times what it takes to apply every rule to every part of the value. */
	uint64_t parts = value->size + value->len / 64;

	checker->step_limit = FREE_STEPS + 4 * parts * (schema->rule_count + WORTH_KEEPING);
	checker->root = value;
	checker->fault = fault;
	checker->explaining = checker->troubled = false;
	checker->steps = checker->stumbles = checker->miss_count = checker->mark_count = 0;
	if (checker->known.count > 0)
		table_free(&checker->known);
	checker->known = (struct table)TABLE_OF(struct known, question);

	bool valid = apply_root(checker, schema->root, value);

	if (checker->troubled || valid)
		return checker->troubled ? -1 : 0;
	checker->explaining = true;
	checker->steps = checker->mark_count = 0;
	apply_root(checker, schema->root, value);
	/* Explaining goes further than checking, and may meet a limit before it finds a miss. */
	checker->explaining = true;
	if (checker->miss_count == 0)
		miss(checker, value, "does not meet the schema");
	return 1;
}

int
schema_check(const struct schema *schema, const struct json *value, struct checker *checker,
             struct fault *fault)
{
	checker->in_array = false;
	return check(schema, value, checker, fault);
}

bool
schema_checks_elements_alone(const struct schema *schema)
{
	return !schema->root->needs_whole_array;
}

void
schema_refuse_arrays(struct buf *words, const struct schema *schema)
{
	const struct rule type_alone = {.types = schema->root->types, .elements.most = SIZE_MAX};
	struct checker checker = {0};

	if (schema_check(&(struct schema){.root = &type_alone}, &any_array, &checker, NULL) != 0)
		buf_span(words, buf_view(&checker.misses[0].words));
	checker_free(&checker);
}

int
schema_check_element(const struct schema *schema, const struct json *element,
                     struct checker *checker, struct fault *fault)
{
	checker->in_array = true;
	return check(schema, element, checker, fault);
}

void
checker_free(struct checker *checker)
{
	for (size_t i = 0; i < SCHEMA_MAX_MISSES; i++)
		buf_free(&checker->misses[i].words);
	free(checker->marks);
	table_free(&checker->known);
	buf_free(&checker->text);
	pattern_scratch_free(&checker->patterns);
}
