/* Which subschema each URI names. */
#include "base/text.h"
#include "schema/compiler.h"
#include "schema/uri.h"

static struct rule *
want(struct compiler *compiler, struct rule *rule)
{
	if (rule != NULL && rule->state == RULE_SEEN) {
		rule->state = RULE_QUEUED;
		*compiler->last = rule;
		compiler->last = &rule->queued;
		compiler->schema->rule_count++;
	}
	return rule;
}

static struct place *
place_of(struct compiler *compiler, const struct json *value)
{
	return table_add(&compiler->places, &value, NULL);
}

struct rule *
rule_of(struct compiler *compiler, const struct json *subschema)
{
	return want(compiler, place_of(compiler, subschema)->rule);
}

/* A reference made absolute, in the pool. The fragment is cut off, and left in *fragment. */
static struct span
absolute(struct compiler *compiler, struct span base, const struct json *reference,
         struct span *fragment)
{
	struct buf resolved = {0};

	uri_resolve(&resolved, base, json_text(reference, &compiler->text));
	struct span uri = pool_copy(compiler->pool, buf_view(&resolved));

	buf_free(&resolved);
	*fragment = uri_split(uri).fragment;
	if (fragment->at != NULL)
		uri.len -= fragment->len + 1;
	return uri;
}

/* A document that is read a second time, under another URI, may name the same things again. */
static void
name_resource(struct compiler *compiler, struct span uri, struct resource *resource)
{
	struct name *name = names_add(&compiler->resources, compiler->pool, uri);
	const struct resource *earlier = name->value;
	const struct json *source = resource->root->source;

	if (earlier == NULL)
		name->value = resource;
	else if (!span_equal(json_spelling(earlier->root->source), json_spelling(source)))
		refuse(compiler, resource->document, source, "two schemas have the URI %.*s",
		       SPAN_ARGUMENTS(uri));
}

static struct resource *
begin_resource(struct compiler *compiler, struct rule *root, const struct resource *outer)
{
	struct resource *resource = pool_alloc(compiler->pool, sizeof *resource, NULL);
	const struct json *id = json_get(root->source, "$id");
	struct span fragment;

	*resource = (struct resource){
	    .uri = id != NULL ? absolute(compiler, outer->uri, id, &fragment) : outer->uri,
	    .root = root,
	    .document = outer->document,
	    .vocabularies =
	        dialect_of(compiler, outer->document, root->source, outer->vocabularies),
	};
	name_resource(compiler, resource->uri, resource);
	return resource;
}

static void
name_anchor(struct compiler *compiler, struct names *anchors, struct rule *rule,
            const struct json *anchor)
{
	struct name *name = names_add(anchors, compiler->pool, exact_text(anchor, &compiler->text));

	if (name->value != NULL && name->value != rule)
		refuse(compiler, rule->resource->document, anchor, "this anchor is defined twice");
	name->value = rule;
}

/* Make a rule for a subschema and for each within it, and note the names that they go by. */
static struct rule *
enter(struct compiler *compiler, const struct json *source, struct resource *resource)
{
	const struct json *anchor = json_get(source, "$anchor");
	const struct json *dynamic = json_get(source, "$dynamicAnchor");
	struct place *place = place_of(compiler, source);

	if (place->rule != NULL)
		return place->rule;
	struct rule *rule = place->rule = pool_alloc(compiler->pool, sizeof *rule, NULL);

	rule->source = source;
	if (resource->root == NULL || json_get(source, "$id") != NULL)
		resource = begin_resource(compiler, rule, resource);
	else
		dialect_of(compiler, resource->document, source, resource->vocabularies);
	rule->resource = resource;
	if (anchor != NULL)
		name_anchor(compiler, &resource->anchors, rule, anchor);
	if (dynamic != NULL) {
		name_anchor(compiler, &resource->anchors, rule, dynamic);
		name_anchor(compiler, &resource->dynamic_anchors, want(compiler, rule), dynamic);
	}
	json_each (member, source) {
		const struct keyword *keyword = keyword_find(resource, member);

		if (keyword != NULL && keyword->holds == HOLDS_SCHEMA)
			enter(compiler, member, resource);
		if (keyword == NULL || keyword->holds != HOLDS_SCHEMAS)
			continue;
		json_each (item, member)
			if (item->type != JSON_ARRAY)
				enter(compiler, item, resource);
	}
	return rule;
}

struct rule *
document_enter(struct compiler *compiler, const struct document *document, struct span uri)
{
	struct resource outside = {.uri = pool_copy(compiler->pool, uri), .document = document};

	/* The dialect comes first: a schema of another draft may well look malformed in ours. */
	outside.vocabularies = dialect_of(compiler, document, document->root, VOCABULARY_STANDARD);
	if (compiler->failed || !document_vet(compiler, document, document->root))
		return NULL;
	struct rule *root = enter(compiler, document->root, &outside);

	name_resource(compiler, outside.uri, root->resource);
	return compiler->failed ? NULL : want(compiler, root);
}

static const struct json *
element_named(const struct json *array, struct span token)
{
	size_t index = 0;

	if (token.len == 0 || token.len > 9 || (token.len > 1 && *token.at == '0'))
		return NULL;
	for (size_t i = 0; i < token.len; i++) {
		if (!ascii_digit(token.at[i]))
			return NULL;
		index = index * 10 + (size_t)(token.at[i] - '0');
	}
	json_each (element, array)
		if (index-- == 0)
			return element;
	return NULL;
}

/* Through an index, since each of many references may pass through one wide $defs. */
static const struct json *
member_named(struct compiler *compiler, const struct json *object, struct span token)
{
	struct names *members = &place_of(compiler, object)->members;

	if (members->count == 0)
		json_each (member, object)
			names_add(members, compiler->pool, json_key(member))->value =
			    (void *)member;
	return names_get(members, token);
}

/* Take "/token" off the front of a JSON pointer, and undo its escapes. */
static struct span
next_token(struct span *pointer, struct buf *token)
{
	token->len = 0;
	span_cut(pointer, 1);
	while (pointer->len > 0 && *pointer->at != '/') {
		if (span_starts(*pointer, "~0") || span_starts(*pointer, "~1"))
			buf_char(token, span_cut(pointer, 2).at[1] == '0' ? '~' : '/');
		else
			buf_span(token, span_cut(pointer, 1));
	}
	return json_pad(token);
}

static struct rule *
follow_pointer(struct compiler *compiler, struct rule *nearest, struct span pointer)
{
	const struct json *value = nearest->source;

	while (pointer.len > 0) {
		struct span token = next_token(&pointer, &compiler->text);

		value = value->type == JSON_ARRAY ? element_named(value, token)
		                                  : member_named(compiler, value, token);
		if (value == NULL)
			return NULL;
		struct rule *passed = place_of(compiler, value)->rule;

		nearest = passed != NULL ? passed : nearest;
	}
	if (nearest->source == value)
		return nearest;
	/* It lies where no keyword holds a subschema, so nothing has looked at it yet. */
	if (!has_type(TYPE_OBJECT | TYPE_BOOLEAN, value) ||
	    !document_vet(compiler, nearest->resource->document, value))
		return NULL;
	return enter(compiler, value, nearest->resource);
}

static const struct resource *
find_resource(struct compiler *compiler, struct span uri)
{
	if (names_get(&compiler->resources, uri) == NULL) {
		const struct document *document = document_from_uri(compiler, uri);

		if (document == NULL || document_enter(compiler, document, uri) == NULL)
			return NULL;
	}
	return names_get(&compiler->resources, uri);
}

struct rule *
rule_referred(struct compiler *compiler, const struct resource *from, const struct json *reference,
              struct span *dynamic)
{
	struct span fragment, uri = absolute(compiler, from->uri, reference, &fragment);
	const struct resource *resource =
	    span_equal(uri, from->uri) ? from : find_resource(compiler, uri);
	struct rule *rule = NULL;
	struct buf decoded = {0};

	if (resource == NULL)
		return refuse(compiler, from->document, reference,
		              "cannot resolve %.*s; say where it is with --ref URI=PATH",
		              SPAN_ARGUMENTS(uri));
	if (fragment.len == 0 || uri_decode(&decoded, fragment)) {
		fragment = json_pad(&decoded);
		rule = fragment.len == 0 || *fragment.at == '/'
		           ? follow_pointer(compiler, resource->root, fragment)
		           : names_get(&resource->anchors, fragment);
		const struct name *anchor = names_find(&resource->dynamic_anchors, fragment);

		if (anchor != NULL)
			*dynamic = anchor->key;
	}
	buf_free(&decoded);
	if (rule == NULL)
		return refuse(compiler, from->document, reference, "%.*s leads to no schema",
		              SPAN_ARGUMENTS(json_spelling(reference)));
	rule->shared = true;
	return want(compiler, rule);
}
