/* The spec instances that share one view of a run. */
#include "monitor/check/scope.h"

#include <stdlib.h>

struct scope *vd__scope_create(const struct spec_group *group, vd_ref subject, uint32_t verbs,
                               bool is_shared) {
  struct scope *scope = calloc(1, sizeof *scope + group->count * sizeof(struct instance *));
  if (scope)
    *scope =
        (struct scope){.group = group, .subject = subject, .verbs = verbs, .is_shared = is_shared};
  return scope;
}

void vd__scope_note(struct scope *scope, const struct event *event) {
  if (UNLIKELY(!scope->history) && !(scope->history = malloc(HISTORY_LENGTH * sizeof(struct note))))
    return;
  vd__note_take(&scope->history[scope->noted++ % HISTORY_LENGTH], event);
}

void vd__scope_end(struct scope *scope) {
  for (size_t i = 0; i < scope->group->count; i++) {
    vd__instance_free(scope->instances[i]);
    scope->instances[i] = NULL;
  }
  free(scope->history);
  scope->history = NULL;
  scope->noted = 0;
  scope->is_over = true;
}

void vd__scope_free(struct scope *scope) {
  if (scope)
    vd__scope_end(scope);
  free(scope);
}
