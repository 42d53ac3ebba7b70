/* The lines of a checkpoint or a proof, and the numbers and hashes on them. */
#ifndef TREE_LINES_H
#define TREE_LINES_H

#include "base/diag.h"
#include "digest/digest.h"

struct lines {
	struct span rest;
	struct fault *fault; /* its file and line are those of the line taken last */
};

/*
 * Read a file into text, as it was signed: with no BOM, no CR before a newline, no empty line at
 * the start, and just a newline at the end. Returns 0, or -1 with *fault set.
 */
int lines_load(struct lines *lines, struct buf *text, const char *file, struct fault *fault);

/* Take a line, without its newline. Past the end, every line is empty. */
struct span lines_next(struct lines *lines);

/* Blame the line taken last for not being what is wanted there. Returns -1. */
int lines_refuse(struct lines *lines, const char *wanted, struct span line);

/* Read a decimal with no leading zero, or a hash in base64; false for anything else. */
bool line_number(uint64_t *number, struct span text);
bool line_hash(struct digest *hash, struct span text);

void line_add_hash(struct buf *out, const struct digest *hash);

#endif
