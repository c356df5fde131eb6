/* Chooses the events that a page keeps first. */
#include "tools/page/essentials.h"

#include <stdlib.h>

#include "tools/out_of_memory.h"

enum { CHAIN_LENGTH = 10 }; /* as much as focus.js tells */

struct chooser {
  struct show_view view;
  const struct page_verdict *verdict;
  struct essentials *essentials;
  uint64_t last_fault;
  struct past *past;
  struct event_set chains;
  struct event_set causes;
};

static struct chooser *chooser_of(struct show_view *view) {
  return CONTAINER_OF(view, struct chooser, view);
}

static void choose(struct essentials *essentials, uint64_t number) {
  if (number < essentials->first || number > essentials->set.last ||
      essentials->count == essentials->most || event_set_has(&essentials->set, number))
    return;
  event_set_add(&essentials->set, number);
  essentials->count++;
}

static void choose_around(struct essentials *essentials, uint64_t number, uint64_t reach) {
  for (uint64_t near = number - MIN(reach, number); near <= number + reach; near++)
    choose(essentials, near);
}

/* The latest `count` of a set, up to `number`. */
static void choose_latest(struct essentials *essentials, const struct event_set *set,
                          uint64_t number, uint64_t count) {
  for (number = MIN(number, set->last); number >= essentials->first && count > 0; number--) {
    if (set->words[number / 64] == 0) {
      number = MAX(number - number % 64, 1);
    } else if (event_set_has(set, number)) {
      choose(essentials, number);
      count--;
    }
  }
}

static void choose_all(const struct chooser *chooser) {
  struct essentials *essentials = chooser->essentials;
  const number_array *faults = &chooser->verdict->faults;
  const number_array *landmarks = &chooser->verdict->landmarks;
  for (size_t i = 0; i < faults->count; i++)
    choose(essentials, faults->items[i]);
  for (size_t i = 0; i < landmarks->count; i++)
    choose(essentials, landmarks->items[i]);
  choose_latest(essentials, &chooser->chains, UINT64_MAX, UINT64_MAX);

  const uint64_t eighth = (essentials->most - essentials->count) / 8;
  for (size_t i = 0; i < faults->count; i++) {
    choose_around(essentials, faults->items[i], eighth / faults->count);
    choose_latest(essentials, &chooser->causes, faults->items[i], 3 * eighth / faults->count);
  }
  choose_around(essentials, essentials->set.last, faults->count > 0 ? eighth : 4 * eighth);
}

static bool note_event(struct show_view *view, const struct showing *showing, struct event *event) {
  view->has_enough = event->number >= chooser_of(view)->last_fault;
  return past_note(chooser_of(view)->past, event, showing->error);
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
  *chooser =
      (struct chooser){.view = {.event = note_event, .end = end_choice, .free = free_chooser},
                       .verdict = verdict,
                       .essentials = essentials,
                       .past = past};
  for (size_t i = 0; i < verdict->faults.count; i++)
    chooser->last_fault = MAX(chooser->last_fault, verdict->faults.items[i]);
  return &chooser->view;
}
