/* A source file is read, or refused with a cause. */
#include "source/source.h"
#include "fuzz.h"

void
fuzz(struct span input)
{
	struct source source = {0};
	struct fault fault = {0};

	if (source_read(&source, "source.yaml", input, &fault) == 0)
		REQUIRE(source.name != NULL &&
		        (source.recognise != NULL || source.envelope_count > 0));
	else
		REQUIRE(fault.cause[0] != '\0');
	source_free(&source);
}
