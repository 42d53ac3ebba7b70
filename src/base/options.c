#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#include "base/diag.h"
#include "base/memory.h"
#include "base/options.h"
#include "base/output.h"
#include "base/text.h"

enum { HELP_COLUMN = 28 };

static const char *command_name;

void
usage_error(const char *format, ...)
{
	char mistake[1024];
	va_list arguments;

	va_start(arguments, format);
	(void)vsnprintf(mistake, sizeof mistake, format, arguments);
	va_end(arguments);
	die("%s; see '%s --help'", mistake, command_name);
}

static void
begin(const char *name)
{
	static char program[64];

	(void)snprintf(program, sizeof program, "%.*s", (int)strcspn(name, " "), name);
	program_name = program;
	command_name = name;

	/* Plug a closed standard descriptor so that it stays useless, and no file replaces it. */
	for (int fd = STDIN_FILENO; fd <= STDERR_FILENO; fd++)
		if (fcntl(fd, F_GETFD) < 0 &&
		    open("/dev/null", fd == STDIN_FILENO ? O_WRONLY : O_RDONLY) != fd)
			die("/dev/null: %s", strerror(errno));
}

/* Zeroed memory that stays reachable until the process ends. */
static char **
lasting_array(int count)
{
	static void **all;
	void **block = xcalloc((size_t)count + 2, sizeof *block);

	block[0] = all;
	all = block;
	return (char **)(block + 1);
}

static _Noreturn void
print_and_exit(struct buf *text)
{
	output(buf_view(text));
	buf_free(text);
	exit(output_close(EXIT_HOLDS));
}

/* End a row of --help whose left column began at start. */
static void
help_row(struct buf *text, size_t start, const char *help)
{
	int used = (int)(text->len - start);

	if (used + 2 > HELP_COLUMN) {
		buf_char(text, '\n');
		used = 0;
	}
	buf_printf(text, "%*s%s\n", HELP_COLUMN - used, "", help);
}

static void
help_options(struct buf *text, const struct option *options)
{
	for (const struct option *option = options; option->name != NULL; option++) {
		size_t start = text->len;

		if (option->letter != 0)
			buf_printf(text, "  -%c, --%s", option->letter, option->name);
		else
			buf_printf(text, "      --%s", option->name);
		if (option->value != NULL)
			buf_printf(text, " %s", option->value);
		help_row(text, start, option->help);
	}
}

static void
answer_if_asked(const struct command *command, const struct subcommand *subcommands,
                const char *word)
{
	static const struct option standard[] = {
	    {"help", NULL, "show this help", .letter = 'h'},
	    {"version", NULL, "show the version", .letter = 0},
	    {0},
	};
	struct buf text = {0};

	if (strcmp(word, "--version") == 0) {
		buf_printf(&text, "%s (%s) %s\n", program_name, PACKAGE_NAME, PACKAGE_VERSION);
		print_and_exit(&text);
	}
	if (strcmp(word, "--help") != 0 && strcmp(word, "-h") != 0)
		return;
	buf_printf(&text, "usage: %s%s %s\n%s\n\n", command->name,
	           subcommands != NULL ? "" : " [OPTION...]", command->operands, command->summary);
	for (; subcommands != NULL && subcommands->name != NULL; subcommands++) {
		size_t start = text.len;

		buf_printf(&text, "  %s", subcommands->name);
		help_row(&text, start, subcommands->summary);
	}
	if (command->options != NULL)
		help_options(&text, command->options);
	help_options(&text, standard);
	buf_printf(&text, "\nThe manual is %s(1).\n", program_name);
	print_and_exit(&text);
}

/* The option that word names, and in *attached a value that is part of the same word. */
static const struct option *
find_option(const struct option *options, char *word, char **attached)
{
	size_t len = strcspn(word, "=");

	for (const struct option *option = options; option && option->name; option++) {
		if (word[1] == '-' && span_is((struct span){word + 2, len - 2}, option->name)) {
			*attached = word[len] == '=' ? word + len + 1 : NULL;
			return option;
		}
		if (word[1] == option->letter) {
			*attached = word[2] != '\0' ? word + 2 : NULL;
			return option;
		}
	}
	usage_error("unknown option %.*s", (int)len, word);
}

static long
parse_number(const struct option *option, const char *value)
{
	char *end;

	errno = 0;
	long number = strtol(value, &end, 10);
	if (!ascii_digit(*value) || *end != '\0' || errno != 0 || number < 1)
		usage_error("--%s takes a whole number from 1, not '%s'", option->name, value);
	return number;
}

static int
parse_choice(const struct option *option, const char *value)
{
	const char *word = option->value;

	for (int index = 0;; index++) {
		size_t len = strcspn(word, "|");

		if (span_is_nocase((struct span){word, len}, value))
			return index;
		if (word[len] == '\0')
			usage_error("--%s takes %s, not '%s'", option->name, option->value, value);
		word += len + 1;
	}
}

static void
store(const struct option *option, char *value, int argc)
{
	struct arguments *list = option->list != NULL ? option->list : option->pairs;

	if (value == NULL)
		usage_error("--%s needs a value: %s", option->name, option->value);
	if (option->text != NULL) {
		*option->text = value;
	} else if (option->number != NULL) {
		*option->number = parse_number(option, value);
	} else if (option->choice != NULL) {
		*option->choice = parse_choice(option, value);
	} else if (list != NULL) {
		if (list->at == NULL)
			list->at = lasting_array(argc);
		list->at[list->count++] = value;
	}
}

struct arguments
options_parse(const struct command *command, int argc, char **argv)
{
	begin(command->name);
	struct arguments operands = {lasting_array(argc), 0};
	unsigned long long given = 0; /* a bit an option, so a table holds at most 64 */
	bool ended = false;

	for (int i = 1; i < argc; i++) {
		char *word = argv[i], *attached;

		if (ended || word[0] != '-' || word[1] == '\0') {
			operands.at[operands.count++] = word;
			ended |= command->wraps_command;
			continue;
		}
		if (strcmp(word, "--") == 0) {
			ended = true;
			continue;
		}
		answer_if_asked(command, NULL, word);
		const struct option *option = find_option(command->options, word, &attached);
		if (option->flag != NULL) {
			if (attached != NULL)
				usage_error("--%s takes no value", option->name);
			*option->flag = true;
			continue;
		}
		unsigned long long bit = 1ULL << (option - command->options);
		if ((given & bit) != 0 && option->list == NULL && option->pairs == NULL)
			usage_error("--%s is given twice", option->name);
		given |= bit;
		store(option, attached != NULL ? attached : argv[++i], argc);
		if (option->pairs != NULL)
			store(option, argv[++i], argc);
	}
	return operands;
}

int
options_dispatch(const char *name, const char *summary, const struct subcommand *subcommands,
                 int argc, char **argv)
{
	const struct command command = {
	    .name = name, .operands = "SUBCOMMAND [ARGUMENT...]", .summary = summary};

	begin(name);
	if (argc < 2)
		usage_error("a subcommand is needed");
	answer_if_asked(&command, subcommands, argv[1]);
	for (; subcommands->name != NULL; subcommands++)
		if (strcmp(argv[1], subcommands->name) == 0)
			return subcommands->main(argc - 1, argv + 1);
	usage_error("unknown subcommand '%s'", argv[1]);
}
