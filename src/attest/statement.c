#include "attest/statement.h"
#include "base/text.h"
#include "json/parse.h"
#include "json/write.h"

#define STATEMENT_TYPE "https://in-toto.io/Statement/v1"
#define PREDICATE_TYPE "https://in-toto.io/attestation/test-result/v0.1"

enum { HEX_LEN = 2 * DIGEST_BYTES, EXCERPT_BYTES = 1000 };

/* A digest as in-toto spells it, without "sha256:". It lasts until scratch is used again. */
static struct span
bare_hex(const struct digest *digest, struct buf *scratch)
{
	scratch->len = 0;
	digest_write(scratch, digest);
	return (struct span){scratch->at + scratch->len - HEX_LEN, HEX_LEN};
}

/* Add the members of a resource descriptor, and its closing brace. */
static void
end_descriptor(struct buf *out, const char *name, const struct digest *digest)
{
	struct buf scratch = {0};

	buf_string(out, "\"digest\":{\"sha256\":");
	json_write_string(out, bare_hex(digest, &scratch));
	buf_string(out, "},\"name\":");
	json_write_string(out, span_of(name));
	buf_char(out, '}');
	buf_free(&scratch);
}

/* Add the options that were given, as the words of a command line in a JSON array. */
static void
write_options(struct buf *out, const struct option *options)
{
	const char *comma = "";

	buf_char(out, '[');
	for (const struct option *option = options; option->name != NULL; option++) {
		size_t times = option->list != NULL   ? option->list->count
		               : option->text != NULL ? *option->text != NULL
		                                      : *option->flag;

		for (size_t i = 0; i < times; i++, comma = ",") {
			buf_printf(out, "%s\"--%s\"", comma, option->name);
			if (option->flag != NULL)
				continue;
			buf_char(out, ',');
			json_write_string(out, span_of(option->list != NULL ? option->list->at[i]
			                                                    : *option->text));
		}
	}
	buf_char(out, ']');
}

/* A descriptor needs a digest, so the criteria have that of their array. */
static void
write_criteria(struct buf *out, const struct option *criteria)
{
	buf_string(out, "{\"annotations\":{\"options\":");
	size_t start = out->len;

	write_options(out, criteria);
	struct digest digest = digest_of((struct span){out->at + start, out->len - start});

	buf_string(out, "},");
	end_descriptor(out, "agent-gate", &digest);
}

static void
write_rules(struct buf *out, const struct rules *rules)
{
	for (size_t i = 0; i < rules->files.count; i++) {
		struct digest digest = digest_of(buf_view(&rules->texts[i]));

		buf_string(out, ",{\"annotations\":{\"kind\":\"rules\"},");
		end_descriptor(out, rules->files.at[i], &digest);
	}
}

/* Hashes each file of results as the verdict reads it: a second reading could see other bytes. */
struct witness {
	struct hasher hasher;
	struct buf *out;
};

static void
witness_bytes(void *hasher, struct span bytes)
{
	hasher_add(hasher, bytes);
}

static void
witness_file(void *context, const char *file, bool whole)
{
	struct witness *witness = context;
	struct digest digest = hasher_end(&witness->hasher);

	hasher_begin(&witness->hasher);
	if (!whole)
		return;
	buf_string(witness->out, ",{");
	end_descriptor(witness->out, file, &digest);
}

static void
write_results(struct buf *out, struct verdict *verdict, struct stream stream)
{
	struct witness witness = {.out = out};

	hasher_begin(&witness.hasher);
	stream.tap = (struct input_tap){witness_bytes, &witness.hasher};
	verdict->criteria.first_only = true;
	verdict->file_done = witness_file;
	verdict->context = &witness;
	verdict_reduce(verdict, stream);
	verdict->file_done = NULL;
	verdict->context = NULL;
}

static void
write_failure(struct buf *out, const struct verdict *verdict)
{
	struct buf text = {0};

	text_excerpt(&text, buf_view(&verdict->policy), EXCERPT_BYTES);
	buf_string(&text, ": ");
	text_excerpt(&text, buf_view(&verdict->reason), EXCERPT_BYTES);
	json_write_string(out, buf_view(&text));
	buf_free(&text);
}

void
statement_make(struct buf *out, const struct subjects *subjects, const struct option *criteria,
               struct verdict *verdict, struct stream stream)
{
	buf_string(out, "{\"_type\":\"" STATEMENT_TYPE "\",\"predicate\":{\"configuration\":[");
	write_criteria(out, criteria);
	write_rules(out, &verdict->rules);
	write_results(out, verdict, stream);
	buf_string(out, "],\"failedTests\":[");
	if (!verdict_passes(verdict))
		write_failure(out, verdict);
	buf_printf(out, "],\"result\":\"%s\"},\"predicateType\":\"%s\",\"subject\":[",
	           verdict_passes(verdict) ? "PASSED" : "FAILED", PREDICATE_TYPE);
	for (size_t i = 0; i < subjects->files.count; i++) {
		buf_string(out, i > 0 ? ",{" : "{");
		end_descriptor(out, subjects->files.at[i], &subjects->digests[i]);
	}
	buf_string(out, "]}");
}

static bool
names_subject(const struct json *list, const struct digest *digest)
{
	struct buf scratch = {0};
	struct span hex = bare_hex(digest, &scratch);
	bool named = false;

	if (json_type(list) == JSON_ARRAY)
		json_each (subject, list)
			named |= json_equals(json_get_in(subject, "digest", "sha256"), hex);
	buf_free(&scratch);
	return named;
}

static bool
has_passed(const struct json *predicate, struct objection *objection)
{
	const struct json *result = json_get(predicate, "result");
	const struct json *failures = json_get(predicate, "failedTests");
	bool none_failed = json_type(failures) <= JSON_NULL ||
	                   (json_type(failures) == JSON_ARRAY && json_first(failures) == NULL);
	struct buf scratch = {0};

	if (json_is(result, "PASSED") && none_failed)
		return true;
	objection_set(objection, "gate.attest.failed", "the signed verdict %s",
	              json_is(result, "FAILED")   ? "is FAILED"
	              : json_is(result, "PASSED") ? "lists a failure"
	                                          : "is not PASSED");
	struct span first = json_text(json_first(failures), &scratch);

	if (first.len > 0) {
		buf_string(&objection->message, ": ");
		text_excerpt(&objection->message, first, EXCERPT_BYTES);
	}
	buf_free(&scratch);
	return false;
}

static bool
value_holds(const struct json *statement, const struct subjects *subjects,
            struct objection *objection)
{
	if (!json_is(json_get(statement, "_type"), STATEMENT_TYPE))
		return objection_set(objection, "gate.attest.type",
		                     "the statement's _type is not " STATEMENT_TYPE);
	if (!json_is(json_get(statement, "predicateType"), PREDICATE_TYPE))
		return objection_set(objection, "gate.attest.type",
		                     "the statement's predicateType is not " PREDICATE_TYPE);
	for (size_t i = 0; i < subjects->files.count; i++)
		if (!names_subject(json_get(statement, "subject"), &subjects->digests[i]))
			return objection_set(
			    objection, "gate.attest.subject",
			    "the verdict is about another artifact: no subject has the hash of %s",
			    subjects->files.at[i]);
	return has_passed(json_get(statement, "predicate"), objection);
}

bool
statement_holds(struct span payload, const struct subjects *subjects, struct objection *objection)
{
	struct json_parser parser = {0};
	struct fault fault = {0};
	const struct json *statement = json_parse(&parser, payload, &fault);
	bool holds = statement != NULL
	                 ? value_holds(statement, subjects, objection)
	                 : objection_set(objection, "gate.attest.malformed",
	                                 "the signed payload is not JSON: %s", fault.cause);

	json_parser_free(&parser);
	return holds;
}
