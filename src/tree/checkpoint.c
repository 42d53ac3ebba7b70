#include "tree/checkpoint.h"
#include "base/text.h"
#include "sign/base64.h"

#define SIGNATURE_MARK "\xe2\x80\x94 " /* an em dash */
#define ED25519_TYPE "\x01"

enum { KEY_ID_BYTES = 4 };

bool
checkpoint_origin_is_valid(struct span origin)
{
	for (struct span rest = origin; rest.len > 0;) {
		const char *start = rest.at;
		int32_t code = utf8_next(&rest);

		if (code < ' ' || code == '+' ||
		    span_trim((struct span){start, (size_t)(rest.at - start)}).len == 0)
			return false;
	}
	return origin.len > 0;
}

/* Split a signature line into its key's name, and the key id with the signature behind it. */
static bool
parse_signature(struct span line, struct span *name, struct buf *bytes)
{
	bytes->len = 0;
	if (!span_take(&line, SIGNATURE_MARK))
		return false;
	*name = span_cut_before(&line, " ");
	return checkpoint_origin_is_valid(*name) && span_take(&line, " ") &&
	       base64_read(bytes, line, BASE64_STANDARD) && bytes->len > KEY_ID_BYTES;
}

static int
parse_signatures(struct lines *lines)
{
	struct buf bytes = {0};
	struct span line, name;
	bool valid;

	do {
		line = lines_next(lines);
		valid = parse_signature(line, &name, &bytes);
	} while (valid && lines->rest.len > 0);
	buf_free(&bytes);
	if (!valid)
		return lines_refuse(lines, "a signature (an em dash, a name and base64)", line);
	return 0;
}

int
checkpoint_parse(struct checkpoint *checkpoint, struct lines *lines)
{
	struct span line;

	*checkpoint = (struct checkpoint){.file = lines->fault->file, .note = lines->rest};
	if ((checkpoint->origin = lines_next(lines)).len == 0)
		return lines_refuse(lines, "a checkpoint's origin", checkpoint->origin);
	if (!line_number(&checkpoint->size, line = lines_next(lines)))
		return lines_refuse(lines, "a checkpoint's number of events", line);
	if (!line_hash(&checkpoint->root, line = lines_next(lines)))
		return lines_refuse(lines, "a checkpoint's root hash in base64", line);
	while ((line = lines_next(lines)).len > 0)
		if (lines->rest.len == 0 && span_starts(line, SIGNATURE_MARK))
			return lines_refuse(lines, "an empty line before the signatures", line);
	checkpoint->body = checkpoint->note;
	checkpoint->body.len = (size_t)(line.at - checkpoint->note.at);
	checkpoint->signatures = lines->rest;
	return parse_signatures(lines);
}

static void
add_key_id(struct buf *out, struct span name, const struct key *key)
{
	unsigned char raw[ED25519_KEY_BYTES] = {0};
	struct buf named = {0};

	key_ed25519_public(key, raw);
	buf_span(&named, name);
	buf_string(&named, "\n" ED25519_TYPE);
	buf_add(&named, raw, sizeof raw);
	struct digest digest = digest_of(buf_view(&named));

	buf_add(out, digest.bytes, KEY_ID_BYTES);
	buf_free(&named);
}

/* What is wrong with the key's signatures, or NULL. */
static const char *
judge_signatures(const struct checkpoint *checkpoint, const struct key *key)
{
	const char *wrong = "the given key did not sign this checkpoint for its origin";
	struct fault unused = {0};
	struct lines lines = {checkpoint->signatures, &unused};
	struct key_contexts contexts = {0};
	struct buf id = {0}, bytes = {0};
	struct span name;

	add_key_id(&id, checkpoint->origin, key);
	while (parse_signature(lines_next(&lines), &name, &bytes)) {
		struct span signature = buf_view(&bytes);

		if (!span_equal(name, checkpoint->origin) ||
		    !span_equal(span_cut(&signature, KEY_ID_BYTES), buf_view(&id)))
			continue;
		wrong = NULL;
		if (!key_verify(key, &contexts, checkpoint->body, signature)) {
			wrong = "edited checkpoint: its signature does not hold";
			break;
		}
	}
	key_contexts_free(&contexts);
	buf_free(&id);
	buf_free(&bytes);
	return wrong;
}

int
checkpoint_check(const struct checkpoint *checkpoint, const struct key *key, const char *origin,
                 struct fault *fault)
{
	const char *wrong = judge_signatures(checkpoint, key);

	*fault = (struct fault){.file = checkpoint->file};
	if (wrong != NULL)
		return fault_set(fault, "%s", wrong);
	if (origin != NULL && !span_is(checkpoint->origin, origin))
		return fault_set(fault, "this checkpoint's origin is '%.*s', and not '%s'",
		                 (int)checkpoint->origin.len, checkpoint->origin.at, origin);
	return 0;
}

int
checkpoint_write(struct buf *out, struct span origin, uint64_t size, const struct digest *root,
                 const struct key *key, struct fault *fault)
{
	struct key_contexts contexts = {0};
	struct buf signature = {0};
	size_t start = out->len;

	buf_span(out, origin);
	buf_char(out, '\n');
	buf_number(out, size);
	buf_char(out, '\n');
	line_add_hash(out, root);

	add_key_id(&signature, origin, key);
	struct span body = {out->at + start, out->len - start};
	int status = key_sign(&signature, key, &contexts, body, fault);

	buf_string(out, "\n" SIGNATURE_MARK);
	buf_span(out, origin);
	buf_char(out, ' ');
	base64_write(out, buf_view(&signature), BASE64_STANDARD);
	buf_char(out, '\n');
	key_contexts_free(&contexts);
	buf_free(&signature);
	return status;
}
