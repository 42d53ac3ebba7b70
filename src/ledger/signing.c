#include <pthread.h>
#include <stdlib.h>

#include "base/memory.h"
#include "ledger/signing.h"

enum { WORTH_A_THREAD = 8 };

struct blank {
	size_t offset;
	struct digest hash;
};

/* One thread's part of the blanks. */
struct share {
	const struct signer *signer;
	const struct blank *first, *end;
	const char *text;
	size_t copied; /* out has the text up to here */
	struct buf out;
	struct sign_tools tools;
	pthread_t thread;
	bool threaded, failed;
	struct fault fault;
};

void
signing_add(struct signing *signing, size_t offset, const struct digest *hash)
{
	signing->blanks =
	    xgrow(signing->blanks, &signing->room, signing->count + 1, sizeof *signing->blanks);
	signing->blanks[signing->count++] = (struct blank){offset, *hash};
}

static void *
sign_share(void *argument)
{
	struct share *share = argument;

	share->out.len = 0;
	share->failed = false;
	for (const struct blank *at = share->first; at < share->end && !share->failed; at++) {
		buf_add(&share->out, share->text + share->copied, at->offset - share->copied);
		share->copied = at->offset;
		share->failed = event_signatures_write(&share->out, share->signer, &share->tools,
		                                       &at->hash, &share->fault) < 0;
	}
	return NULL;
}

static void
sign_shares(struct signing *signing, size_t count, const char *text)
{
	for (size_t i = 0; i < count; i++) {
		struct share *share = &signing->shares[i];

		share->signer = signing->signer;
		share->first = signing->blanks + signing->count * i / count;
		share->end = signing->blanks + signing->count * (i + 1) / count;
		share->text = text;
		share->copied = i > 0 ? share->first[-1].offset : 0;
		share->threaded =
		    i > 0 && pthread_create(&share->thread, NULL, sign_share, share) == 0;
	}
	for (struct share *share = signing->shares; share < signing->shares + count; share++)
		if (share->threaded)
			pthread_join(share->thread, NULL);
		else
			sign_share(share);
}

int
signing_fill(struct signing *signing, struct buf *text, struct fault *fault)
{
	size_t count = (signing->count + WORTH_A_THREAD - 1) / WORTH_A_THREAD;

	if (count == 0)
		return 0;
	if (count > signing->threads)
		count = signing->threads;
	if (signing->shares == NULL)
		signing->shares = xcalloc(signing->threads, sizeof *signing->shares);
	sign_shares(signing, count, text->at);
	signing->count = 0;
	for (size_t i = 0; i < count; i++)
		if (signing->shares[i].failed)
			return fault_set(fault, "%s", signing->shares[i].fault.cause);

	struct share *last = &signing->shares[count - 1];

	buf_add(&last->out, text->at + last->copied, text->len - last->copied);
	text->len = 0;
	for (size_t i = 0; i < count; i++)
		buf_span(text, buf_view(&signing->shares[i].out));
	return 0;
}

void
signing_free(struct signing *signing)
{
	for (size_t i = 0; signing->shares != NULL && i < signing->threads; i++) {
		buf_free(&signing->shares[i].out);
		sign_tools_free(&signing->shares[i].tools);
	}
	free(signing->shares);
	free(signing->blanks);
}
