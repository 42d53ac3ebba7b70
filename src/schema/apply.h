/*
 * Running rules over values: check.c has the keywords that judge a value and its children, and
 * apply.c those that combine rules. Both run twice on an invalid value. The first pass stops at
 * the first failure; the second explains, and its "true" only means to go on.
 *
 * Where marking is set, the index of each member or element that a keyword evaluates is added to
 * the checker's marks, for an unevaluatedProperties or unevaluatedItems further out.
 */
#ifndef SCHEMA_APPLY_H
#define SCHEMA_APPLY_H

#include "schema/explain.h"

/* All of a rule. */
bool apply(struct checker *checker, const struct rule *rule, const struct json *value,
           bool marking);

/* The same as a plain question, which notes no miss and leaves no mark where it fails. */
bool holds(struct checker *checker, const struct rule *rule, const struct json *value,
           bool marking);

/* The keywords that combine no rules. */
bool check_own(struct checker *checker, const struct rule *rule, const struct json *value,
               bool marking);

/* A member or element that the schema does not name, against the rule for all such. */
bool check_extra(struct checker *checker, const struct rule *rule, const struct json *parent,
                 const struct json *child);

void mark(struct checker *checker, size_t index);

/* Leave the question open, for this cause. Returns false. */
bool give_up(struct checker *checker, const struct json *value, const char *cause);

#endif
