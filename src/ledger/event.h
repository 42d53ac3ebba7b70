/* What one record shows alone: whether its hash holds, and where in a chain it claims to stand. */
#ifndef LEDGER_EVENT_H
#define LEDGER_EVENT_H

#include "sign/signature.h"

#define GENESIS "GENESIS"

/* A digest's first 64 bits: enough where a match adds or renames a finding, and lifts none. */
static inline uint64_t
fingerprint_of(const struct digest *digest)
{
	uint64_t print;

	memcpy(&print, digest->bytes, sizeof print);
	return print;
}

/* Fingerprints of who wrote an event. */
struct scope {
	uint64_t sink; /* tenant_id, environment and immutability.sink_uri */
	uint64_t run;  /* those, and run_id */
};

struct event {
	const char *fault;           /* the policy that the record breaks by itself, or NULL */
	const char *signature_fault; /* the same, of its signature, where it has no other */
	bool linked;                 /* it states both hashes; otherwise nothing below is set */
	bool genesis, numbered, is_signed;
	struct digest prev, hash; /* as stated */
	struct digest actual;     /* where there is a fault: what the record does hash to */
	int64_t sequence;
	struct scope scope;
};

/* A zeroed reader is ready. Each thread needs its own. */
struct event_reader {
	struct buf message; /* says what the last event's fault is */

	struct deferred *deferred; /* optional: what is read then stands only once that confirms */

	struct buf scratch, scope_text, last_scope_text;
	struct scope last_scope;
	struct sign_tools tools;
};

/* Whether record is a GATE ledger event, or has the hash_chain of one. */
bool event_claimed(const struct json *record);

struct event event_read(struct event_reader *reader, const struct json *record);

/* The same; and given keys, an event with no fault has its signature checked too. */
struct event event_read_signed(struct event_reader *reader, const struct json *record,
                               const struct keyring *keys);

/* Takes a struct event_reader, and so serves as a stage's scratch_free. */
void event_reader_free(void *scratch);

#endif
