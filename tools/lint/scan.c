/* Warns of work on an event that takes time in the size of one of the spec's collections. */
#include "tools/lint/linter.h"

/* What is known of a variable. */
struct standing {
  const struct variable
      *source; /* the spec's variable that it is or stands for, if that may grow */
  bool is_changed_in_place;
};

/* Two variables that share a collection, until one changes and so must copy it. */
struct sharing {
  const struct statement *copy;
  const struct variable *original;
  struct sharing *next;
};

struct scan {
  struct linter *linter;
  const struct expression *call;   /* the outermost whose body is being searched, or NULL */
  const struct variable **sources; /* for each parameter of the innermost */
  const struct function *function;
  struct sharing *sharings;
  bool has_warned; /* of the current statement or guard */
};

static struct standing *standing_of(const struct scan *scan, const struct variable *variable) {
  return note_on(scan->linter, variable, sizeof(struct standing));
}

/* The spec's variable that the value is, or is a field of. NULL for what one key selects, and for
 * anything else that does not grow with the spec. */
static const struct variable *source_of(const struct scan *scan, const struct expression *value) {
  const struct variable *source = NULL;
  value = as_written(value);
  const struct type *type = value->type;
  if (!type->holds_collection || !take_step(scan->linter) ||
      (is_collection(type) && !is_sequence(type) && has_few_values(member_type(type))))
    return NULL;
  switch (value->kind) {
  case EXPRESSION_VARIABLE:
    for (size_t i = 0; scan->function && value->address.area == AREA_FRAME &&
                       i < scan->function->parameters->fields.count;
         i++)
      if (scan->function->parameters->fields.items[i].first_word == value->address.offset)
        return scan->sources[i];
    return standing_of(scan, value->variable)->source;
  case EXPRESSION_FIELD:
    return source_of(scan, value->left);
  case EXPRESSION_CHOICE:
    source = source_of(scan, value->left);
    return source ? source : source_of(scan, value->right);
  case EXPRESSION_CALL:
    return value->left->kind == EXPRESSION_VARIABLE && value->left->address.area == AREA_SLICE
               ? source_of(scan, value->left)
               : NULL;
  default:
    return NULL;
  }
}

/* The same for an interval too, if it ends at such a collection's size. Takes NULL. */
static const struct variable *extent_of(const struct scan *scan, const struct expression *domain) {
  if (!domain)
    return NULL;
  if (domain->kind == EXPRESSION_SIZE)
    return source_of(scan, domain->left);
  if (domain->kind == EXPRESSION_INTERVAL)
    return extent_of(scan, domain->left) ? NULL : extent_of(scan, domain->right);
  if (domain->kind == EXPRESSION_ARITHMETIC && domain->operation != OPERATOR_MINIMUM)
    return extent_of(scan, domain->left);
  return source_of(scan, domain);
}

static void report(struct scan *scan, struct span span, const char *work,
                   const struct variable *source) {
  if (!source || scan->has_warned)
    return;
  scan->has_warned = true;
  warn(scan->linter, "scan", scan->call ? scan->call->span : span,
       "this %s all of `%s` each time, so events get slower as that grows", work, source->name);
}

/* `&` visits the smaller side, `-` the left, and `|` both. */
static const struct variable *combined_source(const struct scan *scan,
                                              const struct expression *algebra) {
  const struct variable *left = source_of(scan, algebra->left);
  const struct variable *right = source_of(scan, algebra->right);
  if (algebra->operation == OPERATOR_BIT_AND)
    return right ? left : NULL;
  return left || algebra->operation == OPERATOR_SUBTRACT ? left : right;
}

/* What one side of a comparison visits. A tuple or a record is compared part by part. */
static const struct variable *compared_source(const struct scan *scan,
                                              const struct expression *side) {
  const struct variable *source = source_of(scan, side);
  side = as_written(side);
  for (size_t i = 0; side->kind == EXPRESSION_STRUCT && !source && i < side->items.count; i++)
    source = compared_source(scan, side->items.items[i]);
  return source;
}

static void search(struct scan *scan, const struct expression *expression);

static void search_call(struct scan *scan, const struct expression *call) {
  struct scan inner = *scan;
  inner.call = scan->call ? scan->call : call;
  inner.function = call->function;
  inner.sources = lint_allocate(scan->linter, (call->items.count + 1) * sizeof(struct variable *));
  for (size_t i = 0; i < call->items.count; i++)
    inner.sources[i] = source_of(scan, call->items.items[i]);
  search(&inner, call->left);
  scan->has_warned = inner.has_warned;
}

/* Takes NULL too. */
static void search(struct scan *scan, const struct expression *expression) {
  if (!expression || scan->has_warned || !take_step(scan->linter))
    return;
  if (expression->kind == EXPRESSION_QUANTIFIER)
    report(scan, expression->span, "visits", extent_of(scan, expression->left));
  else if (expression->kind == EXPRESSION_COMBINE)
    report(scan, expression->span, "visits", combined_source(scan, expression));
  else if (expression->kind == EXPRESSION_IN && is_sequence(expression->right->type))
    report(scan, expression->span, "may search", source_of(scan, expression->right));
  else if (expression->kind == EXPRESSION_DEEP_COMPARISON &&
           compared_source(scan, expression->right))
    report(scan, expression->span, "may compare", compared_source(scan, expression->left));
  else if (expression->kind == EXPRESSION_LET)
    standing_of(scan, expression->variable)->source = source_of(scan, expression->left);

  if (expression->kind == EXPRESSION_CALL)
    search_call(scan, expression);
  else
    search(scan, expression->left);
  search(scan, expression->condition);
  search(scan, expression->right);
  for (size_t i = 0; i < expression->items.count; i++)
    search(scan, expression->items.items[i]);
}

static bool replaces_variable(const struct statement *statement) {
  return statement->kind == STATEMENT_ASSIGN && statement->path.count == 0;
}

/* Replacing either variable ends a sharing for nothing, and changing either ends it with a copy. */
static void follow_sharings(struct scan *scan, const struct statement *change) {
  for (struct sharing **link = &scan->sharings; *link && take_step(scan->linter);) {
    const struct sharing *sharing = *link;
    const struct variable *copy = sharing->copy->variable;
    const bool is_let_go = copy->address.area == AREA_FRAME && is_collection(copy->type) &&
                           is_spent(copy, change->span);
    if (change->variable != sharing->original && change->variable != copy) {
      link = &(*link)->next;
      continue;
    }
    if (!replaces_variable(change) && !is_let_go)
      report(scan, change->span, "change after an assignment copies", sharing->original);
    *link = sharing->next;
  }
  const struct variable *source = replaces_variable(change) ? source_of(scan, change->value) : NULL;
  if (source && source != change->variable)
    scan->sharings = LINT_NEW(scan->linter, struct sharing, change, source, scan->sharings);
  if (source && change->variable->address.area == AREA_FRAME)
    standing_of(scan, change->variable)->source = source;
}

static void search_statement(void *context, const struct statement *statement) {
  struct scan *scan = context;
  const struct span span = statement->span;
  scan->has_warned = false;
  if (statement->kind == STATEMENT_FOR)
    report(scan, statement->value->span, "visits", extent_of(scan, statement->value));
  if (statement->kind == STATEMENT_ADD_ALL || statement->kind == STATEMENT_REMOVE_ALL)
    report(scan, span, "visits", source_of(scan, statement->value));
  if ((statement->kind == STATEMENT_REMOVE || statement->kind == STATEMENT_REMOVE_ALL) &&
      statement->value && is_sequence(statement->place->type))
    report(scan, span, "may search", source_of(scan, statement->place));
  search(scan, statement->value);
  search(scan, statement->place);
  if (statement->place)
    follow_sharings(scan, statement);
}

static void search_routine(struct scan *scan, const struct routine *routine) {
  scan->sharings = NULL;
  visit_statements(routine->body, search_statement, scan);

  /* Two variables of the spec go on sharing, until a later event changes one. */
  for (const struct sharing *sharing = scan->sharings; sharing; sharing = sharing->next) {
    const struct variable *copy = sharing->copy->variable;
    scan->has_warned = false;
    if (copy->address.area == AREA_SLICE &&
        (standing_of(scan, copy)->is_changed_in_place ||
         standing_of(scan, sharing->original)->is_changed_in_place))
      report(scan, sharing->copy->span, "makes the next change copy", sharing->original);
  }
}

static void search_handler(void *context, const struct handler *handler) {
  struct scan *scan = context;
  if (is_rare(scan->linter, handler))
    return;
  for (size_t i = 0; i < handler->guards.count; i++) {
    scan->has_warned = false;
    search(scan, handler->guards.items[i]);
  }
  search_routine(scan, &handler->routine);
}

static void note_change(void *context, const struct statement *statement) {
  if (!statement->place || statement->variable->address.area != AREA_SLICE)
    return;
  struct standing *standing = standing_of(context, statement->variable);
  standing->source = statement->variable;
  standing->is_changed_in_place |= !replaces_variable(statement);
}

/* With `each`, every variable belongs to one key. */
void check_scans(struct linter *linter) {
  const struct automaton *automaton = linter->automaton;
  struct scan scan = {.linter = linter};
  if (linter->spec->is_keyed)
    return;
  visit_bodies(automaton, note_change, &scan);
  visit_handlers(automaton, search_handler, &scan);
  for (size_t i = 0; i < automaton->invariants.count; i++)
    search_routine(&scan, automaton->invariants.items[i]);
  for (size_t i = 0; i < automaton->probe_invariants.count; i++)
    search_routine(&scan, automaton->probe_invariants.items[i]);
}
