/* gate-sign: make and check signatures and attestations. */
#include "cmd/gate-sign.h"

int
main(int argc, char **argv)
{
	static const struct subcommand subcommands[] = {
	    {"keygen", "make a private key and its public half", keygen_main},
	    {"sign", "sign ledger events, approvals and agent messages", sign_main},
	    {"verify", "check their signatures", verify_main},
	    {"attest", "sign a verdict about an artifact", attest_main},
	    {"check", "check that an artifact has a signed PASS", check_main},
	    {0},
	};

	return options_dispatch("gate-sign", "Make and check signatures and attestations.",
	                        subcommands, argc, argv);
}
