/* Gives each part its bits. */
#include "tools/lts/packing.h"

#include <stdlib.h>
#include <string.h>

enum { WORD_BITS = 64, PART_BITS = 32 };

static uint32_t bits_of(part_value value) {
  return value ? PART_BITS - (uint32_t)__builtin_clz(value) : 0;
}

/* Returns how many words that takes. */
static size_t place_berths(struct packing *packing) {
  uint32_t word = 0;
  uint32_t used = 0;
  for (struct berth *berth = packing->berths; berth < packing->berths + packing->part_count;
       berth++) {
    if (used + bits_of(berth->most) > WORD_BITS) {
      word++;
      used = 0;
    }
    *berth = (struct berth){word, used % WORD_BITS, berth->most};
    used += bits_of(berth->most);
  }
  return word + 1;
}

static bool try_to_widen(struct packing *packing, struct berth *berth) {
  const part_value most = berth->most;
  berth->most = most << 1 | 1;
  if (berth->most != most && place_berths(packing) == packing->width)
    return true;
  berth->most = most;
  return false;
}

bool packing_make(struct packing *packing, const part_value *greatest, size_t part_count) {
  *packing = (struct packing){calloc(part_count + 1, sizeof *packing->berths), part_count, 1};
  if (!packing->berths)
    return false;
  for (size_t i = 0; i < part_count; i++)
    packing->berths[i].most = (part_value)((UINT64_C(1) << bits_of(greatest[i])) - 1);
  packing->width = place_berths(packing);
  for (bool has_widened = true; has_widened;) {
    has_widened = false;
    for (size_t i = 0; i < part_count; i++)
      has_widened |= try_to_widen(packing, &packing->berths[i]);
  }
  (void)place_berths(packing);
  return true;
}

bool packings_equal(const struct packing *a, const struct packing *b) {
  return a->part_count == b->part_count &&
         memcmp(a->berths, b->berths, a->part_count * sizeof *a->berths) == 0;
}
