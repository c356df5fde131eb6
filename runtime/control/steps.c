/* Taking one step. */
#include "runtime/actor/call.h"
#include "runtime/actor/cycle.h"
#include "runtime/actor/job.h"
#include "runtime/actor/supervision.h"
#include "runtime/control/internal.h"
#include "runtime/observe.h"

/* A replay needs to tell hosted turns from the others, which it does by their lane. */
static vd_ctx *context_for(struct driver *driver, struct agent *agent) {
  vd_ctx *cx = agent->is_hosted ? guest_of(driver->runtime) : &driver->runtime->contexts[0];
  cx->actor = agent->actor;
  return cx;
}

/* Does the first thing that the actor has to do. */
static void run_task(struct driver *driver, vd_ctx *cx, struct agent *agent) {
  struct outcome *outcome = &driver->board->outcome;
  const bool was_alive = agent_is_alive(agent);
  if (actor_status(agent->actor) & SIGNAL_ALARM) { /* which fires no timer during vd_finish */
    vd__step_brush(driver, ASPECT_FINISHING, (vd_ref){0}, ACCESS_READ);
    driver->step->past += runtime_is_finishing(driver->runtime);
  }
  vd__name_turn(driver, NULL);
  cx->worker.fuel = 1;
  cx->promise = agent->promise;
  cx->random_state = agent->random_state;
  driver->runtime->inbox.is_running = cx == guest_of(driver->runtime);
  outcome->is_in_turn = agent->is_born = true;
  agent->is_runnable = false;
  agent->is_runnable |= vd__lap_run(&cx->worker, &agent->actor->task) != NULL;
  outcome->is_in_turn = driver->runtime->inbox.is_running = false;
  vd__aliases_follow();
  agent->promise = cx->promise;
  agent->random_state = cx->random_state;
  if (was_alive && !agent_is_alive(agent))
    (void)slot_take(&driver->runtime->directory, &cx->slots); /* its own, so that none reuses it */
}

static bool has_only_mail(const struct driver *driver, const struct agent *agent) {
  return agent->is_runnable && !driver->has_low_limits &&
         !(actor_status(agent->actor) & ALL_SIGNALS);
}

/* Nobody can tell when mail is put aside, so that joins the step before or after it. */
static void run_turn(struct driver *driver, vd_ctx *cx, struct agent *agent) {
  const uint64_t *event_count = &driver->board->outcome.event_count;
  const uint64_t events_before = *event_count;
  bool is_for_mail;
  do {
    is_for_mail = has_only_mail(driver, agent);
    run_task(driver, cx, agent);
  } while (has_only_mail(driver, agent) &&
           (actor_defers(agent->actor) || (is_for_mail && *event_count == events_before)));
}

void vd__agent_defer_mail(struct driver *driver, struct agent *agent) {
  vd_ctx *cx = context_for(driver, agent);
  vd__driver_hand_in_mail(cx);
  while (agent->is_runnable)
    run_task(driver, cx, agent);
}

void vd__driver_note_ending(vd_ctx *cx) {
  struct driver *driver = cx->runtime->driver;
  const struct agent *agent = driver->agent;
  vd__driver_touch(driver, ASPECT_FAMILY, agent->ref, ACCESS_WRITE);
  vd__driver_touch(driver, ASPECT_FATE, agent->ref, ACCESS_WRITE);
  if (cx->actor->holds & HOLD_CALL)
    vd__step_brush(driver, ASPECT_HELD_CALLS, (vd_ref){0}, ACCESS_SHARE);
  if (agent_is_open(agent))
    return;
  vd__driver_touch(driver, ASPECT_MAILBOX, agent->ref, ACCESS_WRITE);
  vd__touch_names(driver, agent);
}

/* Which call of a cycle fails depends on the order in which they were made. */
static void note_waits(struct driver *driver, const struct agent *agent) {
  vd__step_brush(driver, ASPECT_WAITS, agent->ref, ACCESS_WRITE);
  LIST_FOR_EACH (struct call, call, &agent->actor->agenda->held_calls, link)
    vd__step_brush(driver, ASPECT_WAITS, call->callee, ACCESS_READ);
}

/* The requests that would make the runtime look are not let in while their callees are held. */
static void look_for_cycle(struct driver *driver, vd_ctx *cx) {
  vd__step_brush(driver, ASPECT_HELD_CALLS, (vd_ref){0}, ACCESS_READ);
  if (plan_of(driver)->rules.allowed & 1U << FINDING_CYCLE)
    note_waits(driver, driver->agent);
  if (!waits_are_published(cx->actor))
    vd__waits_publish(cx);
  vd__cycles_break(cx);
}

static void ring_alarm(struct agent *agent) {
  agent->alarm_count++;
  vd__agenda_clear_alarm(agent->actor->agenda);
  agent->is_runnable |= actor_raise(agent->actor, agent->ref, SIGNAL_ALARM);
}

/* False if that is the whole step. */
static bool take_parcel(struct driver *driver, vd_ctx *cx, struct parcel *parcel) {
  const struct agent *agent = parcel->offer.agent;
  const enum route route = parcel->channel->route;
  vd__step_learn(driver, &parcel->past);
  if (route == ROUTE_SIGNAL && parcel->signals == SIGNAL_UNBURDENED) {
    vd__driver_touch(driver, ASPECT_FAMILY, agent->ref, ACCESS_FOLLOW);
    vd__driver_touch(driver, ASPECT_FATE, agent->ref, ACCESS_WRITE);
  }
  vd__parcel_deliver(cx, parcel);
  if (route != ROUTE_WORK)
    return route != ROUTE_MAIL || !agent->minds_arrivals ||
           (has_only_mail(driver, agent) && actor_defers(agent->actor));
  vd__job_work(parcel->job);
  driver->work = parcel;
  vd__job_end(cx, parcel->job);
  driver->work = NULL;
  return false;
}

static void note_fault(struct driver *driver) {
  vd__step_brush(driver, ASPECT_FAULTS, (vd_ref){0}, ACCESS_WRITE);
  driver->faults_taken++;
  LIST_FOR_EACH (struct agent, agent, &driver->living, among_living)
    agent_review_soon(driver, agent);
}

/* Gives the actor what the offer stands for. False if it is not to run yet. */
static bool prompt(struct driver *driver, vd_ctx *cx, struct offer *offer) {
  struct agent *agent = offer->agent;
  const instant due = vd__agent_due(agent);
  if (offer->kind == OFFER_PARCEL)
    return take_parcel(driver, cx, CONTAINER_OF(offer, struct parcel, offer));
  if (offer->kind == OFFER_TASK) {
    agent->task_count++;
  } else if (offer->kind == OFFER_ALARM) {
    ring_alarm(agent);
    vd__step_learn(driver, &(struct past){.time = due});
  } else if (offer->kind == OFFER_EARLY_ALARM) {
    note_fault(driver);
    ring_alarm(agent);
    driver->runtime->virtual_time = due; /* only until the alarm has been answered */
  } else {
    note_fault(driver);
    vd__give_reason(cx, agent->ref, "vedette test injected a failure");
    agent->is_runnable |= actor_raise(agent->actor, agent->ref, SIGNAL_FAIL);
  }
  return true;
}

static void take_actor_step(struct driver *driver, struct offer *offer) {
  struct agent *agent = offer->agent;
  vd_ctx *cx = context_for(driver, agent);
  vd__driver_touch(driver, ASPECT_CALLS, agent->ref, ACCESS_READ);
  if (agent->is_limited)
    vd__driver_touch(driver, ASPECT_LOAD, agent->ref, ACCESS_WRITE);
  if (agent->is_hosted || agent == driver->root)
    vd__driver_touch(driver, ASPECT_HOST_MEMORY, (vd_ref){0}, ACCESS_WRITE);
  if (agent->actor->implementation->builtin)
    vd__driver_touch(driver, ASPECT_OUTSIDE, (vd_ref){0}, ACCESS_WRITE);
  if (prompt(driver, cx, offer) && agent->is_runnable)
    run_turn(driver, cx, agent);
  if (has_waits(agent->actor))
    look_for_cycle(driver, cx);
  if (agent->is_hosted && first_host(driver)->state == HOST_POLLING)
    first_host(driver)->woken_by = step_count(driver);
}

/* Steps take turns on several lanes, and a trace must have them in their own order. */
static void prepare_recorder(struct driver *driver) {
  struct runtime *runtime = driver->runtime;
  for (size_t i = 0; i <= runner_count(runtime); i++)
    vd__observe_barrier(&runtime->contexts[i]);
  const step_number fatal = plan_of(driver)->fatal_step;
  if (step_count(driver) == fatal || step_count(driver) == fatal + 1)
    vd__recorder_keep_up(first_host_of(runtime)->recorder_lane->recorder,
                         step_count(driver) == fatal);
}

struct host *vd__step_take(struct driver *driver) {
  vd__step_end(driver);
  vd__clock_drift(driver);
  vd__offers_review(driver);
  if (step_count(driver) == plan_of(driver)->rules.most_steps)
    give_up(driver, DOUBT_LIMIT, "a run does not end within --max-steps");
  struct offer *offer = vd__choose(driver);
  vd__step_begin(driver, offer);
  if (plan_of(driver)->is_recorded)
    prepare_recorder(driver);
  driver->has_timed_out = offer->kind == OFFER_HOST_TIMEOUT;
  if (offer->kind == OFFER_LULL)
    return vd__lull_take(driver);
  if (offer->kind == OFFER_HOST)
    return CONTAINER_OF(offer, struct host, resumption);
  if (offer->kind == OFFER_HOST_TIMEOUT) {
    struct host *host = CONTAINER_OF(offer, struct host, timeout);
    vd__step_learn(driver, &(struct past){.time = host->deadline});
    return host;
  }
  take_actor_step(driver, offer);
  return NULL;
}
