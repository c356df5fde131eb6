/* Tells the monitor what the runtime does. Each function needs a context with an observer lane, and
 * speaks for the actor that is running in it. */
#ifndef RUNTIME_OBSERVE_H
#define RUNTIME_OBSERVE_H

#include "runtime/runtime.h"

/* Gives every context a lane. A failure is reported. */
int vd__observation_start(struct runtime *runtime, const vd_config *config);

/* With virtual time, for the first host: tells the monitor the time, and returns when its next
 * deadline is due, or NEVER. It takes a runtime that is not observed too, as does the next. */
instant vd__observation_tick(struct runtime *runtime);

uint64_t vd__observation_violations(const struct runtime *runtime);

/* Once this returns, no deadline wakes an actor to fail it, so workers at rest stay so. Deadlines
 * are still reported. The scheduler must not be held. */
void vd__observation_cease_failing(struct runtime *runtime);

/* After the workers have ended, or after a failed start. Passes if nothing was observed. */
vd_exit_status vd__observation_end(struct runtime *runtime);

/* False for a class that was loaded after the start, whose events could not be described. */
bool vd__observation_knows(const vd_ctx *cx, const vd_protocol *protocol);

/* For a message of a protocol that it knows. */
const struct message *vd__observed_message(const vd_ctx *cx, const vd_message *message);

/* Fills in the letter's postmark, and the event for vd__observe_gated. */
int vd__prepare_emit(vd_ctx *cx, vd_ref to, struct envelope *letter, struct event *emit);

/* These three are called with the gate of the event's target held, and are followed by
 * vd__observe_settle once it is released. */
void vd__observe_gated(vd_ctx *cx, struct actor *target, struct event *event);
void vd__observe_create(vd_ctx *cx, struct actor *child, const void *parameters, bool is_stub);
void vd__observe_stop(vd_ctx *cx);

/* A publish or a lookup, with the registry's lock held. It is settled in the same way. */
void vd__observe_naming(vd_ctx *cx, enum verb verb, vd_ref actor, const char *name);

/* This one takes a context with no lane too. */
void vd__observe_settle(vd_ctx *cx);

void vd__observe_react(vd_ctx *cx, struct envelope *letter);
void vd__observe_drop(vd_ctx *cx, struct envelope *letter, enum drop_reason reason);
void vd__observe_answer(vd_ctx *cx, struct envelope *request, enum verb verb, const void *results);
void vd__observe_resume(vd_ctx *cx, const struct call *call, int status);
void vd__observe_restart(vd_ctx *cx, const void *parameters);
void vd__observe_notice(vd_ctx *cx, vd_ref stopped, enum notice_kind kind, const char *reason);
void vd__observe_work(vd_ctx *cx, uint64_t job, enum notice_kind kind, bool has_worked);
void vd__observe_done(vd_ctx *cx);

/* The running actor has failed. This is a barrier too. */
void vd__observe_failure(vd_ctx *cx);

/* Orders the context's events so far before all that follow. */
void vd__observe_barrier(vd_ctx *cx);

#endif
