/* Signing and verifying bytes. Setting up a context costs a good part of a signature, so each is
 * kept. */
#include <openssl/ec.h>
#include <stdlib.h>

#include "base/memory.h"
#include "digest/digest.h"
#include "sign/libcrypto.h"

enum use { USE_VERIFY, USE_SIGN, USES };

/* For one key and one use. Ed25519 takes the message whole, and the others its hash. */
struct key_context {
	EVP_PKEY_CTX *of_hash;
	EVP_MD_CTX *fresh, *of_message; /* the second serves once, so it is copied from the first */
};

struct message_hash {
	unsigned char bytes[SHA384_DIGEST_LENGTH];
	size_t len;
};

static const unsigned char *
bytes_of(struct span text)
{
	return (const unsigned char *)text.at;
}

static bool
prepare(struct key_context *context, const struct key *key, enum use use)
{
	if (key->algorithm == ALGORITHM_EDDSA) {
		context->fresh = EVP_MD_CTX_new();
		context->of_message = EVP_MD_CTX_new();
		return context->fresh != NULL && context->of_message != NULL &&
		       (use == USE_SIGN ? EVP_DigestSignInit : EVP_DigestVerifyInit)(
		           context->fresh, NULL, NULL, NULL, key->pkey) == 1;
	}
	const EVP_MD *hash = key->algorithm == ALGORITHM_ES384 ? EVP_sha384() : EVP_sha256();

	context->of_hash = EVP_PKEY_CTX_new_from_pkey(NULL, key->pkey, NULL);
	return context->of_hash != NULL &&
	       (use == USE_SIGN ? EVP_PKEY_sign_init : EVP_PKEY_verify_init)(context->of_hash) ==
	           1 &&
	       EVP_PKEY_CTX_set_signature_md(context->of_hash, hash) == 1;
}

/* A libcrypto that cannot use a key says nothing about the evidence, so that ends the process. */
static struct key_context *
context_for(struct key_contexts *contexts, const struct key *key, enum use use)
{
	size_t index = key->serial * USES + use;

	contexts->at = xgrow(contexts->at, &contexts->room, index + 1, sizeof *contexts->at);
	while (contexts->count <= index)
		contexts->at[contexts->count++] = (struct key_context){0};

	struct key_context *context = &contexts->at[index];
	if ((context->of_hash == NULL && context->fresh == NULL && !prepare(context, key, use)) ||
	    (context->fresh != NULL &&
	     EVP_MD_CTX_copy_ex(context->of_message, context->fresh) != 1))
		die("cannot use an %s key: %s", algorithm_name(key->algorithm), libcrypto_reason());
	return context;
}

void
key_contexts_free(struct key_contexts *contexts)
{
	for (size_t i = 0; i < contexts->count; i++) {
		EVP_PKEY_CTX_free(contexts->at[i].of_hash);
		EVP_MD_CTX_free(contexts->at[i].fresh);
		EVP_MD_CTX_free(contexts->at[i].of_message);
	}
	free(contexts->at);
	*contexts = (struct key_contexts){0};
}

static struct message_hash
hash_message(const struct key *key, struct span bytes)
{
	struct message_hash hash = {.len = DIGEST_BYTES};

	if (key->algorithm == ALGORITHM_ES384) {
		hash.len = SHA384_DIGEST_LENGTH;
		if (SHA384(bytes_of(bytes), bytes.len, hash.bytes) == NULL)
			die("cannot use SHA-384: %s", libcrypto_reason());
	} else {
		struct digest digest = digest_of(bytes);

		memcpy(hash.bytes, digest.bytes, DIGEST_BYTES);
	}
	return hash;
}

int
key_sign(struct buf *out, const struct key *key, struct key_contexts *contexts, struct span bytes,
         struct fault *fault)
{
	struct key_context *context = context_for(contexts, key, USE_SIGN);
	size_t len = (size_t)EVP_PKEY_get_size(key->pkey);
	unsigned char *to = (unsigned char *)buf_reserve(out, len);
	int done;

	if (key->algorithm == ALGORITHM_EDDSA) {
		done = EVP_DigestSign(context->of_message, to, &len, bytes_of(bytes), bytes.len);
	} else {
		struct message_hash hash = hash_message(key, bytes);

		done = EVP_PKEY_sign(context->of_hash, to, &len, hash.bytes, hash.len);
	}
	if (done != 1)
		return fault_set(fault, "cannot sign: %s", libcrypto_reason());
	out->len += len;
	return 0;
}

static bool
verify_raw_ecdsa(EVP_PKEY_CTX *context, const struct message_hash *hash, struct span signature)
{
	int half = (int)(signature.len / 2);
	BIGNUM *r = BN_bin2bn(bytes_of(signature), half, NULL);
	BIGNUM *s = BN_bin2bn(bytes_of(signature) + half, half, NULL);
	ECDSA_SIG *pair = ECDSA_SIG_new();
	unsigned char *der = NULL;
	int len = pair != NULL && ECDSA_SIG_set0(pair, r, s) == 1 ? i2d_ECDSA_SIG(pair, &der) : 0;

	if (len <= 0)
		die("cannot read a signature: %s", libcrypto_reason());
	bool holds = EVP_PKEY_verify(context, der, (size_t)len, hash->bytes, hash->len) == 1;

	OPENSSL_free(der);
	ECDSA_SIG_free(pair);
	return holds;
}

static bool
verify_hash(const struct key *key, EVP_PKEY_CTX *context, struct span bytes, struct span signature)
{
	struct message_hash hash = hash_message(key, bytes);

	/* On both curves r and s are as wide as the hash. A rare DER signature is as long. */
	if (key->algorithm != ALGORITHM_RS256 && signature.len == 2 * hash.len &&
	    verify_raw_ecdsa(context, &hash, signature))
		return true;
	return EVP_PKEY_verify(context, bytes_of(signature), signature.len, hash.bytes, hash.len) ==
	       1;
}

bool
key_verify(const struct key *key, struct key_contexts *contexts, struct span bytes,
           struct span signature)
{
	if (signature.len == 0 || signature.len > (size_t)EVP_PKEY_get_size(key->pkey))
		return false;

	struct key_context *context = context_for(contexts, key, USE_VERIFY);
	bool holds = key->algorithm == ALGORITHM_EDDSA
	                 ? EVP_DigestVerify(context->of_message, bytes_of(signature), signature.len,
	                                    bytes_of(bytes), bytes.len) == 1
	                 : verify_hash(key, context->of_hash, bytes, signature);

	if (!holds)
		ERR_clear_error();
	return holds;
}
