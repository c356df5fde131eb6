/* Finds each cell's first and next values.
 *
 * BDDs suffer from wide variables, so a cell gets only the bits that it needs. Its interval starts
 * with its first values, and steps are translated again until none leads outside it. */
#include <stdlib.h>

#include "tools/export/smv_state.h"
#include "tools/rebeca/runner.h"

enum {
  MOST_START_VALUES = 1 << 20,
  MOST_GROWTHS = 128, /* after which a number or a message gets all the bits of its type */
  FUEL = 1 << 28,
};

static void *allocate(struct translation *translation, size_t count, size_t size) {
  void *memory = vd__arena_allocate(&translation->arena, (count + 1) * size);
  if (!memory)
    refuse_size(translation);
  return memory;
}

/* Room for a rebec's variables or a message's arguments. */
struct scratch {
  union word words[LIMIT_VALUES];
  term_id terms[LIMIT_VALUES];
};

static void apply_effect(struct translation *translation, struct effect effect,
                         struct scratch *scratch) {
  struct terms *terms = &translation->terms;
  const struct region *region = &translation->regions[effect.slot];
  size_t word = 0;
  if (effect.kind == EFFECT_CREATE) {
    if (effect.number == 0) /* Its constructor failed. */
      return;
    system_read_variables(translation->system, effect.slot, effect.number, scratch->words);
    for (size_t i = 0; i < region->class->variables.count; i++) {
      const struct type *type = region->class->variables.items[i]->type;
      for (const size_t end = word + type->width; word < end; word++)
        translation->cells.items[region->variables + word].pending =
            term_of_word(terms, type, scratch->words[word]);
    }
    return;
  }
  const struct letter *letter = letter_of(translation->system, effect.number);
  const struct selector *selector = translation->model->selectors.items[letter->selector];
  system_read_arguments(translation->system, effect.number, scratch->words);
  for (size_t i = 0; i < selector->parameter_count; i++)
    for (const size_t end = word + selector->parameters[i].type->width; word < end; word++)
      scratch->terms[word] =
          term_of_word(terms, selector->parameters[i].type, scratch->words[word]);
  enqueue(translation, TRUTH, effect.slot, term_constant(terms, SORT_REBEC, letter->sender),
          selector, scratch->terms);
}

static void add_start(struct translation *translation, const struct runner *runner,
                      struct upshot upshot, struct scratch *scratch) {
  struct cell *cells = translation->cells.items;
  const bool is_first = translation->starts.count == 0;
  translation->is_sound = TRUTH;
  for (size_t i = 0; i < translation->cells.count; i++)
    cells[i].pending = term_constant(&translation->terms, cells[i].sort, 0);
  for (size_t i = 0; i < upshot.effect_count; i++)
    apply_effect(translation, runner->effects.items[upshot.first_effect + i], scratch);
  if (upshot.failure == system_limit_check(translation->system))
    smv_refuse(translation, translation->model->main->span,
               "the constructors reach a limit, which `vedette verify` names");
  else if (upshot.failure != NO_CHECK)
    fail_step(translation, upshot.failure == CHECK_ASSERTION ? ASSERTION_CELL : FAULT_CELL, TRUTH);
  for (size_t i = 0; i < translation->cells.count; i++) {
    const struct interval value = term_at(&translation->terms, cells[i].pending).range;
    struct cell *leader = &cells[cells[i].leader];
    leader->range = is_first && leader == &cells[i] ? value : hull(leader->range, value);
    if (translation->starts.count == MOST_START_VALUES ||
        !ARRAY_PUSH(&translation->starts, value.low))
      refuse_size(translation);
  }
}

/* The constructors run before the first state, so they are simply run. */
static void find_starts(struct translation *translation, struct scratch *scratch) {
  struct runner runner;
  const bool is_open = runner_open(&runner, translation->system);
  if (is_open)
    runner_start(&runner);
  if (!is_open || runner.has_given_up)
    refuse_size(translation);
  for (size_t i = 0; i < runner.upshots.count && !translation->has_failed; i++)
    add_start(translation, &runner, runner.upshots.items[i], scratch);
  runner_close(&runner);
}

static void begin_step(struct translation *translation, rebec_slot running) {
  translation->running = running;
  translation->is_sound = TRUTH;
  translation->choice_count = 0;
  while (translation->changed.count > 0) {
    struct cell *cell =
        &translation->cells.items[translation->changed.items[--translation->changed.count]];
    cell->pending = cell->now;
  }
}

/* Lets a cell's interval hold its pending value. */
static void widen(struct translation *translation, const struct cell *cell) {
  struct cell *leader = &translation->cells.items[cell->leader];
  struct region *region = &translation->regions[cell->owner];
  const struct interval range =
      hull(leader->range, term_at(&translation->terms, cell->pending).range);
  if (range.low == leader->range.low && range.high == leader->range.high)
    return;
  leader->range = range;
  leader->has_grown = true;
  if (!region->is_stale && !ARRAY_PUSH(&translation->stale, cell->owner))
    refuse_size(translation);
  region->is_stale = true;
}

static void add_step(struct translation *translation, rebec_slot slot,
                     const struct selector *selector, term_id *values) {
  struct terms *terms = &translation->terms;
  const struct region *region = &translation->regions[slot];
  struct cell *cells = translation->cells.items;
  const struct interval slots = {0, (int64_t)translation->model->rebecs.count};
  const term_id scheduled =
      term_make(terms, (struct term){TERM_SCHEDULED, SORT_REBEC, .range = slots});
  const term_id is_taken =
      term_and(terms, term_is(terms, scheduled, slot),
               term_is(terms, cells[region->queue + MESSAGE_CELL].now, selector->number + 1));
  if (is_taken == FALSITY)
    return;
  begin_step(translation, slot);
  translation->fuel -= MIN(translation->fuel, region->overflow - region->variables);
  translation->sender = cells[region->queue + SENDER_CELL].now;
  for (uint32_t i = region->variables; i < region->queue + region->place_width; i++)
    values[i] = cells[i].now;
  for (uint32_t i = region->queue; i < region->overflow; i++)
    set_pending(translation, &cells[i],
                i + region->place_width < region->overflow
                    ? cells[i + region->place_width].now
                    : term_constant(terms, cells[i].sort, 0));
  execute_server(translation, region->class->servers[selector->number], &values[region->variables],
                 &values[region->queue + first_argument(translation->model, region, selector)]);
  for (uint32_t i = region->variables; i < region->queue; i++)
    set_pending(translation, &cells[i], values[i]);
  for (size_t i = 0; i < translation->changed.count; i++) {
    struct cell *cell = &cells[translation->changed.items[i]];
    if (cell->pending == cell->now)
      continue;
    cell->next = term_if(terms, is_taken, cell->pending, cell->next);
    widen(translation, cell);
    cell->pending = cell->now;
  }
}

/* Makes the terms for the cells of a rebec, or with 0 of none, as wide as they are by now. */
static void refresh(struct translation *translation, rebec_slot slot) {
  struct region *region = &translation->regions[slot];
  struct cell *cells = translation->cells.items;
  const uint32_t end = slot == 0 ? FIRST_REBEC_CELL : region->overflow + 1;
  translation->fuel -= MIN(translation->fuel, end - region->variables);
  region->is_stale = false;
  for (uint32_t i = region->variables; i < end; i++) {
    struct cell *cell = &cells[i];
    if (cell->has_grown && ++cell->growths > MOST_GROWTHS)
      cell->range = hull(cell->range, cell->limits);
    cell->has_grown = false;
    cell->range = cells[cell->leader].range;
    cell->now = cell->next = cell->pending = term_make(
        &translation->terms, (struct term){TERM_CELL, cell->sort, i, .range = cell->range});
  }
}

static void add_steps_of(struct translation *translation, rebec_slot slot, term_id *values) {
  const struct model *model = translation->model;
  for (size_t i = 0; slot > 0 && i < model->selectors.count && !translation->has_failed; i++)
    if (translation->regions[slot].class->servers[i])
      add_step(translation, slot, model->selectors.items[i], values);
}

/* If no cell grows in this, the next values are right. */
static void add_all_steps(struct translation *translation, term_id *values) {
  const size_t count = translation->model->rebecs.count;
  (void)terms_reset(&translation->terms);
  translation->stale.count = 0;
  for (rebec_slot slot = 0; slot <= count; slot++)
    refresh(translation, slot);
  for (rebec_slot slot = 1; slot <= count; slot++)
    add_steps_of(translation, slot, values);
}

/* Growth may pass from rebec to rebec, and it would be quadratic to translate all for each. This
 * only widens cells. Its terms are garbage, so it stops well before they fill the table. */
static void follow_growth(struct translation *translation, term_id *values) {
  for (size_t i = 0; i < translation->stale.count && !translation->has_failed &&
                     translation->terms.all.count < MOST_TERMS / 8;
       i++) {
    refresh(translation, translation->stale.items[i]);
    add_steps_of(translation, translation->stale.items[i], values);
  }
}

static void add_conditions(struct translation *translation) {
  const struct properties *properties = &translation->model->properties;
  const size_t assertions = properties->assertions.count;
  const size_t count = assertions + properties->atoms.count;
  term_id *views = allocate(translation, properties->width, sizeof *views);
  translation->conditions = allocate(translation, count, sizeof *translation->conditions);
  if (!views || !translation->conditions)
    return;
  for (size_t i = 0; i < properties->views.count; i++) {
    const struct view *view = &properties->views.items[i];
    const struct region *region = &translation->regions[ref_slot(view->rebec->ref)];
    for (uint32_t word = 0; word < region->class->width; word++)
      views[view->offset + word] = translation->cells.items[region->variables + word].now;
  }
  for (size_t i = 0; i < count; i++) {
    begin_step(translation, 0);
    translation->conditions[i] =
        evaluate_condition(translation,
                           i < assertions ? properties->assertions.items[i].condition
                                          : properties->atoms.items[i - assertions],
                           views);
  }
}

bool translation_open(struct translation *translation, struct system *system, struct text *error) {
  const struct model *model = system->model;
  *translation = (struct translation){system, model, error, .fuel = FUEL};
  translation->regions = allocate(translation, model->rebecs.count, sizeof *translation->regions);
  struct scratch *scratch = allocate(translation, 0, sizeof *scratch);
  if (!terms_reset(&translation->terms))
    refuse_size(translation);
  lay_out_cells(translation);
  term_id *values = allocate(translation, translation->cells.count, sizeof *values);
  if (translation->has_failed)
    return false;
  find_starts(translation, scratch);
  do {
    follow_growth(translation, values);
    add_all_steps(translation, values);
  } while (!translation->has_failed && !translation->terms.is_full && translation->stale.count > 0);
  add_conditions(translation);
  if (translation->terms.is_full)
    refuse_size(translation);
  return !translation->has_failed;
}

void translation_close(struct translation *translation) {
  terms_free(&translation->terms);
  vd__arena_free(&translation->arena);
  free(translation->cells.items);
  free(translation->starts.items);
  free(translation->choices.items);
  free(translation->stale.items);
  free(translation->changed.items);
}
