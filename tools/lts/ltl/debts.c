/* Clears the bits of debts. */
#include "tools/lts/ltl/debts.h"

void debts_begin(const struct product *product, uint64_t *debts) {
  const size_t width = debts_width(product);
  const uint32_t odd_bits = product->world->process_count % DEBT_BITS;
  for (size_t i = 0; i < width; i++)
    debts[i] = UINT64_MAX;
  if (odd_bits > 0)
    debts[width - 1] >>= DEBT_BITS - odd_bits;
}

static bool pay(uint64_t *word, uint64_t bits) {
  const bool was_owed = (*word & bits) != 0;
  *word &= ~bits;
  return was_owed;
}

static bool pay_process(uint64_t *debts, uint32_t process) {
  return pay(&debts[OBLIGATION_WORDS + process / DEBT_BITS], UINT64_C(1) << process % DEBT_BITS);
}

bool debts_pay_by_arc(const struct product *product, uint64_t *debts, struct arc arc) {
  struct ltl_world *world = product->world;
  const obligations met = ~product_move(product, arc)->postponed;
  const uint32_t process =
      arc.edge.label == STUTTER ? NO_PROCESS : world->process_of(world, arc.edge.label);
  bool has_paid = process != NO_PROCESS && pay_process(debts, process);
  for (size_t i = 0; i < OBLIGATION_WORDS; i++)
    has_paid |= pay(&debts[i], (uint64_t)(met >> i * DEBT_BITS));
  return has_paid;
}

bool debts_pay_by_state(const struct product *product, uint64_t *debts, const part_value *parts) {
  struct ltl_world *world = product->world;
  bool has_paid = false;
  for (uint32_t process = 0; process < world->process_count; process++)
    if (world->is_idle(world, parts, process))
      has_paid |= pay_process(debts, process);
  return has_paid;
}

bool debts_are_paid(const struct product *product, const uint64_t *debts) {
  for (size_t i = 0; i < debts_width(product); i++)
    if (debts[i] != 0)
      return false;
  return true;
}
