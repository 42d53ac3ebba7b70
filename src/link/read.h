/* From a record to its claims, with the checks that need no other record. For any thread. */
#ifndef LINK_READ_H
#define LINK_READ_H

#include "link/claim.h"
#include "link/link.h"

enum link_tally { TALLY_RECORDS, TALLY_EVENTS, TALLY_OWN_RECORDS, TALLY_UNPROVEN };

/* A note is a series of these bytes, each before a struct claim or a packed finding. */
enum { NOTE_CLAIM = 'c', NOTE_FINDING = 'f' };

/* A thread's scratch. */
struct claim_reader {
	struct print_cache prints;
	struct buf text, message;
	bool faulty; /* since the last claim was added */
};

void claim_reader_free(void *scratch);

/* Add the record's claims and findings to its note. A record of no linked kind has none. */
void claims_read(struct record *record, const struct link_options *options);

/* Add a finding on this record alone to its note. */
void claim_fault(struct record *record, const char *policy, const char *format, ...)
    __attribute__((format(printf, 3, 4)));

/* Recompute the hashes that a request, a response or an agent message states of itself. */
void check_own_hashes(struct record *record, enum claim_kind kind, bool redacted);

const char *claim_kind_name(enum claim_kind kind);

#endif
