/* Takes steps in copies of instances, and numbers the results by their encodings. */
#include "tools/network/locals.h"

#include <limits.h>
#include <stdlib.h>

#include "base/ref.h"
#include "monitor/lang/instance/possibility.h"
#include "monitor/lang/instance/state.h"

/* How many values a variable with no domain may take, and how many once the states are many. */
enum { MOST_VALUES = 1000, MANY_STATES = 1 << 17, MOST_VALUES_AMONG_MANY = 32 };

/* One step that is being taken. */
struct trial {
  struct witness witness;
  struct locals *locals;
  struct local result;
  struct mishap *mishap;
  sequel failure; /* the first, or 0 */
  bool is_pruned;
};

struct interner missteps_make(void) {
  return (struct interner){.key_size = offsetof(struct misstep, failure),
                           .record_size = sizeof(struct misstep)};
}

bool domain_has(const struct domain *domain, const union word *value) {
  if (!domain->items)
    return value->bits - (uint64_t)domain->low < domain->count;
  for (uint64_t i = 0; i < domain->count; i++)
    if (vd__value_equal(domain->type, domain->items + i * domain->type->width, value))
      return true;
  return false;
}

/* The key has padding, which must be zero. */
static void describe(struct misstep *misstep, const struct locals *locals, struct span span,
                     enum misstep_kind kind) {
  memset(misstep, 0, sizeof *misstep);
  misstep->locals = locals;
  misstep->span.source = span.source;
  misstep->span.offset = span.offset;
  misstep->span.length = span.length;
  misstep->span.line = span.line;
  misstep->kind = kind;
}

static sequel number_misstep(struct locals *locals, const struct misstep *misstep) {
  const uint32_t number = misstep->message ? interner_put(locals->missteps, misstep) : NO_RECORD;
  locals->lacks_memory |= number == NO_RECORD;
  return number | MISSTEP;
}

void misstep_word(const struct misstep *misstep, struct mishap *mishap) {
  const char *name = misstep->locals->name;
  *mishap =
      (struct mishap){misstep->kind == MISSTEP_FAILURE ? failure_name(misstep->failure) : "domain",
                      misstep->span, .spec = misstep->locals->spec->name};
  if (misstep->kind == MISSTEP_FAILURE)
    vd__text_printf(&mishap->message, "%s, in %s", misstep->message, name);
  else if (misstep->kind == MISSTEP_BEYOND)
    vd__text_printf(&mishap->message, "steps that take `%s` of %s out of its domain are left out",
                    misstep->message, name);
  else
    vd__text_printf(&mishap->message,
                    "`%s` of %s has no finite domain, and takes ever more values: give one, as in "
                    "`-D %s=0..3`",
                    misstep->message, name, misstep->message);
}

/* An event that is unexpected is one that the handler did not take. */
static bool fold(struct witness *witness, enum failure_kind kind, struct span span) {
  struct trial *trial = CONTAINER_OF(witness, struct trial, witness);
  trial->is_pruned |= kind == FAILURE_ASSUME || kind == FAILURE_UNEXPECTED || kind == FAILURE_FRESH;
  if (trial->is_pruned || trial->failure)
    return true;
  struct misstep misstep;
  describe(&misstep, trial->locals, span, MISSTEP_FAILURE);
  const uint32_t known =
      trial->mishap ? NO_RECORD : interner_find(trial->locals->missteps, &misstep);
  trial->failure = known == NO_RECORD ? 0 : known | MISSTEP;
  return known != NO_RECORD;
}

static void fail(struct witness *witness, const struct failure *failure) {
  struct trial *trial = CONTAINER_OF(witness, struct trial, witness);
  struct locals *locals = trial->locals;
  if (fold(witness, failure->kind, failure->span))
    return;
  struct misstep misstep;
  describe(&misstep, locals, failure->span, MISSTEP_FAILURE);
  misstep.failure = failure->kind;
  misstep.message = vd__arena_string(&locals->arena, failure->message, strlen(failure->message));
  trial->failure = number_misstep(locals, &misstep);
  if (trial->mishap && misstep.message) {
    misstep_word(&misstep, trial->mishap);
    vd__text_add(&trial->mishap->values, failure->values);
  }
}

static const char *why_stale(struct witness *witness, vd_ref name) {
  struct trial *trial = CONTAINER_OF(witness, struct trial, witness);
  struct alphabet *exposures = &trial->locals->exposures;
  const size_t place = ref_slot(name) / CHAR_BIT;
  const uint8_t bit = (uint8_t)(1U << ref_slot(name) % CHAR_BIT);
  const vd_bytes before =
      trial->result.exposed ? alphabet_bytes(exposures, trial->result.exposed) : bytes_of("");
  if (place < before.size && ((const uint8_t *)before.data)[place] & bit)
    return "was exposed before";
  const size_t size = MAX(before.size, place + 1);
  uint8_t *after = calloc(size, 1);
  label_id exposed = NO_LABEL;
  if (after) {
    memcpy(after, before.data, before.size);
    after[place] |= bit;
    exposed = alphabet_add(exposures, (const char *)after, size);
  }
  free(after);
  trial->locals->lacks_memory |= exposed == NO_LABEL;
  trial->result.exposed = exposed == NO_LABEL ? 0 : exposed;
  return NULL;
}

static struct trial begin_trial(struct locals *locals, struct mishap *mishap) {
  return (struct trial){{&locals->lexicon->namer, fail, fold, why_stale, vd__expect_no_advance,
                         locals->tally, .now = UNTIMED},
                        locals,
                        .mishap = mishap};
}

static bool stays_within(const struct confinement *confinement, const union word *value) {
  const struct type *type = confinement->type;
  if (!is_collection(type))
    return domain_has(&confinement->domain, value);
  struct collection *collection = value->collection;
  if (!type->key || !is_integer(type->element))
    return domain_has(&confinement->domain,
                      &(union word){.integer = collection ? collection->size : 0});
  for (uint32_t i = 0; i < entry_count(collection); i++)
    if (!domain_has(&confinement->domain, value_at(collection, i)))
      return false;
  return true;
}

static bool has_few_values(struct locals *locals, struct confinement *confinement,
                           const union word *value) {
  struct text encoding = {0};
  vd__value_encode(&encoding, confinement->type, value);
  const label_id number = encoding.failed
                              ? NO_LABEL
                              : alphabet_add(&confinement->values, encoding.bytes, encoding.length);
  vd__text_free(&encoding);
  locals->lacks_memory |= number == NO_LABEL;
  return number <= (locals->states.count < MANY_STATES ? MOST_VALUES : MOST_VALUES_AMONG_MANY);
}

/* 0 if all is well. */
static sequel confine(struct locals *locals, const struct instance *instance) {
  for (size_t i = 0; i < locals->confinements.count; i++) {
    struct confinement *confinement = &locals->confinements.items[i];
    const bool has_domain = confinement->domain.count > 0;
    for (uint32_t j = 0; j < slice_count(instance); j++) {
      const struct slice *slice = slice_at(instance, j);
      const union word *value = slice->words + confinement->offset;
      if ((confinement->state && confinement->state != slice->state) ||
          (has_domain ? stays_within(confinement, value)
                      : has_few_values(locals, confinement, value)))
        continue;
      struct misstep misstep;
      describe(&misstep, locals, confinement->span,
               has_domain ? MISSTEP_BEYOND : MISSTEP_UNBOUNDED);
      misstep.message = confinement->name;
      return number_misstep(locals, &misstep);
    }
  }
  return 0;
}

/* Takes over the instance if its state is new. */
static sequel number_state(struct locals *locals, struct local *local) {
  struct text *encoding = &locals->encoding;
  vd__text_clear(encoding);
  if (locals->spec->uses_fresh)
    vd__text_append(encoding, (const char *)&local->exposed, sizeof local->exposed);
  vd__instance_encode(local->instance, encoding);
  if (!encoding->failed) {
    const label_id known = alphabet_find(&locals->encodings, encoding->bytes, encoding->length);
    const sequel result = known != NO_LABEL ? known - 1 : confine(locals, local->instance);
    if (known != NO_LABEL || result != 0)
      return result;
  }
  if (encoding->failed || !ARRAY_RESERVE(&locals->states, 1) ||
      alphabet_add(&locals->encodings, encoding->bytes, encoding->length) == NO_LABEL) {
    locals->lacks_memory = true;
    return NO_STEP;
  }
  locals->states.items[locals->states.count] = *local;
  local->instance = NULL;
  return (sequel)locals->states.count++;
}

static sequel end_trial(struct trial *trial, bool has_memory) {
  trial->locals->lacks_memory |= !has_memory;
  if (trial->is_pruned && trial->mishap)
    mishap_free(trial->mishap);
  const sequel result = !has_memory || trial->is_pruned ? NO_STEP
                        : trial->failure                ? trial->failure
                                         : number_state(trial->locals, &trial->result);
  vd__instance_free(trial->result.instance);
  return result;
}

sequel locals_start(struct locals *locals, struct mishap *mishap) {
  const size_t handler_count = locals->spec->automaton->handlers.count;
  if (!locals->tally)
    locals->tally = calloc(1, sizeof *locals->tally + (handler_count + 1) * sizeof(uint64_t));
  struct trial trial = begin_trial(locals, mishap);
  struct instance *instance = trial.result.instance =
      locals->tally ? vd__instance_create(locals->spec, &locals->creation, NULL, &trial.witness)
                    : NULL;
  return end_trial(
      &trial,
      instance && (!locals->spec->subject || !vd__instance_handles(instance, &locals->creation) ||
                   vd__instance_step(instance, VERB_CREATE, &locals->creation, &trial.witness)));
}

sequel locals_step(struct locals *locals, uint32_t from, const struct handler *handler,
                   const struct event *event, struct mishap *mishap, bool *is_taken) {
  const struct local source = locals->states.items[from];
  if (!vd__instance_may_take(source.instance, handler, event))
    return NO_STEP;
  struct trial trial = begin_trial(locals, mishap);
  uint64_t *runs = &locals->tally->runs[handler->index];
  *runs = 0;
  trial.result = (struct local){vd__instance_copy(source.instance), source.exposed};
  const bool has_memory =
      trial.result.instance &&
      vd__instance_step_by(trial.result.instance, handler, event, &trial.witness);
  /* With only part of a key, an event may well find nothing to do. */
  const bool has_run = *runs > 0 || handler->keys.count < locals->spec->automaton->keys.count;
  trial.is_pruned |= !has_run;
  *is_taken |= has_run;
  return end_trial(&trial, has_memory);
}

unsigned areas_read(const struct expression *expression) {
  if (!expression)
    return 0;
  unsigned areas = areas_read(expression->left);
  if (expression->kind == EXPRESSION_CALL)
    areas &= ~(1U << AREA_FRAME);
  if (expression->kind == EXPRESSION_VARIABLE)
    areas |= 1U << expression->address.area;
  for (size_t i = 0; i < expression->items.count; i++)
    areas |= areas_read(expression->items.items[i]);
  return areas | areas_read(expression->right) | areas_read(expression->condition);
}

bool locals_may_ever_take(const struct locals *locals, const struct handler *handler,
                          const struct event *event) {
  struct handler stateless = *handler;
  stateless.state = NULL;
  stateless.guards.count = 0;
  while (stateless.guards.count < handler->guards.count &&
         !(areas_read(handler->guards.items[stateless.guards.count]) & 1U << AREA_SLICE))
    stateless.guards.count++;
  return vd__instance_may_take(locals->states.items[0].instance, &stateless, event);
}

const struct state *locals_state(const struct locals *locals, uint32_t state) {
  return locals->states.items[state].instance->slice->state;
}

bool has_fallback(const struct spec *spec) {
  for (size_t i = 0; i < spec->automaton->states.count; i++) {
    const enum otherwise_kind kind = spec->automaton->states.items[i].otherwise.kind;
    if (kind == OTHERWISE_IGNORE || kind == OTHERWISE_RUN)
      return true;
  }
  return false;
}

/* Only a monitor's own step can find the key, and so the state that decides. */
static sequel step_as_monitor(struct locals *locals, struct local source, const struct event *event,
                              struct mishap *mishap) {
  struct trial trial = begin_trial(locals, mishap);
  trial.result = (struct local){vd__instance_copy(source.instance), source.exposed};
  return end_trial(&trial,
                   trial.result.instance && vd__instance_step(trial.result.instance, event->verb,
                                                              event, &trial.witness));
}

sequel locals_step_otherwise(struct locals *locals, uint32_t from, const struct event *event,
                             struct mishap *mishap) {
  if (locals->spec->is_keyed)
    return step_as_monitor(locals, locals->states.items[from], event, mishap);
  const struct otherwise *otherwise = &locals_state(locals, from)->otherwise;
  if (otherwise->kind == OTHERWISE_RUN)
    return locals_step(locals, from, otherwise->handler, event, mishap, &(bool){false});
  return otherwise->kind == OTHERWISE_IGNORE ? from : NO_STEP;
}

void locals_print_change(const struct locals *locals, uint32_t before, uint32_t after,
                         struct text *out) {
  vd__instance_print(out, locals->states.items[after].instance,
                     locals->states.items[before].instance, &locals->lexicon->namer);
}

static void forget(struct locals *locals) {
  while (locals->states.count > 0)
    vd__instance_free(locals->states.items[--locals->states.count].instance);
  alphabet_free(&locals->encodings);
  alphabet_free(&locals->exposures);
  for (size_t i = 0; i < locals->confinements.count; i++)
    alphabet_free(&locals->confinements.items[i].values);
}

void locals_rewind(struct locals *locals) {
  forget(locals);
  (void)locals_start(locals, NULL);
}

void locals_close(struct locals *locals) {
  forget(locals);
  free(locals->states.items);
  free(locals->tally);
  vd__text_free(&locals->encoding);
  vd__arena_free(&locals->arena);
}
