/* Plays the records of a log to a checker. */
#ifndef TESTS_CHECK_JOURNAL_H
#define TESTS_CHECK_JOURNAL_H

#include <criterion/criterion.h>

#include "monitor/check/checker.h"

/* Starts a log that `specs` check, with this cap on the memory of each, or 0. */
void open_journal(const char *specs, uint64_t spec_memory);

/* Records are separated by `;`, and each is a name and its ints and strings, separated by spaces.
 * They are numbered on from the last call's. */
void log_records(const char *format, ...) PRINTF_LIKE(1, 2);

/* From now on, each record is shown to vd__check_foresee first. */
void use_foresight(void);

/* Ends the log, and returns its verdict. */
vd_exit_status close_journal(bool is_complete);

/* What these return lasts until the next call of any of them. */

/* The findings since the last call, as "event kind[ since N][ key]", separated by "; ". */
const char *outline(void);

/* The same as they are printed. */
const char *full_reports(void);

/* The numbers in the histories of the same. */
const char *histories(void);

/* After the end. */
const char *summary(void);

void clear_journal(void);

#endif
