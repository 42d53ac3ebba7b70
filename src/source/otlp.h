/* OpenTelemetry's AnyValue, which wraps each value in an object that names its type. */
#ifndef SOURCE_OTLP_H
#define SOURCE_OTLP_H

#include "json/json.h"

/* Add the plain JSON that value stands for. Anything that is no AnyValue is null. */
void otlp_write_plain(struct buf *out, const struct json *value);

/* Add a list of keys and AnyValues, which may be absent, as a plain object. */
void otlp_write_attributes(struct buf *out, const struct json *list);

#endif
