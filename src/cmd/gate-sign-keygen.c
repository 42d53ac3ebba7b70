/* gate-sign keygen: make a private key and its public half. */
#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <unistd.h>

#include "base/output.h"
#include "base/sync.h"
#include "cmd/gate-sign.h"
#include "sign/keyring.h"

/* Returns 0, or -1 with *fault set and no file of ours left behind. */
static int
create(const char *file, const struct key *key, bool private, struct fault *fault)
{
	int fd = open(file, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, private ? 0600 : 0644);
	int status = 0;

	fault->file = file;
	if (fd < 0 && errno == EEXIST)
		return fault_set(fault, "the file exists, and a key is never overwritten");
	if (fd < 0)
		return fault_errno(fault, file);
	if ((private ? key_write_private : key_write_public)(key, fd) < 0 || fsync(fd) < 0 ||
	    sync_folder(file) < 0)
		status = fault_errno(fault, file);
	if (close(fd) < 0 && status == 0)
		status = fault_errno(fault, file);
	if (status < 0)
		unlink(file);
	return status;
}

/* Both files, or neither. Returns whether they were made, having said why not. */
static bool
create_pair(const char *name, const struct key *key)
{
	struct buf private = {0}, public = {0};
	struct fault fault = {0};

	buf_printf(&private, "%s.key", name);
	buf_printf(&public, "%s.pem", name);
	int status = create(buf_terminate(&private), key, true, &fault);
	if (status == 0) {
		status = create(buf_terminate(&public), key, false, &fault);
		if (status < 0)
			unlink(private.at);
	}
	if (status < 0)
		fault_say(&fault);
	buf_free(&private);
	buf_free(&public);
	return status == 0;
}

int
keygen_main(int argc, char **argv)
{
	int algorithm = ALGORITHM_ES256;
	const struct option options[] = {
	    {"algorithm", ALGORITHM_NAMES, "the key's algorithm (default: ES256)",
	     .choice = &algorithm},
	    {0},
	};
	const struct command command = {
	    .name = "gate-sign keygen",
	    .operands = "NAME",
	    .summary = "Write a new private key to NAME.key, and its public half to NAME.pem.",
	    .options = options,
	};
	struct arguments names = options_parse(&command, argc, argv);
	struct fault fault = {0};

	if (names.count != 1)
		usage_error("give one NAME, for NAME.key and NAME.pem");
	const char *slash = strrchr(names.at[0], '/');
	if (!key_id_is_usable(span_of(slash != NULL ? slash + 1 : names.at[0])))
		usage_error("NAME ends in the key's id, a file name with no leading dot, not '%s'",
		            names.at[0]);

	struct key *key = key_generate((enum algorithm)algorithm, &fault);
	if (key == NULL)
		fault_die(&fault);
	(void)signal(SIGXFSZ, SIG_IGN); /* so that a write fails, and its file is removed */
	bool made = create_pair(names.at[0], key);
	key_free(key);
	return output_close(made ? EXIT_HOLDS : EXIT_TROUBLE);
}
