/* Compare every set of kernels that this processor runs with the portable one: kernels SEED */
#include <stdio.h>
#include <stdlib.h>

#include "base/memory.h"
#include "json/kernels.h"

enum { LONGEST = 3 * SCAN_BLOCK + 8 };

static const struct kernels *sets;
static size_t set_count;
static uint64_t seed;

static size_t
random_below(size_t limit)
{
	seed = seed * 6364136223846793005U + 1442695040888963407U;
	return (size_t)(seed >> 33) % limit;
}

static void
expect(bool same, const struct kernels *set, const char *kernel, struct span text)
{
	if (same)
		return;
	printf("%s: %s is wrong on", set->name, kernel);
	for (size_t i = 0; i < text.len; i++)
		printf(" %02x", (unsigned char)text.at[i]);
	puts("");
	exit(1);
}

static void
compare_blocks(const struct kernels *set, struct span text)
{
	size_t whole = text.len / SCAN_BLOCK * SCAN_BLOCK;
	char ours[LONGEST / 8] = {0}, portable[LONGEST / 8] = {0};

	expect(set->marks(ours, text.at, whole) == sets->marks(portable, text.at, whole) &&
	           memcmp(ours, portable, sizeof ours) == 0,
	       set, "marks", text);
	for (size_t at = 0; at < whole; at += SCAN_BLOCK) {
		struct structure a = set->structure(text.at + at),
		                 b = sets->structure(text.at + at);

		expect(memcmp(&a, &b, sizeof a) == 0, set, "structure", text);
	}
}

/* The copy ends where its allocation does, so that ASan sees a read past it. */
static void
compare(const char *bytes, size_t len, size_t alignment)
{
	char *copy = xcalloc(1 + alignment + len, 1);
	struct span text = {memcpy(copy + 1 + alignment, bytes, len), len};

	for (const struct kernels *set = sets + 1; set < sets + set_count; set++) {
		compare_blocks(set, text);
		expect(set->utf8(text) == sets->utf8(text), set, "utf8", text);
		expect(set->newlines(text) == sets->newlines(text), set, "newlines", text);
	}
	free(copy);
}

static void
try_each_byte_in_each_place(void)
{
	char text[2 * SCAN_BLOCK];

	for (size_t at = 0; at < sizeof text; at++) {
		memset(text, 'a', sizeof text);
		for (int byte = 0; byte < 256; byte++) {
			text[at] = (char)byte;
			compare(text, sizeof text, 0);
		}
	}
}

/* Valid text, cut at any byte, and then with one byte changed. */
static void
try_each_length_and_alignment(void)
{
	static const char *const pieces[] = {
	    "a",
	    " ",
	    "\"",
	    "\\",
	    "\n",
	    "\x1f",
	    "[",
	    "]",
	    "{",
	    "}",
	    "\x7f",
	    "\xc2\x80",
	    "\xdf\xbf",
	    "\xe0\xa0\x80",
	    "\xed\x9f\xbf",
	    "\xef\xbf\xbf",
	    "\xf0\x90\x80\x80",
	    "\xf4\x8f\xbf\xbf",
	};
	char text[LONGEST + 4];

	for (size_t len = 0; len <= LONGEST; len++) {
		for (size_t alignment = 0; alignment < SCAN_BLOCK; alignment++) {
			for (char *end = text; end < text + len;)
				end = stpcpy(end, pieces[random_below(COUNT_OF(pieces))]);
			compare(text, len, alignment);
			text[random_below(len + 1)] = (char)random_below(256);
			compare(text, len, alignment);
		}
	}
}

/*
 * Every pair of bytes, with none to three continuations after it, at and across a vector's end.
 * That has each kind of fault: stray, cut, overlong, surrogate, and past U+10FFFF.
 */
static void
try_each_start_of_a_character(void)
{
	char text[SCAN_BLOCK];

	for (unsigned pair = 0x7f00; pair <= 0xffff; pair++) {
		for (size_t tails = 0; tails <= 3; tails++) {
			for (size_t at = 28; at <= 32; at++) {
				memset(text, 'a', sizeof text);
				text[at] = (char)(pair >> 8);
				text[at + 1] = (char)pair;
				for (size_t i = 0; i < tails; i++)
					text[at + 2 + i] = (char)(0x80 + random_below(0x40));
				compare(text, sizeof text, 0);
			}
		}
	}
}

int
main(int argc, char **argv)
{
	seed = argc > 1 ? strtoull(argv[1], NULL, 10) : 1;
	sets = usable_kernels(&set_count);
	try_each_byte_in_each_place();
	try_each_length_and_alignment();
	try_each_start_of_a_character();
	for (size_t i = 0; i < set_count; i++)
		puts(sets[i].name);
	return 0;
}
