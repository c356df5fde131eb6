/* Replays a trace through the program's own code.
 *
 * An actor's turns depend only on what the runtime gives it, and the trace has all of that. So a
 * replay needs no mailbox, scheduler, timer or handle. It calls each handler that the trace says
 * ran, and holds each call that the code then makes to the next record of that turn, which has the
 * answer. Turns run inside the hosts' calls, one at a time.
 *
 *   script.c      reads ahead, to put each turn's records together
 *   cast.c        the recorded actors, with their states
 *   turns.c       runs the turns
 *   match.c       gives each call its record, in its host's turn, comparing by values.c
 *   requests.c    the functions below
 *   divergence.c  words a mismatch
 *   session.c     the start and the end, and debugger.c a stop on the way
 *
 * Each function here stands in for the one of a like name in the public interface. One that finds
 * the replay unable to go on ends the process. */
#ifndef RUNTIME_REPLAY_REPLAY_H
#define RUNTIME_REPLAY_REPLAY_H

#include "runtime/runtime.h"

/* Whether a runtime with these settings is to replay a trace. */
bool vd__replay_is_wanted(const vd_config *config);

/* For a runtime with no workers. Fails with VD_ETRACE if another has the replay. */
int vd__replay_start(struct runtime *runtime);
void vd__replay_free(struct replay *replay);

/* Any call whose answer is just a number. */
int64_t vd__replay_cue(const vd_ctx *cx, struct event *cue);

/* `continuation` is NULL for SEND_PLAIN. */
int vd__replay_send(vd_ctx *cx, vd_ref to, const vd_message *message, const void *arguments,
                    enum send_mode mode, const vd_continuation *continuation);
int vd__replay_wait(vd_ctx *cx, vd_ref to, const vd_message *message, const void *arguments,
                    void *results);
int vd__replay_reply(vd_ctx *cx, vd_promise promise, const vd_message *message,
                     const void *results);
int vd__replay_spawn(vd_ctx *cx, const vd_class *implementation, const char *name,
                     const void *parameters, vd_ref *child);
int vd__replay_publish(vd_ctx *cx, vd_ref actor, const char *name);
int vd__replay_lookup(vd_ctx *cx, const char *name, vd_ref *actor);

/* `cue` lacks only the message and its arguments. */
int vd__replay_timer(vd_ctx *cx, struct event *cue, const vd_message *message,
                     const void *arguments, vd_timer *timer);
int vd__replay_cancel(vd_ctx *cx, vd_timer timer);
int vd__replay_offload(vd_ctx *cx, vd_work *work, vd_work_done *done, void *data);

/* A call whose answer is a number and perhaps a text, which is then from malloc, or else NULL. */
int64_t vd__replay_text(vd_ctx *cx, struct event *cue, char **text);

/* The program's own string for the name of a class. */
const char *vd__replay_class_name(const vd_ctx *cx, const char *name);

void *vd__replay_state(vd_ctx *host, vd_ref actor);
void vd__replay_attach(vd_ctx *attached, const char *name);
void vd__replay_detach(vd_ctx *attached);
_Noreturn void vd__replay_stub(vd_ctx *host);

#endif
