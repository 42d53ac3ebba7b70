#include <stdlib.h>

#include "base/memory.h"
#include "schema/exact.h"
#include "schema/order.h"
#include "json/escape.h"

static int compare(const struct json *a, const struct json *b);

struct span
exact_unescaped(const struct json *string, struct buf *scratch)
{
	struct span escaped = {string->text + 1, string->len - 2};

	scratch->len = 0;
	char *start = buf_reserve(scratch, escaped.len);
	scratch->len = (size_t)(unescape(start, escaped, true) - start);
	return json_pad(scratch);
}

static int
compare_strings(const struct json *a, const struct json *b)
{
	struct buf left = {0}, right = {0};
	int order = span_compare(exact_text(a, &left), exact_text(b, &right));

	if ((a->flags | b->flags) & JSON_ESCAPED) {
		buf_free(&left);
		buf_free(&right);
	}
	return order;
}

/* Equal arrays and objects have equally many nodes, so these two end together. */
static int
compare_arrays(const struct json *a, const struct json *b)
{
	const struct json *other = b + 1;

	json_each (element, a) {
		int order = compare(element, other);

		if (order != 0)
			return order;
		other += other->size;
	}
	return 0;
}

static int
compare_objects(const struct json *a, const struct json *b)
{
	const struct json *other = b + b->first;

	json_each_sorted (member, a) {
		int order = span_compare(json_key(member), json_key(other));

		if (order != 0 || (order = compare(member, other)) != 0)
			return order;
		other = b + other->next;
	}
	return 0;
}

static int
compare(const struct json *a, const struct json *b)
{
	if (a->type != b->type)
		return a->type - b->type;
	if (a->size != b->size)
		return a->size < b->size ? -1 : 1;
	switch (a->type) {
	case JSON_NUMBER:
		return exact_compare(exact_read(a), exact_read(b));
	case JSON_STRING:
		return compare_strings(a, b);
	case JSON_ARRAY:
		return compare_arrays(a, b);
	case JSON_OBJECT:
		return compare_objects(a, b);
	default:
		return 0;
	}
}

int
ranked_compare(const void *a, const void *b)
{
	return compare(((const struct ranked *)a)->value, ((const struct ranked *)b)->value);
}

static int
compare_stably(const void *a, const void *b)
{
	size_t left = ((const struct ranked *)a)->index, right = ((const struct ranked *)b)->index;
	int order = ranked_compare(a, b);

	return order != 0 ? order : (left > right) - (left < right);
}

/* Fill in sorted, which has room for all of an array's elements. Equal ones keep their order. */
static void
order_elements(struct ranked *sorted, const struct json *array)
{
	size_t count = 0;

	json_each (element, array) {
		sorted[count] = (struct ranked){element, count};
		count++;
	}
	qsort(sorted, count, sizeof *sorted, compare_stably);
}

bool
order_find_twins(const struct json *array, size_t count, size_t twins[2])
{
	if (count < 2)
		return false;
	struct ranked *sorted = xcalloc(count, sizeof *sorted);
	size_t i = 1;

	order_elements(sorted, array);
	while (i < count && ranked_compare(&sorted[i - 1], &sorted[i]) != 0)
		i++;
	if (i < count) {
		twins[0] = sorted[i - 1].index;
		twins[1] = sorted[i].index;
	}
	free(sorted);
	return i < count;
}
