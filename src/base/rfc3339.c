#include "base/rfc3339.h"
#include "base/text.h"

enum { DATE_LEN = 10, CLOCK_LEN = 8, DAY_MINUTES = 24 * 60, MILLION = 1000000 };

/* Two digits' value, or one too large for any field. */
static inline int
pair(const char *at)
{
	return ascii_digit(at[0]) && ascii_digit(at[1]) ? (at[0] - '0') * 10 + (at[1] - '0')
	                                                : 10000;
}

/* Days since 1970, from the ten bytes at this place. */
static bool
read_date(const char *at, int64_t *days)
{
	static const int before[] = {0, 31, 59, 90, 120, 151, 181, 212, 243, 273, 304, 334, 365};
	int year = pair(at) * 100 + pair(at + 2), month = pair(at + 5), day = pair(at + 8);
	bool leap = year % 4 == 0 && (year % 100 != 0 || year % 400 == 0);

	if (at[4] != '-' || at[7] != '-' || year > 9999 || month < 1 || month > 12 || day < 1 ||
	    day > before[month] - before[month - 1] + (leap && month == 2))
		return false;
	int leap_days = (year + 3) / 4 - (year + 99) / 100 + (year + 399) / 400;
	*days = year * 365 + leap_days + before[month - 1] + (leap && month > 2) + day - 719529;
	return true;
}

static bool
read_offset(struct span text, int *minutes)
{
	*minutes = 0;
	if (text.len == 1)
		return ascii_upper(text.at[0]) == 'Z';
	if (text.len != 6 || (text.at[0] != '+' && text.at[0] != '-') || text.at[3] != ':')
		return false;
	*minutes = (pair(text.at + 1) * 60 + pair(text.at + 4)) * (text.at[0] == '-' ? -1 : 1);
	return pair(text.at + 1) < 24 && pair(text.at + 4) < 60;
}

/* Microseconds from midnight in UTC, which the offset may move into another day. */
static bool
read_time(struct span text, int64_t *microseconds)
{
	int fraction = 0, offset;

	if (text.len <= CLOCK_LEN)
		return false;
	const char *at = span_cut(&text, CLOCK_LEN).at;
	int hour = pair(at), minute = pair(at + 3), second = pair(at + 6);

	if (text.len > 1 && text.at[0] == '.' && ascii_digit(text.at[1])) {
		span_cut(&text, 1);
		for (int worth = MILLION / 10; text.len > 0 && ascii_digit(*text.at); worth /= 10)
			fraction += worth * (*span_cut(&text, 1).at - '0');
	}
	if (at[2] != ':' || at[5] != ':' || hour > 23 || minute > 59 || second > 60 ||
	    !read_offset(text, &offset))
		return false;
	int minutes = hour * 60 + minute - offset;
	*microseconds = (int64_t)(minutes * 60 + second) * MILLION + fraction;
	return second < 60 || (minutes + DAY_MINUTES) % DAY_MINUTES == DAY_MINUTES - 1;
}

bool
rfc3339_is_date(struct span text)
{
	return text.len == DATE_LEN && read_date(text.at, &(int64_t){0});
}

bool
rfc3339_is_time(struct span text)
{
	return read_time(text, &(int64_t){0});
}

bool
rfc3339_read(struct span text, int64_t *microseconds)
{
	int64_t days;

	if (text.len <= DATE_LEN || !read_date(span_cut(&text, DATE_LEN).at, &days) ||
	    ascii_upper(*span_cut(&text, 1).at) != 'T' || !read_time(text, microseconds))
		return false;
	*microseconds += days * DAY_MINUTES * 60 * MILLION;
	return true;
}
