/* Decides which events of a trace are shown: those that pass every kind of filter. Filters of one
 * kind are alternatives. */
#ifndef TOOLS_SHOW_SELECTION_H
#define TOOLS_SHOW_SELECTION_H

#include "base/array.h"
#include "tools/show/cast.h"
#include "tools/show/past.h"

struct path_filter {
  const char *path;
  size_t length;
  bool is_component;
  bool is_found; /* some actor has had that path */
};

/* All zeroes but for `last` selects everything. */
struct selection {
  uint64_t first;
  uint64_t last;
  const struct event_set *among;    /* or NULL */
  const char *const *message_names; /* ends with NULL; or NULL */
  ARRAY(struct path_filter) paths;
  uint8_t wanted_marks; /* a role gets a mark for each kind of path filter that it passes */
  bool *messages;       /* by id; or NULL for all */
  struct text path;
};

/* Those that return false have appended a diagnostic to `error`. */

/* `paths` ends with NULL, or is NULL, and must outlive the selection. */
bool selection_add_paths(struct selection *selection, const char *const *paths, bool are_components,
                         struct text *error);

/* Reads `7`, `10..20`, `10..` or `..20`. A hyphen will do for the dots. */
bool selection_set_range(struct selection *selection, const char *range, struct text *error);

/* Begins each pass over one trace. */
bool selection_begin(struct selection *selection, const struct schema *schema, struct cast *cast,
                     struct text *error);

/* Takes each new role, or NULL. */
bool selection_meet(struct selection *selection, struct role *role, struct text *error);

void selection_free(struct selection *selection);

static inline bool selection_is_partial(const struct selection *selection) {
  return selection->first > 1 || selection->last < UINT64_MAX || selection->among ||
         selection->message_names || selection->wanted_marks;
}

static inline uint8_t marks_of(const struct cast *cast, vd_ref ref) {
  const struct role *role = cast_find(cast, ref);
  return role ? role->selection_marks : 0;
}

/* For an event that is not past `last`. */
static inline bool selection_has(const struct selection *selection, const struct cast *cast,
                                 const struct event *event) {
  if (event->number < selection->first ||
      (selection->among && !event_set_has(selection->among, event->number)))
    return false;
  if (selection->messages && !(event->message && selection->messages[event->message->id]))
    return false;
  return !selection->wanted_marks ||
         (marks_of(cast, event->from) | marks_of(cast, event->to)) == selection->wanted_marks;
}

#endif
