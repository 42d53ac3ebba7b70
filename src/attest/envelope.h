/* DSSE 1.0: a payload and its type, signed together, in a JSON envelope. */
#ifndef ATTEST_ENVELOPE_H
#define ATTEST_ENVELOPE_H

#include "attest/objection.h"
#include "sign/keyring.h"
#include "json/json.h"

/* Add an envelope on one line, with its newline. Returns 0, or -1 with a cause. */
int envelope_sign(struct buf *out, const char *type, struct span payload, const struct key *key,
                  struct fault *fault);

/*
 * Find a trusted key that signed the envelope, which must be of this type, and return its id. Only
 * then is *payload, empty before, given the bytes that were verified. Otherwise NULL, and why.
 */
const char *envelope_open(struct buf *payload, const struct json *envelope, const char *type,
                          const struct keyring *keyring, struct objection *objection);

#endif
