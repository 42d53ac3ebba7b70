/* gate-controls: list GATE's controls, and assess evidence against them. */
#include "cmd/gate-controls.h"

int
main(int argc, char **argv)
{
	static const struct subcommand subcommands[] = {
	    {"list", "write the catalog, a control a line", list_main},
	    {"assess", "decide the conformance checks from evidence", assess_main},
	    {0},
	};

	return options_dispatch("gate-controls",
	                        "List GATE's controls, and assess evidence against them.",
	                        subcommands, argc, argv);
}
