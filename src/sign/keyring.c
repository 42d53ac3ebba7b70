#include <dirent.h>
#include <errno.h>
#include <stdlib.h>
#include <sys/stat.h>

#include "base/memory.h"
#include "sign/keyring.h"
#include "json/scan.h"

#define SUFFIX ".pem"

enum { SUFFIX_LEN = sizeof SUFFIX - 1, ID_MAX_BYTES = 255 - SUFFIX_LEN };

bool
key_id_is_usable(struct span id)
{
	return id.len > 0 && id.len <= ID_MAX_BYTES && id.at[0] != '.' &&
	       memchr(id.at, '/', id.len) == NULL && scan_utf8(id) == id.len;
}

static int
is_key_file(const struct dirent *entry)
{
	size_t len = strlen(entry->d_name);

	return len > SUFFIX_LEN && entry->d_name[0] != '.' &&
	       span_is_nocase(span_of(entry->d_name + len - SUFFIX_LEN), SUFFIX);
}

static struct span
id_of(const struct dirent *entry)
{
	return (struct span){entry->d_name, strlen(entry->d_name) - SUFFIX_LEN};
}

static int
compare_files(const struct dirent **a, const struct dirent **b)
{
	int order = span_compare(id_of(*a), id_of(*b));

	return order != 0 ? order : strcmp((*a)->d_name, (*b)->d_name);
}

static int
add_key(struct keyring *keyring, const char *folder, const struct dirent *entry,
        struct fault *fault)
{
	struct span id = id_of(entry);
	bool has_slash = folder[strlen(folder) - 1] == '/';
	struct stat status;

	keyring->path.len = 0;
	buf_printf(&keyring->path, "%s%s%s", folder, has_slash ? "" : "/", entry->d_name);
	fault->file = buf_terminate(&keyring->path);
	if (keyring_find(keyring, id) != NULL)
		return fault_set(fault, "another file in the folder has the same key id");
	/* Opening a FIFO would wait for a writer. */
	if (stat(fault->file, &status) == 0 && !S_ISREG(status.st_mode))
		return fault_set(fault, "a key in a --keys folder must be a regular file");

	struct key *key = key_load_public(fault->file, fault);
	if (key == NULL)
		return -1;
	keyring->at = xgrow(keyring->at, &keyring->room, keyring->count + 1, sizeof *keyring->at);
	keyring->at[keyring->count++] = (struct named_key){xstrndup(id.at, id.len), key};
	return 0;
}

static int
load_folder(struct keyring *keyring, const char *folder, struct fault *fault)
{
	struct dirent **entries;
	int count = scandir(folder, &entries, is_key_file, compare_files), status = 0;

	*fault = (struct fault){.file = folder};
	if (count < 0 && errno == ENOTDIR)
		return fault_set(fault, "not a folder; --keys takes a folder of <key id>" SUFFIX);
	if (count < 0)
		return fault_errno(fault, folder);
	if (count == 0)
		status = fault_set(fault, "the folder holds no public key named <key id>" SUFFIX);
	for (int i = 0; i < count; i++) {
		if (status == 0)
			status = add_key(keyring, folder, entries[i], fault);
		free(entries[i]);
	}
	free((void *)entries);
	return status;
}

void
keyring_load_or_die(struct keyring *keyring, const char *folder)
{
	struct fault fault;

	if (load_folder(keyring, folder, &fault) < 0)
		fault_die(&fault);
}

static int
compare_id(const void *id, const void *named)
{
	return span_compare(*(const struct span *)id,
	                    span_of(((const struct named_key *)named)->id));
}

const struct key *
keyring_find(const struct keyring *keyring, struct span id)
{
	if (keyring->count == 0)
		return NULL;
	const struct named_key *found =
	    bsearch(&id, keyring->at, keyring->count, sizeof *keyring->at, compare_id);

	return found != NULL ? found->key : NULL;
}

void
keyring_free(struct keyring *keyring)
{
	for (size_t i = 0; i < keyring->count; i++) {
		free(keyring->at[i].id);
		key_free(keyring->at[i].key);
	}
	free(keyring->at);
	buf_free(&keyring->path);
	*keyring = (struct keyring){0};
}
