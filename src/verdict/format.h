/* A verdict on standard output. Failures are written as they come, so memory does not grow. */
#ifndef VERDICT_FORMAT_H
#define VERDICT_FORMAT_H

#include "verdict/verdict.h"

#define VERDICT_FORMAT_NAMES "text|json|junit|markdown"

enum verdict_format { VERDICT_TEXT, VERDICT_JSON, VERDICT_JUNIT, VERDICT_MARKDOWN };

/* Call verdict_reduce, as its observer, and write the verdict. */
void verdict_print(struct verdict *verdict, struct stream stream, enum verdict_format format);

#endif
