#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#include "fuzz.h"

static struct buf folder, file;

int
LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
	fuzz((struct span){(const char *)data, size});
	return 0;
}

void
fuzz_fail(const char *source, int line, const char *property)
{
	(void)fprintf(stderr, "%s:%d: does not hold: %s\n", source, line, property);
	abort();
}

struct span
fuzz_first(struct span *input)
{
	struct span first = span_cut_before(input, "\f");

	span_take(input, "\f");
	return first;
}

static void
remove_file(void)
{
	unlink(file.at);
	rmdir(folder.at);
}

char *
fuzz_file(struct span bytes)
{
	static int fd = -1;

	if (fd < 0) {
		const char *temporary = getenv("TMPDIR");

		buf_printf(&folder, "%s/fuzz-XXXXXX", temporary != NULL ? temporary : "/tmp");
		REQUIRE(mkdtemp(buf_terminate(&folder)) != NULL);
		buf_printf(&file, "%s/input", folder.at);
		fd = open(buf_terminate(&file), O_WRONLY | O_CREAT, 0600);
		REQUIRE(fd >= 0 && atexit(remove_file) == 0);
	}
	REQUIRE(pwrite(fd, bytes.at, bytes.len, 0) == (ssize_t)bytes.len);
	REQUIRE(ftruncate(fd, (off_t)bytes.len) == 0);
	return file.at;
}

const char *
fuzz_frozen(const char *name)
{
	static struct buf path;

	path.len = 0;
	buf_printf(&path, "t/frozen/%s", name);
	return buf_terminate(&path);
}

const struct json *
fuzz_parse(struct json_parser *parser, struct span text)
{
	struct fault fault = {0};
	const struct json *value = json_parse(parser, text, &fault);

	REQUIRE(value != NULL);
	return value;
}

static void
check_finding(void *context, const struct finding *finding)
{
	struct json_parser parser = {0};
	struct buf line = {0};

	(void)context;
	finding_write(&line, finding);
	fuzz_parse(&parser, buf_view(&line));
	json_parser_free(&parser);
	buf_free(&line);
}

struct verifier *
fuzz_verifier(struct findings *findings)
{
	static struct buf text;
	static struct digest head;
	const struct verify_options options = {.heads = {&head, 1}, .hashes_only = true};
	struct fault fault = {0};

	if (text.len == 0) {
		REQUIRE(input_slurp(&text, fuzz_frozen("ledger.head"), 100, &fault) == 0);
		REQUIRE(digest_parse(&head, span_trim(buf_view(&text))));
	}
	*findings = (struct findings){.divert = check_finding};
	return verifier_new(&options, findings);
}

bool
fuzz_stream(struct stage stage, struct span input)
{
	char *name = fuzz_file(input);
	const struct stream stream = {
	    .files = {&name, 1}, .shape = STREAM_RECORDS, .jobs = 1, .stages = {stage}};
	struct fault fault = {0};

	return stream_run(&stream, &fault) == 0;
}
