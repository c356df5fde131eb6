/* The checker's life, from grouping the specs to the end of the run. */
#include <stdlib.h>

#include "base/memory.h"
#include "monitor/check/lane.h"
#include "monitor/lang/ir.h"

static struct spec_group *group_for(struct checker *checker, const struct spec *spec) {
  if (spec->scope == SPEC_RUN)
    return &checker->run.inside;
  struct class_specs *specs = &checker->classes[spec->subject->id];
  if (spec->scope == SPEC_CLASS)
    return &specs->own;
  return spec->scope == SPEC_COMPONENT ? &specs->boundary : &specs->inside;
}

static bool is_about(const struct spec *spec, const struct checker_options *options) {
  if (spec->scope == SPEC_RUN ? options->centre != NULL : options->central_namer != NULL)
    return false;
  return options->is_log ? (spec->verbs & verb_bit(VERB_LOG)) != 0 : !spec->is_for_logs;
}

static bool has_topics(const struct automaton *automaton) {
  for (size_t i = 0; i < automaton->handlers.count; i++)
    if (automaton->handlers.items[i]->topics.count > 0)
      return true;
  return false;
}

static bool group_specs(struct checker *checker) {
  const struct unit *unit = checker->unit;
  checker->classes =
      vd__arena_allocate(&checker->arena, unit->schema->protocol_count * sizeof *checker->classes);
  if (!checker->classes)
    return false;
  for (size_t i = 0; i < unit->spec_count; i++)
    group_for(checker, &unit->specs[i])->count += is_about(&unit->specs[i], &checker->options);
  for (size_t i = 0; i < unit->spec_count; i++) {
    const struct spec *spec = &unit->specs[i];
    if (!is_about(spec, &checker->options))
      continue;
    struct spec_group *group = group_for(checker, spec);
    if (!group->specs) {
      group->specs = vd__arena_allocate(&checker->arena, group->count * sizeof(struct spec *));
      group->count = 0;
    }
    if (!group->specs)
      return false;
    group->specs[group->count++] = spec;
    group->verbs |= spec->verbs;
    group->uses_fresh |= spec->uses_fresh;
    group->has_topics |= has_topics(spec->automaton);
    if (spec->scope == SPEC_RUN && vd__spec_has_memory(spec))
      flag_raise(&checker->needs_whole_run);
  }
  return true;
}

static bool find_fresh_patterns(struct checker *checker) {
  const struct unit *unit = checker->unit;
  checker->is_asked_fresh = vd__arena_allocate(&checker->arena, unit->schema->message_count);
  for (size_t i = 0; checker->is_asked_fresh && i < unit->spec_count; i++) {
    const struct automaton *automaton = unit->specs[i].automaton;
    for (size_t j = 0; j < automaton->handlers.count; j++) {
      const struct handler *handler = automaton->handlers.items[j];
      if (handler->fresh.count > 0 && handler->message && handler->message->protocol)
        checker->is_asked_fresh[handler->message->id] = true;
    }
  }
  return checker->is_asked_fresh != NULL;
}

/* A boundary and its laws depend on what was exposed and learned in the past. */
static bool group_specs_of_past(struct checker *checker) {
  const size_t count = checker->unit->schema->protocol_count;
  flag_raise(&checker->has_doubt);
  checker->classes_of_past = vd__arena_allocate(&checker->arena, count * sizeof *checker->classes);
  for (size_t i = 0; checker->classes_of_past && i < count; i++)
    checker->classes_of_past[i].own = checker->classes[i].own;
  return checker->classes_of_past != NULL;
}

static bool create_lanes(struct checker *checker, size_t count) {
  checker->lanes = aligned_alloc(CACHE_LINE, count * sizeof *checker->lanes);
  if (!checker->lanes)
    return false;
  checker->lane_count = count;
  for (size_t i = 0; i < count; i++) {
    checker->lanes[i] = (struct checker_lane){.checker = checker, .level = VD_REPORT_VIOLATION};
    vd__witness_init(&checker->lanes[i]);
  }
  for (size_t i = 0; i < count; i++)
    if (!vd__create_tallies(&checker->lanes[i]))
      return false;
  return true;
}

/* A quarter of the machine's memory, or of the container's. */
static uint64_t default_spec_memory(void) {
  return usable_memory() / 4;
}

static bool create_budgets(struct checker *checker, uint64_t limit) {
  if (checker->options.centre) {
    checker->budgets = checker->options.centre->budgets;
    return true;
  }
  const size_t count = checker->unit->spec_count;
  checker->budgets = vd__arena_allocate(&checker->arena, count * sizeof *checker->budgets);
  if (limit == 0 && count > 0)
    limit = default_spec_memory();
  for (size_t i = 0; checker->budgets && i < count; i++)
    checker->budgets[i].limit = limit > 0 ? limit : UINT64_MAX;
  return checker->budgets != NULL;
}

static bool seat_host(struct checker *checker) {
  struct seat *seat = vd__roster_reserve(&checker->roster, REF_HOST);
  const struct event creation = {.to = REF_HOST};
  checker->host =
      seat ? vd__member_create(NULL, &creation, &checker->run, checker->lane_count > 1) : NULL;
  if (!checker->host)
    return false;
  vd__seat_fill(seat, checker->host);
  vd__start_instances(&checker->lanes[0], checker->host, NULL);
  return true;
}

struct checker *vd__checker_create(const struct unit *unit, struct checker_options options) {
  struct checker *checker = calloc(1, sizeof *checker);
  if (!checker || !vd__roster_init(&checker->roster)) {
    free(checker);
    return NULL;
  }
  checker->unit = unit;
  checker->options = options;
  if (group_specs(checker) && vd__list_readers(checker) && find_fresh_patterns(checker) &&
      (!options.lacks_beginning || group_specs_of_past(checker)) &&
      create_lanes(checker, options.lane_count) && create_budgets(checker, options.spec_memory) &&
      seat_host(checker))
    return checker;
  vd__checker_free(checker);
  return NULL;
}

void vd__checker_free(struct checker *checker) {
  if (!checker)
    return;
  for (size_t i = 0; i < checker->lane_count; i++) {
    struct checker_lane *lane = &checker->lanes[i];
    while (lane->first_finding)
      free(vd__checker_take_finding(lane));
    free(lane->views.items);
    free(lane->repeats.items);
    free(lane->locks.items);
    free(lane->sightings.items);
  }
  for (size_t i = 0; checker->readers && i < checker->unit->event_count; i++)
    free(checker->readers[i].items);
  free(checker->lanes);
  vd__roster_destroy(&checker->roster);
  vd__arena_free(&checker->arena);
  free(checker);
}

struct checker_lane *vd__checker_lane(struct checker *checker, size_t index) {
  return &checker->lanes[index];
}

uint32_t vd__checker_interest(const struct checker *checker, vd_ref actor) {
  const struct member *member = roster_living(&checker->roster, actor);
  return member && !member->component->lawful ? member->verbs : UINT32_MAX;
}

/* Takes NULL too. */
static bool steps_on_arrivals(const struct scope *scope) {
  return scope && (scope->stepped_verbs & (verb_bit(VERB_ARRIVE) | verb_bit(VERB_DROP)));
}

bool vd__checker_watches_arrivals(const struct checker *checker, vd_ref actor) {
  const struct member *member = roster_living(&checker->roster, actor);
  if (!member)
    return false;
  for (const struct component *component = member->component; component;
       component = component->parent)
    if (steps_on_arrivals(component->boundary) || steps_on_arrivals(component->inside))
      return true;
  return steps_on_arrivals(member->own);
}

void vd__checker_give_up(struct checker_lane *lane) {
  give_up_for_memory(lane);
}

vd_exit_status vd__checker_verdict(const struct checker *checker) {
  if (flag_is_raised(&checker->has_violation))
    return VD_EXIT_VIOLATION;
  return flag_is_raised(&checker->has_doubt) ? VD_EXIT_INCONCLUSIVE : VD_EXIT_PASS;
}

static void end_all_instances(struct checker_lane *lane) {
  const struct roster *roster = &lane->checker->roster;
  for (uint32_t first = 0; first < roster_slot_limit(roster); first += SEATS_PER_ROW) {
    const struct seat *seats = roster_seat(roster, ref_make(first, 0));
    for (size_t i = 0; seats && i < MIN(roster_slot_limit(roster) - first, SEATS_PER_ROW); i++)
      if (seat_member(&seats[i]))
        vd__end_instances(lane, seat_member(&seats[i]));
  }
}

/* `longest` is the most that the run can have taken. */
static void doubt_deadlines(struct checker_lane *lane, vd_duration longest) {
  const struct checker *checker = lane->checker;
  for (size_t i = 0; i < checker->unit->spec_count; i++) {
    const struct spec *spec = &checker->unit->specs[i];
    bool had_deadline = false;
    for (size_t j = 0; j < checker->lane_count; j++)
      had_deadline |= checker->lanes[j].tallies[i]->had_deadline;
    lane_turn_to(lane, spec);
    if (had_deadline && spec->shortest_deadline < longest)
      vd__add_doubt(lane, NULL, "untimed", "its deadlines were not checked, since %s",
                    spec->is_for_logs ? "no event in the log has a `time`"
                                      : "the trace has no times");
  }
}

void vd__check_finish(struct checker_lane *lane, struct run_end end) {
  struct checker *checker = lane->checker;
  if (!end.is_complete)
    flag_raise(&checker->has_doubt);
  if (!flag_is_raised(&checker->has_given_up)) {
    lane->event_number = end.last_event;
    lane->level = end.is_complete ? VD_REPORT_VIOLATION : VD_REPORT_INCONCLUSIVE;
    end_all_instances(lane);
    lane->event_number = 0;
    if (!checker->has_clock)
      doubt_deadlines(lane, end.longest);
  }
  vd__sum_tallies(checker);
}
