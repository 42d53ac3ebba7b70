/* gate-hash: write each value's hash, or each file's. */
#include "base/output.h"
#include "cmd/canon-options.h"
#include "digest/digest.h"
#include "json/path.h"

struct job {
	struct canon_options form;
	const char *of, *into;
	struct json_path of_path, into_path;
	struct hasher array; /* of an array that comes in parts */
};

static int
write_into(struct record *record, const struct digest *digest)
{
	const struct job *job = record->context;
	struct buf *hash = record->scratch;

	hash->len = 0;
	buf_char(hash, '"');
	digest_write(hash, digest);
	buf_char(hash, '"');

	const struct json *obstacle =
	    json_path_set(record->out, &job->into_path, record->value, buf_view(hash));
	if (obstacle == NULL)
		return 0;
	record_locate(record, obstacle);
	return fault_set(record->fault, "cannot set %s: %s is in the way, where an object must be",
	                 job->into, json_type_name(obstacle));
}

/* The note is where the record stands in an array, and then its output or its part of the form. */
static int
hash_value(struct record *record)
{
	const struct job *job = record->context;
	const struct json *value = json_path_get(&job->of_path, record->value);
	struct buf *form = record->scratch;

	if (value == NULL)
		return fault_set(record->fault, "the record has no %s", job->of);
	buf_char(record->out, (char)record->element);
	if (record->element != 0)
		return record_canon(record->out, record, value, &job->form);
	form->len = 0;
	if (record_canon(form, record, value, &job->form) < 0)
		return -1;

	struct digest digest = digest_of(buf_view(form));
	if (job->into == NULL)
		digest_write(record->out, &digest);
	else if (write_into(record, &digest) < 0)
		return -1;
	buf_char(record->out, '\n');
	return 0;
}

static void
write_digest(struct digest digest)
{
	struct buf line = {0};

	digest_write(&line, &digest);
	buf_char(&line, '\n');
	output(buf_view(&line));
	buf_free(&line);
}

static int
write_hash(struct note *note)
{
	struct job *job = note->context;
	unsigned element = (unsigned char)*span_cut(&note->bytes, 1).at;

	if (element == 0) {
		output(note->bytes);
		return 0;
	}
	if (element & FIRST_ELEMENT)
		hasher_begin(&job->array);
	hasher_add(&job->array, note->bytes);
	if (ends_value(element))
		write_digest(hasher_end(&job->array));
	return 0;
}

static void
hash_file(const char *name)
{
	struct digest digest;
	struct fault fault;

	if (digest_file(&digest, name, &fault) < 0)
		fault_die(&fault);
	write_digest(digest);
	output_flush();
}

static void
parse_path(struct json_path *path, const char *option, const char *text)
{
	if (text != NULL && (!json_path_parse(path, span_of(text)) || path->iterates))
		usage_error("--%s takes a path of names such as .inputs.payload, not '%s'", option,
		            text);
}

int
main(int argc, char **argv)
{
	struct job job = {0};
	struct stream stream = {.stages = {{.context = &job,
	                                    .scratch_size = sizeof(struct buf),
	                                    .scratch_free = scratch_buf_free,
	                                    .each = hash_value,
	                                    .take = write_hash}},
	                        .shape = STREAM_PARTS};
	bool files = false;
	const struct option options[] = {
	    OPTIONS_CANON(job.form),
	    {"of", "PATH", "hash this part of each record", .text = &job.of},
	    {"into", "PATH", "write each record with its hash set here", .text = &job.into},
	    {"files", NULL, "hash each file's raw bytes", .flag = &files},
	    OPTION_JOBS(stream),
	    {0},
	};
	const struct command command = {
	    "gate-hash", "[FILE...]", "Write the sha256: hash of each JSON value's canonical form.",
	    .options = options};

	stream.files = options_parse(&command, argc, argv);
	if (files) {
		if (job.of || job.into || job.form.yaml || job.form.lossy || job.form.dialect != 0)
			usage_error(
			    "--files hashes raw bytes, and goes with no option about values");
		for (size_t i = 0; i < stream.files.count; i++)
			hash_file(stream.files.at[i]);
		if (stream.files.count == 0)
			hash_file("-");
		return output_close(EXIT_HOLDS);
	}
	parse_path(&job.of_path, "of", job.of);
	parse_path(&job.into_path, "into", job.into);
	if (job.into != NULL && job.into_path.names.len == 0)
		usage_error("--into needs a name to set, such as .hashes.payload_hash");
	/* A path of names speaks of records, and an array has no names. */
	if (job.of_path.names.len > 0 || job.into != NULL)
		stream.shape = STREAM_RECORDS;
	stream.translate = job.form.yaml ? yaml_to_json : NULL;
	stream_run_or_die(&stream);
	json_path_free(&job.of_path);
	json_path_free(&job.into_path);
	return output_close(EXIT_HOLDS);
}
