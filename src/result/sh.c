#include "result/sh.h"

static void
add_quoted(struct buf *sh, const char *text)
{
	buf_char(sh, '\'');
	for (; text != NULL && *text != '\0'; text++) {
		if (*text == '\'')
			buf_string(sh, "'\\''");
		else
			buf_char(sh, *text);
	}
	buf_char(sh, '\'');
}

void
sh_word(struct buf *sh, const char *text)
{
	buf_char(sh, ' ');
	add_quoted(sh, text);
}

static void
add_option(struct buf *sh, const struct option *option, const char *value)
{
	buf_printf(sh, " --%s", option->name);
	if (value != NULL)
		sh_word(sh, value);
}

void
sh_options(struct buf *sh, const struct option *options)
{
	for (const struct option *option = options; option->name != NULL; option++) {
		if (option->flag != NULL && *option->flag)
			add_option(sh, option, NULL);
		if (option->text != NULL && *option->text != NULL)
			add_option(sh, option, *option->text);
		if (option->number != NULL && *option->number > 0)
			buf_printf(sh, " --%s %ld", option->name, *option->number);
		for (size_t i = 0; option->list != NULL && i < option->list->count; i++)
			add_option(sh, option, option->list->at[i]);
	}
}

void
sh_assign(struct buf *sh, const char *name, const char *value)
{
	buf_printf(sh, "_%s=", name);
	add_quoted(sh, value);
	buf_char(sh, '\n');
}

void
sh_assign_words(struct buf *sh, const char *name, struct buf *words)
{
	sh_assign(sh, name, buf_terminate(words));
	buf_free(words);
}
