/* A progress bar on standard error, if that is a terminal. There is one, for the main thread. */
#ifndef TOOLS_PROGRESS_H
#define TOOLS_PROGRESS_H

#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>

/* Begins work on `total` bytes, or on an unknown number for 0. False if no bar will be drawn. */
bool progress_begin(uint64_t total);

/* The same for work on `total` of something else, or on an unknown number for UINT64_MAX. */
bool progress_begin_counting(const char *things, uint64_t total);
void progress_count(uint64_t count);

/* Says how far it has come. Short work gets no bar, and long work a few a second. */
void progress_advance(uint64_t bytes, uint64_t events);

/* Call this before writing to `stream` while work goes on. If that is a terminal too, the bar is
 * erased, and stays away until the stream has been quiet for a while. */
void progress_make_way(FILE *stream);

/* Erases the bar, and draws no more. */
void progress_end(void);

#endif
