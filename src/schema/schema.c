/* Compiling a schema: every rule that can be reached, and then a search for endless loops. */
#include <unistd.h>

#include "base/memory.h"
#include "schema/compiler.h"
#include "schema/uri.h"

/* A rule that only refers to another becomes that one, which saves a step on every value. */
static void
shorten(struct rule *rule)
{
	struct rule *queued = rule->queued;

	if (rule->ref == NULL || rule->keyword_count > 1 || rule->scope != NULL)
		return;
	*rule = *rule->ref;
	rule->queued = queued;
}

/* Follow the rules that apply to the same value: one that comes round to itself never ends. */
static void
finish(struct compiler *compiler, struct rule *rule, unsigned depth)
{
	if (rule == NULL || rule->state == RULE_FINISHED || compiler->failed)
		return;
	if (rule->state == RULE_ON_PATH || depth > RULE_MAX_DEPTH) {
		refuse(compiler, rule->resource->document, rule->source, "the schema %s",
		       depth > RULE_MAX_DEPTH ? "nests its references too deeply"
		                              : "refers to itself without end");
		return;
	}
	struct rule *singles[] = {
	    rule->ref,  rule->negated,   rule->condition,
	    rule->then, rule->otherwise, rule->dynamic_anchor.len == 0 ? rule->dynamic_ref : NULL,
	};
	const struct link *lists[] = {rule->all_of, rule->any_of, rule->one_of, rule->dependents};

	rule->state = RULE_ON_PATH;
	for (size_t i = 0; i < COUNT_OF(singles); i++)
		finish(compiler, singles[i], depth + 1);
	for (size_t i = 0; i < COUNT_OF(lists); i++)
		for (const struct link *link = lists[i]; link != NULL; link = link->next)
			finish(compiler, link->rule, depth + 1);
	rule->state = RULE_FINISHED;
	shorten(rule);
}

/* From a file where one is named, and else from what is known by the URI. */
static struct schema *
compile(const char *file, struct span uri, const struct schema_options *options,
        struct fault *fault)
{
	struct schema *schema = xcalloc(1, sizeof *schema);
	struct compiler compiler = {
	    .schema = schema,
	    .pool = &schema->pool,
	    .options = options,
	    .file = file,
	    .places = TABLE_OF(struct place, value),
	    .last = &compiler.first,
	    .fault = fault,
	};
	const struct document *document =
	    file != NULL ? document_from_file(&compiler, file) : document_from_uri(&compiler, uri);

	if (document != NULL)
		schema->root = document_enter(&compiler, document, uri);
	else if (!compiler.failed)
		fault_set(fault, "no schema is known as %.*s", SPAN_ARGUMENTS(uri));
	for (struct rule *rule = compiler.first; rule && !compiler.failed; rule = rule->queued)
		rule_compile(&compiler, rule);
	for (struct rule *rule = compiler.first; rule != NULL; rule = rule->queued)
		finish(&compiler, rule, 0);
	schema_free(compiler.metaschema);
	table_free(&compiler.places);
	buf_free(&compiler.text);
	if (schema->root != NULL && !compiler.failed)
		return schema;
	schema_free(schema);
	return NULL;
}

struct schema *
schema_from_file(const char *file, const struct schema_options *options, struct fault *fault)
{
	char *folder = *file != '/' ? getcwd(NULL, 0) : NULL;
	struct buf path = {0}, uri = {0};

	if (folder != NULL && strcmp(folder, "/") != 0)
		uri_encode_path(&path, span_of(folder));
	buf_string(&path, *file != '/' ? "/" : "/.");
	uri_encode_path(&path, span_of(file));
	uri_resolve(&uri, SPAN("file:///"), buf_view(&path));
	struct schema *schema = compile(file, buf_view(&uri), options, fault);

	free(folder);
	buf_free(&path);
	buf_free(&uri);
	return schema;
}

struct schema *
schema_from_uri(const char *uri, const struct schema_options *options, struct fault *fault)
{
	return compile(NULL, span_of(uri), options, fault);
}

void
schema_free(struct schema *schema)
{
	if (schema != NULL)
		pool_free(&schema->pool);
	free(schema);
}
