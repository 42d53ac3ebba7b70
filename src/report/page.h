/* A report as one HTML page that needs no network. */
#ifndef REPORT_PAGE_H
#define REPORT_PAGE_H

#include "report/model.h"

/* Write the page to standard output. */
void page_write(const struct report_model *model);

#endif
