/* A violation's severity: its one spelling, and its place among the others. */
#ifndef GATE_SEVERITY_H
#define GATE_SEVERITY_H

#include "json/json.h"

/* The levels that have a rank, as the words of an option's choice. */
#define SEVERITY_NAMES "INFO|LOW|MEDIUM|WARNING|HIGH|ERROR|CRITICAL"

enum severity_rank {
	SEVERITY_UNLISTED, /* UNKNOWN, or any other word: neither above nor below the rest */
	SEVERITY_INFO,
	SEVERITY_LOW,
	SEVERITY_MEDIUM, /* and WARNING */
	SEVERITY_HIGH,   /* and ERROR */
	SEVERITY_CRITICAL,
};

/* Add text trimmed, in upper case and with "_" for "-"; or UNKNOWN where nothing is left. */
void severity_normalize(struct buf *out, struct span text);

/*
 * The same for a value. Null and NULL are UNKNOWN, and a number or boolean stands for its spelling.
 * Returns false, adding nothing, for an array or object: those are malformed.
 */
bool severity_from_json(struct buf *out, const struct json *value);

/* The rank of text, normalised or not. */
enum severity_rank severity_rank(struct span text);

#endif
