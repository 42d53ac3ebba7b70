/* YAML to JSON: what it writes is JSON, but for equal keys and depth, which the reader refuses. */
#include "json/yaml.h"
#include "fuzz.h"

void
fuzz(struct span input)
{
	struct json_parser parser = {0};
	struct fault fault = {0};
	struct buf json = {0};

	if (yaml_to_json(&json, input, &fault) == 0) {
		json_parser_begin(&parser, json_pad(&json));
		while (json_parser_more(&parser)) {
			if (json_parser_next(&parser, &fault) != NULL)
				continue;
			REQUIRE(strstr(fault.cause, "two equal keys") ||
			        strstr(fault.cause, "deep"));
			break;
		}
	} else {
		REQUIRE(fault.cause[0] != '\0');
	}
	json_parser_free(&parser);
	buf_free(&json);
}
