/* YAML, through libyaml and the 1.2 core schema, turned into JSON for our reader to judge. */
#ifndef JSON_YAML_H
#define JSON_YAML_H

#include "base/diag.h"

/*
 * Add each document of yaml to json, as one JSON value. Every key and value is put on the line
 * that it had, so a position in the JSON names the right line of the YAML.
 *
 * A key that is a number, a boolean or null becomes the string of its JSON spelling. Refused: other
 * keys that are not strings, the merge key <<, tags outside the core schema, .inf and .nan, and
 * aliases that expand or nest too far. Equal keys are left for the JSON reader to refuse.
 * Returns 0, or -1 with the line, column and cause in *fault.
 */
int yaml_to_json(struct buf *json, struct span yaml, struct fault *fault);

#endif
