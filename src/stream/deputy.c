/*
 * Each deputy has a socket. It is sent a batch and its questions, and sends back what it wrote to
 * standard error, a NUL, the batch and its answers. Pointers hold in both, since they are older
 * than the fork. Most inputs raise no question, so a deputy forks the next only once it is asked.
 */
#include <errno.h>
#include <pthread.h>
#include <stdlib.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/memory.h"
#include "stream/deputy.h"

enum { SAID_BYTES = 4096 };

struct deputy {
	int near, far; /* the ends of its socket: the threads', and its own */
	bool busy;     /* for ever, once it has ended */
};

struct deputies {
	pid_t first;
	size_t count;

	pthread_mutex_t lock; /* guards this group, and each deputy's busy */
	pthread_cond_t released;
	size_t vacancies;
	uint64_t first_lost; /* a ticket */

	struct deputy at[];
};

static bool
send_all(int socket, const void *bytes, size_t len)
{
	for (struct span rest = {bytes, len}; rest.len > 0;) {
		ssize_t sent = send(socket, rest.at, rest.len, MSG_NOSIGNAL);

		if (sent < 0 && errno != EINTR)
			return false;
		span_cut(&rest, sent > 0 ? (size_t)sent : 0);
	}
	return true;
}

/* Returns how many bytes came, which is 0 once the other end has gone. */
static size_t
receive(int socket, void *to, size_t room, int flags)
{
	ssize_t len;

	while ((len = recv(socket, to, room, flags)) < 0 && errno == EINTR)
		continue;
	return len > 0 ? (size_t)len : 0;
}

static bool
receive_all(int socket, void *to, size_t len)
{
	for (size_t got = 0, more; got < len; got += more)
		if ((more = receive(socket, (char *)to + got, len - got, 0)) == 0)
			return false;
	return true;
}

static bool
send_parcel(int socket, const struct batch *batch, const struct buf *contents)
{
	const struct answering *state = &batch->answering;

	return send_all(socket, state, sizeof *state) &&
	       send_all(socket, &contents->len, sizeof contents->len) &&
	       send_all(socket, contents->at, contents->len);
}

static bool
receive_parcel(int socket, struct batch *batch, struct buf *contents)
{
	size_t len;

	contents->len = 0;
	if (!receive_all(socket, &batch->answering, sizeof batch->answering) ||
	    !receive_all(socket, &len, sizeof len) ||
	    !receive_all(socket, buf_reserve(contents, len), len))
		return false;
	contents->len = len;
	return true;
}

static void
await(pid_t child)
{
	while (child > 0 && waitpid(child, NULL, 0) < 0 && errno == EINTR)
		continue;
}

/* The life of a deputy, and of those that it forks, which have the sockets from here on. */
static _Noreturn void
serve(const struct stream *stream, const struct deputy *own, const struct deputy *end)
{
	struct batch batch = {0};
	pid_t next = 0;

	for (;; own++) {
		if (dup2(own->far, STDERR_FILENO) < 0 ||
		    !receive_parcel(own->far, &batch, &batch.questions))
			_exit(EXIT_HOLDS);
		if (own + 1 == end || (next = fork()) != 0)
			break;
		close(own->far);
	}
	if (next < 0)
		die("cannot start a process: %s; -j 1 needs none", strerror(errno));
	for (const struct deputy *other = own + 1; other < end; other++)
		close(other->far);
	do
		batch_answer(&batch, stream);
	while (send_all(own->far, "", 1) && send_parcel(own->far, &batch, &batch.answers) &&
	       receive_parcel(own->far, &batch, &batch.questions));
	/* The next ends only after the threads, one of which may be waiting for this one. */
	shutdown(own->far, SHUT_RDWR);
	await(next);
	_exit(EXIT_HOLDS);
}

struct deputies *
deputies_start(const struct stream *stream, size_t threads, size_t at_once)
{
	struct deputies *deputies = xcalloc(1, sizeof *deputies + threads * sizeof *deputies->at);
	struct deputy *at = deputies->at;

	for (int ends[2];
	     deputies->count < threads && socketpair(AF_UNIX, SOCK_STREAM, 0, ends) == 0;)
		at[deputies->count++] = (struct deputy){ends[0], ends[1], false};
	deputies->first = deputies->count == threads ? fork() : -1;
	for (size_t i = 0; i < deputies->count; i++)
		close(deputies->first == 0 ? at[i].near : at[i].far);
	if (deputies->first == 0) {
		close(STDOUT_FILENO);
		serve(stream, at, at + threads);
	}
	deputies->vacancies = at_once;
	deputies->first_lost = UINT64_MAX;
	pthread_mutex_init(&deputies->lock, NULL);
	pthread_cond_init(&deputies->released, NULL);
	if (deputies->first > 0)
		return deputies;
	deputies_end(deputies);
	return NULL;
}

/* Add what comes before the next NUL, and take that too. Returns whether there was one. */
static bool
receive_said(int socket, struct buf *said)
{
	for (;;) {
		char *at = buf_reserve(said, SAID_BYTES);
		size_t len = receive(socket, at, SAID_BYTES, MSG_PEEK), text = strnlen(at, len);

		if (len == 0 || !receive_all(socket, at, text + (text < len)))
			return false;
		said->len += text;
		if (text < len)
			return true;
	}
}

/*
 * The first that is free: the one before it has then been asked, so this one exists. There is one,
 * since a thread that has lost its deputy has only later tickets, and needs no other.
 */
static struct deputy *
engage(struct deputies *deputies, uint64_t ticket)
{
	struct deputy *deputy = NULL;

	pthread_mutex_lock(&deputies->lock);
	while (deputies->vacancies == 0)
		pthread_cond_wait(&deputies->released, &deputies->lock);
	if (ticket < deputies->first_lost) {
		for (deputy = deputies->at; deputy->busy;)
			deputy++;
		deputy->busy = true;
		deputies->vacancies--;
	}
	pthread_mutex_unlock(&deputies->lock);
	return deputy;
}

void
deputies_answer(struct deputies *deputies, struct batch *batch, uint64_t ticket)
{
	struct deputy *deputy = engage(deputies, ticket);

	batch->lost = deputy == NULL || !send_parcel(deputy->near, batch, &batch->questions) ||
	              !receive_said(deputy->near, &batch->said) ||
	              !receive_parcel(deputy->near, batch, &batch->answers);
	if (deputy == NULL)
		return;
	/* It may still hold the sockets of those that it has not forked, and must let go. */
	if (batch->lost)
		shutdown(deputy->near, SHUT_RDWR);
	pthread_mutex_lock(&deputies->lock);
	deputy->busy = batch->lost;
	deputies->vacancies++;
	if (batch->lost && ticket < deputies->first_lost)
		deputies->first_lost = ticket;
	pthread_cond_broadcast(&deputies->released);
	pthread_mutex_unlock(&deputies->lock);
}

void
deputies_end(struct deputies *deputies)
{
	if (deputies == NULL)
		return;
	for (size_t i = 0; i < deputies->count; i++)
		close(deputies->at[i].near);
	await(deputies->first);
	pthread_mutex_destroy(&deputies->lock);
	pthread_cond_destroy(&deputies->released);
	free(deputies);
}
