#include "events/outcome.h"
#include "events/word.h"

static const struct wording {
	const char *policy, *verb;
	const char *severity; /* NULL for a refusal, whose severity the user may set */
} wordings[] = {
    [OUTCOME_PENDING] = {POLICY_PENDING, "approval still pending", SEVERITY_OF_PENDING},
    [OUTCOME_DENIED] = {"gate.policy.deny", "denied", NULL},
    [OUTCOME_REFUSED] = {"gate.approval.refused", "approval refused", NULL},
    [OUTCOME_MEMORY_DENIED] = {"gate.memory.denied", "memory request denied", NULL},
    [OUTCOME_QUALITY_DENIED] = {"gate.memory.quality-deny", "denied for its quality", NULL},
    [OUTCOME_HALTED] = {"gate.policy.invariant-halt", "halted by an invariant", "CRITICAL"},
    [OUTCOME_STOPPED] = {"gate.assurance.emergency-stop", "emergency stop", "CRITICAL"},
    [OUTCOME_TRIPPED] = {"gate.breaker.triggered", "breaker triggered", "CRITICAL"},
};

static enum outcome
worse(enum outcome a, enum outcome b)
{
	return a > b ? a : b;
}

static enum outcome
meaning(struct span word, const struct outcome_word *known)
{
	for (; known->word != NULL; known++)
		if (word_is(word, known->word))
			return known->outcome;
	return OUTCOME_UNKNOWN;
}

static enum outcome
read_members(const struct json *object, const struct outcome_field *field, struct buf *scratch)
{
	struct span name = span_of(field->name);
	enum outcome worst = OUTCOME_UNSTATED;

	json_each (member, json_type(object) == JSON_OBJECT ? object : NULL)
		if (member->key_len == name.len && is_named(member, name.at))
			worst = worse(worst, meaning(word_of(member, scratch), field->words));
	return worst;
}

enum outcome
outcome_read(const struct json *object, const struct outcome_field *field, struct buf *scratch)
{
	enum outcome worst = OUTCOME_UNSTATED;

	if (field->parent == NULL)
		return read_members(object, field, scratch);
	struct span parent = span_of(field->parent);
	json_each (member, json_type(object) == JSON_OBJECT ? object : NULL)
		if (member->key_len == parent.len && is_named(member, parent.at))
			worst = worse(worst, read_members(member, field, scratch));
	return worst;
}

/* Add a label between two texts, or nothing where it is empty. Returns whether it was added. */
static bool
add_label(struct draft *draft, const char *before, const struct json *value, const char *after)
{
	struct span label = label_of(value, &draft->word);

	if (label.len == 0)
		return false;
	buf_string(&draft->message, before);
	buf_span(&draft->message, label);
	buf_string(&draft->message, after);
	return true;
}

void
outcome_report(struct record *record, enum outcome outcome, struct report *report,
               const struct particulars *particulars, const char *denied)
{
	const struct wording *wording = &wordings[outcome];
	const char *severity = wording->severity != NULL ? wording->severity : denied;
	struct draft *draft = record->scratch;

	draft->message.len = 0;
	add_label(draft, "", particulars->subject, ": ");
	buf_string(&draft->message, wording->verb);
	bool listed = add_label(draft, ": ", particulars->reasons, "");
	json_each (reason, particulars->reasons)
		listed |= add_label(draft, listed ? ", " : ": ", reason, "");
	if (label_of(particulars->id, &draft->word).len > 0) {
		buf_printf(&draft->message, " (%s", particulars->id_name);
		add_label(draft, " ", particulars->id, ")");
	}
	report->type = outcome == OUTCOME_PENDING ? REPORT_PENDING : REPORT_VIOLATION;
	report_violation(record, report, span_of(wording->policy),
	                 span_of(severity != NULL ? severity : "CRITICAL"));
}

void
outcome_report_unknown(struct record *record, const char *what, const struct outcome_field *field)
{
	struct buf *message = &((struct draft *)record->scratch)->message;

	message->len = 0;
	buf_printf(message, "%s: ", what);
	if (field->parent != NULL)
		buf_printf(message, "%s.", field->parent);
	buf_printf(message, "%s is missing, or none of ", field->name);
	for (const struct outcome_word *known = field->words; known->word != NULL; known++)
		buf_printf(message, "%s%s", known == field->words ? "" : ", ", known->word);
	report_broken(record, POLICY_UNKNOWN_OUTCOME);
}
