/* The catalog of controls: share/controls.yaml, or a file under the same field names. */
#ifndef CONTROLS_CATALOG_H
#define CONTROLS_CATALOG_H

#include "json/config.h"

enum tier { TIER_SANDBOX, TIER_BOUNDED, TIER_HIGH_PRIVILEGE, TIER_COUNT };

#define TIER_NAMES "sandbox|bounded|high_privilege"

/*
 * Zero it. Each control is an object with a unique "id", a "title", a "layer" and a
 * "minimum_tier" that speaks of every tier. Where they are present, "summary" is text, and
 * "conditional_on", "required_evidence", "nist_ai_rmf" and "iso_42001" are arrays of strings.
 */
struct catalog {
	const struct json *controls; /* an array, in the file's order, and never empty */
	struct config config;
};

/* Read a file, or the built-in catalog for NULL. Returns 0, or -1 with *fault set. */
int catalog_load(struct catalog *catalog, const char *file, struct fault *fault);

/* The control with this id, or NULL. */
const struct json *catalog_find(const struct catalog *catalog, struct span id);

/* Whether a tier requires the control, outright or on a condition. */
bool control_is_due(const struct json *control, enum tier tier);

void catalog_free(struct catalog *catalog);

#endif
