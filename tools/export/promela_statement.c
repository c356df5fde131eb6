/* Procedures as inlines. There is no recursion, so each local can be one hidden global. */
#include "tools/export/promela_printer.h"

/* A block that is being printed. */
struct enclosure {
  const struct statement *block;
  struct enclosure *outer;
  bool is_loop;
  const char *label; /* after it, once something jumps there */
};

struct body {
  struct printer *printer;
  struct enclosure *innermost;
  size_t height;   /* of the calls in it */
  uint32_t births; /* in main */
};

static void print_statements(struct body *body, const struct statement *first);

const char *promela_local_word(struct printer *printer, const struct variable *variable,
                               uint32_t offset) {
  const char *name = promela_local(printer, variable);
  return variable->type->kind == TYPE_ARRAY ? promela_format(printer, "%s[%u]", name, offset)
                                            : name;
}

const char *promela_arguments(struct printer *printer) {
  const char *text = "";
  for (uint32_t i = 0; i < printer->argument_count; i++)
    text = promela_format(printer, "%s, argument[%u]", text, i);
  return text;
}

static void print_guard(struct printer *printer, const struct expression *expression) {
  const char *guard = promela_guard(printer, expression);
  if (guard)
    promela_line(printer, "REQUIRE(%s, no_error);", guard);
}

static bool is_plain(const struct expression *expression) {
  return expression->kind == EXPRESSION_CONSTANT || expression->kind == EXPRESSION_VARIABLE;
}

/* An index or a row may depend on what is being assigned, so those are set aside first. */
static void print_assignment(struct printer *printer, const struct statement *statement) {
  const struct expression *place = statement->place;
  const uint32_t width = place->type->width;
  const bool needs_spare = width > 1 && !is_plain(statement->value);
  bool needs_spot = false;
  const char *spot = "0";
  const struct expression *root = place;
  for (; root->kind == EXPRESSION_ITEM; root = root->left) {
    needs_spot |= !is_plain(root->right);
    spot = promela_offset(printer, root, spot);
  }
  print_guard(printer, place);
  if (needs_spot)
    promela_line(printer, "spot = %s;", spot);
  for (uint32_t i = 0; needs_spare && i < width; i++)
    promela_line(printer, "spare[%u] = %s;", i, promela_word(printer, statement->value, i));
  printer->spare_count = MAX(printer->spare_count, needs_spare ? width : 0);
  for (uint32_t i = 0; i < width; i++)
    promela_line(printer, "%s = %s;",
                 needs_spot ? promela_word_at(printer, root,
                                              i ? promela_format(printer, "spot + %u", i) : "spot")
                            : promela_word(printer, place, i),
                 needs_spare ? promela_format(printer, "spare[%u]", i)
                             : promela_word(printer, statement->value, i));
}

/* Promela has no empty sequence. */
static void print_indented(struct body *body, const struct statement *first) {
  struct printer *printer = body->printer;
  const size_t length = printer->out->length;
  printer->indentation++;
  print_statements(body, first);
  if (printer->out->length == length)
    promela_line(printer, "skip;");
  printer->indentation--;
}

static void print_if(struct body *body, const struct statement *statement) {
  struct printer *printer = body->printer;
  promela_line(printer, "if");
  promela_line(printer, ":: %s%s", promela_word(printer, statement->value, 0),
               statement->body ? " ->" : "");
  if (statement->body)
    print_indented(body, statement->body);
  promela_line(printer, ":: else%s", statement->alternative ? " ->" : "");
  if (statement->alternative)
    print_indented(body, statement->alternative);
  promela_line(printer, "fi;");
}

/* A REPEAT is only ever the last statement of its block. */
static void print_block(struct body *body, const struct statement *block) {
  struct printer *printer = body->printer;
  struct enclosure enclosure = {block, body->innermost, false, NULL};
  for (const struct statement *each = block->body; each; each = each->next)
    enclosure.is_loop = each->kind == STATEMENT_REPEAT;
  body->innermost = &enclosure;
  if (enclosure.is_loop) {
    promela_line(printer, "do");
    promela_line(printer, ":: true ->");
    print_indented(body, block->body);
    promela_line(printer, "od;");
  } else {
    print_statements(body, block->body);
  }
  body->innermost = enclosure.outer;
  if (enclosure.label)
    promela_line(printer, "%s: skip;", enclosure.label);
}

static void print_leave(struct body *body, const struct statement *statement) {
  struct printer *printer = body->printer;
  for (struct enclosure *each = body->innermost; each; each = each->outer) {
    if (each->block != statement->block)
      continue;
    each->label = promela_format(
        printer, "after_%s", promela_name(printer, each->block, each->is_loop ? "loop" : "block"));
    promela_line(printer, "goto %s;", each->label);
  }
}

static void print_call(struct body *body, const struct statement *statement,
                       const struct family *family) {
  struct printer *printer = body->printer;
  const struct procedure *procedure = statement->procedure;
  const struct table_entry *height = table_find(&printer->heights, (uintptr_t)procedure);
  if (height && height->number == 0)
    promela_refuse(printer, statement->span, "recursion");
  const char *name = promela_procedure(printer, family, procedure);
  height = table_find(&printer->heights, (uintptr_t)procedure);
  body->height = MAX(body->height, height ? height->number : 0);
  if (body->height >= DEEPEST_INLINE)
    promela_refuse(printer, statement->span, "calls that are nested as deeply as these");
  for (size_t i = 0; i < statement->items.count; i++)
    for (uint32_t j = 0; j < statement->items.items[i]->type->width; j++)
      promela_line(printer, "%s = %s;",
                   promela_local_word(printer, procedure->variables.items[i], j),
                   promela_word(printer, statement->items.items[i], j));
  promela_line(printer, "%s();", name);
  for (uint32_t i = 0; procedure->result && i < procedure->result->type->width; i++)
    promela_line(printer, "%s = %s;", promela_local_word(printer, statement->variable, i),
                 promela_local_word(printer, procedure->result, i));
}

static void print_creation(struct body *body, const struct statement *statement) {
  struct printer *printer = body->printer;
  const struct rebec *rebec = &printer->model->rebecs.items[body->births++];
  promela_line(printer, "self = %s;", promela_rebec(printer, rebec));
  promela_line(printer, "sender = self;");
  for (size_t i = 0; i < printer->families.count; i++)
    if (printer->families.items[i].class == rebec->class)
      print_call(body, statement, &printer->families.items[i]);
}

static void print_choice(struct printer *printer, const struct statement *statement) {
  promela_line(printer, "if");
  for (uint32_t i = 0; i < statement->number; i++)
    promela_line(printer, ":: %s = %u", promela_local(printer, statement->variable), i);
  promela_line(printer, "fi;");
}

/* That the receiver has a server for it. */
static const char *service_test(struct printer *printer, const struct selector *selector) {
  const char *test = NULL;
  for (size_t i = 0; i < printer->families.count; i++) {
    const struct rebeca_class *class = printer->families.items[i].class;
    if (class->servers[selector->number])
      test = promela_format(printer, "%s%sis_%s(receiver)", test ? test : "", test ? " || " : "",
                            promela_name(printer, class, class->type.name));
  }
  return test;
}

static void print_send(struct printer *printer, const struct statement *statement) {
  const struct selector *selector = printer->model->selectors.items[statement->number];
  const char *test = service_test(printer, selector);
  promela_line(printer, "receiver = %s;", promela_word(printer, statement->value, 0));
  promela_line(printer, "REQUIRE(%s, no_error);", test ? test : "false");
  if (!test)
    return;
  const char *words = "";
  for (size_t i = 0; i < statement->items.count; i++)
    for (uint32_t j = 0; j < statement->items.items[i]->type->width; j++)
      words = promela_format(printer, "%s, %s", words,
                             promela_word(printer, statement->items.items[i], j));
  for (uint32_t i = selector->width; i < printer->argument_count; i++)
    words = promela_format(printer, "%s, 0", words);
  promela_line(printer, "REQUIRE(HAS_ROOM(receiver), no_overflow);");
  promela_line(printer, "QUEUE(receiver) ! msg_%s, self%s;",
               promela_name(printer, selector, selector->name), words);
  if (statement->is_first)
    promela_line(printer, "put_last_first();");
}

static void print_statement(struct body *body, const struct statement *statement) {
  struct printer *printer = body->printer;
  printer->place = statement->span;
  print_guard(printer, statement->value);
  for (size_t i = 0; i < statement->items.count; i++)
    print_guard(printer, statement->items.items[i]);
  switch (statement->kind) {
  case STATEMENT_ASSIGN:
    print_assignment(printer, statement);
    break;
  case STATEMENT_CHECK:
    promela_line(printer, "REQUIRE(%s, %s); /* line %u */",
                 promela_word(printer, statement->value, 0),
                 statement->failure == FAILURE_REQUIRE ? "no_failed_assertion" : "no_error",
                 statement->span.line);
    break;
  case STATEMENT_IF:
    print_if(body, statement);
    break;
  case STATEMENT_BLOCK:
    print_block(body, statement);
    break;
  case STATEMENT_LEAVE:
    print_leave(body, statement);
    break;
  case STATEMENT_REPEAT:
    break;
  case STATEMENT_CALL:
    print_call(body, statement, printer->family);
    break;
  case STATEMENT_CREATE:
    print_creation(body, statement);
    break;
  case STATEMENT_CHOOSE:
    print_choice(printer, statement);
    break;
  case STATEMENT_SEND:
    print_send(printer, statement);
    break;
  default:
    promela_refuse(printer, statement->span, "this statement");
  }
}

static void print_statements(struct body *body, const struct statement *first) {
  for (; first && !body->printer->has_refused; first = first->next)
    print_statement(body, first);
}

/* A result may never be assigned, and a `switch` may jump over a declaration. */
static void clear_locals(struct printer *printer, const struct procedure *procedure) {
  for (size_t i = procedure->parameter_count; i < procedure->variables.count; i++) {
    const struct variable *local = procedure->variables.items[i];
    for (uint32_t j = 0; (local->name || local == procedure->result) && j < local->type->width; j++)
      promela_line(printer, "  %s = 0;", promela_local_word(printer, local, j));
  }
}

static void print_inline(struct printer *printer, const struct procedure *procedure,
                         const char *name) {
  struct body body = {.printer = printer};
  promela_line(printer, "\n/* Line %u. */", procedure->span.line);
  for (size_t i = 0; i < procedure->variables.count; i++) {
    const struct variable *local = procedure->variables.items[i];
    promela_line(
        printer, "hidden %s;",
        promela_declaration(printer, promela_local(printer, local), local->type, procedure->span));
  }
  promela_line(printer, "inline %s() {", name);
  clear_locals(printer, procedure);
  print_indented(&body, procedure->body);
  promela_line(printer, "}");
  if (printer->out->length > LONGEST_INLINE)
    promela_refuse(printer, procedure->span, "a method as long as this one");
  promela_need_memory(
      printer, vd__table_put_number(&printer->heights, (uintptr_t)procedure, body.height + 1));
}

const char *promela_procedure(struct printer *printer, const struct family *family,
                              const struct procedure *procedure) {
  const char *wish =
      family ? promela_format(printer, "%s_%s", family->class->type.name, procedure->name) : "main";
  const char *name = promela_format(printer, "run_%s", promela_name(printer, procedure, wish));
  if (printer->has_refused || table_find(&printer->heights, (uintptr_t)procedure))
    return name;
  struct text text = {0};
  struct text *const out = printer->out;
  const struct family *const caller = printer->family;
  const int indentation = printer->indentation;
  promela_need_memory(printer, vd__table_put_number(&printer->heights, (uintptr_t)procedure, 0));
  printer->out = &text;
  printer->family = family;
  printer->indentation = 0;
  print_inline(printer, procedure, name);
  printer->out = out;
  printer->family = caller;
  printer->indentation = indentation;
  vd__text_add(&printer->inlines, vd__text_string(&text));
  promela_need_memory(printer, !text.failed);
  vd__text_free(&text);
  return name;
}
