#!/usr/bin/env bats
# A call that fails under a ledger or a key is named as the cause, and loses nothing.
# shellcheck disable=SC2154 # run --separate-stderr sets stderr
load sign

case ${AGENT_GATE_SANITIZER-} in asan | tsan) export OBSTACLE="a sanitizer must be loaded first, and untraced" ;; esac

# each_fails CALL CAUSE ARGUMENT...: append is refused, whichever such call on l or old fails.
each_fails() {
	local nth
	need_strace
	cp l before
	for ((nth = 1; ; nth++)); do
		cp before l
		run strace -y -o trace -P "$(pwd -P)/l" -P "$(pwd -P)/old" -e trace="$1" \
			-e inject="$1:error=EIO:when=$nth" gate-chain append -j 1 "${@:3}" l <in
		grep INJECTED trace >injected || break
		# A file that cannot be asked whether it is gzip is read as text.
		! grep -q ', 2, 0) *= ' injected || continue
		cat injected - <<<"$output"
		[ "$status" -eq 2 ]
		[ "${lines[0]}" = "gate-chain: $(sed 's|.*/\([a-z]*\)>.*|\1|' injected): $2Input/output error" ]
		cmp l before
	done
	[ "$status" -eq 0 ] && [ "$nth" -gt 1 ]
}

# replacing FUNCTION COMMAND...: with a library's function replaced by this one, in C.
replacing() {
	cc -shared -fPIC -x c -o stub.so - <<<"$1" && LD_PRELOAD=$PWD/stub.so "${@:2}"
}

need_replacing() {
	need cc ldd
	ldd "$(command -v gate-sign)" | grep -q libcrypto || skip "libcrypto is linked statically"
}

# stops FUNCTION CAUSE COMMAND...: where the function returns 0 or NULL, it only says this.
stops() {
	need_replacing
	run -2 --separate-stderr replacing "long $1(void) { return 0; }" "${@:3}"
	echo "$1: $stderr"
	[[ -z $output && ${stderr_lines[0]} == "$3: "*"$2" ]]
}

NO_REASON='libcrypto gives no reason'

@test "a failed read of a ledger's end is never taken for a torn line or an empty ledger" {
	: >in
	{ ledger a 2 && printf '{"torn'; } >l
	each_fails pread64 ''
}

@test "a failed read never joins a ledger to the one before it" {
	: >in
	ledger a 2 >old
	: >l
	each_fails pread64 '' --after old
	echo {} | gate-chain append --after old l
	each_fails pread64 '' --after old
}

@test "a failed read is never taken for a ledger that was cut" {
	echo {} >in
	ledger a 2 >l
	each_fails pread64 ''
}

# Give two records. Between them, old becomes a copy of l, and l grows further and is removed.
outrun() {
	echo {}
	for _ in {1..1000}; do
		[ "$(wc -l <l)" -lt 2 ] || break
		sleep 0.01
	done
	cp l old
	echo {} | gate-chain append l
	rm l
	echo {}
}

@test "a writer that cannot read the end of a ledger that has gone does not fork its chain" {
	need_replacing
	ledger a 1 >l
	run -2 replacing '#define _GNU_SOURCE
		#include <errno.h>
		#include <sys/stat.h>
		#include <sys/uio.h>
		ssize_t pread(int fd, void *to, size_t len, off_t at) {
			struct stat file;
			if (fstat(fd, &file) == 0 && file.st_nlink > 0)
				return preadv(fd, &(struct iovec){to, len}, 1, at);
			errno = EIO;
			return -1;
		}' gate-chain append --after old l < <(outrun)
	[ "${lines[0]}" = 'gate-chain: l: Input/output error' ]
	[ ! -s l ]
}

@test "nothing is appended without each lock" {
	need_strace
	ledger a 2 >old
	for case in 1:l 2:l 3:old 5:l 6:old; do
		run -2 strace -o trace -e inject="flock:error=ENOLCK:when=${case%:*}" \
			gate-chain append -j 1 --after old l <<<{}
		[ "${lines[0]}" = "gate-chain: ${case#*:}: cannot lock it: No locks available" ]
		[ ! -s l ]
	done
}

@test "a write by a program that takes no lock is reported, and not undone" {
	need_replacing
	run -2 replacing '#include <unistd.h>
		int fdatasync(int fd) { return write(fd, "theirs\n", 7) < 0; }' gate-chain append l <<<{}
	[ "${lines[0]}" = 'gate-chain: l: a program that does not take the lock has changed it' ]
	[ "${lines[2]}" = 'gate-chain: l: it may also hold some of the next 1; look before you retry them' ]
	[ "$(tail -n 1 l)" = theirs ]
}

@test "a torn line stays where no file can be made for it" {
	name=$(printf %0250d 0)
	{ ledger a 2 && printf '{"torn'; } | tee before >"$name"
	run -2 gate-chain append "$name" <<<{}
	[ "${lines[0]}" = "gate-chain: $name: cannot set aside its torn last line: File name too long" ]
	cmp "$name" before
}

@test "nothing is written where libcrypto cannot sign" {
	trust ed EdDSA
	approval >in
	ledger a 1 >sealed
	stops EVP_PKEY_sign "cannot sign: $NO_REASON" gate-sign sign --key a.key --key-id a in
	stops EVP_PKEY_sign "cannot sign: $NO_REASON" gate-chain seal --key a.key --key-id a in
	stops EVP_DigestSign "cannot sign: $NO_REASON" gate-chain checkpoint --key ed.key --origin o sealed
	stops EVP_DigestSign "cannot sign: $NO_REASON" gate-chain append --key ed.key --key-id ed l <in
	[ ! -s l ]
	stops EVP_PKEY_Q_keygen "cannot make a key: $NO_REASON" gate-sign keygen new
	[ ! -e new.key ]
}

@test "a libcrypto that cannot verify blames no evidence" {
	trust ed EdDSA
	trust wide ES384
	for id in a ed wide; do approval | sign $id; done >in
	verify=(gate-sign verify --keys keys in)
	stops OPENSSL_init_crypto 'cannot start libcrypto' "${verify[@]}"
	stops EVP_PKEY_verify_init "cannot use an ES256 key: $NO_REASON" "${verify[@]}"
	stops EVP_MD_CTX_copy_ex "cannot use an EdDSA key: $NO_REASON" "${verify[@]}"
	stops SHA384 "cannot use SHA-384: $NO_REASON" "${verify[@]}"
	approval | sign a | with_signature "$(printf %085dA 1)" >in
	stops ECDSA_SIG_set0 "cannot read a signature: $NO_REASON" "${verify[@]}"
}

@test "nothing is linked, and no empty piece is named, without random bytes" {
	need_replacing
	stub='#include <errno.h>
		int getentropy(void) { errno = ENOSYS; return -1; }'
	run -2 replacing "$stub" gate-chain link --allow-empty /dev/null
	[ "$output" = 'gate-chain: no random bytes: Function not implemented' ]
	run -2 replacing "$stub" gate-chain verify --segment /dev/null
	[ "$output" = 'gate-chain: no random bytes to name an empty piece with' ]
}
