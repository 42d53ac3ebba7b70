#include <stdlib.h>

#include "base/memory.h"
#include "base/table.h"
#include "base/text.h"
#include "report/log.h"

/* An entry's texts follow it. */
struct entry {
	uint64_t key, line;
	bool broken;
};

struct repeats {
	uint64_t key, shown, told[TELLINGS];
};

struct policy_count {
	uint64_t key;
	struct report_policy policy;
};

/* Broken evidence comes first; then each rank, with the unlisted one after CRITICAL. */
enum { PRIORITIES = SEVERITY_CRITICAL + 2 };

struct listing {
	struct table policies;
	struct report_finding *first[PRIORITIES];
	size_t counts[PRIORITIES];
};

static size_t
rank_priority(enum severity_rank rank)
{
	return rank == SEVERITY_CRITICAL   ? 1
	       : rank == SEVERITY_UNLISTED ? 2
	                                   : PRIORITIES - (size_t)rank;
}

/* Whether a word ends as "file:7" does, whatever punctuation follows. */
static bool
names_place(struct span word)
{
	size_t end = word.len, start;

	while (end > 0 && ascii_among(word.at[end - 1], ",;:.)"))
		end--;
	for (start = end; start > 0 && ascii_digit(word.at[start - 1]);)
		start--;
	return start < end && start > 0 && word.at[start - 1] == ':';
}

/* The same evidence lies at other places when it is renamed or piped, so places are left out. */
static uint64_t
identify(const struct report_finding *finding, struct buf *scratch)
{
	struct span rest = finding->message, last = SPAN("");

	scratch->len = 0;
	buf_pack(scratch, finding->policy);
	buf_pack(scratch, finding->severity);
	while (finding->broken && rest.len > 0) {
		struct span word = span_cut_before(&rest, " ");

		if (!names_place(word) && !span_is(word, "line") && !span_is(last, "line"))
			buf_pack(scratch, word);
		span_take(&rest, " ");
		last = word;
	}
	buf_span(scratch, rest);
	return text_key(buf_view(scratch));
}

/* One byte past the limit is enough to show that a text must be cut. */
static void
pack_start(struct buf *out, struct span text, size_t limit)
{
	buf_pack(out, (struct span){text.at, text.len > limit ? limit + 1 : text.len});
}

void
log_add(struct log *log, enum telling telling, struct report_finding finding)
{
	struct entry entry = {identify(&finding, &log->scratch), finding.place.line,
	                      finding.broken};
	struct buf *out = &log->told[telling];

	buf_add(out, &entry, sizeof entry);
	buf_pack(out, finding.policy);
	buf_pack(out, finding.severity);
	pack_start(out, finding.message, REPORT_MESSAGE_BYTES);
	pack_start(out, finding.node, REPORT_NAME_BYTES);
	buf_pack(out, finding.place.file);
}

static struct report_finding
unpack(struct span *rest, uint64_t *key)
{
	struct entry entry;

	memcpy(&entry, span_cut(rest, sizeof entry).at, sizeof entry);
	struct report_finding finding = {.place.line = entry.line, .broken = entry.broken};

	*key = entry.key;
	finding.policy = span_unpack(rest);
	finding.severity = span_unpack(rest);
	finding.message = span_unpack(rest);
	finding.node = span_unpack(rest);
	finding.place.file = span_unpack(rest);
	finding.rank = severity_rank(finding.severity);
	return finding;
}

static void
count(struct listing *listing, struct report_model *model, const struct report_finding *finding)
{
	size_t priority = finding->broken ? 0 : rank_priority(finding->rank);
	uint64_t key = text_key(finding->policy);
	bool added;
	struct policy_count *counted = table_add(&listing->policies, &key, &added);

	if (added || rank_priority(finding->rank) < rank_priority(counted->policy.rank))
		counted->policy.rank = finding->rank;
	counted->policy.name = finding->policy;
	counted->policy.count++;
	model->violations.total++;
	model->by_rank[finding->rank]++;
	if (listing->counts[priority] < REPORT_VIOLATIONS)
		listing->first[priority][listing->counts[priority]++] = *finding;
}

static int
compare_policies(const void *a, const void *b)
{
	const struct report_policy *x = &((const struct policy_count *)a)->policy;
	const struct report_policy *y = &((const struct policy_count *)b)->policy;

	if (x->rank != y->rank)
		return rank_priority(x->rank) < rank_priority(y->rank) ? -1 : 1;
	if (x->count != y->count)
		return x->count > y->count ? -1 : 1;
	return span_compare(x->name, y->name);
}

static void
list_policies(const struct table *policies, struct report_model *model, struct store *store)
{
	struct policy_count *sorted = table_sorted(policies, compare_policies);

	model->policies.total = policies->count;
	model->policies.at = store_array(store, REPORT_POLICIES, sizeof *model->policies.at);
	for (size_t i = 0; i < policies->count && i < REPORT_POLICIES; i++) {
		sorted[i].policy.name = store_text(store, sorted[i].policy.name, REPORT_NAME_BYTES);
		model->policies.at[model->policies.count++] = sorted[i].policy;
	}
	free(sorted);
}

static void
list_violations(const struct listing *listing, struct report_model *model, struct store *store)
{
	model->violations.at = store_array(store, REPORT_VIOLATIONS, sizeof *model->violations.at);
	for (size_t priority = 0; priority < PRIORITIES; priority++)
		for (size_t i = 0;
		     i < listing->counts[priority] && model->violations.count < REPORT_VIOLATIONS;
		     i++)
			model->violations.at[model->violations.count++] =
			    store_finding(store, listing->first[priority][i]);
}

void
log_finish(struct log *log, struct report_model *model, struct store *store,
           size_t (*locate)(void *context, const struct report_finding *finding), void *context)
{
	struct listing listing = {.policies = TABLE_OF(struct policy_count, key)};
	struct table seen = TABLE_OF(struct repeats, key);
	uint64_t key;

	for (size_t i = 0; i < PRIORITIES; i++)
		listing.first[i] = store_array(store, REPORT_VIOLATIONS, sizeof *listing.first[i]);
	for (enum telling telling = 0; telling < TELLINGS; telling++) {
		for (struct span rest = buf_view(&log->told[telling]); rest.len > 0;) {
			struct report_finding finding = unpack(&rest, &key);
			struct repeats *repeats = table_add(&seen, &key, NULL);

			/* Equal violations are shown as often as any one telling has them. */
			if (++repeats->told[telling] <= repeats->shown)
				continue;
			repeats->shown++;
			if (telling == TOLD_AFRESH)
				finding.call = locate(context, &finding);
			count(&listing, model, &finding);
		}
	}
	list_violations(&listing, model, store);
	list_policies(&listing.policies, model, store);
	table_free(&listing.policies);
	table_free(&seen);
}

void
log_free(struct log *log)
{
	for (enum telling telling = 0; telling < TELLINGS; telling++)
		buf_free(&log->told[telling]);
	buf_free(&log->scratch);
}
