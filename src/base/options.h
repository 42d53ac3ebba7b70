/*
 * The one option parser. A command's table of options gives both the parsing and --help.
 * Options are "--name value" or "--name=value", before or after operands, up to "--".
 */
#ifndef BASE_OPTIONS_H
#define BASE_OPTIONS_H

#include <stdbool.h>
#include <stddef.h>

/* Borrowed arguments. The array is allocated once, and lives as long as the process. */
struct arguments {
	char **at;
	size_t count;
};

/* Set exactly one of the targets. An option that holds one value may not be given twice. */
struct option {
	const char *name;  /* without the dashes */
	const char *value; /* its value's name in --help; or the words it takes, as "a|b|c" */
	const char *help;
	char letter; /* a short form, or 0 */

	bool *flag;
	const char **text;
	long *number;            /* a whole number from 1 */
	int *choice;             /* the index of the word, matched in any letter case */
	struct arguments *list;  /* repeatable */
	struct arguments *pairs; /* repeatable, with two values each time */
};

struct command {
	const char *name;     /* "gate-chain" or, for a subcommand, "gate-chain seal" */
	const char *operands; /* what follows the options in the usage line */
	const char *summary;
	const struct option *options; /* up to an entry with no name */
	bool wraps_command;           /* the first operand ends the options */
};

struct subcommand {
	const char *name, *summary;
	int (*main)(int argc, char **argv);
};

/*
 * Fill in the options' targets and return the operands. This is main's first call: it also sets
 * program_name. It exits after --help and --version, and with status 2 on a mistake.
 */
struct arguments options_parse(const struct command *command, int argc, char **argv);

/* Run the subcommand that argv[1] names, from a list that ends in an entry with no name. */
int options_dispatch(const char *name, const char *summary, const struct subcommand *subcommands,
                     int argc, char **argv);

/* Refuse the command line that was parsed last, pointing to its --help. */
_Noreturn void usage_error(const char *format, ...) __attribute__((format(printf, 1, 2)));

#endif
