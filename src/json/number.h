/* JSON numbers: their exact value, and their canonical spelling. */
#ifndef JSON_NUMBER_H
#define JSON_NUMBER_H

#include "json/canon.h"
#include "json/double.h"

/* A canonical number is at most this much longer than its input. */
enum { NUMBER_MAX_GROWTH = 24, NUMBER_SCRATCH = 48 };

struct number {
	struct decimal value; /* its first 19 significant digits, less the zeros that end them */
	bool negative;
	bool truncated; /* there are more digits, and not all are 0 */
};

/* Take apart a value that is a number. */
struct number number_read(const struct json *number);

/*
 * Write a number at *to as the dialect spells it, and move *to past it.
 * Up to NUMBER_SCRATCH bytes after it may be overwritten.
 */
enum canon_status number_write(char **to, const struct json *number, const struct canon *canon);

#endif
