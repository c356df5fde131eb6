/* The reference's obligations, its clock, and its findings. */
#include "reference.h"

enum { LATEST_EVENTS = 7, ENDS_PER_RUN = 256, ENDS_PER_ACTOR = 4 };

static void remember(struct remark *remark, uint64_t event) {
  size_t place = 0;
  while (place < remark->history_count && remark->history[place] < event)
    place++;
  if (event == 0 || (place < remark->history_count && remark->history[place] == event))
    return;
  for (size_t i = remark->history_count++; i > place; i--)
    remark->history[i] = remark->history[i - 1];
  remark->history[place] = event;
}

static uint64_t last_event(const struct life *life) {
  return life->events[life->event_count - 1];
}

/* Keys that one event reaches take their turns in any order, so the answer may be open. */
static bool is_remembered(const struct reference *reference, const struct life *past) {
  const size_t room = past->subject ? ENDS_PER_ACTOR : ENDS_PER_RUN;
  size_t surely_later = 0;
  size_t maybe_later = reference->reached - 1;
  for (const struct life *other = reference->lives; other; other = other->next) {
    if (other == past || !other->is_retired || other->subject != past->subject)
      continue;
    surely_later += last_event(other) > last_event(past) && last_event(other) < reference->event;
    maybe_later += last_event(other) == last_event(past);
  }
  if (surely_later < room && surely_later + maybe_later >= room)
    reference->outcome->are_histories_open = true;
  return surely_later < room;
}

/* The latest use of the key at work, if it ended lately enough to be remembered; or NULL. */
static const struct life *last_use(const struct reference *reference) {
  const struct life *life = reference->life;
  for (const struct life *past = life->next; past; past = past->next) {
    bool is_same = past->subject == life->subject && past->is_retired;
    for (size_t i = 0; i < reference->model->part_count; i++) {
      const size_t part = reference->model->parts[i]->index;
      is_same &= same_key(past->slots[part], life->slots[part]);
    }
    if (is_same)
      return is_remembered(reference, past) ? past : NULL;
  }
  return NULL;
}

static void recall(const struct reference *reference, struct remark *remark) {
  const struct life *past = reference->life->event_count == 0 ? last_use(reference) : NULL;
  const struct life *life = past ? past : reference->life;
  const size_t latest = LATEST_EVENTS + (past != NULL); /* with the one that ended it */
  for (size_t i = 0; i < life->event_count; i++)
    if (i == 0 || i + latest >= life->event_count)
      remember(remark, life->events[i]);
  mark_if(life->event_count > 1 + latest, HISTORY_SHORTENED);
  mark_if(past != NULL, HISTORY_OF_LAST_USE);
  remember(remark, remark->since);
  if (reference->is_in_event)
    remember(remark, reference->event);
}

static void add_finding(struct reference *reference, enum mark kind, struct remark remark) {
  static const char *const names[] = {
      [FOUND_REQUIRE] = "require",       [FOUND_ASSUME] = "assume",
      [FOUND_INVARIANT] = "invariant",   [FOUND_TAKE] = "take",
      [FOUND_MISSING] = "missing",       [FOUND_OVERFLOW] = "overflow",
      [FOUND_DIVISION] = "division",     [FOUND_UNEXPECTED] = "unexpected",
      [FOUND_OBLIGATION] = "obligation", [FOUND_UNTIMED] = "untimed",
  };
  struct text key = {0};
  mark_if(true, kind);
  remark.kind = names[kind];
  remark.step = reference->step;
  remark.event = reference->event;
  remark.blames_environment = kind == FOUND_ASSUME;
  if (kind != FOUND_UNTIMED) {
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
  reference->event = 0;
  if (reference->had_deadline && !reference->has_clock)
    add_finding(reference, FOUND_UNTIMED, (struct remark){.line = reference->model->line});
}

static void report_duty(struct reference *reference, struct duty *duty, enum mark occasion) {
  if (duty->was_reported)
    return;
  duty->was_reported = true;
  const bool is_overdue = occasion >= OVERDUE_SET && occasion <= OVERDUE_STATE;
  mark_if(true, occasion);
  add_finding(reference, FOUND_OBLIGATION,
              (struct remark){.is_violation = occasion != OPEN_AT_CUT,
                              .line = duty->line,
                              .since = is_overdue ? duty->timed_since : duty->since});
}

static void open_duty(struct reference *reference, struct duty duty) {
  duty.timed_since = reference->event;
  duty.is_dated = reference->has_clock && reference->model->setting == SETTING_LOG;
  duty.date = reference->clock;
  reference->had_deadline |= duty.deadline != NO_DEADLINE;
  struct duty **end = &reference->life->duties;
  while (*end)
    end = &(*end)->next;
  *end = allocate(sizeof duty);
  **end = duty;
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
      open_duty(reference, (struct duty){.since = reference->event,
                                         .store = store,
                                         .key = key,
                                         .line = store->line,
                                         .deadline = store->deadline});
  }
}

/* Each stay has its own deadline, but `since` is where an unbroken run of pending states began. */
void enter_state(struct reference *reference, size_t state) {
  struct life *life = reference->life;
  uint64_t since = reference->event;
  for (struct duty **link = &life->duties; *link; link = &(*link)->next) {
    if (!(*link)->store) {
      mark_if(life->state == state, STATE_OPENED_ANEW);
      since = (*link)->since;
      *link = (*link)->next;
      break;
    }
  }
  life->state = state;
  const struct section *section = &reference->model->states[state];
  if (section->is_pending)
    open_duty(reference,
              (struct duty){.since = since, .line = section->line, .deadline = section->deadline});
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
