/* Delayed and periodic sends. An actor keeps its own timers, and sends their letters between its
 * turns, so setting and cancelling one takes no lock. The root keeps the hosts'.
 *
 * A timer to its own actor lasts until its letter has been taken, so that cancelling it can still
 * withdraw that letter, and a periodic one has at most one waiting. */
#ifndef RUNTIME_ACTOR_TIMERS_H
#define RUNTIME_ACTOR_TIMERS_H

#include "runtime/actor/agenda.h"

bool vd__timers_are_set(const struct agenda *agenda);

/* For a driven context: the letter that a timer of its own has yet to send, or NULL. */
struct envelope *vd__timer_letter(vd_ctx *cx, vd_timer timer);

/* The rest are for the running actor, and all but the last for one with an agenda. */

/* Answers SIGNAL_ALARM. */
void vd__timers_fire(vd_ctx *cx, instant now);

/* Cancels them all. */
void vd__timers_end(vd_ctx *cx);

/* Tells a timer that has not been revoked that its letter is leaving the mail. */
void vd__timer_note_taken(vd_ctx *cx, struct envelope *letter);

/* Comes before a letter is taken or dropped. False if it was withdrawn. */
static inline bool letter_try_claim(vd_ctx *cx, struct envelope *letter) {
  struct call *call = envelope_call(letter);
  if (call)
    return call_try_start(call);
  const uint64_t timer = envelope_timer(letter);
  if (UNLIKELY(timer != 0 && timer != TIMER_REVOKED))
    vd__timer_note_taken(cx, letter);
  return timer != TIMER_REVOKED;
}

#endif
