/* The subcommands of gate-sign. */
#ifndef CMD_GATE_SIGN_H
#define CMD_GATE_SIGN_H

#include "gate/options.h"

int attest_main(int argc, char **argv);
int check_main(int argc, char **argv);
int keygen_main(int argc, char **argv);
int sign_main(int argc, char **argv);
int verify_main(int argc, char **argv);

#endif
