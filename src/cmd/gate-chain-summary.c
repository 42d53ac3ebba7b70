/* How verify and stitch end: the heads that they save, and what they say was proven. */
#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/output.h"
#include "base/text.h"
#include "cmd/gate-chain.h"

static void
say_what_is_covered(const struct anchor *anchor)
{
	const struct checkpoint *checkpoint = &anchor->checkpoint;

	say("the checkpoint of %.*s covers %" PRIu64 " event%s", (int)checkpoint->origin.len,
	    checkpoint->origin.at, checkpoint->size, plural(checkpoint->size));
	if (anchor->beyond > 0)
		say("not proven by the checkpoint: %" PRIu64 " event%s past it", anchor->beyond,
		    plural(anchor->beyond));
}

static void
say_what_holds(const struct ledger_summary *summary, const struct ledger_check *check, bool by_keys)
{
	bool anchored = check->heads.count > 0;

	say("%" PRIu64 " event%s in %zu chain%s: every %s holds%s", summary->events,
	    plural(summary->events), summary->heads.count, plural(summary->heads.count),
	    by_keys ? "hash, link and signature" : "hash and link",
	    anchored ? ", up to each given head" : "");
	if (check->anchor.file != NULL)
		say_what_is_covered(&check->anchor);
	else if (!anchored)
		say("not proven: a cut tail%s shows only against --head or --checkpoint",
		    by_keys ? "" : " or a resealing");
	if (summary->signed_events > 0 && !by_keys)
		say("not proven: %" PRIu64 " signature%s, passed over by --hashes-only",
		    summary->signed_events, plural(summary->signed_events));
	if (summary->others > 0)
		say("not proven: %" PRIu64 " other GATE record%s, outside the chains",
		    summary->others, plural(summary->others));
}

/* With its argument forgotten, --save-heads takes the name of the first ledger. */
void
check_heads_file(const char *file)
{
	static const char prefix[] = "sha256:";
	char start[sizeof prefix] = "";
	struct stat status;

	if (file == NULL ||
	    (stat(file, &status) < 0 ? errno == ENOENT
	                             : !S_ISREG(status.st_mode) || status.st_size == 0))
		return;
	int fd = open(file, O_RDONLY | O_CLOEXEC);

	if (fd < 0 || read(fd, start, sizeof start - 1) < 0)
		die("%s: %s", file, strerror(errno));
	close(fd);
	if (strcmp(start, prefix) != 0)
		die("%s: it holds something other than heads, which --save-heads would overwrite",
		    file);
}

static void
save_heads(const char *file, struct hashes heads)
{
	struct buf lines = {0};
	int fd = open(file, O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, 0666);

	add_hash_lines(&lines, heads);
	if (fd < 0 || write_all(fd, buf_view(&lines)) < 0 || close(fd) < 0)
		die("%s: %s", file, strerror(errno));
	buf_free(&lines);
}

int
conclude(struct ledger_check *check, const struct ledger_summary *summary, bool by_keys,
         const char *heads_file)
{
	if (heads_file != NULL)
		save_heads(heads_file, summary->heads);
	findings_finish(&check->findings);
	int status = output_close(summary->faults > 0 ? EXIT_BROKEN : EXIT_HOLDS);

	if (summary->faults > 0)
		say("the ledger does not hold: %" PRIu64 " finding%s in %" PRIu64 " event%s",
		    summary->faults, plural(summary->faults), summary->events,
		    plural(summary->events));
	else
		say_what_holds(summary, check, by_keys);
	return status;
}
