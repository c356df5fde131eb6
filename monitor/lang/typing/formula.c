/* Checks a property: its names, its data, and that its fixpoints have a meaning. */
#include "monitor/lang/machine/machine.h"
#include "monitor/lang/parse/formula_syntax.h"
#include "monitor/lang/typing/typing.h"

/* A fixpoint around the formula in hand. It may be hidden in a repetition or in ACTL. */
struct enclosure {
  const struct enclosure *outer;
  const struct formula *formula;
  const struct symbol *variable; /* NULL if it is hidden */
  bool is_negated;
  bool is_greatest; /* once negations have been pushed inwards */
};

struct context {
  const struct enclosure *enclosure;
  bool is_negated;
};

struct checker {
  struct typing typing;
  struct property *property;
  bool is_closed;  /* its subject is in the unit, and so are all the actions */
  bool has_doubts; /* it names a property with two readings */
  bool prefers_sequences;
};

static const struct formula *check(struct checker *checker, const struct formula_syntax *syntax,
                                   struct context context);

/* `size` and `depth` are of what stands at the present nesting. */
static void measure(struct checker *checker, struct span span, uint32_t size, uint32_t depth) {
  struct property *property = checker->property;
  struct compiler *compiler = checker->typing.compiler;
  property->size += size;
  property->depth = MAX(property->depth, compiler->nesting + depth);
  if (property->size > LIMIT_OPERATIONS)
    vd__reject(compiler, span, "a property has at most %d operators, with those that it names",
               LIMIT_OPERATIONS);
  if (property->depth > LIMIT_NESTING)
    vd__reject(compiler, span, "this nests more than %d deep, with the properties that it names",
               LIMIT_NESTING);
}

static void check_variable(struct compiler *compiler, struct formula *use,
                           const struct enclosure *binding, struct context context) {
  const char *name = binding->variable->text;
  if (binding->is_negated != context.is_negated)
    vd__reject(compiler, use->span,
               "`%s` is negative here: it needs an even number of negations, and the left side of "
               "`=>` counts as one",
               name);
  for (const struct enclosure *inner = context.enclosure; inner != binding; inner = inner->outer) {
    if (inner->is_greatest == binding->is_greatest)
      continue;
    const bool is_greatest = binding->formula->is_universal;
    vd__reject(compiler, use->span,
               "fixpoints alternate: `%s` is of a `%s`, but is used inside %s`%s`", name,
               is_greatest ? "nu" : "mu",
               inner->formula->kind == FORMULA_MODALITY ? "a repetition that amounts to a "
               : inner->variable && inner->is_negated == binding->is_negated
                   ? "a "
                   : "an operator that amounts to a ",
               is_greatest ? "mu" : "nu");
  }
  use->kind = FORMULA_VARIABLE;
  use->fixpoint = binding->formula;
}

static void check_reference(struct checker *checker, struct formula *use,
                            const struct property *named) {
  struct compiler *compiler = checker->typing.compiler;
  const char *subject = checker->property->subject;
  vd__check_imported(compiler, named->name, named->span, use->span);
  if (named->subject && subject && strcmp(named->subject, subject) != 0)
    vd__reject(compiler, use->span, "`%s` is a property of `%s`, and not of `%s`", named->name,
               named->subject, subject);
  measure(checker, use->span, named->size, named->depth);
  checker->has_doubts |= named->untargeted != NULL;
  use->kind = FORMULA_PROPERTY;
  use->property = named;
  use->left = checker->prefers_sequences && named->untargeted ? named->untargeted : named->formula;
}

static _Noreturn void reject_unbound(struct compiler *compiler, struct name name,
                                     struct context context) {
  const char *word = name.symbol->text;
  if (name.symbol->event)
    vd__reject(compiler, name.span,
               "`%s` is an action, and a formula is wanted: write `<%s> true`, or after `AF` or "
               "`EF` write `{%s}`",
               word, word, word);
  struct suggestion suggestion = vd__suggestion_for(word);
  for (const struct enclosure *outer = context.enclosure; outer; outer = outer->outer)
    if (outer->variable)
      vd__consider(&suggestion, outer->variable->text);
  vd__consider_symbols(&suggestion, compiler, MEANS_VARIABLE | MEANS_CONSTANT);
  vd__reject(compiler, name.span,
             "`%s` is not bound: it is no variable of a `mu` or a `nu`, and no earlier property%s",
             word, vd__did_you_mean(compiler, &suggestion));
}

static void check_condition(struct checker *checker, struct formula *formula,
                            const struct node *node, struct context context) {
  struct compiler *compiler = checker->typing.compiler;
  const struct symbol *symbol = node->name.symbol;
  if (node->kind == NODE_NAME) {
    for (const struct enclosure *outer = context.enclosure; outer; outer = outer->outer) {
      if (outer->variable == symbol) {
        check_variable(compiler, formula, outer, context);
        return;
      }
    }
    if (symbol->property && !symbol->scoped) {
      check_reference(checker, formula, symbol->property);
      return;
    }
  }
  if ((node->kind == NODE_NAME || (node->kind == NODE_CALL && symbol->event)) && !symbol->scoped &&
      !symbol->declaration)
    reject_unbound(compiler, node->name, context);
  formula->expression = vd__check_condition(&checker->typing, node);
  vd__specialise_expression(formula->expression);
}

/* All the values of a range, an enum or bool. */
static const struct expression *domain_of(struct typing *typing, const struct type *type,
                                          struct span span) {
  if (type->kind != TYPE_RANGE && type->kind != TYPE_ENUM && type->kind != TYPE_BOOL)
    vd__reject(typing->compiler, span, "this needs a range, an enum or `bool`, but has `%s`",
               vd__spell_type(typing->compiler, type));
  const union word low = {.integer = type->kind == TYPE_BOOL ? 0 : type->low};
  const union word high = {.integer = type->kind == TYPE_BOOL ? 1 : type->high};
  return EXPRESSION(typing, EXPRESSION_INTERVAL, &vd__int_type, span,
                    .left = vd__word_constant(typing, &vd__int_type, span, low),
                    .right = vd__word_constant(typing, &vd__int_type, span, high));
}

/* NULL unless it is the name of a type that can be ranged over. */
static const struct type *named_type(struct compiler *compiler, const struct node *node) {
  if (node->kind != NODE_NAME || node->name.symbol->scoped)
    return NULL;
  struct declaration *declaration = node->name.symbol->declaration;
  if (!declaration || declaration->kind != DECLARATION_ENUM)
    return declaration ? NULL : vd__builtin_type(node->name.symbol->text);
  vd__check_reach(compiler, declaration, node->span);
  return vd__declared_type(compiler, declaration);
}

const struct expression *vd__check_index_domain(struct typing *typing, const struct node *node,
                                                const struct type **member) {
  *member = named_type(typing->compiler, node);
  return *member ? domain_of(typing, *member, node->span)
                 : vd__check_domain(typing, node, NO_HINT, member);
}

/* Gives a quantifier its variable, which is left in scope. With no domain, it takes the type's. */
static void quantify(struct typing *typing, struct formula *quantifier, const struct binder *binder,
                     const struct type *type, struct span domain_span) {
  if (!quantifier->expression)
    quantifier->expression = domain_of(typing, type, domain_span);
  vd__specialise_expression(quantifier->expression);
  struct variable *variable = vd__new_variable(typing, binder->span, AREA_FRAME, type);
  vd__bind(typing, binder, variable, "quantified");
  if (binder->parts.count > 0) {
    vd__quote_source(&typing->compiler->scratch, binder->span);
    variable->name = vd__keep_scratch(typing->compiler);
  }
  quantifier->variable = variable;
}

static bool repeats(const struct formula *steps) {
  return steps && (steps->kind == FORMULA_STAR || steps->kind == FORMULA_PLUS ||
                   repeats(steps->left) || repeats(steps->right));
}

static void check_operands(struct checker *checker, const struct formula_syntax *syntax,
                           struct formula *formula, struct context context) {
  const enum formula_kind kind = syntax->kind;
  formula->steps = check(checker, syntax->steps, context);
  formula->last = check(checker, syntax->last, context);
  const bool is_greatest =
      kind == FORMULA_GLOBALLY || (kind != FORMULA_UNTIL && formula->is_universal);
  const struct enclosure enclosure = {context.enclosure, formula,
                                      kind == FORMULA_FIXPOINT ? syntax->binder.name.symbol : NULL,
                                      context.is_negated, is_greatest != context.is_negated};
  if (kind == FORMULA_FIXPOINT || kind == FORMULA_GLOBALLY || kind == FORMULA_UNTIL ||
      repeats(formula->steps))
    context.enclosure = &enclosure;
  const bool negates = kind == FORMULA_NOT || kind == FORMULA_IMPLIES;
  formula->left = check(checker, syntax->left,
                        (struct context){context.enclosure, context.is_negated != negates});
  formula->right = check(checker, syntax->right, context);
}

/* Takes NULL too. */
static const struct formula *check(struct checker *checker, const struct formula_syntax *syntax,
                                   struct context context) {
  if (!syntax)
    return NULL;
  struct typing *typing = &checker->typing;
  struct compiler *compiler = typing->compiler;
  const struct scoped *mark = compiler->innermost;
  struct formula *formula = NEW(compiler, struct formula, .kind = syntax->kind,
                                .is_universal = syntax->is_universal, .span = syntax->span);
  vd__descend(compiler, syntax->span);
  measure(checker, syntax->span, 1, 0);
  if (syntax->kind == FORMULA_QUANTIFIER) {
    const struct type *type;
    formula->expression = vd__check_index_domain(typing, syntax->node, &type);
    quantify(typing, formula, &syntax->binder, type, syntax->node->span);
  } else if (syntax->kind == FORMULA_FIXPOINT) {
    vd__refuse_builtin(typing, syntax->binder.name);
  }
  if (syntax->kind == FORMULA_PATTERN)
    vd__check_action(typing, syntax, checker->is_closed, formula);
  else if (syntax->kind == FORMULA_CONDITION)
    check_condition(checker, formula, syntax->node, context);
  else
    check_operands(checker, syntax, formula, context);
  ascend(compiler);
  vd__leave_scope(compiler, mark);
  return formula;
}

/* NULL if the formula cannot be read so. */
static const struct formula *check_reading(struct checker *checker,
                                           const struct property_syntax *syntax) {
  struct compiler *compiler = checker->typing.compiler;
  struct parser parser = syntax->start;
  struct formula_reading reading = {.prefers_sequences = checker->prefers_sequences};
  const struct formula_syntax *body = vd__parse_formula(&parser, &reading);
  if (reading.is_impossible)
    return NULL;
  checker->has_doubts |= reading.has_guessed;
  checker->property->size = 0;
  const struct fields *parameters =
      &vd__resolve_fields(compiler, syntax->name.span, &syntax->parameters, USE_IN_SPEC)->fields;
  const struct formula *whole = NULL;
  const struct formula **inner = &whole;
  for (size_t i = 0; i < parameters->count; i++) {
    const struct field_syntax *parameter = &syntax->parameters.items[i];
    struct formula *quantifier = NEW(compiler, struct formula, .kind = FORMULA_QUANTIFIER,
                                     .is_universal = true, .span = body->span);
    vd__descend(compiler, parameter->name.span);
    quantify(&checker->typing, quantifier,
             &(struct binder){parameter->name, .span = parameter->name.span},
             parameters->items[i].type, parameter->type->span);
    *inner = quantifier;
    inner = &quantifier->left;
  }
  *inner = check(checker, body, (struct context){0});
  for (size_t i = 0; i < parameters->count; i++)
    ascend(compiler);
  vd__leave_scope(compiler, NULL);
  return whole;
}

const struct property *vd__check_property(struct compiler *compiler,
                                          const struct property_syntax *syntax) {
  const struct symbol *subject = syntax->subject.symbol;
  struct property *property = NEW(compiler, struct property, .name = syntax->name.symbol->text,
                                  .subject = subject ? subject->text : NULL,
                                  .span = syntax->name.span, .subject_span = syntax->subject.span);
  struct automaton automaton = {0};
  struct routine routine = {0};
  struct checker checker = {{.compiler = compiler, .automaton = &automaton, .routine = &routine},
                            property,
                            .is_closed = subject && (subject->network || subject->spec)};
  property->formula = check_reading(&checker, syntax);
  checker.prefers_sequences = checker.has_doubts && !checker.is_closed;
  if (checker.prefers_sequences)
    property->untargeted = check_reading(&checker, syntax);
  property->frame_width = routine.frame_width;
  return syntax->name.symbol->property = property;
}
