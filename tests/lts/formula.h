/* Formulas for tests. They last until formulas_forget. */
#ifndef TESTS_LTS_FORMULA_H
#define TESTS_LTS_FORMULA_H

#include "tests/lts/table.h"

void formulas_forget(void);

/* In prefix notation. Atoms are a to z, from 0, and the operators are ! X G F & | U W, and > for
 * implication. Spaces mean nothing. */
const struct ltl *formula_parse(const char *text);

/* Appends one over three atoms, in that notation. */
void formula_invent(uint64_t *seed, uint32_t operator_count, struct text *out);

#endif
