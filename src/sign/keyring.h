/* The public keys that a user trusts: a folder of "<key id>.pem", read before any evidence. */
#ifndef SIGN_KEYRING_H
#define SIGN_KEYRING_H

#include "sign/key.h"

/* To visit the keys, in order of their ids, loop over at. Any thread may read a loaded keyring. */
struct keyring {
	struct named_key {
		char *id;
		struct key *key;
	} * at;
	size_t count, room;
	struct buf path; /* of the file that was read last */
};

/*
 * Fill a zeroed keyring. Hidden files and those not named .pem are passed over; a .pem that is no
 * usable public key, or a folder with none, ends the process with status 2.
 */
void keyring_load_or_die(struct keyring *keyring, const char *folder);

/* The key with exactly this id, or NULL. The id may be any bytes: no file is opened. */
const struct key *keyring_find(const struct keyring *keyring, struct span id);

/* Whether a folder could hold a key of this id. */
bool key_id_is_usable(struct span id);

void keyring_free(struct keyring *keyring);

#endif
