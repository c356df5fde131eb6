/* Counts, sizes and durations as people give them in options and variables. */
#ifndef BASE_SIZE_H
#define BASE_SIZE_H

#include <stdbool.h>
#include <stdint.h>

/* False unless all of `text` is decimal digits that fit. */
bool vd__count_parse(const char *text, uint64_t *count);

/* The same for a size such as 500000, 64K, 100MB or 2GiB, where each unit is 1024 of the last. */
bool vd__size_parse(const char *text, uint64_t *bytes);

/* The same for 0, or a count of ns, us, ms, s, m or h, such as 500ms. */
bool vd__duration_parse(const char *text, int64_t *nanoseconds);

#endif
