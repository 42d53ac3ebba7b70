/* Turn events into violations. */
#include "base/output.h"
#include "base/text.h"
#include "events/normalize.h"
#include "ledger/verify.h"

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

int
main(int argc, char **argv)
{
	/* Run by agent-gate-policy-result, this answers under that name, with two options set. */
	bool scripted = argc > 1 && strcmp(argv[1], "--as-policy-result") == 0;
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

	stream.files =
	    options_parse(scripted ? &script : &filter, argc - scripted, argv + scripted);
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
	stream_run_or_die(&stream);
	if (verifier != NULL) {
		verifier_finish(verifier);
		verifier_free(verifier);
	}
	int failed = normalizer_finish(&normalizer, &fault);
	normalizer_free(&normalizer);
	if (failed) {
		output_flush();
		fault_die(&fault);
	}
	findings_finish(&findings);
	return output_close(EXIT_HOLDS);
}
