/* Checks a handler's pattern: which events it is about, that its spec can see them, and what it
 * binds and selects. */
#include "monitor/lang/network.h"
#include "monitor/lang/typing/typing.h"
#include "monitor/payload.h"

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

/* The key that a name in a pattern stands for, or NULL. */
static const struct variable *key_named(struct name name) {
  const struct scoped *scoped = name.symbol ? name.symbol->scoped : NULL;
  return scoped && scoped->is_key ? scoped->variable : NULL;
}

static struct aim read_prefix(struct typing *typing, const struct handler_syntax *syntax) {
  const struct protocol *subject = typing->spec->subject;
  const struct name target = syntax->target;
  const bool implies_self = !target.symbol && subject && syntax->verb != VERB_LOOKUP;
  struct aim aim = {.is_self = is_named(target, "self") || implies_self};
  if (aim.is_self && !subject)
    vd__reject(typing->compiler, target.span, "a spec of a whole run has no `self`");
  if (syntax->target_type.symbol) {
    aim.protocol = vd__resolve_protocol(typing->compiler, syntax->target_type);
  } else if (key_named(target)) {
    aim.protocol = key_named(target)->type->protocol;
  } else if (target.symbol && names_protocol(target)) {
    aim.protocol = vd__resolve_protocol(typing->compiler, target);
    /* As in `create Account(n)`. */
    aim.is_self =
        aim.protocol == subject && !has_message(syntax->verb) && !is_directory_verb(syntax->verb);
    return aim;
  }
  if (target.symbol && !is_named(target, "self") && !is_named(target, "_"))
    aim.binder = target;
  return aim;
}

/* Why the spec sees this verb only with its own actor as the target, or NULL if that is not so. */
static const char *why_only_self(enum spec_scope scope, enum verb verb) {
  if (scope == SPEC_CLASS && verb != VERB_EMIT && verb != VERB_CREATE && !is_directory_verb(verb))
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
  if (spec->scope == SPEC_COMPONENT && syntax->verb == VERB_LOOKUP && aim->is_self)
    reject_unseen(typing, syntax, "a component spec sees only the lookups that find an outsider");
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
    vd__reject(compiler, name.span, "no actor or interface has a message `%s`%s", word,
               vd__suggest_symbol(compiler, word, MEANS_MESSAGE));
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
  struct suggestion suggestion = vd__suggestion_for(word);
  vd__consider_messages(&suggestion, aim->protocol);
  vd__reject(compiler, name.span, "`%s` does not take `%s`%s", aim->protocol->name, word,
             vd__did_you_mean(compiler, &suggestion));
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
                          (handler->verb == VERB_REPLY && origin == ORIGIN_RESULTS) ||
                          (handler->verb == VERB_PUBLISH && origin == ORIGIN_TARGET);
  if (scope == SPEC_INSIDE || scope == SPEC_RUN)
    vd__reject(typing->compiler, span, "`fresh` needs a class spec or a component spec");
  if (!is_outward && !(scope == SPEC_CLASS && handler->verb == VERB_CREATE))
    vd__reject(typing->compiler, span,
               "`fresh` is for a name that goes out: in the arguments of `emit`, the results of "
               "`reply`, a `publish`, or a class spec's `create`");
  if (name->variable->type->kind != TYPE_REFERENCE)
    vd__reject(typing->compiler, span, "only a reference can be `fresh`, but this is `%s`",
               vd__spell_type(typing->compiler, name->variable->type));
  APPEND(typing->compiler, &handler->fresh, vd__read_scoped(typing, name, span));
}

static void demand_equal(struct typing *typing, struct handler *handler, struct name name,
                         struct span span, struct scoped *part, const struct expression *value) {
  APPEND(typing->compiler, &handler->guards,
         vd__apply_operator(typing, OPERATOR_EQUAL, name, span, vd__read_scoped(typing, part, span),
                            value));
}

/* A key's first place in a pattern routes the event, and any other must agree with it. */
static void route_by(struct typing *typing, struct handler *handler, struct name name,
                     struct scoped *part) {
  struct compiler *compiler = typing->compiler;
  const struct variable *key = key_named(name);
  if (!vd__types_relate(part->variable->type, key->type, TYPES_WIDEN))
    vd__reject(compiler, name.span, "the key `%s` is `%s`, but here it would be `%s`", key->name,
               vd__spell_type(compiler, key->type), vd__spell_type(compiler, part->variable->type));
  part->variable->name = key->name;
  binding_array *keys = &handler->keys;
  size_t place = 0;
  while (place < keys->count && keys->items[place].word < key->address.offset)
    place++;
  if (place < keys->count && keys->items[place].variable == key) {
    demand_equal(typing, handler, name, name.span, part, vd__read_variable(typing, key, name.span));
    return;
  }
  struct binding binding = part->binding;
  vd__give_room(typing, &binding, keys);
  binding.variable = key;
  binding.word = key->address.offset;
  APPEND(compiler, keys, binding);
  memmove(&keys->items[place + 1], &keys->items[place], (keys->count - 1 - place) * sizeof binding);
  keys->items[place] = binding;
}

/* What the writer may have wanted to compare with a part of this type. A `create` pattern may well
 * repeat the names of the class's parameters, and any pattern that of a field. Another enum's
 * enumerator can be mistaken only for an enumerator or a string. */
static const char *other_meaning(const struct handler *handler, const struct symbol *symbol,
                                 const struct type *type, const char *field) {
  const struct scoped *scoped = symbol->scoped;
  if (scoped && !vd__types_relate(scoped->variable->type, type, TYPES_COMPARE) &&
      !(is_number(scoped->variable->type) && is_number(type)))
    return NULL;
  if (scoped && scoped->variable->address.area == AREA_CREATION)
    return handler->verb == VERB_CREATE ? NULL : "a creation parameter";
  if (scoped)
    return scoped->role ? scoped->role : "a variable of the spec";
  if (symbol->declaration && symbol->declaration->kind == DECLARATION_CONST)
    return "a constant";
  const bool is_own = field && strcmp(field, symbol->text) == 0;
  return symbol->enums.first && !is_own && (type->kind == TYPE_ENUM || is_text(type))
             ? "an enumerator"
             : NULL;
}

/* `field` is NULL for the target. */
static void bind(struct typing *typing, struct handler *handler, struct name name,
                 struct scoped *part, const char *field) {
  if (key_named(name)) {
    route_by(typing, handler, name, part);
    return;
  }
  vd__refuse_builtin(typing, name);
  if (name.symbol->scoped && name.symbol->scoped->variable->address.area == AREA_FRAME)
    vd__reject(typing->compiler, name.span,
               "this pattern already binds `%s`: compare two names in an `if` guard",
               name.symbol->text);
  APPEND(typing->compiler, &handler->names,
         (struct pattern_name){part->variable, field,
                               other_meaning(handler, name.symbol, part->variable->type, field),
                               name.span});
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
  if (node->kind == NODE_NAME && key_named(node->name))
    return NULL;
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
    demand_equal(typing, handler, node->name, node->span, part, value);
  else if (!is_named(node->name, "_"))
    bind(typing, handler, node->name, part, field->name);
  if (argument.fresh.source)
    demand_fresh(typing, handler, part, argument.fresh);
}

static void match_fields(struct typing *typing, struct handler *handler, enum origin origin,
                         const struct fields *fields, const struct argument_list *arguments) {
  if (arguments->is_present && arguments->list.count != fields->count)
    vd__reject(typing->compiler, arguments->span, "the %s are `%s`, but this pattern has %zu",
               origin == ORIGIN_RESULTS    ? "results"
               : handler->verb == VERB_LOG ? "fields"
                                           : "parameters",
               vd__spell_fields(typing->compiler, fields), arguments->list.count);
  for (size_t i = 0; i < arguments->list.count; i++)
    match_field(typing, handler, origin, &fields->items[i], arguments->list.items[i]);
}

static void bind_target(struct typing *typing, const struct handler_syntax *syntax,
                        struct handler *handler, struct aim aim) {
  const struct field target = {
      .type = aim.protocol ? vd__reference_type(typing->compiler, aim.protocol) : &vd__actor_type};
  struct scoped *part = vd__name_event_part(typing, ORIGIN_TARGET, &target);
  if (aim.binder.symbol)
    bind(typing, handler, aim.binder, part, NULL);
  if (syntax->fresh_target.source)
    demand_fresh(typing, handler, part, syntax->fresh_target);
  if (handler->verb == VERB_DONE)
    typing->probes = (struct probe_access){
        aim.protocol, key_named(aim.binder) ? key_named(aim.binder) : part->variable, aim.is_self};
}

static void check_run_pattern(struct typing *typing, const struct handler_syntax *syntax,
                              struct handler *handler) {
  struct aim aim = read_prefix(typing, syntax);
  apply_scope(typing, syntax, &aim);
  handler->verb = syntax->verb;
  handler->message = has_message(syntax->verb) ? find_message(typing, syntax, &aim) : NULL;
  handler->protocol = aim.protocol;
  handler->target = choose_target(typing->spec, handler, aim);
  bind_target(typing, syntax, handler, aim);
  if (handler->message) {
    match_fields(typing, handler, ORIGIN_ARGUMENTS, &handler->message->parameters,
                 &syntax->arguments);
    match_fields(typing, handler, ORIGIN_RESULTS, &handler->message->results, &syntax->results);
  } else if (is_directory_verb(handler->verb)) {
    match_fields(typing, handler, ORIGIN_ARGUMENTS, &vd__directory_fields, &syntax->arguments);
  } else if (syntax->arguments.is_present) {
    if (!aim.protocol || aim.protocol->is_interface)
      vd__reject(typing->compiler, syntax->span,
                 "only a class has parameters: say which, as in `on create a: Account(n)`");
    match_fields(typing, handler, ORIGIN_ARGUMENTS, &aim.protocol->parameters, &syntax->arguments);
  }
}

static void check_event_pattern(struct typing *typing, const struct handler_syntax *syntax,
                                struct handler *handler) {
  const struct message *event = syntax->message.symbol->event;
  if (typing->spec->subject)
    reject_unseen(typing, syntax,
                  "a log has no actors, so only a spec with no `for` or `inside` sees its events");
  vd__check_imported(typing->compiler, event->name, event->span, syntax->message.span);
  handler->verb = VERB_LOG;
  handler->message = event;
  match_fields(typing, handler, ORIGIN_ARGUMENTS, &event->parameters, &syntax->arguments);
}

/* Its event follows all that are declared. */
static void check_internal_pattern(struct typing *typing, const struct handler_syntax *syntax,
                                   struct handler *handler) {
  struct compiler *compiler = typing->compiler;
  handler->verb = VERB_LOG;
  handler->message = NEW(compiler, struct message, .name = vd__internal_name,
                         .id = (uint32_t)compiler->contents.events.count, .span = syntax->span);
  match_fields(typing, handler, ORIGIN_ARGUMENTS, &handler->message->parameters,
               &syntax->arguments);
}

static const enum verb lifecycle_verbs[] = {VERB_CREATE,  VERB_DONE,    VERB_STOP,
                                            VERB_RESTART, VERB_PUBLISH, VERB_LOOKUP};

static _Noreturn void reject_unknown_event(struct typing *typing, struct name name) {
  const char *word = name.symbol->text;
  if (name.symbol->protocols.first)
    vd__reject(typing->compiler, name.span,
               "`%s` is a message, so it needs a verb, as in `on react %s`", word, word);
  for (enum verb verb = VERB_EMIT; verb <= VERB_ARRIVE; verb++)
    if (is_named(name, vd__verb_name(verb)) && verb != VERB_RESUME && verb != VERB_BREAK)
      vd__reject(typing->compiler, name.span, "`%s` needs a message, as in `on %s get(key)`", word,
                 word);
  struct suggestion suggestion = vd__suggestion_for(word);
  vd__consider_symbols(&suggestion, typing->compiler, MEANS_EVENT);
  for (size_t i = 0; i < COUNT_OF(lifecycle_verbs) && !suggestion.best; i++)
    vd__consider(&suggestion, vd__verb_name(lifecycle_verbs[i]));
  vd__reject(typing->compiler, name.span, "there is no event named `%s`%s", word,
             vd__did_you_mean(typing->compiler, &suggestion));
}

/* Reads `on stop`, `on stop (a)`, `on create(n)` and their kin, which look like events. False for
 * any other word, and for a `publish` or `lookup` that may be a message whose verb was forgotten.
 */
static bool read_as_lifecycle(struct typing *typing, struct handler_syntax *syntax) {
  for (size_t i = 0; i < COUNT_OF(lifecycle_verbs); i++)
    if (is_named(syntax->message, vd__verb_name(lifecycle_verbs[i])))
      syntax->verb = lifecycle_verbs[i];
  const struct argument_list *arguments = &syntax->arguments;
  if (is_directory_verb(syntax->verb))
    return !syntax->message.symbol->protocols.first;
  if (syntax->verb == VERB_LOG || syntax->verb == VERB_CREATE || !arguments->is_present)
    return syntax->verb != VERB_LOG;
  if (arguments->list.count != 1 || arguments->list.items[0].node->kind != NODE_NAME)
    vd__reject(typing->compiler, arguments->span, "expected a name for the target");
  syntax->target = arguments->list.items[0].node->name;
  syntax->fresh_target = arguments->list.items[0].fresh;
  syntax->arguments = (struct argument_list){0};
  return true;
}

void vd__check_pattern(struct typing *typing, const struct handler_syntax *syntax,
                       struct handler *handler) {
  struct spec *spec = typing->spec;
  const bool is_event = syntax->verb == VERB_LOG && syntax->message.symbol->event;
  struct handler_syntax reading = *syntax;
  handler->span = syntax->span;
  if (syntax->verb != VERB_LOG ||
      ((!is_event || spec->subject) && syntax->direction == DIRECTION_UNSAID &&
       read_as_lifecycle(typing, &reading)))
    check_run_pattern(typing, &reading, handler);
  else if (is_event)
    check_event_pattern(typing, syntax, handler);
  else if (is_named(syntax->message, vd__internal_name) && !spec->subject)
    check_internal_pattern(typing, syntax, handler);
  else
    reject_unknown_event(typing, syntax->message);
  if (handler->index > 0 && spec->is_for_logs != (handler->verb == VERB_LOG))
    vd__reject(typing->compiler, syntax->span,
               "a spec is about the events of a log or about actors, and cannot see both");
  spec->is_for_logs = handler->verb == VERB_LOG;
}
