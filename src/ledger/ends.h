/* What only the end of a ledger, or of an excerpt, can show. */
#ifndef LEDGER_ENDS_H
#define LEDGER_ENDS_H

#include "ledger/chains.h"

/* Report the gaps that nothing explained, and where the chains' ends are not the given heads. */
void ends_check_ledger(struct chains *chains);

/* Report each chain that starts mid-way and looks like the rest of one that broke off. */
void ends_check_excerpt(struct chains *chains);

#endif
