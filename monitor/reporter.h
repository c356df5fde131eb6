/* Where reports go: to a callback, which gets them all, or to a stream, which folds repeats. */
#ifndef MONITOR_REPORTER_H
#define MONITOR_REPORTER_H

#include <stdio.h>

#include "vedette/report.h"

enum { REPEATS_PRINTED = 3 };

struct reporter;

/* With no callback, reports are printed on `stream`. NULL if memory ran out. */
struct reporter *vd__reporter_open(vd_report_callback *callback, void *data, FILE *stream);

/* Says how many repeats were not printed, and frees the reporter. Takes NULL too. */
void vd__reporter_close(struct reporter *reporter);

/* Any thread, with no lock held. */
void vd__report(struct reporter *reporter, const vd_report *report);

/* The same for a report that is one line, with no place. */
void vd__report_line(struct reporter *reporter, vd_report_level level, const char *kind,
                     const char *message);

/* The same for a diagnostic that says why the run cannot start, whose first line is its message. */
void vd__report_error(struct reporter *reporter, const char *kind, const char *diagnostic);

#endif
