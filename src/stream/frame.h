/*
 * Finding where a growing text can be cut between values, without parsing it. On valid JSON every
 * cut is right; on anything else the reader fails before the cut, just as it would without it.
 */
#ifndef STREAM_FRAME_H
#define STREAM_FRAME_H

#include "base/buf.h"

/* Zero it at the start of each file, and set splits_arrays and resumes. */
struct frame {
	bool splits_arrays; /* also cut between the records of a top-level array */
	bool only_long;     /* but only where it is long */
	bool cut_in_array;  /* the last cut was such a one */
	bool resumes;       /* the reader skips malformed lines, so those must reach it whole */
	bool cut_before;    /* text no longer starts the file */

	size_t scanned; /* the state below holds at this offset */
	size_t depth;
	bool in_string, escaping, in_array, array_opened;
};

/*
 * Returns how many bytes can be cut off the front of text, or 0. The caller removes them, and may
 * add more at the end, before it calls again. With input stalled, every whole line is wanted;
 * otherwise any cut near the end will do. Outside an array, only a very long line is ever split.
 */
size_t frame_cut(struct frame *frame, struct buf *text, bool stalled);

#endif
