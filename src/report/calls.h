/*
 * What a report needs of each tool call beyond what link joins: its time, run, tool and outcome.
 * That is a few numbers a call. Payloads, where they are wanted, wait in a temporary file.
 */
#ifndef REPORT_CALLS_H
#define REPORT_CALLS_H

#include <stdio.h>

#include "base/table.h"
#include "report/store.h"

#define NO_TIME INT64_MAX

struct decision {
	int64_t time;
	uint64_t id, request; /* keys of its id and of its request's hash */
	uint32_t run, tool;   /* numbers of names */
	uint8_t outcome;
	bool is_call;
};

/* Each distinct text once, numbered from 0. */
struct names {
	struct table numbers;
	struct span *at;
	size_t room;
};

struct calls {
	struct store *store;
	bool payloads;

	struct decision *decisions; /* by ordinal, so those of every run */
	size_t count, room;
	struct names runs, tools;
	struct table details; /* of requests and responses */
	FILE *spool;
	uint64_t spooled;
};

void calls_begin(struct calls *calls, struct store *store, bool payloads);

/* The two halves of a stage, for GATE's records. Many records give no note. */
void calls_each(const struct calls *calls, struct record *record, struct buf *scratch);
void calls_take(struct calls *calls, struct note *note);

enum call_outcome calls_outcome(const struct calls *calls, const struct linked_call *call);

/* Of PART_REQUEST or PART_RESPONSE; empty where there is none. */
struct span calls_payload(struct calls *calls, const struct linked_call *call, enum call_part part);

void calls_free(struct calls *calls);

#endif
