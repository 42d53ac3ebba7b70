/* Keys, and signatures over bytes, through libcrypto. Any number of threads may share a key. */
#ifndef SIGN_KEY_H
#define SIGN_KEY_H

#include "base/diag.h"

#define ALGORITHM_NAMES "ES256|ES384|RS256|EdDSA"

enum algorithm { ALGORITHM_ES256, ALGORITHM_ES384, ALGORITHM_RS256, ALGORITHM_EDDSA, ALGORITHMS };

enum { ED25519_KEY_BYTES = 32 };

struct key;

const char *algorithm_name(enum algorithm algorithm);

/* Whether text holds a private key, and so must never be quoted. */
bool key_is_private_pem(struct span text);

/*
 * Read a PEM file with a key of P-256, P-384, RSA from 2048 bits, or Ed25519. Neither ever prompts,
 * and no cause quotes the file. Returns NULL with *fault set, which borrows file.
 */
struct key *key_load_private(const char *file, struct fault *fault);
struct key *key_load_public(const char *file, struct fault *fault);

/* A new private key, or NULL with a cause. */
struct key *key_generate(enum algorithm algorithm, struct fault *fault);

/* Write the private key as PKCS #8, or its public half, in PEM. Returns 0, or -1 with errno. */
int key_write_private(const struct key *key, int fd);
int key_write_public(const struct key *key, int fd);

/* Wipes a private key. Takes NULL. */
void key_free(struct key *key);

enum algorithm key_algorithm(const struct key *key);

/* The raw public key of an Ed25519 key, private or public; false for any other. */
bool key_ed25519_public(const struct key *key, unsigned char raw[ED25519_KEY_BYTES]);

/* What one thread keeps between signatures, for any number of keys. Zeroed, it is ready. */
struct key_contexts {
	struct key_context *at;
	size_t count, room;
};

void key_contexts_free(struct key_contexts *contexts);

/* Add a private key's signature of bytes, ECDSA as DER. Returns 0, or -1 with a cause. */
int key_sign(struct buf *out, const struct key *key, struct key_contexts *contexts,
             struct span bytes, struct fault *fault);

/* Whether signature is the key's, of bytes. ECDSA may be DER, or r and s at full width. */
bool key_verify(const struct key *key, struct key_contexts *contexts, struct span bytes,
                struct span signature);

#endif
