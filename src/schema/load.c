/* Finding and reading schema documents, and refusing those that are malformed. */
#include "base/memory.h"
#include "base/text.h"
#include "schema/compiler.h"
#include "schema/uri.h"
#include "share/share.h"
#include "stream/input.h"

/* A fault outlives its document, so any name but the user's own goes into the cause. */
static void *
blame(struct compiler *compiler, const char *name, struct fault fault)
{
	struct buf words = {0};

	if (compiler->failed)
		return NULL;
	compiler->failed = true;
	fault.file = name;
	*compiler->fault = fault;
	if (name != compiler->file) {
		fault_describe(&words, &fault);
		*compiler->fault = (struct fault){.file = compiler->file};
		fault_set(compiler->fault, "%s", buf_terminate(&words));
		buf_free(&words);
	}
	return NULL;
}

static struct fault
fault_at(const struct document *document, const struct json *value)
{
	struct fault fault = {.line = 1, .column = 1};
	const char *start = document->parser.text;

	fault_advance(&fault, (struct span){start, (size_t)(value->text - start)});
	fault.column = 0;
	return fault;
}

void *
refuse(struct compiler *compiler, const struct document *document, const struct json *value,
       const char *format, ...)
{
	struct buf words = {0};
	va_list arguments;

	if (compiler->failed)
		return NULL;
	struct fault fault = fault_at(document, value);

	pointer_write(&words, document->root, value);
	buf_string(&words, words.len > 0 ? ": " : "");
	va_start(arguments, format);
	buf_vprintf(&words, format, arguments);
	va_end(arguments);
	fault_set(&fault, "%s", buf_terminate(&words));
	buf_free(&words);
	return blame(compiler, document->name, fault);
}

static void
document_release(void *document)
{
	json_parser_free(&((struct document *)document)->parser);
}

static struct document *
document_parse(struct compiler *compiler, const char *name, struct span text, bool built_in)
{
	struct document *document = pool_alloc(compiler->pool, sizeof *document, document_release);
	struct fault fault = {0};

	document->name = name;
	document->built_in = built_in;
	document->root = json_parse(&document->parser, text, &fault);
	return document->root != NULL ? document : blame(compiler, name, fault);
}

struct document *
document_from_file(struct compiler *compiler, const char *file)
{
	struct buf text = {0};
	struct fault fault = {0};
	struct document *document = input_slurp(&text, file, JSON_MAX_BYTES, &fault) == 0
	                                ? document_parse(compiler, file, buf_view(&text), false)
	                                : blame(compiler, file, fault);

	buf_free(&text);
	return document;
}

static const struct share_file *
find_built_in(struct span uri)
{
	const struct share_file *file = NULL;
	struct buf path = {0};

	if (span_starts(uri, SCHEMA_BUILT_IN)) {
		span_cut(&uri, strlen(SCHEMA_BUILT_IN));
		buf_printf(&path, "schemas/%.*s", SPAN_ARGUMENTS(uri));
		file = share_find(share_schemas, buf_view(&path));
	} else if (span_starts(uri, DIALECT_FOLDER)) {
		span_cut(&uri, strlen(DIALECT_FOLDER));
		buf_printf(&path, "metaschema/%.*s.json", SPAN_ARGUMENTS(uri));
		file = share_find(share_metaschema, buf_view(&path));
	}
	buf_free(&path);
	return file;
}

/* Add the path that "URI=PATH" gives to uri, if it is that URI or lies under it. */
static bool
map_uri(struct buf *path, const char *mapping, struct span uri)
{
	size_t len = strcspn(mapping, "=");

	if (len == 0 || mapping[len] == '\0' || span_shared(uri, (struct span){mapping, len}) < len)
		return false;
	if (uri.len > len && uri.at[len] != '/' && strchr("/:", mapping[len - 1]) == NULL)
		return false;
	span_cut(&uri, len);
	buf_string(path, mapping + len + 1);
	if (uri.len == 0)
		return true;
	size_t folder = path->len;

	if (*uri.at != '/' && mapping[strlen(mapping) - 1] != '/')
		buf_char(path, '/');
	/* An escape must not lead out of the folder. */
	return uri_decode(path, uri) && strstr(buf_terminate(path) + folder - 1, "/../") == NULL;
}

/* The file that stands for a URI: by the longest --ref that fits, or else as a file: URI. */
static const char *
find_file(struct compiler *compiler, struct span uri)
{
	const struct arguments *refs = &compiler->options->refs;
	const char *file = NULL;
	struct buf path = {0};
	size_t longest = 0;

	for (size_t i = 0; i <= refs->count; i++) {
		const char *mapping = i < refs->count ? refs->at[i] : "file:///=/";

		path.len = 0;
		if (strcspn(mapping, "=") > longest && map_uri(&path, mapping, uri) &&
		    strlen(buf_terminate(&path)) == path.len) {
			longest = strcspn(mapping, "=");
			file = pool_copy(compiler->pool, buf_view(&path)).at;
		}
	}
	buf_free(&path);
	return file;
}

struct document *
document_from_uri(struct compiler *compiler, struct span uri)
{
	const struct share_file *built_in = find_built_in(uri);

	if (built_in != NULL)
		return document_parse(compiler, built_in->path, built_in->bytes, true);
	const char *file = find_file(compiler, uri);

	return file != NULL ? document_from_file(compiler, file) : NULL;
}

bool
document_vet(struct compiler *compiler, const struct document *document, const struct json *value)
{
	struct checker checker = {0};
	struct fault fault = {0};
	int result = -1;

	if (document->built_in)
		return true;
	if (compiler->metaschema == NULL)
		compiler->metaschema =
		    schema_from_uri(DIALECT, &(struct schema_options){.no_format = true}, &fault);
	if (compiler->metaschema != NULL)
		result = schema_check(compiler->metaschema, value, &checker, &fault);
	if (result > 0) {
		fault = fault_at(document, checker.misses[0].value);
		fault_set(&fault, "malformed schema: %s", buf_terminate(&checker.misses[0].words));
	}
	if (result != 0)
		blame(compiler, document->name, fault);
	checker_free(&checker);
	return result == 0;
}

static unsigned
vocabulary_named(struct span uri)
{
	static const struct {
		const char *uri;
		enum vocabulary vocabulary;
	} known[] = {
	    {DIALECT_FOLDER "vocab/core", VOCABULARY_CORE},
	    {DIALECT_FOLDER "vocab/meta-data", VOCABULARY_CORE},
	    {DIALECT_FOLDER "vocab/content", VOCABULARY_CORE},
	    {DIALECT_FOLDER "vocab/applicator", VOCABULARY_APPLICATOR},
	    {DIALECT_FOLDER "vocab/unevaluated", VOCABULARY_UNEVALUATED},
	    {DIALECT_FOLDER "vocab/validation", VOCABULARY_VALIDATION},
	    {DIALECT_FOLDER "vocab/format-annotation", VOCABULARY_FORMAT},
	    {DIALECT_FOLDER "vocab/format-assertion",
	     VOCABULARY_FORMAT | VOCABULARY_FORMAT_ASSERTION},
	};

	for (size_t i = 0; i < COUNT_OF(known); i++)
		if (span_is(uri, known[i].uri))
			return known[i].vocabulary;
	return 0;
}

static unsigned
vocabularies_of(struct compiler *compiler, const struct document *metaschema)
{
	const struct json *listed = json_get(metaschema->root, "$vocabulary");
	unsigned all = VOCABULARY_CORE;

	if (json_type(listed) != JSON_OBJECT)
		return VOCABULARY_STANDARD;
	json_each (entry, listed) {
		unsigned one = vocabulary_named(json_key(entry));

		if (one == 0 && entry->type != JSON_FALSE) {
			refuse(compiler, metaschema, entry,
			       "this vocabulary is required, and unknown");
			return 0;
		}
		all |= one;
	}
	return all;
}

static bool
is_standard(const struct json *dialect)
{
	return json_is(dialect, DIALECT) || json_is(dialect, DIALECT "#");
}

unsigned
dialect_of(struct compiler *compiler, const struct document *document, const struct json *schema,
           unsigned inherited)
{
	const struct json *dialect = json_get(schema, "$schema");

	if (json_type(dialect) != JSON_STRING)
		return inherited;
	if (is_standard(dialect))
		return VOCABULARY_STANDARD;
	struct span uri = json_text(dialect, &compiler->text);

	uri.len -= uri.len > 0 && uri.at[uri.len - 1] == '#';
	const struct document *metaschema = document_from_uri(compiler, uri);
	const struct json *own = metaschema != NULL ? json_get(metaschema->root, "$schema") : NULL;

	if (metaschema != NULL && (own == NULL || is_standard(own)))
		return vocabularies_of(compiler, metaschema);
	refuse(compiler, document, dialect,
	       "unknown dialect %.*s; use " DIALECT
	       ", or give --ref for a metaschema written in it",
	       SPAN_ARGUMENTS(json_spelling(dialect)));
	return 0;
}
