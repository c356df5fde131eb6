/* Gives each event a time. */
#include "tools/show/timeline.h"

enum { SHORTEST_STEP = 2, UNTIMED_STEP = 1000, LONGEST_STEP = 1000 * 1000 };

static struct timeline *timeline_of(struct show_view *view) {
  return CONTAINER_OF(view, struct timeline, survey);
}

static bool is_sound(const struct timeline *timeline, struct text *error) {
  if (timeline->stretches.error)
    vd__text_printf(error, "vedette: cannot keep the trace's ticks in a temporary file: %s",
                    strerror(timeline->stretches.error));
  return timeline->stretches.error == 0;
}

/* Stores the stretch in hand, and starts the next where it ends. */
static void store(struct timeline *timeline, uint64_t step) {
  struct stretch *stretch = &timeline->stretch;
  if (stretch->count == 0)
    return;
  stretch->step = MIN(MAX(step, SHORTEST_STEP), LONGEST_STEP);
  spool_append(&timeline->stretches, (const char *)stretch, sizeof *stretch);
  timeline->stored_count++;
  *stretch = (struct stretch){.before = stretch->before + stretch->count,
                              .start = stretch->start + (stretch->count + 1) * stretch->step};
}

static bool survey_event(struct show_view *view, const struct showing *showing,
                         struct event *event) {
  struct timeline *timeline = timeline_of(view);
  struct stretch *stretch = &timeline->stretch;
  if (event->verb != VERB_TICK) {
    stretch->count++;
    return true;
  }
  const uint64_t time = (uint64_t)event->time;
  store(timeline, time > stretch->start ? (time - stretch->start) / (stretch->count + 1) : 0);
  stretch->start = MAX(stretch->start, time);
  view->has_enough = stretch->before >= timeline->last_wanted;
  return is_sound(timeline, showing->error);
}

static bool end_survey(struct show_view *view, const struct showing *showing) {
  struct timeline *timeline = timeline_of(view);
  store(timeline, UNTIMED_STEP);
  timeline->stretch = (struct stretch){.step = UNTIMED_STEP};
  return is_sound(timeline, showing->error);
}

void timeline_init(struct timeline *timeline, uint64_t last_wanted) {
  *timeline = (struct timeline){.survey = {.event = survey_event, .end = end_survey},
                                .last_wanted = last_wanted};
}

/* The last stretch also takes any events that the file has gained since the survey. */
bool timeline_place(struct timeline *timeline, uint64_t number, uint64_t *time,
                    struct text *error) {
  struct stretch *stretch = &timeline->stretch;
  while (number > stretch->before + stretch->count && timeline->read_count < timeline->stored_count)
    spool_read(&timeline->stretches, timeline->read_count++ * sizeof *stretch, stretch,
               sizeof *stretch);
  *time = stretch->start + (number - stretch->before) * stretch->step;
  return is_sound(timeline, error);
}

void timeline_free(struct timeline *timeline) {
  spool_free(&timeline->stretches);
}
