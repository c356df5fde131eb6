/* Chooses the events that a page keeps first. */
#include "tools/page/essentials.h"

#include <stdlib.h>
#include <string.h>

#include "tools/out_of_memory.h"

enum { CHAIN_LENGTH = 10 }; /* as much as focus.js tells */

struct chooser {
  struct show_view view;
  const struct page_verdict *verdict;
  struct essentials *essentials;
  uint64_t last_fault;
  struct past *past;
  struct event_set selected;
  struct event_set chains;
  struct event_set causes;
};

static struct chooser *chooser_of(struct show_view *view) {
  return CONTAINER_OF(view, struct chooser, view);
}

static void choose(const struct chooser *chooser, uint64_t number) {
  struct essentials *essentials = chooser->essentials;
  if (!event_set_has(&chooser->selected, number) || essentials->count == essentials->most ||
      event_set_has(&essentials->set, number))
    return;
  event_set_add(&essentials->set, number);
  essentials->count++;
}

/* The first `count` of a set that are selected, going from `number` by a `step` of 1 or -1. */
static void choose_run(const struct chooser *chooser, const struct event_set *set, uint64_t number,
                       int step, uint64_t count) {
  const struct event_set *selected = &chooser->selected;
  const uint64_t last = MIN(set->last, selected->last);
  if (step < 0)
    number = MIN(number, last);
  for (; number > 0 && number <= last && count > 0; number += (uint64_t)step) {
    const uint64_t word = set->words[number / 64] & selected->words[number / 64];
    if (word == 0) {
      number = step < 0 ? MAX(number - number % 64, 1) : number | 63;
    } else if (word >> number % 64 & 1) {
      choose(chooser, number);
      count--;
    }
  }
}

static void choose_around(const struct chooser *chooser, uint64_t number, uint64_t reach) {
  choose_run(chooser, &chooser->selected, number, -1, reach + 1);
  choose_run(chooser, &chooser->selected, number + 1, 1, reach);
}

static void choose_all(const struct chooser *chooser) {
  const struct essentials *essentials = chooser->essentials;
  const number_array *faults = &chooser->verdict->faults;
  const number_array *landmarks = &chooser->verdict->landmarks;
  for (size_t i = 0; i < faults->count; i++)
    choose(chooser, faults->items[i]);
  for (size_t i = 0; i < landmarks->count; i++)
    choose(chooser, landmarks->items[i]);
  choose_run(chooser, &chooser->chains, UINT64_MAX, -1, UINT64_MAX);

  const uint64_t eighth = (essentials->most - essentials->count) / 8;
  for (size_t i = 0; i < faults->count; i++) {
    choose_around(chooser, faults->items[i], eighth / faults->count);
    choose_run(chooser, &chooser->causes, faults->items[i], -1, 3 * eighth / faults->count);
  }
  choose_around(chooser, essentials->set.last, faults->count > 0 ? eighth : 4 * eighth);
}

static bool begin_choice(struct show_view *view, const struct showing *showing) {
  struct event_set *selected = &chooser_of(view)->selected;
  selected->last = chooser_of(view)->essentials->set.last;
  const size_t word_count = selected->last / 64 + 1;
  selected->words = calloc(word_count, sizeof *selected->words);
  if (selected->words && !showing->is_filtered)
    memset(selected->words, 0xFF, word_count * sizeof *selected->words);
  return selected->words || fail_for_memory(showing->error);
}

static bool note_event(struct show_view *view, const struct showing *showing,
                       const struct event *event) {
  struct chooser *chooser = chooser_of(view);
  view->has_enough =
      event->number >= (showing->is_filtered ? chooser->selected.last : chooser->last_fault);
  return event->number > chooser->last_fault || past_note(chooser->past, event, showing->error);
}

static bool note_selected(struct show_view *view, const struct showing *showing,
                          struct event *event) {
  event_set_add(&chooser_of(view)->selected, event->number);
  return note_event(view, showing, event);
}

static bool end_choice(struct show_view *view, const struct showing *showing) {
  struct chooser *chooser = chooser_of(view);
  const number_array *faults = &chooser->verdict->faults;
  struct event_set *set = &chooser->essentials->set;
  set->words = calloc(set->last / 64 + 1, sizeof *set->words);
  if (!set->words)
    return fail_for_memory(showing->error);
  if (!past_find(chooser->past, faults->items, faults->count, &chooser->causes, showing->error) ||
      !past_find_chains(chooser->past, faults->items, faults->count, CHAIN_LENGTH, &chooser->chains,
                        showing->error))
    return false;
  choose_all(chooser);
  return true;
}

static void free_chooser(struct show_view *view) {
  struct chooser *chooser = chooser_of(view);
  past_free(chooser->past);
  free(chooser->selected.words);
  free(chooser->chains.words);
  free(chooser->causes.words);
  free(chooser);
}

struct show_view *essentials_view(const struct page_verdict *verdict,
                                  struct essentials *essentials) {
  struct chooser *chooser = malloc(sizeof *chooser);
  struct past *past = chooser ? past_create() : NULL;
  if (!past) {
    free(chooser);
    return NULL;
  }
  *chooser = (struct chooser){.view = {.begin = begin_choice,
                                       .event = note_selected,
                                       .skip = note_event,
                                       .end = end_choice,
                                       .free = free_chooser,
                                       .is_quiet = true},
                              .verdict = verdict,
                              .essentials = essentials,
                              .past = past};
  for (size_t i = 0; i < verdict->faults.count; i++)
    chooser->last_fault = MAX(chooser->last_fault, verdict->faults.items[i]);
  return &chooser->view;
}
