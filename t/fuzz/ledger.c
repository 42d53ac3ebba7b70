/* Ledgers: one that holds against the frozen head has as many events as the frozen ledger. */
#include "fuzz.h"

enum { FROZEN_EVENTS = 4 };

void
fuzz(struct span input)
{
	struct findings findings;
	struct verifier *verifier = fuzz_verifier(&findings);

	if (fuzz_stream(verifier_stage(verifier), input)) {
		struct ledger_summary summary = verifier_finish(verifier);

		REQUIRE((summary.faults == 0) == (findings.count == 0));
		REQUIRE(summary.faults > 0 || summary.events == FROZEN_EVENTS);
	}
	findings_finish(&findings);
	verifier_free(verifier);
}
