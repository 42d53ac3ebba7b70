/* Reading, making and writing keys. bytes.c signs with them. */
#include <errno.h>
#include <openssl/pem.h>
#include <stdatomic.h>
#include <stdlib.h>

#include "base/memory.h"
#include "base/output.h"
#include "base/text.h"
#include "sign/libcrypto.h"
#include "stream/input.h"
#include "json/scan.h"

#define PRIVATE_MARK "PRIVATE KEY-----"

enum { PEM_MAX_BYTES = 64 << 10, RSA_LEAST_BITS = 2048, RSA_MOST_BITS = 16384, RSA_BITS = 3072 };

static void *
reallocate(void *old, size_t size, const char *file, int line)
{
	(void)file, (void)line;
	return xrealloc(old, size, 1);
}

static void *
allocate(size_t size, const char *file, int line)
{
	return reallocate(NULL, size, file, line);
}

/*
 * Short of memory, libcrypto may answer that a good signature is bad, or crash. It takes other
 * allocators only before its first allocation.
 */
__attribute__((constructor)) static void
end_when_out_of_memory(void)
{
	CRYPTO_set_mem_functions(allocate, reallocate, NULL);
}

const char *
algorithm_name(enum algorithm algorithm)
{
	static const char *const names[ALGORITHMS] = {"ES256", "ES384", "RS256", "EdDSA"};

	return names[algorithm];
}

/* Before a key is made or read. Otherwise OPENSSL_CONF or openssl.cnf could change a verdict. */
static void
start_libcrypto(void)
{
	if (OPENSSL_init_crypto(OPENSSL_INIT_NO_LOAD_CONFIG, NULL) != 1)
		die("cannot start libcrypto");
}

/* Returns the algorithm, or -1 with a cause. */
static int
algorithm_of(const EVP_PKEY *pkey, struct fault *fault)
{
	const char *type = EVP_PKEY_get0_type_name(pkey);
	int bits = EVP_PKEY_get_bits(pkey);
	char curve[64];

	if (EVP_PKEY_is_a(pkey, "ED25519"))
		return ALGORITHM_EDDSA;
	if (EVP_PKEY_is_a(pkey, "RSA")) {
		if (bits >= RSA_LEAST_BITS && bits <= RSA_MOST_BITS)
			return ALGORITHM_RS256;
		return fault_set(fault, "the RSA key has %d bits, and RS256 takes %d to %d", bits,
		                 RSA_LEAST_BITS, RSA_MOST_BITS);
	}
	if (EVP_PKEY_is_a(pkey, "EC") && EVP_PKEY_get_group_name(pkey, curve, sizeof curve, NULL)) {
		if (strcmp(curve, SN_X9_62_prime256v1) == 0)
			return ALGORITHM_ES256;
		if (strcmp(curve, SN_secp384r1) == 0)
			return ALGORITHM_ES384;
		type = curve;
	}
	return fault_set(fault, "the key is %s; use P-256, P-384, RSA or Ed25519",
	                 type != NULL ? type : "of an unknown type");
}

/* Takes pkey over. */
static struct key *
key_of(EVP_PKEY *pkey, struct fault *fault)
{
	static atomic_size_t serials;
	int algorithm = algorithm_of(pkey, fault);

	if (algorithm < 0) {
		EVP_PKEY_free(pkey);
		return NULL;
	}
	struct key *key = xcalloc(1, sizeof *key);
	*key = (struct key){pkey, (enum algorithm)algorithm, serials++};
	return key;
}

/* libcrypto takes no indented or blank line, and keys are often pasted from YAML. */
static void
tidy_lines(struct buf *pem)
{
	struct span rest = without_bom(buf_view(pem));

	for (pem->len = 0; rest.len > 0;) {
		span_cut_among(&rest, " \t\r\n");
		struct span line = span_cut_before(&rest, "\r\n");

		span_cut_among(&rest, "\r\n");
		memmove(pem->at + pem->len, line.at, line.len);
		pem->len += line.len;
		pem->at[pem->len++] = '\n';
	}
}

static size_t
count_marks(struct span pem, const char *mark)
{
	size_t count = 0;

	for (const char *at; (at = memmem(pem.at, pem.len, mark, strlen(mark))) != NULL; count++)
		span_cut(&pem, (size_t)(at - pem.at) + 1);
	return count;
}

bool
key_is_private_pem(struct span text)
{
	return text.len > 0 && count_marks(text, PRIVATE_MARK) > 0;
}

/* Why a file's labels rule it out, or NULL. */
static const char *
objection(struct span pem, bool private)
{
	size_t privates = count_marks(pem, PRIVATE_MARK);
	size_t publics = count_marks(pem, "PUBLIC KEY-----");

	if (!private && privates > 0)
		return "this is a private key; 'openssl pkey -pubout' gives its public half";
	if (private && privates == 0 && publics > 0)
		return "this is a public key, and signing needs the private one";
	if (count_marks(pem, "BEGIN ENCRYPTED ") + count_marks(pem, ",ENCRYPTED") > 0)
		return "the key is encrypted; decrypt it with 'openssl pkey', into a pipe if need "
		       "be";
	if ((private ? privates : publics) > 2)
		return "the file holds more than one key; keep each in a file of its own";
	if (!private && publics == 0 && count_marks(pem, "CERTIFICATE-----") > 0)
		return "this is a certificate; 'openssl x509 -pubkey -noout' gives its key";
	return NULL;
}

static int
no_passphrase(char *to, int room, int writing, void *context) /* NOLINT: libcrypto's prototype */
{
	(void)to, (void)room, (void)writing, (void)context;
	return -1;
}

static struct key *
parse_pem(struct span pem, bool private, struct fault *fault)
{
	const char *cause = objection(pem, private);

	if (cause != NULL) {
		fault_set(fault, "%s", cause);
		return NULL;
	}
	start_libcrypto();
	BIO *bio = BIO_new_mem_buf(pem.at, (int)pem.len);
	EVP_PKEY *pkey = bio == NULL ? NULL
	                 : private   ? PEM_read_bio_PrivateKey(bio, NULL, no_passphrase, NULL)
	                             : PEM_read_bio_PUBKEY(bio, NULL, no_passphrase, NULL);

	BIO_free(bio);
	ERR_clear_error();
	if (pkey != NULL)
		return key_of(pkey, fault);
	fault_set(fault, "the file holds no whole %s key in PEM%s", private ? "private" : "public",
	          scan_utf8(pem) < pem.len ? ", and is not UTF-8 text" : "");
	return NULL;
}

static struct key *
load(const char *file, bool private, struct fault *fault)
{
	struct buf pem = {0};
	struct key *key = NULL;

	/* Room for any read, since growing would leave a copy of the secret behind. */
	buf_reserve(&pem, (size_t)4 * PEM_MAX_BYTES);
	*fault = (struct fault){.file = file};
	int status = input_slurp(&pem, file, PEM_MAX_BYTES, fault);
	size_t used = pem.len + 1;

	if (status == 0) {
		tidy_lines(&pem);
		key = parse_pem(buf_view(&pem), private, fault);
	}
	OPENSSL_cleanse(pem.at, status == 0 ? used : pem.room);
	buf_free(&pem);
	return key;
}

struct key *
key_load_private(const char *file, struct fault *fault)
{
	return load(file, true, fault);
}

struct key *
key_load_public(const char *file, struct fault *fault)
{
	return load(file, false, fault);
}

static EVP_PKEY *
generate(enum algorithm algorithm)
{
	start_libcrypto();
	if (algorithm == ALGORITHM_EDDSA)
		return EVP_PKEY_Q_keygen(NULL, NULL, "ED25519");
	if (algorithm == ALGORITHM_RS256)
		return EVP_PKEY_Q_keygen(NULL, NULL, "RSA", (size_t)RSA_BITS);
	return EVP_PKEY_Q_keygen(NULL, NULL, "EC",
	                         algorithm == ALGORITHM_ES256 ? "P-256" : "P-384");
}

struct key *
key_generate(enum algorithm algorithm, struct fault *fault)
{
	EVP_PKEY *pkey = generate(algorithm);

	if (pkey != NULL)
		return key_of(pkey, fault);
	fault_set(fault, "cannot make a key: %s", libcrypto_reason());
	return NULL;
}

static int
write_pem(const struct key *key, bool private, int fd)
{
	BIO *bio = BIO_new(BIO_s_secmem()); /* wiped when freed */
	int status = -1;
	char *pem;

	if (bio != NULL &&
	    (private ? PEM_write_bio_PrivateKey(bio, key->pkey, NULL, NULL, 0, NULL, NULL)
	             : PEM_write_bio_PUBKEY(bio, key->pkey)) == 1) {
		size_t len = (size_t)BIO_get_mem_data(bio, &pem);

		status = write_all(fd, (struct span){pem, len});
	} else {
		errno = ENOMEM;
	}
	int error = errno;
	BIO_free(bio);
	errno = error;
	return status;
}

int
key_write_private(const struct key *key, int fd)
{
	return write_pem(key, true, fd);
}

int
key_write_public(const struct key *key, int fd)
{
	return write_pem(key, false, fd);
}

void
key_free(struct key *key)
{
	if (key != NULL)
		EVP_PKEY_free(key->pkey);
	free(key);
}

enum algorithm
key_algorithm(const struct key *key)
{
	return key->algorithm;
}

bool
key_ed25519_public(const struct key *key, unsigned char raw[ED25519_KEY_BYTES])
{
	size_t len = ED25519_KEY_BYTES;

	return key->algorithm == ALGORITHM_EDDSA &&
	       EVP_PKEY_get_raw_public_key(key->pkey, raw, &len) == 1;
}
