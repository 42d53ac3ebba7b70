/*
 * The signature that an approval or an agent message has of its own. It covers only a part: an
 * approval's decision, or a message's time, nonce, sender, recipient and payload.
 */
#ifndef SIGN_CONTENT_H
#define SIGN_CONTENT_H

#include "gate/kind.h"
#include "sign/signature.h"

static inline bool
content_is_signed(enum gate_kind kind)
{
	return kind == GATE_APPROVAL || kind == GATE_AGENT_MESSAGE;
}

/* What a ledger event, an approval or a message states of its signature. */
struct stated_signature content_signature(const struct json *record, enum gate_kind kind);

/* Check an approval or a message, in either dialect, as signature_check does. */
const char *content_check(const struct signature_check *check, const struct json *record,
                          enum gate_kind kind);

/* Put the bytes to sign for an approval or a message in tools. Returns 0, or -1 with a cause. */
int content_spell(struct sign_tools *tools, const struct json *record, enum gate_kind kind,
                  struct fault *fault);

/*
 * Add a record of any of the three kinds on one line, with the signature of tools->bytes in its
 * place and all else as it was spelled. Returns 0, or -1 with a cause and out as it was.
 */
int content_write_signed(struct buf *out, const struct json *record, enum gate_kind kind,
                         const struct signer *signer, struct sign_tools *tools,
                         struct fault *fault);

#endif
