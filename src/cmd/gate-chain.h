/* The subcommands of gate-chain, and what they share. */
#ifndef CMD_GATE_CHAIN_H
#define CMD_GATE_CHAIN_H

#include "examine/ledger.h"
#include "gate/options.h"

int seal_main(int argc, char **argv);
int append_main(int argc, char **argv);
int verify_main(int argc, char **argv);
int stitch_main(int argc, char **argv);
int head_main(int argc, char **argv);
int link_main(int argc, char **argv);
int checkpoint_main(int argc, char **argv);
int prove_main(int argc, char **argv);
int check_proof_main(int argc, char **argv);

/* clang-format off */
#define OPTIONS_SEALING(sealer, signer, stream) \
	OPTION_KEY((signer).file), OPTION_KEY_ID((signer).id), \
	{"reseal", NULL, "replace the seal that a record has already", .flag = &(sealer).reseal}, \
	OPTION_JOBS(stream)
#define OPTION_MIXED(check) \
	{"mixed", NULL, "let other GATE records stand between events", .flag = &(check).options.mixed}
#define OPTION_SAVE_HEADS(file) \
	{"save-heads", "FILE", "write each chain's last hash to FILE", .text = &(file)}
/* clang-format on */

/*
 * Read all of the ledger, or end the process with status 2. The caller finishes the findings.
 * The heads last until the check is freed.
 */
struct ledger_summary ledger_check_run(struct ledger_check *check);

/* End the process with status 2 where there was nothing to check, unless that is allowed. */
void require_events(const struct ledger_check *check, const struct ledger_summary *summary);

/* Refuse a file for --save-heads that holds anything else. It may be NULL. */
void check_heads_file(const char *file);

/* Save the heads, finish the findings, and say what holds. Returns the exit status. */
int conclude(struct ledger_check *check, const struct ledger_summary *summary, bool by_keys,
             const char *heads_file);

/* A divert for findings, so that a script never takes one for the data on standard output. */
void say_finding(void *context, const struct finding *finding);

/* Add each hash on a line of its own. */
void add_hash_lines(struct buf *out, struct hashes hashes);

#endif
