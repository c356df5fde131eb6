/* Checks a handler's pattern: which events it is about, that its spec can see them, and what it
 * binds and selects. */
#include "monitor/lang/typing.h"

/* Whom a pattern is about. */
struct aim {
  bool is_self;
  const struct protocol *protocol; /* NULL if any actor will do */
  struct name binder;              /* with no symbol if there is none */
};

static bool names_protocol(struct name name) {
  const struct declaration *declaration = name.symbol->declaration;
  return declaration &&
         (declaration->kind == DECLARATION_ACTOR || declaration->kind == DECLARATION_INTERFACE);
}

static struct aim read_prefix(struct typing *typing, const struct handler_syntax *syntax) {
  const struct protocol *subject = typing->spec->subject;
  const struct name target = syntax->target;
  struct aim aim = {.is_self = is_named(target, "self") || (!target.symbol && subject)};
  if (aim.is_self && !subject)
    vd__reject(typing->compiler, target.span, "a spec of a whole run has no `self`");
  if (syntax->target_type.symbol) {
    aim.protocol = vd__resolve_protocol(typing->compiler, syntax->target_type);
  } else if (target.symbol && names_protocol(target)) {
    aim.protocol = vd__resolve_protocol(typing->compiler, target);
    aim.is_self = aim.protocol == subject && !has_message(syntax->verb); /* create Account(n) */
    return aim;
  }
  if (target.symbol && !is_named(target, "self") && !is_named(target, "_"))
    aim.binder = target;
  return aim;
}

/* Why the spec sees this verb only with its own actor as the target, or NULL if that is not so. */
static const char *why_only_self(enum spec_scope scope, enum verb verb) {
  if (scope == SPEC_CLASS && verb != VERB_EMIT && verb != VERB_CREATE)
    return "a class spec sees only its own actor's events";
  if (scope == SPEC_COMPONENT && verb == VERB_CREATE)
    return "a component spec sees only its activator's creation";
  return NULL;
}

static _Noreturn void reject_unseen(struct typing *typing, const struct handler_syntax *syntax,
                                    const char *why) {
  vd__reject(typing->compiler, syntax->span, "this can never happen: %s", why);
}

/* Narrows the aim to what the spec can see. */
static void apply_scope(struct typing *typing, const struct handler_syntax *syntax,
                        struct aim *aim) {
  const struct spec *spec = typing->spec;
  const char *why = why_only_self(spec->scope, syntax->verb);
  if (spec->scope == SPEC_COMPONENT && syntax->verb == VERB_DONE)
    reject_unseen(typing, syntax, "a component spec sees only its boundary, and so no `done`");
  if (spec->scope == SPEC_COMPONENT && syntax->verb == VERB_EMIT && aim->is_self)
    reject_unseen(typing, syntax,
                  "a component spec sees only what is emitted outwards, and with no prefix the "
                  "target is `self`");
  if (!why && !aim->is_self)
    return;
  if (aim->protocol && !vd__protocol_is(spec->subject, aim->protocol))
    vd__reject(typing->compiler, syntax->span, "this can never happen: %s, and `%s` is not `%s`",
               why ? why : "the target is `self`", spec->subject->name, aim->protocol->name);
  aim->is_self = true;
  aim->protocol = spec->subject;
}

/* Finds the message, and with it the target's protocol if that is still open. */
static const struct message *find_message(struct typing *typing,
                                          const struct handler_syntax *syntax, struct aim *aim) {
  struct compiler *compiler = typing->compiler;
  const struct name name = syntax->message;
  const char *word = name.symbol->text;
  const struct owners *owners = &name.symbol->protocols;
  if (!aim->protocol && !owners->first)
    vd__reject(compiler, name.span, "no actor or interface has a message `%s`", word);
  if (!aim->protocol && owners->second)
    vd__reject(compiler, name.span,
               "both `%s` and `%s` have a message `%s`: say which, as in `(target: %s).%s`",
               owners->first->name.symbol->text, owners->second->name.symbol->text, word,
               owners->first->name.symbol->text, word);
  if (!aim->protocol) {
    vd__check_reach(compiler, owners->first, name.span);
    aim->protocol = owners->first->type->protocol;
  }
  const struct message *message = vd__protocol_message(aim->protocol, word);
  if (message)
    return message;
  const char *why = aim->is_self ? why_only_self(typing->spec->scope, syntax->verb) : NULL;
  if (!why && aim->is_self && !syntax->target.symbol)
    why = "with no prefix the target is `self`";
  if (why && owners->first)
    vd__reject(compiler, name.span, "`%s` does not take `%s`, and %s", aim->protocol->name, word,
               why);
  vd__reject(compiler, name.span, "`%s` does not take `%s`", aim->protocol->name, word);
}

static enum target choose_target(const struct spec *spec, const struct handler *handler,
                                 struct aim aim) {
  if (aim.is_self)
    return why_only_self(spec->scope, handler->verb) ? TARGET_ANY : TARGET_SELF;
  const bool is_implied = handler->message && handler->message->protocol == aim.protocol;
  return !aim.protocol || is_implied ? TARGET_ANY : TARGET_CLASS;
}

static void demand_fresh(struct typing *typing, struct handler *handler, struct scoped *name,
                         struct span span) {
  const enum spec_scope scope = typing->spec->scope;
  const enum origin origin = name->binding.origin;
  const bool is_outward = (handler->verb == VERB_EMIT && origin == ORIGIN_ARGUMENTS) ||
                          (handler->verb == VERB_REPLY && origin == ORIGIN_RESULTS);
  if (scope == SPEC_INSIDE || scope == SPEC_RUN)
    vd__reject(typing->compiler, span, "`fresh` needs a class spec or a component spec");
  if (!is_outward && !(scope == SPEC_CLASS && handler->verb == VERB_CREATE))
    vd__reject(typing->compiler, span,
               "`fresh` is for a name that goes out: in the arguments of `emit`, the results of "
               "`reply`, or a class spec's `create`");
  if (name->variable->type->kind != TYPE_REFERENCE)
    vd__reject(typing->compiler, span, "only a reference can be `fresh`, but this is `%s`",
               vd__spell_type(typing->compiler, name->variable->type));
  APPEND(typing->compiler, &handler->fresh, vd__read_scoped(typing, name, span));
}

static void bind(struct typing *typing, struct name name, struct scoped *part) {
  vd__refuse_builtin(typing, name);
  if (name.symbol->scoped && name.symbol->scoped->variable->address.area == AREA_FRAME)
    vd__reject(typing->compiler, name.span,
               "this pattern already binds `%s`: compare two names in an `if` guard",
               name.symbol->text);
  vd__enter_scope(typing, name.symbol, part);
}

static bool is_literal(const struct node *node) {
  if (node->operation == OPERATOR_NEGATE)
    return node->left->kind == NODE_INTEGER || node->left->kind == NODE_FLOAT;
  return node->kind == NODE_INTEGER || node->kind == NODE_FLOAT || node->kind == NODE_STRING;
}

/* The value that an argument selects, or NULL if it is a name that selects none. */
static const struct expression *selector(struct typing *typing, const struct node *node,
                                         const struct type *type) {
  if (node->kind == NODE_NAME &&
      (is_named(node->name, "_") || !vd__is_builtin_value(node->name.symbol)))
    return vd__find_enumerator(typing, type, node->name);
  const struct expression *value = vd__infer(typing, node, compared_with(type));
  const bool is_enumerator = node->kind == NODE_MEMBER && value->kind == EXPRESSION_CONSTANT;
  if (node->kind != NODE_NAME && !is_enumerator && !is_literal(node))
    vd__reject(typing->compiler, node->span,
               "a pattern holds only names and literals: compare this in an `if` guard");
  return vd__convert(typing, value, compared_with(type));
}

static void match_field(struct typing *typing, struct handler *handler, enum origin origin,
                        const struct field *field, struct argument_syntax argument) {
  const struct node *node = argument.node;
  struct scoped *part = vd__name_event_part(typing, origin, field);
  const struct expression *value = selector(typing, node, field->type);
  if (value)
    APPEND(typing->compiler, &handler->guards,
           vd__apply_operator(typing, OPERATOR_EQUAL, node->name, node->span,
                              vd__read_scoped(typing, part, node->span), value));
  else if (!is_named(node->name, "_"))
    bind(typing, node->name, part);
  if (argument.fresh.source)
    demand_fresh(typing, handler, part, argument.fresh);
}

static void match_fields(struct typing *typing, struct handler *handler, enum origin origin,
                         const struct fields *fields, const struct argument_list *arguments) {
  if (arguments->is_present && arguments->list.count != fields->count) {
    vd__fields_print(&typing->compiler->scratch, fields);
    vd__reject(typing->compiler, arguments->span, "the %s are `%s`, but this pattern has %zu",
               origin == ORIGIN_RESULTS ? "results" : "parameters",
               vd__keep_scratch(typing->compiler), arguments->list.count);
  }
  for (size_t i = 0; i < arguments->list.count; i++)
    match_field(typing, handler, origin, &fields->items[i], arguments->list.items[i]);
}

static void bind_target(struct typing *typing, const struct handler_syntax *syntax,
                        struct handler *handler, struct aim aim) {
  const struct field target = {
      .type = aim.protocol ? vd__reference_type(typing->compiler, aim.protocol) : &vd__actor_type};
  struct scoped *part = vd__name_event_part(typing, ORIGIN_TARGET, &target);
  if (aim.binder.symbol)
    bind(typing, aim.binder, part);
  if (syntax->fresh_target.source)
    demand_fresh(typing, handler, part, syntax->fresh_target);
  if (handler->verb == VERB_DONE)
    typing->probes = (struct probe_access){aim.protocol, part->variable, aim.is_self};
}

void vd__check_pattern(struct typing *typing, const struct handler_syntax *syntax,
                       struct handler *handler) {
  struct aim aim = read_prefix(typing, syntax);
  apply_scope(typing, syntax, &aim);
  handler->verb = syntax->verb;
  handler->span = syntax->span;
  handler->message = has_message(syntax->verb) ? find_message(typing, syntax, &aim) : NULL;
  handler->protocol = aim.protocol;
  handler->target = choose_target(typing->spec, handler, aim);
  bind_target(typing, syntax, handler, aim);
  if (handler->message) {
    match_fields(typing, handler, ORIGIN_ARGUMENTS, &handler->message->parameters,
                 &syntax->arguments);
    match_fields(typing, handler, ORIGIN_RESULTS, &handler->message->results, &syntax->results);
  } else if (syntax->arguments.is_present) {
    if (!aim.protocol || aim.protocol->is_interface)
      vd__reject(typing->compiler, syntax->span,
                 "only a class has parameters: say which, as in `on create a: Account(n)`");
    match_fields(typing, handler, ORIGIN_ARGUMENTS, &aim.protocol->parameters, &syntax->arguments);
  }
}
