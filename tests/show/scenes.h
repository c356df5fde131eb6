/* Runs of the shop that are recorded to be shown. */
#ifndef TESTS_SHOW_SCENES_H
#define TESTS_SHOW_SCENES_H

#include "tests/cli/shell.h"

/* enter_shell, with these as well: timed.vdt and service.vdt, which are the other two stories;
 * town.vdt, whose events scenes.c numbers; and odd.vdt, with awkward names and values. */
void enter_scenes(void);

/* /left and /right each send /till a held message, and those arrive in the other order. scenes.c
 * numbers the events. */
void record_overtaking(const char *path);

/* The host sends `count` messages to each of /a and /b in turn, and each is taken at once. */
void record_rally(const char *path, uint64_t count);

/* /first pays a till and stops. Then so many actors come and go that its path is forgotten, and
 * then the till takes that message, as the last event. */
void record_crowd(const char *path);

/* /top heads a chain of `size` actors. The last has `size` children, and each is sent a `count`. */
void record_palm(const char *path, uint32_t size);

/* Expects `vedette show ARGUMENTS` to list the events with these numbers, as "1 2 5". */
void expect_numbers(const char *arguments, const char *numbers);

#endif
