/* A source's suspect records, on their way through its mapping to become reports. */
#ifndef EVENTS_SUSPECT_H
#define EVENTS_SUSPECT_H

#include "events/mapper.h"
#include "events/report.h"

/*
 * In each: send the record to be mapped, if it is one that can be a violation, and return whether
 * it was. as_runtime is empty or a packed report, which then counts only if it is graver.
 */
bool suspect_send(struct record *record, const struct sources *sources, const struct source *source,
                  struct test_scene *scene, struct json_parser *attributes, struct span as_runtime);

/* In answer: map a record that was sent, and add its reports, each with its finding. */
int suspect_map(struct mapper *mapper, struct note *note, struct buf *out);

#endif
