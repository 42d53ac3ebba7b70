/* Segments: where they stitch with no fault, there is one chain, as one head was asked for. */
#include "fuzz.h"
#include "ledger/stitch.h"

void
fuzz(struct span input)
{
	struct findings findings;
	struct verifier *verifier = fuzz_verifier(&findings);
	struct stitcher stitcher = {.in_order = input.len % 2 == 1};

	if (fuzz_stream(stitcher_stage(&stitcher, verifier_chains(verifier)), input) &&
	    stitcher_join(&stitcher)) {
		struct ledger_summary summary = verifier_finish(verifier);

		REQUIRE(summary.faults > 0 || summary.heads.count == 1);
	}
	findings_finish(&findings);
	verifier_free(verifier);
	stitcher_free(&stitcher);
}
