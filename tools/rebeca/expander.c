/* Makes successors from what each thread remembers. A model has far fewer pairs of variables and
 * letter, or of queue and letter, than it has states, so most steps run no code and take no lock.
 */
#include "tools/rebeca/expander.h"

#include <stdlib.h>

#include "tools/rebeca/reduction.h"

enum { MOST_REMEMBERED = 1 << 16 };

static uint64_t key_for(part_value value, label_id letter) {
  return ((uint64_t)value << 32 | letter) + 1;
}

static void forget(struct table *table) {
  if (table->count > 0)
    memset(table->entries, 0, table->capacity * sizeof *table->entries);
  table->count = 0;
}

static uint64_t append(struct rebeca_expander *expander, part_value queue, label_id letter);

/* 0 if memory ran out. */
static part_value number_queue(struct rebeca_expander *expander, struct resident *rebec,
                               struct queue queue) {
  const part_value known = interner_find(&rebec->queues, &queue) + 1;
  if (known != 0)
    return known;
  if (queue.before != 0) {
    const struct queue *shorter = queue_of(rebec, queue.before);
    queue.head = shorter->head;
    queue.rest = (part_value)append(expander, shorter->rest, queue.last);
  }
  return expander->runner.has_given_up ? 0 : interner_put(&rebec->queues, &queue) + 1;
}

static NOINLINE uint64_t append_afresh(struct rebeca_expander *expander, part_value before,
                                       label_id letter) {
  struct resident *rebec = expander->system->residents[letter_of(expander->system, letter)->target];
  const struct queue queue = {before, letter, letter, 0,
                              before ? queue_of(rebec, before)->length + 1 : 1};
  runner_labour(&expander->runner);
  const part_value number = number_queue(expander, rebec, queue);
  const uint64_t both = (uint64_t)queue.length << 32 | number;
  if (expander->appends.count >= MOST_REMEMBERED)
    forget(&expander->appends);
  expander->runner.has_given_up |=
      number == 0 || !vd__table_put_number(&expander->appends, key_for(before, letter), both);
  return both;
}

/* Gives the longer queue, below its length. */
static inline uint64_t append(struct rebeca_expander *expander, part_value queue, label_id letter) {
  const struct table_entry *known = table_find(&expander->appends, key_for(queue, letter));
  return LIKELY(known) ? known->number : append_afresh(expander, queue, letter);
}

/* On the state of a component. */
static bool leaves_no_mark(const struct system *system, struct effect effect) {
  return system->residents[effect.slot]->is_outside ||
         (effect.kind == EFFECT_SEND && is_from_outside(system, effect.number));
}

/* Returns a failure, or NO_CHECK. */
static inline check_id apply(struct rebeca_expander *expander, struct effect effect,
                             rebec_slot running, uint64_t *key, struct successors *out) {
  const struct system *system = expander->system;
  const size_t part = queue_part(effect.slot);
  if (UNLIKELY(system->is_component) && leaves_no_mark(system, effect))
    return NO_CHECK;
  if (UNLIKELY(effect.kind == EFFECT_CREATE)) {
    successor_set(out, key, variables_part(effect.slot), effect.number);
    return NO_CHECK;
  }
  const part_value queue =
      part < out->packing->part_count ? key_part(key, out->packing->berths[part]) : 0;
  const uint64_t longer = append(expander, queue, effect.number);
  const uint64_t length = (longer >> 32) + (system->options.keeps_slot && effect.slot == running);
  if (UNLIKELY(length > system->residents[effect.slot]->class->capacity)) {
    if (!system->options.allows_overflow)
      return CHECK_OVERFLOW;
    if (length > LIMIT_QUEUE)
      return system_limit_check(system);
  }
  successor_set(out, key, part, (part_value)longer);
  return NO_CHECK;
}

static NOINLINE void fail(struct system *system, check_id check, struct successors *out) {
  if (check == CHECK_OVERFLOW && system->is_component)
    atomic_store_explicit(&system->has_dodged_overflow, true, memory_order_relaxed);
  else
    successors_fail(out, check);
}

/* Adds a successor for each upshot of one run. `slot` is 0 for the start. */
static inline void add_moves(struct rebeca_expander *expander, rebec_slot slot,
                             const struct queue *queue, size_t first, struct successors *out) {
  const struct runner *runner = &expander->runner;
  const struct upshot *upshot = &runner->upshots.items[first];
  do {
    struct move move = {queue->head, (uint32_t)(upshot - runner->upshots.items), NO_CHECK, 0,
                        out->count};
    uint64_t *key = successor_add(out, queue->head);
    if (LIKELY(slot != 0)) {
      successor_set(out, key, variables_part(slot), upshot->variables);
      successor_set(out, key, queue_part(slot), queue->rest);
    }
    while (move.effect_count < upshot->effect_count &&
           (move.failure =
                apply(expander, runner->effects.items[upshot->first_effect + move.effect_count],
                      slot, key, out)) == NO_CHECK)
      move.effect_count++;
    move.failure = move.failure == NO_CHECK ? upshot->failure : move.failure;
    if (UNLIKELY(move.failure != NO_CHECK)) {
      successor_cancel(out);
      fail(expander->system, move.failure, out);
    }
    if (UNLIKELY(expander->keeps_moves))
      out->has_given_up |= !ARRAY_PUSH(&expander->moves, move);
  } while (!upshot++->is_last && !runner->has_given_up);
}

/* Gives the first upshot of serving a letter, which is there unless memory ran out. */
static inline size_t recall(struct rebeca_expander *expander, part_value variables,
                            label_id letter) {
  struct runner *runner = &expander->runner;
  const uint64_t key = key_for(variables, letter);
  const struct table_entry *known = table_find(&expander->turns, key);
  if (LIKELY(known))
    return known->number;
  const size_t first = runner->upshots.count;
  runner_serve(runner, variables, letter);
  runner->has_given_up |= !vd__table_put_number(&expander->turns, key, first);
  return first;
}

static inline void serve(struct rebeca_expander *expander, rebec_slot slot,
                         const struct queue *queue, part_value variables, struct successors *out) {
  const size_t first = recall(expander, variables, queue->head);
  if (LIKELY(!expander->runner.has_given_up))
    add_moves(expander, slot, queue, first, out);
}

/* NULL if it is empty. */
static inline const struct queue *queue_in(const struct system *system, const part_value *parts,
                                           rebec_slot slot) {
  const part_value queue = parts[queue_part(slot)];
  return queue ? queue_of(system->residents[slot], queue) : NULL;
}

/* For a rebec that is ready. Its step makes room in its own queue, which might hide an overflow. */
static void foresee(struct rebeca_expander *expander, const part_value *parts, rebec_slot slot,
                    struct outlook *outlook) {
  const struct system *system = expander->system;
  const struct runner *runner = &expander->runner;
  const part_value variables = parts[variables_part(slot)];
  rebec_set *rivals = &outlook->rivals[slot - 1];
  outlook->ready |= only_rebec(slot);
  *rivals = system->options.allows_overflow ? 0 : *rivals;
  size_t next = recall(expander, variables, queue_in(system, parts, slot)->head);
  for (bool is_last = runner->has_given_up; !is_last; next++) {
    const struct upshot *upshot = &runner->upshots.items[next];
    for (size_t i = 0; i < upshot->effect_count; i++)
      *rivals |= system->residents[runner->effects.items[upshot->first_effect + i].slot]->senders;
    if (upshot->variables != variables)
      outlook->visible |= only_rebec(slot) & system->viewed;
    is_last = upshot->is_last;
  }
}

static void serve_each(struct rebeca_expander *expander, const part_value *parts, rebec_set rebecs,
                       struct successors *out) {
  for (; rebecs != 0; rebecs &= rebecs - 1) {
    const rebec_slot slot = (rebec_slot)__builtin_ctzll(rebecs) + 1;
    serve(expander, slot, queue_in(expander->system, parts, slot), parts[variables_part(slot)],
          out);
  }
}

/* This and the next return whether any rebec has mail. */
static NOINLINE bool serve_stubborn_first(struct rebeca_expander *expander, const part_value *parts,
                                          struct successors *out) {
  const struct system *system = expander->system;
  struct outlook outlook = {0};
  for (rebec_slot slot = 1; queue_part(slot) < out->packing->part_count; slot++) {
    outlook.rivals[slot - 1] = system->residents[slot]->senders;
    if (parts[queue_part(slot)] != 0)
      foresee(expander, parts, slot, &outlook);
  }
  const rebec_set stubborn = choose_stubborn(&outlook);
  serve_each(expander, parts, stubborn, out);
  successors_suffice(out);
  serve_each(expander, parts, outlook.ready & ~stubborn, out);
  return outlook.ready != 0;
}

static inline bool serve_all(struct rebeca_expander *expander, const part_value *parts,
                             struct successors *out) {
  bool has_mail = false;
  for (rebec_slot slot = 1; queue_part(slot) < out->packing->part_count; slot++) {
    const struct queue *queue = queue_in(expander->system, parts, slot);
    has_mail |= queue != NULL;
    if (queue)
      serve(expander, slot, queue, parts[variables_part(slot)], out);
  }
  return has_mail;
}

/* Each is served as if it had been put at the head of the queue. */
static NOINLINE void serve_offers(struct rebeca_expander *expander, const part_value *parts,
                                  struct successors *out) {
  const struct system *system = expander->system;
  for (rebec_slot slot = 1; queue_part(slot) < out->packing->part_count; slot++) {
    const struct resident *rebec = system->residents[slot];
    const struct queue *queue = queue_in(system, parts, slot);
    if (queue && system->is_initial_first &&
        is_initial(system->model->selectors.items[letter_of(system, queue->head)->selector]))
      continue;
    for (size_t i = 0; i < rebec->offers.count; i++)
      serve(expander, slot,
            &(struct queue){.head = rebec->offers.items[i], .rest = parts[queue_part(slot)]},
            parts[variables_part(slot)], out);
  }
}

static void expand_state(struct rebeca_expander *expander, const part_value *parts,
                         struct successors *out) {
  const struct system *system = expander->system;
  const bool has_mail = UNLIKELY(system->is_reduced) ? serve_stubborn_first(expander, parts, out)
                                                     : serve_all(expander, parts, out);
  if (UNLIKELY(system->is_component))
    serve_offers(expander, parts, out);
  else if (!has_mail && !system->options.allows_deadlock)
    successors_fail(out, CHECK_DEADLOCK);
  if (system->model->properties.assertions.count > 0)
    observer_check(&expander->observer, parts, out);
}

static void expand(struct expander *base, const part_value *parts, struct successors *out) {
  struct rebeca_expander *expander = rebeca_expander_of(base);
  struct runner *runner = &expander->runner;
  if (UNLIKELY(expander->keeps_moves ||
               runner->upshots.count + runner->effects.count / 4 > MOST_REMEMBERED)) {
    forget(&expander->turns);
    runner->upshots.count = runner->effects.count = expander->moves.count = 0;
  }
  runner->labours = 0;
  if (LIKELY(parts)) {
    expand_state(expander, parts, out);
  } else {
    const size_t first = runner->upshots.count;
    runner_start(runner);
    if (!runner->has_given_up)
      add_moves(expander, 0, &(struct queue){.head = NO_RECORD}, first, out);
  }
  out->has_given_up |= runner->has_given_up;
}

static void close_expander(struct expander *base) {
  struct rebeca_expander *expander = rebeca_expander_of(base);
  observer_close(&expander->observer);
  runner_close(&expander->runner);
  vd__table_free(&expander->turns);
  vd__table_free(&expander->appends);
  free(expander->moves.items);
  free(expander);
}

struct expander *expander_open(struct space *space) {
  struct system *system = CONTAINER_OF(space, struct system, space);
  struct rebeca_expander *expander =
      aligned_alloc(CACHE_LINE, align_up(sizeof *expander, CACHE_LINE));
  if (!expander)
    return NULL;
  *expander = (struct rebeca_expander){{expand, close_expander}, .system = system};
  if (runner_open(&expander->runner, system) &&
      observer_open(&expander->observer, &expander->runner))
    return &expander->expander;
  close_expander(&expander->expander);
  return NULL;
}
