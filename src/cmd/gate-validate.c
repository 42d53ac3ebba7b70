/* Check records against their contracts, or against any JSON Schema. */
#include "base/output.h"
#include "gate/options.h"
#include "schema/validate.h"

static void
check_refs(const struct validate_options *wanted)
{
	for (size_t i = 0; i < wanted->schema.refs.count; i++) {
		const char *ref = wanted->schema.refs.at[i], *equals = strchr(ref, '=');

		if (equals == NULL || equals == ref || equals[1] == '\0')
			usage_error("--ref takes URI=PATH, not '%s'", ref);
		if (wanted->schema_file == NULL)
			usage_error("--ref needs --schema");
	}
}

int
main(int argc, char **argv)
{
	struct validate_options wanted = {0};
	struct findings findings = {0};
	struct stream stream = {0};
	const struct option options[] = {
	    OPTION_SCHEMA(wanted.schema_file),
	    OPTION_REF(wanted.schema.refs),
	    OPTION_NO_FORMAT(wanted.schema.no_format),
	    OPTION_RUN(wanted.run),
	    OPTION_COLLECT(findings),
	    OPTION_ALLOW_EMPTY(wanted.allow_empty),
	    OPTION_JOBS(stream),
	    {0},
	};
	const struct command command = {"gate-validate", "[FILE...]",
	                                "Check records against their contracts, or a JSON Schema.",
	                                .options = options};
	struct fault fault = {0};

	stream.files = options_parse(&command, argc, argv);
	check_refs(&wanted);
	struct validator *validator = validator_new(&wanted, &findings, &fault);

	if (validator == NULL)
		fault_die(&fault);
	stream.shape = validator_shape(validator);
	stream.stages[0] = validator_stage(validator);
	stream_run_or_die(&stream);
	if (validator_finish(validator, &fault) != 0)
		fault_die(&fault);
	validator_free(validator);

	int status = findings.count > 0 ? EXIT_BROKEN : EXIT_HOLDS;

	findings_finish(&findings);
	return output_close(status);
}
