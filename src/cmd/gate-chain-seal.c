/* gate-chain seal: chain records into a ledger. */
#include "base/output.h"
#include "cmd/gate-chain.h"
#include "ledger/seal.h"

int
seal_main(int argc, char **argv)
{
	struct signer signer = {0};
	struct sealer sealer = {0};
	struct stream stream = {.shape = STREAM_RECORDS, .stages = {sealer_stage(&sealer)}};
	const struct option options[] = {
	    OPTIONS_SEALING(sealer, signer, stream),
	    {0},
	};
	const struct command command = {
	    .name = "gate-chain seal",
	    .operands = "[FILE...]",
	    .summary = "Add sequence_number, hash_chain and signatures to each JSON object.",
	    .options = options,
	};

	stream.files = options_parse(&command, argc, argv);
	signer_load_or_die(&signer, stream.files);
	sealer.signing = (struct signing){.signer = &signer, .threads = stream_threads(&stream)};
	stream_run_or_die(&stream);
	sealer_free(&sealer);
	signer_free(&signer);
	return output_close(EXIT_HOLDS);
}
