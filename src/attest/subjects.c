#include "attest/subjects.h"
#include "base/memory.h"

static size_t
count_standard_input(struct arguments files)
{
	size_t count = 0;

	for (size_t i = 0; i < files.count; i++)
		count += strcmp(files.at[i], "-") == 0;
	return count;
}

void
subjects_hash_or_die(struct subjects *subjects, struct arguments operands)
{
	struct arguments files = subjects->files;
	size_t spare = operands.count == 0 || count_standard_input(operands) > 0 ? 0 : 1;
	struct fault fault;

	if (files.count == 0)
		usage_error("--subject is needed: the artifact that the verdict is about");
	if (count_standard_input(files) > spare)
		usage_error("standard input can be read only once: name the other files");
	subjects->digests = xcalloc(files.count, sizeof *subjects->digests);
	for (size_t i = 0; i < files.count; i++)
		if (digest_file(&subjects->digests[i], files.at[i], &fault) < 0)
			fault_die(&fault);
}
