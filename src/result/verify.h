/* The two ends of agent-gate-verify, as mains. The script runs the checkers between them. */
#ifndef RESULT_VERIFY_H
#define RESULT_VERIFY_H

/*
 * Parse the script's command line, and print its variables as sh assignments, "_refusal=" first:
 * that, each check's options, and those of inputs_plan. Anything else is --help or --version.
 */
int verify_plan_main(int argc, char **argv);

/*
 * Print the result, and return the script's exit status. The arguments are a folder, the checkers'
 * exit statuses, a reason why they could not all run or else "", and the script's own arguments.
 * The folder holds "stamps", "heads", and each check's output as NAME and messages as NAME.said.
 */
int verify_end_main(int argc, char **argv);

#endif
