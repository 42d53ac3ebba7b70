/* The linker at one of its limits, which only billions of lines would bring a command to. */
#include <string.h>

#include "link/facts.h"
#include "link/link.h"
#include "link/read.h"

static int
take_from_late_line(struct fault *fault)
{
	static struct linker *linker;
	static struct findings findings;
	const char bytes[1 + sizeof(struct claim)] = {NOTE_CLAIM};

	linker = linker_new(&(struct link_options){0}, &findings);
	return linker_stage(linker).take(&(struct note){.bytes = {bytes, sizeof bytes},
	                                                .file = "in",
	                                                .line = UINT64_C(1) << 32,
	                                                .context = linker,
	                                                .fault = fault});
}

static int
add_to_full_facts(struct fault *fault)
{
	struct facts facts = {.count = UINT32_MAX - 1,
	                      .files = &(struct file_start){"in", 0},
	                      .file_count = 1,
	                      .in_file = true};

	return facts_add(&facts, &(struct claim){0}, "in", 1, fault);
}

int
main(int argc, char **argv)
{
	const char *limit = argc > 1 ? argv[1] : "";
	struct numbering full = {.words = 1, .count = 7U << 28, .slot_count = 1U << 31};
	struct fault fault = {0};

	if (strcmp(limit, "lines") == 0 && take_from_late_line(&fault) < 0)
		fault_die(&fault);
	if (strcmp(limit, "records") == 0 && add_to_full_facts(&fault) < 0)
		fault_die(&fault);
	if (strcmp(limit, "values") == 0)
		number_of(&full, &(uint32_t){0});
	return 0;
}
