/* Checks a network. */
#include "monitor/lang/network.h"
#include "monitor/lang/machine/machine.h"
#include "monitor/lang/typing/typing.h"

static const struct expression *ready(const struct expression *expression) {
  vd__specialise_expression(expression);
  return expression;
}

/* Leaves its variables in scope. */
static struct family check_family(struct typing *typing, const struct family_syntax *syntax) {
  struct family family = {0};
  if (syntax->binders.count > LIMIT_KEYS)
    vd__reject(typing->compiler, syntax->binders.items[LIMIT_KEYS].span,
               "a `for` has at most %d indexes", LIMIT_KEYS);
  for (size_t i = 0; i < syntax->binders.count; i++) {
    const struct binder *binder = &syntax->binders.items[i];
    const struct type *type;
    APPEND(typing->compiler, &family.domains,
           ready(vd__check_index_domain(typing, syntax->domains.items[i], &type)));
    struct variable *variable = vd__new_variable(typing, binder->span, AREA_FRAME, type);
    vd__bind(typing, binder, variable, "an index");
    APPEND(typing->compiler, &family.variables, variable);
  }
  if (syntax->condition)
    family.condition = ready(vd__check_condition(typing, syntax->condition));
  return family;
}

void vd__reject_action(struct compiler *compiler, struct name name) {
  vd__reject(compiler, name.span, "there is no event named `%s`%s", name.symbol->text,
             vd__suggest_symbol(compiler, name.symbol->text, MEANS_EVENT | MEANS_MESSAGE));
}

void vd__check_arity(struct compiler *compiler, struct span pattern, const char *name,
                     const struct fields *fields, size_t count) {
  if (count != fields->count)
    vd__reject(compiler, pattern, "`%s` has `%s`, but this pattern has %zu", name,
               vd__spell_fields(compiler, fields), count);
}

static const struct message *find_action(struct compiler *compiler, struct name name) {
  const struct symbol *symbol = name.symbol;
  if (symbol->event) {
    vd__check_imported(compiler, symbol->text, symbol->event->span, name.span);
    return symbol->event;
  }
  if (!symbol->protocols.first)
    vd__reject_action(compiler, name);
  if (symbol->protocols.second)
    vd__reject(compiler, name.span, "both `%s` and `%s` have a message `%s`",
               symbol->protocols.first->name.symbol->text,
               symbol->protocols.second->name.symbol->text, symbol->text);
  vd__check_reach(compiler, symbol->protocols.first, name.span);
  return vd__protocol_message(symbol->protocols.first->type->protocol, symbol->text);
}

static bool means_something(struct typing *typing, struct name name, const struct type *type) {
  const struct symbol *symbol = name.symbol;
  return symbol->scoped || vd__is_builtin_value(symbol) ||
         (symbol->declaration && symbol->declaration->kind == DECLARATION_CONST) ||
         vd__find_enumerator(typing, type, name);
}

/* A name that means nothing yet binds, if it may. */
static struct argument check_argument(struct typing *typing, const struct node *node,
                                      const struct type *type, bool may_bind) {
  if (node->kind == NODE_NAME && is_named(node->name, "_"))
    return (struct argument){0};
  if (node->kind != NODE_NAME || !may_bind || means_something(typing, node->name, type))
    return (struct argument){.value = ready(vd__check(typing, node, compared_with(type)))};
  struct variable *variable = vd__new_variable(typing, node->span, AREA_FRAME, type);
  vd__bring_into_scope(typing, node->name, variable, "bound by the pattern");
  return (struct argument){.variable = variable};
}

static argument_array check_pattern(struct typing *typing, const struct term_syntax *syntax,
                                    const struct fields *fields, bool may_bind) {
  argument_array arguments = {0};
  if (syntax->has_arguments)
    vd__check_arity(typing->compiler, syntax->span, syntax->name.symbol->text, fields,
                    syntax->arguments.count);
  for (size_t i = 0; i < syntax->arguments.count; i++)
    APPEND(typing->compiler, &arguments,
           check_argument(typing, syntax->arguments.items[i], fields->items[i].type, may_bind));
  return arguments;
}

static struct action_term check_match(struct typing *typing, const struct term_syntax *syntax,
                                      bool may_bind) {
  const struct message *message = find_action(typing->compiler, syntax->name);
  return (struct action_term){
      message, check_pattern(typing, syntax, &message->parameters, may_bind), syntax->span};
}

/* `source` is the action whose arguments it keeps if it has none. */
static struct action_term check_result(struct typing *typing, const struct term_syntax *syntax,
                                       const struct message *source) {
  struct compiler *compiler = typing->compiler;
  struct action_term term = {.span = syntax->span};
  if (!syntax->name.symbol || (is_named(syntax->name, "tau") && !syntax->name.symbol->event))
    return term;
  term.message = find_action(compiler, syntax->name);
  if (term.message->protocol)
    vd__reject(compiler, syntax->name.span, "`%s` is a message, and this must be an `event`",
               term.message->name);
  const struct fields *fields = &term.message->parameters;
  if (!syntax->has_arguments && vd__fields_relate(&source->parameters, fields, TYPES_WIDEN))
    return term;
  const expression_array values =
      vd__check_arguments(typing, syntax->span, term.message->name, fields, &syntax->arguments);
  for (size_t i = 0; i < values.count; i++)
    APPEND(compiler, &term.arguments, (struct argument){.value = ready(values.items[i])});
  return term;
}

static relabelling_array check_relabellings(struct typing *typing,
                                            const relabelling_syntax_array *syntax) {
  relabelling_array relabellings = {0};
  for (size_t i = 0; i < syntax->count; i++) {
    const struct scoped *mark = typing->compiler->innermost;
    struct relabelling relabelling = {.family = check_family(typing, &syntax->items[i].family)};
    relabelling.from = check_match(typing, &syntax->items[i].from, true);
    relabelling.to = check_result(typing, &syntax->items[i].to, relabelling.from.message);
    APPEND(typing->compiler, &relabellings, relabelling);
    vd__leave_scope(typing->compiler, mark);
  }
  return relabellings;
}

static struct network_member check_member(struct typing *typing,
                                          const struct member_syntax *syntax) {
  struct compiler *compiler = typing->compiler;
  const struct name name = syntax->call.name;
  struct network_member member = {.name =
                                      (syntax->alias.symbol ? syntax->alias : name).symbol->text,
                                  .spec = name.symbol->spec,
                                  .network = name.symbol->network,
                                  .span = syntax->call.span};
  if (!member.spec && !member.network)
    vd__reject(compiler, name.span, "there is no spec or network named `%s`%s", name.symbol->text,
               vd__suggest_symbol(compiler, name.symbol->text, MEANS_PROCESS));
  vd__check_imported(compiler, name.symbol->text,
                     member.spec ? member.spec->span : member.network->span, name.span);
  const struct scoped *mark = compiler->innermost;
  member.family = check_family(typing, &syntax->family);
  if (syntax->call.has_arguments || !member.spec || !member.spec->subject)
    member.arguments = vd__check_arguments(typing, member.span, name.symbol->text,
                                           member_parameters(&member), &syntax->call.arguments);
  for (size_t i = 0; i < member.arguments.count; i++)
    ready(member.arguments.items[i]);
  member.relabellings = check_relabellings(typing, &syntax->relabellings);
  vd__leave_scope(compiler, mark);
  return member;
}

static const struct network_member *find_member(struct compiler *compiler,
                                                const struct network *network, struct name name) {
  struct suggestion suggestion = vd__suggestion_for(name.symbol->text);
  const struct network_member *found = NULL;
  for (size_t i = 0; i < network->members.count; i++) {
    const struct network_member *member = &network->members.items[i];
    vd__consider(&suggestion, member->name);
    if (!is_named(name, member->name))
      continue;
    if (found && member_parameters(found) != member_parameters(member))
      vd__reject(compiler, name.span, "members of different kinds are named `%s`", member->name);
    found = member;
  }
  if (!found)
    vd__reject(compiler, name.span, "`%s` has no member named `%s`%s", network->name,
               name.symbol->text, vd__did_you_mean(compiler, &suggestion));
  return found;
}

/* What a role binds is in scope for the rest of its vector, so one of a family binds nothing. */
static struct role check_role(struct typing *typing, const struct network *network,
                              const struct role_syntax *syntax) {
  const struct network_member *member = find_member(typing->compiler, network, syntax->member.name);
  const bool is_single = syntax->family.binders.count == 0 && !syntax->family.condition;
  const struct scoped *mark = typing->compiler->innermost;
  struct role role = {.family = check_family(typing, &syntax->family),
                      .member = member->name,
                      .span = span_through(syntax->member.span, syntax->action.span)};
  role.arguments = check_pattern(typing, &syntax->member, member_parameters(member), is_single);
  role.action = check_match(typing, &syntax->action, is_single);
  if (!is_single)
    vd__leave_scope(typing->compiler, mark);
  return role;
}

static struct sync_vector check_vector(struct typing *typing, const struct network *network,
                                       const struct vector_syntax *syntax) {
  const struct scoped *mark = typing->compiler->innermost;
  struct sync_vector vector = {.family = check_family(typing, &syntax->family)};
  for (size_t i = 0; i < syntax->roles.count; i++)
    APPEND(typing->compiler, &vector.roles, check_role(typing, network, &syntax->roles.items[i]));
  vector.result = vector.roles.count > 0
                      ? check_result(typing, &syntax->result, vector.roles.items[0].action.message)
                      : check_match(typing, &syntax->result, true);
  vd__leave_scope(typing->compiler, mark);
  return vector;
}

void vd__check_network(struct compiler *compiler, const struct network_syntax *syntax,
                       struct network *network) {
  struct automaton automaton = {0};
  struct routine routine = {0};
  struct typing typing = {.compiler = compiler, .automaton = &automaton, .routine = &routine};
  for (size_t i = 0; i < syntax->parameters.count; i++) {
    const struct name name = syntax->parameters.items[i].name;
    const struct type *type = network->parameters.items[i].type;
    vd__bring_into_scope(&typing, name, vd__new_variable(&typing, name.span, AREA_FRAME, type),
                         "a parameter");
  }
  if (syntax->members.count == 0)
    vd__reject(compiler, network->span, "a network needs at least one member");
  for (size_t i = 0; i < syntax->members.count; i++)
    APPEND(compiler, &network->members, check_member(&typing, &syntax->members.items[i]));
  for (size_t i = 0; i < syntax->vectors.count; i++)
    APPEND(compiler, &network->vectors, check_vector(&typing, network, &syntax->vectors.items[i]));
  network->relabellings = check_relabellings(&typing, &syntax->relabellings);
  network->frame_width = routine.frame_width;
  vd__leave_scope(compiler, NULL);
}
