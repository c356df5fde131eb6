/* The names that an actor has learned. */
#include "monitor/check/acquaintance.h"

#include <stdlib.h>

#include "monitor/check/roster.h"

enum { FEWEST_BITS = 4, MOST_BITS = 31 };

static size_t capacity_of(const struct acquaintance *known) {
  return known->rest ? (size_t)1 << known->bits : 0;
}

static void add_to_rest(struct acquaintance *known, vd_ref name) {
  *acquaintance_place(known, name) = name;
  known->count++;
}

/* Moves the living to a table that they fill no more than a quarter of. */
static bool make_room(struct acquaintance *known, const struct roster *roster) {
  const struct acquaintance full = *known;
  size_t living = 0;
  for (size_t i = 0; i < capacity_of(&full); i++)
    living += roster_living(roster, full.rest[i]) != NULL;
  uint32_t bits = FEWEST_BITS;
  while (bits < MOST_BITS && ((size_t)1 << bits) < 4 * living)
    bits++;
  vd_ref *rest = calloc((size_t)1 << bits, sizeof *rest);
  if (!rest)
    return false;
  known->rest = rest;
  known->count = 0;
  known->bits = bits;
  for (size_t i = 0; i < capacity_of(&full); i++)
    if (roster_living(roster, full.rest[i]))
      add_to_rest(known, full.rest[i]);
  free(full.rest);
  return true;
}

bool vd__acquaintance_add(struct acquaintance *known, vd_ref name, const struct roster *roster) {
  for (size_t i = 0; i < FIRST_NAMES; i++) {
    if (vd_ref_is_null(known->first[i])) {
      known->first[i] = name;
      return true;
    }
  }
  if (known->count >= capacity_of(known) / 2 && !make_room(known, roster))
    return false;
  add_to_rest(known, name);
  return true;
}

void vd__acquaintance_free(struct acquaintance *known) {
  free(known->rest);
  *known = (struct acquaintance){0};
}
