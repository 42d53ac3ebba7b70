/*
 * An order for the pieces of a ledger. Each must follow those whose chains it continues, and none
 * may open a chain while another stands in the same scope. This only proposes; a verifier judges.
 */
#ifndef LEDGER_ORDER_H
#define LEDGER_ORDER_H

#include "ledger/segment.h"

/*
 * Fill order with the segments' indices: so that both rules hold where any order does that, and
 * otherwise by their links alone. Returns false where the search was too long to finish, which it
 * never is for a sound ledger's segments in the ledger's order.
 */
bool order_pieces(size_t *order, const struct segment *segments, size_t count);

#endif
