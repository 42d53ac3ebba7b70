/* gate-chain: seal and verify ledgers. */
#include "cmd/gate-chain.h"

int
main(int argc, char **argv)
{
	static const struct subcommand subcommands[] = {
	    {"seal", "chain records into a ledger", seal_main},
	    {"append", "seal records onto a ledger file that writers share", append_main},
	    {"verify", "recompute a ledger's hashes and links", verify_main},
	    {"stitch", "join the segments of a ledger verified in pieces", stitch_main},
	    {"head", "check a ledger, and print each chain's last hash", head_main},
	    {"link", "follow the evidence chain across records", link_main},
	    {"checkpoint", "sign the size and root of a ledger's tree", checkpoint_main},
	    {"prove", "prove that a checkpoint covers one event", prove_main},
	    {"check-proof", "check such a proof, without the ledger", check_proof_main},
	    {0},
	};

	return options_dispatch("gate-chain", "Seal and verify ledgers.", subcommands, argc, argv);
}
