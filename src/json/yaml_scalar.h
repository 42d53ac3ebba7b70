/* The scalars of YAML 1.2's core schema, spelled as JSON. Only yaml.c needs this. */
#ifndef JSON_YAML_SCALAR_H
#define JSON_YAML_SCALAR_H

#include "base/diag.h"

/*
 * Add text as the kind of value that tag names or, with no tag, as the kind that it looks like.
 * Integers stay integers, and floats floats. Returns 0, or -1 with the cause in *fault.
 */
int yaml_scalar_to_json(struct buf *json, struct span text, const char *tag, struct fault *fault);

/* Set the cause for a tag that is unknown, or is on the wrong kind of value. Returns -1. */
int yaml_refuse_tag(struct fault *fault, const char *tag);

#endif
