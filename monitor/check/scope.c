/* The spec instances that share one view of a run. */
#include "monitor/check/scope.h"

#include <stdlib.h>

/* There may be a million scopes, so only the run's and those that prove busy keep much. */
enum { RUN_HISTORY_SIZE = 1024, BUSY_HISTORY_SIZE = 128, BUSY_EVENTS = 1024 };

struct scope *vd__scope_init(void *memory, const struct spec_group *group, vd_ref subject,
                             uint32_t verbs, bool is_shared) {
  struct scope *scope = memory;
  *scope = (struct scope){
      .group = group, .subject = subject, .verbs = verbs, .is_shared = is_shared, .due = NEVER};
  for (size_t i = 0; i < group->count; i++) {
    scope->keeps_history |= !group->specs[i]->is_keyed;
    scope->instances[i] = NULL;
  }
  return scope;
}

bool vd__scope_lengthen_history(struct scope *scope) {
  const uint32_t size = vd_ref_is_null(scope->subject) ? RUN_HISTORY_SIZE
                        : scope->noted < BUSY_EVENTS   ? HISTORY_LENGTH
                                                       : BUSY_HISTORY_SIZE;
  struct note *longer = size > scope->history_size ? malloc(size * sizeof *longer) : NULL;
  if (!longer)
    return scope->history != NULL;
  const size_t remembered = scope_remembered(scope);
  for (size_t age = 0; age < remembered; age++)
    longer[(scope->noted - 1 - age) & (size - 1)] = *scope_recall(scope, age);
  free(scope->history);
  scope->history = longer;
  scope->history_size = size;
  scope->history_start = scope->noted - remembered;
  scope->lengthen_at = BUSY_EVENTS;
  return true;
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
  scope->history_size = 0;
  scope->history_start = scope->noted = 0;
  scope->keeps_history = false;
  scope->is_over = true;
}
