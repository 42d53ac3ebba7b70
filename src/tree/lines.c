#include "tree/lines.h"
#include "base/text.h"
#include "sign/base64.h"
#include "sign/key.h"
#include "stream/input.h"

/* Room for 16 cosignatures of 5 kB, which a reader must accept, many times over. */
enum { TEXT_MAX_BYTES = 1 << 20, EXCERPT_BYTES = 60 };

static bool
is_plain_text(struct span line)
{
	while (line.len > 0)
		if (utf8_next(&line) < ' ')
			return false;
	return true;
}

struct span
lines_next(struct lines *lines)
{
	struct span line = span_cut_before(&lines->rest, "\n");

	span_take(&lines->rest, "\n");
	lines->fault->line++;
	return line;
}

static int
add_clean_lines(struct buf *text, struct lines saved)
{
	while (saved.rest.len > 0) {
		struct span line = lines_next(&saved);

		if (line.len > 0 && line.at[line.len - 1] == '\r')
			line.len--;
		if (!is_plain_text(line))
			return fault_set(saved.fault,
			                 "this is not UTF-8 text, or has a control character");
		buf_span(text, line);
		buf_char(text, '\n');
	}
	return 0;
}

int
lines_load(struct lines *lines, struct buf *text, const char *file, struct fault *fault)
{
	struct buf saved = {0};
	int status = input_slurp(&saved, file, TEXT_MAX_BYTES, fault);

	if (status == 0) {
		*fault = (struct fault){.file = file};
		status =
		    key_is_private_pem(buf_view(&saved))
		        ? fault_set(fault, "this is a private key, not a checkpoint or a proof")
		        : add_clean_lines(text,
		                          (struct lines){without_bom(buf_view(&saved)), fault});
	}
	buf_free(&saved);
	if (status < 0)
		return -1;
	while (text->len > 0 && ascii_among(text->at[text->len - 1], " \n"))
		text->len--;
	buf_char(text, '\n');
	*lines = (struct lines){buf_view(text), fault};
	size_t skipped = span_cut_among(&lines->rest, "\n").len;

	fault->line = lines->rest.len > 0 ? skipped : 0;
	return lines->rest.len > 0 ? 0 : fault_set(fault, "the file is empty");
}

int
lines_refuse(struct lines *lines, const char *wanted, struct span line)
{
	struct buf excerpt = {0};

	text_excerpt(&excerpt, line, EXCERPT_BYTES);
	fault_set(lines->fault, "expected %s, and found '%s'", wanted, buf_terminate(&excerpt));
	buf_free(&excerpt);
	return -1;
}

bool
line_number(uint64_t *number, struct span text)
{
	*number = 0;
	for (size_t i = 0; i < text.len; i++) {
		unsigned digit = (unsigned)(text.at[i] - '0');

		if (digit > 9 || *number > (UINT64_MAX - digit) / 10)
			return false;
		*number = 10 * *number + digit;
	}
	return text.len == 1 || (text.len > 1 && *text.at != '0');
}

bool
line_hash(struct digest *hash, struct span text)
{
	struct buf bytes = {0};
	bool valid = base64_read(&bytes, text, BASE64_STANDARD) && bytes.len == DIGEST_BYTES;

	if (valid)
		memcpy(hash->bytes, bytes.at, DIGEST_BYTES);
	buf_free(&bytes);
	return valid;
}

void
line_add_hash(struct buf *out, const struct digest *hash)
{
	base64_write(out, (struct span){(const char *)hash->bytes, DIGEST_BYTES}, BASE64_STANDARD);
	buf_char(out, '\n');
}
