/* What the fuzz targets share. Each defines fuzz, which must free all that it allocates. */
#ifndef FUZZ_FUZZ_H
#define FUZZ_FUZZ_H

#include "ledger/verify.h"
#include "json/parse.h"

void fuzz(struct span input);

/* Unlike assert, no flag turns it off. */
#define REQUIRE(property) ((property) ? (void)0 : fuzz_fail(__FILE__, __LINE__, #property))
_Noreturn void fuzz_fail(const char *source, int line, const char *property);

/* For a target with two inputs: remove the first, and the form feed that ends it. */
struct span fuzz_first(struct span *input);

/* The name of a file, alone in its folder, that holds these bytes until the next call. */
char *fuzz_file(struct span bytes);

/* The path of a sample in t/frozen, from the top of the source. It lasts until the next call. */
const char *fuzz_frozen(const char *name);

/* Parse text that must be JSON. */
const struct json *fuzz_parse(struct json_parser *parser, struct span text);

/* A verifier that wants the frozen ledger's head. Each of its findings must be written as JSON. */
struct verifier *fuzz_verifier(struct findings *findings);

/* Run one stage over input as a file of records. Returns whether all of it was read. */
bool fuzz_stream(struct stage stage, struct span input);

#endif
