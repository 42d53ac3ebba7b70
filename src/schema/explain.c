#include <limits.h>

#include "base/text.h"
#include "schema/explain.h"

enum {
	SHOWN_VALUE = 80, /* bytes: enough for a hash */
	SHOWN_NAME = 64,
	SHOWN_POINTER = 400,
	SHOWN_CHOICES = 400,
	FIT_RULES =
	    64, /* how many rules of one branch are looked at, to see whether it was meant */
};

const struct type_name type_names[] = {
    {"object", "an object", TYPE_OBJECT},
    {"array", "an array", TYPE_ARRAY},
    {"string", "a string", TYPE_STRING},
    {"number", "a number", TYPE_NUMBER},
    {"integer", "an integer", TYPE_INTEGER},
    {"boolean", "true or false", TYPE_BOOLEAN},
    {"null", "null", TYPE_NULL},
    {0},
};

static void
write_token(struct buf *out, struct span key)
{
	struct buf shown = {0};

	text_excerpt(&shown, key, SHOWN_NAME);
	for (size_t i = 0; i < shown.len; i++) {
		if (shown.at[i] == '~' || shown.at[i] == '/')
			buf_string(out, shown.at[i] == '~' ? "~0" : "~1");
		else
			buf_char(out, shown.at[i]);
	}
	buf_free(&shown);
}

void
pointer_write(struct buf *out, const struct json *root, const struct json *value)
{
	size_t start = out->len;

	while (root != value && out->len - start < SHOWN_POINTER) {
		const struct json *child = root + 1;
		uint64_t index = 0;

		for (; child + child->size <= value; child += child->size)
			index++;
		buf_char(out, '/');
		if (root->type == JSON_OBJECT)
			write_token(out, json_key(child));
		else
			buf_number(out, index);
		root = child;
	}
	if (root != value)
		buf_string(out, "/...");
}

/* A short scalar as it is spelled; any other value by its type. */
static void
write_found(struct buf *out, const struct json *value)
{
	if (value->type >= JSON_ARRAY)
		buf_string(out, json_type_name(value));
	else if (value->len > SHOWN_VALUE)
		buf_printf(out, "%s of %u bytes", json_type_name(value),
		           value->len - (value->type == JSON_STRING ? 2 : 0));
	else
		buf_span(out, json_spelling(value));
}

/* Start the words of a miss; NULL where none are wanted. */
static struct buf *
begin(struct checker *checker, const struct json *value)
{
	if (!wants_misses(checker))
		return NULL;
	struct miss *next = &checker->misses[checker->miss_count];

	next->value = checker->naming != NULL ? checker->naming : value;
	next->words.len = 0;
	pointer_write(&next->words, checker->root, next->value);
	if (next->words.len > 0 || checker->in_array)
		buf_string(&next->words, checker->naming != NULL ? ": as a name, " : ": ");
	return &next->words;
}

/* Keep the miss that was begun, unless another path through the schema found it already. */
static bool
end(struct checker *checker, const struct json *found)
{
	struct miss *last = &checker->misses[checker->miss_count];
	bool repeated = false;

	if (found != NULL) {
		buf_string(&last->words, ", found ");
		write_found(&last->words, found);
	}
	for (const struct miss *earlier = checker->misses; earlier < last; earlier++)
		repeated |= span_equal(buf_view(&earlier->words), buf_view(&last->words));
	checker->miss_count += !repeated;
	checker->stumbles++;
	return wants_misses(checker);
}

bool
miss(struct checker *checker, const struct json *value, const char *format, ...)
{
	struct buf *words = begin(checker, value);
	va_list arguments;

	if (words == NULL)
		return false;
	va_start(arguments, format);
	buf_vprintf(words, format, arguments);
	va_end(arguments);
	return end(checker, NULL);
}

bool
miss_expected(struct checker *checker, const struct json *value, const char *format, ...)
{
	struct buf *words = begin(checker, value);
	va_list arguments;

	if (words == NULL)
		return false;
	buf_string(words, "expected ");
	va_start(arguments, format);
	buf_vprintf(words, format, arguments);
	va_end(arguments);
	return end(checker, value);
}

/* Add to a list of alternatives. Returns false once the list is too long to be of use. */
static bool
write_alternative(struct buf *list, struct span text)
{
	if (list->len > SHOWN_CHOICES) {
		if (memcmp(list->at + list->len - 7, " or ...", 7) != 0)
			buf_string(list, " or ...");
		return false;
	}
	buf_string(list, list->len > 0 ? " or " : "");
	text_excerpt(list, text, SHOWN_VALUE);
	return true;
}

static void
write_types(struct buf *list, unsigned types)
{
	if (types & TYPE_NUMBER)
		types &= ~(unsigned)TYPE_INTEGER;
	for (const struct type_name *name = type_names; name->keyword != NULL; name++)
		if (types & name->types)
			write_alternative(list, span_of(name->words));
}

static void
write_choice(struct buf *list, const struct choice *choice)
{
	const struct json *allowed = choice->first;

	for (size_t i = 0; i < choice->count && write_alternative(list, json_spelling(allowed));
	     i++)
		allowed += allowed->size;
}

/* Frees the list. */
static bool
miss_alternatives(struct checker *checker, const struct json *value, struct buf *list)
{
	bool more = list->len > 0 ? miss_expected(checker, value, "%s", buf_terminate(list))
	                          : miss(checker, value, "not allowed here");

	buf_free(list);
	return more;
}

bool
miss_type(struct checker *checker, const struct json *value, unsigned types)
{
	struct buf list = {0};

	if (!checker->explaining)
		return false;
	write_types(&list, types);
	return miss_alternatives(checker, value, &list);
}

bool
miss_choice(struct checker *checker, const struct json *value, const struct choice *choice)
{
	struct buf list = {0};

	if (!checker->explaining)
		return false;
	write_choice(&list, choice);
	return miss_alternatives(checker, value, &list);
}

bool
miss_bound(struct checker *checker, const struct json *value, const struct bound *bound)
{
	static const char *const words[] = {
	    [AT_LEAST] = "at least", [ABOVE] = "more than",           [AT_MOST] = "at most",
	    [BELOW] = "less than",   [MULTIPLE_OF] = "a multiple of",
	};

	return miss_expected(checker, value, "%s %.*s", words[bound->kind],
	                     SPAN_ARGUMENTS(json_spelling(bound->source)));
}

bool
miss_range(struct checker *checker, const struct json *value, struct range range, size_t count,
           const char *unit)
{
	size_t limit = count < range.least ? range.least : range.most;
	const char *side = count < range.least ? "at least" : "at most";

	return miss(checker, value, "expected %s %zu %s%s, found %zu",
	            range.least == range.most ? "exactly" : side, limit, unit, plural(limit),
	            count);
}

static bool
miss_member(struct checker *checker, const struct json *object, const struct json *name,
            const struct json *because_of)
{
	if (because_of == NULL)
		return miss(checker, object, "lacks the required member %.*s",
		            SPAN_ARGUMENTS(json_spelling(name)));
	return miss(checker, object, "lacks the member %.*s, which %.*s requires",
	            SPAN_ARGUMENTS(json_spelling(name)),
	            SPAN_ARGUMENTS(json_key_spelling(because_of)));
}

bool
miss_members(struct checker *checker, const struct json *object, const struct json *names,
             const struct json *because_of)
{
	struct pool pool = {0};
	struct names present = {0};
	bool more = checker->explaining;

	json_each (member, more ? object : NULL)
		names_add(&present, &pool, json_key(member));
	json_each (name, more ? names : NULL)
		if (more && names_find(&present, exact_text(name, &checker->text)) == NULL)
			more = miss_member(checker, object, name, because_of);
	pool_free(&pool);
	return more;
}

/* How well a value suits a branch, judged by the value and its members alone. */
struct fit {
	long score;
	int rules_left;
	const struct json *clash; /* the first value that has the wrong type or constant */
	const struct choice *choice;
	unsigned types; /* what was wanted there, where no choice says */
};

static void
clash(struct fit *fit, const struct json *value, const struct choice *choice, unsigned types)
{
	if (fit->clash != NULL && fit->clash <= value)
		return;
	fit->clash = value;
	fit->choice = choice;
	fit->types = types;
}

/* A member's constant tells branches apart: "event_type", "kind" and the like. */
static void
fit_member(struct checker *checker, struct fit *fit, const struct name *name,
           const struct json *member)
{
	const struct rule *rule = name->value;

	fit->score += name->required ? 2 : 1;
	while (rule != NULL && rule->choices == NULL)
		rule = rule->ref;
	if (rule == NULL)
		return;
	long weight = rule->choices->count == 1 ? 1000 : 20;

	if (choice_allows(rule->choices, member, &checker->text)) {
		fit->score += weight;
	} else {
		fit->score -= weight;
		clash(fit, member, rule->choices, 0);
	}
}

static void
fit_rule(struct checker *checker, struct fit *fit, const struct rule *rule,
         const struct json *value)
{
	if (rule == NULL || fit->rules_left-- <= 0)
		return;
	if (rule->choices != NULL && !choice_allows(rule->choices, value, &checker->text))
		clash(fit, value, rule->choices, 0);
	if (!has_type(rule->types, value))
		clash(fit, value, NULL, rule->types);
	if (value->type == JSON_OBJECT) {
		fit->score -= (long)rule->required_count;
		json_each (member, value) {
			const struct name *name = names_find(&rule->properties, json_key(member));

			if (name != NULL)
				fit_member(checker, fit, name, member);
		}
	}
	fit_rule(checker, fit, rule->ref, value);
	fit_rule(checker, fit, rule->dynamic_ref, value);
	for (const struct link *part = rule->all_of; part != NULL; part = part->next)
		fit_rule(checker, fit, part->rule, value);
}

const struct rule *
meant_branch(struct checker *checker, const struct link *branches, const struct json *value)
{
	const struct rule *meant = branches->rule;
	const struct json *place = NULL;
	struct buf wanted = {0};
	unsigned types = 0;
	long best = LONG_MIN;
	bool all_clash = true, same_choice = true;
	const struct choice *first_choice = NULL;

	for (const struct link *branch = branches; branch != NULL; branch = branch->next) {
		struct fit fit = {.rules_left = FIT_RULES};

		fit_rule(checker, &fit, branch->rule, value);
		if (branch == branches) {
			place = fit.clash;
			first_choice = fit.choice;
		}
		all_clash &= fit.clash != NULL && fit.clash == place;
		same_choice &= fit.choice != NULL && first_choice != NULL &&
		               span_equal(json_spelling(fit.choice->first),
		                          json_spelling(first_choice->first));
		types |= fit.types;
		if (fit.choice != NULL)
			write_choice(&wanted, fit.choice);
		if (fit.clash != value && fit.score > best) {
			best = fit.score;
			meant = branch->rule;
		}
	}
	/* A constant that the branches have in common does not tell them apart. */
	if (!all_clash || same_choice) {
		buf_free(&wanted);
		return meant;
	}
	write_types(&wanted, types);
	miss_alternatives(checker, place, &wanted);
	return NULL;
}
