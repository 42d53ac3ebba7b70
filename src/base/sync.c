#include <errno.h>
#include <fcntl.h>
#include <libgen.h>
#include <stdlib.h>
#include <unistd.h>

#include "base/sync.h"

int
sync_if_possible(int fd)
{
	return fsync(fd) == 0 || errno == EINVAL || errno == EROFS ? 0 : -1;
}

int
sync_folder(const char *path)
{
	char *real = realpath(path, NULL);
	int fd = real != NULL ? open(dirname(real), O_RDONLY | O_DIRECTORY | O_CLOEXEC) : -1;
	int status = fd < 0 ? -1 : sync_if_possible(fd), error = errno;

	if (fd >= 0)
		close(fd);
	free(real);
	errno = error;
	return status;
}
