/*
 * A ledger file that processes share, by flock(2) on the file itself. This knows bytes and
 * durability, and nothing of events. A function returns 0, or -1 with the file and cause in *fault.
 */
#ifndef LEDGER_FILE_H
#define LEDGER_FILE_H

#include <sys/stat.h>

#include "base/diag.h"

/* Set name, and fd to -1. All after locking needs the lock. */
struct ledger_file {
	const char *name;
	int fd;
	struct stat status; /* as of locking */
	off_t size;         /* with what was written since */
	bool entry_synced;
};

/* Wait for the lock, having opened or created the file if it is not open. */
int ledger_file_lock(struct ledger_file *file, struct fault *fault);

void ledger_file_unlock(struct ledger_file *file);

/* Returns 1 if the name no longer leads to the file that is open, 0 if it does, or -1. */
int ledger_file_moved(const struct ledger_file *file, struct fault *fault);

/* Whether fd is open on this same file. */
bool ledger_file_is(const struct ledger_file *file, int fd);

int ledger_file_write(struct ledger_file *file, struct span bytes, struct fault *fault);

/* Put the contents on disk; and the directory entry, which is done once for each opening. */
int ledger_file_sync(struct ledger_file *file, struct fault *fault);
int ledger_file_sync_entry(struct ledger_file *file, struct fault *fault);

/* Cut the file back to size, unless a program that takes no lock has changed it. */
bool ledger_file_undo(struct ledger_file *file, off_t size);

/* Move torn, which ends the file, to a new file beside it, and say so on standard error. */
int ledger_file_set_aside(struct ledger_file *file, struct span torn, struct fault *fault);

void ledger_file_close(struct ledger_file *file);

/* Open a ledger that is only to be read. Returns the descriptor, or -1. */
int ledger_open_rotated(const char *name, struct fault *fault);

/* Wait until no writer is at work in that ledger and it is on disk, and give its size. */
int ledger_settle_rotated(int fd, const char *name, off_t *size, struct fault *fault);

#endif
