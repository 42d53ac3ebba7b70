/* Compiling a user's text so that it can reach nothing outside its input and arguments. */
#ifndef QUERY_PROGRAM_H
#define QUERY_PROGRAM_H

#include <jq.h>

#include "query/query.h"

/* As query_compile, inside a guard. */
jq_state *program_compile(const char *program, const struct query_options *options,
                          struct fault *fault);

/* How many lines programs have printed in this process, by debug or stderr. */
uint64_t program_debug_lines(void);

#endif
