/* URI references as RFC 3986 defines them, and IRIs as RFC 3987 does. */
#ifndef SCHEMA_URI_H
#define SCHEMA_URI_H

#include "base/buf.h"

/* The parts, without their delimiters. An absent part has a NULL at; the path is never absent. */
struct uri {
	struct span scheme, authority, path, query, fragment;
};

/* Any text splits: this checks nothing. */
struct uri uri_split(struct span text);

/*
 * Add reference, resolved against base (section 5.2), with its fragment if it has one, and with
 * the scheme in lower case. Base may be of any scheme, relative or empty. Neither may lie in out.
 */
void uri_resolve(struct buf *out, struct span base, struct span reference);

/* Add text with each %XX as its byte. False where a % lacks its two digits. */
bool uri_decode(struct buf *out, struct span text);

/* Add a file's path with %XX for each byte that a URI's path cannot hold. */
void uri_encode_path(struct buf *out, struct span path);

/* Whether text is a URI or a relative reference; where international, an IRI reference. */
bool uri_is_reference(struct span text, bool international);

/* Whether text is a URI template (RFC 6570). */
bool uri_is_template(struct span text);

bool uri_is_ipv4(struct span text);
bool uri_is_ipv6(struct span text);

#endif
