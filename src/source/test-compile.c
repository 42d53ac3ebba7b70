/* From the YAML of a test to its tree. Each step fills in *to at once, so that all can be freed. */
#include <stdlib.h>

#include "base/memory.h"
#include "base/text.h"
#include "source/test.h"

#define TEST_KEYS "a .path, all, any, not, type, exists, empty, starts, ends, contains, key, in"

enum { ANY_PRESENT = ~(1 << JSON_ABSENT) & 0xff };

struct compiler {
	const struct config *config;
	struct fault *fault;
};

static struct test *
add(struct test **to, enum test_kind kind)
{
	*to = xcalloc(1, sizeof **to);
	(*to)->kind = kind;
	return *to;
}

static int
compile_text(struct compiler *compiler, struct test **to, enum test_kind kind,
             const struct json *node)
{
	struct buf text = {0};

	if (node->type != JSON_STRING)
		return config_fault(compiler->config, node, compiler->fault,
		                    "expected text, not %s", json_type_name(node));
	json_unescape(&text, node);
	for (size_t i = 0; i < text.len; i++)
		text.at[i] = ascii_lower(text.at[i]);
	add(to, kind)->text = (struct span){buf_terminate(&text), text.len};
	return 0;
}

static int
compile_type(struct compiler *compiler, struct test **to, const struct json *node)
{
	static const char *const names[] = {
	    [JSON_NULL] = "null",     [JSON_FALSE] = "boolean", [JSON_TRUE] = "boolean",
	    [JSON_NUMBER] = "number", [JSON_STRING] = "string", [JSON_ARRAY] = "array",
	    [JSON_OBJECT] = "object",
	};
	struct test *test = add(to, TEST_TYPE);

	for (enum json_type type = JSON_NULL; type <= JSON_OBJECT; type++)
		if (json_is(node, names[type]) || (type == JSON_NULL && node->type == JSON_NULL))
			test->bits |= 1U << type;
	if (test->bits != 0)
		return 0;
	return config_fault(compiler->config, node, compiler->fault,
	                    "a type is string, number, boolean, null, array or object");
}

static int compile(struct compiler *compiler, struct test **to, const struct json *node);

/* One operand of an operator: a type, a text, or for TEST_ALL and TEST_ANY a test. */
static int
compile_operand(struct compiler *compiler, struct test **to, enum test_kind kind,
                const struct json *node)
{
	if (kind == TEST_TYPE)
		return compile_type(compiler, to, node);
	return kind >= TEST_IS ? compile_text(compiler, to, kind, node)
	                       : compile(compiler, to, node);
}

static int
compile_list(struct compiler *compiler, struct test **to, enum test_kind kind,
             const struct json *node)
{
	if (node->type != JSON_ARRAY)
		return compile_operand(compiler, to, kind, node);
	if (node->size == 1)
		return config_fault(compiler->config, node, compiler->fault,
		                    "a list of tests is empty");
	to = &add(to, kind == TEST_ALL ? TEST_ALL : TEST_ANY)->parts;
	json_each (item, node) {
		if (compile_operand(compiler, to, kind, item) < 0)
			return -1;
		to = &(*to)->next;
	}
	return 0;
}

static int
compile_flag(struct compiler *compiler, struct test **to, const struct json *entry)
{
	if (entry->type != JSON_TRUE && entry->type != JSON_FALSE)
		return config_fault(compiler->config, entry, compiler->fault,
		                    "expected true or false");
	if (span_is(json_key(entry), "exists")) {
		add(to, TEST_TYPE)->bits =
		    entry->type == JSON_TRUE ? ANY_PRESENT : 1 << JSON_ABSENT;
	} else if (entry->type == JSON_TRUE) {
		add(to, TEST_EMPTY);
	} else {
		struct test *present = add(&add(to, TEST_ALL)->parts, TEST_TYPE);

		present->bits = ANY_PRESENT;
		add(&add(&present->next, TEST_NOT)->parts, TEST_EMPTY);
	}
	return 0;
}

static int
read_path(struct json_path *path, const struct config *config, const struct json *node,
          struct span text, struct fault *fault)
{
	if (json_path_parse(path, text))
		return 0;
	return config_fault(config, node, fault,
	                    "'%.*s' is no path; write one as .a.b, .\"a key\" or .list[]",
	                    (int)text.len, text.at);
}

int
path_compile(struct json_path *path, const struct config *config, const struct json *node,
             bool may_iterate, struct fault *fault)
{
	struct buf scratch = {0};
	int status = read_path(path, config, node, json_text(node, &scratch), fault);

	buf_free(&scratch);
	if (status == 0 && path->iterates && !may_iterate)
		return config_fault(config, node, fault, "this path may not hold []");
	return status;
}

static int
compile_path(struct compiler *compiler, struct test **to, const struct json *entry)
{
	struct json_path path;
	int status =
	    read_path(&path, compiler->config, &(struct json){.text = json_key_spelling(entry).at},
	              json_key(entry), compiler->fault);
	int steps = 0;

	for (struct span rest = buf_view(&path.names); status == 0 && rest.len > 0;
	     to = &(*to)->parts) {
		struct span name = span_unpack(&rest);

		add(to, span_is(name, JSON_PATH_EACH) ? TEST_ITEM : TEST_MEMBER)->text =
		    (struct span){xstrndup(name.at, name.len), name.len};
		if (++steps > JSON_MAX_DEPTH)
			status = config_fault(compiler->config, entry, compiler->fault,
			                      "the path is too long");
	}
	json_path_free(&path);
	return status == 0 ? compile(compiler, to, entry) : -1;
}

static int
compile_entry(struct compiler *compiler, struct test **to, const struct json *entry)
{
	static const struct {
		const char *key;
		enum test_kind kind;
	} lists[] = {{"all", TEST_ALL},       {"any", TEST_ANY},   {"type", TEST_TYPE},
	             {"starts", TEST_STARTS}, {"ends", TEST_ENDS}, {"contains", TEST_CONTAINS},
	             {"in", TEST_IN}};
	struct span key = json_key(entry);

	if (span_starts(key, "."))
		return compile_path(compiler, to, entry);
	if (span_is(key, "not") || span_is(key, "key"))
		return compile(compiler, &add(to, span_is(key, "not") ? TEST_NOT : TEST_KEY)->parts,
		               entry);
	if (span_is(key, "exists") || span_is(key, "empty"))
		return compile_flag(compiler, to, entry);
	for (size_t i = 0; i < COUNT_OF(lists); i++)
		if (span_is(key, lists[i].key))
			return compile_list(compiler, to, lists[i].kind, entry);
	return config_unknown_key(compiler->config, entry, TEST_KEYS, compiler->fault);
}

static int
compile_mapping(struct compiler *compiler, struct test **to, const struct json *node)
{
	if (node->size == 1)
		return config_fault(compiler->config, node, compiler->fault, "a test is empty");
	if (json_count(node) > 1)
		to = &add(to, TEST_ALL)->parts;
	json_each (entry, node) {
		if (compile_entry(compiler, to, entry) < 0)
			return -1;
		to = &(*to)->next;
	}
	return 0;
}

static int
compile(struct compiler *compiler, struct test **to, const struct json *node)
{
	if (node->type == JSON_OBJECT)
		return compile_mapping(compiler, to, node);
	if (node->type == JSON_ARRAY)
		return compile_list(compiler, to, TEST_ANY, node);
	if (node->type == JSON_STRING)
		return compile_text(compiler, to, TEST_IS, node);
	if (node->type == JSON_NUMBER)
		add(to, TEST_NUMBER)->number = json_double(node);
	else
		add(to, TEST_TYPE)->bits = 1U << node->type;
	return 0;
}

int
test_compile(struct test **test, const struct config *config, const struct json *node,
             struct fault *fault)
{
	*test = NULL;
	if (node == NULL)
		return 0;
	/* A record is an object, so a bare word here, such as a jq condition, would never hold. */
	if (node->type < JSON_ARRAY)
		return config_fault(
		    config, node, fault,
		    "a test of a record is a mapping such as {.kind: denied}, not %s",
		    json_type_name(node));
	return compile(&(struct compiler){config, fault}, test, node);
}

void
test_free(struct test *test)
{
	while (test != NULL) {
		struct test *next = test->next;

		test_free(test->parts);
		free((char *)test->text.at);
		free(test);
		test = next;
	}
}
