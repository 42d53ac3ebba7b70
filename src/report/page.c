#include "report/page.h"
#include "base/output.h"
#include "report/page_parts.h"
#include "share/share.h"
#include "sign/base64.h"

static const char *const verdict_words[] = {
    [REPORT_NO_VERDICT] = "", [REPORT_PASS] = "PASS", [REPORT_FAIL] = "FAIL"};

static uint64_t
count_checks(const struct report_model *model, const char *status)
{
	uint64_t count = 0;

	for (size_t i = 0; i < model->checks.count; i++)
		count += span_is(model->checks.at[i].status, status);
	return count;
}

static void
add_verdict(struct buf *out, const struct report_model *model)
{
	const struct report_ledger *ledger = &model->ledger;
	struct buf ledger_state = {0};

	FILL(&ledger_state, "ledger-state", FLAG("absent", ledger->state == LEDGER_ABSENT),
	     FLAG("holds", ledger->state == LEDGER_HOLDS),
	     FLAG("broken", ledger->state == LEDGER_BROKEN),
	     FLAG("anchored", ledger->anchors != 0));
	FILL(out, "verdict", WORD("verdict", verdict_words[model->verdict]),
	     FLAG("passes", model->verdict == REPORT_PASS),
	     FLAG("fails", model->verdict == REPORT_FAIL), TEXT("reason", model->reason),
	     TEXT("policy", model->policy), TEXT("warning", model->warning),
	     COUNT("results", model->results.total), COUNT("violations", model->violations.total),
	     COUNT("critical", model->by_rank[SEVERITY_CRITICAL]),
	     COUNT("calls", model->call_total), COUNT("broken_calls", model->broken_calls),
	     COUNT("runs", model->runs.total), COUNT("events", ledger->events),
	     PARTS("ledger_state", ledger_state), COUNT("checks", model->checks.total),
	     COUNT("passed_checks", count_checks(model, "PASS")),
	     COUNT("failed_checks", count_checks(model, "FAIL")));
	buf_free(&ledger_state);
}

static void
add_result(struct buf *out, const struct report_result *result)
{
	struct buf place = {0};

	page_place(&place, result->place);
	FILL(out, "result", TEXT("node", result->node), TEXT("tool", result->tool),
	     TEXT("agent", span_equal(result->agent, result->tool) ? SPAN("") : result->agent),
	     TEXT("session", result->session), TEXT("reason", result->reason),
	     TEXT("exit_code", result->exit_code), FLAG("passes", result->passes),
	     FLAG("audit_valid", result->audit_valid), COUNT("violations", result->violations),
	     PARTS("place", place));
	buf_free(&place);
}

static void
add_results(struct buf *out, const struct report_model *model)
{
	struct buf rows = {0}, failures = {0};

	for (size_t i = 0; i < model->results.count; i++)
		add_result(&rows, &model->results.at[i]);
	if (model->failures.total > 1) /* the first is the verdict's reason */
		page_findings(&failures, model->failures.at, model->failures.count,
		              model->failures.total);
	if (rows.len + failures.len > 0)
		FILL(out, "results", PARTS("rows", rows), PARTS("failures", failures),
		     COUNT("failure_count", model->failures.total));
	buf_free(&rows);
	buf_free(&failures);
}

static void
add_ledger(struct buf *out, const struct report_ledger *ledger)
{
	struct buf heads = {0};

	for (size_t i = 0; i < ledger->heads.count; i++)
		FILL(&heads, "head", TEXT("hash", ledger->heads.at[i]));
	FILL(out, "ledger", FLAG("absent", ledger->state == LEDGER_ABSENT),
	     FLAG("broken", ledger->state == LEDGER_BROKEN), COUNT("faults", ledger->faults),
	     COUNT("events", ledger->events), COUNT("signed", ledger->signed_events),
	     COUNT("chains", ledger->heads.total), FLAG("anchored", ledger->anchors != 0),
	     FLAG("head", ledger->anchors & ANCHOR_HEAD),
	     FLAG("keys", ledger->anchors & ANCHOR_KEYS),
	     FLAG("checkpoint", ledger->anchors & ANCHOR_CHECKPOINT), PARTS("heads", heads));
	buf_free(&heads);
}

static void
add_inputs(struct buf *out, const struct report_model *model)
{
	struct buf rows = {0}, place = {0};

	for (size_t i = 0; i < model->inputs.count; i++) {
		const struct report_input *input = &model->inputs.at[i];

		place.len = 0;
		page_place(&place, (struct report_place){input->file, 0});
		FILL(&rows, "input", PARTS("place", place), COUNT("results", input->results),
		     COUNT("violations", input->violations), COUNT("checks", input->checks),
		     COUNT("records", input->records), COUNT("others", input->others));
	}
	if (rows.len > 0)
		FILL(out, "inputs", PARTS("rows", rows));
	buf_free(&rows);
	buf_free(&place);
}

static void
add_left_out(struct buf *out, const struct report_model *model)
{
	const struct {
		const char *things;
		uint64_t listed, total;
	} lists[] = {
	    {"results", model->results.count, model->results.total},
	    {"grounds for the verdict", model->failures.count, model->failures.total},
	    {"violations", model->violations.count, model->violations.total},
	    {"policies", model->policies.count, model->policies.total},
	    {"runs", model->runs.count, model->runs.total},
	    {"tool calls", model->calls_listed, model->call_total},
	    {"ledger heads", model->ledger.heads.count, model->ledger.heads.total},
	    {"control checks", model->checks.count, model->checks.total},
	    {"input files", model->inputs.count, model->inputs.total},
	};
	struct buf rows = {0};

	for (size_t i = 0; i < sizeof lists / sizeof *lists; i++)
		if (lists[i].listed < lists[i].total)
			FILL(&rows, "omission", WORD("things", lists[i].things),
			     COUNT("total", lists[i].total),
			     COUNT("more", lists[i].total - lists[i].listed));
	FILL(out, "left-out", PARTS("rows", rows), FLAG("payloads", model->payloads));
	buf_free(&rows);
}

/* The page's Content-Security-Policy allows only its own style and script, by their hashes. */
static struct buf
policy_hash(struct span source)
{
	struct digest digest = digest_of(source);
	struct buf text = {0};

	base64_write(&text, (struct span){(const char *)digest.bytes, DIGEST_BYTES},
	             BASE64_STANDARD);
	return text;
}

void
page_write(const struct report_model *model)
{
	struct span style = share_find(share_report, SPAN("report/style.css"))->bytes;
	struct span script = share_find(share_report, SPAN("report/script.js"))->bytes;
	struct buf style_hash = policy_hash(style), script_hash = policy_hash(script);
	struct buf sections = {0}, page = {0};

	add_verdict(&sections, model);
	add_results(&sections, model);
	page_violations(&sections, model);
	page_runs(&sections, model);
	add_ledger(&sections, &model->ledger);
	page_controls(&sections, model);
	add_inputs(&sections, model);
	add_left_out(&sections, model);
	FILL(&page, "page", WORD("verdict", verdict_words[model->verdict]),
	     PARTS("sections", sections), MARKUP("style", style),
	     TEXT("style_hash", buf_view(&style_hash)), MARKUP("script", script),
	     TEXT("script_hash", buf_view(&script_hash)));
	buf_char(&page, '\n');
	output(buf_view(&page));
	buf_free(&style_hash);
	buf_free(&script_hash);
	buf_free(&sections);
	buf_free(&page);
}
