/* Asking another program to audit a job, by Agent Gate's protocol: "run", and then "report". */
#ifndef AUDIT_OUTSIDE_H
#define AUDIT_OUTSIDE_H

#include "audit/audit.h"

/* Returns 0, or -1 with *fault set and in *audit what was learnt until then. */
int outside_audit(const char *auditor, const struct job *job, struct audit *audit,
                  struct fault *fault);

#endif
