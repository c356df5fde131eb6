/* The events that the reference expects a report about a key to show. */
#include "reference.h"

enum { LATEST_EVENTS = 7, ENDS_OF_A_RUN = 256, ENDS_OF_AN_ACTOR = 4 };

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

static void remember_use(struct remark *remark, const struct life *life) {
  for (size_t i = 0; i < life->event_count; i++)
    if (i == 0 || i + LATEST_EVENTS >= life->event_count)
      remember(remark, life->events[i]);
  mark_if(life->event_count > 1 + LATEST_EVENTS, HISTORY_SHORTENED);
  remember(remark, life->ended_by);
}

static bool have_same_key(const struct model *model, const struct life *a, const struct life *b) {
  for (size_t i = 0; i < model->part_count; i++)
    if (!same_key(a->slots[model->parts[i]->index], b->slots[model->parts[i]->index]))
      return false;
  return a->subject == b->subject;
}

/* Keys that one event reaches go in any order. So where such keys decide whether this one is still
 * remembered, either history is right. */
static void remember_last_use(const struct reference *reference, struct remark *remark) {
  const struct life *last = reference->lives;
  while (last && !(last->ended_by && have_same_key(reference->model, last, reference->life)))
    last = last->next;
  if (!last)
    return;
  size_t surely_later = 0;
  size_t perhaps_later = 0;
  for (const struct life *other = reference->lives; other; other = other->next) {
    if (other == last || other->subject != last->subject || other->event_count == 0)
      continue;
    const bool ended_since = other->ended_by >= last->ended_by;
    surely_later += other->ended_by > last->ended_by && other->ended_by < reference->event;
    perhaps_later += ended_since || (!other->is_over && other->reached_by == reference->event);
  }
  const size_t limit = last->subject ? ENDS_OF_AN_ACTOR : ENDS_OF_A_RUN;
  remark->is_history_open = surely_later < limit && perhaps_later >= limit;
  mark_if(surely_later >= limit, LAST_USE_FORGOTTEN);
  mark_if(perhaps_later < limit, LAST_USE_SHOWN);
  if (perhaps_later < limit)
    remember_use(remark, last);
}

void recall(const struct reference *reference, struct remark *remark) {
  if (reference->life->event_count > 0)
    remember_use(remark, reference->life);
  else
    remember_last_use(reference, remark);
  remember(remark, remark->since);
  if (reference->is_in_event)
    remember(remark, reference->event);
}
