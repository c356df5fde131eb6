/* Reads and invents formulas. */
#include "tests/lts/formula.h"

#include <string.h>

/* In the order of their kinds, from LTL_NOT. */
static const char OPERATORS[] = "!XGF&|UW";

static struct ltl nodes[20000];
static size_t node_count;

void formulas_forget(void) {
  node_count = 0;
}

static const struct ltl *make(struct ltl node) {
  REQUIRE(node_count < COUNT_OF(nodes));
  nodes[node_count] = node;
  return &nodes[node_count++];
}

static const struct ltl *parse(const char **text) {
  *text += strspn(*text, " ");
  const char symbol = *(*text)++;
  REQUIRE(symbol != '\0');
  if (symbol >= 'a' && symbol <= 'z')
    return make((struct ltl){LTL_ATOM, .atom = (uint32_t)(symbol - 'a')});
  const struct ltl *left = parse(text);
  if (symbol == '>')
    return make((struct ltl){LTL_OR, 0, make((struct ltl){LTL_NOT, .left = left}), parse(text)});
  const enum ltl_kind kind = LTL_NOT + (strchr(OPERATORS, symbol) - OPERATORS);
  return make((struct ltl){kind, 0, left, kind >= LTL_AND ? parse(text) : NULL});
}

const struct ltl *formula_parse(const char *text) {
  const struct ltl *formula = parse(&text);
  REQUIRE(*text == '\0');
  return formula;
}

void formula_invent(uint64_t *seed, uint32_t operator_count, struct text *out) {
  if (operator_count == 0) {
    vd__text_append(out, &"abc"[random_below(seed, 3)], 1);
    return;
  }
  /* G F and F G are common in use, and have rules of their own. */
  if (operator_count >= 2 && random_below(seed, 6) == 0) {
    vd__text_add(out, random_below(seed, 2) ? "GF" : "FG");
    formula_invent(seed, operator_count - 2, out);
    return;
  }
  const uint32_t choice = random_below(seed, sizeof OPERATORS - 1);
  const bool is_binary = LTL_NOT + choice >= LTL_AND;
  const uint32_t left_count = is_binary ? random_below(seed, operator_count) : operator_count - 1;
  vd__text_append(out, &OPERATORS[choice], 1);
  formula_invent(seed, left_count, out);
  if (is_binary)
    formula_invent(seed, operator_count - 1 - left_count, out);
}
