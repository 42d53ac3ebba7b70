/* A source's suspect records, on their way through its mapping to the tracker. */
#ifndef EVENTS_SUSPECT_H
#define EVENTS_SUSPECT_H

#include "events/mapper.h"
#include "events/tracker.h"

/* In each: send the record to be mapped, if it is one that can be a violation. */
void suspect_send(struct record *record, const struct sources *sources, const struct source *source,
                  struct test_scene *scene, struct json_parser *attributes);

/* In take: map the record that follows a REPORT_SUSPECT. */
int suspect_take(struct mapper *mapper, struct tracker *tracker, struct note *note);

#endif
