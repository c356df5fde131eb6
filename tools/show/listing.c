/* The views of a trace as plain text. */
#include "tools/show/listing.h"

#include <inttypes.h>
#include <stdlib.h>

struct listing {
  struct show_view view;
  bool shows_ticks;
  struct text line;
};

static struct listing *listing_of(struct show_view *view) {
  return CONTAINER_OF(view, struct listing, view);
}

static bool list_beginning(struct show_view *view, const struct showing *showing) {
  struct text *line = &listing_of(view)->line;
  if (!vd__reader_has_beginning(showing->reader))
    vd__text_add(line, NO_BEGINNING "\n");
  return showing_write(showing, line);
}

static bool list_event(struct show_view *view, const struct showing *showing, struct event *event) {
  struct text *line = &listing_of(view)->line;
  if (event->verb != VERB_TICK) {
    vd__text_printf(line, "%6" PRIu64 "  ", event->number);
    vd__print_event(line, event, &showing->cast->namer);
    vd__text_add(line, "\n");
  } else if (listing_of(view)->shows_ticks) {
    vd__text_printf(line, "%6s  tick %" PRId64 ".%06" PRId64 "s\n", "", event->time / VD_SECONDS(1),
                    event->time % VD_SECONDS(1) / VD_MICROSECONDS(1));
  }
  return showing_write(showing, line);
}

static bool list_ending(struct show_view *view, const struct showing *showing) {
  struct text *line = &listing_of(view)->line;
  if (showing->why_cut)
    vd__text_printf(line, "the trace is cut: %s\n", showing->why_cut);
  return showing_write(showing, line);
}

static bool list_declarations(struct show_view *view, const struct showing *showing) {
  vd__schema_print(&listing_of(view)->line, showing->declarations->schema, NULL);
  view->has_enough = true;
  return showing_write(showing, &listing_of(view)->line);
}

static void free_listing(struct show_view *view) {
  vd__text_free(&listing_of(view)->line);
  free(listing_of(view));
}

static struct show_view *create(struct show_view view, bool shows_ticks) {
  struct listing *listing = malloc(sizeof *listing);
  if (!listing)
    return NULL;
  *listing = (struct listing){.view = view, .shows_ticks = shows_ticks};
  listing->view.free = free_listing;
  return &listing->view;
}

struct show_view *listing_view(bool shows_ticks) {
  return create(
      (struct show_view){.begin = list_beginning, .event = list_event, .end = list_ending},
      shows_ticks);
}

struct show_view *declarations_view(void) {
  return create((struct show_view){.begin = list_declarations}, false);
}
