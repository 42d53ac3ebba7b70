/*
 * Under LD_PRELOAD, with glibc: counts calls by kind, and disturbs some. INJECT_TALLY names a file
 * of zeros that becomes the counts, which all of a command's processes and threads share.
 * INJECT is "KIND HOW N", where N counts from 1, and HOW is one of:
 *
 *   once   the Nth call fails             short  from the Nth on, each moves half of its bytes
 *   on     so do all that follow          eintr  the Nth is interrupted
 */
#undef _FORTIFY_SOURCE
#include <dirent.h>
#include <dlfcn.h>
#include <errno.h>
#include <fcntl.h>
#include <link.h>
#include <pthread.h>
#include <stdarg.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/file.h>
#include <sys/mman.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <sys/time.h>
#include <unistd.h>

/* NOLINTBEGIN(bugprone-reserved-identifier,bugprone-macro-parentheses,readability-incons*) */
void *__libc_malloc(size_t), *__libc_calloc(size_t, size_t), *__libc_realloc(void *, size_t);

enum { TALLY_BYTES = 4096, NAME_BYTES = 24 };

/* One for each kind of call; sweep.py knows the layout. */
static struct tally {
	char name[NAME_BYTES];
	_Atomic uint64_t count;
} * tallies;

/* Allocations are counted by library, or libjq's many would hide libyaml's few. */
static struct library {
	const char *name;
	uintptr_t start, end;
} libraries[] = {{.name = "libc.so"}, {.name = "libcrypto"}, {.name = "libjq"},
                 {.name = "libonig"}, {.name = "libpcre2"},  {.name = "libyaml"},
                 {.name = "libz.so"}, {.name = "malloc"}};

enum { OWN_CODE = sizeof libraries / sizeof *libraries - 1, FIRST_CALL = OWN_CODE + 1 };

static char wanted[NAME_BYTES], how[NAME_BYTES];
static uint64_t nth;
static bool in_filter;

static int
locate(struct dl_phdr_info *object, size_t size, void *unused)
{
	(void)size, (void)unused;
	for (struct library *library = libraries; library < libraries + OWN_CODE; library++) {
		if (strstr(object->dlpi_name, library->name) == NULL)
			continue;
		for (const ElfW(Phdr) *part = object->dlpi_phdr;
		     part < object->dlpi_phdr + object->dlpi_phnum; part++)
			if (part->p_type == PT_LOAD && part->p_flags & PF_X) {
				library->start = object->dlpi_addr + part->p_vaddr;
				library->end = library->start + part->p_memsz;
			}
	}
	return 0;
}

__attribute__((constructor)) static void
start(void)
{
	const char *file = getenv("INJECT_TALLY"), *order = getenv("INJECT");
	int fd = file != NULL ? open(file, O_RDWR) : -1, len = 0;
	void *shared = mmap(NULL, TALLY_BYTES, PROT_READ | PROT_WRITE, MAP_SHARED, fd, 0);

	if (shared == MAP_FAILED)
		abort();
	close(fd);
	if (order != NULL && sscanf(order, "%23s %23s%n", wanted, how, &len) == 2)
		nth = strtoull(order + len, NULL, 10);
	in_filter = strncmp(program_invocation_short_name, "gate-", strlen("gate-")) == 0;
	dl_iterate_phdr(locate, NULL);
	tallies = shared;
}

/* Other failures in sh are not ours to survive: dash takes a failed read for its script's end. */
static bool
is_tried(const char *name)
{
	return in_filter || strcmp(name, "fork") == 0 || strcmp(name, "pipe") == 0 ||
	       strcmp(name, "write") == 0;
}

/* Counts a call, and returns whether it is to be disturbed. */
static bool
is_due(int slot, const char *name)
{
	if (tallies == NULL || !is_tried(name))
		return false;
	uint64_t count = ++tallies[slot].count;

	if (count == 1)
		strncpy(tallies[slot].name, name, NAME_BYTES - 1);
	if (count < nth || strcmp(name, wanted) != 0)
		return false;
	return count == nth || strcmp(how, "on") == 0 || strcmp(how, "short") == 0;
}

/* The same for a call that moves len bytes, which may be cut short and does not then fail. */
static bool
fails(int slot, const char *name, int error, size_t *len)
{
	if (!is_due(slot, name))
		return false;
	if (len != NULL && strcmp(how, "short") == 0) {
		*len -= *len / 2;
		return false;
	}
	errno = strcmp(how, "eintr") == 0 ? EINTR : error;
	return true;
}

static bool
has_no_memory(const void *caller)
{
	int slot = 0;

	while (slot < OWN_CODE && !(libraries[slot].start <= (uintptr_t)caller &&
	                            (uintptr_t)caller < libraries[slot].end))
		slot++;
	return fails(slot, libraries[slot].name, ENOMEM, NULL);
}

void *
malloc(size_t size)
{
	return has_no_memory(__builtin_return_address(0)) ? NULL : __libc_malloc(size);
}

void *
calloc(size_t count, size_t size)
{
	return has_no_memory(__builtin_return_address(0)) ? NULL : __libc_calloc(count, size);
}

void *
realloc(void *old, size_t size)
{
	return has_no_memory(__builtin_return_address(0)) ? NULL : __libc_realloc(old, size);
}

#define REAL(name) ((__typeof__(&name))dlsym(RTLD_NEXT, #name))
#define FAILS(name, error, len) fails(FIRST_CALL + __COUNTER__, #name, error, len)

#define CALL(type, name, parameters, arguments, failure, error) \
	type name parameters \
	{ \
		return FAILS(name, error, NULL) ? failure : REAL(name) arguments; \
	}

/* Standard error is spared, so that every failure can be told. */
#define MOVE(name, parameters, arguments, error) \
	ssize_t name parameters \
	{ \
		return fd != STDERR_FILENO && FAILS(name, error, &len) ? -1 \
		                                                       : REAL(name) arguments; \
	}

typedef int filter(const struct dirent *), order(const struct dirent **, const struct dirent **);

/* clang-format off */
MOVE(read, (int fd, void *to, size_t len), (fd, to, len), EIO)
MOVE(pread, (int fd, void *to, size_t len, off_t at), (fd, to, len, at), EIO)
MOVE(recv, (int fd, void *to, size_t len, int flags), (fd, to, len, flags), ENOMEM)
MOVE(write, (int fd, const void *from, size_t len), (fd, from, len), ENOSPC)
MOVE(send, (int fd, const void *from, size_t len, int flags), (fd, from, len, flags), ENOBUFS)

CALL(int, dup2, (int from, int to), (from, to), -1, EBUSY)
CALL(int, fchmod, (int fd, mode_t mode), (fd, mode), -1, EIO)
CALL(int, fdatasync, (int fd), (fd), -1, EIO)
CALL(int, flock, (int fd, int operation), (fd, operation), -1, ENOLCK)
CALL(FILE *, fopen, (const char *path, const char *mode), (path, mode), NULL, ENFILE)
CALL(pid_t, fork, (void), (), -1, EAGAIN)
CALL(int, fstat, (int fd, struct stat *status), (fd, status), -1, EIO)
CALL(int, fsync, (int fd), (fd), -1, EIO)
CALL(int, ftruncate, (int fd, off_t len), (fd, len), -1, EIO)
CALL(size_t, fwrite, (const void *from, size_t size, size_t count, FILE *to), (from, size, count, to), 0, ENOSPC)
CALL(char *, getcwd, (char *to, size_t room), (to, room), NULL, ENOENT)
CALL(int, getentropy, (void *to, size_t len), (to, len), -1, EIO)
CALL(off_t, lseek, (int fd, off_t offset, int whence), (fd, offset, whence), -1, EIO)
CALL(int, mkdir, (const char *path, mode_t mode), (path, mode), -1, ENOSPC)
CALL(int, mkstemp, (char *path), (path), -1, ENOSPC)
CALL(void *, mmap, (void *at, size_t len, int access, int flags, int fd, off_t offset), (at, len, access, flags, fd, offset), MAP_FAILED, ENOMEM)
CALL(int, pipe, (int ends[2]), (ends), -1, ENFILE)
CALL(int, pthread_create, (pthread_t *thread, const pthread_attr_t *traits, void *(*run)(void *), void *with), (thread, traits, run, with), EAGAIN, EAGAIN)
CALL(char *, realpath, (const char *path, char *to), (path, to), NULL, EIO)
CALL(int, rename, (const char *from, const char *to), (from, to), -1, EIO)
CALL(int, scandir, (const char *path, struct dirent ***to, filter *keep, order *sort), (path, to, keep, sort), -1, EIO)
CALL(int, setitimer, (__itimer_which_t which, const struct itimerval *to, struct itimerval *from), (which, to, from), -1, EINVAL)
CALL(int, socketpair, (int domain, int type, int protocol, int ends[2]), (domain, type, protocol, ends), -1, ENFILE)
CALL(int, stat, (const char *path, struct stat *status), (path, status), -1, EIO)
CALL(FILE *, tmpfile, (void), (), NULL, ENOSPC)
/* clang-format on */

int
open(const char *path, int flags, ...)
{
	va_list rest;

	va_start(rest, flags);
	mode_t mode = flags & O_CREAT ? va_arg(rest, mode_t) : 0;
	va_end(rest);
	return FAILS(open, ENFILE, NULL) ? -1 : REAL(open)(path, flags, mode);
}

/* As on Linux, these two let go of the file even where they fail. */
int
close(int fd)
{
	int status = REAL(close)(fd);

	return FAILS(close, EIO, NULL) ? -1 : status;
}

int
fclose(FILE *file)
{
	int status = REAL(fclose)(file);

	return FAILS(fclose, EIO, NULL) ? EOF : status;
}
/* NOLINTEND(bugprone-reserved-identifier,bugprone-macro-parentheses,readability-incons*) */
