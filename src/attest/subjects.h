/* The artifacts that a verdict is about, as a command line names them. */
#ifndef ATTEST_SUBJECTS_H
#define ATTEST_SUBJECTS_H

#include "base/options.h"
#include "digest/digest.h"

struct subjects {
	struct arguments files;
	struct digest *digests; /* one for each file; the caller frees them */
};

#define OPTION_SUBJECT(subjects) \
	{ \
		"subject", "FILE", "the artifact that the verdict is about (repeatable)", \
		    .list = &(subjects).files \
	}

/*
 * Hash the files, before the command reads its operands. The process ends with status 2 where
 * there is none, one cannot be read, or standard input is wanted twice.
 */
void subjects_hash_or_die(struct subjects *subjects, struct arguments operands);

#endif
