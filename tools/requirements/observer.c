/* Reads a model's labels as events, and follows each handler that takes them. */
#include "tools/requirements/observer.h"

#include <stdlib.h>

#include "monitor/lang/network.h"

static bool is_named_by(const struct action_parts *parts, const struct message *message) {
  const char *name = message->label ? message->label : message->name;
  return name && piece_spells(parts->name, name);
}

/* An event with one more field than an action has arguments takes its target first. */
static bool takes_target(const struct action_parts *parts, const struct message *message) {
  return parts->target.size > 0 && message->parameters.count == parts->arguments.count + 1;
}

static bool is_of(const struct action_parts *parts, const struct message *message) {
  return message && is_named_by(parts, message) &&
         (message->parameters.count == parts->arguments.count || takes_target(parts, message));
}

static bool read_event(struct observation *observation, const struct handler *handler,
                       struct event *event) {
  const struct action_parts *parts = &observation->parts;
  const struct message *message = handler->message;
  const struct fields *fields = &message->parameters;
  struct lexicon *lexicon = observation->observer->lexicon;
  union word *values =
      vd__arena_allocate(&lexicon->arena, (fields_width(fields) + 1) * sizeof *values);
  const size_t first = takes_target(parts, message);
  lexicon->lacks_memory |= !values;
  for (size_t i = 0; values && i < fields->count; i++) {
    const struct field *field = &fields->items[i];
    if (lexicon_read(lexicon, field->type,
                     i < first ? parts->target : parts->arguments.items[i - first],
                     values + field->first_word))
      continue;
    struct text problem = {0};
    vd__text_add(&problem, "the model has the action ");
    vd__text_quote(&problem, observation->label.bytes, observation->label.length);
    vd__text_add(&problem, ", whose value for this field is not of its type");
    vd__diagnose(&observation->error, field->span, vd__text_string(&problem));
    vd__text_free(&problem);
    return false;
  }
  *event = (struct event){handler->verb, .protocol = handler->protocol, .message = message,
                          .time = UNTIMED};
  if (parts->target.size > 0)
    event->to.id = lexicon_name(lexicon, parts->target).bits;
  event->arguments = values ? lexicon_payload(lexicon, fields, values) : NULL;
  return !lexicon->lacks_memory;
}

/* Adds a run of sequels. False if memory ran out, or there is an error. */
static bool follow_handlers(struct observation *observation, part_value state, label_id label) {
  const struct space *model = observation->model->graph->space;
  struct locals *observer = observation->observer;
  const struct automaton *automaton = observer->spec->automaton;
  struct text *text = &observation->label;
  vd__text_clear(text);
  model->print_label(model, label, text);
  bool is_well =
      !text->failed && action_split(&observation->parts, bytes_of(vd__text_string(text)));
  bool is_taken = false;
  for (size_t i = 0; is_well && i < automaton->handlers.count; i++) {
    const struct handler *handler = automaton->handlers.items[i];
    struct event event;
    if (!is_of(&observation->parts, handler->message) ||
        !(is_well = read_event(observation, handler, &event)))
      continue;
    const sequel next = locals_step(observer, state, handler, &event, NULL, &is_taken);
    is_well = next == NO_STEP || ARRAY_PUSH(&observation->sequels, next);
  }
  static const struct message unnamed = {.name = "otherwise"};
  const struct event other = {VERB_LOG, .message = &unnamed, .time = UNTIMED};
  const sequel next = is_taken ? NO_STEP : locals_step_otherwise(observer, state, &other, NULL);
  return is_well && (next == NO_STEP || ARRAY_PUSH(&observation->sequels, next)) &&
         ARRAY_PUSH(&observation->sequels, NO_STEP) && !observer->lacks_memory;
}

/* NULL after a failure. */
static const sequel *sequels_of(struct observation *observation, part_value state, label_id label) {
  const uint64_t key = (uint64_t)(state + 1) << 32 | label;
  const struct table_entry *known = table_find(&observation->known, key);
  const size_t first = known ? known->number : observation->sequels.count;
  return known || (observation->error.length == 0 && follow_handlers(observation, state, label) &&
                   vd__table_put_number(&observation->known, key, first))
             ? observation->sequels.items + first
             : NULL;
}

static void add_step(const struct observation *observation, struct edge edge, part_value next,
                     struct successors *out) {
  if (observation->is_abstract_system) {
    const struct state *state = locals_state(observation->observer, next);
    edge.label = state->outcome == OUTCOME_NONE ? INTERNAL : state->index;
    next = state->outcome == OUTCOME_NONE ? next : 0;
  }
  uint64_t *key = successor_add(out, edge.label);
  successor_set(out, key, MODEL_PART, edge.target);
  successor_set(out, key, OBSERVER_PART, next);
}

static void follow_edge(struct observation *observation, part_value state, struct edge edge,
                        struct successors *out) {
  const struct space *model = observation->model->graph->space;
  if (model->is_internal && model->is_internal(model, edge.label)) {
    add_step(observation, edge, state, out);
    return;
  }
  const sequel *next = sequels_of(observation, state, edge.label);
  out->has_given_up |= !next;
  for (; next && *next != NO_STEP; next++) {
    if (!(*next & MISSTEP)) {
      add_step(observation, edge, *next, out);
    } else if (misstep_of(observation->observer->missteps, *next)->kind == MISSTEP_BEYOND) {
      observation->left_out = misstep_of(observation->observer->missteps, *next);
    } else if (observation->misstep == NO_STEP) {
      observation->misstep = *next;
      observation->missteps_edge = edge;
      successors_fail(out, OBSERVER_MISSTEP);
    }
  }
}

static void expand(struct expander *expander, const part_value *parts, struct successors *out) {
  struct observation *observation = CONTAINER_OF(expander, struct observation, expander);
  struct walker *model = observation->model;
  const struct state *state =
      parts ? locals_state(observation->observer, parts[OBSERVER_PART]) : NULL;
  observation->misstep = NO_STEP;
  if (state && state->outcome != OUTCOME_NONE) {
    successors_fail(out, outcome_check(observation->observer->spec, state));
    return;
  }
  out->has_given_up |= !walker_visit(model, parts ? parts[MODEL_PART] : NO_STATE);
  for (size_t i = 0; !out->has_given_up && i < model->edges.count; i++)
    if (parts)
      follow_edge(observation, parts[OBSERVER_PART], model->edges.items[i], out);
    else
      add_step(observation, model->edges.items[i], 0, out);
}

static const struct observation *observation_of(const struct space *space) {
  return (const void *)((const char *)space - offsetof(struct observation, space));
}

/* There is one, which is part of the observation. */
static struct expander *open_expander(struct space *space) {
  return &CONTAINER_OF(space, struct observation, space)->expander;
}

static size_t count_parts(const struct space *space) {
  (void)space;
  return OBSERVED_PARTS;
}

/* Both fit one word, so the packing never needs to change. */
static part_value greatest(const struct space *space, size_t part) {
  (void)space;
  (void)part;
  return UINT32_MAX;
}

static void print_outcome(const struct space *space, label_id label, struct text *out) {
  vd__text_add(out, observation_of(space)->observer->spec->automaton->states.items[label].name);
}

static bool is_no_outcome(const struct space *space, label_id label) {
  (void)space;
  return label == INTERNAL;
}

void observation_open(struct observation *observation) {
  const size_t state_count = observation->observer->spec->automaton->states.count;
  observation->expander = (struct expander){.expand = expand};
  observation->space = (struct space){FIRST_OUTCOME_CHECK + 2 * state_count,
                                      open_expander,
                                      count_parts,
                                      greatest,
                                      print_outcome,
                                      is_no_outcome};
}

void observation_close(struct observation *observation) {
  vd__table_free(&observation->known);
  free(observation->sequels.items);
  free(observation->parts.arguments.items);
  vd__text_free(&observation->label);
  vd__text_free(&observation->error);
}

check_id outcome_check(const struct spec *abstraction, const struct state *state) {
  return FIRST_OUTCOME_CHECK + state->index +
         (state->outcome == OUTCOME_ACCEPT ? (check_id)abstraction->automaton->states.count : 0);
}

/* Whether the handler names one of them, and with `observer`, might also take its values. True if
 * one cannot be read, since a search would then fail too. */
static bool has_action(const struct alphabet *actions, const struct handler *handler,
                       struct locals *observer) {
  struct observation reading = {.observer = observer};
  struct event event;
  bool is_found = false;
  for (label_id label = 1; !is_found && label < alphabet_size(actions); label++)
    is_found = !action_split(&reading.parts, alphabet_bytes(actions, label)) ||
               (is_of(&reading.parts, handler->message) &&
                (!observer || !read_event(&reading, handler, &event) ||
                 locals_may_ever_take(observer, handler, &event)));
  observation_close(&reading);
  return is_found;
}

static const char *why_unfit(struct locals *observer, const struct handler *handler,
                             const struct subject *subject) {
  if (handler->verb != VERB_LOG && handler->verb != VERB_REACT && handler->verb != VERB_EMIT)
    return "an abstraction sees only events, and messages as `react` or `emit`";
  if (takes_internal_step(handler))
    return "an abstraction does not see internal steps";
  const bool is_named = has_action(subject->visible, handler, NULL);
  if (has_action(subject->hidden, handler, is_named ? observer : NULL) &&
      !has_action(subject->visible, handler, observer))
    return "this action is hidden or renamed in the model, so the abstraction cannot see it";
  return is_named ? NULL : "the model has no action with this name and so many values";
}

bool abstraction_fits(struct locals *observer, const struct subject *subject, struct text *error) {
  const struct spec *abstraction = observer->spec;
  for (size_t i = 0; i < abstraction->automaton->handlers.count; i++) {
    const struct handler *handler = abstraction->automaton->handlers.items[i];
    const char *problem = why_unfit(observer, handler, subject);
    if (problem) {
      vd__diagnose(error, handler->span, problem);
      return false;
    }
  }
  return true;
}

static bool ignores_the_rest(const struct state *state) {
  if (state->otherwise.kind != OTHERWISE_RUN)
    return state->otherwise.kind == OTHERWISE_IGNORE;
  const struct statement *first = state->otherwise.handler->routine.body;
  return !first ||
         (first->kind == STATEMENT_TRANSITION && first->state == state && !state->parameters);
}

bool abstraction_observes(const struct spec *abstraction, const char *label) {
  const struct automaton *automaton = abstraction->automaton;
  struct action_parts parts = {0};
  bool observes = !action_split(&parts, bytes_of(label));
  for (size_t i = 0; i < automaton->states.count; i++)
    observes |= automaton->states.items[i].outcome == OUTCOME_NONE &&
                !ignores_the_rest(&automaton->states.items[i]);
  for (size_t i = 0; !observes && i < automaton->handlers.count; i++)
    observes = is_of(&parts, automaton->handlers.items[i]->message);
  free(parts.arguments.items);
  return observes;
}
