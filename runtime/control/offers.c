/* Keeps the lists of what can happen next. */
#include "runtime/actor/timers.h"
#include "runtime/control/internal.h"

void vd__offer_remove(struct driver *driver, struct offer *offer) {
  if (offer->option.since == 0)
    return;
  list_remove(offer_is_fault(offer) ? &driver->faults : &driver->offers, &offer->link);
  --*(offer_is_fault(offer) ? &driver->fault_count : &driver->offer_count);
  if (!offer_is_fault(offer))
    vd__chooser_remove(driver, offer);
  offer->option.since = 0;
}

void vd__offer_withdraw(struct driver *driver, struct offer *offer) {
  if (offer->option.since != 0)
    vd__step_forgo(driver, option_lost_in(offer->option.choice, step_count(driver)));
  vd__offer_remove(driver, offer);
}

static void set_listed(struct driver *driver, struct offer *offer, bool is_possible) {
  if (!is_possible) {
    vd__offer_withdraw(driver, offer);
  } else if (offer->option.since == 0) {
    list_append(offer_is_fault(offer) ? &driver->faults : &driver->offers, &offer->link);
    ++*(offer_is_fault(offer) ? &driver->fault_count : &driver->offer_count);
    if (!offer_is_fault(offer))
      vd__chooser_add(driver, offer);
    offer->option.since = step_count(driver) + 1;
  }
}

/* For an offer that stands for one thing after another, which `instance` tells apart. */
static void renew(struct driver *driver, struct offer *offer, bool is_possible, uint64_t instance) {
  if (!is_possible && offer->option.since == 0)
    return;
  const choice_id choice = mix(offer->chain + offer->kind, instance);
  if (choice != offer->option.choice)
    vd__offer_withdraw(driver, offer);
  if (offer->option.since == 0)
    offer->option = (struct option){.choice = choice, .cause = step_count(driver)};
  set_listed(driver, offer, is_possible);
}

instant vd__agent_due(const struct agent *agent) {
  const struct actor *actor = agent->actor;
  const bool listens = actor->stage == STAGE_RUNNING || actor->stage == STAGE_DORMANT;
  return listens && actor->agenda ? actor->agenda->alarm_due : NEVER;
}

static bool can_suffer_fault(const struct driver *driver, const struct agent *agent) {
  return driver->faults_taken < plan_of(driver)->rules.most_faults && agent != driver->root &&
         agent->actor->stage == STAGE_RUNNING && !agent->actor->implementation->builtin &&
         !(actor_status(agent->actor) & SIGNAL_STOP);
}

static bool is_among_failing(const struct rules *rules, const struct agent *agent) {
  return !*rules->failing_class ||
         strcmp(rules->failing_class, agent->actor->implementation->protocol->name) == 0;
}

/* A fault is a new choice after each step of its actor and each lull, so it is tried at each. */
static void review_faults(struct driver *driver, struct agent *agent, bool may_run) {
  const struct rules *rules = &plan_of(driver)->rules;
  const bool is_exposed = may_run && can_suffer_fault(driver, agent);
  const uint64_t instance = agent->step_count + (driver->lull_count << 32);
  const instant due = vd__agent_due(agent);
  const struct agenda *agenda = agent->actor->agenda;
  const bool can_time_out = is_exposed && rules->injects_timeouts && due != NEVER &&
                            due > horizon(driver) &&
                            (agenda->timeouts.earliest || vd__timers_are_set(agenda));
  renew(driver, &agent->early_alarm, can_time_out, instance);
  renew(driver, &agent->failure,
        is_exposed && rules->injects_failures && is_among_failing(rules, agent), instance);
}

static void review_channel(struct driver *driver, struct agent *agent, struct channel *channel) {
  struct parcel *parcel = channel->first;
  const bool is_possible = (agent->open_routes >> channel->route & 1) &&
                           (parcel->offer.option.since != 0 || vd__parcel_is_next(driver, parcel));
  set_listed(driver, &parcel->offer, is_possible);
  vd__channel_set_pending(agent, channel, !is_possible);
}

/* A parcel stays on offer until its route closes, so an actor with many senders seldom needs a look
 * at them all. */
static void review_parcels(struct driver *driver, struct agent *agent, bool may_run) {
  const unsigned were_open = agent->open_routes;
  agent->open_routes = 0;
  for (enum route route = 0; may_run && route < ROUTE_COUNT; route++)
    agent->open_routes |= (unsigned)vd__agent_accepts(agent, route) << route;
  if (were_open & ~agent->open_routes) {
    agent->pending = (struct list){0};
    LIST_FOR_EACH (struct channel, channel, &agent->channels, in_target) {
      channel->is_pending = false;
      review_channel(driver, agent, channel);
    }
    return;
  }
  LIST_FOR_EACH_REMOVING (struct channel, channel, &agent->pending, in_pending)
    review_channel(driver, agent, channel);
}

static void review_agent(struct driver *driver, struct agent *agent) {
  const bool may_run = !agent->is_hosted || host_is_idle(first_host(driver));
  const instant due = vd__agent_due(agent);
  renew(driver, &agent->task, may_run && agent->is_runnable, agent->task_count);
  review_parcels(driver, agent, may_run);
  renew(driver, &agent->alarm, may_run && due != NEVER && due <= horizon(driver),
        agent->alarm_count * UINT32_MAX + (uint64_t)due);
  if (plan_of(driver)->rules.most_faults > 0)
    review_faults(driver, agent, may_run);
}

/* A poll may find nothing, but one that did so again and again would never let time pass. */
static bool can_go_on(const struct driver *driver, const struct host *host) {
  if (host->state == HOST_POLLING)
    return host->woken_by != 0 || host->sent_by_poll != driver->root->past.own.count;
  return host->state == HOST_CALLING || (host->state == HOST_WAITING && host->woken_by != 0);
}

static void review_host(struct driver *driver, struct host *host) {
  if (host->joined)
    host->woken_by = host->joined->stopped_in;
  renew(driver, &host->resumption, can_go_on(driver, host), host->step_count);
  if (host->joined)
    host->resumption.option.cause = host->woken_by;
  renew(driver, &host->timeout,
        host->state == HOST_WAITING && !(host->joined && host->woken_by) &&
            host->deadline != NEVER && host->deadline <= horizon(driver),
        host->step_count);
}

void vd__offers_review(struct driver *driver) {
  LIST_FOR_EACH (struct agent, agent, &driver->hosted, among_hosted)
    agent_review_soon(driver, agent);
  for (struct link *link; (link = driver->stale.first);) {
    struct agent *agent = CONTAINER_OF(link, struct agent, among_stale);
    list_remove(&driver->stale, link);
    agent->is_stale = false;
    review_agent(driver, agent);
  }
  LIST_FOR_EACH (struct host, host, &driver->hosts, link)
    review_host(driver, host);
  renew(driver, &driver->lull, driver->offer_count == (driver->lull.option.since != 0),
        driver->lull_count);
}
