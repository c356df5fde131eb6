/* The log of a run's steps: what each one used, and hashes of what it knew and did.
 *
 * If two steps have the same causal past and do different things, some code depends on more than
 * the runtime gives it. */
#include <xxhash.h>

#include "runtime/control/internal.h"

static uint64_t summary_of(const struct step *step) {
  return mix(step->past, step->deeds);
}

static enum access_mode combine(enum access_mode a, enum access_mode b) {
  return a == b ? a : MAX(MAX(a, b), ACCESS_WRITE);
}

static void log_access(struct driver *driver, struct resource *resource, uint64_t key) {
  struct board *board = driver->board;
  resource->place = driver->step->access_end;
  if (plan_of(driver)->detail < DETAIL_ACCESSES)
    return;
  if (resource->place == ACCESS_LIMIT)
    board->outcome.has_overflowed = true;
  else
    board->accesses[driver->step->access_end++] = (struct access){key, resource->mode};
}

static struct resource *use(struct driver *driver, uint64_t key, enum access_mode mode) {
  struct resource *resource = table_get(&driver->resources, key);
  if (!resource) {
    resource = driver_allocate(driver, sizeof *resource);
    need_memory(driver, vd__table_put(&driver->resources, key, resource));
  }
  if (resource->last_step == step_count(driver)) {
    resource->mode = combine(resource->mode, mode);
    if (resource->place < driver->step->access_end)
      driver->board->accesses[resource->place].mode = resource->mode;
    return resource;
  }
  resource->last_step = step_count(driver);
  resource->mode = mode;
  resource->is_causal = false;
  resource->next_touched = driver->touched;
  driver->touched = resource;
  log_access(driver, resource, key);
  return resource;
}

static uint64_t key_of(const struct driver *driver, enum aspect aspect, vd_ref subject) {
  const struct agent *agent = agent_of(driver, subject);
  return mix(agent ? agent->identity : subject.id, aspect);
}

void vd__step_brush(struct driver *driver, enum aspect aspect, vd_ref subject,
                    enum access_mode mode) {
  if (driver->step && plan_of(driver)->detail >= DETAIL_ACCESSES)
    (void)use(driver, key_of(driver, aspect, subject), mode);
}

void vd__step_learn(struct driver *driver, const struct past *past) {
  vd__past_absorb(driver, &driver->agent->past, past, 1);
  driver->runtime->virtual_time = driver->agent->past.time;
}

/* What is sent later in the step does not come before whoever sees this change. */
static void touch(struct driver *driver, uint64_t key, enum access_mode mode) {
  if (!driver->step)
    return;
  struct resource *resource = use(driver, key, mode);
  resource->is_causal = true;
  if (mode != ACCESS_SHARE) {
    vd__past_absorb(driver, &resource->past, resource->unread.items, resource->unread.count);
    resource->unread.count = 0;
    vd__step_learn(driver, &resource->past);
  }
  if (mode != ACCESS_READ)
    need_memory(driver, ARRAY_PUSH(&resource->unread, driver->agent->past));
}

void vd__driver_touch(struct driver *driver, enum aspect aspect, vd_ref subject,
                      enum access_mode mode) {
  touch(driver, key_of(driver, aspect, subject), mode);
  if (aspect == ASPECT_EVERYTHING && mode != ACCESS_READ && driver->step)
    driver->step->past += driver->world;
}

void vd__driver_touch_name(struct driver *driver, vd_ref parent, const char *name,
                           enum access_mode mode) {
  touch(driver, mix(key_of(driver, ASPECT_NAME, parent), XXH3_64bits(name, strlen(name))), mode);
}

void vd__step_forgo(struct driver *driver, struct option option) {
  struct step *step = &driver->board->steps[step_count(driver)];
  if (plan_of(driver)->detail < DETAIL_RACES || option.rival == 0)
    return;
  if (step->forgone_end == STEP_LIMIT)
    driver->board->outcome.has_overflowed = true;
  else
    driver->board->forgone[step->forgone_end++] = option;
}

static void forgo_others(struct driver *driver, const struct list *offers) {
  LIST_FOR_EACH (struct offer, other, offers, link)
    vd__step_forgo(driver, option_lost_in(other->option.choice, step_count(driver)));
}

/* Its own turns always follow one another. Which of them could change places is for `rival`. */
static void note_rivals(struct driver *driver, struct offer *offer) {
  struct agent *agent = offer->agent;
  const struct parcel *parcel =
      offer->kind == OFFER_PARCEL ? CONTAINER_OF(offer, struct parcel, offer) : NULL;
  const step_number latest = agent->rivals[ROUTE_WORK].step;
  const bool is_own =
      offer->kind == OFFER_HOST && CONTAINER_OF(offer, struct host, resumption)->since == latest;
  if (offer->kind != OFFER_LULL && !is_own)
    driver->step->option.rival = parcel ? vd__parcel_rival(parcel) : latest;
  for (enum route route = 0; route < ROUTE_COUNT; route++)
    if (vd__agent_accepts(agent, route))
      agent->rivals[route] = (struct rival){step_count(driver), parcel};
}

static enum step_kind kind_of(const struct offer *offer) {
  if (offer->kind == OFFER_LULL)
    return STEP_LULL;
  if (offer->kind == OFFER_EARLY_ALARM)
    return STEP_EARLY_ALARM;
  return offer->kind == OFFER_FAILURE ? STEP_FAILURE : STEP_ORDINARY;
}

void vd__step_begin(struct driver *driver, struct offer *offer) {
  struct board *board = driver->board;
  struct agent *agent = driver->agent = offer->agent;
  const struct step *previous = &board->steps[step_count(driver)];
  driver->step = &board->steps[step_count(driver) + 1];
  *driver->step = (struct step){
      .option = offer->option,
      .kind = kind_of(offer),
      .is_departure = driver->offers.first && &offer->link != driver->offers.first,
      .agent = agent->index,
      .events_before = board->outcome.event_count,
      .access_end = previous->access_end,
      .forgone_end = previous->forgone_end,
      .past = mix(mix(offer->option.choice, agent->history),
                  summary_of(&board->steps[offer->option.cause])),
  };
  /* Relaxed: see struct outcome. */
  atomic_store_explicit(&board->outcome.pulse, ++board->outcome.step_count, memory_order_relaxed);
  vd__offer_remove(driver, offer);
  agent_review_soon(driver, agent);
  agent->step_count++;
  if (plan_of(driver)->detail >= DETAIL_RACES)
    note_rivals(driver, offer);
  if (plan_of(driver)->detail == DETAIL_ALTERNATIVES) {
    forgo_others(driver, &driver->offers);
    forgo_others(driver, &driver->faults);
  }
  vd__step_brush(driver, ASPECT_TURNS, agent->ref, ACCESS_FOLLOW);
  vd__driver_touch(driver, ASPECT_EVERYTHING, (vd_ref){0},
                   offer->kind == OFFER_LULL ? ACCESS_FOLLOW : ACCESS_READ);
  vd__step_learn(driver, &(struct past){.time = driver->epoch});
}

/* Sums are used where the order of the parts may differ between runs that are alike. */
void vd__step_end(struct driver *driver) {
  struct step *step = driver->step;
  struct agent *agent = driver->agent;
  if (!step)
    return;
  for (const struct resource *each = driver->touched; each; each = each->next_touched)
    step->past += each->is_causal && each->mode != ACCESS_SHARE ? each->history : 0;
  step->past = mix(step->past, (uint64_t)agent->past.time);
  if (agent->actor->implementation->builtin) /* What a handle does is input. */
    step->past = mix(step->past, step->deeds);
  agent->history = summary_of(step);
  driver->latest = MAX(driver->latest, agent->past.time);
  driver->world += agent->history;
  for (struct resource *each = driver->touched; each; each = each->next_touched)
    each->history += each->is_causal && each->mode != ACCESS_READ ? agent->history : 0;
  driver->touched = NULL;
  driver->step = NULL;
  step->is_whole = true;
  vd__sleepers_review(driver);
}

uint64_t vd__driver_note_draw(struct driver *driver, uint64_t bits) {
  driver->board->outcome.has_drawn = true;
  driver->step->past += bits;
  return bits;
}
