/* JSON numbers: their exact value, and their canonical spelling. */
#ifndef JSON_NUMBER_H
#define JSON_NUMBER_H

#include "json/canon.h"
#include "json/double.h"
#include "json/scan.h"

/* A canonical number is at most this much longer than its input. */
enum { NUMBER_MAX_GROWTH = 24, NUMBER_SCRATCH = 48 };

#define ASCII_ZEROS UINT64_C(0x3030303030303030)

/* Of the eight bytes at this place, the high bit of the first that is no digit; 0 where all are. */
static inline uint64_t
non_digits(const char *at)
{
	uint64_t values = load_little_endian(at) ^ ASCII_ZEROS;

	return (values | (values + 0x7676767676767676U)) & 0x8080808080808080U;
}

/*
 * Write a number at *to as the dialect spells it, and move *to past it.
 * Up to NUMBER_SCRATCH bytes after it may be overwritten.
 */
enum canon_status number_write(char **to, const struct json *number, const struct canon *canon);

#endif
