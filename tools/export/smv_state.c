/* Lays out the cells of a state, and changes them as a step sends and fails. */
#include "tools/export/smv_state.h"

#include <inttypes.h>

enum { MOST_CELLS = 1 << 16 };

void smv_refuse(struct translation *translation, struct span span, const char *reason) {
  if (!translation->has_failed)
    vd__diagnose(translation->error, span, reason);
  translation->has_failed = true;
}

void refuse_size(struct translation *translation) {
  smv_refuse(translation, translation->model->main->span,
             "this model is too large to be translated to SMV");
}

void refuse_floats(struct translation *translation, const struct type *type, struct span span) {
  if (scalar_of(type)->kind == TYPE_FLOAT)
    smv_refuse(translation, span, "SMV has no `float` or `double`");
}

static enum sort sort_of(const struct type *type) {
  const enum type_kind kind = scalar_of(type)->kind;
  if (kind == TYPE_BOOL)
    return SORT_TRUTH;
  return kind == TYPE_REFERENCE ? SORT_REBEC : SORT_NUMBER;
}

term_id term_of_word(struct terms *terms, const struct type *type, union word word) {
  const enum sort sort = sort_of(type);
  return term_constant(terms, sort,
                       sort == SORT_REBEC ? ref_slot((vd_ref){word.bits}) : word.integer);
}

/* Every name that has a user's word in it also has a `$` or a `#`, which no word or keyword has. */
static PRINTF_LIKE(4, 5) void add_cell(struct translation *translation, enum sort sort,
                                       const struct type *type, const char *format, ...) {
  if (translation->has_failed)
    return;
  struct text name = {0};
  va_list arguments;
  va_start(arguments, format);
  vd__text_vprintf(&name, format, arguments);
  va_end(arguments);
  struct cell cell = {vd__arena_string(&translation->arena, vd__text_string(&name), name.length),
                      sort, .leader = (uint32_t)translation->cells.count};
  if (type && type->kind == TYPE_RANGE)
    cell.limits = (struct interval){type->low, type->high};
  if (sort == SORT_MESSAGE)
    cell.limits.high = (int64_t)translation->model->selectors.count;
  if (name.failed || !cell.name || cell.leader == MOST_CELLS ||
      !ARRAY_PUSH(&translation->cells, cell))
    refuse_size(translation);
  vd__text_free(&name);
}

static void add_value(struct translation *translation, const struct type *type, struct text *name) {
  const size_t length = name->length;
  if (name->failed)
    refuse_size(translation);
  if (type->kind != TYPE_ARRAY)
    add_cell(translation, sort_of(type), type, "%.*s", (int)length, vd__text_string(name));
  for (uint32_t i = 0; type->kind == TYPE_ARRAY && i < type->length && !translation->has_failed;
       i++) {
    vd__text_printf(name, "$%" PRIu32, i);
    add_value(translation, type->item, name);
    name->length = length;
  }
}

static void add_variables(struct translation *translation, const struct rebec *rebec,
                          struct text *name) {
  const variable_array variables = rebec->class->variables;
  for (size_t i = 0; i < variables.count; i++) {
    vd__text_clear(name);
    vd__text_printf(name, "%s$%s", rebec->name, variables.items[i]->name);
    for (size_t later = i + 1; later < variables.count; later++)
      if (strcmp(variables.items[later]->name, variables.items[i]->name) == 0)
        vd__text_add(name, "#super");
    refuse_floats(translation, variables.items[i]->type, rebec->class->type.span);
    add_value(translation, variables.items[i]->type, name);
  }
}

static void add_place(struct translation *translation, const struct rebec *rebec, uint32_t place,
                      struct text *name) {
  add_cell(translation, SORT_MESSAGE, NULL, "%s#%" PRIu32 "#message", rebec->name, place);
  add_cell(translation, SORT_REBEC, NULL, "%s#%" PRIu32 "#sender", rebec->name, place);
  for (size_t i = 0; i < translation->model->selectors.count; i++) {
    const struct selector *selector = translation->model->selectors.items[i];
    for (size_t j = 0; rebec->class->servers[i] && j < selector->parameter_count; j++) {
      vd__text_clear(name);
      vd__text_printf(name, "%s#%" PRIu32 "#%s#%zu$%s", rebec->name, place, selector->name, i + 1,
                      selector->parameters[j].name);
      refuse_floats(translation, selector->parameters[j].type, rebec->class->servers[i]->span);
      add_value(translation, selector->parameters[j].type, name);
    }
  }
}

static void lay_out(struct translation *translation, const struct rebec *rebec) {
  struct region *region = &translation->regions[ref_slot(rebec->ref)];
  struct text name = {0};
  *region = (struct region){rebec->class, .variables = (uint32_t)translation->cells.count};
  add_variables(translation, rebec, &name);
  region->queue = (uint32_t)translation->cells.count;
  add_place(translation, rebec, 1, &name);
  region->place_width = (uint32_t)translation->cells.count - region->queue;
  for (uint32_t place = 2; place <= rebec->class->capacity; place++)
    add_place(translation, rebec, place, &name);
  region->overflow = (uint32_t)translation->cells.count;
  for (uint32_t i = region->queue; i < region->overflow; i++)
    translation->cells.items[i].leader = region->queue + (i - region->queue) % region->place_width;
  add_cell(translation, SORT_TRUTH, NULL, "%s#overflow", rebec->name);
  for (size_t i = region->variables; i < translation->cells.count; i++)
    translation->cells.items[i].owner = (rebec_slot)ref_slot(rebec->ref);
  vd__text_free(&name);
}

void lay_out_cells(struct translation *translation) {
  const struct model *model = translation->model;
  add_cell(translation, SORT_TRUTH, NULL, "assertion_failed");
  add_cell(translation, SORT_TRUTH, NULL, "run_time_error");
  for (size_t i = 0; i < model->rebecs.count && !translation->has_failed; i++)
    lay_out(translation, &model->rebecs.items[i]);
}

uint32_t first_argument(const struct model *model, const struct region *region,
                        const struct selector *selector) {
  uint32_t cell = FIRST_ARGUMENT_CELL;
  for (size_t i = 0; i < selector->number; i++)
    cell += region->class->servers[i] ? model->selectors.items[i]->width : 0;
  return cell;
}

void set_pending(struct translation *translation, struct cell *cell, term_id value) {
  if (cell->pending == cell->now && value != cell->now &&
      !ARRAY_PUSH(&translation->changed, (uint32_t)(cell - translation->cells.items)))
    refuse_size(translation);
  cell->pending = value;
}

void fail_step(struct translation *translation, uint32_t cell, term_id condition) {
  struct terms *terms = &translation->terms;
  struct cell *flag = &translation->cells.items[cell];
  set_pending(translation, flag,
              term_or(terms, flag->pending, term_and(terms, translation->is_sound, condition)));
  translation->is_sound = term_and(terms, translation->is_sound, term_not(terms, condition));
}

static void put(struct translation *translation, term_id guard, struct cell *cell, term_id value) {
  set_pending(translation, cell, term_if(&translation->terms, guard, value, cell->pending));
}

void enqueue(struct translation *translation, term_id guard, rebec_slot target, term_id sender,
             const struct selector *selector, const term_id *arguments) {
  struct terms *terms = &translation->terms;
  struct region *region = &translation->regions[target];
  const int64_t from = term_at(terms, sender).range.low;
  region->lowest_sender = region->lowest_sender == 0 ? from : MIN(region->lowest_sender, from);
  const uint32_t first = first_argument(translation->model, region, selector);
  const bool is_kept = translation->system->options.keeps_slot && target == translation->running;
  term_id follows_taken = TRUTH;
  for (size_t i = 0; i + is_kept < region->class->capacity; i++) {
    struct cell *place = &translation->cells.items[region->queue + i * region->place_width];
    const term_id is_free = term_is(terms, place[MESSAGE_CELL].pending, 0);
    const term_id is_here = term_and(terms, guard, term_and(terms, follows_taken, is_free));
    put(translation, is_here, &place[MESSAGE_CELL],
        term_constant(terms, SORT_MESSAGE, selector->number + 1));
    put(translation, is_here, &place[SENDER_CELL], sender);
    for (uint32_t word = 0; word < selector->width; word++)
      put(translation, is_here, &place[first + word], arguments[word]);
    follows_taken = term_not(terms, is_free);
  }
  fail_step(translation, region->overflow, term_and(terms, guard, follows_taken));
}
