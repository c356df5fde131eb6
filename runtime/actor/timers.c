/* Delayed and periodic sends. */
#include "runtime/actor/timers.h"

#include "base/timetable.h"
#include "runtime/actor/letter.h"
#include "runtime/cues.h"
#include "runtime/observe.h"

/* An id is a serial number, and below it the timer's place in the array. So of timers that are due
 * together, the one that was set first has the least. */
enum { PLACE_BITS = 26, PLACE_LIMIT = 1 << PLACE_BITS };

/* The timers that are fetched from memory together, and the most that fire between two turns. */
enum { BATCH = 48, MOST_AT_ONCE = 20 * BATCH };

/* A timer cannot move, so the first places are preferred, and the rest can go after a burst. */
enum { KEPT_PLACES = 4096 };
enum zone { ZONE_KEPT, ZONE_EXTRA, ZONE_COUNT };

struct timer {
  uint64_t id; /* 0 while its place is free */
  union {
    vd_ref to;
    size_t next_free; /* a place, counted from 1, or 0 */
  };
  vd_duration period;       /* 0 if it sends once */
  struct envelope *letter;  /* to send, or to send copies of; NULL once it is sent */
  struct envelope *waiting; /* in its own actor's mail, or NULL */
};

struct timers {
  ARRAY(struct timer) places;
  size_t first_free[ZONE_COUNT]; /* as `next_free` */
  size_t counts[ZONE_COUNT];
  struct timetable timetable; /* of ids, some of which have been cancelled */
};

static enum zone zone_of(size_t place) {
  return place < KEPT_PLACES ? ZONE_KEPT : ZONE_EXTRA;
}

/* NULL if there is no such place. */
static struct timer *place_of(const struct timers *timers, uint64_t id) {
  return id % PLACE_LIMIT < timers->places.count ? &timers->places.items[id % PLACE_LIMIT] : NULL;
}

static struct timer *find(const struct timers *timers, uint64_t id) {
  struct timer *timer = timers && id != 0 ? place_of(timers, id) : NULL;
  return timer && timer->id == id ? timer : NULL;
}

static void free_timers(struct agenda *agenda) {
  free(agenda->timers->places.items);
  vd__timetable_free(&agenda->timers->timetable);
  free(agenda->timers);
  agenda->timers = NULL;
}

static bool is_set(uint64_t id, const void *timers) {
  return find(timers, id) != NULL;
}

/* With no timer in the extra places. An array that cannot shrink stays as it is. */
static void drop_extra_places(struct timers *timers) {
  timers->places.count = timers->places.capacity = KEPT_PLACES;
  timers->first_free[ZONE_EXTRA] = 0;
  struct timer *places = realloc(timers->places.items, KEPT_PLACES * sizeof *places);
  timers->places.items = places ? places : timers->places.items;

  struct timetable *timetable = &timers->timetable;
  vd__timetable_keep(timetable, is_set, timers);
  struct appointment *items = realloc(timetable->items, KEPT_PLACES * sizeof *items);
  if (items) {
    timetable->items = items;
    timetable->capacity = KEPT_PLACES;
  }
}

/* Keeps the memory in proportion to the timers that are left. Pointers to them do not survive it.
 */
static void tidy(vd_ctx *cx) {
  enum { FEW = 64 };
  struct timers *timers = cx->actor->agenda->timers;
  const size_t count = timers->counts[ZONE_KEPT] + timers->counts[ZONE_EXTRA];
  if (count == 0 && timers->places.capacity >= KEPT_PLACES) {
    free_timers(cx->actor->agenda);
    vd__heap_note_burst(&cx->runtime->heap);
  } else if (timers->counts[ZONE_EXTRA] == 0 && timers->places.count > 2 * (size_t)KEPT_PLACES) {
    drop_extra_places(timers);
    vd__heap_note_burst(&cx->runtime->heap);
  } else if (timers->timetable.count > FEW + 2 * count) {
    vd__timetable_keep(&timers->timetable, is_set, timers);
  }
}

static void release(vd_ctx *cx, struct timer *timer) {
  struct timers *timers = cx->actor->agenda->timers;
  if (timer->letter)
    envelope_destroy(&cx->heap, &timer->letter->message->arguments, timer->letter);
  if (timer->waiting) {
    envelope_postmark(timer->waiting)->timer = TIMER_REVOKED;
    actor_set_status(cx->actor, SIGNAL_REVIEW);
  }
  const size_t place = (size_t)(timer - timers->places.items);
  *timer = (struct timer){.next_free = timers->first_free[zone_of(place)]};
  timers->first_free[zone_of(place)] = place + 1;
  timers->counts[zone_of(place)]--;
}

bool vd__timers_are_set(const struct agenda *agenda) {
  return agenda->timers &&
         agenda->timers->counts[ZONE_KEPT] + agenda->timers->counts[ZONE_EXTRA] > 0;
}

void vd__timers_end(vd_ctx *cx) {
  struct agenda *agenda = cx->actor->agenda;
  if (!agenda->timers)
    return;
  for (size_t i = 0; i < agenda->timers->places.count; i++)
    if (agenda->timers->places.items[i].id != 0)
      release(cx, &agenda->timers->places.items[i]);
  free_timers(agenda);
}

void vd__timer_note_taken(vd_ctx *cx, struct envelope *letter) {
  struct timer *timer = find(cx->actor->agenda->timers, envelope_timer(letter));
  timer->waiting = NULL;
  if (!timer->letter) {
    release(cx, timer);
    tidy(cx);
  }
}

/* The root has no clock of its own to carry a trace's order from a host to the worker that fires
 * its timer, or from that worker to the next. */
static void keep_order(vd_ctx *cx) {
  if (cx->observer_lane && !cx->actor->parent)
    vd__observe_barrier(cx);
}

/* A letter that has been made takes no more memory in a mailbox, so only copies can be refused. */
static void send_letter(vd_ctx *cx, struct timer *timer, struct envelope *letter) {
  const bool is_own = vd_ref_equal(timer->to, actor_ref(cx->actor));
  if (is_own) {
    envelope_postmark(letter)->timer = timer->id;
    timer->waiting = letter;
  }
  if (context_writes_cues(cx))
    vd__write_step(cx, CUE_FIRING, timer->id, NULL);
  if (vd__letter_post(cx, timer->to, letter,
                      is_own || !timer->period ? ADMIT_ALWAYS : ADMIT_IF_ROOM) == 0) {
    activity_add(&cx->activity, COUNTER_TIMERS_FIRED);
    return;
  }
  timer->waiting = NULL;
  envelope_destroy(&cx->heap, &letter->message->arguments, letter);
}

static void fire_once(vd_ctx *cx, struct timer *timer) {
  struct envelope *letter = timer->letter;
  timer->letter = NULL;
  send_letter(cx, timer, letter);
  if (!timer->waiting)
    release(cx, timer);
}

/* It keeps to its beat, and skips those that it has missed. It ends with its target. */
static void fire_again(vd_ctx *cx, struct timer *timer, instant due, instant now) {
  const struct actor *target = directory_slot(&cx->runtime->directory, ref_slot(timer->to));
  runtime_touch(cx->runtime, ASPECT_MAILBOX, timer->to, ACCESS_READ);
  if (!status_is_open(actor_status(target), timer->to)) {
    release(cx, timer);
    return;
  }
  const vd_message *message = timer->letter->message;
  const struct label label = {.message = message, .is_postmarked = timer->letter->is_postmarked};
  struct envelope *copy;
  if (!timer->waiting && envelope_duplicate(&cx->heap, label, &message->arguments,
                                            envelope_payload(timer->letter), &copy) == 0)
    send_letter(cx, timer, copy);
  const instant next = instant_after(now - (now - due) % timer->period, timer->period);
  vd__timetable_add(&cx->actor->agenda->timers->timetable, (struct appointment){next, timer->id});
}

/* Timers lie in the order that they were set, and not in that of their times. */
static size_t take_batch(struct timers *timers, instant now, struct appointment due[BATCH]) {
  size_t count = 0;
  for (; count < BATCH && timetable_next(&timers->timetable) <= now; count++) {
    due[count] = vd__timetable_take(&timers->timetable);
    __builtin_prefetch(place_of(timers, due[count].id));
  }
  for (size_t i = 0; i < count; i++) {
    const struct timer *timer = find(timers, due[i].id);
    if (timer)
      envelope_prefetch(timer->letter);
  }
  return count;
}

/* False if no more are due, or if all of these went to the end of a long line of its own mail. More
 * would not be taken any sooner, and would have left the cache by then. */
static bool fire_batch(vd_ctx *cx, struct timers *timers, instant now) {
  struct appointment due[BATCH];
  const size_t count = take_batch(timers, now, due);
  const vd_ref self = actor_ref(cx->actor);
  bool are_all_own = true;
  for (size_t i = 0; i < count; i++) {
    struct timer *timer = find(timers, due[i].id);
    are_all_own &= timer && vd_ref_equal(timer->to, self);
    if (timer && timer->period)
      fire_again(cx, timer, due[i].due, now);
    else if (timer)
      fire_once(cx, timer);
  }
  return count == BATCH && !(are_all_own && load_letters(actor_load(cx->actor)) > 5 * BATCH);
}

void vd__timers_fire(vd_ctx *cx, instant now) {
  struct timers *timers = cx->actor->agenda->timers;
  if (!timers || runtime_is_finishing(cx->runtime))
    return;
  for (int fired = 0; fired < MOST_AT_ONCE && fire_batch(cx, timers, now); fired += BATCH)
    continue;
  keep_order(cx);
  vd__agenda_ring_by(cx, timetable_next(&timers->timetable));
  tidy(cx);
}

/* A free place, with room in the timetable, or NULL. */
static struct timer *take_place(struct agenda *agenda) {
  if (!agenda->timers)
    agenda->timers = calloc(1, sizeof *agenda->timers);
  struct timers *timers = agenda->timers;
  if (!timers || !vd__timetable_reserve(&timers->timetable))
    return NULL;
  enum zone zone = timers->first_free[ZONE_KEPT] != 0 ? ZONE_KEPT : ZONE_EXTRA;
  if (timers->first_free[zone] == 0) {
    if (timers->places.count == PLACE_LIMIT || !ARRAY_PUSH(&timers->places, (struct timer){0}))
      return NULL;
    zone = zone_of(timers->places.count - 1);
    timers->first_free[zone] = timers->places.count;
  }
  struct timer *timer = &timers->places.items[timers->first_free[zone] - 1];
  timers->first_free[zone] = timer->next_free;
  timers->counts[zone]++;
  return timer;
}

/* Takes over `setting.letter`, unless memory ran out, when it gives 0. */
static uint64_t add(vd_ctx *cx, struct timer setting, vd_duration delay) {
  struct agenda *agenda = own_agenda(cx);
  struct timer *timer = agenda ? take_place(agenda) : NULL;
  if (!timer)
    return 0;
  /* Serial numbers stop short of the id that is TIMER_REVOKED. */
  agenda->timer_serial = agenda->timer_serial % ((TIMER_REVOKED >> PLACE_BITS) - 1) + 1;
  setting.id = agenda->timer_serial << PLACE_BITS | (size_t)(timer - agenda->timers->places.items);
  *timer = setting;
  const instant due = instant_after(runtime_now(cx->runtime), delay);
  vd__timetable_add(&agenda->timers->timetable, (struct appointment){due, timer->id});
  vd__agenda_ring_by(cx, due);
  return timer->id;
}

static struct event cue_of(struct timer setting, vd_duration delay) {
  return CUE(setting.period ? CUE_EVERY : CUE_AFTER, .to = setting.to, .argument = (uint64_t)delay);
}

/* With the agenda locked, so that the cue comes before the timer fires. */
static void write_cue(vd_ctx *cx, struct timer setting, vd_duration delay, uint64_t id) {
  struct event cue = cue_of(setting, delay);
  cue.message = observed_message(cx, setting.letter->message);
  cue.arguments = envelope_payload(setting.letter);
  cue.value = (int64_t)id;
  vd__write_cue(cx, &cue);
}

static int set(vd_ctx *cx, struct timer setting, const vd_message *message, const void *arguments,
               vd_duration delay, vd_timer *timer) {
  if (context_is_forked(cx))
    return VD_EFORKED;
  if (delay < 0 || !directory_find(&cx->runtime->directory, setting.to))
    return VD_EINVAL;
  if (cx->actor->stage != STAGE_RUNNING)
    return VD_ECANCELED;
  if (cx->observer_lane && !observed_protocol(cx, message->protocol))
    return VD_ESPEC;
  const vd_ref owner = actor_ref(cx->actor);
  const struct label label = {.message = message,
                              .is_postmarked =
                                  needs_postmark(cx, message) || vd_ref_equal(setting.to, owner)};
  const int error =
      envelope_create(&cx->heap, label, &message->arguments, arguments, &setting.letter);
  if (error)
    return error;
  agenda_lock(cx);
  const uint64_t id = add(cx, setting, delay);
  if (id != 0 && context_writes_cues(cx))
    write_cue(cx, setting, delay, id);
  keep_order(cx);
  agenda_unlock(cx);
  if (id == 0) {
    envelope_free(&cx->heap, setting.letter);
    return VD_ENOMEM;
  }
  if (timer)
    *timer = (vd_timer){owner, id};
  return 0;
}

static int send_later(vd_ctx *cx, struct timer setting, const vd_message *message,
                      const void *arguments, vd_duration delay, vd_timer *timer) {
  if (call_is_mutated(cx))
    return vd__mutate(cx, &(struct order){.kind = setting.period ? VD_SITE_EVERY : VD_SITE_AFTER,
                                          .to = setting.to,
                                          .message = message,
                                          .payload = arguments,
                                          .time = delay,
                                          .out = timer});
  if (begin_call(cx) == ANSWER_LIVE)
    return cue_failure(cx, CUE_SEND, set(cx, setting, message, arguments, delay, timer));
  struct event cue = cue_of(setting, delay);
  return vd__replay_timer(cx, &cue, message, arguments, timer);
}

int vd_send_after(vd_ctx *cx, vd_ref to, const vd_message *message, const void *arguments,
                  vd_duration delay, vd_timer *timer) {
  return send_later(cx, (struct timer){.to = to}, message, arguments, delay, timer);
}

int vd_send_every(vd_ctx *cx, vd_ref to, const vd_message *message, const void *arguments,
                  vd_duration period, vd_timer *timer) {
  if (period == 0)
    return VD_EINVAL;
  return send_later(cx, (struct timer){.to = to, .period = period}, message, arguments, period,
                    timer);
}

struct envelope *vd__timer_letter(vd_ctx *cx, vd_timer timer) {
  const struct timer *found = cx->actor->agenda ? find(cx->actor->agenda->timers, timer.id) : NULL;
  return found ? found->letter : NULL;
}

static int cancel(vd_ctx *cx, vd_timer timer) {
  if (context_is_forked(cx))
    return VD_EFORKED;
  if (!vd_ref_equal(timer.owner, actor_ref(cx->actor)))
    return timer.id == 0 ? VD_ENOENT : VD_ECONTEXT;
  agenda_lock(cx);
  struct timer *found = cx->actor->agenda ? find(cx->actor->agenda->timers, timer.id) : NULL;
  const int error = found ? 0 : VD_ENOENT;
  if (found) {
    release(cx, found);
    tidy(cx);
  }
  agenda_unlock(cx);
  vd__context_announce_trim(cx);
  return error;
}

int vd_cancel(vd_ctx *cx, vd_timer timer) {
  if (begin_call(cx) == ANSWER_RECORDED)
    return vd__replay_cancel(cx, timer);
  return (int)CUED(cx, cancel(cx, timer), CUE_CANCEL, .argument = timer.id);
}
