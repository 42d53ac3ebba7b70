#include <stdlib.h>

#include "base/memory.h"
#include "base/text.h"
#include "query/guard.h"
#include "query/program.h"
#include "query/value.h"

enum { ERROR_BYTES = 300 };

struct query {
	jq_state *jq;
	struct guard guard;
};

struct query_output {
	jv value;
};

struct query *
query_compile(const char *program, const struct query_options *options, struct fault *fault)
{
	const struct guard guard = {options->name,
	                            options->seconds > 0 ? options->seconds : QUERY_SECONDS};

	guard_enter(&guard, NULL, 0);
	jq_state *jq = program_compile(program, options, fault);
	guard_leave();
	if (jq == NULL)
		return NULL;

	struct query *query = xcalloc(1, sizeof *query);
	*query = (struct query){jq, guard};
	return query;
}

void
query_free(struct query *query)
{
	if (query == NULL)
		return;
	guard_enter(&query->guard, NULL, 0);
	jq_teardown(&query->jq);
	guard_leave();
	free(query);
}

/* On loan from the output, which keeps it alive. */
static jv
member_of(const struct query_output *output, const char *member)
{
	if (member == NULL)
		return output->value;
	if (jv_get_kind(output->value) != JV_KIND_OBJECT)
		return jv_invalid();

	jv found = jv_object_get(jv_copy(output->value), value_key(span_of(member)));
	jv_free(found);
	return found;
}

enum json_type
query_output_type(const struct query_output *output, const char *member)
{
	return value_type(member_of(output, member));
}

struct span
query_output_text(const struct query_output *output, const char *member)
{
	return value_text(member_of(output, member));
}

/* Set the cause from what jq_next gave last, which is freed, unless the program simply ended. */
static int
check_end(jq_state *jq, jv end, struct fault *fault)
{
	if (!jv_invalid_has_msg(jv_copy(end))) {
		jv_free(end);
		return jq_halted(jq) ? fault_set(fault, "the program halted") : 0;
	}

	struct buf cause = {0};
	jv error = jv_invalid_get_msg(end);
	/* Oniguruma does not allocate through libjq, which would have called the guard. */
	if (span_starts(value_text(error), "Regex failure: fail to "))
		guard_no_memory(NULL);
	if (value_text(error).len > 0)
		text_excerpt(&cause, value_text(error), ERROR_BYTES);
	else
		value_excerpt(&cause, jv_copy(error));
	fault_set(fault, "%s", buf_terminate(&cause));
	jv_free(error);
	buf_free(&cause);
	return -1;
}

int
query_run(struct query *query, const struct json *input,
          int (*emit)(void *context, const struct query_output *output, struct fault *fault),
          void *context, struct fault *fault)
{
	struct query_output output;
	int status = 0;

	guard_enter(&query->guard, fault, input != NULL ? input->len : 0);
	jq_start(query->jq, value_from_json(input), 0);
	while (status == 0 && jv_is_valid(output.value = jq_next(query->jq))) {
		status = emit(context, &output, fault);
		jv_free(output.value);
	}
	if (status == 0)
		status = check_end(query->jq, output.value, fault);
	guard_leave();
	return status;
}

static int
take_answer(void *context, const struct query_output *output, struct fault *fault)
{
	enum json_type *answer = context;

	if (*answer != JSON_ABSENT)
		return fault_set(fault, "it gave more than one value, where one true or false must "
		                        "be: use any or all");
	*answer = value_type(output->value);
	if (*answer == JSON_TRUE || *answer == JSON_FALSE)
		return 0;
	return fault_set(fault, "it gave %s, where true or false must be",
	                 json_type_name(&(struct json){.type = (uint8_t)*answer}));
}

enum query_answer
query_holds(struct query *query, const struct json *input, struct fault *fault)
{
	enum json_type answer = JSON_ABSENT;

	if (query_run(query, input, take_answer, &answer, fault) < 0)
		return QUERY_FAILED;
	if (answer == JSON_ABSENT) {
		fault_set(fault, "it gave no value, where true or false must be");
		return QUERY_FAILED;
	}
	return answer == JSON_TRUE ? QUERY_TRUE : QUERY_FALSE;
}
