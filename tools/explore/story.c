/* Reads a trace twice: for the causes of a finding, and for their words. */
#include "tools/explore/story.h"

#include <stdlib.h>

#include "base/array.h"
#include "tools/out_of_memory.h"
#include "tools/show/pass.h"
#include "tools/show/view.h"

struct survey {
  struct show_view view;
  struct past *past;
  struct table waiting; /* from a message's stamp to the number of its arrival */
  struct table targets; /* the same, to its target's reference */
  struct table turns;   /* from a reference to the end of its latest turn */
  ARRAY(uint64_t) effects;
  enum story_scope scope;
};

struct teller {
  struct show_view view;
  struct story *story;
  const aside_list *asides;
  size_t asides_told;
  uint64_t arrival; /* the stamp of the message, if the last line is of one; or 0 */
};

static bool survey_event(struct show_view *view, const struct showing *showing,
                         struct event *event) {
  struct survey *survey = CONTAINER_OF(view, struct survey, view);
  bool has_memory = true;
  if (event->verb == VERB_ARRIVE) {
    has_memory = vd__table_put_number(&survey->waiting, event->passage->stamp, event->number) &&
                 vd__table_put_number(&survey->targets, event->passage->stamp, event->to.id);
  } else if (event->verb == VERB_REACT || event->verb == VERB_DROP) {
    (void)vd__table_remove(&survey->waiting, event->passage->stamp);
    (void)vd__table_remove(&survey->targets, event->passage->stamp);
    if (event->verb == VERB_DROP && survey->scope == STORY_OF_OBLIGATION)
      has_memory = ARRAY_PUSH(&survey->effects, event->number);
  } else if (event->verb == VERB_DONE) {
    has_memory = vd__table_put_number(&survey->turns, event->to.id, event->number);
  }
  return has_memory ? past_note(survey->past, event, showing->error)
                    : fail_for_memory(showing->error);
}

static bool add_waiting_mail(struct survey *survey) {
  bool has_memory = true;
  TABLE_FOR_EACH (entry, &survey->waiting)
    has_memory &= ARRAY_PUSH(&survey->effects, entry->number);
  TABLE_FOR_EACH (entry, &survey->targets) {
    const struct table_entry *turn = table_find(&survey->turns, entry->number);
    has_memory &= !turn || ARRAY_PUSH(&survey->effects, turn->number);
  }
  return has_memory;
}

static bool find_past(struct survey *survey, uint64_t last, struct event_set *causes,
                      struct text *error) {
  const bool has_memory =
      (survey->scope == STORY_OF_WAITING_MAIL || ARRAY_PUSH(&survey->effects, last)) &&
      (survey->scope == STORY_OF_LAST_EVENT || add_waiting_mail(survey));
  return has_memory
             ? past_find(survey->past, survey->effects.items, survey->effects.count, causes, error)
             : fail_for_memory(error);
}

static bool find_causes(const char *trace, uint64_t last, enum story_scope scope,
                        struct event_set *causes, struct text *error) {
  struct survey survey = {
      {.event = survey_event, .is_quiet = true}, .past = past_create(), .scope = scope};
  struct selection selection = {.last = last};
  const bool is_found = (survey.past || fail_for_memory(error)) &&
                        show_pass(trace, &selection, &survey.view, stdout, error) &&
                        find_past(&survey, last, causes, error);
  selection_free(&selection);
  past_free(survey.past);
  vd__table_free(&survey.waiting);
  vd__table_free(&survey.targets);
  vd__table_free(&survey.turns);
  free(survey.effects.items);
  return is_found;
}

static struct text *add_line(struct story *story, uint64_t event, bool is_aside) {
  struct story_line *line = &story->ring[story->count++ % STORY_LENGTH];
  line->event = event;
  line->is_aside = is_aside;
  vd__text_clear(&line->text);
  return &line->text;
}

static void tell_asides_before(struct teller *teller, uint64_t event) {
  for (; teller->asides_told < teller->asides->count; teller->asides_told++) {
    const struct aside *aside = &teller->asides->items[teller->asides_told];
    if (aside->after >= event)
      return;
    vd__text_add(add_line(teller->story, aside->after, true), aside->text);
    teller->arrival = 0;
  }
}

static bool tell_event(struct show_view *view, const struct showing *showing, struct event *event) {
  struct teller *teller = CONTAINER_OF(view, struct teller, view);
  struct story *story = teller->story;
  if (event->verb == VERB_TICK || event->verb == VERB_DONE)
    return true;
  tell_asides_before(teller, event->number);
  story->count -= event->verb == VERB_REACT && event->passage->stamp == teller->arrival;
  teller->arrival = event->verb == VERB_ARRIVE ? event->passage->stamp : 0;
  struct text *line = add_line(story, event->number, false);
  vd__print_event(line, event, &showing->cast->namer);
  return !line->failed || fail_for_memory(showing->error);
}

bool story_read(struct story *story, const char *trace, uint64_t last, enum story_scope scope,
                const aside_list *asides, struct text *error) {
  struct event_set causes = {0};
  struct selection selection = {.last = last, .among = scope == STORY_OF_ALL ? NULL : &causes};
  struct teller teller = {
      {.event = tell_event, .is_quiet = true}, .story = story, .asides = asides};
  const bool is_read = (scope == STORY_OF_ALL || find_causes(trace, last, scope, &causes, error)) &&
                       show_pass(trace, &selection, &teller.view, stdout, error);
  tell_asides_before(&teller, UINT64_MAX);
  selection_free(&selection);
  free(causes.words);
  return is_read;
}

void story_free(struct story *story) {
  for (size_t i = 0; i < STORY_LENGTH; i++)
    vd__text_free(&story->ring[i].text);
}
