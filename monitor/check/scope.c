/* The spec instances that share one view of a run. */
#include "monitor/check/scope.h"

#include <stdlib.h>

/* There may be a million scopes, so only the run's and those that prove busy keep much. */
enum { RUN_HISTORY_SIZE = 1024, BUSY_HISTORY_SIZE = 128, BUSY_EVENTS = 1024 };

enum { SHORT_NOTE = CACHE_LINE };

struct scope *vd__scope_init(void *memory, const struct spec_group *group, vd_ref subject,
                             uint32_t verbs, bool is_shared) {
  struct scope *scope = memory;
  *scope = (struct scope){.group = group,
                          .only_spec = group->count == 1 ? group->specs[0] : NULL,
                          .stepped_verbs = group->verbs,
                          .subject = subject,
                          .verbs = verbs,
                          .is_shared = is_shared,
                          .is_searched = group->has_topics,
                          .due = NEVER};
  for (size_t i = 0; i < group->count; i++) {
    scope->keeps_history |= !group->specs[i]->is_keyed;
    scope->instances[i] = NULL;
  }
  return scope;
}

static uint32_t wanted_length(const struct scope *scope) {
  if (!scope->is_searched)
    return HISTORY_LENGTH;
  if (vd_ref_is_null(scope->subject))
    return RUN_HISTORY_SIZE;
  return scope->noted < BUSY_EVENTS ? HISTORY_LENGTH : BUSY_HISTORY_SIZE;
}

/* Without memory it leaves the ring as it is. */
static NOINLINE void enlarge_history(struct scope *scope, size_t size_of_note) {
  const uint32_t length = wanted_length(scope);
  const uint32_t room =
      MAX(size_of_note, scope->note_room) <= SHORT_NOTE ? SHORT_NOTE : sizeof(struct note);
  scope->lengthen_at = BUSY_EVENTS;
  char *larger = length > scope->history_mask + 1 || room > scope->note_room
                     ? malloc((size_t)length * room)
                     : NULL;
  if (!larger)
    return;
  const size_t remembered = scope_remembered(scope);
  for (uint64_t number = scope->noted - remembered; number < scope->noted; number++)
    memcpy(larger + (number & (length - 1)) * room, scope_slot(scope, number),
           note_size(scope_slot(scope, number)));
  free(scope->history);
  scope->history = larger;
  scope->history_mask = length - 1;
  scope->note_room = room;
  scope->history_start = scope->noted - remembered;
}

void vd__scope_note(struct scope *scope, const struct event *event) {
  struct note taken;
  const struct note *note = event->groundwork ? &event->groundwork->note : &taken;
  if (!event->groundwork && scope->note_room == sizeof taken &&
      scope->noted != scope->lengthen_at) {
    vd__note_take(scope_slot(scope, scope->noted++), event);
    return;
  }
  if (!event->groundwork)
    vd__note_take(&taken, event);
  const size_t size = note_size(note);
  if (size > scope->note_room || scope->noted == scope->lengthen_at)
    enlarge_history(scope, size);
  if (LIKELY(size <= scope->note_room))
    copy_by_words(scope_slot(scope, scope->noted++), note, size);
}

void vd__scope_end(struct scope *scope) {
  if (!scope || scope->is_over)
    return;
  for (size_t i = 0; i < scope->group->count; i++) {
    vd__instance_free(scope->instances[i]);
    scope->instances[i] = NULL;
  }
  free(scope->history);
  scope->history = NULL;
  scope->history_mask = scope->note_room = 0;
  scope->history_start = scope->noted = 0;
  scope->keeps_history = false;
  scope->is_over = true;
}
