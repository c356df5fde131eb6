/* Writes a translation. A number is a word of as many bits as its interval needs, and is signed
 * only if it may be negative. A term that is used twice, or is deep, gets a DEFINE. */
#include <inttypes.h>

#include "tools/export/smv.h"
#include "tools/export/smv_state.h"

enum { DEEPEST_INLINE = 4, LONGEST_TEXT = 1 << 28 };

struct usage {
  uint32_t count;
  uint32_t depth;
  uint32_t name; /* from 1, or 0 if it is written where it is used */
};

struct printer {
  const struct translation *translation;
  const struct model *model;
  struct usage *usages; /* by term */
  struct text *out;
};

struct format {
  unsigned bits;
  bool is_signed;
};

#define SAY(printer, ...) vd__text_printf((printer)->out, __VA_ARGS__)

static struct term term_in(const struct printer *printer, term_id id) {
  return term_at(&printer->translation->terms, id);
}

static struct format format_for(struct interval range) {
  return (struct format){bits_for(range), range.low < 0};
}

static void print_word(const struct printer *printer, int64_t value, struct format format) {
  const uint64_t bits = (uint64_t)value & UINT64_MAX >> (64 - format.bits);
  if (format.is_signed && bits >> (format.bits - 1))
    SAY(printer, "signed(0ud%u_%" PRIu64 ")", format.bits, bits);
  else
    SAY(printer, "0%cd%u_%" PRIu64, format.is_signed ? 's' : 'u', format.bits, bits);
}

static void print_constant(const struct printer *printer, enum sort sort, int64_t value,
                           struct interval range) {
  if (sort == SORT_TRUTH)
    SAY(printer, "%s", value ? "TRUE" : "FALSE");
  else if (sort == SORT_NUMBER)
    print_word(printer, value, format_for(range));
  else if (value == 0)
    SAY(printer, "none");
  else if (sort == SORT_REBEC)
    SAY(printer, "%s#", printer->model->rebecs.items[value - 1].name);
  else
    SAY(printer, "%s#%" PRId64, printer->model->selectors.items[value - 1]->name, value);
}

static void print_definition(const struct printer *printer, struct term term);

static void print_term(const struct printer *printer, term_id id) {
  if (printer->usages[id].name)
    SAY(printer, "t%" PRIu32, printer->usages[id].name);
  else
    print_definition(printer, term_in(printer, id));
}

/* What turns a word of one format to the same number in another, modulo its size. */
static void open_conversion(const struct printer *printer, struct format from, struct format to) {
  if (to.is_signed != (from.is_signed && to.bits >= from.bits))
    SAY(printer, "%s(", to.is_signed ? "signed" : "unsigned");
  if (to.bits != from.bits)
    SAY(printer, "%s(", to.bits > from.bits ? "extend" : "");
}

static void close_conversion(const struct printer *printer, struct format from, struct format to) {
  if (to.bits > from.bits)
    SAY(printer, ", %u)", to.bits - from.bits);
  if (to.bits < from.bits)
    SAY(printer, ")[%u:0]", to.bits - 1);
  if (to.is_signed != (from.is_signed && to.bits >= from.bits))
    SAY(printer, ")");
}

/* The format matters only for a number. */
static void print_as(const struct printer *printer, term_id id, struct format format) {
  const struct term term = term_in(printer, id);
  if (term.sort != SORT_NUMBER) {
    print_term(printer, id);
  } else if (term.kind == TERM_CONSTANT) {
    print_word(printer, term.range.low, format);
  } else {
    open_conversion(printer, format_for(term.range), format);
    print_term(printer, id);
    close_conversion(printer, format_for(term.range), format);
  }
}

static struct format common_format(const struct printer *printer, struct term term) {
  return format_for(
      hull(term_in(printer, term.operands[0]).range, term_in(printer, term.operands[1]).range));
}

static void print_infix(const struct printer *printer, struct term term, const char *sign,
                        struct format format) {
  SAY(printer, "(");
  print_as(printer, term.operands[0], format);
  SAY(printer, " %s ", sign);
  print_as(printer, term.operands[1], format);
  SAY(printer, ")");
}

/* NuSMV rejects a divisor that is 0 in any state, even one that is never reached. */
static void print_divisor(const struct printer *printer, term_id id, struct format format) {
  const struct term divisor = term_in(printer, id);
  if (divisor.kind == TERM_CONSTANT) {
    print_word(printer, divisor.range.low ? divisor.range.low : 1, format);
    return;
  }
  SAY(printer, "(");
  print_as(printer, id, format);
  SAY(printer, " = ");
  print_word(printer, 0, format);
  SAY(printer, " ? ");
  print_word(printer, 1, format);
  SAY(printer, " : ");
  print_as(printer, id, format);
  SAY(printer, ")");
}

/* The low bits of a quotient, a remainder or a right shift depend on all of the operands'. */
static void print_arithmetic(const struct printer *printer, struct term term) {
  static const char *const signs[] = {
      [OPERATOR_ADD] = "+",          [OPERATOR_SUBTRACT] = "-",    [OPERATOR_MULTIPLY] = "*",
      [OPERATOR_DIVIDE] = "/",       [OPERATOR_REMAINDER] = "mod", [OPERATOR_SHIFT_LEFT] = "<<",
      [OPERATOR_SHIFT_RIGHT] = ">>", [OPERATOR_BIT_AND] = "&",     [OPERATOR_BIT_OR] = "|",
      [OPERATOR_BIT_XOR] = "xor"};
  const bool divides = term.number == OPERATOR_DIVIDE || term.number == OPERATOR_REMAINDER;
  const struct format result = format_for(term.range);
  if (!divides && term.number != OPERATOR_SHIFT_LEFT && term.number != OPERATOR_SHIFT_RIGHT) {
    print_infix(printer, term, signs[term.number], result);
    return;
  }
  struct format format = term.number == OPERATOR_SHIFT_LEFT ? result : common_format(printer, term);
  format.bits += divides && format.is_signed; /* for the least number divided by -1 */
  open_conversion(printer, format, result);
  SAY(printer, "(");
  print_as(printer, term.operands[0], format);
  SAY(printer, " %s ", signs[term.number]);
  if (divides)
    print_divisor(printer, term.operands[1], format);
  else
    SAY(printer, "%" PRId64,
        MIN(term_in(printer, term.operands[1]).range.low, (int64_t)format.bits));
  SAY(printer, ")");
  close_conversion(printer, format, result);
}

static struct format choice_format(const struct printer *printer, size_t number) {
  return format_for((struct interval){0, printer->translation->choices.items[number] - 1});
}

static void print_definition(const struct printer *printer, struct term term) {
  static const char *const signs[] = {
      [TERM_AND] = "&", [TERM_OR] = "|", [TERM_EQUAL] = "=", [TERM_LESS] = "<"};
  const struct format format = format_for(term.range);
  switch (term.kind) {
  case TERM_CONSTANT:
    print_constant(printer, term.sort, term.range.low, term.range);
    break;
  case TERM_CELL:
    SAY(printer, "%s", printer->translation->cells.items[term.number].name);
    break;
  case TERM_CHOICE:
    open_conversion(printer, choice_format(printer, term.number), format);
    SAY(printer, "choice%" PRIu32, term.number + 1);
    close_conversion(printer, choice_format(printer, term.number), format);
    break;
  case TERM_SCHEDULED:
    SAY(printer, "scheduled");
    break;
  case TERM_NOT:
    SAY(printer, "!");
    print_term(printer, term.operands[0]);
    break;
  case TERM_IF:
    SAY(printer, "(");
    print_term(printer, term.operands[0]);
    SAY(printer, " ? ");
    print_as(printer, term.operands[1], format);
    SAY(printer, " : ");
    print_as(printer, term.operands[2], format);
    SAY(printer, ")");
    break;
  case TERM_ARITHMETIC:
    print_arithmetic(printer, term);
    break;
  case TERM_WRAPPED:
  case TERM_NARROWED:
    print_as(printer, term.operands[0], format);
    break;
  default:
    print_infix(printer, term, signs[term.kind], common_format(printer, term));
  }
}

static bool is_variable(const struct cell *cell) {
  return cell->range.low < cell->range.high;
}

static void name_terms(const struct printer *printer) {
  const struct translation *translation = printer->translation;
  const struct properties *properties = &printer->model->properties;
  struct usage *usages = printer->usages;
  for (size_t i = 0; i < translation->cells.count; i++)
    usages[translation->cells.items[i].next].count++;
  for (size_t i = 0; i < properties->assertions.count + properties->atoms.count; i++)
    usages[translation->conditions[i]].count++;
  for (size_t id = translation->terms.all.count; id-- > 0;)
    for (size_t i = 0; usages[id].count > 0 && i < COUNT_OF((struct term){0}.operands); i++)
      usages[term_at(&translation->terms, (term_id)id).operands[i]].count++;
  for (term_id id = 0, names = 0; id < translation->terms.all.count; id++) {
    const struct term term = term_in(printer, id);
    if (usages[id].count == 0 || term.kind < TERM_NOT)
      continue;
    uint32_t depth = 0;
    for (size_t i = 0; i < COUNT_OF(term.operands); i++)
      depth = MAX(depth, usages[term.operands[i]].depth + 1);
    if (depth > 1 && (usages[id].count > 1 || depth > DEEPEST_INLINE))
      usages[id].name = ++names;
    else
      usages[id].depth = depth;
  }
}

/* A queue holds only what its rebec serves, from those that send to it. */
static bool may_hold(const struct printer *printer, const struct cell *cell, int64_t value) {
  const struct region *region = &printer->translation->regions[cell->owner];
  if (value == 0 || cell->owner == 0)
    return true;
  if (cell->sort == SORT_MESSAGE)
    return region->class->servers[value - 1] != NULL;
  return cell->leader != region->queue + SENDER_CELL || value >= region->lowest_sender;
}

static void print_symbols(const struct printer *printer, const struct cell *cell) {
  const char *separator = "";
  for (int64_t value = cell->range.low; value <= cell->range.high; value++) {
    if (!may_hold(printer, cell, value))
      continue;
    SAY(printer, "%s", separator);
    print_constant(printer, cell->sort, value, cell->range);
    separator = ", ";
  }
}

static void print_inputs(const struct printer *printer) {
  SAY(printer, "-- Translated from Rebeca by `vedette export`.\n"
               "-- r$v is the variable v of the rebec r, and r#1#message the head of its queue.\n"
               "MODULE main\n\nCONSTANTS\n  ");
  print_symbols(printer, &(struct cell){.sort = SORT_MESSAGE,
                                        .range.high = (int64_t)printer->model->selectors.count});
  SAY(printer, ";\n\nIVAR\n  scheduled : {");
  print_symbols(printer, &(struct cell){.sort = SORT_REBEC,
                                        .range.high = (int64_t)printer->model->rebecs.count});
  SAY(printer, "};\n");
  for (size_t i = 0; i < printer->translation->choices.count; i++)
    SAY(printer, "  choice%zu : unsigned word[%u];\n", i + 1, choice_format(printer, i).bits);
}

static void print_cell(const struct printer *printer, const struct cell *cell) {
  if (!is_variable(cell)) {
    SAY(printer, "DEFINE %s := ", cell->name);
    print_constant(printer, cell->sort, cell->range.low, cell->range);
    SAY(printer, ";\n");
    return;
  }
  const struct format format = format_for(cell->range);
  SAY(printer, "VAR %s : ", cell->name);
  if (cell->sort == SORT_TRUTH) {
    SAY(printer, "boolean");
  } else if (cell->sort == SORT_NUMBER) {
    SAY(printer, "%s word[%u]", format.is_signed ? "signed" : "unsigned", format.bits);
  } else {
    SAY(printer, "{");
    print_symbols(printer, cell);
    SAY(printer, "}");
  }
  SAY(printer, ";\nASSIGN next(%s) := ", cell->name);
  print_as(printer, cell->next, format);
  SAY(printer, ";\n");
}

static void print_rebec(const struct printer *printer, const struct rebec *rebec) {
  const struct region *region = &printer->translation->regions[ref_slot(rebec->ref)];
  const char *name = rebec->name;
  SAY(printer, "\n-- The rebec %s, of the class %s.\n", name, rebec->class->type.name);
  for (size_t i = region->variables; i <= region->overflow; i++)
    print_cell(printer, &printer->translation->cells.items[i]);
  SAY(printer, "DEFINE %s#idle := %s#1#message = none;\n", name, name);
  SAY(printer, "TRANS scheduled = %s# -> !%s#idle\n", name, name);
  SAY(printer, "JUSTICE scheduled = %s# | %s#idle\n", name, name);
}

static void print_for_all(const struct printer *printer, const char *start, const char *sign,
                          const char *suffix) {
  SAY(printer, "DEFINE %s", start);
  for (size_t i = 0; i < printer->model->rebecs.count; i++)
    SAY(printer, " %s %s#%s", sign, printer->model->rebecs.items[i].name, suffix);
  SAY(printer, ";\n");
}

static void print_failures(const struct printer *printer) {
  SAY(printer, "\n-- Nothing runs after a step that fails, and no fair run has such a step.\n");
  for (size_t i = 0; i < FIRST_REBEC_CELL; i++)
    print_cell(printer, &printer->translation->cells.items[i]);
  print_for_all(printer, "overflow := FALSE", "|", "overflow");
  print_for_all(printer, "idle := TRUE", "&", "idle");
  SAY(printer, "DEFINE failed := overflow | assertion_failed | run_time_error;\n"
               "TRANS scheduled = none <-> (idle | failed)\n"
               "JUSTICE !failed\n");
}

static void print_starts(const struct printer *printer) {
  const struct translation *translation = printer->translation;
  SAY(printer, "\n-- What the constructors leave.\nINIT\n");
  for (size_t first = 0; first < translation->starts.count; first += translation->cells.count) {
    SAY(printer, "  %sTRUE\n", first > 0 ? "| " : "");
    for (size_t i = 0; i < translation->cells.count; i++) {
      const struct cell *cell = &translation->cells.items[i];
      if (!is_variable(cell))
        continue;
      SAY(printer, "    & %s = ", cell->name);
      print_constant(printer, cell->sort, translation->starts.items[first + i], cell->range);
      SAY(printer, "\n");
    }
  }
}

static void print_formula(const struct printer *printer, const struct ltl *formula) {
  /* The operands stand where the digits are. */
  static const char *const patterns[] = {
      [LTL_NOT] = "!(1)",      [LTL_NEXT] = "(X 1)",
      [LTL_ALWAYS] = "(G 1)",  [LTL_EVENTUALLY] = "(F 1)",
      [LTL_AND] = "(1 & 2)",   [LTL_OR] = "(1 | 2)",
      [LTL_UNTIL] = "(1 U 2)", [LTL_WEAK_UNTIL] = "((1 U 2) | (G 1))"};
  printer->out->failed |= printer->out->length > LONGEST_TEXT;
  if (formula->kind == LTL_ATOM) {
    SAY(printer, "atom%" PRIu32, formula->atom + 1);
    return;
  }
  for (const char *at = patterns[formula->kind]; *at && !printer->out->failed; at++)
    if (*at == '1' || *at == '2')
      print_formula(printer, *at == '1' ? formula->left : formula->right);
    else
      vd__text_append(printer->out, at, 1);
}

static void print_properties(const struct printer *printer) {
  const struct properties *properties = &printer->model->properties;
  const term_id *condition = printer->translation->conditions;
  SAY(printer, "\n-- The claims, in the order of `vedette verify`.\n");
  if (!printer->translation->system->options.allows_deadlock)
    SAY(printer, "INVARSPEC NAME no_deadlock := failed | !idle\n");
  SAY(printer, "INVARSPEC NAME no_overflow := !overflow\n"
               "INVARSPEC NAME no_failed_assertion := !assertion_failed\n"
               "INVARSPEC NAME no_run_time_error := !run_time_error\n");
  for (size_t i = 0; i < properties->assertions.count; i++) {
    const char *name = properties->assertions.items[i].name;
    SAY(printer, "DEFINE %s#holds := ", name);
    print_term(printer, *condition++);
    SAY(printer, ";\nINVARSPEC NAME %s#assertion := failed | %s#holds\n", name, name);
  }
  for (size_t i = 0; i < properties->atoms.count; i++) {
    SAY(printer, "DEFINE atom%zu := ", i + 1);
    print_term(printer, *condition++);
    SAY(printer, ";\n");
  }
  for (size_t i = 0; i < properties->formulas.count; i++) {
    SAY(printer, "LTLSPEC NAME %s#ltl := ", properties->formulas.items[i].name);
    print_formula(printer, properties->formulas.items[i].formula);
    SAY(printer, "\n");
  }
}

static void print_translation(const struct printer *printer) {
  name_terms(printer);
  print_inputs(printer);
  for (size_t i = 0; i < printer->model->rebecs.count; i++)
    print_rebec(printer, &printer->model->rebecs.items[i]);
  print_failures(printer);
  print_starts(printer);
  SAY(printer, "\n-- What the message servers compute.\n");
  for (term_id id = 0; id < printer->translation->terms.all.count; id++) {
    if (!printer->usages[id].name)
      continue;
    SAY(printer, "DEFINE t%" PRIu32 " := ", printer->usages[id].name);
    print_definition(printer, term_in(printer, id));
    SAY(printer, ";\n");
  }
  print_properties(printer);
}

bool smv_write(struct system *system, FILE *out, struct text *error) {
  struct text text = {0};
  struct translation translation;
  if (translation_open(&translation, system, error)) {
    struct usage *usages =
        vd__arena_allocate(&translation.arena, translation.terms.all.count * sizeof *usages);
    if (usages)
      print_translation(&(struct printer){&translation, system->model, usages, &text});
    if (!usages || text.failed)
      smv_refuse(&translation, system->model->main->span, "out of memory");
  }
  const bool is_done = !translation.has_failed;
  if (is_done)
    (void)fputs(vd__text_string(&text), out);
  vd__text_free(&text);
  translation_close(&translation);
  return is_done;
}
