/*
 * All of agent-gate-verify's checks as stages of one pass, for a filter that goes on to use what
 * they find. The checkers are the same ones that the filters run.
 *
 *	examination_begin(&examination, &stream);	(it adds stages after any that are there)
 *	stream_run_or_die(&stream);
 *	examination_end(&examination);
 *	examination_free(&examination);
 *
 * Link with CRYPTO_LIBS, PCRE2_LIBS, YAML_LIBS and JQ_LIBS.
 */
#ifndef EXAMINE_EXAMINE_H
#define EXAMINE_EXAMINE_H

#include "ledger/verify.h"
#include "link/link.h"
#include "result/checks.h"

/* Why a ledger that holds could not simply have been sealed anew. A set of these. */
enum anchored_by { ANCHOR_HEAD = 1, ANCHOR_KEYS = 2, ANCHOR_CHECKPOINT = 4 };

struct examination {
	/* Set by the caller; all but found may be zero. Without keys, signatures are skipped. */
	struct check_options given;
	void *context;

	/* Each finding, on loan: in order with take, and then during examination_end. */
	void (*found)(void *context, enum check check, const struct finding *finding);

	/* During examination_end, after link's findings: each decision with its records. */
	void (*call)(void *context, const struct linked_call *call);

	/* In any thread: whether a record is evidence. By default all are. */
	bool (*is_evidence)(const struct json *record);

	/* Set by examination_end. Having nothing to check is no fault here: see the counts. */
	uint64_t findings[CHECKS];
	struct ledger_summary ledger;
	unsigned anchors;
	struct link_summary links;

	struct checkers *checkers;
};

/* A mistake in the options, or a key or checkpoint that cannot be read, ends the process. */
void examination_begin(struct examination *examination, struct stream *stream);
void examination_end(struct examination *examination);
void examination_free(struct examination *examination);

#endif
