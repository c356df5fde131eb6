/* The start and the end of a driven run, and what its reports mean. */
#include <unistd.h>

#include "runtime/control/internal.h"
#include "runtime/control/nursery.h"
#include "runtime/control/threads.h"
#include "runtime/observation.h"

/* There is one for each process, as there is one board. */
static struct driver the_driver;

void vd__driver_doubt(struct driver *driver, enum doubt doubt, const char *reason) {
  struct board *board = driver->board;
  if (board->outcome.doubt != DOUBT_NONE)
    return;
  COPY_TEXT(board->wording.doubt, reason);
  board->outcome.doubt = doubt;
}

void vd__driver_quit(struct driver *driver) {
  const vd_ctx *host = driver->runtime ? first_host_of(driver->runtime) : NULL;
  if (host && host->is_recorded)
    vd__recorder_flush(host->recorder_lane->recorder);
  (void)fflush(stdout);
  /* The program is in mid-run, so its own handlers for exit are not to be trusted. */
  _exit(EXIT_SUCCESS);
}

void vd__driver_find(struct driver *driver, enum finding_kind kind, const vd_report *report) {
  struct outcome *outcome = &driver->board->outcome;
  struct wording *wording = &driver->board->wording;
  if (outcome->finding != FINDING_NONE || (plan_of(driver)->rules.allowed & 1U << kind))
    return;
  COPY_TEXT(wording->kind, report->kind);
  COPY_TEXT(wording->spec, report->spec);
  COPY_TEXT(wording->file, report->file);
  COPY_TEXT(wording->message, report->message);
  COPY_TEXT(wording->text, report->text);
  outcome->finding = kind;
  outcome->finding_step = outcome->step_count;
  outcome->finding_event = outcome->event_count;
  outcome->finding_line = report->line;
  if (!plan_of(driver)->is_recorded)
    vd__driver_quit(driver);
}

static void take_report(const vd_report *report, void *data) {
  struct driver *driver = data;
  if (driver->report)
    driver->report(report, driver->report_data);
  if (report->level == VD_REPORT_ERROR) {
    COPY_TEXT(driver->board->wording.text, report->text);
    driver->board->outcome.stage = RUN_REFUSED;
  } else if (report->level == VD_REPORT_VIOLATION) {
    driver->board->outcome.has_violation = true;
    vd__driver_find(driver, FINDING_VIOLATION, report);
  } else if (report->level == VD_REPORT_INCONCLUSIVE) {
    vd__driver_doubt(driver, DOUBT_UNCHECKED, report->message);
  } else if (strcmp(report->kind, "stuck") == 0) {
    vd__driver_find(driver, FINDING_STUCK, report);
  } else if (strcmp(report->kind, "cycle") == 0) {
    vd__step_brush(driver, ASPECT_EVERYTHING, (vd_ref){0}, ACCESS_WRITE);
    vd__driver_find(driver, FINDING_CYCLE, report);
  }
}

/* 0 stands for the default, which no run reaches. */
static bool is_low_limit(uint64_t limit) {
  enum { LOW_LIMIT = 1 << 24 };
  return limit != 0 && limit < LOW_LIMIT;
}

/* The path stays as it was given, for reports, unless the working folder has changed since. */
static const char *locate_spec(const struct given_spec *given, const char *path) {
  static char whole[2 * PATH_MAX];
  if (!path || strcmp(path, given->path) != 0 ||
      (getcwd(whole, sizeof whole) && strcmp(whole, given->folder) == 0))
    return path;
  (void)snprintf(whole, sizeof whole, "%s/%s", given->folder, given->path);
  return whole;
}

struct driver *vd__driver_claim(vd_config *config) {
  /* The default would be read from several files in every run. */
  enum { SPEC_MEMORY = 1 << 30 };
  struct driver *driver = &the_driver;
  struct board *board = vd__nursery_board();
  if (vd__mutation_abandon() && board->outcome.stage == RUN_UNDER_WAY)
    vd__driver_doubt(driver, DOUBT_BEYOND_CONTROL, "a second runtime shares the mutated classes");
  if (!board || config->ignore_environment)
    return NULL;
  if (driver->board) {
    vd__driver_doubt(driver, DOUBT_BEYOND_CONTROL,
                     "the program starts a second runtime, and only the first is driven");
    return NULL;
  }
  *driver = (struct driver){
      .board = board,
      .report = config->report,
      .report_data = config->report_data,
      .program_seed = config->seed ? config->seed : board->plan.program_seed,
      .has_low_limits = is_low_limit(config->mailbox_limit) || is_low_limit(config->disabled_limit),
  };
  board->outcome.has_spec = config->spec != NULL;
  config->spec = locate_spec(&board->given_spec, config->spec);
  config->report = take_report;
  config->report_data = driver;
  config->threads = 1;
  config->seed = driver->program_seed | 1;
  config->trace = board->plan.is_recorded ? board->trace_path : NULL;
  config->trace_max = config->trace_last = 0;
  config->on_violation = VD_ON_VIOLATION_LOG;
  config->spec_memory = config->spec_memory ? config->spec_memory : SPEC_MEMORY;
  config->watchdog = 0;
  return driver;
}

struct onlooker *vd__driver_install(struct driver *driver, struct runtime *runtime) {
  driver->runtime = runtime;
  driver->own_threads = vd__thread_count();
  vd__onlooker_init(&driver->onlooker);
  for (size_t i = 0; i <= runner_count(runtime); i++) {
    runtime->contexts[i].control = CONTROL_DRIVEN;
    runtime->contexts[i].is_worker = false;
  }
  runtime->searches_at_once = true;
  /* A pause only delays, and the driver tries every delay anyway. */
  atomic_init(&runtime->lifts_pauses, true);
  return &driver->onlooker;
}

static void check_failing_class(struct driver *driver) {
  const char *name = plan_of(driver)->rules.failing_class;
  const vd_protocol *protocol =
      *name ? vd__program_generated(&driver->runtime->observation->program, name) : NULL;
  if (!*name || (protocol && vd__class_of(protocol)))
    return;
  struct text reason = {0};
  vd__text_add(&reason, "--fail: the program has no class ");
  vd__text_quote(&reason, name, strlen(name));
  COPY_TEXT(driver->board->wording.text, vd__text_string(&reason));
  driver->board->outcome.stage = RUN_REFUSED;
  vd__driver_quit(driver);
}

void vd__driver_start(struct driver *driver) {
  check_failing_class(driver);
  driver->own_threads = vd__thread_count() - driver->own_threads;
  driver->root = vd__agent_create(driver, driver->runtime->root, 1);
  driver->root->is_born = true;
  driver->lull = (struct offer){.kind = OFFER_LULL, .agent = driver->root};
  vd__chooser_init(driver);
  vd__hosts_init(driver);
  vd__mutation_begin(first_host_of(driver->runtime), &plan_of(driver)->mutation,
                     &driver->board->outcome.notes, &driver->board->survey);
  driver->board->outcome.stage = RUN_UNDER_WAY;
}

void vd__driver_end(struct driver *driver, vd_exit_status verdict) {
  /* A program need not pass the verdict on. */
  if (verdict == VD_EXIT_INCONCLUSIVE ||
      (verdict == VD_EXIT_VIOLATION && !driver->board->outcome.has_violation))
    vd__driver_doubt(driver, DOUBT_UNCHECKED, "the monitor had no memory left for a report");
  set_unattended_step(&driver->board->outcome.sleep, 0);
  vd__step_end(driver);
  if (driver->board->outcome.stage == RUN_UNDER_WAY)
    driver->board->outcome.stage = RUN_FINISHED;
}
