/* The subcommands of gate-controls. */
#ifndef CMD_GATE_CONTROLS_H
#define CMD_GATE_CONTROLS_H

#include "base/options.h"

int assess_main(int argc, char **argv);
int list_main(int argc, char **argv);

#endif
