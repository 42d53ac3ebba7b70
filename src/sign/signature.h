/* A signature as GATE's records hold it: a key id, perhaps an algorithm, and unpadded base64url. */
#ifndef SIGN_SIGNATURE_H
#define SIGN_SIGNATURE_H

#include "base/options.h"
#include "digest/digest.h"
#include "sign/keyring.h"

/* No signatures block that we write is longer. */
enum { SIGNATURES_MAX_BYTES = 4608 };

/* Who signs. Zero it, and let OPTION_KEY(signer.file) and OPTION_KEY_ID(signer.id) fill it. */
struct signer {
	const char *file, *id;
	struct key *key; /* NULL where neither option was given */
};

/*
 * Load the key, if one was named. One option without the other, a bad key, or one that shares
 * standard input with the files of records ends the process.
 */
void signer_load_or_die(struct signer *signer, struct arguments records);
void signer_free(struct signer *signer);

/* One thread's tools. Zeroed, they are ready. */
struct sign_tools {
	struct key_contexts contexts;
	struct buf bytes, signature, text;
	size_t spelling; /* of an event's hash: the one that held last is tried first */
};

/* Takes a struct sign_tools, and so serves as a stage's scratch_free. */
void sign_tools_free(void *tools);

/* Add the signature of tools->bytes as a JSON string. Returns 0, or -1 with a cause. */
int signature_write(struct buf *out, const struct signer *signer, struct sign_tools *tools,
                    struct fault *fault);

/* A record's own words for its signature. Any may be absent, or of any type. */
struct stated_signature {
	const struct json *key_id, *algorithm, *signature;
};

/* Absent, null or empty: how GATE spells none. */
static inline bool
signature_is_blank(const struct json *value)
{
	return json_type(value) <= JSON_NULL || json_is(value, "");
}

/* What a check needs, and where it puts its cause. */
struct signature_check {
	const struct keyring *keys;
	struct sign_tools *tools;
	struct buf *why;
	const char *what; /* "event", "approval" and so on */
};

/*
 * Check a signature of tools->bytes. Returns NULL where it holds; or else the policy that it
 * breaks, having added the cause to why.
 */
const char *signature_check(const struct signature_check *check, struct stated_signature stated);

/* The policies that another key might lift, and other bytes the first. Compare the pointer. */
extern const char signature_mismatch[], signature_wrong_algorithm[];

/* Put the bytes to sign for an event of this hash in tools. */
void event_spell(struct sign_tools *tools, const struct digest *hash);

/*
 * Add the value of a ledger event's signatures, for its hash: GATE's block of empty strings where
 * signer is NULL or has no key, and tools may then be NULL. Returns 0, or -1 with a cause.
 */
int event_signatures_write(struct buf *out, const struct signer *signer, struct sign_tools *tools,
                           const struct digest *hash, struct fault *fault);

/*
 * Check an event's signatures, which may be absent, as signature_check does. That says nothing of
 * the event unless the caller has recomputed hash.
 */
const char *event_signatures_check(const struct signature_check *check,
                                   const struct json *signatures, const struct digest *hash);

#endif
