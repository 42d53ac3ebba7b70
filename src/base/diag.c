#include <errno.h>
#include <inttypes.h>
#include <stdatomic.h>
#include <stdio.h>
#include <unistd.h>

#include "base/diag.h"
#include "base/text.h"

const char *program_name = "agent-gate";

static atomic_bool progress_shown;

bool
progress_is_shown(void)
{
	return progress_shown;
}

void
show_progress(const char *status)
{
	if (*status != '\0' && isatty(STDERR_FILENO)) {
		progress_shown = true;
		(void)fprintf(stderr, "\r%s: %s\033[K", program_name, status);
	} else if (atomic_exchange(&progress_shown, false)) {
		(void)fputs("\r\033[K", stderr);
	}
}

/* Messages quote arguments, and in CI a secret is easily given where its file's name belongs. */
static void
withhold_keys(char *message, size_t room)
{
	/* The end of a private key's first line, and the start of any PEM file in base64. */
	static const char *const marks[] = {"PRIVATE KEY-----", "LS0tLS1CRUdJTi"};

	for (size_t i = 0; i < sizeof marks / sizeof *marks; i++) {
		char *at = strstr(message, marks[i]);

		if (at != NULL)
			(void)snprintf(at, room - (size_t)(at - message), "%s",
			               "[a key, not shown; an option takes the name of its file]");
	}
}

__attribute__((format(printf, 1, 0))) static void
vsay(const char *format, va_list arguments)
{
	/* Making a message printable allocates, and the message may be that memory ran out. */
	static _Thread_local bool saying;
	struct buf printable = {0};
	char message[4096];

	(void)vsnprintf(message, sizeof message, format, arguments);
	withhold_keys(message, sizeof message);
	if (!saying) {
		saying = true;
		text_printable(&printable, span_of(message));
		buf_terminate(&printable);
		saying = false;
	}
	show_progress("");
	(void)fprintf(stderr, "%s: %s\n", program_name, saying ? message : printable.at);
	buf_free(&printable);
}

void
say(const char *format, ...)
{
	va_list arguments;

	va_start(arguments, format);
	vsay(format, arguments);
	va_end(arguments);
}

void
die(const char *format, ...)
{
	va_list arguments;

	va_start(arguments, format);
	vsay(format, arguments);
	va_end(arguments);
	/* Not exit: libraries' handlers would free what other threads still use. */
	_exit(EXIT_TROUBLE);
}

int
fault_set(struct fault *fault, const char *format, ...)
{
	va_list arguments;

	va_start(arguments, format);
	(void)vsnprintf(fault->cause, sizeof fault->cause, format, arguments);
	va_end(arguments);
	fault->os_error = 0;
	return -1;
}

int
fault_errno(struct fault *fault, const char *file)
{
	int error = errno;

	*fault = (struct fault){.file = file};
	fault_set(fault, "%s", strerror(error));
	fault->os_error = error;
	return -1;
}

void
fault_describe(struct buf *out, const struct fault *fault)
{
	if (fault->file != NULL) {
		buf_string(out, fault->file);
		if (fault->line > 0)
			buf_printf(out, ":%" PRIu64, fault->line);
		if (fault->line > 0 && fault->column > 0)
			buf_printf(out, ":%" PRIu64, fault->column);
		buf_string(out, ": ");
	}
	buf_string(out, fault->cause);
}

void
fault_say(const struct fault *fault)
{
	struct buf text = {0};

	fault_describe(&text, fault);
	say("%s", buf_terminate(&text));
	buf_free(&text);
}

void
fault_die(const struct fault *fault)
{
	fault_say(fault);
	_exit(EXIT_TROUBLE);
}
