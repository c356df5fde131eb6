/* Tests that go step by step. */
#include "rehearsal.h"

#include <stdio.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/text.h"

vd_ctx *host;
bool hears_failures;
bool checks_only_trace;

static char directory[] = "/tmp/vedette-rehearsal-XXXXXX";
static char trace[sizeof directory + sizeof "/run.vdt"];
static const char *spec;
static int violation_count;

static void hear(const vd_report *report, void *data) {
  violation_count += report->level == VD_REPORT_VIOLATION;
  if (report->level != VD_REPORT_NOTICE)
    record("%s: %s", report->spec ? report->spec : report->message, report->kind);
  else if (strcmp(report->kind, "failure") == 0 ? hears_failures
                                                : strcmp(report->kind, "unused") != 0)
    record("%s", report->message);
}

void begin_with(vd_config config) {
  if (!config.spec && getenv("OBSERVED"))
    config.spec = SPECS "lifetimes.vd";
  spec = config.spec;
  if (spec) {
    cr_assert_not_null(mkdtemp(directory));
    (void)snprintf(trace, sizeof trace, "%s/run.vdt", directory);
    config.trace = trace;
  }
  config.spec = checks_only_trace ? NULL : spec;
  config.manual = config.threads == 0;
  config.ignore_environment = true;
  config.report = config.report ? config.report : hear;
  cr_assert_eq(vd_start(&config, &host), 0, "%s", journal());
}

void begin(void) {
  begin_with((vd_config){0});
}

static void check_trace(int violations) {
  struct text command = {0};
  vd__text_printf(&command, "'%s' check '%s' '%s' 2>&1", VEDETTE_COMMAND, spec, trace);
  /* NOLINTNEXTLINE(cert-env33-c): the command line is our own. */
  FILE *output = popen(command.bytes, "re");
  vd__text_free(&command);
  cr_assert_not_null(output);
  static char printed[1 << 16];
  printed[fread(printed, 1, sizeof printed - 1, output)] = '\0';
  const int outcome = pclose(output);
  OK(unlink(trace));
  OK(rmdir(directory));
  int found = 0;
  for (const char *at = printed; (at = strstr(at, ": violation of ")); at++)
    found++;
  cr_assert(WIFEXITED(outcome) && WEXITSTATUS(outcome) == (violations > 0) && found == violations,
            "%s", printed);
}

void end_with(int violations) {
  const int verdict = vd_finish(host);
  if (spec)
    check_trace(violations);
  cr_assert(verdict == (violations > 0) && violation_count == violations, "%s", journal());
}

void end(void) {
  end_with(0);
}

const char *news(void) {
  static size_t seen;
  const char *entries = journal() + seen;
  seen += strlen(entries);
  return entries + strspn(entries, ", ");
}

void settle(void) {
  OK(vd_run_until_idle(host));
  (void)news();
}

const char *own_path(vd_ctx *cx) {
  static _Thread_local char path[64];
  cr_assert_gt(vd_path(cx, vd_self(cx), path, sizeof path), 0);
  return path;
}

static void take_leave(vd_ctx *cx, Puppet *self, int64_t value) {
  record("fini %s", own_path(cx));
}

static void record_notice(vd_ctx *cx, Puppet *self, const vd_notice *notice) {
  static const char *const causes[] = {
      [VD_CAUSE_STOPPED] = "stopped", [VD_CAUSE_FAILED] = "failed", [VD_CAUSE_UNKNOWN] = "unknown"};
  self->count = (int64_t)notice->actor.id;
  record("%s hears %s%s%s", own_path(cx), causes[notice->cause], *notice->reason ? ": " : "",
         notice->reason);
}

void listen_for_notices(vd_ctx *cx, Puppet *self, int64_t value) {
  self->at_notice = record_notice;
}

void introduce(vd_ctx *cx, Puppet *self, int64_t value) {
  self->at_fini = take_leave;
  listen_for_notices(cx, self, 0);
  record("init %s", own_path(cx));
}

void break_down(vd_ctx *cx, Puppet *self, int64_t value) {
  OK(vd_fail(cx, "oops"));
}

Puppet_ref spawn_under(vd_policy policy, const char *name) {
  OK(vd_supervise(host, &policy));
  const Puppet_ref puppet = spawn(host, name, introduce);
  OK(vd_supervise(host, NULL));
  return puppet;
}

int64_t value_of(Puppet_ref puppet) {
  return (int64_t)puppet.any.id;
}

Puppet_ref puppet_of(int64_t value) {
  return (Puppet_ref){{(uint64_t)value}};
}

void watch(vd_ctx *cx, Puppet *self, int64_t value) {
  OK(vd_watch(cx, puppet_of(value).any));
}

vd_counters counters(void) {
  vd_counters counted;
  OK(vd_count(host, &counted));
  return counted;
}

vd_buffer buffer_of(const char *text) {
  return (vd_buffer){strdup(text), strlen(text) + 1};
}
