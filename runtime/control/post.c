/* Holds what is sent to actors, and knows which of it causal order lets in next.
 *
 * Mail is let in as late as it can be, when its target is ready to take it. That loses no order,
 * and saves trying each one both before and after a hold. */
#include "runtime/actor/call.h"
#include "runtime/control/internal.h"
#include "runtime/observe.h"

static uint64_t channel_identity(const struct agent *sender, const struct agent *target,
                                 enum route route) {
  return mix(sender->identity + route, target->identity);
}

static struct channel *obtain_channel(struct driver *driver, uint64_t identity, enum route route) {
  struct channel *channel = table_get(&driver->channels, identity);
  if (channel)
    return channel;
  channel = driver_allocate(driver, sizeof *channel);
  *channel = (struct channel){.route = route, .identity = identity};
  need_memory(driver, vd__table_put(&driver->channels, identity, channel));
  return channel;
}

void vd__channel_set_pending(struct agent *target, struct channel *channel, bool is_pending) {
  if (is_pending == channel->is_pending)
    return;
  channel->is_pending = is_pending;
  if (!is_pending) {
    list_remove(&target->pending, &channel->in_pending);
    return;
  }
  struct link *previous = target->pending.last;
  while (previous && CONTAINER_OF(previous, struct channel, in_pending)->place > channel->place)
    previous = previous->previous;
  list_insert_after(&target->pending, previous, &channel->in_pending);
}

static void open_channel(struct agent *target, struct channel *channel) {
  struct link *last = target->channels.last;
  channel->place = last ? CONTAINER_OF(last, struct channel, in_target)->place + 1 : 0;
  list_append(&target->channels, &channel->in_target);
  vd__channel_set_pending(target, channel, true);
}

static struct parcel *hold(struct driver *driver, struct agent *sender, struct agent *target,
                           enum route route) {
  uint64_t identity = channel_identity(sender, target, route);
  if (route == ROUTE_WORK)
    identity = mix(identity + target->step_count, target->actor->agenda->job_count);
  const struct parcel *work = route == ROUTE_MAIL ? driver->work : NULL;
  if (work)
    identity = mix(work->channel->identity, route);
  struct channel *channel = obtain_channel(driver, identity, route);
  channel->is_aside = work != NULL;
  struct parcel *parcel = driver_allocate(driver, sizeof *parcel);
  sender->past.own.count++;
  *parcel = (struct parcel){
      .offer = {.kind = OFFER_PARCEL,
                .agent = target,
                .chain = identity,
                .option = {.choice = mix(identity, channel->count++), .cause = step_count(driver)}},
      .channel = channel,
      .sender = sender,
      .past = work ? work->past : sender->past,
  };
  if (!channel->first)
    open_channel(target, channel);
  *(channel->first ? &channel->last->next : &channel->first) = parcel;
  channel->last = parcel;
  list_append(&sender->undelivered, &parcel->in_sender);
  agent_review_soon(driver, target);
  return parcel;
}

/* A slot has one occupant, whose generation is the first. */
static struct agent *occupant_of(const struct driver *driver, const struct actor *actor) {
  return agent_of(driver, ref_make(actor->slot, 1));
}

/* Whether a hosted actor can take it depends on what its host is doing by then. */
static void note_hosting(struct driver *driver, const struct agent *target) {
  if (target->is_hosted)
    vd__step_brush(driver, ASPECT_HOSTS, (vd_ref){0}, ACCESS_READ);
}

static enum route route_of(const struct envelope *envelope) {
  const bool passes_holds = envelope->kind != ENVELOPE_LETTER && envelope->mode == SEND_CALL;
  return passes_holds ? ROUTE_RESUMPTION : ROUTE_MAIL;
}

void vd__driver_post(struct driver *driver, struct actor *target, struct envelope *envelope) {
  struct agent *agent = occupant_of(driver, target);
  if (envelope->kind != ENVELOPE_LETTER) /* whose emit has seen to it */
    vd__step_brush(driver, ASPECT_MAILBOX, agent->ref, ACCESS_READ);
  note_hosting(driver, agent);
  vd__alias_letter(envelope);
  hold(driver, driver->agent, agent, route_of(envelope))->envelope = envelope;
}

bool vd__driver_is_fresh(const vd_ctx *cx, const struct call *call) {
  const struct driver *driver = cx->runtime->driver;
  if (call->envelope.mode == SEND_WAIT)
    return true;
  const uint64_t identity =
      channel_identity(agent_of(driver, call->callee), driver->agent, route_of(&call->envelope));
  const struct channel *channel = table_get(&driver->channels, identity);
  const struct parcel *parcel = channel ? channel->first : NULL;
  while (parcel && parcel->envelope != &call->envelope)
    parcel = parcel->next;
  return parcel && parcel->offer.option.cause > driver->epoch_step;
}

void vd__driver_offload(struct driver *driver, struct actor *actor, struct job *job) {
  struct agent *agent = occupant_of(driver, actor);
  hold(driver, agent, agent, ROUTE_WORK)->job = job;
}

void vd__driver_schedule(struct driver *driver, struct actor *actor) {
  struct agent *agent = occupant_of(driver, actor);
  if (!agent->is_born) /* By now the monitor knows it. */
    agent->minds_arrivals =
        agent->is_limited ||
        vd__observer_watches_arrivals(first_host_of(driver->runtime)->observer_lane, agent->ref);
  agent->is_runnable = true;
  note_hosting(driver, agent);
  agent_review_soon(driver, agent);
}

/* A stop frees an actor's names at once, but the actor may first take mail that came before. */
void vd__driver_raise(struct driver *driver, vd_ref target, unsigned bits) {
  struct agent *agent = agent_of(driver, target);
  if (!agent)
    return;
  if (bits & (SIGNAL_STOP | SIGNAL_FAIL))
    driver->step->deeds += mix(agent->identity, bits);
  if (bits & STATUS_STOPPING)
    vd__touch_names(driver, agent);
  /* Any dependant may turn out to be the last, so which it was must make no difference. */
  const bool is_anonymous = bits == SIGNAL_UNBURDENED;
  if (!is_anonymous)
    vd__step_brush(driver, ASPECT_MAILBOX, target, ACCESS_READ);
  if (!(is_anonymous ? agent_is_alive(agent) : agent_is_open(agent)))
    return;
  const bool is_own = agent == driver->agent && driver->board->outcome.is_in_turn;
  actor_set_status(agent->actor, is_own ? bits : bits & ~(unsigned)ALL_SIGNALS);
  if (is_own)
    return;
  note_hosting(driver, agent);
  hold(driver, is_anonymous ? agent : driver->agent, agent, ROUTE_SIGNAL)->signals =
      bits & ALL_SIGNALS;
}

bool vd__agent_accepts(const struct agent *agent, enum route route) {
  if (route >= ROUTE_SIGNAL)
    return route == ROUTE_WORK || agent->is_born;
  const unsigned holds = route == ROUTE_MAIL ? HOLDS_THAT_DEFER : HOLD_FAILURE;
  return (agent->minds_arrivals && route == ROUTE_MAIL) ||
         (!agent->is_runnable && (!agent_is_open(agent) || !(agent->actor->holds & holds)));
}

static bool goes_before(enum route earlier, enum route later) {
  return later != ROUTE_WORK && (earlier == later || earlier == ROUTE_SIGNAL);
}

bool vd__parcel_is_next(const struct driver *driver, const struct parcel *parcel) {
  const enum route routes[] = {parcel->channel->route, ROUTE_SIGNAL};
  for (size_t i = 0; routes[0] != ROUTE_WORK && i < past_size(&parcel->past); i++) {
    const struct mark mark = past_mark(&parcel->past, i);
    for (size_t j = 0; j < COUNT_OF(routes) && mark.sender->undelivered.first; j++) {
      const struct channel *channel = table_get(
          &driver->channels, channel_identity(mark.sender, parcel->offer.agent, routes[j]));
      if (channel && channel->first && channel->first != parcel &&
          channel->first->past.own.count <= mark.count)
        return false;
    }
  }
  return true;
}

step_number vd__parcel_rival(const struct parcel *parcel) {
  const enum route route = parcel->channel->route;
  const struct rival rival = parcel->offer.agent->rivals[route];
  const bool had_to_be_first = rival.parcel && !rival.parcel->channel->is_aside &&
                               goes_before(rival.parcel->channel->route, route) &&
                               vd__past_covers(&parcel->past, rival.parcel->past.own);
  return had_to_be_first ? 0 : rival.step;
}

static void release(struct parcel *parcel) {
  struct channel *channel = parcel->channel;
  channel->first = parcel->next;
  vd__channel_set_pending(parcel->offer.agent, channel, channel->first != NULL);
  if (!channel->first)
    list_remove(&parcel->offer.agent->channels, &channel->in_target);
  list_remove(&parcel->sender->undelivered, &parcel->in_sender);
}

void vd__parcel_deliver(vd_ctx *cx, struct parcel *parcel) {
  struct agent *agent = parcel->offer.agent;
  const enum route route = parcel->channel->route;
  release(parcel);
  if (route == ROUTE_SIGNAL) {
    agent->is_runnable |= actor_raise(agent->actor, agent->ref, parcel->signals);
  } else if (route != ROUTE_WORK) {
    if (parcel->envelope->kind == ENVELOPE_LETTER)
      vd__observe_arrival(cx, parcel->envelope);
    agent->is_runnable |= mailbox_push(&agent->actor->mailbox, parcel->envelope, parcel->envelope);
  }
}

/* Signals first, and then by identity, so that the order does not depend on the schedule. */
static struct parcel *next_to_hand_in(const struct driver *driver, const struct agent *agent) {
  struct parcel *next = NULL;
  LIST_FOR_EACH (struct channel, channel, &agent->channels, in_target) {
    if (channel->route == ROUTE_SIGNAL)
      return channel->first;
    if (channel->route != ROUTE_WORK && (!next || channel->identity < next->channel->identity) &&
        vd__parcel_is_next(driver, channel->first))
      next = channel->first;
  }
  return next;
}

static void forgo_if_waiting(struct driver *driver, const struct parcel *parcel) {
  struct option option = parcel->offer.option;
  option.rival = vd__parcel_rival(parcel);
  if (option.since == 0)
    vd__step_forgo(driver, option);
}

void vd__parcels_forgo_waiting(struct driver *driver) {
  LIST_FOR_EACH (struct agent, agent, &driver->living, among_living)
    LIST_FOR_EACH (struct channel, channel, &agent->channels, in_target)
      if (vd__parcel_is_next(driver, channel->first))
        forgo_if_waiting(driver, channel->first);
}

void vd__driver_hand_in_mail(vd_ctx *cx) {
  struct driver *driver = cx->runtime->driver;
  struct agent *agent = occupant_of(driver, cx->actor);
  for (struct parcel *parcel; (parcel = next_to_hand_in(driver, agent));) {
    forgo_if_waiting(driver, parcel);
    vd__offer_withdraw(driver, &parcel->offer);
    if (parcel->channel->route == ROUTE_SIGNAL)
      release(parcel);
    else
      vd__parcel_deliver(cx, parcel);
  }
}
