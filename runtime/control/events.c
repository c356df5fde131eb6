/* What the driver learns from a run's events: who exists, what each step does, and which specs see
 * it. */
#include <xxhash.h>

#include "monitor/payload.h"
#include "runtime/actor/names.h"
#include "runtime/actor/ties.h"
#include "runtime/control/internal.h"

static struct driver *driver_of(struct onlooker *onlooker) {
  return CONTAINER_OF(onlooker, struct driver, onlooker);
}

struct agent *vd__agent_create(struct driver *driver, struct actor *actor, uint64_t identity) {
  struct agent *agent = driver_allocate(driver, sizeof *agent);
  const vd_class *implementation = actor->implementation;
  const struct offer offer = {.agent = agent, .chain = identity};
  *agent = (struct agent){
      .actor = actor,
      .ref = actor_ref(actor),
      .index = driver->agent_count++,
      .identity = identity,
      .is_hosted = implementation->is_hosted,
      .is_limited = implementation->capacity > 0 || driver->has_low_limits,
      .past.own.sender = agent,
      .random_state = mix(driver->program_seed, identity),
      .promise = {identity >> 1},
  };
  agent->task = agent->alarm = agent->early_alarm = agent->failure = offer;
  agent->task.kind = OFFER_TASK;
  agent->alarm.kind = OFFER_ALARM;
  agent->early_alarm.kind = OFFER_EARLY_ALARM;
  agent->failure.kind = OFFER_FAILURE;
  need_memory(driver, vd__table_put(&driver->agents, agent->ref.id, agent));
  list_append(&driver->living, &agent->among_living);
  if (agent->is_hosted)
    list_append(&driver->hosted, &agent->among_hosted);
  return agent;
}

void vd__touch_names(struct driver *driver, const struct agent *agent) {
  const struct actor *actor = agent->actor;
  vd__driver_touch(driver, ASPECT_FATE, agent->ref, ACCESS_WRITE);
  if (!agent_is_alive(agent))
    return;
  if (actor->is_named && !actor->implementation->builtin)
    vd__driver_touch_name(driver, actor_ref(actor->parent), actor->name->text, ACCESS_WRITE);
  if (actor->ties)
    LIST_FOR_EACH (struct actor_name, name, &actor->ties->publications, published)
      vd__driver_touch_name(driver, (vd_ref){0}, name->text, ACCESS_WRITE);
}

static void note_create(struct driver *driver, const struct event *event) {
  struct agent *parent = driver->agent;
  struct actor *actor = directory_find(&driver->runtime->directory, event->to);
  struct agent *child =
      vd__agent_create(driver, actor, mix(parent->identity, ++parent->child_count));
  vd__past_absorb(driver, &child->past, &parent->past, 1);
  vd__driver_touch(driver, ASPECT_FAMILY, actor_ref(actor->parent), ACCESS_SHARE);
}

static void note_emit(struct driver *driver, const struct event *event) {
  const struct agent *target = agent_of(driver, event->to);
  vd__driver_touch(driver, ASPECT_MAILBOX, event->to, ACCESS_READ);
  if (target && target->is_limited)
    vd__driver_touch(driver, ASPECT_LOAD, event->to, ACCESS_WRITE);
}

static void note_stop(struct driver *driver, const struct event *event) {
  struct agent *agent = agent_of(driver, event->to);
  vd__driver_touch(driver, ASPECT_FATE, agent->ref, ACCESS_WRITE);
  vd__step_brush(driver, ASPECT_LIFE, agent->ref, ACCESS_WRITE);
  vd__driver_touch(driver, ASPECT_FAMILY, actor_ref(agent->actor->parent), ACCESS_SHARE);
  agent->stopped_in = step_count(driver);
  agent->last_words = agent->past;
  list_remove(&driver->living, &agent->among_living);
}

void vd__name_turn(struct driver *driver, const char *message) {
  enum { MOST = NAME_SIZE / 2 - 1 };
  const char *class_name = driver->agent->actor->implementation->protocol->name;
  char *end = mempcpy(driver->board->wording.turn, class_name, strnlen(class_name, MOST));
  if (message)
    end = mempcpy(stpcpy(end, "."), message, strnlen(message, MOST));
  *end = '\0';
}

static uint64_t hash_fields(const struct driver *driver, const struct fields *fields,
                            const void *payload);

static uint64_t hash_name(const struct driver *driver, vd_ref name) {
  const struct agent *agent = agent_of(driver, name);
  return agent ? agent->identity : 0;
}

/* It is the same in every schedule that makes an equal value, wherever that and its actors lie. */
static uint64_t hash_value(const struct driver *driver, const struct type *type,
                           const void *value) {
  if (type->kind == TYPE_RECORD)
    return hash_fields(driver, &type->fields, value);
  if (type->kind == TYPE_REFERENCE)
    return hash_name(driver, *(const vd_ref *)value);
  if (type->kind == TYPE_OPAQUE)
    return *(void *const *)value != NULL;
  if (type->kind != TYPE_LIST && !is_text(type))
    return XXH3_64bits(value, type->size);
  const vd_list contents = value_contents(type, value);
  if (type->kind != TYPE_LIST)
    return XXH3_64bits(contents.items, contents.count);
  uint64_t hash = 0;
  for (size_t i = 0; i < contents.count; i++)
    hash = mix(hash, hash_value(driver, type->element, list_item(type, contents, i)));
  return hash;
}

static uint64_t hash_fields(const struct driver *driver, const struct fields *fields,
                            const void *payload) {
  uint64_t hash = 0;
  for (size_t i = 0; fields && i < fields->count; i++)
    hash = mix(hash,
               hash_value(driver, fields->items[i].type, field_value(&fields->items[i], payload)));
  return hash;
}

/* Of an event that the program's code chose to make. */
static uint64_t hash_deed(const struct driver *driver, const struct event *event) {
  const uint64_t what = mix(event->verb, event->message ? event->message->id : 0);
  const uint64_t payload =
      event_result_fields(event)
          ? hash_fields(driver, event_result_fields(event), event->results)
          : hash_fields(driver, event_argument_fields(event), event_arguments(event));
  return mix(what + hash_name(driver, event->to), payload);
}

static void see_event(struct onlooker *onlooker, struct event *event) {
  const uint32_t deeds = verb_bit(VERB_CREATE) | verb_bit(VERB_EMIT) | verb_bit(VERB_REPLY) |
                         verb_bit(VERB_DONE) | verb_bit(VERB_PUBLISH) | verb_bit(VERB_LOOKUP);
  struct driver *driver = driver_of(onlooker);
  struct outcome *outcome = &driver->board->outcome;
  event->number = outcome->event_count + 1;
  outcome->event_count = event->number + event->is_dropped;
  if (event->verb == VERB_CREATE)
    note_create(driver, event);
  else if (event->verb == VERB_EMIT)
    note_emit(driver, event);
  else if (event->verb == VERB_STOP)
    note_stop(driver, event);
  else if (event->verb == VERB_REACT)
    vd__name_turn(driver, event->message->name);
  else if (event->verb == VERB_RESUME) /* Which side won a race with a timeout is input. */
    driver->step->past += (uint64_t)event->status;
  if (deeds & verb_bit(event->verb))
    driver->step->deeds += hash_deed(driver, event);
}

static void see_scope(struct onlooker *onlooker, vd_ref subject, enum spec_scope kind) {
  const enum aspect aspect = kind == SPEC_CLASS       ? ASPECT_CLASS_SPECS
                             : kind == SPEC_COMPONENT ? ASPECT_BOUNDARY_SPECS
                                                      : ASPECT_INSIDE_SPECS;
  vd__step_brush(driver_of(onlooker), aspect, subject, ACCESS_WRITE);
}

static void see_name(struct onlooker *onlooker, vd_ref actor) {
  vd__step_brush(driver_of(onlooker), ASPECT_LIFE, actor, ACCESS_READ);
}

void vd__onlooker_init(struct onlooker *onlooker) {
  *onlooker = (struct onlooker){.event = see_event, .scope = see_scope, .name = see_name};
}
