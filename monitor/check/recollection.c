/* Chooses the events that a report shows: a key's own, those about the same entry of a collection,
 * or else simply the latest. */
#include "monitor/check/recollection.h"

#include "monitor/lang/instance/theme.h"

static void reverse(struct history *history) {
  for (size_t low = 0, high = history->count; low + 1 < high; low++, high--) {
    const struct note *note = history->notes[low];
    history->notes[low] = history->notes[high - 1];
    history->notes[high - 1] = note;
  }
}

static const struct instance *failed_instance(const struct checker_lane *lane) {
  size_t i = 0;
  while (lane->scope->group->specs[i] != lane->spec)
    i++;
  return lane->scope->instances[i];
}

struct recollection vd__recollect(const struct checker_lane *lane, const struct failure *failure,
                                  const struct note *latest) {
  if (failed_slice(lane))
    return (struct recollection){.history =
                                     vd__slice_history(failed_instance(lane), failed_slice(lane))};

  const struct scope *scope = lane->scope;
  const struct note *anchor = failure->obligation ? failure->since : latest;
  const struct theme theme = anchor ? vd__theme_of(lane->spec, failure, anchor) : (struct theme){0};
  struct recollection recollection = {0};
  struct history *history = &recollection.history;
  size_t age = 0;
  for (; age < scope_remembered(scope) && history->count < HISTORY_LENGTH; age++)
    if (!theme.variable || vd__is_on_theme(&theme, scope_recall(scope, age)))
      history->notes[history->count++] = scope_recall(scope, age);
  reverse(history);
  if (theme.variable) {
    recollection.entry_of = theme.variable->name;
    recollection.searched = age < scope->noted ? age : 0;
  } else {
    history->omitted = scope->noted - history->count;
  }
  return recollection;
}
