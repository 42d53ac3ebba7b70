#include "controls/catalog.h"
#include "report/page_parts.h"

/* A name such as access_control, as words. It lies in scratch. */
static struct span
as_words(struct buf *scratch, struct span name)
{
	scratch->len = 0;
	for (size_t i = 0; i < name.len; i++)
		buf_char(scratch, (char)(name.at[i] == '_' ? ' ' : name.at[i]));
	return buf_view(scratch);
}

static const char *
status_tone(struct span status)
{
	if (span_is(status, "PASS"))
		return "good";
	if (span_is(status, "FAIL"))
		return "bad";
	return span_is(status, "SKIP") ? "idle" : "wary";
}

static void
add_check(struct buf *out, const struct report_check *check)
{
	struct buf name = {0}, counts = {0}, findings = {0};

	for (size_t i = 0; i < check->count_count; i++)
		FILL(&counts, "count", TEXT("name", as_words(&name, check->counts[i].name)),
		     COUNT("count", check->counts[i].count));
	page_findings(&findings, check->findings.at, check->findings.count, check->findings.total);
	FILL(out, "check", TEXT("id", check->id), TEXT("status", check->status),
	     WORD("tone", status_tone(check->status)), FLAG("open", span_is(check->status, "FAIL")),
	     TEXT("title", check->title), TEXT("note", check->note), PARTS("counts", counts),
	     PARTS("findings", findings));
	buf_free(&name);
	buf_free(&counts);
	buf_free(&findings);
}

static struct buf
mappings(const struct json *names)
{
	struct buf list = {0}, text = {0}, words = {0};

	json_each (name, names)
		FILL(&list, "mapping", FLAG("later", list.len > 0),
		     TEXT("name", as_words(&words, json_text(name, &text))));
	buf_free(&text);
	buf_free(&words);
	return list;
}

/* control is NULL where the catalog has none of this id. */
static void
add_row(struct buf *out, struct span id, const struct json *control, struct buf *checks)
{
	struct buf nist = mappings(json_get(control, "nist_ai_rmf"));
	struct buf iso = mappings(json_get(control, "iso_42001")), title = {0};

	FILL(out, "control", TEXT("id", id),
	     TEXT("title", json_text(json_get(control, "title"), &title)), PARTS("checks", *checks),
	     PARTS("nist", nist), PARTS("iso", iso));
	buf_free(&nist);
	buf_free(&iso);
	buf_free(&title);
}

static void
add_control(struct buf *out, const struct json *control, const struct report_model *model)
{
	struct buf scratch = {0}, checks = {0};
	struct span id = json_text(json_get(control, "id"), &scratch);

	for (size_t i = 0; i < model->checks.count; i++)
		if (span_equal(model->checks.at[i].control, id))
			add_check(&checks, &model->checks.at[i]);
	add_row(out, id, control, &checks);
	buf_free(&scratch);
	buf_free(&checks);
}

static const struct json *
first_of_layer(const struct catalog *catalog, struct span layer)
{
	json_each (control, catalog->controls)
		if (json_equals(json_get(control, "layer"), layer))
			return control;
	return NULL;
}

static void
add_layer(struct buf *out, const struct catalog *catalog, struct span layer,
          const struct report_model *model)
{
	struct buf rows = {0}, name = {0};

	json_each (control, catalog->controls)
		if (json_equals(json_get(control, "layer"), layer))
			add_control(&rows, control, model);
	FILL(out, "layer", TEXT("name", as_words(&name, layer)), PARTS("rows", rows));
	buf_free(&rows);
	buf_free(&name);
}

/* No check may drop off the page because its control is unknown. */
static void
add_strays(struct buf *out, const struct catalog *catalog, const struct report_model *model)
{
	struct buf rows = {0}, one = {0};

	for (size_t i = 0; i < model->checks.count; i++) {
		const struct report_check *check = &model->checks.at[i];

		if (catalog_find(catalog, check->control) != NULL)
			continue;
		one.len = 0;
		add_check(&one, check);
		add_row(&rows, check->control, NULL, &one);
	}
	if (rows.len > 0)
		FILL(out, "layer", TEXT("name", SPAN("")), PARTS("rows", rows));
	buf_free(&rows);
	buf_free(&one);
}

static void
add_matrix(struct buf *out, const struct report_model *model)
{
	struct catalog catalog = {0};
	struct fault fault = {0};
	struct buf scratch = {0};

	if (catalog_load(&catalog, NULL, &fault) != 0)
		fault_die(&fault);
	json_each (control, catalog.controls) {
		struct span layer = json_text(json_get(control, "layer"), &scratch);

		if (first_of_layer(&catalog, layer) == control)
			add_layer(out, &catalog, layer, model);
	}
	add_strays(out, &catalog, model);
	buf_free(&scratch);
	catalog_free(&catalog);
}

void
page_controls(struct buf *out, const struct report_model *model)
{
	struct buf rows = {0};

	if (model->checks.count > 0)
		add_matrix(&rows, model);
	FILL(out, "controls", PARTS("rows", rows));
	buf_free(&rows);
}
