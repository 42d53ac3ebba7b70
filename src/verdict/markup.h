/* Any bytes as text in a marked-up document. What text_printable escapes is escaped here too. */
#ifndef VERDICT_MARKUP_H
#define VERDICT_MARKUP_H

#include "base/buf.h"

/* Add text for an XML 1.0 element, or for an attribute in double quotes. */
void markup_xml(struct buf *out, struct span text);

/* Add text, which is not empty, as a Markdown code span: there no dialect finds links or markup. */
void markup_code_span(struct buf *out, struct span text);

#endif
