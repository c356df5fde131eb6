/* Unfolds terms by the laws a U b = b || a && X (a U b) and a R b = b && (a || X (a R b)). Since
 * the letter is known, the atoms leave no choices, and most terms have just one way. */
#include "tools/lts/ltl/tableau.h"

#include <stdlib.h>

enum { MOST_WAYS = 1024, MOST_COMPARISONS = 1 << 24 };

struct term_notes {
  obligations bit;     /* or 0 */
  obligations implied; /* those that are unfolded whenever it is */
  uint64_t round;      /* in which `ways` were found */
  struct ways ways;
  bool is_used;
};

static const struct ways NO_WAY = {0, 0};
static const struct ways FREE_WAY = {0, 1}; /* the first, which leaves nothing */

static bool give_bit(struct tableau *tableau, term_id id) {
  if (tableau->notes[id].bit)
    return true;
  if (!effort_needs(tableau->negation->effort, tableau->term_count < MOST_OBLIGATIONS, CUT_SIZE))
    return false;
  tableau->notes[id].bit = (obligations)1 << tableau->term_count;
  tableau->terms[tableau->term_count++] = id;
  return true;
}

static bool give_bits(struct tableau *tableau, term_id id) {
  if (id == NO_TERM || tableau->notes[id].is_used)
    return true;
  tableau->notes[id].is_used = true;
  const struct term *term = negation_term(tableau->negation, id);
  if (term->kind >= TERM_NEXT && !give_bit(tableau, term->kind == TERM_NEXT ? term->right : id))
    return false;
  return give_bits(tableau, term->left) && give_bits(tableau, term->right);
}

static void note_implied(struct tableau *tableau, term_id id) {
  const struct term *term = negation_term(tableau->negation, id);
  struct term_notes *notes = tableau->notes;
  if (term->kind == TERM_AND)
    notes[id].implied |= notes[term->left].bit | notes[term->left].implied;
  if (term->kind == TERM_AND || term->kind == TERM_RELEASE)
    notes[id].implied |= notes[term->right].bit | notes[term->right].implied;
}

bool tableau_open(struct tableau *tableau, const struct negation *negation, struct goal goal,
                  const struct letters *letters) {
  *tableau = (struct tableau){
      negation, letters,
      .notes = effort_allocate(negation->effort, goal.whole + 1, sizeof *tableau->notes)};
  if (!tableau->notes || !give_bit(tableau, goal.whole) || !give_bit(tableau, goal.core) ||
      !give_bits(tableau, goal.whole))
    return false;
  for (term_id id = 0; id <= goal.whole; id++)
    if (tableau->notes[id].is_used)
      note_implied(tableau, id);
  return effort_got_memory(negation->effort, ARRAY_PUSH(&tableau->ways, (struct way){0}));
}

void tableau_close(struct tableau *tableau) {
  free(tableau->notes);
  free(tableau->ways.items);
}

obligations tableau_obligation(const struct tableau *tableau, term_id term) {
  return tableau->notes[term].bit;
}

static bool asks_no_more(struct way way, struct way other) {
  return !(way.next & ~other.next) && !(way.postponed & ~other.postponed);
}

static struct ways begin_ways(const struct tableau *tableau) {
  return (struct ways){(uint32_t)tableau->ways.count, 0};
}

/* To those that were last begun. */
static bool add_way(struct tableau *tableau, struct ways *ways, struct way way) {
  struct effort *effort = tableau->negation->effort;
  tableau->comparisons += ways->count + 1;
  if (!effort_needs(effort, ways->count <= MOST_WAYS && tableau->comparisons <= MOST_COMPARISONS,
                    CUT_SIZE))
    return false;
  struct way *items = tableau->ways.items + ways->first;
  for (size_t i = 0; i < ways->count; i++)
    if (asks_no_more(items[i], way))
      return true;
  uint32_t kept = 0;
  for (size_t i = 0; i < ways->count; i++)
    if (!asks_no_more(way, items[i]))
      items[kept++] = items[i];
  tableau->ways.count = ways->first + kept;
  const bool has_memory = ARRAY_PUSH(&tableau->ways, way);
  ways->count = kept + has_memory;
  return effort_got_memory(effort, has_memory);
}

static struct ways only(struct tableau *tableau, struct way way) {
  struct ways ways = begin_ways(tableau);
  return add_way(tableau, &ways, way) ? ways : NO_WAY;
}

static struct ways either(struct tableau *tableau, struct ways a, struct ways b) {
  if (a.count == 0 || b.count == 0)
    return a.count == 0 ? b : a;
  struct ways ways = begin_ways(tableau);
  for (size_t i = 0; i < a.count + b.count; i++) {
    const size_t place = i < a.count ? a.first + i : b.first + i - a.count;
    if (!add_way(tableau, &ways, tableau->ways.items[place]))
      return NO_WAY;
  }
  return ways;
}

static struct ways both(struct tableau *tableau, struct ways a, struct ways b) {
  struct ways ways = begin_ways(tableau);
  for (size_t i = a.first; i < a.first + a.count; i++)
    for (size_t j = b.first; j < b.first + b.count; j++) {
      const struct way *items = tableau->ways.items;
      const struct way way = {items[i].next | items[j].next,
                              items[i].postponed | items[j].postponed};
      if (!add_way(tableau, &ways, way))
        return NO_WAY;
    }
  return ways;
}

static struct ways unfold(struct tableau *tableau, term_id id);

static struct ways unfold_afresh(struct tableau *tableau, term_id id) {
  const struct term *term = negation_term(tableau->negation, id);
  const obligations bit = tableau->notes[id].bit;
  if (term->kind == TERM_ATOM || term->kind == TERM_NOT_ATOM) {
    const bool holds = letter_has(tableau->letters, tableau->letter, term->atom);
    return holds == (term->kind == TERM_ATOM) ? FREE_WAY : NO_WAY;
  }
  if (term->kind == TERM_NEXT)
    return only(tableau, (struct way){tableau->notes[term->right].bit, 0});
  const struct ways absent = term->kind == TERM_UNTIL ? FREE_WAY : NO_WAY;
  const struct ways left = term->left == NO_TERM ? absent : unfold(tableau, term->left);
  if (term->kind == TERM_AND && left.count == 0)
    return NO_WAY;
  const struct ways right = unfold(tableau, term->right);
  switch (term->kind) {
  case TERM_AND:
    return both(tableau, left, right);
  case TERM_OR:
    return either(tableau, left, right);
  case TERM_UNTIL:
    return either(tableau, right, both(tableau, left, only(tableau, (struct way){bit, bit})));
  default:
    return both(tableau, right, either(tableau, left, only(tableau, (struct way){bit, 0})));
  }
}

static struct ways unfold(struct tableau *tableau, term_id id) {
  struct term_notes *notes = &tableau->notes[id];
  if (notes->round != tableau->round) {
    notes->ways = unfold_afresh(tableau, id);
    notes->round = tableau->round;
  }
  return notes->ways;
}

/* So G F a is one state, whether or not F a is waiting. */
static obligations without_implied(const struct tableau *tableau, obligations all) {
  obligations implied = 0;
  for (size_t i = 0; i < tableau->term_count; i++)
    if (all >> i & 1)
      implied |= tableau->notes[tableau->terms[i]].implied;
  return all & ~implied;
}

bool tableau_unfold(struct tableau *tableau, obligations due, letter_id letter, struct ways *ways) {
  tableau->round++;
  tableau->letter = letter;
  tableau->comparisons = 0;
  tableau->ways.count = FREE_WAY.count;
  *ways = FREE_WAY;
  for (size_t i = 0; i < tableau->term_count && ways->count > 0; i++)
    if (due >> i & 1)
      *ways = both(tableau, *ways, unfold(tableau, tableau->terms[i]));
  struct way *items = tableau->ways.items + ways->first;
  for (size_t i = 0; i < ways->count; i++)
    items[i].next = without_implied(tableau, items[i].next);
  return tableau->negation->effort->cut == CUT_NONE;
}
