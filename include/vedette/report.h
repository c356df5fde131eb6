/* What the runtime and its monitor have to say to the program. */
#ifndef VEDETTE_REPORT_H
#define VEDETTE_REPORT_H

/* The exit statuses of vd_finish and of the `vedette` command. */
typedef enum vd_exit_status {
  VD_EXIT_PASS = 0,
  VD_EXIT_VIOLATION = 1,
  VD_EXIT_BAD_INPUT = 2,
  VD_EXIT_INCONCLUSIVE = 3,
} vd_exit_status;

typedef enum vd_report_level {
  VD_REPORT_VIOLATION,    /* a spec or an actor law was broken */
  VD_REPORT_INCONCLUSIVE, /* something could not be checked */
  VD_REPORT_NOTICE,       /* a failure, a call cycle, stuck messages, a summary and the like */
  VD_REPORT_ERROR,        /* why vd_start failed */
} vd_report_level;

/* The strings are borrowed until the callback returns. */
typedef struct vd_report {
  vd_report_level level;
  const char *kind; /* one word, such as "require", "exposure", "cycle" or "stuck" */
  const char *spec; /* the spec's name, or NULL */
  const char *file; /* with `line`, the place in the spec; or NULL */
  unsigned line;
  const char *message; /* what happened, in one line */
  const char *text;    /* the whole report as it would be printed, ending in a newline */
} vd_report;

/* Runs on whichever thread found the matter, one call at a time. It must not call the runtime. */
typedef void vd_report_callback(const vd_report *report, void *data);

#endif
