/* Tells a model's sends and creations to the specs, as the events of tools/rebeca/narrator.c. */
#include <stdlib.h>

#include "tools/prove/smt/theory.h"
#include "tools/rebeca/routes.h"

/* Each field that is no record takes the next value. */
static symbolic gather_fields(struct theory *theory, const struct fields *fields,
                              const symbolic **next) {
  struct symbolic *payload = new_symbolic(theory, NULL, fields->count);
  for (size_t i = 0; i < fields->count; i++) {
    const struct type *type = fields->items[i].type;
    payload->parts[i] = is_struct(type) ? gather_fields(theory, &type->fields, next) : *(*next)++;
  }
  return payload;
}

struct symbolic_event letter_event(struct theory *theory, enum verb verb,
                                   const struct message *message, const symbolic *arguments) {
  return (struct symbolic_event){verb,
                                 YES,
                                 theory->self,
                                 theory->class,
                                 message,
                                 &message->parameters,
                                 gather_fields(theory, &message->parameters, &arguments)};
}

struct symbolic_event creation_event(struct theory *theory, term target,
                                     const struct rebeca_class *class, const symbolic *arguments) {
  const struct fields *fields = &protocol_of_class(&theory->specs->schema, class)->parameters;
  take_as_given(theory, is_of_class(theory, target, class));
  return (struct symbolic_event){
      VERB_CREATE, YES, target, class, NULL, fields, gather_fields(theory, fields, &arguments)};
}

struct symbolic_event done_event(struct theory *theory) {
  const struct rebeca_class *class = theory->class;
  const struct fields *fields = &protocol_of_class(&theory->specs->schema, class)->probes;
  symbolic *values = SMT_NEW(&theory->smt, symbolic, class->variables.count);
  const symbolic *next = values;
  for (size_t i = 0; i < class->variables.count; i++) {
    const struct variable *variable = class->variables.items[i];
    if (is_probe(variable))
      *values++ = read_cells(theory, cell_of(theory, variable->address), variable->type);
  }
  return (struct symbolic_event){
      VERB_DONE, YES, theory->self, class, NULL, fields, gather_fields(theory, fields, &next)};
}

bool minds_verb(const struct theory *theory, enum verb verb) {
  for (size_t i = 0; i < theory->monitors.count; i++)
    if (theory->monitors.items[i].spec->verbs & verb_bit(verb))
      return true;
  return false;
}

/* In `main`, all creations and first sends are told before the other sends of any constructor. */
static void refuse_reordering(struct theory *theory, const struct statement *effect) {
  if (!theory->turn->is_birth || model_in(theory)->rebecs.count == 0)
    return;
  const bool is_creation = effect->kind == STATEMENT_CREATE;
  if (is_creation || effect->is_first
          ? theory->has_sent_at_birth && minds_verb(theory, is_creation ? VERB_CREATE : VERB_EMIT)
          : minds_verb(theory, VERB_ARRIVE))
    smt_abandon(&theory->smt, "this is not supported in a constructor, since `main` can reorder "
                              "the events that the specs see there");
  theory->has_sent_at_birth |= !is_creation && !effect->is_first && minds_verb(theory, VERB_EMIT);
}

/* Those of a procedure and of all that it calls. It may be NULL. */
static statement_list statements_of(struct theory *theory, const struct procedure *procedure) {
  statement_list gathered = {0};
  const bool has_memory = !procedure || gather_statements(&gathered, procedure->body);
  const size_t size = gathered.count * sizeof(const struct statement *);
  const struct statement **kept = vd__arena_allocate(&theory->smt.arena, size + 1);
  if (kept && size > 0)
    memcpy(kept, gathered.items, size);
  free(gathered.items);
  smt_need(&theory->smt, has_memory && kept);
  return (statement_list){kept, gathered.count, gathered.count};
}

static bool sends_again(struct theory *theory, const struct procedure *procedure,
                        uint32_t selector) {
  const statement_list code = statements_of(theory, procedure);
  for (size_t i = 0; i < code.count; i++)
    if (code.items[i]->kind == STATEMENT_SEND && code.items[i]->number == selector &&
        !code.items[i]->is_first)
      return true;
  return false;
}

bool is_ever_sent(struct theory *theory, uint32_t selector) {
  const struct model *model = model_in(theory);
  bool is_sent = false;
  for (size_t i = 0; !is_sent && i < model->classes.count; i++) {
    const struct rebeca_class *class = model->classes.items[i];
    is_sent = sends_again(theory, class->birth, selector);
    for (size_t j = 0; !is_sent && j < model->selectors.count; j++)
      is_sent = sends_again(theory, class->servers[j], selector);
  }
  return is_sent;
}

/* Whether it may send to another rebec, by itself or through the births that it causes. `is_seen`
 * is by class. */
static bool may_send_out(struct theory *theory, const struct procedure *birth, bool *is_seen) {
  const statement_list code = statements_of(theory, birth);
  for (size_t i = 0; i < code.count; i++) {
    const struct statement *statement = code.items[i];
    if (statement->kind == STATEMENT_SEND && !is_self(statement->value))
      return true;
    if (statement->kind != STATEMENT_CREATE || is_seen[statement->number - 1])
      continue;
    is_seen[statement->number - 1] = true;
    if (may_send_out(theory, statement->procedure, is_seen))
      return true;
  }
  return false;
}

/* The child's code is not run. If that sends, any name that it could have may have gone out. */
term run_creation(struct theory *theory, const struct statement *statement,
                  symbolic_array arguments) {
  struct smt *smt = &theory->smt;
  const struct model *model = model_in(theory);
  struct turn *turn = theory->turn;
  const term name = smt_number(smt, --theory->newest_name);
  const bool sends =
      may_send_out(theory, statement->procedure, SMT_NEW(smt, bool, model->classes.count));
  if (sends && minds_verb(theory, VERB_ARRIVE))
    smt_abandon(smt, "`arrive` is not supported where the constructor of a child sends");
  refuse_reordering(theory, statement);
  for (size_t i = 0; i < arguments.count; i++)
    stray_if(theory, holds_name_in(theory, statement->procedure->variables.items[i]->type,
                                   arguments.items[i], NULL_NAME));
  announce(theory, creation_event(theory, name, model->classes.items[statement->number - 1],
                                  arguments.items));
  SMT_PUSH(smt, &turn->children, (struct child){name, NO});
  for (size_t i = 0; sends && i < turn->children.count; i++)
    turn->children.items[i].is_exposed =
        smt_or(smt, turn->children.items[i].is_exposed, theory->guard);
  return name;
}

/* Any target but the rebec and a child that it knows for one is taken to be outside. */
static void expose_children(struct theory *theory, const struct statement *send, term target,
                            symbolic_array arguments) {
  struct smt *smt = &theory->smt;
  const struct field *parameters = model_in(theory)->selectors.items[send->number]->parameters;
  const term goes_out = smt_and(smt, theory->guard, smt_less(smt, theory->self, target));
  for (size_t i = 0; i < theory->turn->children.count; i++) {
    struct child *child = &theory->turn->children.items[i];
    for (size_t j = 0; j < arguments.count; j++)
      child->is_exposed = smt_or(smt, child->is_exposed,
                                 smt_and(smt, goes_out,
                                         holds_name_in(theory, parameters[j].type,
                                                       arguments.items[j], child->name->range)));
  }
}

/* One of the messages that a send can be, as it depends on the class of its target. */
struct reading {
  const struct message *message; /* NULL if no spec can name it */
  term applies;
};

typedef ARRAY(struct reading) reading_array;

static reading_array read_send(struct theory *theory, term target, const struct rebeca_class *known,
                               uint32_t selector) {
  struct smt *smt = &theory->smt;
  const struct model *model = model_in(theory);
  reading_array readings = {0};
  term is_read = NO; /* a stranger may have the message from several interfaces, and gets it once */
  for (size_t i = 0; i < model->classes.count; i++) {
    const struct rebeca_class *class = model->classes.items[i];
    if (!class->servers[selector] || (known && !class_is(class, known)))
      continue;
    term applies = is_of_class(theory, target, class);
    if (class->is_abstract) {
      applies = smt_and(smt, applies, smt_not(smt, is_read));
      is_read = smt_or(smt, is_read, applies);
    }
    const struct message *message = message_for(&theory->specs->schema, class, selector);
    size_t place = 0;
    while (place < readings.count && readings.items[place].message != message)
      place++;
    if (place == readings.count)
      SMT_PUSH(smt, &readings, (struct reading){message, NO});
    readings.items[place].applies = smt_or(smt, readings.items[place].applies, applies);
  }
  if (known && readings.count == 1)
    readings.items->applies = YES;
  return readings;
}

static void announce_if(struct theory *theory, term condition, struct symbolic_event event) {
  const term guard = theory->guard;
  const struct course others = branch_off(theory, condition);
  if (theory->guard != NO)
    announce(theory, event);
  rejoin(theory, others);
  theory->guard = guard;
}

/* A send to null ends the run. That is the fault of the class unless it has been given a null. */
static void demand_target(struct theory *theory, const struct statement *send, term target) {
  struct smt *smt = &theory->smt;
  const term is_some = smt_not(smt, smt_is(smt, target, 0));
  if (is_some != YES)
    demand(theory, smt_implies(smt, theory->is_given_no_null, is_some), "null", send->span,
           "the rebec is null");
  stop_unless(theory, is_some);
}

static void note_nulls(struct theory *theory, const struct statement *send, term target,
                       symbolic_array arguments) {
  struct smt *smt = &theory->smt;
  const struct field *parameters = model_in(theory)->selectors.items[send->number]->parameters;
  const struct procedure *own_server = theory->class->servers[send->number];
  const term is_own = smt_and(smt, theory->guard, smt_equal(smt, target, theory->self));
  for (size_t i = 0; i < arguments.count; i++) {
    const term is_null = holds_name_in(theory, parameters[i].type, arguments.items[i], NULL_NAME);
    stray_if(theory, is_null);
    if (own_server && is_null != NO)
      SMT_PUSH(smt, &theory->turn->own_nulls,
               (struct own_null){own_server->variables.items[i], smt_and(smt, is_own, is_null)});
  }
}

void run_send(struct theory *theory, const struct statement *statement, symbolic_array arguments) {
  struct smt *smt = &theory->smt;
  const term target = term_of(theory, statement->value);
  const struct rebeca_class *known =
      target == theory->self ? theory->class : class_of_type(statement->value->type);
  const reading_array readings = read_send(theory, target, known, statement->number);
  term is_served = NO;
  if (statement->is_first && theory->turn->events.count == 1 && theory->guard == YES) {
    theory->first_send = statement;
    theory->first_arguments = arguments;
  }
  refuse_reordering(theory, statement);
  demand_target(theory, statement, target);
  for (size_t i = 0; i < readings.count; i++)
    is_served = smt_or(smt, is_served, readings.items[i].applies);
  stop_unless(theory, is_served);
  note_nulls(theory, statement, target, arguments);
  for (size_t i = 0; i < readings.count; i++) {
    if (!readings.items[i].message)
      continue;
    struct symbolic_event emit =
        letter_event(theory, VERB_EMIT, readings.items[i].message, arguments.items);
    emit.target = target;
    emit.class = known;
    announce_if(theory, readings.items[i].applies, emit);
  }
  if (minds_verb(theory, VERB_ARRIVE) && theory->class->servers[statement->number])
    announce_if(theory, smt_equal(smt, target, theory->self),
                letter_event(theory, VERB_ARRIVE,
                             message_for(&theory->specs->schema, theory->class, statement->number),
                             arguments.items));
  expose_children(theory, statement, target, arguments);
}
