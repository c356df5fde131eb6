/* What a cycle of a product has yet to do to be fair and accepted: for each obligation, take a move
 * that does not postpone it, and for each process, take its step or find it idle.
 *
 * Debts are words with a bit for each of those, the obligations first. */
#ifndef TOOLS_LTS_LTL_DEBTS_H
#define TOOLS_LTS_LTL_DEBTS_H

#include "tools/lts/ltl/product.h"

enum { DEBT_BITS = 64, OBLIGATION_WORDS = MOST_OBLIGATIONS / DEBT_BITS };

static inline size_t debts_width(const struct product *product) {
  return OBLIGATION_WORDS + ((size_t)product->world->process_count + DEBT_BITS - 1) / DEBT_BITS;
}

/* Those of a cycle that has done nothing. */
void debts_begin(const struct product *product, uint64_t *debts);

/* These two return whether they paid any. */
bool debts_pay_by_arc(const struct product *product, uint64_t *debts, struct arc arc);
bool debts_pay_by_state(const struct product *product, uint64_t *debts, const part_value *parts);

bool debts_are_paid(const struct product *product, const uint64_t *debts);

#endif
