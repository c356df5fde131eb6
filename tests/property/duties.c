/* The reference's obligations, its clock, and its findings. */
#include <stdlib.h>

#include "reference.h"

static void add_finding(struct reference *reference, enum mark kind, struct remark remark) {
  static const char *const names[] = {
      [FOUND_REQUIRE] = "require",       [FOUND_ASSUME] = "assume",
      [FOUND_INVARIANT] = "invariant",   [FOUND_TAKE] = "take",
      [FOUND_MISSING] = "missing",       [FOUND_OVERFLOW] = "overflow",
      [FOUND_DIVISION] = "division",     [FOUND_UNEXPECTED] = "unexpected",
      [FOUND_OBLIGATION] = "obligation", [FOUND_UNTIMED] = "untimed",
      [FOUND_FRESH] = "fresh",           [FOUND_RANGE] = "range",
  };
  struct text key = {0};
  mark_if(true, kind);
  remark.kind = names[kind];
  remark.step = reference->step;
  remark.blames_environment = kind == FOUND_ASSUME;
  if (kind != FOUND_UNTIMED) {
    remark.event = reference->event;
    remark.subject = reference->life->subject;
    print_key(&key, reference->model, reference->life->slots);
    remark.key = key.bytes;
    recall(reference, &remark);
  }
  ++*(remark.is_violation ? &reference->violations : &reference->doubts);
  add_remark(reference->outcome, &remark);
  vd__text_free(&key);
}

void report(struct reference *reference, enum mark kind, unsigned line) {
  add_finding(reference, kind, (struct remark){.is_violation = true, .line = line});
}

void report_missing_clock(struct reference *reference) {
  if (reference->had_deadline && !reference->has_clock)
    add_finding(reference, FOUND_UNTIMED, (struct remark){.line = reference->model->line});
}

static void report_duty(struct reference *reference, struct duty *duty, enum mark occasion) {
  if (duty->was_reported)
    return;
  duty->was_reported = true;
  mark_if(true, occasion);
  const bool is_overdue = occasion >= OVERDUE_SET && occasion <= OVERDUE_STATE;
  mark_if(duty->since != duty->stretch_since, is_overdue ? OVERDUE_IN_STRETCH : OPEN_IN_STRETCH);
  add_finding(reference, FOUND_OBLIGATION,
              (struct remark){.is_violation = occasion != OPEN_AT_CUT,
                              .line = duty->line,
                              .since = is_overdue ? duty->since : duty->stretch_since});
}

static struct duty *append_duty(struct life *life, struct duty duty) {
  struct duty **end = &life->duties;
  while (*end)
    end = &(*end)->next;
  duty.next = NULL;
  *end = allocate(sizeof duty);
  **end = duty;
  return *end;
}

static struct duty *open_duty(struct reference *reference, struct duty duty) {
  duty.since = reference->event;
  duty.stretch_since = reference->event;
  duty.is_dated = reference->has_clock && reference->model->setting == SETTING_LOG;
  duty.date = reference->clock;
  reference->had_deadline |= duty.deadline != NO_DEADLINE;
  return append_duty(reference->life, duty);
}

static void open_entry(struct reference *reference, const struct store *store, struct datum key) {
  open_duty(
      reference,
      (struct duty){.store = store, .key = key, .line = store->line, .deadline = store->deadline});
}

/* Removes the first duty of `store`, or of the state for NULL. NULL if there is none. */
static struct duty *take_duty(struct life *life, const struct store *store) {
  struct duty **link = &life->duties;
  while (*link && (*link)->store != store)
    link = &(*link)->next;
  struct duty *duty = *link;
  if (duty)
    *link = duty->next;
  return duty;
}

static size_t count_duties(const struct duty *duty, const struct store *store, struct datum key) {
  size_t count = 0;
  for (; duty; duty = duty->next)
    count += duty->store == store && same_key(duty->key, key);
  return count;
}

/* Leaves one duty for each entry, by closing the oldest and opening new ones. */
void match_duties(struct reference *reference, const struct store *store) {
  if (!store->must_empty)
    return;
  struct life *life = reference->life;
  const struct datum entries = life->slots[store->slot->index];
  for (struct duty **link = &life->duties; *link;) {
    const struct duty *duty = *link;
    const size_t copies = count_copies(entries, duty->key);
    if (duty->store == store && count_duties(duty, store, duty->key) > copies) {
      mark_if(copies > 0, OLDEST_COPY_CLOSED);
      *link = duty->next;
    } else {
      link = &(*link)->next;
    }
  }
  for (size_t i = 0; i < entries.count; i++) {
    const struct datum key = entries.items[i].key;
    if (count_duties(life->duties, store, key) < count_copies(entries, key))
      open_entry(reference, store, key);
  }
}

/* After an assignment to a queue or a list, whose duties stand in the order of its entries. Each
 * entry takes over the next equal one after the last that was matched, or else the first. */
void match_duties_in_order(struct reference *reference, const struct store *store) {
  if (!store->must_empty)
    return;
  struct life *life = reference->life;
  ARRAY(const struct duty *) before = {0};
  for (const struct duty *duty; (duty = take_duty(life, store));)
    if (!ARRAY_PUSH(&before, duty))
      abort();
  const struct datum entries = life->slots[store->slot->index];
  size_t next = 0;
  for (size_t i = 0; i < entries.count; i++) {
    size_t match = before.count;
    for (size_t old = 0; old < before.count; old++) {
      if (!before.items[old] || !same_key(before.items[old]->key, entries.items[i].key))
        continue;
      const bool is_better = match < next && old >= next;
      mark_if(is_better, EQUAL_ENTRY_PASSED_OVER);
      if (match == before.count || is_better)
        match = old;
    }
    if (match == before.count) {
      open_entry(reference, store, entries.items[i].key);
      continue;
    }
    mark_if(true, ENTRY_STAYED_IN_ORDER);
    append_duty(life, *before.items[match]);
    before.items[match] = NULL;
    next = match + 1;
  }
  free(before.items);
}

void excuse_state(struct reference *reference) {
  mark_if(take_duty(reference->life, NULL) != NULL, FIRST_STATE_EXCUSED);
}

void enter_state(struct reference *reference, size_t state) {
  struct life *life = reference->life;
  const struct duty *earlier = take_duty(life, NULL);
  mark_if(earlier && life->state == state, STATE_OPENED_ANEW);
  life->state = state;
  const struct section *section = &reference->model->states[state];
  if (!section->is_pending)
    return;
  struct duty *duty =
      open_duty(reference, (struct duty){.line = section->line, .deadline = section->deadline});
  if (earlier)
    duty->stretch_since = earlier->stretch_since;
}

static void age_duty(struct reference *reference, struct duty *duty) {
  if (duty->deadline == NO_DEADLINE)
    return;
  mark_if(!duty->is_dated, DATED_LATER);
  if (!duty->is_dated)
    duty->date = reference->clock;
  duty->is_dated = true;
  mark_if(reference->clock == duty->date + duty->deadline, DUE_BUT_NOT_OVERDUE);
  if (reference->clock > duty->date + duty->deadline)
    report_duty(reference, duty,
                duty->store ? OVERDUE_SET + (duty->store->slot->sort->shape - SET) : OVERDUE_STATE);
}

void move_clock(struct reference *reference, int64_t now) {
  mark_if(reference->has_clock && now < reference->clock, LOG_WENT_BACKWARDS);
  reference->clock = reference->has_clock ? MAX(reference->clock, now) : now;
  reference->has_clock = true;
  for (struct life *life = reference->lives; life; life = life->next) {
    reference->life = life;
    for (struct duty *duty = life->duties; duty && !life->is_over; duty = duty->next)
      age_duty(reference, duty);
  }
}

void settle_duties(struct reference *reference, enum mark occasion) {
  for (struct duty *duty = reference->life->duties; duty; duty = duty->next)
    report_duty(reference, duty, occasion);
  reference->life->duties = NULL;
}
