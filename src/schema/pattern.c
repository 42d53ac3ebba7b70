#define PCRE2_CODE_UNIT_WIDTH 8
#include <pcre2.h>
#include <stdlib.h>

#include "base/memory.h"
#include "schema/ecma.h"
#include "schema/pattern.h"

/* Steps grow with the text, so that a long string is not taken for runaway backtracking. */
enum { BASE_STEPS = 10 * 1000 * 1000, STEPS_PER_BYTE = 8 };
enum { KIB = 1024, FIRST_STACK = 32 * KIB, MAX_STACK = 256 * KIB * KIB };

/* Up to this length even quadratic time is short. A step costs as much as scanning some bytes. */
enum { UNMETERED_BYTES = 4 * KIB, BYTES_PER_STEP = 8 };

struct pattern {
	pcre2_code *code;
	bool jit; /* some systems forbid executable memory */

	/*
	 * PCRE2's limit starts anew at each place in the text, and does not count plain scanning.
	 * So long texts go to this twin, where there is one, which calls charge before each item.
	 */
	struct pattern *metered;
	size_t length;
};

struct meter {
	uint64_t spent, budget; /* in bytes scanned */
	size_t position;
};

static void *
allocated(void *memory)
{
	if (memory == NULL)
		die("out of memory");
	return memory;
}

static struct pattern *
compile(const struct ecma_translation *translation, uint32_t options, struct fault *fault)
{
	pcre2_compile_context *context = allocated(pcre2_compile_context_create(NULL));
	struct span text = buf_view(&translation->pcre);
	int error;

	options |= (translation->needs_utf ? PCRE2_UTF : 0) |
	           (translation->needs_captures ? 0 : PCRE2_NO_AUTO_CAPTURE);
	/* PCRE2's guesses at where a match can start lose some matches of such patterns. */
	if (translation->intricate)
		options |= PCRE2_NO_START_OPTIMIZE;
	pcre2_set_compile_extra_options(context, PCRE2_EXTRA_ALLOW_SURROGATE_ESCAPES);
	pcre2_code *code = pcre2_compile((PCRE2_SPTR)text.at, text.len, options, &error,
	                                 &(PCRE2_SIZE){0}, context);
	pcre2_compile_context_free(context);
	if (code == NULL && error == PCRE2_ERROR_HEAP_FAILED)
		die("out of memory");
	if (code == NULL) {
		PCRE2_UCHAR cause[200];

		pcre2_get_error_message(error, cause, sizeof cause);
		fault_set(fault, "it is beyond what PCRE2 can match: %s", (const char *)cause);
		return NULL;
	}
	struct pattern *pattern = xcalloc(1, sizeof *pattern);
	*pattern = (struct pattern){.code = code,
	                            .jit = pcre2_jit_compile(code, PCRE2_JIT_COMPLETE) == 0,
	                            .length = text.len};
	return pattern;
}

struct pattern *
pattern_compile(struct span source, struct fault *fault)
{
	struct ecma_translation translation = {0};
	struct pattern *pattern = NULL;

	if (ecma_translate(&translation, source, fault) == 0) {
		if (translation.inexact)
			fault_set(
			    fault,
			    "it is beyond what PCRE2 can match: a backreference depends on a "
			    "lookbehind, or on a repetition that may skip its group or be empty");
		else
			pattern = compile(&translation, 0, fault);
	}
	if (pattern != NULL &&
	    (translation.needs_captures || (translation.intricate && translation.rescans)))
		pattern->metered = compile(&translation, PCRE2_AUTO_CALLOUT, &(struct fault){0});
	buf_free(&translation.pcre);
	return pattern;
}

void
pattern_free(struct pattern *pattern)
{
	if (pattern == NULL)
		return;
	pcre2_code_free(pattern->code);
	pattern_free(pattern->metered);
	free(pattern);
}

static inline int
run(const struct pattern *pattern, struct span text, void *data, void *context)
{
	PCRE2_SPTR subject = (PCRE2_SPTR)(text.at != NULL ? text.at : "");

	if (pattern->jit)
		return pcre2_jit_match(pattern->code, subject, text.len, 0, 0, data, context);
	return pcre2_match(pattern->code, subject, text.len, 0, PCRE2_NO_UTF_CHECK, data, context);
}

static int
charge(pcre2_callout_block *block, void *context)
{
	struct meter *meter = context;
	size_t position = block->current_position;

	meter->spent += BYTES_PER_STEP + (position > meter->position ? position - meter->position
	                                                             : meter->position - position);
	meter->position = position;
	return meter->spent > meter->budget ? PCRE2_ERROR_CALLOUT : 0;
}

/* Few matches need more than PCRE2's defaults, so the large stack is made when one does. */
static int
run_with_room(const struct pattern *pattern, struct span text, struct pattern_scratch *scratch)
{
	uint64_t steps = BASE_STEPS + (uint64_t)text.len * STEPS_PER_BYTE;
	struct meter meter = {.budget =
	                          (steps + (uint64_t)text.len * pattern->length) * BYTES_PER_STEP};

	if (scratch->context == NULL) {
		scratch->context = allocated(pcre2_match_context_create(NULL));
		scratch->stack = pcre2_jit_stack_create(FIRST_STACK, MAX_STACK, NULL);
		pcre2_jit_stack_assign(scratch->context, NULL, scratch->stack);
		pcre2_set_heap_limit(scratch->context, MAX_STACK / KIB);
	}
	pcre2_set_callout(scratch->context, charge, &meter);
	pcre2_set_match_limit(scratch->context, steps < UINT32_MAX ? (uint32_t)steps : UINT32_MAX);
	return run(pattern, text, scratch->data, scratch->context);
}

enum pattern_result
pattern_match(const struct pattern *pattern, struct span text, struct pattern_scratch *scratch)
{
	if (scratch->data == NULL)
		scratch->data = allocated(pcre2_match_data_create(1, NULL));
	int result = PCRE2_ERROR_JIT_BADOPTION;

	if (text.len > UNMETERED_BYTES && pattern->metered != NULL)
		pattern = pattern->metered;
	else if (pattern->jit)
		result = run(pattern, text, scratch->data, NULL);
	if (result < PCRE2_ERROR_NOMATCH)
		result = run_with_room(pattern, text, scratch);
	return result >= 0                     ? PATTERN_YES
	       : result == PCRE2_ERROR_NOMATCH ? PATTERN_NO
	                                       : PATTERN_LIMIT;
}

void
pattern_scratch_free(struct pattern_scratch *scratch)
{
	pcre2_match_data_free(scratch->data);
	pcre2_match_context_free(scratch->context);
	pcre2_jit_stack_free(scratch->stack);
	*scratch = (struct pattern_scratch){0};
}
