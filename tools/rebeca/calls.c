/* Whatever has arguments: calls, sends, creations, choices and the built-in functions. */
#include "monitor/lang/machine/machine.h"
#include "monitor/lang/typing/uninterpreted.h"
#include "tools/rebeca/builder.h"

/* They keep the values that they had when each was parsed. */
static void preserve_all(struct builder *builder, operand_array operands) {
  for (size_t i = 0; i < operands.count; i++)
    operands.items[i] = preserve(builder, operands.items[i]);
}

static void add_items(struct builder *builder, expression_array *items, operand_array arguments,
                      parameter_array parameters) {
  for (size_t i = 0; i < arguments.count; i++)
    APPEND(&builder->compiler, items,
           convert(builder, arguments.items[i], parameters.items[i].type).value);
}

/* 0 unless it takes so many arguments, and otherwise more for a better match. */
static unsigned score(const struct method *method, operand_array arguments) {
  if (method->parameters.count != arguments.count)
    return 0;
  enum fit worst = FIT_EXACT;
  for (size_t i = 0; i < arguments.count; i++)
    worst = MIN(worst, fit_of(arguments.items[i].type, method->parameters.items[i].type));
  return worst + 1;
}

/* Whether `other` would take whatever `method` does. */
static bool is_more_specific(const struct method *method, const struct method *other) {
  bool is = method->parameters.count == other->parameters.count;
  for (size_t i = 0; is && i < method->parameters.count; i++)
    is = fit_of(method->parameters.items[i].type, other->parameters.items[i].type) >= FIT_WIDENING;
  return is;
}

struct search {
  const struct symbol *name; /* NULL for a constructor */
  operand_array arguments;
  const struct method *best; /* even if its parameters are not as many */
  unsigned score;
};

static void search_in(struct builder *builder, struct search *search,
                      const struct rebeca_class *class) {
  const method_array methods = methods_of(builder, class);
  for (size_t i = 0; i < methods.count; i++) {
    const struct method *method = methods.items[i];
    const bool is_constructor = method->kind == METHOD_CONSTRUCTOR;
    if (search->name ? is_constructor || method->name.symbol != search->name
                     : !is_constructor || (search->best && method->owner != search->best->owner))
      continue;
    const unsigned points = score(method, search->arguments);
    if (!search->best || points > search->score ||
        (points == search->score && points > FIT_WIDENING &&
         is_more_specific(method, search->best))) {
      search->best = method;
      search->score = points;
    }
  }
}

static _Noreturn void reject_count(struct builder *builder, struct span span, const char *name,
                                   size_t wanted, size_t given, const char *noun) {
  REJECT(builder, span, "`%s` takes %zu %s%s, and not %zu", name, wanted, noun,
         wanted == 1 ? "" : "s", given);
}

static void check_count(struct builder *builder, const struct method *method, size_t given,
                        struct span span) {
  if (method->parameters.count != given)
    reject_count(builder, span, method->name.symbol->text, method->parameters.count, given,
                 "argument");
}

/* The message server that fits, in whichever class has one. */
static void search_everywhere(struct builder *builder, struct search *search, struct name name) {
  for (size_t i = 0; i < builder->classes.count; i++) {
    struct search own = {name.symbol, .arguments = search->arguments};
    search_in(builder, &own, builder->model->classes.items[i]);
    const bool is_rival = own.best && own.best->selector && own.score > FIT_NONE + 1;
    const bool has_rival = search->best && search->best->selector && search->score > FIT_NONE + 1;
    if (is_rival && has_rival && own.best->selector != search->best->selector)
      REJECT(builder, name.span,
             "`%s` has other parameters in %s than in %s, so cast the rebec to its class",
             name.symbol->text, own.best->owner->class.type.name,
             search->best->owner->class.type.name);
    if (own.best && !has_rival && (is_rival || !search->best || own.score > search->score))
      *search = own;
  }
}

/* `class` is NULL for a rebec that may be of any. */
static const struct method *resolve(struct builder *builder, const struct rebeca_class *class,
                                    struct name name, operand_array arguments) {
  struct search search = {name.symbol, .arguments = arguments};
  struct suggestion suggestion = {.word = name.symbol->text};
  if (class)
    search_in(builder, &search, class);
  else
    search_everywhere(builder, &search, name);
  if (search.best) {
    check_count(builder, search.best, arguments.count, since(builder, name.span));
    return search.best;
  }
  refuse_extension(builder, name.span);
  const method_array methods = class ? methods_of(builder, class) : (method_array){0};
  for (size_t i = 0; i < methods.count; i++)
    vd__consider(&suggestion, methods.items[i]->name.symbol->text);
  REJECT(builder, name.span, "%s has no method named `%s`%s",
         class ? class->type.name : "the model", name.symbol->text,
         vd__did_you_mean(&builder->compiler, &suggestion));
}

struct operand emit_call(struct builder *builder, const struct method *method,
                         struct operand target, operand_array arguments, struct span span) {
  struct statement statement = {.span = span};
  struct operand result = {.span = span};
  target = preserve(builder, target);
  preserve_all(builder, arguments);
  add_items(builder, &statement.items, arguments, method->parameters);
  if (method->selector) {
    statement.kind = STATEMENT_SEND;
    statement.value = target.value;
    statement.number = method->selector->number;
    statement.is_first = !builder->errand->method && method == builder->errand->initial;
  } else {
    statement.kind = STATEMENT_CALL;
    statement.procedure = procedure_in(builder, builder->errand->class, method);
    result = method->result ? new_variable(builder, NULL, method->result, span) : result;
    statement.variable = result.value ? result.value->variable : NULL;
  }
  emit(builder, statement);
  return (struct operand){result.type, result.value, .span = span, .mark = builder->tail};
}

/* A rebec that may be `self` must turn out to be. Returns the method that overrides this one. */
static const struct method *localise(struct builder *builder, const struct method *method,
                                     struct operand target, struct name name) {
  static const char reason[] = "no message server, so only its own rebec can call it";
  const struct rebeca_class *own = &builder->errand->class->class;
  if (!class_is(own, &method->owner->class))
    REJECT(builder, name.span, "`%s` is %s", name.symbol->text, reason);
  if (!is_self(target.value)) {
    const struct operand test =
        apply_binary(builder, OPERATOR_EQUAL, target, self_operand(builder, name.span));
    vd__text_printf(&builder->compiler.scratch, "it is %s", reason);
    emit(builder, (struct statement){.kind = STATEMENT_CHECK,
                                     .value = test.value,
                                     .failure = FAILURE_INTERFACE,
                                     .reason = vd__keep_scratch(&builder->compiler),
                                     .span = since(builder, target.span)});
  }
  struct method *const *each = methods_of(builder, own).items;
  while (!methods_are_alike(*each, method))
    each++;
  return *each;
}

struct operand parse_send(struct builder *builder, struct operand target, struct name name) {
  if (need_value(builder, target).type->kind != TYPE_REFERENCE || target.type == &vd__null_type)
    REJECT(builder, target.span, "this is `%s`, and no rebec", spell_type(builder, target.type));
  if (!builder->errand)
    REJECT(builder, name.span, "a message can be sent only in a class");
  const operand_array arguments = parse_arguments(builder);
  const struct method *method = resolve(builder, class_of_type(target.type), name, arguments);
  if (!method->selector)
    method = localise(builder, method, target, name);
  return emit_call(builder, method, target, arguments, since(builder, target.span));
}

/* A message that joins several things is given as it is written. */
static const char *parse_reason(struct builder *builder) {
  struct text *reason = &builder->compiler.scratch;
  struct branch ignored = {0};
  const struct span start = here(builder);
  tail former = divert(builder, &ignored.effects);
  builder->joins_strings = true;
  const struct operand message = parse_value(builder, builder->string_type);
  builder->joins_strings = false;
  (void)divert(builder, former);
  const struct token first =
      vd__lex(&builder->compiler, (struct span){start.source, start.offset, 0, start.line});
  if (first.kind == TOKEN_STRING && message.span.length == first.span.length)
    vd__text_escape(reason, first.literal.string.data, first.literal.string.size);
  else
    vd__quote_source(reason, message.span);
  return vd__keep_scratch(&builder->compiler);
}

static struct operand parse_assertion(struct builder *builder, struct span start) {
  demands(builder, "(");
  const struct operand condition = parse_value(builder, &vd__bool_type);
  const struct span span = span_through(start, condition.span);
  const char *reason = takes(builder, ",") ? parse_reason(builder) : NULL;
  demands(builder, ")");
  emit(builder, (struct statement){.kind = STATEMENT_CHECK,
                                   .value = condition.value,
                                   .failure = FAILURE_REQUIRE,
                                   .reason = reason,
                                   .span = reason ? condition.span : since(builder, span)});
  return (struct operand){.span = since(builder, start), .mark = builder->tail};
}

static struct operand parse_power(struct builder *builder, struct name name) {
  const size_t wanted = is_named(name, "pow") ? 2 : 1;
  const operand_array arguments = parse_arguments(builder);
  const struct span span = since(builder, name.span);
  if (arguments.count != wanted)
    reject_count(builder, span, name.symbol->text, wanted, arguments.count, "argument");
  preserve_all(builder, arguments);
  const struct operand exponent =
      wanted == 2 ? arguments.items[1] : constant(builder, &vd__float_type, real_word(0.5), span);
  return make(
      builder, &vd__float_type,
      (struct expression){.kind = EXPRESSION_ARITHMETIC,
                          .operation = OPERATOR_POWER,
                          .left = convert(builder, arguments.items[0], &vd__float_type).value,
                          .right = convert(builder, exponent, &vd__float_type).value,
                          .span = span});
}

struct operand parse_call(struct builder *builder, struct name name) {
  struct operand result;
  struct search own = {.name = name.symbol};
  if (builder->errand)
    search_in(builder, &own, &builder->errand->class->class);
  if (!builder->errand && parse_temporal(builder, name, &result))
    return result;
  if (!own.best && is_named(name, "assertion"))
    return parse_assertion(builder, name.span);
  if (!own.best && (is_named(name, "pow") || is_named(name, "sqrt")))
    return parse_power(builder, name);
  if (!own.best && is_named(name, "getAllActors"))
    REJECT(builder, name.span, "`getAllActors` is not supported");
  if (!builder->errand || builder->constant_depth > 0)
    REJECT(builder, name.span, "there is no function named `%s` here", name.symbol->text);
  if (is_named(name, UNINTERPRETED_NAME) && !defines_compute(builder)) {
    const operand_array arguments = parse_arguments(builder);
    preserve_all(builder, arguments);
    return apply_compute(builder, arguments, since(builder, name.span));
  }
  return parse_send(builder, self_operand(builder, name.span), name);
}

struct operand parse_super(struct builder *builder, struct span start) {
  const struct operand self = self_operand(builder, start);
  const struct draft *parent =
      builder->errand->method ? builder->errand->method->owner->parent : NULL;
  if (!parent)
    REJECT(builder, start, "`super` has a meaning only in a class that extends another");
  const struct name name =
      takes(builder, ".") ? vd__expect_name(&builder->parser, "a method") : (struct name){0};
  struct search search = {.arguments = parse_arguments(builder)};
  if (name.symbol)
    search.best = resolve(builder, &parent->class, name, search.arguments);
  else
    search_in(builder, &search, &parent->class);
  if (!search.best && search.arguments.count == 0)
    return (struct operand){.span = since(builder, start), .mark = builder->tail};
  if (!search.best)
    REJECT(builder, start, "`%s` has no constructor", parent->class.type.name);
  if (search.best->selector || !search.best->body.source)
    REJECT(builder, since(builder, start),
           "`super` reaches only constructors and local methods that have a body");
  check_count(builder, search.best, search.arguments.count, since(builder, start));
  return emit_call(builder, search.best, self, search.arguments, since(builder, start));
}

/* Only the alternative that is chosen is evaluated. */
struct operand parse_nondeterminism(struct builder *builder, struct span start) {
  ARRAY(struct branch *) choices = {0};
  demands(builder, "(");
  if (sees(builder, ")"))
    REJECT(builder, span_through(start, here(builder)), "there is nothing to choose from");
  do {
    APPEND(&builder->compiler, &choices, NEW_ARRAY(&builder->compiler, struct branch, 1));
    parse_branch(builder, choices.items[choices.count - 1], 0);
    (void)need_value(builder, choices.items[choices.count - 1]->operand);
  } while (takes(builder, ","));
  demands(builder, ")");
  const struct span span = since(builder, start);
  const struct operand chosen = new_variable(builder, NULL, &int_type, span);
  emit(builder, (struct statement){.kind = STATEMENT_CHOOSE,
                                   .variable = chosen.value->variable,
                                   .number = (uint32_t)choices.count,
                                   .span = span});
  struct branch *rest = choices.items[choices.count - 1];
  for (size_t i = choices.count - 1; i-- > 0;) {
    const struct operand number = constant(builder, &int_type, (union word){.bits = i}, span);
    struct branch *both = NEW_ARRAY(&builder->compiler, struct branch, 1);
    tail former = divert(builder, &both->effects);
    both->operand = apply_choice(builder, apply_binary(builder, OPERATOR_EQUAL, chosen, number),
                                 choices.items[i], rest);
    both->end = divert(builder, former);
    rest = both;
  }
  if (rest->effects) {
    *builder->tail = rest->effects;
    builder->tail = rest->end;
  }
  return (struct operand){rest->operand.type, rest->operand.value, .span = span,
                          .mark = builder->tail};
}

/* The best for the arguments, or else one that takes none, or else any. NULL if there is none. */
static const struct method *find_beginning(struct builder *builder, const struct draft *class,
                                           const struct symbol *name, operand_array arguments) {
  struct search with = {name, .arguments = arguments};
  struct search without = {.name = name};
  search_in(builder, &with, &class->class);
  search_in(builder, &without, &class->class);
  const struct method *found = with.score > 0 || without.score == 0 ? with.best : without.best;
  return found && name && !found->selector ? NULL : found;
}

struct operand parse_creation(struct builder *builder, struct draft *class, struct span start) {
  const char *name = class->class.type.name;
  const operand_array known = parse_arguments(builder);
  const bool has_arguments =
      sees(builder, ":") && vd__token_is(peek(&builder->parser), "(") && takes(builder, ":");
  const operand_array arguments = has_arguments ? parse_arguments(builder) : (operand_array){0};
  const struct span span = since(builder, start);
  const parameter_array known_parameters = known_rebecs(builder, class);
  const struct method *constructor = find_beginning(builder, class, NULL, arguments);
  const struct method *initial =
      find_beginning(builder, class, symbol_for(&builder->compiler, "initial"), arguments);
  const parameter_array parameters = birth_parameters(constructor, initial);
  if (class->class.is_abstract)
    REJECT(builder, span, "`%s` is abstract, so there can be no rebec of it", name);
  if (known.count != known_parameters.count)
    reject_count(builder, span, name, known_parameters.count, known.count, "known rebec");
  if (arguments.count != parameters.count)
    reject_count(builder, span, name, parameters.count, arguments.count, "argument");
  if (initial && initial->parameters.count > 0)
    check_count(builder, initial, arguments.count, span);

  const struct operand child = new_variable(builder, NULL, &class->class.type, span);
  struct statement statement = {.kind = STATEMENT_CREATE,
                                .variable = child.value->variable,
                                .procedure = birth_for(builder, class, constructor, initial),
                                .number = class->class.number,
                                .span = span};
  preserve_all(builder, known);
  preserve_all(builder, arguments);
  add_items(builder, &statement.items, known, known_parameters);
  add_items(builder, &statement.items, arguments, parameters);
  emit(builder, statement);
  return (struct operand){child.type, child.value, .span = span, .mark = builder->tail};
}
