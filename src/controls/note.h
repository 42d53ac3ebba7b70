/* Writing a record's note: the tags, mentions, counts and lapses that glean.c finds in it. */
#ifndef CONTROLS_NOTE_H
#define CONTROLS_NOTE_H

#include "base/rfc3339.h"
#include "controls/glean.h"
#include "digest/digest.h"

struct reading {
	struct record *record;
	const struct json *value;
	const struct glean_options *options;
	struct gleaning found;
};

static inline struct tag
tag_of(const struct reading *reading, const struct json *const *parts, size_t count)
{
	struct hasher hasher;
	struct tag tag;

	hasher_begin(&hasher);
	for (size_t i = 0; i < count; i++) {
		struct span text = json_text(parts[i], reading->record->scratch);

		hasher_add(&hasher, (struct span){(const char *)&text.len, sizeof text.len});
		hasher_add(&hasher, text);
	}
	struct digest digest = hasher_end(&hasher);
	memcpy(&tag, digest.bytes, sizeof tag);
	return tag;
}

#define TAG(reading, ...) \
	tag_of(reading, (const struct json *[]){__VA_ARGS__}, \
	       sizeof((const void *[]){__VA_ARGS__}) / sizeof(void *))

static inline int64_t
time_of(const struct reading *reading, const struct json *value)
{
	int64_t time;

	return rfc3339_read(json_text(value, reading->record->scratch), &time) ? time : UNTIMED;
}

static inline void
mention(struct reading *reading, enum topic topic, unsigned traits, struct mention made)
{
	made.topic = (uint8_t)topic;
	made.traits = (uint16_t)(traits | (reading->found.is_foreign ? IS_FOREIGN : 0));
	made.place = (struct link_place){reading->record->file, reading->record->line};
	buf_add(reading->record->out, &made, sizeof made);
}

static inline void
count(struct reading *reading, enum count which)
{
	reading->found.counts |= BIT(which);
}

static inline void
lapse_if(struct reading *reading, bool happened, enum lapse which)
{
	if (happened)
		reading->found.lapses |= BIT(which);
}

static inline bool
is_due(const struct reading *reading, enum criterion criterion)
{
	return reading->options->due & BIT(criterion);
}

#endif
