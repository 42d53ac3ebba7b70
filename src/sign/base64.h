/* Base64 (RFC 4648) through libcrypto. Reading is strict: bytes have one spelling in each form. */
#ifndef SIGN_BASE64_H
#define SIGN_BASE64_H

#include "base/buf.h"

/* A form is a sum of these. */
enum { BASE64_STANDARD = 0, BASE64_URL = 1, BASE64_UNPADDED = 2 };

/* Add bytes, which do not lie in out, on one line. */
void base64_write(struct buf *out, struct span bytes, int form);

/* Add the bytes that text spells in just this form. Otherwise false, and out is as it was. */
bool base64_read(struct buf *out, struct span text, int form);

/* The same, in whichever one form text has. */
bool base64_read_any(struct buf *out, struct span text);

#endif
