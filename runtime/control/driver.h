/* A driver takes over what makes runs differ: the order in which messages arrive, and the time.
 * Mailboxes, constraints and calls stay the real ones, and there are no workers.
 *
 * A run is a series of steps, each of which is at most one turn, or one call of a host's with the
 * code that follows it. Between steps the driver has some choices on offer, and a plan says which
 * to take. It logs what each step used that others use too, for tools/explore to find the races.
 *
 *   nursery.c  forks the program for each plan on the board of board.h, after primer.c
 *   driver.c   the start and the end, and what reports mean
 *   post.c     holds what is sent, and knows what causal order lets in, by past.h
 *   offers.c   what can happen next, and policy.c which of it does
 *   steps.c    takes a step of an actor's, and lull.c one in which time passes
 *   hosts.c    makes host threads wait for their steps, with threads.c
 *   doze.c     what it means that one has slept, as sleep.h tells
 *   journal.c  the log, and events.c what it learns from the monitor
 *
 * The functions here are for a context that is driven, and end the process if the run cannot go
 * on. */
#ifndef RUNTIME_CONTROL_DRIVER_H
#define RUNTIME_CONTROL_DRIVER_H

#include "base/deadlines.h"
#include "runtime/control/access.h"
#include "vedette.h"

struct actor;
struct call;
struct driver;
struct envelope;
struct job;
struct runtime;
struct waiter;

/* NULL unless a runtime with these settings is to be driven, and then it changes them to suit. */
struct driver *vd__driver_claim(vd_config *config);

/* These bracket the start of observation. */
struct onlooker *vd__driver_install(struct driver *driver, struct runtime *runtime);
void vd__driver_start(struct driver *driver);

/* Once the monitor has had its last word. */
void vd__driver_end(struct driver *driver, vd_exit_status verdict);

/* Each of these takes over something that was about to reach an actor. */
void vd__driver_post(struct driver *driver, struct actor *target, struct envelope *envelope);
void vd__driver_raise(struct driver *driver, vd_ref target, unsigned bits);
void vd__driver_offload(struct driver *driver, struct actor *actor, struct job *job);
void vd__driver_schedule(struct driver *driver, struct actor *actor);

/* For a caller: whether a call's outcome is on its way, with no time passed since it was sent. */
bool vd__driver_is_fresh(const vd_ctx *cx, const struct call *call);

/* An actor's timer or timeout has been set. */
void vd__driver_note_alarm(struct driver *driver);

/* For the running actor: it begins to stop or restart, or is about to drop its mail. */
void vd__driver_note_ending(vd_ctx *cx);
void vd__driver_hand_in_mail(vd_ctx *cx);

/* What the steps of different actors may have in common. */
enum aspect {
  /* Of an actor. */
  ASPECT_TURNS,
  ASPECT_MAILBOX, /* whether it is open */
  ASPECT_LOAD,
  ASPECT_LIFE,   /* whether specs have seen it stop */
  ASPECT_FATE,   /* whether it is stopping or has stopped, and who is to hear of that */
  ASPECT_FAMILY, /* its children, and their policy */
  ASPECT_CALLS,  /* whether those to it still stand */
  ASPECT_WAITS,  /* whom it is held for */
  ASPECT_CLASS_SPECS,
  ASPECT_BOUNDARY_SPECS,
  ASPECT_INSIDE_SPECS,

  /* Of the run, for which the subject is null. */
  ASPECT_EVERYTHING,
  ASPECT_HOSTS,       /* whether they are in a call that runs hosted turns */
  ASPECT_HOST_MEMORY, /* which those turns share with them */
  ASPECT_HELD_CALLS,
  ASPECT_FINISHING,
  ASPECT_FAULTS,
  ASPECT_OUTSIDE,
  ASPECT_NAME, /* only for vd__driver_touch_name */
};

/* The step uses that, and comes to know all that was known to those who changed it. */
void vd__driver_touch(struct driver *driver, enum aspect aspect, vd_ref subject,
                      enum access_mode mode);

/* The same for a name in the registry, or among the children of `parent` if that is not null. */
void vd__driver_touch_name(struct driver *driver, vd_ref parent, const char *name,
                           enum access_mode mode);

/* Passes on what vd_random gives, which is input. */
uint64_t vd__driver_note_draw(struct driver *driver, uint64_t bits);

/* Steps happen while a host is in one of these. */

/* At the start of each call. */
void vd__driver_yield(const vd_ctx *host);

/* As vd__host_await, and what ends such a wait. */
bool vd__driver_await(vd_ctx *host, instant deadline);
void vd__driver_notify(struct driver *driver, struct waiter *waiter);

/* Most joins go the same way whether the actor stops before or after they begin. A watch would tell
 * the two apart, so the driver does these itself. False if the time ran out. */
bool vd__driver_can_join(const struct driver *driver, instant deadline);
bool vd__driver_join(vd_ctx *host, vd_ref actor, instant deadline);

/* Returns when the clock has reached `end`, and nothing is left to do by then. */
void vd__driver_rest(vd_ctx *host, instant end);

void vd__driver_poll(vd_ctx *host);
void vd__driver_attach(vd_ctx *attached, const char *name);
void vd__driver_detach(vd_ctx *attached);

#endif
