/* The events that each key has seen, for reports.
 *
 * A second close or a second answer finds its key out of use, and is explained by what ended it. So
 * the last few slices to end are kept for their keys and histories alone. */
#include "monitor/lang/instance/openings.h"

/* There may be a million instances, but only one is for the whole run. */
enum { RUN_EPITAPHS = 256, ACTOR_EPITAPHS = 4 };

struct epitaph {
  struct slice *slice; /* or NULL */
  /* Its last event, with no payload. */
  _Alignas(struct note) char end[offsetof(struct note, payload)];
};

struct kept_note *vd__keep_note(struct value_heap *heap, const struct note *note) {
  const size_t size = note_size(note);
  struct kept_note *kept = heap_take(heap, kept_note_size(size));
  if (kept) {
    kept->references = 1;
    copy_by_words(&kept->note, note, size);
  }
  return kept;
}

struct kept_note *vd__keep_event(struct value_heap *heap, const struct event *event) {
  if (event->groundwork)
    return vd__keep_note(heap, &event->groundwork->note);
  struct note note;
  vd__note_take(&note, event);
  return vd__keep_note(heap, &note);
}

/* The place in a history of a slice's event with this number, from 0. */
static size_t history_slot(uint64_t number) {
  return number < HISTORY_LENGTH ? number : 1 + (number - 1) % (HISTORY_LENGTH - 1);
}

bool vd__slice_note(struct machine *machine, struct keyed_part *part) {
  struct kept_note *note = share_event(machine);
  if (!note)
    return false;
  struct kept_note **slot = &part->history[history_at(history_slot(part->noted))];
  if (part->noted++ >= HISTORY_LENGTH)
    release_note(machine->heap, *slot);
  *slot = note;
  return true;
}

static size_t epitaph_count(const struct instance *instance) {
  return vd_ref_is_null(instance->self) ? RUN_EPITAPHS : ACTOR_EPITAPHS;
}

static inline void forget(struct instance *instance, struct slice *slice) {
  const struct keyed_part *part = keyed_part(slice);
  for (size_t i = 0, count = MIN(part->noted, HISTORY_LENGTH); i < count; i++)
    release_note(&instance->heap, part->history[history_at(i)]);
  slice_free(instance, slice);
}

static NOINLINE bool make_epitaphs(struct instance *instance) {
  const size_t size = epitaph_count(instance) * sizeof *instance->epitaphs;
  instance->epitaphs = heap_take(&instance->heap, size);
  if (instance->epitaphs)
    memset(instance->epitaphs, 0, size);
  return instance->epitaphs != NULL;
}

/* Those that are soon to be forgotten may have left the cache. */
static ALWAYS_INLINE void fetch_next_to_go(const struct instance *instance) {
  const size_t mask = epitaph_count(instance) - 1;
  struct slice *soon = instance->epitaphs[(instance->retired + 1) & mask].slice;
  struct slice *later = instance->epitaphs[(instance->retired + 3) & mask].slice;
  if (later) {
    __builtin_prefetch(&keyed_part(later)->history[history_at(0)]);
    __builtin_prefetch(later->words);
  }
  if (soon) {
    const struct kept_note *first = keyed_part(soon)->history[history_at(0)];
    __builtin_prefetch(first);
    __builtin_prefetch(&first->note.payload_size);
    if (!instance->automaton->key_type->is_plain)
      __builtin_prefetch(key_of(instance->automaton, soon)->string);
  }
}

void vd__slice_retire(struct instance *instance, struct slice *slice, const struct event *end) {
  if (keyed_part(slice)->noted == 0 || UNLIKELY(!instance->epitaphs && !make_epitaphs(instance))) {
    forget(instance, slice);
    return;
  }
  struct epitaph *epitaph =
      &instance->epitaphs[instance->retired++ & (epitaph_count(instance) - 1)];
  fetch_next_to_go(instance);
  if (epitaph->slice)
    forget(instance, epitaph->slice);
  epitaph->slice = slice;
  note_outline((struct note *)epitaph->end, end);
}

/* The latest for the key of `slice`, or NULL. */
static const struct epitaph *find_epitaph(const struct instance *instance,
                                          const struct slice *slice) {
  const struct automaton *automaton = instance->automaton;
  const uint32_t key = automaton->key_offset;
  const size_t count = epitaph_count(instance);
  for (size_t age = 1; age <= MIN(instance->retired, count); age++) {
    const struct epitaph *epitaph = &instance->epitaphs[(instance->retired - age) & (count - 1)];
    if (vd__value_equal(automaton->key_type, epitaph->slice->words + key, slice->words + key))
      return epitaph;
  }
  return NULL;
}

static const struct keyed_part *part_of(const struct slice *slice) {
  return (const struct keyed_part *)slice - 1;
}

struct history vd__slice_history(const struct instance *instance, const struct slice *slice) {
  const struct epitaph *epitaph = part_of(slice)->noted == 0 ? find_epitaph(instance, slice) : NULL;
  const struct keyed_part *part = part_of(epitaph ? epitaph->slice : slice);
  struct history history = {.count = MIN(part->noted, HISTORY_LENGTH), .gap = 1};
  history.omitted = part->noted - history.count;
  for (size_t i = 0; i < history.count; i++)
    history.notes[i] =
        &part->history[history_at(history_slot(i == 0 ? 0 : i + history.omitted))]->note;
  if (epitaph)
    history.notes[history.count++] = (const struct note *)epitaph->end;
  else if (part->noted == 0 && instance->retired > epitaph_count(instance))
    history.ends_searched = epitaph_count(instance);
  return history;
}
