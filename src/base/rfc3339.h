/* Dates and times as RFC 3339 spells them, with real calendar days and leap seconds. */
#ifndef BASE_RFC3339_H
#define BASE_RFC3339_H

#include <stdint.h>

#include "base/span.h"

bool rfc3339_is_date(struct span text);
bool rfc3339_is_time(struct span text);

/* Read a date-time as microseconds since 1970, dropping finer digits. False for other text. */
bool rfc3339_read(struct span text, int64_t *microseconds);

#endif
