/* Takes a class's birth, and then each turn from any state in the invariant. The unknowns of the
 * birth stay in all the turns, for whatever is still as the birth left it. */
#include "tools/prove/smt/theory.h"

enum { FUEL = 20000 }; /* for one turn */

static void open_theory(struct theory *theory) {
  struct smt *smt = &theory->smt;
  const struct extent classes = {0, (int64_t)model_in(theory)->classes.count};
  theory->self = smt_number(smt, 1);
  theory->class_of = smt_declare(smt, (struct unknown){"class", 1, .range = classes});
  theory->implements = smt_declare(smt, (struct unknown){"implements", 2, .is_truth = true});
  theory->is_given_no_null = smt_apply(
      smt, smt_declare(smt, (struct unknown){"is_given_no_null", .is_truth = true}), NULL);
  theory->context.is_intact = YES;
}

/* Whatever was assumed of `earlier`, which may be NULL, is assumed of this one too. */
static struct turn *begin_turn(struct theory *theory, const struct turn *earlier) {
  struct smt *smt = &theory->smt;
  struct turn *turn = SMT_NEW(smt, struct turn, 1);
  *turn = (struct turn){.given = YES,
                        .supposed = YES,
                        .inherited = YES,
                        .goes_on = YES,
                        .wraps = NO,
                        .strays = NO,
                        .is_as_born = YES};
  if (earlier) {
    turn->given = smt_and(smt, earlier->given, earlier->goes_on);
    turn->supposed = turn->inherited = earlier->supposed;
    turn->wraps = earlier->wraps;
    turn->inherited_count = earlier->suppositions.count;
    for (size_t i = 0; i < earlier->suppositions.count; i++)
      SMT_PUSH(smt, &turn->suppositions, earlier->suppositions.items[i]);
    for (size_t i = 0; i < earlier->keys.count; i++)
      SMT_PUSH(smt, &turn->keys, earlier->keys.items[i]);
    for (size_t i = 0; i < earlier->own_nulls.count; i++)
      SMT_PUSH(smt, &turn->own_nulls, earlier->own_nulls.items[i]);
  }
  SMT_PUSH(smt, &theory->turns, turn);
  theory->turn = turn;
  theory->guard = YES;
  theory->fuel = FUEL;
  theory->newest_name = theory->lowest_name;
  return turn;
}

static void keep_as_born(struct theory *theory) {
  symbolic *cells = SMT_NEW(&theory->smt, symbolic, theory->cells.count);
  theory->born = theory->turn;
  theory->born_cells = memcpy(cells, theory->cells.items, theory->cells.count * sizeof(symbolic));
  theory->lowest_name = theory->newest_name;
  theory->facts.count = 0;
  list_facts(theory);
}

/* The invariants are demanded even where no monitor would check them, since they are assumed. */
static void end_turn(struct theory *theory) {
  const struct symbolic_event done = done_event(theory);
  state_invariants(theory, &done, false);
  theory->turn->owes = NO;
  for (size_t i = 0; i < theory->monitors.count; i++)
    theory->turn->owes = smt_or(&theory->smt, theory->turn->owes,
                                has_obligation(theory, &theory->monitors.items[i]));
}

static symbolic *any_arguments(struct theory *theory, const struct procedure *procedure) {
  struct smt *smt = &theory->smt;
  symbolic *arguments = SMT_NEW(smt, symbolic, procedure->parameter_count);
  for (size_t i = 0; i < procedure->parameter_count; i++) {
    const struct variable *parameter = procedure->variables.items[i];
    arguments[i] = any_symbolic(theory, parameter->type, parameter->name);
    if (is_sent_no_null(theory, parameter))
      take_as_given(theory, smt_implies(smt, theory->is_given_no_null,
                                        smt_not(smt, holds_name_in(theory, parameter->type,
                                                                   arguments[i], NULL_NAME))));
  }
  return arguments;
}

static term any_sender(struct theory *theory) {
  struct smt *smt = &theory->smt;
  const term sender = smt_any(smt, "sender", (struct extent){theory->lowest_name ?: 1, INT64_MAX});
  take_as_given(theory, smt_not(smt, smt_is(smt, sender, 0)));
  return sender;
}

static void set_sender(struct theory *theory, term sender) {
  theory->cells.items[theory->context.areas[AREA_CREATION] + SENDER_WORD] = scalar(theory, sender);
}

static void lay_out_memory(struct theory *theory) {
  const struct rebeca_class *class = theory->class;
  const struct unit *unit = theory->specs->unit;
  theory->context.areas[AREA_CREATION] = reserve_cells(theory, CREATION_WORDS);
  theory->context.areas[AREA_SLICE] = reserve_cells(theory, class->width);
  theory->cells.items[theory->context.areas[AREA_CREATION] + SELF_WORD] =
      scalar(theory, theory->self);
  for (size_t i = 0; i < class->variables.count; i++) {
    const struct variable *field = class->variables.items[i];
    write_cells(theory, cell_of(theory, field->address), field->type,
                symbolic_constant(theory, field->type, NULL));
  }
  for (const struct spec *spec = unit->specs; spec < unit->specs + unit->spec_count; spec++)
    if (is_spec_of_class(theory->specs, spec, class))
      add_monitor(theory, spec);
}

/* A birth's `done` waits for the end of its creator's turn, so messages can arrive before it. */
static bool has_late_end(const struct theory *theory) {
  bool handles_done = false;
  for (size_t i = 0; i < theory->monitors.count; i++)
    handles_done |= theory->monitors.items[i].spec->automaton->dispatch[VERB_DONE].count > 0;
  return handles_done && minds_verb(theory, VERB_ARRIVE);
}

static void take_birth(struct theory *theory) {
  struct smt *smt = &theory->smt;
  const struct rebeca_class *class = theory->class;
  struct turn *turn = begin_turn(theory, NULL);
  turn->name = smt_printf(smt, "%s.new", class->type.name);
  turn->title = smt_printf(smt, "when %s is created", class->type.name);
  turn->is_birth = true;
  const symbolic *arguments = any_arguments(theory, class->birth);
  const struct symbolic_event creation = creation_event(theory, theory->self, class, arguments);
  SMT_PUSH(smt, &turn->events, creation);
  for (size_t i = 0; i < theory->monitors.count; i++)
    start_monitor(theory, &theory->monitors.items[i], &creation);
  show_event(theory, &creation);
  set_sender(theory, any_sender(theory));
  (void)run_procedure(theory, class->birth, arguments);
  if (!has_late_end(theory))
    announce(theory, done_event(theory));
  end_turn(theory);
  keep_as_born(theory);
}

/* A constraint that is cut short by a cast does not make the message wait. Those runs come back, so
 * the casts move out of the premises, each of which must imply those before it. */
static void suppose_enabled(struct theory *theory, const struct procedure *constraint,
                            const symbolic *arguments) {
  struct smt *smt = &theory->smt;
  struct turn *turn = theory->turn;
  const term premise = premise_of(theory, turn);
  const term is_disabled = run_procedure(theory, constraint, arguments)->term;
  settle(theory);
  for (size_t i = 0; i < turn->conditions.count; i++) {
    struct condition *condition = &turn->conditions.items[i];
    condition->fails = smt_and(smt, condition->premise, condition->fails);
    condition->premise = premise;
  }
  turn->goes_on = smt_not(smt, smt_and(smt, turn->goes_on, is_disabled));
}

static const struct message *own_message(const struct theory *theory, uint32_t selector) {
  return message_for(&theory->specs->schema, theory->class, selector);
}

static void serve(struct theory *theory, uint32_t selector, term sender,
                  const symbolic *arguments) {
  const struct rebeca_class *class = theory->class;
  const struct message *message = own_message(theory, selector);
  struct turn *turn = theory->turn;
  turn->name = smt_printf(&theory->smt, "%s.%s", class->type.name, message->name);
  turn->title = smt_printf(&theory->smt, "when %s takes %s", class->type.name, message->name);
  turn->sender = sender;
  set_sender(theory, sender);
  if (class->constraints[selector])
    suppose_enabled(theory, class->constraints[selector], arguments);
  announce(theory, letter_event(theory, VERB_REACT, message, arguments));
  (void)run_procedure(theory, class->servers[selector], arguments);
  announce(theory, done_event(theory));
  end_turn(theory);
}

/* `initial` completes the birth, if it is certain to be the first turn and to follow nothing that
 * a spec sees. Otherwise it is a message like any other. */
static bool take_initial(struct theory *theory) {
  const struct statement *send = theory->first_send;
  if (!send || minds_verb(theory, VERB_ARRIVE) || theory->class->constraints[send->number] ||
      is_ever_sent(theory, send->number))
    return false;
  (void)begin_turn(theory, theory->born);
  exhibit_state(theory);
  serve(theory, send->number, theory->self, theory->first_arguments.items);
  keep_as_born(theory);
  return true;
}

static void begin_in_invariant(struct theory *theory) {
  (void)begin_turn(theory, theory->born);
  memcpy(theory->cells.items, theory->born_cells, theory->cells.count * sizeof(symbolic));
  assume_facts(theory);
  exhibit_state(theory);
  const struct symbolic_event done = done_event(theory);
  state_invariants(theory, &done, true);
}

static void take_step(struct theory *theory, uint32_t selector) {
  begin_in_invariant(theory);
  const symbolic *arguments = any_arguments(theory, theory->class->servers[selector]);
  serve(theory, selector, any_sender(theory), arguments);
  demand_facts(theory);
}

static void take_arrival(struct theory *theory, uint32_t selector) {
  const struct message *message = own_message(theory, selector);
  const char *class = theory->class->type.name;
  begin_in_invariant(theory);
  theory->turn->name = smt_printf(&theory->smt, "%s.%s.arrive", class, message->name);
  theory->turn->title = smt_printf(&theory->smt, "when %s arrives at %s", message->name, class);
  announce(theory, letter_event(theory, VERB_ARRIVE, message,
                                any_arguments(theory, theory->class->servers[selector])));
  end_turn(theory);
  demand_facts(theory);
}

static void take_late_end(struct theory *theory) {
  const char *class = theory->class->type.name;
  begin_in_invariant(theory);
  theory->turn->name = smt_printf(&theory->smt, "%s.new.done", class);
  theory->turn->title = smt_printf(&theory->smt, "when the turn that creates %s ends", class);
  announce(theory, done_event(theory));
  end_turn(theory);
  demand_facts(theory);
}

void take_all_turns(struct theory *theory) {
  theory->smt.place = theory->class->type.span;
  open_theory(theory);
  lay_out_memory(theory);
  take_birth(theory);
  const bool has_taken_initial = take_initial(theory);
  demand_facts(theory);
  if (has_late_end(theory))
    take_late_end(theory);
  for (uint32_t i = 0; i < model_in(theory)->selectors.count; i++) {
    if (!theory->class->servers[i] || (has_taken_initial && i == theory->first_send->number))
      continue;
    take_step(theory, i);
    if (minds_verb(theory, VERB_ARRIVE))
      take_arrival(theory, i);
  }
}

term take_lone_handler(struct theory *theory, const struct spec *spec,
                       const struct handler *handler) {
  open_theory(theory);
  add_monitor(theory, spec);
  (void)begin_turn(theory, NULL);
  start_monitor(theory, theory->monitors.items, NULL);
  keep_as_born(theory);
  for (size_t i = 0; i < theory->facts.count; i++) {
    struct fact *fact = &theory->facts.items[i];
    fact->is_refuted = !fact->variable || fact->variable->is_mutable;
  }
  assume_facts(theory);
  return run_handler(theory, theory->monitors.items, handler, NULL);
}
