/* The inside of a key. Only key.c and bytes.c need this. */
#ifndef SIGN_LIBCRYPTO_H
#define SIGN_LIBCRYPTO_H

#include <openssl/err.h>
#include <openssl/evp.h>

#include "sign/key.h"

struct key {
	EVP_PKEY *pkey;
	enum algorithm algorithm;
	size_t serial; /* no two keys of a process share one */
};

/* Take libcrypto's words for its last failure in this thread. */
static inline const char *
libcrypto_reason(void)
{
	const char *reason = ERR_reason_error_string(ERR_peek_last_error());

	ERR_clear_error();
	return reason != NULL ? reason : "libcrypto gives no reason";
}

#endif
