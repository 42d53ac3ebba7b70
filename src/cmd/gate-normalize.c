/* Turn events into violations. */
#include <stdlib.h>

#include "base/memory.h"
#include "base/output.h"
#include "base/text.h"
#include "events/normalize.h"
#include "ledger/verify.h"
#include "result/earlier.h"

enum { NAME_COLUMN = 14 };

static void
list_sources(const struct sources *sources)
{
	struct buf text = {0};

	for (const struct source *source = sources->at; source < sources->at + sources->count;
	     source++) {
		size_t start = text.len;

		text_printable(&text, span_of(source->name));
		do
			buf_char(&text, ' ');
		while (text.len - start < NAME_COLUMN);
		text_printable(&text,
		               span_of(source->summary != NULL ? source->summary : source->file));
		buf_char(&text, '\n');
	}
	output(buf_view(&text));
	buf_free(&text);
}

/* The operands, or else standard input, and then each sensor that is not among them. */
static struct arguments
with_sensors(struct arguments operands, struct arguments sensors)
{
	struct arguments all = {xcalloc(operands.count + sensors.count + 1, sizeof *all.at), 0};

	for (size_t i = 0; i < operands.count; i++)
		all.at[all.count++] = operands.at[i];
	if (all.count == 0)
		all.at[all.count++] = "-";
	for (size_t i = 0; i < sensors.count; i++) {
		size_t same = 0;

		while (same < all.count && strcmp(all.at[same], sensors.at[i]) != 0)
			same++;
		if (same == all.count)
			all.at[all.count++] = sensors.at[i];
	}
	return all;
}

int
main(int argc, char **argv)
{
	/* Run by agent-gate-policy-result, this answers under that name, with two options set. */
	bool scripted = argc > 1 && strcmp(argv[1], "--as-policy-result") == 0;
	/* For agent-gate-run, the operands are pairs of a file and a copy of what it once held. */
	bool earlier = argc > 1 && strcmp(argv[1], "--erased-events") == 0;
	int skipped = scripted || earlier;
	struct findings findings = {.collect = scripted};
	struct normalizer normalizer = {.findings = &findings};
	struct stream stream = {.shape = STREAM_RECORDS};
	bool check_seals = scripted, listing = false;
	const struct option options[] = {
	    OPTION_COLLECT(findings),
	    {"check-seals", NULL, "check the hashes and links of sealed events too",
	     .flag = &check_seals},
	    OPTION_RUN(normalizer.run),
	    OPTION_DENIED(normalizer.denied),
	    OPTION_STRICT(normalizer.strict),
	    OPTION_SOURCE(normalizer.source_files),
	    {"list-sources", NULL, "show the sources that are known, and read no input",
	     .flag = &listing},
	    OPTION_SKIP_TEXT(normalizer.skip_text),
	    OPTION_SENSOR(normalizer.sensors),
	    OPTION_ALLOW_EMPTY(normalizer.allow_empty),
	    OPTION_JOBS(stream),
	    {0},
	};
	const struct command filter = {"gate-normalize", "[FILE...]",
	                               "Turn events into violations.", .options = options};
	const struct command script = {"agent-gate-policy-result", "[FILE...]",
	                               "Turn events into one policy result.",
	                               .options = options + 3};
	struct verifier *verifier = NULL;
	struct fault fault = {0};

	struct arguments operands =
	    options_parse(scripted ? &script : &filter, argc - skipped, argv + skipped);

	normalizer.allow_empty |= earlier;
	/* agent-gate-verify has no sensors, and collects without checking seals. */
	normalizer.hints_sensor = check_seals || !findings.collect;
	stream.stages[0] = normalizer_stage(&normalizer);
	if (listing) {
		list_sources(normalizer.sources);
		normalizer_free(&normalizer);
		return output_close(EXIT_HOLDS);
	}
	if (check_seals) {
		verifier = verifier_new(&(struct verify_options){.excerpts = true}, &findings);
		stream.stages[1] = verifier_stage(verifier);
	}
	stream.files =
	    earlier ? earlier_erased(operands) : with_sensors(operands, normalizer.sensors);
	if (stream.files.count > 0)
		stream_run_or_die(&stream);
	if (verifier != NULL) {
		verifier_finish(verifier);
		verifier_free(verifier);
	}
	int failed = normalizer_finish(&normalizer, &fault);
	normalizer_free(&normalizer);
	free(stream.files.at);
	if (failed) {
		output_flush();
		fault_die(&fault);
	}
	findings_finish(&findings);
	return output_close(EXIT_HOLDS);
}
