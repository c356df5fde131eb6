/* The outline of a model in Promela. Each rebec is a process, and each step is one atomic sequence,
 * inside which Spin stores no state. */
#include "tools/export/promela.h"

#include <stdlib.h>

#include "tools/export/promela_printer.h"

static const char heading[] =
    "/* A Rebeca model, translated by `vedette export --to promela`.\n"
    " *\n"
    " *   spin -a FILE\n"
    " *   cc -O2 -fwrapv -DNOREDUCE -DVECTORSZ=%zu -DSAFETY -o pan pan.c\n"
    " *   ./pan -c0 -m10000000\n"
    " *\n"
    " * That stores exactly one state more than `vedette verify` counts: the one before the\n"
    " * constructors run. A deadlock is an invalid end state, and every other failure is an\n"
    " * assertion that names it. Without -c0, pan stops at the first. For a formula:\n"
    " *\n"
    " *   spin -a -DLTL FILE\n"
    " *   cc -O2 -fwrapv -DNOREDUCE -DVECTORSZ=%zu -o pan pan.c\n"
    " *   ./pan -a -A -m10000000 -N ltl_NAME\n"
    " *\n"
    " * Fairness is part of the model, so leave out -f. Raise -m if pan finds it too small. "
    "Locals\n"
    " * are hidden, so the search must be depth-first and on one core. */\n";

static const char prelude[] =
    "\n/* Java's arithmetic, given that an int wraps. */\n"
    "#define TO_BYTE(x) ((((x) & 255) ^ 128) - 128)\n"
    "#define TO_SHORT(x) ((((x) & 65535) ^ 32768) - 32768)\n"
    "#define TO_CHAR(x) ((x) & 65535)\n"
    "#define QUOTIENT(x, y) ((y) == -1 -> 0 - (x) : (x) / (y))\n"
    "#define REMAINDER(x, y) ((y) == -1 -> 0 : (x) % (y))\n"
    "#define UNSIGNED_SHIFT(x, n) ((n) == 0 -> (x) : (((x) >> 1) & 2147483647) >> ((n) - 1))\n"
    "#define IS_INDEX(i, length) ((i) >= 0 && (i) < length)\n"
    "\n/* These three are always false, and only name a failure. */\n"
    "hidden byte no_overflow, no_failed_assertion, no_error;\n"
    "#define REQUIRE(test, claim) if :: (test) :: else -> assert(claim); goto failed fi\n"
    "\nbool running; /* the constructors have run */\n"
    "hidden byte self, sender, receiver;\n"
    "hidden int message, spot, member;\n"
    "\n#define NOBODY 0\n"
    "#define QUEUE(rebec) queue[(rebec) - 1]\n";

static const char *family_name(struct printer *printer, const struct family *family) {
  return promela_name(printer, family->class, family->class->type.name);
}

static void gather_families(struct printer *printer) {
  const struct model *model = printer->model;
  uint32_t next = 1;
  for (size_t i = 0; i < model->classes.count; i++) {
    struct family family = {model->classes.items[i], next, 0};
    for (size_t j = 0; j < model->rebecs.count; j++)
      if (model->rebecs.items[j].class == family.class)
        printer->numbers[j] = next++;
    family.count = next - family.first;
    if (family.count > 0)
      promela_need_memory(printer, ARRAY_PUSH(&printer->families, family));
  }
}

/* Gives the size of the variables. */
static size_t declare_family(struct printer *printer, const struct family *family) {
  const struct rebeca_class *class = family->class;
  const char *name = family_name(printer, family);
  promela_line(printer, "\n/* The rebecs of class %s. */", name);
  for (size_t i = 0; i < printer->model->rebecs.count; i++)
    if (printer->model->rebecs.items[i].class == class)
      promela_line(printer, "#define %s %u",
                   promela_rebec(printer, &printer->model->rebecs.items[i]), printer->numbers[i]);
  promela_line(printer, "#define is_%s(rebec) ((rebec) >= %u && (rebec) <= %u)", name,
               family->first, family->first + family->count - 1);
  if (class->variables.count == 0)
    return 0;
  promela_line(printer, "#define of_%s(rebec) vars_%s[(rebec) - %u]", name, name, family->first);
  promela_line(printer, "typedef type_%s {", name);
  for (size_t i = 0; i < class->variables.count; i++) {
    const struct variable *variable = class->variables.items[i];
    promela_line(printer, "  %s;",
                 promela_declaration(printer, promela_field(printer, variable), variable->type,
                                     class->type.span));
  }
  promela_line(printer, "}\ntype_%s vars_%s[%u];", name, name, family->count);
  return sizeof(int32_t) * class->width * family->count;
}

/* Any of them, or NULL. */
static const struct procedure *server_of(const struct printer *printer, size_t selector) {
  for (size_t i = 0; i < printer->families.count; i++)
    if (printer->families.items[i].class->servers[selector])
      return printer->families.items[i].class->servers[selector];
  return NULL;
}

/* Gives the types of a message's fields. Each argument has the widest that any message needs. */
static const char *declare_messages(struct printer *printer) {
  size_t sizes[MOST_ARGUMENTS] = {0};
  promela_line(printer, "\n/* A message is one of these, its sender and its arguments. */");
  for (size_t i = 0; i < printer->model->selectors.count; i++) {
    const struct selector *selector = printer->model->selectors.items[i];
    const struct procedure *server = server_of(printer, i);
    if (server && selector->width > MOST_ARGUMENTS)
      promela_refuse(printer, server->span, "a message with as many values as this one");
    if (!server || printer->has_refused)
      continue;
    promela_line(printer, "#define msg_%s %zu", promela_name(printer, selector, selector->name), i);
    printer->argument_count = MAX(printer->argument_count, selector->width);
    for (size_t j = 0; j < selector->parameter_count; j++) {
      const struct field *field = &selector->parameters[j];
      const size_t size = promela_size(printer, field->type, server->span);
      for (size_t k = field->first_word; k < field->first_word + field->type->width; k++)
        sizes[k] = MAX(sizes[k], size);
    }
  }
  const char *types = printer->model->selectors.count > UINT8_MAX ? "int, byte" : "byte, byte";
  for (uint32_t i = 0; i < printer->argument_count; i++)
    types = promela_format(printer, "%s, %s", types, promela_type(sizes[i]));
  return types;
}

/* Gives a bound on their size. */
static size_t declare_queues(struct printer *printer) {
  const char *types = declare_messages(printer);
  const size_t count = MAX(printer->model->rebecs.count, 1);
  const char *classes = "0";
  const char *capacities = "0";
  uint32_t largest = 1;
  for (size_t i = 0; i < printer->families.count; i++) {
    const struct family *family = &printer->families.items[i];
    const char *test = promela_format(printer, "is_%s(rebec)", family_name(printer, family));
    classes = promela_format(printer, "(%s -> %u : %s)", test, family->class->number, classes);
    capacities =
        promela_format(printer, "(%s -> %u : %s)", test, family->class->capacity, capacities);
    largest = MAX(largest, family->class->capacity);
  }
  promela_line(printer, "chan queue[%zu] = [%u] of { %s };", count, largest, types);
  if (printer->argument_count > 0)
    promela_line(printer, "hidden int argument[%u];", printer->argument_count);
  promela_line(printer, "\n#define CLASS_OF(rebec) %s", classes);
  promela_line(printer, "#define CAPACITY(rebec) %s", capacities);
  promela_line(printer, "#define HAS_ROOM(rebec) (len(QUEUE(rebec))%s < CAPACITY(rebec))",
               printer->options.keeps_slot ? " + (rebec == _pid)" : "");
  promela_line(printer,
               "\n/* `initial` goes before whatever earlier constructors have sent. */\n"
               "inline put_last_first() {\n"
               "  for (spot : 2 .. len(QUEUE(self))) {\n"
               "    QUEUE(self) ? message, member%s;\n"
               "    QUEUE(self) ! message, member%s;\n"
               "  }\n"
               "}",
               promela_arguments(printer), promela_arguments(printer));
  return count * sizeof(int32_t) * (8 + largest * (size_t)(2 + printer->argument_count));
}

/* One that has no value is false. */
static const char *condition(struct printer *printer, const struct expression *expression) {
  printer->place = expression->span;
  const char *value = promela_word(printer, expression, 0);
  return promela_both(printer, promela_guard(printer, expression), value);
}

static const char *atom_name(struct printer *printer, size_t atom) {
  const struct expression *const *place = &printer->model->properties.atoms.items[atom];
  return promela_format(
      printer, "atom_%s",
      promela_name(printer, (const void *)place, (*place)->name ? (*place)->name : "condition"));
}

/* Spin's own -f misses some cycles that end in a deadlock, and does not come out of some atomic
 * sequences. */
static void print_fairness(struct printer *printer) {
  promela_line(
      printer,
      "\n/* A run is fair if each rebec in turn takes a step or is idle, round after round. */\n"
      "#ifdef LTL\n"
      "byte turns;\n"
      "bool round_is_over;\n"
      "inline count_turns() {\n"
      "  do\n"
      "  :: turns < %zu && (turns + 1 == _pid || len(QUEUE(turns + 1)) == 0) -> turns++\n"
      "  :: else -> break\n"
      "  od;\n"
      "  round_is_over = (turns == %zu);\n"
      "  turns = (round_is_over -> 0 : turns);\n"
      "}\n"
      "#else\n"
      "#define count_turns() skip\n"
      "#endif",
      printer->model->rebecs.count, printer->model->rebecs.count);
}

static void print_observer(struct printer *printer) {
  const struct properties *properties = &printer->model->properties;
  promela_line(printer, "\n/* What properties say of a state follows from its variables. */");
  for (size_t i = 0; i < properties->atoms.count; i++)
    promela_line(printer, "bool %s;", atom_name(printer, i));
  for (size_t i = 0; i < properties->assertions.count; i++) {
    const struct named_condition *assertion = &properties->assertions.items[i];
    promela_line(printer, "hidden byte holds_%s;",
                 promela_name(printer, assertion, assertion->name));
  }
  const size_t start = printer->out->length;
  promela_line(printer, "inline observe() {\n  running = true;\n  count_turns();");
  for (size_t i = 0; i < properties->atoms.count; i++)
    promela_line(printer, "  %s = %s;", atom_name(printer, i),
                 condition(printer, properties->atoms.items[i]));
  for (size_t i = 0; i < properties->assertions.count; i++) {
    const struct named_condition *assertion = &properties->assertions.items[i];
    const char *name = promela_name(printer, assertion, assertion->name);
    promela_line(printer, "  holds_%s = %s;\n  assert(holds_%s);", name,
                 condition(printer, assertion->condition), name);
  }
  promela_line(printer, "}");
  if (printer->out->length - start > LONGEST_INLINE)
    promela_refuse(printer, printer->place, "properties as long as these");
}

static void clear_family(struct printer *printer, const struct family *family) {
  const variable_array variables = family->class->variables;
  if (variables.count == 0)
    return;
  promela_line(printer, "  for (member : 0 .. %u) {", family->count - 1);
  for (size_t i = 0; i < variables.count; i++) {
    const struct type *type = variables.items[i]->type;
    const char *place = promela_format(printer, "vars_%s[member].%s", family_name(printer, family),
                                       promela_field(printer, variables.items[i]));
    if (type->kind == TYPE_ARRAY)
      promela_line(printer, "    for (spot : 0 .. %u) { %s[spot] = 0 }", type->width - 1, place);
    else
      promela_line(printer, "    %s = 0;", place);
  }
  promela_line(printer, "  }");
}

static void print_restart(struct printer *printer) {
  promela_line(printer, "\n/* A step that fails leads nowhere new: all is as before the "
                        "constructors. */\ninline start_again() {");
  for (size_t i = 0; i < printer->families.count; i++)
    clear_family(printer, &printer->families.items[i]);
  promela_line(printer,
               "  for (member : 1 .. %zu) {\n"
               "    do\n"
               "    :: nempty(QUEUE(member)) -> QUEUE(member) ? message, sender%s\n"
               "    :: empty(QUEUE(member)) -> break\n"
               "    od;\n"
               "    skip;\n"
               "  }",
               MAX(printer->model->rebecs.count, 1), promela_arguments(printer));
  for (size_t i = 0; i < printer->model->properties.atoms.count; i++)
    promela_line(printer, "  %s = false;", atom_name(printer, i));
  promela_line(printer, "  running = false;\n}");
}

static void open_process(struct printer *printer, const char *title, bool may_rest,
                         const char *guard) {
  promela_line(printer, "\nactive %s() {\n%s  do\n  :: atomic {\n      %s ->", title,
               may_rest ? "end:\n" : "", guard);
  printer->indentation = 3;
}

static void close_process(struct printer *printer) {
  printer->indentation = 0;
  promela_line(printer, "      observe();\n      goto done;\nfailed:\n      start_again();\n"
                        "done:\n      skip;\n    }\n  od\n}");
}

static void print_service(struct printer *printer, const struct family *family,
                          const struct selector *selector) {
  const struct procedure *server = family->class->servers[selector->number];
  promela_line(printer, ":: message == msg_%s ->", promela_name(printer, selector, selector->name));
  for (size_t i = 0; i < selector->parameter_count; i++)
    for (uint32_t j = 0; j < selector->parameters[i].type->width; j++)
      promela_line(printer, "  %s = argument[%u];",
                   promela_local_word(printer, server->variables.items[i], j),
                   (uint32_t)selector->parameters[i].first_word + j);
  promela_line(printer, "  %s();", promela_procedure(printer, family, server));
}

static void print_process(struct printer *printer, const struct family *family) {
  open_process(printer,
               promela_format(printer, "[%u] proctype class_%s", family->count,
                              family_name(printer, family)),
               printer->options.allows_deadlock, "nempty(QUEUE(_pid))");
  promela_line(printer, "self = _pid;");
  promela_line(printer, "QUEUE(self) ? message, sender%s;", promela_arguments(printer));
  promela_line(printer, "if");
  for (size_t i = 0; i < printer->model->selectors.count; i++)
    if (family->class->servers[i])
      print_service(printer, family, printer->model->selectors.items[i]);
  promela_line(printer, ":: else");
  promela_line(printer, "fi;");
  close_process(printer);
}

static const char *formula_text(struct printer *printer, const struct ltl *formula) {
  static const char *const signs[] = {
      [LTL_NOT] = "!", [LTL_ALWAYS] = "[]", [LTL_EVENTUALLY] = "<>", [LTL_AND] = "&&",
      [LTL_OR] = "||", [LTL_UNTIL] = "U",   [LTL_WEAK_UNTIL] = "W"};
  if (formula->kind == LTL_NEXT)
    promela_refuse(printer, printer->place, "`X`, which Spin is usually built without");
  if (printer->has_refused)
    return "";
  if (formula->kind == LTL_ATOM)
    return atom_name(printer, formula->atom);
  const char *left = formula_text(printer, formula->left);
  if (!formula->right)
    return promela_format(printer, "(%s %s)", signs[formula->kind], left);
  return promela_format(printer, "(%s %s %s)", left, signs[formula->kind],
                        formula_text(printer, formula->right));
}

static void print_behaviour(struct printer *printer) {
  const struct model *model = printer->model;
  print_fairness(printer);
  print_observer(printer);
  print_restart(printer);
  open_process(printer, "proctype constructors",
               model->rebecs.count > 0 || printer->options.allows_deadlock, "!running");
  promela_line(printer, "%s();", promela_procedure(printer, NULL, model->main));
  close_process(printer);
  for (size_t i = 0; i < printer->families.count; i++)
    print_process(printer, &printer->families.items[i]);
  promela_line(printer, "\n/* Each is about the fair runs in which no step fails, from the first "
                        "state on. */\n#ifdef LTL");
  for (size_t i = 0; i < model->properties.formulas.count; i++) {
    const struct named_formula *formula = &model->properties.formulas.items[i];
    printer->place = formula->span;
    promela_line(
        printer, "ltl ltl_%s { !((!running) U (([] running) && ([] <> round_is_over) && !%s)) }",
        promela_name(printer, formula, formula->name), formula_text(printer, formula->formula));
  }
  promela_line(printer, "#endif");
}

/* Properties choose their names first, since those are what a user types and reads. */
static void name_properties(struct printer *printer) {
  const struct properties *properties = &printer->model->properties;
  for (size_t i = 0; i < properties->formulas.count; i++)
    (void)promela_name(printer, &properties->formulas.items[i], properties->formulas.items[i].name);
  for (size_t i = 0; i < properties->assertions.count; i++)
    (void)promela_name(printer, &properties->assertions.items[i],
                       properties->assertions.items[i].name);
}

static void translate(struct printer *printer, FILE *out) {
  const struct model *model = printer->model;
  struct text declarations = {0};
  struct text behaviour = {0};
  size_t size = 1024 + model->properties.atoms.count;
  name_properties(printer);
  gather_families(printer);
  printer->out = &declarations;
  for (size_t i = 0; i < printer->families.count; i++)
    size += declare_family(printer, &printer->families.items[i]);
  size += declare_queues(printer);
  printer->out = &behaviour;
  print_behaviour(printer);
  printer->out = NULL;
  if (printer->spare_count > 0)
    vd__text_printf(&declarations, "\nhidden int spare[%u];\n", printer->spare_count);
  promela_need_memory(printer,
                      !declarations.failed && !behaviour.failed && !printer->inlines.failed);
  if (!printer->has_refused) {
    fprintf(out, heading, size, size);
    fprintf(out, "%s%s%s%s", prelude, vd__text_string(&declarations),
            vd__text_string(&printer->inlines), vd__text_string(&behaviour));
  }
  vd__text_free(&declarations);
  vd__text_free(&behaviour);
}

bool promela_write(const struct model *model, struct system_options options, FILE *out,
                   struct text *error) {
  struct printer printer = {.model = model, .options = options, .error = error};
  if (model->rebecs.count > MOST_PROCESSES)
    promela_refuse(&printer, model->rebecs.items[MOST_PROCESSES].span, "as many rebecs as this");
  if (!printer.has_refused)
    translate(&printer, out);
  free(printer.families.items);
  vd__text_free(&printer.inlines);
  vd__table_free(&printer.names);
  vd__table_free(&printer.taken);
  vd__table_free(&printer.heights);
  vd__arena_free(&printer.arena);
  return !printer.has_refused;
}
