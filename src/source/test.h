/* The tests of a source file, as gate-sources(5) defines them, run on our reader's nodes. */
#ifndef SOURCE_TEST_H
#define SOURCE_TEST_H

#include "json/config.h"
#include "json/path.h"

enum test_kind {
	TEST_ALL,
	TEST_ANY,
	TEST_NOT,
	TEST_MEMBER, /* its one part holds of the member named text */
	TEST_ITEM,   /* its one part holds of some element or member */
	TEST_KEY,    /* its one part holds of the name that the value has in its object */
	TEST_TYPE,   /* bits has the value's type */
	TEST_EMPTY,
	TEST_NUMBER,
	TEST_IS, /* this and those below compare with text */
	TEST_STARTS,
	TEST_ENDS,
	TEST_CONTAINS,
	TEST_IN,
};

/* A tree. NULL stands for no test. */
struct test {
	enum test_kind kind;
	struct test *parts, *next;
	struct span text; /* owned; in lower case, but for a member's name */
	double number;
	unsigned bits;
};

/* What a test may ask besides the value, and its working space. */
struct test_scene {
	const char *envelope; /* the name of the one that the record came out of, or NULL */
	struct buf text;
};

/* Compile a node of config; NULL gives NULL. Returns 0, or -1 with *fault set. Always free it. */
int test_compile(struct test **test, const struct config *config, const struct json *node,
                 struct fault *fault);

void test_free(struct test *test);

/* Whether value, which may be absent, meets the test. No value meets NULL. */
bool test_holds(const struct test *test, const struct json *value, struct test_scene *scene);

/* Read a node that spells a path. Returns 0, or -1 with *fault set. Free the path either way. */
int path_compile(struct json_path *path, const struct config *config, const struct json *node,
                 bool may_iterate, struct fault *fault);

#endif
