#include <stdlib.h>

#include "base/memory.h"
#include "share/share.h"
#include "source/sources.h"
#include "stream/input.h"

enum { NO_KEY_NEEDED = 1 << 20 };

static inline size_t
bucket_of(struct span key)
{
	uint32_t sample = (uint32_t)key.len << 16 | (uint32_t)(unsigned char)key.at[0] << 8 |
	                  (unsigned char)key.at[key.len / 2];

	return sample * 0x9e3779b1U >> 22;
}

static bool
needs_its_member(const struct test *test)
{
	return test->kind == TEST_MEMBER && !test_holds(test, NULL, &(struct test_scene){0});
}

static long key_cost(const struct test *test);

static const struct test *
cheapest_part(const struct test *test)
{
	const struct test *best = test->parts;
	long least = NO_KEY_NEEDED;

	for (const struct test *part = test->parts; part != NULL; part = part->next) {
		long cost = key_cost(part);

		if (cost < least) {
			least = cost;
			best = part;
		}
	}
	return best;
}

/* How often other records would have a key that the test needs, taking long keys to be rare. */
static long
key_cost(const struct test *test)
{
	long cost = test->kind == TEST_ALL ? NO_KEY_NEEDED : 0;

	if (needs_its_member(test))
		return 1 + 1000 / (long)(1 + test->text.len * test->text.len);
	if (test->kind != TEST_ALL && test->kind != TEST_ANY)
		return test->kind == TEST_IN ? 0 : NO_KEY_NEEDED;
	for (const struct test *part = test->parts; part != NULL; part = part->next) {
		long own = key_cost(part);

		cost = test->kind == TEST_ANY ? cost + own : own < cost ? own : cost;
		cost = cost < NO_KEY_NEEDED ? cost : NO_KEY_NEEDED;
	}
	return cost;
}

static struct shapes
either(struct shapes a, struct shapes b)
{
	return (struct shapes){a.lengths | b.lengths, a.types | b.types};
}

static struct shapes
shapes_for(const struct test *test)
{
	struct shapes shapes = {0};

	if (test->kind == TEST_IS)
		return (struct shapes){(uint64_t)1 << (test->text.len + 2) % 64, 1 << JSON_STRING};
	if (needs_its_member(test) || test->kind == TEST_ITEM)
		return (struct shapes){0, 1 << JSON_OBJECT | 1 << JSON_ARRAY};
	if (test->kind == TEST_TYPE)
		return (struct shapes){test->bits >> JSON_STRING & 1 ? UINT64_MAX : 0, test->bits};
	if (test->kind == TEST_ALL)
		return shapes_for(test->parts);
	if (test->kind != TEST_ANY)
		return (struct shapes){UINT64_MAX, ~0U};
	for (const struct test *part = test->parts; part != NULL; part = part->next)
		shapes = either(shapes, shapes_for(part));
	return shapes;
}

static inline bool
has_shape(struct shapes shapes, const struct json *value)
{
	if (value->type == JSON_STRING && !(value->flags & JSON_ESCAPED))
		return shapes.lengths >> value->len % 64 & 1;
	return shapes.types >> value->type & 1;
}

static void
index_member(struct sources *sources, uint64_t bit, const struct test *test)
{
	struct key_bucket *bucket = &sources->by_key[bucket_of(test->text)];

	bucket->sources |= bit;
	bucket->key_lengths |= (uint64_t)1 << test->text.len % 64;
	bucket->shapes = either(bucket->shapes, shapes_for(test->parts));
}

/* Enter the source under enough keys that any record which meets the test has one of them. */
static void
index_test(struct sources *sources, uint64_t bit, const struct test *test)
{
	if (test == NULL)
		return;
	if (test->kind == TEST_ALL)
		index_test(sources, bit, cheapest_part(test));
	else if (test->kind == TEST_ANY)
		for (const struct test *part = test->parts; part != NULL; part = part->next)
			index_test(sources, bit, part);
	else if (test->kind == TEST_IN)
		sources->in_envelope |= bit;
	else if (needs_its_member(test) && test->text.len > 0)
		index_member(sources, bit, test);
	else
		sources->always |= bit;
}

static const struct source *
find_name(const struct sources *sources, const char *name)
{
	for (size_t i = 0; i < sources->count; i++)
		if (strcmp(sources->at[i].name, name) == 0)
			return &sources->at[i];
	return NULL;
}

static int
add_source(struct sources *sources, const char *file, struct span yaml, bool built_in,
           struct fault *fault)
{
	struct source source;
	int status = source_read(&source, file, yaml, fault);
	const struct source *namesake = status == 0 ? find_name(sources, source.name) : NULL;

	if (status == 0 && namesake == NULL && sources->count < MAX_SOURCES) {
		uint64_t bit = (uint64_t)1 << sources->count;

		sources->at[sources->count++] = source;
		index_test(sources, bit, source.recognise);
		for (size_t i = 0; i < source.envelope_count; i++)
			index_test(sources, bit, source.envelopes[i].when);
		return 0;
	}
	if (status == 0 && (namesake == NULL || !built_in)) {
		*fault = (struct fault){.file = file};
		status =
		    namesake == NULL
		        ? fault_set(fault, "there are more than %d sources", MAX_SOURCES)
		        : fault_set(fault, "%s has the name %s too", namesake->file, source.name);
	}
	source_free(&source);
	return status;
}

struct sources *
sources_load(struct arguments files, struct fault *fault)
{
	struct sources *sources = xcalloc(1, sizeof *sources);
	struct buf yaml = {0};
	int status = 0;

	for (size_t i = 0; status == 0 && i < files.count; i++) {
		yaml.len = 0;
		if ((status = input_slurp(&yaml, files.at[i], CONFIG_MAX_BYTES, fault)) == 0)
			status = add_source(sources, files.at[i], buf_view(&yaml), false, fault);
	}
	buf_free(&yaml);
	sources->users = sources->count;
	share_each(file, share_sources, "") if (status == 0) status =
	    add_source(sources, file->path, file->bytes, true, fault);
	if (status == 0)
		return sources;
	sources_free(sources);
	return NULL;
}

void
sources_free(struct sources *sources)
{
	for (size_t i = 0; i < sources->count; i++)
		source_free(&sources->at[i]);
	free(sources);
}

/* Whether one path leads into the other, so that both would give the same records. */
static bool
overlaps(const struct envelope *a, const struct envelope *b)
{
	struct span first = buf_view(&a->records.names), second = buf_view(&b->records.names);
	size_t shared = span_shared(first, second);

	return shared == first.len || shared == second.len;
}

static void
add_envelopes(struct match *match, const struct source *source, const struct json *record,
              struct test_scene *scene)
{
	size_t own = match->envelope_count;

	for (size_t i = 0; i < source->envelope_count; i++) {
		const struct envelope *envelope = &source->envelopes[i];
		bool is_new = test_holds(envelope->when, record, scene);

		for (size_t j = own; is_new && j < match->envelope_count && j < MAX_MATCHED; j++)
			is_new = !overlaps(match->envelopes[j], envelope);
		if (is_new && match->envelope_count++ < MAX_MATCHED)
			match->envelopes[match->envelope_count - 1] = envelope;
	}
}

bool
sources_match(const struct sources *sources, const struct json *record, struct test_scene *scene,
              struct match *match)
{
	uint64_t worth = sources->always | (scene->envelope != NULL ? sources->in_envelope : 0);

	json_each (member, record) {
		const struct key_bucket *bucket = &sources->by_key[bucket_of(json_key(member))];

		if ((bucket->key_lengths >> member->key_len % 64 & 1) &&
		    has_shape(bucket->shapes, member))
			worth |= bucket->sources;
	}
	match->first = match->reader = NULL;
	match->envelope_count = 0;
	for (; worth != 0; worth &= worth - 1) {
		const struct source *source = &sources->at[__builtin_ctzll(worth)];

		add_envelopes(match, source, record, scene);
		if (match->reader == NULL && test_holds(source->recognise, record, scene))
			match->reader = source;
		if (match->first != NULL || (match->reader == NULL && match->envelope_count == 0))
			continue;
		match->first = source;
		if (source < sources->at + sources->users)
			break;
	}
	return match->first != NULL;
}

const struct source *
sources_aside(const struct sources *sources, const struct json *record, struct test_scene *scene)
{
	for (size_t i = 0; i < sources->count; i++)
		if (sources->at[i].closing.aside != NULL &&
		    test_holds(sources->at[i].closing.aside, record, scene))
			return &sources->at[i];
	return NULL;
}
