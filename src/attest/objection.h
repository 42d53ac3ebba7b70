/* Why an attestation does not hold: the parts of its one finding. */
#ifndef ATTEST_OBJECTION_H
#define ATTEST_OBJECTION_H

#include "base/buf.h"

struct objection {
	const char *policy;
	struct buf message; /* the caller frees it */
};

/* Fill in an objection. Returns false, to be returned in turn. */
__attribute__((format(printf, 3, 4))) static inline bool
objection_set(struct objection *objection, const char *policy, const char *format, ...)
{
	va_list arguments;

	objection->policy = policy;
	va_start(arguments, format);
	buf_vprintf(&objection->message, format, arguments);
	va_end(arguments);
	return false;
}

#endif
