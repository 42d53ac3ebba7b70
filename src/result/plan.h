/* The command line of agent-gate-run, parsed for the script as getopt(1) would. */
#ifndef RESULT_PLAN_H
#define RESULT_PLAN_H

/*
 * A main. It prints the script's variables as quoted sh assignments, "_node=" first, and then
 * a shift that leaves only the command. Where it prints anything else, that is --help or --version.
 */
int plan_main(int argc, char **argv);

#endif
