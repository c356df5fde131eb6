/* Sets and maps of a forest, against arrays of flags. */
#include <criterion/criterion.h>

#include "base/random.h"
#include "tools/lts/refine/forest.h"

enum { KEYS = 3, MEMBERS = 300, MAPS = 150 };

struct twin {
  tree map;
  bool has[KEYS][MEMBERS];
};

static void put(struct forest *forest, struct twin *twin, uint32_t spread, uint32_t key,
                uint32_t member) {
  twin->has[key][member] = true;
  twin->map =
      tree_union(forest, twin->map, map_of(forest, key * spread, set_of(forest, member * spread)));
}

/* Whether it has just those members, and is the tree that they give when put in one by one. */
static bool is_true_to_its_flags(struct forest *forest, const struct twin *twin, uint32_t spread) {
  struct twin again = {0};
  for (uint32_t key = 0; key < KEYS; key++) {
    const tree set = map_get(forest, twin->map, key * spread);
    for (uint32_t member = 0; member < MEMBERS; member++) {
      if (set_has(forest, set, member * spread) != twin->has[key][member])
        return false;
      if (twin->has[key][member])
        put(forest, &again, spread, key, member);
    }
  }
  return again.map == twin->map;
}

/* Piles up some of the first `count`, perhaps more than once each. */
static void unite_some(struct forest *forest, struct twin *twins, size_t count, uint64_t *random) {
  struct twin *whole = &twins[count];
  for (uint64_t left = next_random(random) % count; left > 0; left--) {
    const struct twin *part = &twins[next_random(random) % count];
    pile_add(forest, part->map);
    for (size_t key = 0; key < KEYS; key++)
      for (size_t member = 0; member < MEMBERS; member++)
        whole->has[key][member] |= part->has[key][member];
  }
  whole->map = pile_unite(forest, 0);
}

Test(forest, equal_maps_are_one_tree_however_they_were_made) {
  static const uint32_t spreads[] = {1, 7, 64, UINT32_MAX / MEMBERS};
  struct effort effort = {.allowance = &(struct allowance){.deadline = NEVER, .memory = SIZE_MAX}};
  uint64_t random = 0;
  for (const uint32_t *spread = spreads; spread < spreads + COUNT_OF(spreads); spread++) {
    struct twin twins[MAPS] = {0};
    struct forest forest;
    cr_assert(forest_open(&forest, MEMBERS, &effort));
    for (size_t i = 0; i < MAPS; i++) {
      if (i > MAPS * 2 / 3)
        unite_some(&forest, twins, i, &random);
      for (uint64_t left = next_random(&random) % 8; left > 0; left--) {
        const uint32_t key = (uint32_t)(next_random(&random) % KEYS);
        put(&forest, &twins[i], *spread, key, (uint32_t)(next_random(&random) % MEMBERS));
      }
      cr_assert(is_true_to_its_flags(&forest, &twins[i], *spread), "spread %u, map %zu", *spread,
                i);
    }
    forest_close(&forest);
  }
}
