#include <openssl/evp.h>

#include "sign/base64.h"

/* Whole groups, of three bytes and of four digits. */
enum { PIECE_BYTES = 384, PIECE_DIGITS = PIECE_BYTES / 3 * 4 };

static void
respell(char *digits, size_t len, const char from[2], const char to[2])
{
	for (size_t i = 0; i < len; i++)
		if (digits[i] == from[0] || digits[i] == from[1])
			digits[i] = to[digits[i] == from[1]];
}

static struct span
encode_piece(char digits[PIECE_DIGITS + 1], struct span bytes, int form)
{
	size_t len = (size_t)EVP_EncodeBlock((unsigned char *)digits,
	                                     (const unsigned char *)bytes.at, (int)bytes.len);

	if (form & BASE64_URL)
		respell(digits, len, "+/", "-_");
	while ((form & BASE64_UNPADDED) && len > 0 && digits[len - 1] == '=')
		len--;
	return (struct span){digits, len};
}

static struct span
cut_piece(struct span *rest, size_t most)
{
	return span_cut(rest, rest->len < most ? rest->len : most);
}

void
base64_write(struct buf *out, struct span bytes, int form)
{
	char digits[PIECE_DIGITS + 1];

	while (bytes.len > 0)
		buf_span(out, encode_piece(digits, cut_piece(&bytes, PIECE_BYTES), form));
}

/* libcrypto passes over white space and stray bits, so the bytes must spell the text again. */
static bool
decode_piece(struct buf *out, struct span text, int form, bool last)
{
	char digits[PIECE_DIGITS + 1], *bytes = buf_reserve(out, PIECE_BYTES);
	size_t len = text.len, padded = (len + 3) / 4 * 4;

	while (last && len > 0 && text.at[len - 1] == '=')
		len--;
	memset(digits, 'A', padded);
	memcpy(digits, text.at, len);
	respell(digits, len, "-_", "+/");
	if (EVP_DecodeBlock((unsigned char *)bytes, (unsigned char *)digits, (int)padded) !=
	    (int)(padded / 4 * 3))
		return false;
	len = len * 3 / 4;
	out->len += len;
	return span_equal(text, encode_piece(digits, (struct span){bytes, len}, form));
}

bool
base64_read(struct buf *out, struct span text, int form)
{
	size_t start = out->len;

	while (text.len > 0) {
		struct span piece = cut_piece(&text, PIECE_DIGITS);

		if (!decode_piece(out, piece, form, text.len == 0)) {
			out->len = start;
			return false;
		}
	}
	return true;
}

bool
base64_read_any(struct buf *out, struct span text)
{
	int padding = text.len % 4 != 0 ? BASE64_UNPADDED : 0;

	return base64_read(out, text, BASE64_URL | padding) || base64_read(out, text, padding);
}
