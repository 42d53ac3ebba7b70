#include <errno.h>
#include <unistd.h>

#include "ledger/writer.h"

/* Besides 0 and -1: the file was renamed meanwhile, so look again. */
enum { MOVED = 1 };

struct writer
writer_of(const char *ledger, const char *after)
{
	return (struct writer){
	    .file = {.name = ledger, .fd = -1}, .edges.name = ledger, .after = after};
}

static struct fault *
about(struct fault *fault, const char *file)
{
	*fault = (struct fault){.file = file};
	return fault;
}

static bool
continues(const struct event *event, const struct event *before)
{
	return !event->genesis && digest_equal(&event->prev, &before->hash);
}

/* Whether event's number is above before's by more than gap. One with no number counts as 0. */
static bool
is_beyond(const struct event *event, const struct event *before, int64_t gap)
{
	return event->numbered && event->sequence > gap &&
	       event->sequence - gap > (before->numbered ? before->sequence : 0);
}

/* The end of the file's first size bytes, with no event where it is unsound. -1 if a read fails. */
static int
read_any_end(struct writer *writer, off_t size, struct ledger_end *end, struct fault *fault)
{
	if (edge_read_end(&writer->edges, size, end, fault) == 0)
		return 0;
	*end = (struct ledger_end){0};
	return fault->os_error != 0 ? -1 : 0;
}

static int
read_rotated(struct edge_reader *edges, struct event *last, struct fault *fault)
{
	struct ledger_end end;
	off_t size;

	if (ledger_settle_rotated(edges->fd, edges->name, &size, fault) < 0)
		return -1;
	if (edge_is_gzip(edges))
		return edge_read_gzip(edges->name, last, fault);
	if (edge_read_end(edges, size, &end, fault) < 0)
		return -1;
	if (end.torn.len > 0)
		say("%s: its last line is torn; appending nothing to it will set that aside",
		    edges->name);
	*last = end.last;
	return 0;
}

/* The last event of the file that --after names. Returns 0, MOVED or -1. */
static int
read_after(struct writer *writer, struct event *last, struct fault *fault)
{
	struct edge_reader edges = {.name = writer->after,
	                            .fd = ledger_open_rotated(writer->after, fault)};

	if (edges.fd < 0)
		return -1;
	int status = ledger_file_moved(&writer->file, fault);

	if (status == 0 && ledger_file_is(&writer->file, edges.fd))
		status = fault_set(about(fault, edges.name), "--after names the ledger itself");
	if (status == 0)
		status = read_rotated(&edges, last, fault);
	if (status == 0 && !last->linked)
		status = fault_set(about(fault, edges.name), "it holds no event to continue");
	close(edges.fd);
	edge_reader_free(&edges);
	return status;
}

/*
 * What this writer remembers is never enough to start an empty file: others may have filled and
 * rotated another one since. Only --after can name the latest, and it must not be behind.
 */
static int
start_empty(struct writer *writer, struct event *last, struct fault *fault)
{
	const struct event *seen = &writer->last;
	int status = writer->after != NULL ? read_after(writer, last, fault) : 0;

	if (status != 0 || !seen->linked ||
	    (last->linked && (digest_equal(&last->hash, &seen->hash) || is_beyond(last, seen, 0))))
		return status;
	return fault_set(about(fault, writer->file.name),
	                 "it was rotated, emptied or removed; to continue the chain, name the file "
	                 "that now holds its end with --after");
}

/* Another writer may have started the file, with --after or without. */
static int
check_start(struct writer *writer, struct fault *fault)
{
	struct event before = {0}, first;
	int status = read_after(writer, &before, fault);

	if (status < 0 && fault->os_error == ENOENT)
		return 0;
	if (status != 0)
		return status;
	if (edge_read_first(&writer->edges, &first, fault) < 0)
		return -1;
	if (continues(&first, &before))
		return 0;
	return fault_set(about(fault, writer->file.name),
	                 "it has events already, and they do not continue %s", writer->after);
}

/* A file that took the ledger's place must start just after what was seen, or later still. */
static int
check_successor(struct writer *writer, struct fault *fault)
{
	struct event first;

	if (edge_read_first(&writer->edges, &first, fault) < 0)
		return -1;
	if (continues(&first, &writer->last) ||
	    (!first.genesis && is_beyond(&first, &writer->last, 1)))
		return 0;
	return fault_set(about(fault, writer->file.name),
	                 "it was cut, or replaced by a file that does not continue its chain");
}

/* The latest event that this writer saw is still where it was, or else the file succeeds it. */
static int
check_seen(struct writer *writer, struct fault *fault)
{
	struct ledger_end then = {0};

	if (writer->last_end <= writer->file.size &&
	    read_any_end(writer, writer->last_end, &then, fault) < 0)
		return -1;
	if (then.last.linked && digest_equal(&then.last.hash, &writer->last.hash))
		return 0;
	return check_successor(writer, fault);
}

static int
mend(struct ledger_file *file, const struct ledger_end *end, struct fault *fault)
{
	if (end->torn.len > 0)
		return ledger_file_set_aside(file, end->torn, fault);
	return end->unterminated ? ledger_file_write(file, SPAN("\n"), fault) : 0;
}

/* Returns 0, MOVED or -1. */
static int
find_last(struct writer *writer, struct fault *fault)
{
	struct ledger_file *file = &writer->file;
	struct ledger_end end;
	int status = 0;

	if (edge_is_gzip(&writer->edges))
		return fault_set(
		    about(fault, file->name),
		    "a gzipped ledger cannot grow; continue it in a new one with --after");
	if (edge_read_end(&writer->edges, file->size, &end, fault) < 0 ||
	    mend(file, &end, fault) < 0)
		return -1;
	if (!end.last.linked) {
		end.last_end = 0;
		status = start_empty(writer, &end.last, fault);
	} else if (!writer->begun && writer->after != NULL) {
		status = check_start(writer, fault);
	} else if (writer->last.linked) {
		status = check_seen(writer, fault);
	}
	if (status == 0 && ledger_file_sync_entry(file, fault) < 0)
		status = ledger_file_moved(file, fault) == MOVED ? MOVED : -1;
	if (status != 0)
		return status;
	writer->last = end.last;
	writer->last_end = end.last_end;
	writer->begun = true;
	return 0;
}

/* No writer adds to a file that has lost the name, so its end is what the next must continue. */
static int
leave_moved_file(struct writer *writer, struct fault *fault)
{
	struct ledger_end end;

	if (read_any_end(writer, writer->file.size, &end, fault) < 0)
		return -1;
	if (end.last.linked && (!writer->last.linked || is_beyond(&end.last, &writer->last, 0))) {
		writer->last = end.last;
		writer->last_end = end.last_end;
		writer->begun = true;
	}
	ledger_file_close(&writer->file);
	return 0;
}

int
writer_begin_turn(struct writer *writer, struct fault *fault)
{
	for (;;) {
		if (ledger_file_lock(&writer->file, fault) < 0)
			return -1;
		writer->edges.fd = writer->file.fd;
		int status = ledger_file_moved(&writer->file, fault);

		if (status == 0)
			status = find_last(writer, fault);
		if (status != MOVED)
			return status;
		if (leave_moved_file(writer, fault) < 0)
			return -1;
	}
}

void
writer_free(struct writer *writer)
{
	ledger_file_close(&writer->file);
	edge_reader_free(&writer->edges);
}
