/* A view that finds the causal past of one event. */
#include "tools/show/causes.h"

#include <inttypes.h>
#include <stdlib.h>

struct causes {
  struct show_view view;
  uint64_t number;
  struct past *past;
  struct event_set *found;
};

static struct causes *causes_of(struct show_view *view) {
  return CONTAINER_OF(view, struct causes, view);
}

static bool note(struct show_view *view, const struct showing *showing, struct event *event) {
  view->has_enough = event->number == causes_of(view)->number;
  return past_note(causes_of(view)->past, event, showing->error);
}

static bool find(struct show_view *view, const struct showing *showing) {
  struct causes *causes = causes_of(view);
  if (view->has_enough)
    return past_find(causes->past, &causes->number, 1, causes->found, showing->error);
  if (showing->is_interrupted) /* and no cause is known */
    return true;
  vd__text_printf(showing->error, "vedette: there is no event %" PRIu64 ": the trace has %" PRIu64,
                  causes->number, showing->event_count);
  return false;
}

static void free_causes(struct show_view *view) {
  past_free(causes_of(view)->past);
  free(causes_of(view));
}

struct show_view *causes_view(uint64_t number, struct event_set *found) {
  struct causes *causes = malloc(sizeof *causes);
  struct past *past = causes ? past_create() : NULL;
  if (!past) {
    free(causes);
    return NULL;
  }
  *causes = (struct causes){{.event = note, .end = find, .free = free_causes}, number, past, found};
  return &causes->view;
}
