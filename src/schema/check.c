/* The keywords that judge one value, and lead to its members and elements. */
#include "base/text.h"
#include "schema/apply.h"

/* Text counts toward the limit on steps, at one step for this many bytes. */
enum { BYTES_A_STEP = 64 };

static inline bool
in_range(struct range range, size_t count)
{
	return count >= range.least && count <= range.most;
}

static inline bool
matches(struct checker *checker, const struct pattern *pattern, struct span text,
        const struct json *value)
{
	if (checker->troubled)
		return false;
	enum pattern_result result = pattern_match(pattern, text, &checker->patterns);

	if (result == PATTERN_LIMIT)
		return give_up(checker, value, "a pattern reached its match limit; simplify it");
	return result == PATTERN_YES;
}

static __attribute__((noinline)) bool
miss_pattern(struct checker *checker, const struct rule *rule, const struct json *value)
{
	if (!checker->explaining)
		return false;
	struct span source = json_text(json_get(rule->source, "pattern"), &checker->text);

	return miss_expected(checker, value, "a string matching %.*s", SPAN_ARGUMENTS(source));
}

static bool
check_length(struct checker *checker, struct range range, const struct json *value,
             struct span text)
{
	size_t characters = 0;

	/* A character has from one to four bytes, which mostly settles it. */
	if (text.len <= range.most && (text.len + 3) / 4 >= range.least)
		return true;
	for (size_t i = 0; i < text.len; i++)
		characters += ((unsigned char)text.at[i] & 0xc0) != 0x80;
	return in_range(range, characters) ||
	       miss_range(checker, value, range, characters, "character");
}

static inline __attribute__((always_inline)) bool
check_string(struct checker *checker, const struct rule *rule, const struct json *value)
{
	struct span text = json_text(value, &checker->text);

	checker->steps += text.len / BYTES_A_STEP;
	if (!check_length(checker, rule->length, value, text))
		return false;
	if (rule->format != NULL && !rule->format->holds(text) &&
	    !miss_expected(checker, value, "%s", rule->format->expects))
		return false;
	return rule->pattern == NULL || matches(checker, rule->pattern, text, value) ||
	       miss_pattern(checker, rule, value);
}

static bool
within(const struct bound *bound, struct exact number)
{
	switch (bound->kind) {
	case AT_LEAST:
		return exact_compare(number, bound->limit) >= 0;
	case ABOVE:
		return exact_compare(number, bound->limit) > 0;
	case AT_MOST:
		return exact_compare(number, bound->limit) <= 0;
	case BELOW:
		return exact_compare(number, bound->limit) < 0;
	default:
		return exact_is_multiple(number, bound->limit);
	}
}

static __attribute__((noinline)) bool
check_bounds(struct checker *checker, const struct bound *bound, const struct json *value)
{
	struct exact number = exact_read(value);

	checker->steps += value->len / BYTES_A_STEP;
	for (; bound != NULL; bound = bound->next)
		if (!within(bound, number) && !miss_bound(checker, value, bound))
			return false;
	return true;
}

/* All that a rule asks of a value itself, and not of its children. */
static inline __attribute__((always_inline)) bool
check_value(struct checker *checker, const struct rule *rule, const struct json *value)
{
	for (const struct choice *choice = rule->choices; choice != NULL; choice = choice->next)
		if (!choice_allows(choice, value, &checker->text))
			return miss_choice(checker, value, choice);
	if (!has_type(rule->types, value))
		return miss_type(checker, value, rule->types);
	if (value->type == JSON_STRING)
		return check_string(checker, rule, value);
	return value->type != JSON_NUMBER || rule->bounds == NULL ||
	       check_bounds(checker, rule->bounds, value);
}

/* Most values are scalars under a plain rule, and these need none of apply's bookkeeping. */
static inline __attribute__((always_inline)) bool
check_child(struct checker *checker, const struct rule *rule, const struct json *child)
{
	if (rule->trivial & 1U << child->type)
		return true;
	if (rule->composite || child->type >= JSON_ARRAY)
		return apply(checker, rule, child, false);
	return check_value(checker, rule, child);
}

bool
check_extra(struct checker *checker, const struct rule *rule, const struct json *parent,
            const struct json *child)
{
	if (rule->types == 0)
		return miss(checker, child, "unexpected %s; remove it",
		            parent->type == JSON_OBJECT ? "member" : "element");
	return check_child(checker, rule, child);
}

/* The keywords that judge a member by its name. Sets *named where a pattern matches it. */
static __attribute__((noinline)) bool
check_by_name(struct checker *checker, const struct rule *rule, const struct json *member,
              bool *named)
{
	struct span spelling = json_key_spelling(member);
	const struct json name = {
	    .text = spelling.at,
	    .len = (uint32_t)spelling.len,
	    .size = 1,
	    .type = JSON_STRING,
	    .flags = member->flags & JSON_KEY_ESCAPED ? JSON_ESCAPED : 0,
	};
	bool more = true;

	if (rule->property_names != NULL) {
		checker->naming = member;
		more = apply(checker, rule->property_names, &name, false);
		checker->naming = NULL;
	}
	for (const struct link *link = rule->pattern_properties; more && link; link = link->next) {
		if (matches(checker, link->pattern, json_text(&name, &checker->text), member)) {
			*named = true;
			more = apply(checker, link->rule, member, false);
		}
	}
	return more;
}

static bool
check_object(struct checker *checker, const struct rule *rule, const struct json *object,
             bool marking)
{
	const struct json *end = object + object->size;
	size_t count = 0, required = 0;

	for (const struct json *member = object + 1; member < end;
	     member += member->size, count++) {
		const struct name *name = names_find(&rule->properties, json_key(member));
		bool named = name != NULL && name->value != NULL;

		checker->steps++;
		required += name != NULL && name->required;
		if (named && !check_child(checker, name->value, member))
			return false;
		if (rule->rare_object && !check_by_name(checker, rule, member, &named))
			return false;
		if (!named && rule->additional != NULL &&
		    !check_extra(checker, rule->additional, object, member))
			return false;
		if (marking && (named || rule->additional != NULL))
			mark(checker, count);
	}
	if (required < rule->required_count &&
	    !(checker->explaining &&
	      miss_members(checker, object, json_get(rule->source, "required"), NULL)))
		return false;
	return in_range(rule->members, count) ||
	       miss_range(checker, object, rule->members, count, "member");
}

static bool
check_contains(struct checker *checker, const struct rule *rule, const struct json *array,
               bool marking)
{
	size_t index = 0, found = 0;

	json_each (element, array) {
		if (found >= rule->contained.least && rule->contained.most == SIZE_MAX && !marking)
			return true;
		if (holds(checker, rule->contains, element, false)) {
			found++;
			if (marking)
				mark(checker, index);
		}
		index++;
	}
	return in_range(rule->contained, found) ||
	       miss_range(checker, array, rule->contained, found, "\"contains\"-matching element");
}

static bool
check_array(struct checker *checker, const struct rule *rule, const struct json *array,
            bool marking)
{
	const struct link *prefix = rule->prefix_items;
	size_t count = 0, twins[2];

	json_each (element, array) {
		const struct rule *item = prefix != NULL ? prefix->rule : rule->items;

		checker->steps++;
		if (item != NULL && !check_extra(checker, item, array, element))
			return false;
		if (item != NULL && marking)
			mark(checker, count);
		prefix = prefix != NULL ? prefix->next : NULL;
		count++;
	}
	if (!in_range(rule->elements, count) &&
	    !miss_range(checker, array, rule->elements, count, "element"))
		return false;
	if (rule->unique && order_find_twins(array, count, twins) &&
	    !miss(checker, array, "expected unique elements, but %zu and %zu are equal", twins[0],
	          twins[1]))
		return false;
	return rule->contains == NULL || check_contains(checker, rule, array, marking);
}

bool
check_own(struct checker *checker, const struct rule *rule, const struct json *value, bool marking)
{
	if (!check_value(checker, rule, value))
		return false;
	if (value->type == JSON_OBJECT)
		return check_object(checker, rule, value, marking);
	return value->type != JSON_ARRAY || check_array(checker, rule, value, marking);
}
