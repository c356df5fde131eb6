/* Opens and closes obligations, and watches their deadlines.
 *
 * All the openings of one obligation have the same time to run, so they fall due in the order in
 * which they were opened. A timer is therefore a plain list, and costs the same at any length. */
#include "monitor/lang/instance/openings.h"

static const struct type *owed_type(const struct obligation *obligation) {
  return member_type(obligation->variable->type);
}

size_t vd__opening_size(const struct obligation *obligation) {
  if (!has_deadline(obligation))
    return offsetof(struct opening, link);
  return sizeof(struct opening) +
         (obligation->variable ? owed_type(obligation)->width * sizeof(union word) : 0);
}

/* An obligation that is met exactly at its deadline is in time. */
static instant due_from(instant start, const struct obligation *obligation) {
  return start == UNTIMED ? UNTIMED : instant_after(start, obligation->deadline + 1);
}

static void link_newest(struct opening **ring, struct opening *opening) {
  opening->next = *ring ? (*ring)->next : opening;
  if (*ring)
    (*ring)->next = opening;
  *ring = opening;
}

static NOINLINE void start_timer(struct machine *machine, const struct obligation *obligation,
                                 struct opening *opening, const union word *member) {
  struct instance *instance = running_instance(machine);
  opening->due = due_from(machine->witness->now, obligation);
  opening->slice = running_slice(machine);
  opening->dated_by = NULL;
  if (member) /* An entry is never lent, so this cannot fail. */
    (void)value_initialise(machine->heap, owed_type(obligation), opening->member, member);
  list_append(&instance->timers[obligation->index], &opening->link);
  if (opening->due < instance->next_due) {
    instance->next_due = opening->due;
    machine->witness->tally->had_deadline = true;
    machine->witness->expect_advance(machine->witness, opening->due);
  }
}

void vd__open(struct machine *machine, const struct obligation *obligation, struct opening **ring,
              const union word *member) {
  struct kept_note *note = machine->event ? share_event(machine) : NULL;
  struct opening *opening = heap_take(machine->heap, obligation->opening_size);
  if (UNLIKELY(!opening || (!note && machine->event))) {
    machine->fault = FAULT_MEMORY;
    return;
  }
  opening->note = note;
  opening->sequence = running_instance(machine)->opening_count++;
  opening->is_overdue = false;
  opening->is_in_timer = has_deadline(obligation);
  link_newest(ring, opening);
  if (has_deadline(obligation))
    start_timer(machine, obligation, opening, member);
}

void vd__stop_timer(struct instance *instance, const struct obligation *obligation,
                    struct opening *opening) {
  if (opening->is_in_timer)
    list_remove(&instance->timers[obligation->index], &opening->link);
  release_note(&instance->heap, opening->dated_by);
  if (obligation->variable)
    value_release(&instance->heap, owed_type(obligation), opening->member);
}

void vd__pass_on(struct machine *machine, const struct obligation *from,
                 const struct obligation *to) {
  struct slice *slice = running_slice(machine);
  struct opening *earlier = slice->pending;
  slice->pending = NULL;
  vd__open(machine, to, &slice->pending, NULL);
  struct opening *later = slice->pending;
  if (earlier && later) {
    struct kept_note *transition = later->note;
    later->note = earlier->note;
    later->sequence = earlier->sequence;
    earlier->note = has_deadline(to) ? NULL : transition;
    if (has_deadline(to))
      later->dated_by = transition;
  }
  close_oldest(running_instance(machine), from, &earlier);
}

bool vd__next_ring(const struct automaton *automaton, struct slice *slice,
                   struct ring_place *place) {
  for (; place->next_obligation < automaton->obligations.count; place->next_obligation++) {
    const struct obligation *obligation = automaton->obligations.items[place->next_obligation];
    const struct variable *variable = obligation->variable;
    struct collection *owed = variable ? slice->words[variable->address.offset].collection : NULL;
    const uint32_t count = variable ? entry_count(owed) : obligation->state == slice->state;
    if (place->next_entry < count) {
      const uint32_t position = place->next_entry++;
      place->obligation = obligation;
      place->ring = owed ? ring_at(owed, position) : &slice->pending;
      place->member = owed ? entry_at(owed, position) : NULL;
      return true;
    }
    place->next_entry = 0;
  }
  return false;
}

void vd__close_all(struct instance *instance, struct slice *slice) {
  for (struct ring_place place = {0}; vd__next_ring(instance->automaton, slice, &place);)
    while (*place.ring)
      close_oldest(instance, place.obligation, place.ring);
}

static bool copy_opening(struct value_heap *heap, const struct slice *slice,
                         const struct ring_place *place, const struct opening *original) {
  const size_t size = place->obligation->opening_size;
  struct opening *copy = heap_take(heap, size);
  if (!copy)
    return false;
  memcpy(copy, original, size);
  link_newest(place->ring, copy);
  if (original->note && !(copy->note = vd__keep_note(heap, &original->note->note)))
    return false;
  if (!has_deadline(place->obligation))
    return true;
  copy->slice = slice;
  if (original->dated_by && !(copy->dated_by = vd__keep_note(heap, &original->dated_by->note)))
    return false;
  return !place->member || vd__value_detach(heap, owed_type(place->obligation), copy->member);
}

bool vd__detach_openings(struct instance *instance, struct slice *slice) {
  for (struct ring_place place = {0}; vd__next_ring(instance->automaton, slice, &place);) {
    const struct opening *originals = *place.ring;
    *place.ring = NULL;
    for (const struct opening *original = NULL; (original = ring_next(originals, original));)
      if (!copy_opening(&instance->heap, slice, &place, original))
        return false;
  }
  return true;
}

static struct opening *opening_at(struct link *link) {
  return CONTAINER_OF(link, struct opening, link);
}

/* The opening that falls due first, or a debt with none. */
static struct debt earliest_debt(const struct instance *instance) {
  struct debt earliest = {0};
  for (size_t i = 0; i < instance->automaton->obligations.count; i++) {
    if (!instance->timers[i].first)
      continue;
    const struct obligation *obligation = instance->automaton->obligations.items[i];
    struct opening *opening = opening_at(instance->timers[i].first);
    if (!earliest.opening || opening->due < earliest.opening->due)
      earliest = (struct debt){opening, obligation, opening->slice,
                               obligation->variable ? opening->member : NULL};
  }
  return earliest;
}

void vd__instance_date(struct instance *instance, instant now) {
  for (size_t i = 0; i < instance->automaton->obligations.count; i++)
    for (struct link *link = instance->timers[i].last; link && opening_at(link)->due == UNTIMED;
         link = link->previous)
      opening_at(link)->due = due_from(now, instance->automaton->obligations.items[i]);
}

instant vd__instance_advance(struct instance *instance, instant now, struct witness *witness) {
  if (instance->next_due > now || instance->next_due == NEVER)
    return instance->next_due;
  vd__instance_date(instance, now);
  struct debt debt;
  while ((debt = earliest_debt(instance)).opening && debt.opening->due <= now &&
         debt.opening->due != NEVER) {
    list_remove(&instance->timers[debt.obligation->index], &debt.opening->link);
    debt.opening->is_overdue = true;
    debt.opening->is_in_timer = false;
    vd__report_debt(instance, debt, witness);
  }
  instance->next_due = debt.opening ? debt.opening->due : NEVER;
  return instance->next_due;
}
