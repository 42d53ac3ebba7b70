#include "source/test.h"
#include "base/text.h"

/* Whether the bytes at this place are word, which is in lower case, in any case. */
static inline bool
spells(const char *at, struct span word)
{
	for (size_t i = 0; i < word.len; i++)
		if (ascii_lower(at[i]) != word.at[i])
			return false;
	return true;
}

static const char *
find_byte(const char *from, const char *end, char byte)
{
	const char *found = memchr(from, byte, (size_t)(end - from));

	return found != NULL ? found : end;
}

static bool
contains(struct span text, struct span word)
{
	if (word.len == 0)
		return true;
	const char *end = text.at + text.len - word.len + 1;
	const char firsts[] = {word.at[0], ascii_upper(word.at[0])};

	for (size_t i = 0; i < (firsts[0] == firsts[1] ? 1U : 2U); i++)
		for (const char *at = text.at; (at = find_byte(at, end, firsts[i])) < end; at++)
			if (spells(at, word))
				return true;
	return false;
}

static inline bool
text_meets(const struct test *test, struct span text)
{
	struct span word = test->text;

	if (text.len < word.len)
		return false;
	if (test->kind == TEST_IS)
		return text.len == word.len && spells(text.at, word);
	if (test->kind == TEST_CONTAINS)
		return contains(text, word);
	return spells(test->kind == TEST_ENDS ? text.at + text.len - word.len : text.at, word);
}

static bool
key_holds(const struct test *test, const struct json *member, struct test_scene *scene)
{
	struct span key = json_key_spelling(member);
	struct json name = {.text = key.at,
	                    .len = (uint32_t)key.len,
	                    .size = 1,
	                    .type = JSON_STRING,
	                    .flags = member->flags & JSON_KEY_ESCAPED ? JSON_ESCAPED : 0};

	return test_holds(test, &name, scene);
}

static bool holds(const struct test *test, const struct json *value, bool is_member,
                  struct test_scene *scene);

/* Most parts look up a member or compare a word, and those need no call. */
static inline bool
part_holds(const struct test *test, const struct json *value, bool is_member,
           struct test_scene *scene)
{
	for (; test->kind == TEST_MEMBER; test = test->parts) {
		value = json_find(value, test->text);
		is_member = value != NULL;
	}
	if (test->kind == TEST_TYPE)
		return test->bits >> json_type(value) & 1;
	if (test->kind == TEST_IS && json_type(value) == JSON_STRING &&
	    !(value->flags & JSON_ESCAPED))
		return value->len == test->text.len + 2 && spells(value->text + 1, test->text);
	return holds(test, value, is_member, scene);
}

static bool
holds(const struct test *test, const struct json *value, bool is_member, struct test_scene *scene)
{
	switch (test->kind) {
	case TEST_ALL:
	case TEST_ANY:
		for (const struct test *part = test->parts; part != NULL; part = part->next)
			if (part_holds(part, value, is_member, scene) == (test->kind == TEST_ANY))
				return test->kind == TEST_ANY;
		return test->kind == TEST_ALL;
	case TEST_NOT:
		return !part_holds(test->parts, value, is_member, scene);
	case TEST_ITEM:
		json_each (item, value)
			if (part_holds(test->parts, item, value->type == JSON_OBJECT, scene))
				return true;
		return false;
	case TEST_KEY:
		return is_member && value != NULL && key_holds(test->parts, value, scene);
	case TEST_EMPTY:
		return json_type(value) >= JSON_STRING &&
		       (value->type == JSON_STRING ? value->len == 2 : value->size == 1);
	case TEST_NUMBER:
		return json_type(value) == JSON_NUMBER && json_double(value) == test->number;
	case TEST_IN:
		return scene->envelope != NULL && span_is_nocase(test->text, scene->envelope);
	default:
		/* An escape takes at most six bytes for one, so a long text need not be decoded. */
		if (test->kind == TEST_IS && value != NULL && value->len > 6 * test->text.len + 2)
			return false;
		return json_type(value) == JSON_STRING &&
		       text_meets(test, json_text(value, &scene->text));
	}
}

bool
test_holds(const struct test *test, const struct json *value, struct test_scene *scene)
{
	return test != NULL && part_holds(test, value, false, scene);
}
