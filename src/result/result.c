#include <inttypes.h>

#include "base/output.h"
#include "result/earlier.h"
#include "result/result.h"
#include "stream/input.h"
#include "json/parse.h"
#include "json/write.h"

void
result_lacks(struct result *result, struct span reason)
{
	say("%.*s", (int)reason.len, reason.at);
	violations_add(&result->missing, SPAN("agent-gate.missing-evidence"), SPAN("CRITICAL"),
	               reason);
}

static void
lacks_for(struct result *result, const char *what, const struct fault *fault)
{
	struct buf reason = {0};

	fault_describe(&reason, fault);
	buf_printf(&reason, " (%s)", what);
	result_lacks(result, buf_view(&reason));
	buf_free(&reason);
}

static const struct json *
parse_document(struct json_parser *parser, struct span text, struct fault *fault)
{
	if (span_trim(text).len == 0) {
		fault_set(fault, "the file is empty, so whatever writes it did not finish");
		return NULL;
	}
	const struct json *document = json_parse(parser, text, fault);
	if (document != NULL)
		fault->line = fault->column = 0;
	return document;
}

static void
take_audit(struct result *result, const struct json *document)
{
	const struct json *error = json_get(document, "error");
	const struct json *valid = json_get(document, "audit_valid");
	struct audit *audit = &result->audit;
	struct buf scratch = {0};

	buf_span(&audit->session_id, json_text(json_get(document, "audit_session_id"), &scratch));
	audit->has_exit_code = json_integer(json_get(document, "exit_code"), &audit->exit_code);
	if (json_text(error, &scratch).len > 0)
		result_lacks(result, json_text(error, &scratch));
	else if (error != NULL || valid == NULL || audit->session_id.len == 0)
		result_lacks(result, SPAN("the audit is not one that 'gate-audit gather' wrote"));
	else
		audit->valid = json_type(valid) == JSON_TRUE;
	buf_free(&scratch);
}

void
result_read_audit(struct result *result, const char *file)
{
	struct json_parser parser = {0};
	struct fault fault = {.file = file};
	struct buf text = {0};
	const struct json *document = NULL;

	if (input_slurp(&text, file, JSON_MAX_BYTES, &fault) == 0)
		document = parse_document(&parser, buf_view(&text), &fault);
	if (document != NULL)
		take_audit(result, document);
	else
		lacks_for(result, "no audit", &fault);
	json_parser_free(&parser);
	buf_free(&text);
}

/* With placeholder, an empty object stands for a policy result that is yet to be written. */
static int
read_violations(struct violations *list, struct span text, bool placeholder, struct fault *fault)
{
	struct json_parser parser = {0};
	const struct json *document = parse_document(&parser, text, fault);
	int status = document != NULL ? 0 : -1;

	if (placeholder && json_type(document) == JSON_OBJECT && json_first(document) == NULL)
		document = NULL;
	if (document != NULL)
		status = violations_read(list, document, fault);
	json_parser_free(&parser);
	return status;
}

int
result_add_policy(struct result *result, struct span text, struct fault *fault)
{
	return read_violations(&result->found, text, false, fault);
}

static int
slurp_policy(const struct result *result, struct buf *text, const char *file, struct fault *fault)
{
	int status = input_slurp(text, file, JSON_MAX_BYTES, fault);

	earlier_rename(text, result->copies);
	return status;
}

/* A file that was blank, or has only grown since, held nothing that it does not hold now. */
static int
read_earlier(const struct result *result, struct violations *list, const char *copy,
             struct span now, struct fault *fault)
{
	struct buf text = {0};
	int status = slurp_policy(result, &text, copy, fault);
	struct span then = buf_view(&text);

	if (status == 0 && span_trim(then).len > 0 && span_shared(then, now) < then.len)
		status = read_violations(list, then, true, fault);
	buf_free(&text);
	return status;
}

void
result_read_policy(struct result *result, const char *file, const char *earlier)
{
	struct violations then = {0}, now = {0};
	struct fault fault = {.file = file}, earlier_fault = {.file = file};
	struct buf text = {0};

	if (slurp_policy(result, &text, file, &fault) < 0 ||
	    read_violations(&now, buf_view(&text), false, &fault) < 0) {
		lacks_for(result, "no whole policy result", &fault);
		text.len = 0;
	}
	if (earlier != NULL &&
	    read_earlier(result, &then, earlier, buf_view(&text), &earlier_fault) < 0 &&
	    text.len > 0)
		lacks_for(result, "the policy result before the command started", &earlier_fault);
	buf_free(&text);
	violations_merge(&result->found, &then, &now);
	violations_free(&then);
	violations_free(&now);
}

static void
add_member(struct buf *json, const char *key, const char *value)
{
	buf_printf(json, "  \"%s\": ", key);
	json_write_ascii(json, span_of(value));
	buf_string(json, ",\n");
}

static void
add_execution(struct buf *json, const struct audit *audit)
{
	buf_string(json, "  \"execution\": {\n    \"audit_session_id\": ");
	if (audit->session_id.len > 0)
		json_write_ascii(json, buf_view(&audit->session_id));
	else
		buf_string(json, "null");
	buf_printf(json, ",\n    \"audit_valid\": %s,\n", audit->valid ? "true" : "false");
	if (audit->has_exit_code)
		buf_printf(json, "    \"exit_code\": %" PRId64 "\n  },\n", audit->exit_code);
	else
		buf_string(json, "    \"exit_code\": null\n  },\n");
}

static void
write_violations(const struct violations *list, size_t *written)
{
	for (struct span rest = buf_view(&list->packed); rest.len > 0;) {
		output((*written)++ > 0 ? SPAN(",\n") : SPAN("\n"));
		output(span_unpack(&rest));
	}
}

void
result_write(const struct result *result)
{
	struct buf head = {0};
	size_t written = 0;
	bool has_agent = result->agent_id != NULL && *result->agent_id != '\0';

	buf_string(&head, "{\n");
	add_member(&head, "agent_id", has_agent ? result->agent_id : result->tool);
	add_member(&head, "agent_tool", result->tool);
	add_execution(&head, &result->audit);
	add_member(&head, "node", result->node);
	buf_string(&head, "  \"policy_violations\": [");
	output(buf_view(&head));
	buf_free(&head);

	/* The verdict gives the first failure, and what was found says more than what was not. */
	write_violations(&result->found, &written);
	write_violations(&result->missing, &written);
	output(written > 0 ? SPAN("\n  ],\n") : SPAN("],\n"));
	output(SPAN("  \"schema_version\": \"agent.gate.result.v0\",\n  \"signature\": null\n}\n"));
}

void
result_free(struct result *result)
{
	buf_free(&result->audit.session_id);
	violations_free(&result->found);
	violations_free(&result->missing);
}
