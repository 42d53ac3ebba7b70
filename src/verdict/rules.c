#include <inttypes.h>
#include <stdlib.h>

#include "base/memory.h"
#include "query/query.h"
#include "stream/input.h"
#include "verdict/rules.h"
#include "json/config.h"

/* libjq takes tens of milliseconds to compile each. */
enum { RULES_MAX = 1000 };

struct rule {
	char *id, *program;
	char *message; /* NULL where it has none */
	const char *file;
	uint64_t line, program_line;
	struct buf name; /* "rule ID (FILE:LINE)", for a program that ends the process */
	struct query *query;
};

static int
read_rule(struct rules *rules, const struct config *config, const struct json *node,
          struct fault *fault)
{
	if (rules->count == RULES_MAX)
		return config_fault(config, node, fault, "more than %d rules", RULES_MAX);
	rules->list = xgrow(rules->list, &rules->room, rules->count + 1, sizeof *rules->list);
	struct rule *rule = &rules->list[rules->count++];

	*rule = (struct rule){.file = config->file};
	if (config_keys(config, node, "a rule", "id! require! message", fault) < 0 ||
	    config_text(config, node, "id", &rule->id, fault) < 0 ||
	    config_text(config, node, "require", &rule->program, fault) < 0 ||
	    config_text(config, node, "message", &rule->message, fault) < 0)
		return -1;
	rule->line = config_line(config, json_get(node, "id"));
	rule->program_line = config_line(config, json_get(node, "require"));
	for (const struct rule *earlier = rules->list; earlier < rule; earlier++)
		if (strcmp(earlier->id, rule->id) == 0)
			return config_fault(config, json_get(node, "id"), fault,
			                    "the id \"%s\" is used already, at %s:%" PRIu64,
			                    rule->id, earlier->file, earlier->line);
	return 0;
}

static int
read_rules(struct rules *rules, const struct config *config, struct fault *fault)
{
	const struct json *list = json_get(config->root, "rules");

	if (config_keys(config, config->root, "a file of rules", "rules!", fault) < 0)
		return -1;
	if (list->type != JSON_ARRAY || json_first(list) == NULL)
		return config_fault(config, list, fault,
		                    "\"rules\" must be a list of one rule or more");
	json_each (node, list)
		if (read_rule(rules, config, node, fault) < 0)
			return -1;
	return 0;
}

static int
read_file(struct rules *rules, const char *file, struct buf *text, struct fault *fault)
{
	struct config config = {0};

	*fault = (struct fault){.file = file};
	/* What the rules took from standard input, the results or a subject would lack. */
	if (strcmp(file, "-") == 0)
		return fault_set(fault, "rules cannot come from standard input: name a file");
	bool sound = input_slurp(text, file, CONFIG_MAX_BYTES, fault) == 0 &&
	             config_parse(&config, file, buf_view(text), fault) == 0 &&
	             read_rules(rules, &config, fault) == 0;

	config_free(&config);
	return sound ? 0 : -1;
}

static int
compile(struct rule *rule, long seconds, struct fault *fault)
{
	struct fault why = {0};

	buf_printf(&rule->name, "rule %s (%s:%" PRIu64 ")", rule->id, rule->file,
	           rule->program_line);
	const struct query_options options = {
	    .name = buf_terminate(&rule->name), .with_module = true, .seconds = seconds};

	rule->query = query_compile(rule->program, &options, &why);
	if (rule->query != NULL)
		return 0;
	*fault = (struct fault){.file = rule->file, .line = rule->program_line};
	/* YAML may fold a program's lines, so they cannot be added to the file's. */
	if (why.line > 1)
		return fault_set(fault, "rule %s, line %" PRIu64 " of its program: %s", rule->id,
		                 why.line, why.cause);
	return fault_set(fault, "rule %s: %s", rule->id, why.cause);
}

int
rules_load(struct rules *rules, struct fault *fault)
{
	rules->texts = xcalloc(rules->files.count + 1, sizeof *rules->texts);
	for (size_t i = 0; i < rules->files.count; i++)
		if (read_file(rules, rules->files.at[i], &rules->texts[i], fault) < 0)
			return -1;
	for (size_t i = 0; i < rules->count; i++)
		if (compile(&rules->list[i], rules->seconds, fault) < 0)
			return -1;
	return 0;
}

/* Whether the result that a question holds meets the rule. If not, say why in message. */
static bool
meets(const struct json *result, const struct note *question, const struct rule *rule,
      struct buf *message)
{
	struct fault why = {.file = question->file, .line = question->line};
	enum query_answer answer = query_holds(rule->query, result, &why);

	if (answer == QUERY_TRUE)
		return true;
	message->len = 0;
	if (answer == QUERY_FAILED)
		buf_printf(message, "rule %s gave no answer: %s", rule->id, why.cause);
	else if (rule->message != NULL)
		buf_span(message, span_trim(span_of(rule->message)));
	else
		buf_printf(message, "rule %s is not met", rule->id);
	return false;
}

int
rules_apply(struct rules *rules, const struct note *question, bool first_only, struct buf *failures)
{
	const struct json *value = json_parse(&rules->parser, question->bytes, question->fault);

	if (value == NULL)
		return -1;
	for (size_t i = 0; i < rules->count; i++) {
		const struct rule *rule = &rules->list[i];

		if (meets(value, question, rule, &rules->message))
			continue;
		failure_pack(failures, &(struct failure){span_of(rule->id),
		                                         buf_view(&rules->message), SPAN("")});
		if (first_only)
			break;
	}
	return 0;
}

void
rules_free(struct rules *rules)
{
	for (size_t i = 0; i < rules->count; i++) {
		struct rule *rule = &rules->list[i];

		if (rule->query != NULL)
			query_free(rule->query);
		free(rule->id);
		free(rule->program);
		free(rule->message);
		buf_free(&rule->name);
	}
	for (size_t i = 0; rules->texts != NULL && i < rules->files.count; i++)
		buf_free(&rules->texts[i]);
	free(rules->texts);
	free(rules->list);
	json_parser_free(&rules->parser);
	buf_free(&rules->message);
}
