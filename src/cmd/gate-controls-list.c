/* gate-controls list: write the catalog, a control a line. */
#include "base/output.h"
#include "cmd/gate-controls.h"
#include "controls/catalog.h"
#include "json/write.h"

int
list_main(int argc, char **argv)
{
	const char *file = NULL;
	int tier = -1;
	const struct option options[] = {
	    {"catalog", "FILE", "read this catalog instead of the built-in one", .text = &file},
	    {"tier", TIER_NAMES, "only the controls that are due at this tier", .choice = &tier},
	    {0},
	};
	const struct command command = {
	    .name = "gate-controls list",
	    .operands = "",
	    .summary = "Write the catalog of controls, a control a line.",
	    .options = options,
	};
	struct catalog catalog = {0};
	struct fault fault = {0};
	struct buf lines = {0};

	if (options_parse(&command, argc, argv).count > 0)
		usage_error("it takes no operand; name a catalog with --catalog FILE");
	if (catalog_load(&catalog, file, &fault) < 0)
		fault_die(&fault);
	json_each (control, catalog.controls) {
		if (tier >= 0 && !control_is_due(control, (enum tier)tier))
			continue;
		json_write_compact(&lines, control);
		buf_char(&lines, '\n');
	}
	output(buf_view(&lines));
	buf_free(&lines);
	catalog_free(&catalog);
	return output_close(EXIT_HOLDS);
}
