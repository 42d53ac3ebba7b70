#include <errno.h>
#include <fcntl.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#include "mutant.h"

enum { MAX_CHECKS = 1 << 14, SPARE_FD = 100 };

static long switched_off = -1;
static int trace = -1;
static const char *test_file, *test_number;

/* At the start, since a jq program runs in another environment, and a test may limit files. */
__attribute__((constructor)) static void
read_environment(void)
{
	const char *number = getenv("MUTANT"), *name = getenv("MUTANT_TRACE");

	test_file = getenv("BATS_TEST_FILENAME");
	test_number = getenv("BATS_TEST_NUMBER");
	if (number != NULL)
		switched_off = strtol(number, NULL, 10);
	if (name != NULL && test_file != NULL && test_number != NULL) {
		int fd = open(name, O_WRONLY | O_APPEND | O_CLOEXEC);

		trace = fcntl(fd, F_DUPFD_CLOEXEC, SPARE_FD);
		close(fd);
	}
}

int
mutant_is(int number)
{
	static _Thread_local bool noted[MAX_CHECKS];
	int error = errno;

	if (trace >= 0 && !noted[number])
		noted[number] = dprintf(trace, "%d %s %s\n", number, test_number, test_file) > 0;
	errno = error;
	return number == switched_off;
}
