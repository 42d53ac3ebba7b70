/* Putting files and their names on disk. These return 0, or -1 with errno. */
#ifndef BASE_SYNC_H
#define BASE_SYNC_H

/* Some file systems cannot sync a folder, or anything that is read-only, and have no need to. */
int sync_if_possible(int fd);

/* Sync the folder that holds path, behind any symbolic links: fsync leaves a new name out. */
int sync_folder(const char *path);

#endif
