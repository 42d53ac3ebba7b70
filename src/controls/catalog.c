#include <stdlib.h>

#include "controls/catalog.h"
#include "share/share.h"
#include "stream/input.h"

/* Controls are looked up by a linear search. */
enum { MAX_CONTROLS = 1000 };

static const char *
tier_name(enum tier tier)
{
	static const char *const names[TIER_COUNT] = {"sandbox", "bounded", "high_privilege"};

	return names[tier];
}

static const struct json *
demand(const struct json *control, enum tier tier)
{
	return json_get_in(control, "minimum_tier", tier_name(tier));
}

bool
control_is_due(const struct json *control, enum tier tier)
{
	return json_is(demand(control, tier), "required") ||
	       json_is(demand(control, tier), "conditional");
}

const struct json *
catalog_find(const struct catalog *catalog, struct span id)
{
	json_each (control, catalog->controls)
		if (json_equals(json_get(control, "id"), id))
			return control;
	return NULL;
}

static int
check_texts(const struct config *config, const struct json *control, struct fault *fault)
{
	static const struct {
		const char *key;
		bool required;
	} texts[] = {{"id", true}, {"title", true}, {"layer", true}, {"summary", false}};

	for (size_t i = 0; i < sizeof texts / sizeof *texts; i++) {
		char *text;

		if (texts[i].required && json_get(control, texts[i].key) == NULL)
			return config_fault(config, control, fault,
			                    "a control needs the key \"%s\"", texts[i].key);
		if (config_text(config, control, texts[i].key, &text, fault) < 0)
			return -1;
		free(text);
	}
	return 0;
}

static int
check_lists(const struct config *config, const struct json *control, struct fault *fault)
{
	static const char *const keys[] = {"conditional_on", "required_evidence", "nist_ai_rmf",
	                                   "iso_42001"};

	for (size_t i = 0; i < sizeof keys / sizeof *keys; i++) {
		const struct json *list = json_get(control, keys[i]);
		bool sound = list == NULL || list->type == JSON_ARRAY;

		json_each (item, list)
			sound &= item->type == JSON_STRING;
		if (!sound)
			return config_fault(config, list, fault, "\"%s\" must be a list of texts",
			                    keys[i]);
	}
	return 0;
}

/* A misspelt word must not excuse a tier from a control. */
static int
check_tiers(const struct config *config, const struct json *control, struct fault *fault)
{
	for (enum tier tier = 0; tier < TIER_COUNT; tier++) {
		const struct json *word = demand(control, tier);

		if (!control_is_due(control, tier) && !json_is(word, "not_required"))
			return config_fault(
			    config, word != NULL ? word : control, fault,
			    "minimum_tier.%s must be required, conditional or not_required",
			    tier_name(tier));
	}
	return 0;
}

static int
check_unique(const struct catalog *catalog, const struct json *control, struct fault *fault)
{
	const struct json *id = json_get(control, "id");
	struct buf scratch = {0};
	bool first = catalog_find(catalog, json_text(id, &scratch)) == control;

	buf_free(&scratch);
	return first ? 0
	             : config_fault(&catalog->config, id, fault, "two controls have the id %.*s",
	                            (int)id->len, id->text);
}

static int
read_controls(struct catalog *catalog, struct fault *fault)
{
	const struct config *config = &catalog->config;
	const struct json *controls = json_get(config->root, "controls");

	if (json_type(controls) != JSON_ARRAY || json_first(controls) == NULL ||
	    json_count(controls) > MAX_CONTROLS)
		return config_fault(config, controls != NULL ? controls : config->root, fault,
		                    "a catalog needs \"controls\", a list of 1 to %d controls",
		                    MAX_CONTROLS);
	catalog->controls = controls;
	json_each (control, controls)
		if (check_texts(config, control, fault) < 0 ||
		    check_lists(config, control, fault) < 0 ||
		    check_tiers(config, control, fault) < 0 ||
		    check_unique(catalog, control, fault) < 0)
			return -1;
	return 0;
}

static int
parse(struct catalog *catalog, const char *file, struct span yaml, struct fault *fault)
{
	if (config_parse(&catalog->config, file, yaml, fault) < 0)
		return -1;
	return read_controls(catalog, fault);
}

int
catalog_load(struct catalog *catalog, const char *file, struct fault *fault)
{
	if (file == NULL)
		return parse(catalog, share_controls->path, share_controls->bytes, fault);

	struct buf yaml = {0};
	int status = input_slurp(&yaml, file, CONFIG_MAX_BYTES, fault);
	if (status == 0)
		status = parse(catalog, file, buf_view(&yaml), fault);
	buf_free(&yaml);
	return status;
}

void
catalog_free(struct catalog *catalog)
{
	config_free(&catalog->config);
	catalog->controls = NULL;
}
