/* Checks a spec, and assembles its automaton. */
#include "monitor/lang/typing/typing.h"

static const struct protocol *check_subject(struct compiler *compiler,
                                            const struct spec_syntax *syntax) {
  if (syntax->scope == SPEC_RUN)
    return NULL;
  const struct protocol *subject = vd__resolve_protocol(compiler, syntax->subject);
  if (subject->is_interface)
    vd__reject(compiler, syntax->subject.span, "`%s` is an interface, but a spec is for an actor",
               subject->name);
  if (subject->is_builtin && syntax->scope != SPEC_CLASS)
    vd__reject(compiler, syntax->subject.span,
               "`%s` is built in, and so outside every component: use `for %s`", subject->name,
               subject->name);
  return subject;
}

static void check_marks(struct compiler *compiler, const struct state_syntax *syntax,
                        bool is_first) {
  const struct behaviour_syntax *behaviour = &syntax->behaviour;
  const char *problem = NULL;
  if (is_first && syntax->parameters.count > 0)
    problem = "the first state is the initial one, so it cannot have parameters";
  else if (is_first && syntax->outcome != OUTCOME_NONE)
    problem = "the first state is the initial one, so it must be a `state`";
  else if (syntax->is_final && is_first)
    problem = "a `final` state leads back to the first, so it cannot be the first";
  else if (syntax->is_final && (syntax->is_pending || behaviour->handlers.count > 0 ||
                                behaviour->otherwise != OTHERWISE_UNSAID))
    problem = "a `final` state is left at once, so it cannot be pending or have handlers";
  if (problem)
    vd__reject(compiler, syntax->name.span, "%s", problem);
}

static struct state declare_state(struct typing *typing, const struct state_syntax *syntax,
                                  size_t index) {
  struct compiler *compiler = typing->compiler;
  check_marks(compiler, syntax, index == 0);
  struct state state = {
      .name = syntax->name.symbol->text,
      .index = (uint32_t)index,
      .is_final = syntax->is_final,
      .outcome = syntax->outcome,
      .span = syntax->name.span,
  };
  if (syntax->parameters.count > 0) {
    state.parameters = vd__resolve_fields(compiler, state.span, &syntax->parameters, USE_IN_SPEC);
    uint32_t *width = &typing->automaton->widths[AREA_SLICE];
    *width = MAX(*width, state.parameters->width);
  }
  return state;
}

/* Goes before all else, since the states' parameters take the first words of a slice. */
static void declare_states(struct typing *typing, const struct spec_syntax *syntax) {
  struct compiler *compiler = typing->compiler;
  struct automaton *automaton = typing->automaton;
  if (syntax->states.count > LIMIT_STATES)
    vd__reject(compiler, syntax->name.span, "a spec has at most %d states", LIMIT_STATES);
  for (size_t i = 0; i < syntax->states.count; i++)
    APPEND(compiler, &automaton->states, declare_state(typing, syntax->states.items[i], i));
  begin_group(compiler);
  for (size_t i = 0; i < syntax->states.count; i++)
    vd__claim(compiler, syntax->states.items[i]->name, "a state");
  if (syntax->states.count == 0)
    APPEND(compiler, &automaton->states, (struct state){0});
}

static void name_creation_part(struct typing *typing, enum origin origin,
                               const struct field *field) {
  struct symbol *symbol = symbol_for(typing->compiler, field->name);
  if (origin == ORIGIN_TARGET || !vd__is_builtin_value(symbol))
    vd__enter_scope(typing, symbol, vd__name_event_part(typing, origin, field));
}

static void declare_key(struct typing *typing, const struct field_syntax *syntax) {
  const struct name name = syntax->name;
  if (is_named(name, "_"))
    vd__reject(typing->compiler, name.span, "a key needs a name, by which patterns route to it");
  const struct type *type = vd__resolve_type(typing->compiler, syntax->type, USE_IN_SPEC);
  struct variable *variable = vd__new_owner(typing, name.span, AREA_SLICE, type);
  vd__bring_into_scope(typing, name, variable, "a key");
  typing->compiler->innermost->is_key = true;
  APPEND(typing->compiler, &typing->automaton->keys, variable);
}

static void check_variables(struct typing *typing, const struct spec_syntax *syntax) {
  const struct protocol *subject = typing->spec->subject;
  struct automaton *automaton = typing->automaton;
  if (subject) {
    const struct field self = {"self", .type = vd__reference_type(typing->compiler, subject)};
    name_creation_part(typing, ORIGIN_TARGET, &self);
  }
  for (size_t i = 0; i < typing->spec->parameters.count; i++)
    name_creation_part(typing, ORIGIN_ARGUMENTS, &typing->spec->parameters.items[i]);
  begin_group(typing->compiler);
  for (size_t i = 0; i < syntax->keys.count; i++)
    vd__claim(typing->compiler, syntax->keys.items[i].name, "a key");
  for (size_t i = 0; i < syntax->variables.count; i++) {
    const struct binder *binder = &syntax->variables.items[i]->binder;
    if (!binder->name.symbol)
      vd__reject(typing->compiler, binder->span, "each variable of a spec is declared by itself");
    vd__claim(typing->compiler, binder->name,
              syntax->keys.count > 0 ? "a key or a variable" : "a variable");
  }
  if (syntax->keys.count > LIMIT_KEYS)
    vd__reject(typing->compiler, syntax->name.span, "a key has at most %d parts", LIMIT_KEYS);
  for (size_t i = 0; i < syntax->keys.count; i++)
    declare_key(typing, &syntax->keys.items[i]);
  if (syntax->keys.count > 0)
    vd__index_by(typing->compiler, automaton, automaton->keys, syntax->name.span);

  typing->routine = &automaton->start;
  struct block block = {0};
  for (size_t i = 0; i < syntax->variables.count; i++) {
    /* A function that a first value calls can read only the variables that have theirs. */
    typing->spec_scope = typing->compiler->innermost;
    vd__check_definition(typing, syntax->variables.items[i], AREA_SLICE, &block);
  }
  typing->spec_scope = typing->compiler->innermost;
  typing->routine->body = block.first;
}

static void claim_functions(struct compiler *compiler, const struct spec_syntax *syntax) {
  begin_group(compiler);
  for (size_t i = 0; i < syntax->functions.count; i++) {
    struct declaration *function = syntax->functions.items[i];
    if (vd__is_builtin_value(function->name.symbol))
      vd__reject(compiler, function->name.span, "`%s` is built in, so it cannot name a function",
                 function->name.symbol->text);
    vd__claim(compiler, function->name, "a function");
  }
}

/* `deadline` may be NULL. */
static const struct obligation *add_obligation(struct typing *typing, struct obligation draft,
                                               const struct node *deadline) {
  struct compiler *compiler = typing->compiler;
  struct spec *spec = typing->spec;
  draft.index = (uint32_t)typing->automaton->obligations.count;
  draft.deadline = vd__check_deadline(compiler, deadline, spec->is_for_logs);
  draft.deadline_span = deadline ? deadline->span : (struct span){0};
  spec->shortest_deadline = MIN(spec->shortest_deadline, draft.deadline);
  struct obligation *obligation = vd__compiler_copy(compiler, &draft, sizeof draft);
  APPEND(compiler, &typing->automaton->obligations, obligation);
  return obligation;
}

static void check_obligation(struct typing *typing, const struct obligation_syntax *syntax) {
  struct compiler *compiler = typing->compiler;
  const struct name name = syntax->variable;
  struct variable *variable = name.symbol->scoped ? name.symbol->scoped->variable : NULL;
  if (!variable || !variable->is_mutable || !is_collection(variable->type))
    vd__reject(compiler, name.span, "`%s` is not a `var` of this spec that holds a collection%s",
               name.symbol->text,
               variable ? "" : vd__suggest_symbol(compiler, name.symbol->text, MEANS_VARIABLE));
  if (variable->obligation)
    vd__reject(compiler, name.span, "there is already an `eventually empty %s`", name.symbol->text);
  variable->obligation = add_obligation(
      typing, (struct obligation){.variable = variable, .span = syntax->span}, syntax->deadline);
}

/* Follows the handlers, whose patterns say which clock the deadlines are on. */
static void check_obligations(struct typing *typing, const struct spec_syntax *syntax) {
  for (size_t i = 0; i < syntax->obligations.count; i++)
    check_obligation(typing, &syntax->obligations.items[i]);
  for (size_t i = 0; i < syntax->states.count; i++) {
    struct state *state = &typing->automaton->states.items[i];
    if (syntax->states.items[i]->is_pending)
      state->obligation =
          add_obligation(typing, (struct obligation){.state = state, .span = state->span},
                         syntax->states.items[i]->deadline);
  }
}

static void begin_routine(struct typing *typing, struct routine *routine) {
  typing->routine = routine;
  typing->probes = (struct probe_access){0};
}

static void check_invariant(struct typing *typing, const struct statement_syntax *syntax) {
  struct automaton *automaton = typing->automaton;
  struct routine *routine = NEW_ARRAY(typing->compiler, struct routine, 1);
  struct block block = {0};
  begin_routine(typing, routine);
  if (typing->spec->scope != SPEC_COMPONENT)
    typing->probes = (struct probe_access){.actor = typing->spec->subject, .is_self = true};
  vd__check_statement(typing, syntax, &block);
  routine->body = block.first;

  /* All that an invariant can bind is a probe. */
  routine_array *kind =
      routine->bindings.count > 0 ? &automaton->probe_invariants : &automaton->invariants;
  APPEND(typing->compiler, kind, routine);
}

void vd__check_consequence(struct typing *typing, const struct handler_syntax *syntax,
                           struct handler *handler) {
  if (syntax->guard)
    APPEND(typing->compiler, &handler->guards, vd__check_condition(typing, syntax->guard));
  handler->routine.body = vd__check_block(typing, &syntax->body);
}

static void check_handler(struct typing *typing, const struct handler_syntax *syntax,
                          const struct state *state) {
  struct handler *handler =
      NEW(typing->compiler, struct handler, .state = state, .direction = syntax->direction,
          .index = (uint32_t)typing->automaton->handlers.count);
  const struct scoped *mark = typing->compiler->innermost;
  begin_routine(typing, &handler->routine);
  vd__check_pattern(typing, syntax, handler);
  vd__check_consequence(typing, syntax, handler);
  vd__leave_scope(typing->compiler, mark);
  APPEND(typing->compiler, &typing->automaton->handlers, handler);
}

/* `state` is NULL for the spec's own handlers. */
static struct otherwise check_behaviour(struct typing *typing,
                                        const struct behaviour_syntax *syntax,
                                        const struct state *state) {
  struct otherwise otherwise = {.kind = syntax->otherwise, .span = syntax->otherwise_span};
  for (size_t i = 0; i < syntax->handlers.count; i++)
    check_handler(typing, syntax->handlers.items[i], state);
  if (otherwise.kind == OTHERWISE_RUN) {
    struct handler *handler =
        NEW(typing->compiler, struct handler, .state = state, .span = otherwise.span);
    begin_routine(typing, &handler->routine);
    handler->routine.body = vd__check_block(typing, &syntax->otherwise_body);
    otherwise.handler = handler;
  }
  return otherwise;
}

static void check_state(struct typing *typing, const struct state_syntax *syntax,
                        struct state *state) {
  const struct scoped *mark = typing->compiler->innermost;
  for (size_t i = 0; i < syntax->parameters.count; i++) {
    const struct field *field = &state->parameters->fields.items[i];
    const struct name name = syntax->parameters.items[i].name;
    if (name.symbol->scoped && name.symbol->scoped->is_key)
      vd__reject(typing->compiler, name.span, "`%s` is a key, which every state has already",
                 name.symbol->text);
    struct variable *variable = NEW(typing->compiler, struct variable, .type = field->type,
                                    .address = {AREA_SLICE, field->first_word});
    vd__bring_into_scope(typing, name, variable, "a state's parameter");
  }
  state->otherwise = check_behaviour(typing, &syntax->behaviour, state);
  vd__leave_scope(typing->compiler, mark);
}

/* Whether its events do anything to a key that is not in use, if only to be unexpected. */
static bool acts_on_new_key(const struct automaton *automaton, const struct handler *handler) {
  const struct state *first = &automaton->states.items[0];
  return handler->keys.count == automaton->keys.count &&
         (!handler->state || handler->state == first || first->otherwise.kind != OTHERWISE_IGNORE);
}

/* An `otherwise` is about the verbs that handlers mention. If none has a message, it is about what
 * is taken, sent or logged. Only a whole key starts an instance, so without one no event counts. */
static uint32_t verbs_of(const struct automaton *automaton) {
  bool can_start = automaton->keys.count == 0;
  uint32_t verbs = automaton->probe_invariants.count > 0 ? verb_bit(VERB_DONE) : 0;
  bool mentions_messages = false;
  for (size_t i = 0; i < automaton->handlers.count; i++) {
    verbs |= verb_bit(automaton->handlers.items[i]->verb);
    mentions_messages |= has_message(automaton->handlers.items[i]->verb);
    can_start |= acts_on_new_key(automaton, automaton->handlers.items[i]);
  }
  for (size_t i = 0; i < automaton->states.count && !mentions_messages; i++)
    if (automaton->states.items[i].otherwise.kind > OTHERWISE_IGNORE)
      verbs |= verb_bit(VERB_REACT) | verb_bit(VERB_EMIT) | verb_bit(VERB_LOG);
  return can_start ? verbs : 0;
}

static void check_behaviours(struct typing *typing, const struct spec_syntax *syntax) {
  struct state *states = typing->automaton->states.items;
  const struct otherwise common = check_behaviour(typing, &syntax->behaviour, NULL);
  for (size_t i = 0; i < syntax->states.count; i++)
    check_state(typing, syntax->states.items[i], &states[i]);
  for (size_t i = 0; i < typing->automaton->states.count; i++)
    if (states[i].otherwise.kind == OTHERWISE_UNSAID)
      states[i].otherwise = common;
}

void vd__claim_spec_name(struct compiler *compiler, struct name name) {
  if (name.symbol->names_spec)
    vd__reject(compiler, name.span, "there is already a spec, a network or a property named `%s`",
               name.symbol->text);
  name.symbol->names_spec = true;
}

static void show_members(const struct typing *typing, bool are_shown) {
  const struct spec_syntax *syntax = typing->syntax;
  for (size_t i = 0; i < syntax->states.count; i++)
    syntax->states.items[i]->name.symbol->state =
        are_shown ? &typing->automaton->states.items[i] : NULL;
  for (size_t i = 0; i < syntax->functions.count; i++)
    syntax->functions.items[i]->name.symbol->spec_function =
        are_shown ? syntax->functions.items[i] : NULL;
}

struct typing vd__reopen_spec(const struct symbol *name, struct spec *spec) {
  struct typing typing = *name->typing;
  typing.spec = spec;
  vd__resume_scope(typing.compiler, typing.spec_scope);
  show_members(&typing, true);
  return typing;
}

void vd__close_spec(struct typing *typing) {
  vd__leave_scope(typing->compiler, NULL);
  show_members(typing, false);
  vd__specialise(typing->automaton);
}

struct spec vd__check_spec(struct compiler *compiler, const struct spec_syntax *syntax) {
  const struct name name = syntax->name;
  vd__claim_spec_name(compiler, name);
  struct automaton *automaton = NEW_ARRAY(compiler, struct automaton, 1);
  struct spec spec = {.name = name.symbol->text,
                      .span = name.span,
                      .scope = syntax->scope,
                      .subject = check_subject(compiler, syntax),
                      .is_keyed = syntax->keys.count > 0,
                      .shortest_deadline = VD_FOREVER,
                      .automaton = automaton};
  spec.parameters =
      spec.subject
          ? spec.subject->parameters
          : vd__resolve_fields(compiler, name.span, &syntax->parameters, USE_IN_PAYLOAD)->fields;
  struct typing typing = {
      .compiler = compiler, .spec = &spec, .syntax = syntax, .automaton = automaton};
  declare_states(&typing, syntax);
  claim_functions(compiler, syntax);
  show_members(&typing, true);
  check_variables(&typing, syntax);
  for (size_t i = 0; i < syntax->functions.count; i++)
    vd__check_function(compiler, syntax->functions.items[i], &typing);
  check_behaviours(&typing, syntax);
  check_obligations(&typing, syntax);
  for (size_t i = 0; i < syntax->invariants.count; i++)
    check_invariant(&typing, syntax->invariants.items[i]);

  vd__build_dispatch(compiler, automaton);
  vd__close_spec(&typing);
  name.symbol->typing = NEW(compiler, struct typing, compiler, .syntax = syntax,
                            .automaton = automaton, .spec_scope = typing.spec_scope);
  spec.verbs = automaton->verbs = verbs_of(automaton);
  for (size_t i = 0; i < automaton->handlers.count; i++)
    spec.uses_fresh |= automaton->handlers.items[i]->fresh.count > 0;
  return spec;
}
