/* The reference's instances: which of them an event reaches, what runs there, and when they end. */
#include "reference.h"

#include "vedette/report.h"

struct marks marks;

/* The states, and then what is outside them. */
static const struct section *section_at(const struct model *model, size_t index) {
  return index < model->state_count ? &model->states[index] : &model->common;
}

#define EACH_RULE(rule, model)                                                                \
  for (size_t section = 0; section <= (model)->state_count; section++)                        \
    for (const struct rule *(rule) = section_at(model, section)->rules;                       \
         (rule) < section_at(model, section)->rules + section_at(model, section)->rule_count; \
         (rule)++)

static size_t count_parts(const struct rule *rule) {
  size_t count = 0;
  for (size_t i = 0; i < FIELD_COUNT; i++)
    count += rule->positions[i].is_key;
  return count;
}

static bool is_about(const struct rule *rule, const struct happening *happening) {
  if (rule->message != happening->message)
    return false;
  const bool misses = rule->is_for_nodes && happening->actor == OUTSIDER;
  mark_if(misses, TARGET_REFUSED);
  return !misses;
}

/* Whether the rule's message and key names lead this event to this instance. */
static bool leads_to(const struct model *model, const struct rule *rule,
                     const struct happening *happening, const struct life *life) {
  if (!is_about(rule, happening))
    return false;
  for (size_t i = 0; i < FIELD_COUNT; i++) {
    const struct position *position = &rule->positions[i];
    if (position->is_key && !same_key(life->slots[position->slot->index], happening->fields[i]))
      return false;
  }
  const bool is_hidden = life->is_new && count_parts(rule) < model->part_count;
  mark_if(is_hidden, NEW_HIDDEN_FROM_PARTIAL_KEY);
  return !is_hidden;
}

static void check_invariants(struct reference *reference) {
  for (const struct action *each = reference->model->invariants; each; each = each->next) {
    struct datum holds;
    if (evaluate_on_line(reference, each->term, each->line, &holds) && !holds.number)
      report(reference, FOUND_INVARIANT, each->line);
  }
}

static void start_afresh(struct reference *reference) {
  const struct model *model = reference->model;
  struct life *life = reference->life;
  for (size_t i = 0; i < model->store_count; i++) {
    const struct store *store = &model->stores[i];
    life->first_values[i] = store->first ? evaluate(reference, store->first) : (struct datum){0};
    life->slots[store->slot->index] = life->first_values[i];
    match_duties(reference, store);
  }
  enter_state(reference, 0);
  mark_if(life->duties != NULL, OPEN_FROM_THE_START);
}

static struct life *add_life(struct reference *reference, uint64_t subject) {
  const struct model *model = reference->model;
  reference->lives = MAKE(struct life, .subject = subject, .next = reference->lives,
                          .slots = allocate(model->slot_count * sizeof(struct datum)),
                          .first_values = allocate(model->store_count * sizeof(struct datum)),
                          .events = allocate(reference->story->count * sizeof(uint64_t)));
  reference->life = reference->lives;
  return reference->life;
}

static bool is_at_rest(const struct reference *reference) {
  const struct life *life = reference->life;
  for (size_t i = 0; i < reference->model->store_count; i++) {
    const struct slot *slot = reference->model->stores[i].slot;
    if (!same_datum(slot->sort, life->slots[slot->index], life->first_values[i]))
      return false;
  }
  return life->state == 0 && !life->duties;
}

static bool is_fresh(const struct reference *reference) {
  const struct happening *happening = &reference->story->happenings[reference->step];
  for (const struct happening *earlier = reference->story->happenings; earlier < happening;
       earlier++)
    if (is_emitted(reference->model, earlier->message) && earlier->actor == happening->actor &&
        earlier->child == happening->child)
      return false;
  const bool is_member = happening->child / CHILD_COUNT == happening->actor;
  mark_if(is_member, NAME_WAS_FRESH);
  return is_member;
}

static void run_rule(struct reference *reference, const struct rule *rule) {
  const struct model *model = reference->model;
  struct life *life = reference->life;
  reference->runs[rule->line]++;
  reference->instances += life->is_new;
  life->is_new = false;
  reference->has_moved = false;
  if (rule->wants_fresh && !is_fresh(reference))
    report(reference, FOUND_FRESH, rule->line);
  else
    perform(reference, rule->body);
  check_invariants(reference);
  const bool is_final = model->states[life->state].is_final;
  if (is_final)
    settle_duties(reference, OPEN_AT_FINAL);
  if (model->part_count > 0) {
    life->is_over = is_final || is_at_rest(reference);
    mark_if(life->is_over, is_final ? DROPPED_AT_FINAL : DROPPED_AT_REST);
    if (life->is_over && life->event_count > 0)
      life->ended_by = reference->event;
  } else if (is_final) {
    start_afresh(reference);
    excuse_state(reference);
  }
}

static bool bind(struct life *life, const struct rule *rule, const struct happening *happening) {
  for (size_t i = 0; i < FIELD_COUNT; i++) {
    const struct position *position = &rule->positions[i];
    if (position->literal && !same_key(position->literal->constant, happening->fields[i])) {
      mark_if(true, LITERAL_REFUSED);
      return false;
    }
    if (position->slot)
      life->slots[position->slot->index] = happening->fields[i];
  }
  return true;
}

/* True if the event needs no more handling. */
static bool try_section(struct reference *reference, const struct section *section,
                        const struct happening *happening) {
  const struct model *model = reference->model;
  bool was_refused = false;
  for (size_t i = 0; i < section->rule_count; i++) {
    const struct rule *rule = &section->rules[i];
    if (!leads_to(model, rule, happening, reference->life) ||
        !bind(reference->life, rule, happening))
      continue;
    struct datum holds = {.number = true};
    if (rule->guard && !evaluate_on_line(reference, rule->guard, rule->line, &holds)) {
      mark_if(true, GUARD_FAILED);
      run_rule(reference, &(struct rule){.line = rule->line}); /* with all of its body skipped */
      return true;
    }
    if (holds.number) {
      mark_if(was_refused, LATER_HANDLER_RAN);
      mark_if(model->state_count > 0 && section == &model->common, STATELESS_HANDLER_RAN);
      if (count_parts(rule) < model->part_count)
        mark_if(true, count_parts(rule) > 0 ? REACHED_BY_PARTIAL_KEY : REACHED_BY_EMPTY_KEY);
      run_rule(reference, rule);
      return true;
    }
    mark_if(true, GUARD_REFUSED);
    was_refused = true;
  }
  return false;
}

static bool mentions(const struct section *section, const struct happening *happening) {
  for (size_t i = 0; i < section->rule_count; i++)
    if (is_about(&section->rules[i], happening))
      return true;
  return false;
}

static bool some_state_mentions(const struct model *model, const struct happening *happening) {
  for (size_t i = 0; i < model->state_count; i++)
    if (mentions(&model->states[i], happening))
      return true;
  return false;
}

/* Whether `otherwise` is about the message. */
static bool has_verb_in_use(const struct model *model, size_t message) {
  EACH_RULE (rule, model)
    if (is_emitted(model, rule->message) == is_emitted(model, message))
      return true;
  return false;
}

static void handle(struct reference *reference, const struct happening *happening) {
  const struct model *model = reference->model;
  const struct section *state = section_at(model, reference->life->state);
  if (model->state_count > 0 && try_section(reference, state, happening))
    return;
  if (try_section(reference, &model->common, happening))
    return;
  const struct section *judge = state->otherwise != RESORT_UNSAID ? state : &model->common;
  if (judge->otherwise == RESORT_UNSAID) {
    if (some_state_mentions(model, happening))
      report(reference, FOUND_UNEXPECTED, state->line);
    return;
  }
  if (!has_verb_in_use(model, happening->message))
    return;
  mark_if(true, judge == &model->common ? OTHERWISE_OF_SPEC : OTHERWISE_OF_STATE);
  mark_if(true, OTHERWISE_IGNORED + (judge->otherwise - RESORT_IGNORE));
  reference->events += judge->otherwise != RESORT_IGNORE && !mentions(&model->common, happening) &&
                       !some_state_mentions(model, happening);
  if (judge->otherwise == RESORT_REJECT)
    report(reference, FOUND_UNEXPECTED,
           model->state_count > 0 ? state->line : judge->last_resort.line);
  else if (judge->otherwise == RESORT_RUN)
    run_rule(reference, &judge->last_resort);
}

static bool is_live(const struct life *life, uint64_t subject) {
  return !life->is_over && life->subject == subject;
}

/* True if the whole key that the rule gives was not in use. */
static bool create_if_absent(struct reference *reference, const struct rule *rule,
                             const struct happening *happening, uint64_t subject) {
  const struct model *model = reference->model;
  for (const struct life *life = reference->lives; life; life = life->next)
    if (is_live(life, subject) && leads_to(model, rule, happening, life))
      return false;
  struct life *life = add_life(reference, subject);
  life->is_new = true;
  for (size_t i = 0; i < FIELD_COUNT; i++) {
    if (rule->positions[i].is_key) {
      life->slots[rule->positions[i].slot->index] = happening->fields[i];
      mark_if(true, i < NUMBER_FIELDS ? KEY_WITH_NUMBER : KEY_WITH_STRING);
    }
  }
  mark_if(true, KEY_OF_ONE_PART + model->part_count - 1);
  start_afresh(reference);
  return true;
}

static bool reaches(const struct model *model, const struct happening *happening,
                    const struct life *life) {
  EACH_RULE (rule, model)
    if (leads_to(model, rule, happening, life))
      return true;
  return model->part_count == 0;
}

static uint64_t subject_of(const struct model *model, size_t actor) {
  return model->setting == SETTING_CLASS ? actor + 1 : 0;
}

static bool has_whole_key(const struct model *model, const struct section *section) {
  for (size_t i = 0; i < section->rule_count; i++)
    if (count_parts(&section->rules[i]) == model->part_count)
      return true;
  return false;
}

static bool can_have_instances(const struct model *model) {
  const struct section *first = section_at(model, 0);
  const struct section *judge = first->otherwise != RESORT_UNSAID ? first : &model->common;
  if (model->part_count == 0 || has_whole_key(model, first) || has_whole_key(model, &model->common))
    return true;
  EACH_RULE (rule, model)
    if (count_parts(rule) == model->part_count)
      return judge->otherwise != RESORT_IGNORE;
  return false;
}

static void deliver(struct reference *reference, const struct happening *happening) {
  const struct model *model = reference->model;
  const uint64_t subject = subject_of(model, happening->actor);
  mark_if(!can_have_instances(model), NO_WHOLE_KEY);
  reference->events += can_have_instances(model) && (mentions(&model->common, happening) ||
                                                     some_state_mentions(model, happening));
  size_t created = 0;
  EACH_RULE (rule, model)
    if (model->part_count > 0 && is_about(rule, happening) &&
        count_parts(rule) == model->part_count)
      created += create_if_absent(reference, rule, happening, subject);
  mark_if(created > 1, CREATED_TWO_AT_ONCE);
  for (struct life *life = reference->lives; life; life = life->next)
    if (is_live(life, subject) && reaches(model, happening, life))
      life->reached_by = happening->number;
  for (struct life *life = reference->lives; life; life = life->next) {
    if (life->reached_by != happening->number)
      continue;
    reference->life = life;
    handle(reference, happening);
    mark_if(life->is_new, DROPPED_UNUSED);
    life->is_over |= life->is_new;
    if (!life->is_over)
      life->events[life->event_count++] = happening->number;
  }
}

static void end_lives(struct reference *reference, uint64_t subject, enum mark occasion) {
  for (struct life *life = reference->lives; life; life = life->next) {
    if (is_live(life, subject)) {
      reference->life = life;
      settle_duties(reference, occasion);
      life->is_over = true;
    }
  }
}

static void begin_lives(struct reference *reference) {
  const struct model *model = reference->model;
  const bool is_per_actor = model->setting == SETTING_CLASS;
  for (size_t actor = 0; actor < (is_per_actor ? ACTOR_COUNT : 1); actor++) {
    reference->event = is_per_actor ? FAMILY_EVENTS * actor + 1 : 0;
    reference->instances++;
    add_life(reference, subject_of(model, actor));
    start_afresh(reference);
    check_invariants(reference);
  }
}

static void live_through(struct reference *reference, const struct happening *happening) {
  const struct model *model = reference->model;
  reference->event = happening->number;
  if (happening->has_time || happening->kind == HAPPENING_TICK)
    move_clock(reference, happening->time);
  else
    mark_if(model->setting == SETTING_LOG, LOG_RECORD_UNTIMED);
  reference->is_in_event = true;
  if (happening->kind == HAPPENING_MESSAGE)
    deliver(reference, happening);
  else if (happening->kind == HAPPENING_STOP && model->setting == SETTING_CLASS)
    end_lives(reference, subject_of(model, happening->actor), OPEN_AT_STOP);
  reference->is_in_event = false;
}

static void conclude(struct reference *reference) {
  const bool is_known = reference->doubts == 0 && reference->story->is_complete;
  vd_exit_status verdict = is_known ? VD_EXIT_PASS : VD_EXIT_INCONCLUSIVE;
  if (reference->violations > 0)
    verdict = VD_EXIT_VIOLATION;
  mark_if(verdict == VD_EXIT_PASS, VERDICT_PASS);
  mark_if(verdict == VD_EXIT_VIOLATION, VERDICT_VIOLATION);
  mark_if(verdict == VD_EXIT_INCONCLUSIVE, VERDICT_INCONCLUSIVE);
  add_totals(reference->outcome, verdict, reference->instances, reference->events,
             reference->violations, reference->doubts);
  EACH_RULE (rule, reference->model)
    add_runs(reference->outcome, rule->line, reference->runs[rule->line]);
}

void run_reference(const struct model *model, const struct story *story, struct outcome *outcome) {
  struct reference reference = {.model = model, .story = story, .outcome = outcome};
  reference.runs = allocate((model->last_line + 1) * sizeof *reference.runs);
  if (model->part_count == 0)
    begin_lives(&reference);
  for (; reference.step < story->count; reference.step++)
    live_through(&reference, &story->happenings[reference.step]);
  reference.event = story->last_number;
  for (uint64_t subject = 0; subject <= ACTOR_COUNT; subject++)
    end_lives(&reference, subject, story->is_complete ? OPEN_AT_END : OPEN_AT_CUT);
  report_missing_clock(&reference);
  conclude(&reference);
}
