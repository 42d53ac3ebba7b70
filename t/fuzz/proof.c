/* Checkpoints and proofs: a proof reads back as written, and the frozen key signed one body. */
#include "tree/proof.h"
#include "fuzz.h"

static void
check_signature(const struct checkpoint *checkpoint)
{
	static struct key *key;
	static struct buf frozen;
	struct fault fault = {0};

	if (key == NULL) {
		key = key_load_public(fuzz_frozen("checkpoint.pem"), &fault);
		REQUIRE(key != NULL);
		REQUIRE(input_slurp(&frozen, fuzz_frozen("ledger.checkpoint"), 1000, &fault) == 0);
	}
	if (checkpoint_check(checkpoint, key, NULL, &fault) == 0)
		REQUIRE(checkpoint->size == 4 &&
		        span_shared(checkpoint->body, buf_view(&frozen)) == checkpoint->body.len);
}

static void
check_proof(const struct proof *proof)
{
	const struct checkpoint *checkpoint = &proof->checkpoint;
	const struct digest no_event = {0};
	struct buf text = {0}, again = {0};
	struct fault fault = {0};
	struct proof copy;

	check_signature(checkpoint);
	REQUIRE(!tree_includes(&checkpoint->root, checkpoint->size, &no_event, &proof->path));
	proof_write(&text, proof);
	REQUIRE(proof_parse(&copy, &(struct lines){buf_view(&text), &fault}) == 0);
	proof_write(&again, &copy);
	REQUIRE(span_equal(buf_view(&text), buf_view(&again)));
	buf_free(&text);
	buf_free(&again);
}

void
fuzz(struct span input)
{
	struct fault fault = {0};
	struct buf text = {0};
	struct lines lines;
	struct proof proof;

	if (lines_load(&lines, &text, fuzz_file(input), &fault) == 0) {
		struct lines same = lines;

		if (proof_parse(&proof, &lines) == 0)
			check_proof(&proof);
		else if (checkpoint_parse(&proof.checkpoint, &same) == 0)
			check_signature(&proof.checkpoint);
	}
	buf_free(&text);
}
