/*
 * Which members of its input a plain condition can reach, so that libjq is given no others:
 * building its values is most of the cost. This knows a small part of jq, and gives up on the rest.
 */
#ifndef QUERY_REACH_H
#define QUERY_REACH_H

#include "json/fields.h"

/*
 * Add to fields each member that a program may read. It must have compiled, with the module.
 * Returns false where it may see more of its input than those.
 */
bool reach_find(struct field **fields, struct span program);

#endif
