/* Takes each of the system's moves, and runs the checker over it from the standing of its source.
 */
#include "tools/rebeca/watched.h"

#include <stdlib.h>

#include "base/random.h"
#include "monitor/check/standing.h"

enum { PIECE_SIZE = 56, PRECEDENTS = 1 << 16 };

struct fragment {
  uint32_t before; /* or NO_RECORD */
  uint32_t length;
  char bytes[PIECE_SIZE];
};

/* All that decides what the specs see of a step, and make of it. */
struct occasion {
  part_value standing;
  label_id letter;
  part_value variables;
  uint32_t choice; /* which of the ways to serve the letter */
};

/* Of a step that broke no spec. */
struct precedent {
  struct occasion occasion;
  part_value standing; /* after it, or 0 if there is none */
};

struct culprit {
  size_t move; /* its place among the system's, or SIZE_MAX */
  bool comes_to_rest;
};

struct watched_expander {
  struct expander expander;
  struct watched_system *watched;
  struct rebeca_expander *inner;
  struct culprit culprits[]; /* for each spec, the first move of the last state that fails it */
};

static struct watched_expander *watched_expander_of(struct expander *expander) {
  return CONTAINER_OF(expander, struct watched_expander, expander);
}

/* The number of its last piece, or NO_RECORD if memory ran out. */
static uint32_t intern_standing(struct watched_system *watched) {
  struct text *encoding = &watched->encoding;
  uint32_t number = NO_RECORD;
  vd__text_clear(encoding);
  vd__standing_encode(watched->watch.checker, encoding);
  for (size_t done = 0; !encoding->failed && done < encoding->length; done += PIECE_SIZE) {
    struct fragment piece = {number, (uint32_t)MIN(encoding->length - done, PIECE_SIZE), {0}};
    memcpy(piece.bytes, encoding->bytes + done, piece.length);
    number = interner_put(&watched->pieces, &piece);
    encoding->failed = number == NO_RECORD;
  }
  return number;
}

/* This ends the checker's run, to see what is open. False if memory ran out. */
static bool add_standing(struct watched_system *watched, const struct standing *earlier) {
  const size_t spec_count = watched->space.check_count;
  struct standing *standing = vd__standing_save(watched->watch.checker, earlier);
  if (!standing || !ARRAY_RESERVE(&watched->debts, spec_count) ||
      !ARRAY_PUSH(&watched->standings, standing)) {
    vd__standing_free(standing);
    return false;
  }
  bool *debts = memset(watched->debts.items + watched->debts.count, 0, spec_count);
  watched->debts.count += spec_count;
  if (watched->standings.count > 1)
    watch_finish(&watched->watch);
  size_t spec;
  for (struct finding *debt; (debt = watch_take_violation(&watched->watch, &spec)); free(debt))
    debts[spec] = true;
  return true;
}

/* Of where the checker stands. 0 if memory ran out. */
static part_value number_standing(struct watched_system *watched, const struct standing *earlier) {
  const uint32_t piece = intern_standing(watched);
  if (piece == NO_RECORD)
    return 0;
  const struct table_entry *known = table_find(&watched->numbers, piece + 1);
  const size_t number = known ? known->number : watched->standings.count;
  return known || (add_standing(watched, earlier) &&
                   vd__table_put_number(&watched->numbers, piece + 1, number))
             ? (part_value)number
             : 0;
}

static bool is_at_rest(const uint64_t *key, const struct packing *packing) {
  for (rebec_slot slot = 1; FIRST_SYSTEM_PART + queue_part(slot) < packing->part_count; slot++)
    if (key_part(key, packing->berths[FIRST_SYSTEM_PART + queue_part(slot)]) != 0)
      return false;
  return true;
}

static void blame(struct watched_expander *expander, size_t spec, struct culprit culprit,
                  struct successors *out) {
  if (expander->culprits[spec].move != SIZE_MAX)
    return;
  expander->culprits[spec] = culprit;
  successors_fail(out, (check_id)spec);
}

/* The standing after the step, or 0 if memory ran out. A model has far fewer occasions than steps,
 * so most need no checker. */
static part_value follow(struct watched_expander *expander, const struct chapter *chapter,
                         struct occasion occasion, struct culprit culprit, struct successors *out) {
  struct watched_system *watched = expander->watched;
  struct watch *watch = &watched->watch;
  const uint64_t hash =
      mix(mix(occasion.standing, occasion.letter), mix(occasion.variables, occasion.choice));
  struct precedent *precedent = &watched->precedents[hash / 2 % PRECEDENTS];
  if (precedent->standing != 0 && memcmp(&precedent->occasion, &occasion, sizeof occasion) == 0)
    return precedent->standing;
  const struct standing *earlier = watched->standings.items[occasion.standing];
  const bool is_there = watched->present != 0 && watched->present == occasion.standing;
  watched->present = 0;
  if (!is_there && !vd__standing_restore(watch->checker, earlier))
    return 0;
  narrate(&watch->narrator, chapter);
  bool is_blameless = true;
  size_t spec;
  for (struct finding *finding; (finding = watch_take_violation(watch, &spec)); free(finding)) {
    blame(expander, spec, culprit, out);
    is_blameless = false;
  }
  const size_t known_count = watched->standings.count;
  const part_value standing = watch->narrator.lacks_memory ? 0 : number_standing(watched, earlier);
  if (watch->narrator.lacks_memory)
    return 0;
  if (is_blameless) {
    *precedent = (struct precedent){occasion, standing};
    watched->present = standing < known_count ? standing : 0; /* A new one has ended the run. */
  }
  return standing;
}

/* False if memory ran out. */
static bool watch_move(struct watched_expander *expander, const part_value *parts, size_t place,
                       uint32_t choice, struct successors *out) {
  struct watched_system *watched = expander->watched;
  const struct move *move = &expander->inner->moves.items[place];
  uint64_t *key = out->keys + move->successor * out->packing->width;
  const bool comes_to_rest = is_at_rest(key, out->packing);
  const struct chapter chapter =
      chapter_of_move(expander->inner, parts ? parts + FIRST_SYSTEM_PART : NULL, move);
  const struct occasion occasion = {parts ? parts[STANDING_PART] : 0, chapter.letter,
                                    chapter.before, choice};
  const part_value standing =
      follow(expander, &chapter, occasion, (struct culprit){place, comes_to_rest}, out);
  if (standing == 0)
    return false;
  successor_set(out, key, STANDING_PART, standing);
  for (size_t spec = 0; spec < watched->space.check_count; spec++)
    if ((comes_to_rest && watched_owes(watched, standing, spec)) ||
        (!parts && watched_owes(watched, 0, spec)))
      blame(expander, spec, (struct culprit){place, comes_to_rest}, out);
  return true;
}

/* The system sees its own parts alone. Its checks are not this space's, and a spec can tell apart
 * the orders that it might skip. */
static void expand_system(struct rebeca_expander *inner, const part_value *parts,
                          struct successors *out) {
  const struct packing *whole = out->packing;
  const struct packing own = {whole->berths + FIRST_SYSTEM_PART,
                              whole->part_count - FIRST_SYSTEM_PART, whole->width};
  const size_t failure_count = out->failures.count;
  out->packing = &own;
  inner->expander.expand(&inner->expander, parts ? parts + FIRST_SYSTEM_PART : NULL, out);
  out->packing = whole;
  out->failures.count = failure_count;
  out->ample_count = 0;
}

static void expand(struct expander *base, const part_value *parts, struct successors *out) {
  struct watched_expander *expander = watched_expander_of(base);
  const struct rebeca_expander *inner = expander->inner;
  struct narrator *narrator = &expander->watched->watch.narrator;
  for (size_t i = 0; i < expander->watched->space.check_count; i++)
    expander->culprits[i].move = SIZE_MAX;
  expand_system(expander->inner, parts, out);
  uint32_t choice = 0;
  for (size_t i = 0; !out->has_given_up && !narrator->lacks_memory && i < inner->moves.count; i++) {
    const struct move *move = &inner->moves.items[i];
    if (move->failure == NO_CHECK && !watch_move(expander, parts, i, choice, out))
      narrator->lacks_memory = true;
    choice = inner->runner.upshots.items[move->upshot].is_last ? 0 : choice + 1;
  }
  out->has_given_up |= narrator->lacks_memory;
}

static void close_expander(struct expander *base) {
  struct watched_expander *expander = watched_expander_of(base);
  expander->inner->expander.close(&expander->inner->expander);
  free(expander);
}

static struct expander *open_expander(struct space *space) {
  struct watched_system *watched = CONTAINER_OF(space, struct watched_system, space);
  struct watched_expander *expander =
      malloc(sizeof *expander + space->check_count * sizeof *expander->culprits);
  struct expander *inner = expander ? expander_open(&watched->system->space) : NULL;
  if (!inner) {
    free(expander);
    return NULL;
  }
  *expander =
      (struct watched_expander){{expand, close_expander}, watched, rebeca_expander_of(inner)};
  expander->inner->keeps_moves = true;
  return &expander->expander;
}

static const struct watched_system *watched_of(const struct space *space) {
  return (const struct watched_system *)space; /* which it begins */
}

static size_t count_parts(const struct space *space) {
  const struct space *inner = &watched_of(space)->system->space;
  return FIRST_SYSTEM_PART + inner->part_count(inner);
}

static part_value greatest(const struct space *space, size_t part) {
  const struct space *inner = &watched_of(space)->system->space;
  return part == STANDING_PART ? (part_value)watched_of(space)->standings.count
                               : inner->greatest(inner, part - FIRST_SYSTEM_PART);
}

static void print_label(const struct space *space, label_id label, struct text *out) {
  const struct space *inner = &watched_of(space)->system->space;
  inner->print_label(inner, label, out);
}

bool watched_open(struct watched_system *watched, struct system *system,
                  const struct model_specs *specs) {
  *watched = (struct watched_system){
      .space = {specs->unit->spec_count, open_expander, count_parts, greatest,
                .print_label = print_label},
      .system = system,
      .pieces = {.key_size = sizeof(struct fragment), .record_size = sizeof(struct fragment)},
      .precedents = calloc(PRECEDENTS, sizeof(struct precedent)),
  };
  return watch_open(&watched->watch, system, specs, false) && watched->precedents &&
         add_standing(watched, NULL);
}

void watched_close(struct watched_system *watched) {
  for (size_t i = 0; i < watched->standings.count; i++)
    vd__standing_free(watched->standings.items[i]);
  free(watched->standings.items);
  free(watched->debts.items);
  free(watched->precedents);
  vd__table_free(&watched->numbers);
  interner_free(&watched->pieces);
  vd__text_free(&watched->encoding);
  watch_close(&watched->watch);
}

bool watched_tell(struct tale *tale, struct walker *walker, const struct path *path, size_t spec) {
  const struct watched_expander *expander = watched_expander_of(walker->expansion.expander);
  const struct rebeca_expander *inner = expander->inner;
  state_index state = NO_STATE;
  *tale = (struct tale){0};
  for (size_t i = 0; i < path->edges.count; state = path->edges.items[i++].target)
    if (!walker_visit(walker, state) ||
        !tale_add(tale, chapter_of_move(inner, walker_parts(walker) + FIRST_SYSTEM_PART,
                                        move_along(inner, walker, state, path->edges.items[i]))))
      return false;
  if (!walker_visit(walker, state))
    return false;
  tale->ends_at_rest = expander->culprits[spec].comes_to_rest;
  return tale_add(tale, chapter_of_move(inner, walker_parts(walker) + FIRST_SYSTEM_PART,
                                        &inner->moves.items[expander->culprits[spec].move]));
}
