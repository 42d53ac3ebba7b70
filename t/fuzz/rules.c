/* A rule file is compiled, or refused with a cause. No rule is run, since one may loop. */
#include "verdict/rules.h"
#include "fuzz.h"

/* The parser of libjq 1.6 leaks tokens on some syntax errors, after which our commands exit. */
const char *
__lsan_default_suppressions(void) /* NOLINT(bugprone-reserved-identifier) */
{
	return "leak:libjq.so\n";
}

void
fuzz(struct span input)
{
	char *file = fuzz_file(input);
	struct rules rules = {.files = {&file, 1}};
	struct fault fault = {0};

	REQUIRE(rules_load(&rules, &fault) == 0 || fault.cause[0] != '\0');
	rules_free(&rules);
}
