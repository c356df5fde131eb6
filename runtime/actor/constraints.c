/* Disable-constraints. Each handler has a line of its own, and a letter's place says when it
 * joined. */
#include "runtime/actor/constraints.h"

#include "runtime/actor/call.h"
#include "runtime/actor/letter.h"
#include "runtime/cues.h"

static bool is_disabled(struct actor *actor, uint32_t handler, struct envelope *letter) {
  return actor->implementation->disabled(actor_state(actor), handler, envelope_payload(letter));
}

static bool is_in_order(const struct actor *actor, uint32_t handler) {
  return actor->implementation->protocol->constraints[handler] == VD_CONSTRAINED_IN_ORDER;
}

static uint64_t place_of(const struct envelope *letter) {
  return (uint64_t)letter->place_high << 32 | letter->place_low;
}

bool vd__constraints_detain(vd_ctx *cx, uint32_t handler, struct envelope *letter) {
  struct actor *actor = cx->actor;
  struct agenda *agenda = actor->agenda;
  struct mail_queue *line = &agenda->disabled[handler];
  const bool is_behind = line->last && is_in_order(actor, handler);
  if (letter_is_withdrawn(letter) || (!is_behind && !is_disabled(actor, handler, letter)))
    return false;
  if (!is_behind && context_writes_cues(cx))
    vd__write_step(cx, CUE_DISABLED, 0, letter);
  if (letter->is_counted)
    actor_unload(actor, letter->weight);
  letter->has_place = true;
  letter->place_low = (uint32_t)agenda->next_place;
  letter->place_high = (uint16_t)(agenda->next_place++ >> 32);
  agenda_enqueue(cx, line, letter);
  return true;
}

#define NO_PLACE UINT64_MAX

struct candidate {
  uint64_t place;
  uint32_t handler;
  struct envelope *previous; /* in its line */
};

/* Replaces `best` if this handler's line has an older letter that is enabled. */
static NOINLINE void search_line(vd_ctx *cx, uint32_t handler, struct candidate *best) {
  struct actor *actor = cx->actor;
  struct mail_queue *line = &actor->agenda->disabled[handler];
  const vd_class *implementation = actor->implementation;
  const void *state = actor_state(actor);
  const bool tests_only_the_first = is_in_order(actor, handler);
  struct envelope *previous = NULL;
  for (struct envelope *letter = mail_queue_after(line, NULL); letter;) {
    if (UNLIKELY(best->place != NO_PLACE) && place_of(letter) > best->place)
      return;
    struct envelope *next = link_get(&letter->link);
    if (UNLIKELY(letter->is_postmarked) && letter_is_withdrawn(letter)) {
      vd__letter_drop(cx, agenda_dequeue(cx, line, previous), DROP_WITHDRAWN);
    } else if (UNLIKELY(!implementation->disabled(state, handler, envelope_payload(letter)))) {
      *best = (struct candidate){place_of(letter), handler, previous};
      return;
    } else if (UNLIKELY(tests_only_the_first)) {
      return;
    } else {
      previous = letter;
    }
    letter = next;
  }
}

struct envelope *vd__constraints_release(vd_ctx *cx, uint32_t *handler) {
  struct agenda *agenda = cx->actor->agenda;
  struct candidate best = {.place = NO_PLACE};
  for (uint32_t i = 0; i < agenda->queue_count; i++)
    if (agenda->disabled[i].last)
      search_line(cx, i, &best);
  *handler = best.handler;
  if (best.place == NO_PLACE)
    return NULL;
  return agenda_dequeue(cx, &agenda->disabled[best.handler], best.previous);
}
