#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <sys/file.h>
#include <unistd.h>

#include "base/output.h"
#include "base/sync.h"
#include "ledger/file.h"

enum { WORTH_WRITEBACK = 64 << 10 };

static int
failed_to(const char *action, const char *name, struct fault *fault)
{
	*fault = (struct fault){.file = name, .os_error = errno};
	return fault_set(fault, "cannot %s: %s", action, strerror(fault->os_error));
}

static int
open_regular(const char *name, int flags, struct fault *fault)
{
	struct stat status;

	if (stat(name, &status) == 0 && !S_ISREG(status.st_mode)) {
		*fault = (struct fault){.file = name};
		return fault_set(fault, "a ledger must be a regular file");
	}
	int opened = open(name, flags | O_CLOEXEC, 0666);
	/* In the place of a closed standard error, the ledger would be sent our messages. */
	int fd = opened < 0 ? -1 : fcntl(opened, F_DUPFD_CLOEXEC, STDERR_FILENO + 1);

	if (fd < 0)
		fault_errno(fault, name);
	if (opened >= 0)
		close(opened);
	return fd;
}

static int
lock(int fd, int how, const char *name, struct stat *status, struct fault *fault)
{
	while (flock(fd, how) < 0)
		if (errno != EINTR)
			return failed_to("lock it", name, fault);
	return fstat(fd, status) < 0 ? fault_errno(fault, name) : 0;
}

int
ledger_file_lock(struct ledger_file *file, struct fault *fault)
{
	if (file->fd < 0)
		file->fd = open_regular(file->name, O_RDWR | O_APPEND | O_CREAT, fault);
	if (file->fd < 0 || lock(file->fd, LOCK_EX, file->name, &file->status, fault) < 0)
		return -1;
	file->size = file->status.st_size;
	return 0;
}

void
ledger_file_unlock(struct ledger_file *file)
{
	if (file->fd >= 0)
		flock(file->fd, LOCK_UN);
}

static bool
same_file(const struct stat *a, const struct stat *b)
{
	return a->st_dev == b->st_dev && a->st_ino == b->st_ino;
}

int
ledger_file_moved(const struct ledger_file *file, struct fault *fault)
{
	struct stat named;

	if (stat(file->name, &named) < 0)
		return errno == ENOENT ? 1 : fault_errno(fault, file->name);
	return !same_file(&named, &file->status);
}

bool
ledger_file_is(const struct ledger_file *file, int fd)
{
	struct stat other;

	return fstat(fd, &other) == 0 && same_file(&other, &file->status);
}

int
ledger_file_write(struct ledger_file *file, struct span bytes, struct fault *fault)
{
	off_t start = file->size;

	/* Not write_all: undoing needs to know how much of a failed write went in. */
	while (bytes.len > 0) {
		ssize_t written = write(file->fd, bytes.at, bytes.len);

		if (written < 0 && errno != EINTR)
			return failed_to("write", file->name, fault);
		if (written > 0)
			file->size += (off_t)span_cut(&bytes, (size_t)written).len;
	}
#ifdef SYNC_FILE_RANGE_WRITE
	/* Have the disk work on this part while the next is sealed. Syncing reports any failure. */
	if (file->size - start >= WORTH_WRITEBACK)
		(void)sync_file_range(file->fd, start, file->size - start, SYNC_FILE_RANGE_WRITE);
#endif
	return 0;
}

static bool
has_expected_size(const struct ledger_file *file)
{
	struct stat now;

	return fstat(file->fd, &now) == 0 && now.st_size == file->size;
}

int
ledger_file_sync(struct ledger_file *file, struct fault *fault)
{
	if (fdatasync(file->fd) < 0)
		return failed_to("sync it", file->name, fault);
	if (!has_expected_size(file)) {
		*fault = (struct fault){.file = file->name};
		return fault_set(fault, "a program that does not take the lock has changed it");
	}
	return 0;
}

/* Whoever made the file may have died before this, so every writer does it once. */
int
ledger_file_sync_entry(struct ledger_file *file, struct fault *fault)
{
	if (!file->entry_synced && sync_folder(file->name) < 0)
		return failed_to("sync its folder", file->name, fault);
	file->entry_synced = true;
	return 0;
}

bool
ledger_file_undo(struct ledger_file *file, off_t size)
{
	if (file->size == size)
		return true;
	if (!has_expected_size(file) || ftruncate(file->fd, size) < 0)
		return false;
	file->size = size;
	return fdatasync(file->fd) == 0;
}

/* Write a new file on the pattern of mkstemp. Returns 0, or -1 with errno and no file. */
static int
keep(char *pattern, struct span bytes, mode_t mode)
{
	int fd = mkstemp(pattern);

	if (fd < 0)
		return -1;
	(void)fchmod(fd, mode & 0666);
	bool kept = write_all(fd, bytes) == 0 && fsync(fd) == 0 && sync_folder(pattern) == 0;
	int error = errno;

	close(fd);
	if (!kept)
		unlink(pattern);
	errno = error;
	return kept ? 0 : -1;
}

int
ledger_file_set_aside(struct ledger_file *file, struct span torn, struct fault *fault)
{
	struct buf path = {0};
	int status = 0;

	buf_printf(&path, "%s.torn-XXXXXX", file->name);
	if (keep(buf_terminate(&path), torn, file->status.st_mode) < 0 ||
	    !ledger_file_undo(file, file->size - (off_t)torn.len))
		status = failed_to("set aside its torn last line", file->name, fault);
	else
		say("%s: its last line was torn; the %zu-byte fragment is now in %s", file->name,
		    torn.len, path.at);
	buf_free(&path);
	return status;
}

void
ledger_file_close(struct ledger_file *file)
{
	if (file->fd >= 0)
		close(file->fd);
	*file = (struct ledger_file){.name = file->name, .fd = -1};
}

int
ledger_open_rotated(const char *name, struct fault *fault)
{
	return open_regular(name, O_RDONLY, fault);
}

int
ledger_settle_rotated(int fd, const char *name, off_t *size, struct fault *fault)
{
	struct stat status = {0};

	if (lock(fd, LOCK_SH, name, &status, fault) < 0)
		return -1;
	*size = status.st_size;
	return sync_if_possible(fd) < 0 ? failed_to("sync it", name, fault) : 0;
}
