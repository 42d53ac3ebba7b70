/* What the files that write the page share. The markup is in share/report/page.html. */
#ifndef REPORT_PAGE_PARTS_H
#define REPORT_PAGE_PARTS_H

#include "report/model.h"
#include "report/template.h"

/* Add a part of page.html, with these slots. */
#define FILL(out, part, ...) page_fill(out, part, (const struct slot[]){__VA_ARGS__, {0}})
void page_fill(struct buf *out, const char *part, const struct slot *slots);

/* A slot for the parts that were filled into a buf. */
#define PARTS(name, buf) MARKUP(name, buf_view(&(buf)))

/* How many items of a REPORT_LIST are left out. */
#define LEFT_OUT(list) ((list).total - (list).count)

/* A number as it is typed, with no commas: a line, say. Empty for 0. It lies in scratch. */
struct span page_digits(struct buf *scratch, uint64_t number);

void page_place(struct buf *out, struct report_place place);

/* Add nothing for no findings. */
void page_findings(struct buf *out, const struct report_finding *at, size_t count, uint64_t total);

void page_violations(struct buf *out, const struct report_model *model);
void page_runs(struct buf *out, const struct report_model *model);
void page_controls(struct buf *out, const struct report_model *model);

#endif
