/* What each keyword sets in a rule. The metaschema has vouched for the shape of its value. */
#include <stddef.h>

#include "base/memory.h"
#include "schema/compiler.h"

#define NEW(compiler, type) ((type *)pool_alloc((compiler)->pool, sizeof(type), NULL))

#define COMPILES(name) \
	static void name(struct compiler *compiler __attribute__((unused)), \
	                 struct rule *rule __attribute__((unused)), const struct json *value, \
	                 void *field __attribute__((unused)))

static void
release_pattern(void *holder)
{
	if (*(struct pattern **)holder != NULL)
		pattern_free(*(struct pattern **)holder);
}

static struct pattern *
new_pattern(struct compiler *compiler, const struct rule *rule, const struct json *place,
            struct span source)
{
	struct pattern **holder = pool_alloc(compiler->pool, sizeof(void *), release_pattern);
	struct fault fault = {0};

	*holder = pattern_compile(source, &fault);
	if (*holder == NULL)
		refuse(compiler, rule->resource->document, place, "%s", fault.cause);
	return *holder;
}

COMPILES(subschema)
{
	*(struct rule **)field = rule_of(compiler, value);
}

/* In front of any that the field holds. An item that lists names has no rule. */
COMPILES(subschemas)
{
	struct link **end = field, *rest = *end;

	json_each (item, value) {
		*end = NEW(compiler, struct link);
		**end = (struct link){rest, rule_of(compiler, item), .source = item};
		end = &(*end)->next;
	}
}

/* A user's definitions are compiled even if unused, to find their faults. */
COMPILES(definitions)
{
	json_each (item, rule->resource->document->built_in ? NULL : value)
		rule_of(compiler, item);
}

COMPILES(reference)
{
	rule->ref = rule_referred(compiler, rule->resource, value, &(struct span){0});
}

COMPILES(dynamic_reference)
{
	rule->dynamic_ref = rule_referred(compiler, rule->resource, value, &rule->dynamic_anchor);
}

COMPILES(properties)
{
	json_each (member, value)
		names_add(&rule->properties, compiler->pool, json_key(member))->value =
		    rule_of(compiler, member);
}

COMPILES(required)
{
	json_each (name, value) {
		struct span key = exact_text(name, &compiler->text);

		names_add(&rule->properties, compiler->pool, key)->required = true;
		rule->required_count++;
	}
}

COMPILES(pattern_properties)
{
	subschemas(compiler, rule, value, field);
	for (struct link *link = rule->pattern_properties; link != NULL; link = link->next)
		link->pattern = new_pattern(compiler, rule, link->source, json_key(link->source));
}

static unsigned
type_named(const struct json *name)
{
	for (const struct type_name *type = type_names; type->keyword != NULL; type++)
		if (json_is(name, type->keyword))
			return type->types;
	return 0;
}

COMPILES(type)
{
	rule->types = type_named(value);
	json_each (name, value)
		rule->types |= type_named(name);
}

static void
add_choice(struct compiler *compiler, struct rule *rule, const struct json *first, size_t count)
{
	struct choice *choice = NEW(compiler, struct choice);

	*choice = (struct choice){rule->choices, first, .count = count};
	choice->sorted = pool_alloc(compiler->pool, count * sizeof *choice->sorted, NULL);
	for (size_t i = 0; i < count; i++, first += first->size) {
		choice->sorted[i].value = first;
		if (first->type == JSON_STRING)
			names_add(&choice->strings, compiler->pool,
			          exact_text(first, &compiler->text));
	}
	qsort(choice->sorted, count, sizeof *choice->sorted, ranked_compare);
	rule->choices = choice;
}

COMPILES(constant)
{
	add_choice(compiler, rule, value, 1);
}

COMPILES(enumeration)
{
	add_choice(compiler, rule, json_count(value) > 0 ? value + 1 : value, json_count(value));
}

COMPILES(bound)
{
	static const char *const kinds[] = {
	    [AT_LEAST] = "minimum",       [ABOVE] = "exclusiveMinimum", [AT_MOST] = "maximum",
	    [BELOW] = "exclusiveMaximum", [MULTIPLE_OF] = "multipleOf",
	};
	struct bound *added = NEW(compiler, struct bound);

	*added = (struct bound){rule->bounds, value, exact_read(value), AT_LEAST};
	while (added->kind < MULTIPLE_OF && !span_is(json_key(value), kinds[added->kind]))
		added->kind++;
	if (added->kind == MULTIPLE_OF && added->limit.count > EXACT_MAX_DIVISOR_DIGITS)
		refuse(compiler, rule->resource->document, value,
		       "has more than %d significant digits", EXACT_MAX_DIVISOR_DIGITS);
	rule->bounds = added;
}

/* No value has as many of anything as a count that does not fit. */
COMPILES(count)
{
	int64_t whole;

	*(size_t *)field =
	    json_integer(value, &whole) && whole < INT32_MAX ? (size_t)whole : INT32_MAX;
}

COMPILES(flag)
{
	*(bool *)field = value->type == JSON_TRUE;
}

COMPILES(pattern)
{
	rule->pattern = new_pattern(compiler, rule, value, json_text(value, &compiler->text));
}

COMPILES(format)
{
	bool demanded = rule->resource->vocabularies & VOCABULARY_FORMAT_ASSERTION;

	if (demanded || !compiler->options->no_format)
		rule->format = format_find(json_text(value, &compiler->text));
	if (demanded && rule->format == NULL)
		refuse(compiler, rule->resource->document, value,
		       "this format is unknown, and the dialect demands that it be checked");
}

#define FIELD(name) offsetof(struct rule, name)
#define APPLIES_ONE(name, types, field) \
	{ \
		name, VOCABULARY_APPLICATOR, HOLDS_SCHEMA, types, subschema, FIELD(field) \
	}
#define APPLIES_MANY(name, types, compile, field) \
	{ \
		name, VOCABULARY_APPLICATOR, HOLDS_SCHEMAS, types, compile, FIELD(field) \
	}
#define ASSERTS(name, types, compile, field) \
	{ \
		name, VOCABULARY_VALIDATION, HOLDS_DATA, types, compile, FIELD(field) \
	}

static const struct keyword keywords[] = {
    ASSERTS("type", 0, type, types),
    {"$ref", VOCABULARY_CORE, HOLDS_DATA, TYPE_ANY, reference, 0},
    {"$dynamicRef", VOCABULARY_CORE, HOLDS_DATA, TYPE_ANY, dynamic_reference, 0},
    {"$defs", VOCABULARY_CORE, HOLDS_SCHEMAS, 0, definitions, 0},
    {"format", VOCABULARY_FORMAT, HOLDS_DATA, TYPE_STRING, format, 0},
    ASSERTS("const", TYPE_ANY, constant, choices),
    ASSERTS("enum", TYPE_ANY, enumeration, choices),

    ASSERTS("minimum", TYPE_NUMBER, bound, bounds),
    ASSERTS("maximum", TYPE_NUMBER, bound, bounds),
    ASSERTS("exclusiveMinimum", TYPE_NUMBER, bound, bounds),
    ASSERTS("exclusiveMaximum", TYPE_NUMBER, bound, bounds),
    ASSERTS("multipleOf", TYPE_NUMBER, bound, bounds),

    ASSERTS("pattern", TYPE_STRING, pattern, pattern),
    ASSERTS("minLength", TYPE_STRING, count, length.least),
    ASSERTS("maxLength", TYPE_STRING, count, length.most),

    APPLIES_MANY("properties", TYPE_OBJECT, properties, properties),
    APPLIES_MANY("patternProperties", TYPE_OBJECT, pattern_properties, pattern_properties),
    APPLIES_MANY("dependentSchemas", TYPE_OBJECT, subschemas, dependents),
    APPLIES_ONE("additionalProperties", TYPE_OBJECT, additional),
    APPLIES_ONE("propertyNames", TYPE_OBJECT, property_names),
    ASSERTS("required", TYPE_OBJECT, required, properties),
    ASSERTS("dependentRequired", TYPE_OBJECT, subschemas, dependents),
    ASSERTS("minProperties", TYPE_OBJECT, count, members.least),
    ASSERTS("maxProperties", TYPE_OBJECT, count, members.most),

    APPLIES_MANY("prefixItems", TYPE_ARRAY, subschemas, prefix_items),
    APPLIES_ONE("items", TYPE_ARRAY, items),
    APPLIES_ONE("contains", TYPE_ARRAY, contains),
    ASSERTS("minItems", TYPE_ARRAY, count, elements.least),
    ASSERTS("maxItems", TYPE_ARRAY, count, elements.most),
    ASSERTS("minContains", TYPE_ARRAY, count, contained.least),
    ASSERTS("maxContains", TYPE_ARRAY, count, contained.most),
    ASSERTS("uniqueItems", TYPE_ARRAY, flag, unique),

    APPLIES_MANY("allOf", TYPE_ANY, subschemas, all_of),
    APPLIES_MANY("anyOf", TYPE_ANY, subschemas, any_of),
    APPLIES_MANY("oneOf", TYPE_ANY, subschemas, one_of),
    APPLIES_ONE("not", TYPE_ANY, negated),
    APPLIES_ONE("if", TYPE_ANY, condition),
    APPLIES_ONE("then", 0, then),
    APPLIES_ONE("else", 0, otherwise),

    {"unevaluatedItems", VOCABULARY_UNEVALUATED, HOLDS_SCHEMA, TYPE_ARRAY, subschema,
     FIELD(unevaluated_items)},
    {"unevaluatedProperties", VOCABULARY_UNEVALUATED, HOLDS_SCHEMA, TYPE_OBJECT, subschema,
     FIELD(unevaluated_properties)},

    /* Older drafts' names, which 2020-12 reserves. To ignore a constraint would be to pass. */
    {"definitions", VOCABULARY_CORE, HOLDS_SCHEMAS, 0, definitions, 0},
    APPLIES_MANY("dependencies", TYPE_OBJECT, subschemas, dependents),
};

const struct keyword *
keyword_find(const struct resource *resource, const struct json *member)
{
	for (const struct keyword *keyword = keywords; keyword < keywords + COUNT_OF(keywords);
	     keyword++)
		if (*keyword->name == *member->key && span_is(json_key(member), keyword->name))
			return resource->vocabularies & keyword->vocabulary ? keyword : NULL;
	return NULL;
}

void
rule_compile(struct compiler *compiler, struct rule *rule)
{
	unsigned concerned = 0;

	rule->types = rule->source->type == JSON_FALSE ? 0 : TYPE_ANY;
	rule->length = rule->members = rule->elements = (struct range){0, SIZE_MAX};
	rule->contained = (struct range){1, SIZE_MAX};
	json_each (member, rule->source) {
		const struct keyword *keyword = keyword_find(rule->resource, member);

		if (keyword == NULL)
			continue;
		keyword->compile(compiler, rule, member, (char *)rule + keyword->field);
		concerned |= keyword->concerns;
		rule->keyword_count += keyword->compile != definitions;
		rule->needs_whole_array |= (keyword->concerns & TYPE_ARRAY) &&
		                           keyword->field != FIELD(items) &&
		                           keyword->field != FIELD(elements.least);
	}
	if (rule->condition == NULL)
		rule->then = rule->otherwise = NULL;
	if (rule->resource->dynamic_anchors.count > 0)
		rule->scope = &rule->resource->dynamic_anchors;
	rule->needs_whole_array |= rule->elements.least > 1 || rule->scope != NULL;
	rule->trivial = rule->types & ~concerned;
	rule->rare_object = rule->pattern_properties || rule->property_names;
	rule->composite = rule->ref || rule->dynamic_ref || rule->all_of || rule->any_of ||
	                  rule->one_of || rule->negated || rule->condition || rule->dependents ||
	                  rule->unevaluated_items || rule->unevaluated_properties;
}
