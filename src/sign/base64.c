#include <openssl/evp.h>

#include "sign/base64.h"

/* Whole groups, of three bytes and of four digits. */
enum { PIECE_BYTES = 384, PIECE_DIGITS = PIECE_BYTES / 3 * 4 };
enum { BLOCK = 16, PIECE_ROOM = PIECE_DIGITS + BLOCK };

/* In blocks of a fixed size and with no branch, so that compilers make vector code of it. */
static void
respell(char digits[PIECE_ROOM], size_t len, const char from[2], const char to[2])
{
	const char from62 = from[0], from63 = from[1], to62 = to[0], to63 = to[1];

	memset(digits + len, 0, BLOCK);
	for (char *block = digits; block < digits + len; block += BLOCK)
		for (size_t i = 0; i < BLOCK; i++) {
			char digit = (char)(block[i] == from62 ? to62 : block[i]);

			block[i] = (char)(digit == from63 ? to63 : digit);
		}
}

static struct span
encode_piece(char digits[PIECE_ROOM], struct span bytes, int form)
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
	char digits[PIECE_ROOM];

	while (bytes.len > 0)
		buf_span(out, encode_piece(digits, cut_piece(&bytes, PIECE_BYTES), form));
}

/* libcrypto passes over white space and stray bits, so the bytes must spell the text again. */
static bool
decode_piece(struct buf *out, struct span text, int form, bool last)
{
	char digits[PIECE_ROOM], *bytes = buf_reserve(out, PIECE_BYTES);
	size_t len = text.len, padded = (len + 3) / 4 * 4;

	while (last && len > 0 && text.at[len - 1] == '=')
		len--;
	memcpy(digits, text.at, len);
	respell(digits, len, "-_", "+/");
	memset(digits + len, 'A', padded - len);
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
