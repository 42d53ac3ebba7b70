/*
 * The threads. Each reads a chunk in its turn, which gives it a ticket, and fills a batch while the
 * others do the same. Whichever thread finishes the batch that is due delivers it, and any that
 * were waiting on it; so a thread that finishes early takes its spare batch and does not sleep.
 *
 * The first thread works alone on a small input, and answers its own questions. Before it starts
 * another, it starts the deputies that answer them from then on.
 */
#include <pthread.h>
#include <sched.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>
#include <unistd.h>

#include "base/memory.h"
#include "base/output.h"
#include "stream/deputy.h"

enum {
	MAX_THREADS = 256,
	SLOTS_EACH = 3,
	LEAST_STACK_BYTES = 2 << 20,
	SPINS = 1000,
	SPIN_MICROSECONDS = 300,
	PROGRESS_AFTER_MICROSECONDS = 1000 * 1000,
	PROGRESS_MICROSECONDS = 250 * 1000,
};

struct slot {
	struct batch batch;
	bool busy;
};

struct worker {
	struct run *run;
	pthread_t thread;
	struct workbench bench;
	struct slot slots[SLOTS_EACH];
};

struct run {
	const struct stream *stream;
	struct deputies *deputies; /* set before there is a second thread */

	pthread_mutex_t reading; /* guards this group */
	struct chunker chunker;
	size_t jobs;       /* 0 once the system has refused a thread */
	atomic_bool asked; /* a deputy */
	uint64_t tickets, bytes_read;
	struct worker *workers[MAX_THREADS]; /* those that were started */
	size_t worker_count;

	pthread_mutex_t ordering; /* guards this group, and the slots' busy */
	pthread_cond_t slot_freed;
	struct slot *filled[MAX_THREADS * SLOTS_EACH]; /* by ticket, as a ring */
	uint64_t due;
	bool delivering;

	/* For the thread that is delivering. */
	struct tallies tallies;
	uint64_t bytes_done;
	int64_t next_progress;
	struct fault *fault;
};

static size_t
count_cores(void)
{
#ifdef HAVE_SCHED_GETAFFINITY
	cpu_set_t allowed;

	if (sched_getaffinity(0, sizeof allowed, &allowed) == 0)
		return (size_t)CPU_COUNT(&allowed);
#endif
	long online = sysconf(_SC_NPROCESSORS_ONLN);

	return online > 0 ? (size_t)online : 1;
}

static int64_t
microseconds(void)
{
	struct timespec now;

	clock_gettime(CLOCK_MONOTONIC, &now);
	return (int64_t)now.tv_sec * 1000000 + now.tv_nsec / 1000;
}

static void
report_progress(struct run *run, const struct batch *batch)
{
	int64_t now = microseconds();
	char status[64];

	run->bytes_done += batch->input_bytes;
	if (now < run->next_progress || run->bytes_done < CHUNK_BYTES)
		return;
	run->next_progress = now + PROGRESS_MICROSECONDS;
	(void)snprintf(status, sizeof status, "%.1f MB read", (double)run->bytes_done / 1e6);
	output_progress(status);
}

/*
 * A thread that sleeps takes about as long to wake as a chunk takes to inflate, and nothing is read
 * meanwhile. So try for a while first.
 */
static void
lock(pthread_mutex_t *mutex)
{
	for (int64_t until = 0; until == 0 || microseconds() < until; sched_yield()) {
		for (int i = 0; i < SPINS; i++)
			if (pthread_mutex_trylock(mutex) == 0)
				return;
		if (until == 0)
			until = microseconds() + SPIN_MICROSECONDS;
	}
	pthread_mutex_lock(mutex);
}

/* One of the worker's own, so that its memory stays in one core's cache; NULL after a failure. */
static struct slot *
claim_slot(struct worker *worker)
{
	struct run *run = worker->run;
	struct slot *slot = NULL;

	lock(&run->ordering);
	while (!run->chunker.stopped) {
		for (size_t i = SLOTS_EACH; i-- > 0;)
			if (!worker->slots[i].busy)
				slot = &worker->slots[i];
		if (slot != NULL) {
			slot->busy = true;
			break;
		}
		pthread_cond_wait(&run->slot_freed, &run->ordering);
	}
	pthread_mutex_unlock(&run->ordering);
	return slot;
}

/* Deliver all that is due. The caller holds ordering. */
static void
deliver_due(struct run *run)
{
	struct slot *slot;

	while (!run->delivering && !run->chunker.stopped &&
	       (slot = run->filled[run->due % COUNT_OF(run->filled)]) != NULL) {
		run->delivering = true;
		pthread_mutex_unlock(&run->ordering);

		int status = batch_deliver(&slot->batch, run->stream, &run->tallies, run->fault);
		output_flush();
		report_progress(run, &slot->batch);

		lock(&run->ordering);
		run->chunker.stopped = status < 0;
		run->filled[run->due++ % COUNT_OF(run->filled)] = NULL;
		run->delivering = slot->busy = false;
		pthread_cond_broadcast(&run->slot_freed);
	}
}

static struct worker *
worker_new(struct run *run)
{
	struct worker *worker = xcalloc(1, sizeof *worker);

	worker->run = run;
	worker->bench.stream = run->stream;
	return worker;
}

static void
worker_free(struct worker *worker)
{
	workbench_free(&worker->bench);
	for (size_t i = 0; i < SLOTS_EACH; i++)
		batch_free(&worker->slots[i].batch);
	free(worker);
}

static void *work(void *argument);

static bool
asks_questions(const struct stream *stream)
{
	for (size_t i = 0; i < STREAM_MAX_STAGES; i++)
		if (stream->stages[i].answer != NULL)
			return true;
	return false;
}

/* A thread that waits for a deputy leaves its core idle for a while, so each core gets a second. */
static size_t
threads_when_asking(const struct run *run)
{
	return run->jobs < MAX_THREADS / 2 ? 2 * run->jobs : MAX_THREADS;
}

/* The deepest schema takes about 1 MiB of stack, and some systems give a thread far less. */
static bool
start_thread(struct worker *worker)
{
	pthread_attr_t attributes;
	size_t bytes = 0;

	if (pthread_attr_init(&attributes) != 0)
		return false;
	pthread_attr_getstacksize(&attributes, &bytes);
	bool started = (bytes >= LEAST_STACK_BYTES ||
	                pthread_attr_setstacksize(&attributes, LEAST_STACK_BYTES) == 0) &&
	               pthread_create(&worker->thread, &attributes, work, worker) == 0;

	pthread_attr_destroy(&attributes);
	return started;
}

static bool
add_worker(struct run *run)
{
	if (run->worker_count == 0 && asks_questions(run->stream) &&
	    (run->deputies = deputies_start(run->stream, threads_when_asking(run), run->jobs)) ==
	        NULL)
		return false;
	struct worker *worker = worker_new(run);

	if (!start_thread(worker)) {
		worker_free(worker);
		return false;
	}
	run->workers[run->worker_count++] = worker;
	return true;
}

/* One more thread for each chunk's worth of input. Without it the job is only slower. */
static void
add_worker_if_due(struct run *run)
{
	size_t threads = run->worker_count + 1;

	size_t wanted = run->asked ? threads_when_asking(run) : run->jobs;

	if (threads < wanted && !run->chunker.finished &&
	    run->bytes_read >= threads * (CHUNK_BYTES / 2) && !add_worker(run))
		run->jobs = 0;
}

static void
answer(struct run *run, struct batch *batch, uint64_t ticket)
{
	if (run->deputies == NULL) {
		batch_answer(batch, run->stream);
		return;
	}
	run->asked = true;
	deputies_answer(run->deputies, batch, ticket);
}

static void *
work(void *argument)
{
	struct worker *worker = argument;
	struct run *run = worker->run;

	for (struct slot *slot; (slot = claim_slot(worker)) != NULL;) {
		lock(&run->reading);
		if (!chunk_next(&run->chunker, &worker->bench.chunk)) {
			pthread_mutex_unlock(&run->reading);
			break;
		}
		uint64_t ticket = run->tickets++;
		run->bytes_read += worker->bench.chunk.text.len;
		add_worker_if_due(run);
		pthread_mutex_unlock(&run->reading);

		batch_fill(&slot->batch, &worker->bench);
		if (slot->batch.questions.len > 0)
			answer(run, &slot->batch, ticket);
		lock(&run->ordering);
		run->filled[ticket % COUNT_OF(run->filled)] = slot;
		deliver_due(run);
		pthread_mutex_unlock(&run->ordering);
	}
	return NULL;
}

size_t
stream_threads(const struct stream *stream)
{
	size_t jobs = stream->jobs > 0 ? (size_t)stream->jobs : count_cores();

	return jobs < MAX_THREADS ? jobs : MAX_THREADS;
}

int
stream_run(const struct stream *stream, struct fault *fault)
{
	struct run run = {
	    .stream = stream,
	    .jobs = stream_threads(stream),
	    .reading = PTHREAD_MUTEX_INITIALIZER,
	    .chunker.stream = stream,
	    .ordering = PTHREAD_MUTEX_INITIALIZER,
	    .slot_freed = PTHREAD_COND_INITIALIZER,
	    .next_progress = microseconds() + PROGRESS_AFTER_MICROSECONDS,
	    .fault = fault,
	};
	struct worker *first = worker_new(&run);

	work(first);
	for (size_t i = 0; i < run.worker_count; i++)
		pthread_join(run.workers[i]->thread, NULL);
	/* Only now, since a thread may end and leave its batches for another to deliver. */
	for (size_t i = 0; i < run.worker_count; i++)
		worker_free(run.workers[i]);
	worker_free(first);
	deputies_end(run.deputies);
	chunker_free(&run.chunker);
	show_progress("");
	return run.chunker.stopped ? -1 : 0;
}

void
stream_run_or_die(const struct stream *stream)
{
	struct fault fault;

	if (stream_run(stream, &fault) < 0)
		fault_die(&fault);
}
