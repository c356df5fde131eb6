/* What happens when nothing else can: a host's rest ends, input comes, or time passes. */
#include "runtime/actor/names.h"
#include "runtime/actor/stuck.h"
#include "runtime/control/internal.h"
#include "runtime/host/manual.h"
#include "runtime/observation.h"
#include "runtime/observe.h"

/* About the speed of a real run, so that a program which is never idle meets its timers too. */
enum { DRIFT_STEPS = 10000, DRIFT = VD_MILLISECONDS(1) };

/* Returns when the monitor's next deadline is due. */
static instant set_clock(struct driver *driver, instant time) {
  driver->runtime->virtual_time = driver->epoch = time;
  return vd__observation_tick(driver->runtime);
}

/* The first tick dates what was opened since the last, and so none of that too early. */
static void move_clock(struct driver *driver, instant time) {
  (void)set_clock(driver, MAX(driver->epoch, driver->latest));
  (void)set_clock(driver, MAX(time, driver->epoch));
  driver->epoch_step = step_count(driver);
  LIST_FOR_EACH (struct agent, agent, &driver->living, among_living)
    if (vd__agent_due(agent) != NEVER)
      agent_review_soon(driver, agent);
}

void vd__clock_drift(struct driver *driver) {
  const step_number busy = step_count(driver) - driver->last_lull;
  if (busy > 0 && busy % DRIFT_STEPS == 0 && !plan_of(driver)->rules.is_exhaustive)
    move_clock(driver, driver->epoch + DRIFT);
}

static instant next_due(struct driver *driver) {
  if (driver->latest > driver->epoch)
    return driver->latest;
  instant due = set_clock(driver, driver->epoch);
  LIST_FOR_EACH (struct agent, agent, &driver->living, among_living) {
    const instant own = vd__agent_due(agent);
    due = own > driver->epoch ? MIN(due, own) : due;
  }
  LIST_FOR_EACH (struct host, host, &driver->hosts, link)
    if (host_is_idle(host) && host->deadline > driver->epoch)
      due = MIN(due, host->deadline);
  return due;
}

/* Mail that is still held waits behind a hold, and was sent before anything that is yet to be. */
static void close_epoch(struct driver *driver) {
  driver->lull_count++;
  LIST_FOR_EACH (struct agent, agent, &driver->living, among_living) {
    if (plan_of(driver)->rules.most_faults > 0)
      agent_review_soon(driver, agent);
    LIST_FOR_EACH (struct channel, channel, &agent->channels, in_target)
      vd__step_learn(driver, &channel->last->past);
  }
  vd__driver_touch(driver, ASPECT_EVERYTHING, (vd_ref){0}, ACCESS_FOLLOW);
}

/* So that the runtime can say what is stuck. */
static void defer_all_mail(struct driver *driver) {
  LIST_FOR_EACH (struct agent, agent, &driver->living, among_living)
    if (agent->channels.first && !vd__agent_accepts(agent, ROUTE_MAIL))
      vd__agent_defer_mail(driver, agent);
}

static void describe_waits(const struct driver *driver, struct text *out) {
  const char *separator = "";
  LIST_FOR_EACH (struct host, host, &driver->hosts, link) {
    if (host->state != HOST_WAITING)
      continue;
    const struct waiter *waiter = host->cx->waiter;
    vd__text_printf(out, "%s, for %s", separator,
                    waiter->question ? "the reply of " : "the stop of ");
    vd__path_print(driver->runtime, out, waiter->subject);
    if (waiter->question)
      vd__text_printf(out, ".%s", waiter->question->name);
    separator = ", as does another";
  }
}

static _Noreturn void end_in_deadlock(struct driver *driver) {
  defer_all_mail(driver);
  LIST_FOR_EACH (struct agent, agent, &driver->living, among_living)
    vd__report_stuck(first_host_of(driver->runtime), agent->actor);
  struct text message = {0};
  struct text line = {0};
  vd__text_add(&message, "a host waits for ever");
  describe_waits(driver, &message);
  vd__text_add(&message, ": no message is on its way, and no timer is set");
  vd__text_printf(&line, "%s\n", vd__text_string(&message));
  vd__driver_find(driver, FINDING_DEADLOCK,
                  &(vd_report){.kind = "deadlock",
                               .message = vd__text_string(&message),
                               .text = vd__text_string(&line)});
  vd__driver_end(driver, vd__observation_verdict(driver->runtime));
  vd__driver_quit(driver);
}

/* True if any came within the time. */
static bool take_input(struct driver *driver, enum input_wait wait) {
  driver->board->outcome.has_outside |= runtime_poller(driver->runtime) != NULL;
  driver->board->outcome.awaits_input = wait == WAIT_WITHOUT_END;
  (void)vd__await_input(driver->runtime, wait);
  driver->board->outcome.awaits_input = false;
  LIST_FOR_EACH (struct agent, agent, &driver->stale, among_stale)
    if (agent->channels.first && agent->actor->implementation->builtin)
      return true;
  return false;
}

static bool is_rested(const struct driver *driver, const struct host *host, bool has_been_busy) {
  if (host->state == HOST_POLLING)
    return has_been_busy;
  return host->state == HOST_RESTING && host->deadline <= driver->epoch &&
         !(runtime_is_finishing(driver->runtime) &&
           scheduler_expects(&driver->runtime->scheduler, EXPECTED_PEER));
}

struct host *vd__lull_take(struct driver *driver) {
  struct runtime *runtime = driver->runtime;
  struct host *first = first_host(driver);
  const bool expects_peer = scheduler_expects(&runtime->scheduler, EXPECTED_PEER);
  driver->last_lull = step_count(driver);
  close_epoch(driver);
  if (runtime_poller(runtime) && take_input(driver, expects_peer ? WAIT_FOR_PEER : WAIT_NOT))
    return NULL;
  if (is_rested(driver, first, first->since + 1 < step_count(driver))) {
    if (runtime_is_finishing(runtime))
      defer_all_mail(driver);
    return first;
  }
  const instant due = next_due(driver);
  if (due != NEVER)
    move_clock(driver, due);
  else if (first->state == HOST_POLLING)
    return first;
  else if (runtime_poller(runtime))
    (void)take_input(driver, WAIT_WITHOUT_END);
  else
    end_in_deadlock(driver);
  return NULL;
}
