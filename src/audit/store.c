#include <errno.h>
#include <fcntl.h>
#include <pwd.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

#include "audit/store.h"
#include "base/output.h"
#include "base/sync.h"

static int
add_folder(struct buf *path, struct fault *fault)
{
	const char *state = getenv("XDG_STATE_HOME"), *home = getenv("HOME");

	/* The XDG specification has a relative path ignored. */
	if (state != NULL && *state == '/') {
		buf_printf(path, "%s/agent-gate/", state);
		return 0;
	}
	if (home == NULL || *home == '\0') {
		const struct passwd *user = getpwuid(getuid());

		if (user == NULL)
			return fault_set(fault, "no home for audit sessions; set XDG_STATE_HOME");
		home = user->pw_dir;
	}
	buf_printf(path, "%s/.local/state/agent-gate/", home);
	return 0;
}

int
store_path(struct buf *path, const struct digest *id, struct fault *fault)
{
	if (add_folder(path, fault) < 0)
		return -1;
	for (size_t i = 0; i < DIGEST_BYTES; i++)
		buf_printf(path, "%02x", id->bytes[i]);
	buf_printf(path, ".jsonl");
	return 0;
}

static int
cannot_record(const char *path, struct fault *fault)
{
	return fault_set(fault, "cannot record the session: %s (XDG_STATE_HOME sets where): %s",
	                 strerror(errno), path);
}

/* Create each folder of path that a slash follows. */
static int
make_folders(char *path, struct fault *fault)
{
	for (char *slash = path; (slash = strchr(slash + 1, '/')) != NULL; *slash = '/') {
		*slash = '\0';
		if (mkdir(path, 0700) == 0 ? sync_folder(path) < 0 : errno != EEXIST)
			return cannot_record(path, fault);
	}
	return 0;
}

int
draft_open(struct draft *draft, struct fault *fault)
{
	*draft = (struct draft){.fd = -1};
	if (add_folder(&draft->path, fault) < 0)
		return -1;
	buf_string(&draft->path, "unfinished-XXXXXX");
	if (make_folders(buf_terminate(&draft->path), fault) < 0)
		return -1;
	draft->fd = mkstemp(draft->path.at);
	if (draft->fd < 0 || fcntl(draft->fd, F_SETFD, FD_CLOEXEC) < 0)
		return cannot_record(draft->path.at, fault);
	return 0;
}

int
draft_write(struct draft *draft, struct span bytes, struct fault *fault)
{
	return write_all(draft->fd, bytes) < 0 ? cannot_record(draft->path.at, fault) : 0;
}

int
draft_commit(struct draft *draft, const struct digest *id, struct fault *fault)
{
	struct buf path = {0};
	int status = store_path(&path, id, fault);

	if (status == 0 && (fsync(draft->fd) < 0 || rename(draft->path.at, path.at) < 0))
		status = cannot_record(draft->path.at, fault);
	if (status < 0) {
		buf_free(&path);
		return -1;
	}
	buf_free(&draft->path);
	draft->path = path;
	return sync_folder(path.at) < 0 ? cannot_record(path.at, fault) : 0;
}

void
draft_close(struct draft *draft)
{
	if (draft->fd >= 0) {
		if (lseek(draft->fd, 0, SEEK_CUR) == 0)
			unlink(draft->path.at);
		close(draft->fd);
	}
	buf_free(&draft->path);
}
