/* What the program asks of a runtime that is replaying. */
#include "runtime/replay/internal.h"
#include "runtime/replay/values.h"

static int leave_with(const vd_ctx *cx, int status) {
  vd__replay_leave(cx);
  return status;
}

/* 0, or the error of a call that its line says has failed. */
static int failure_in(const struct line *line) {
  return line->event.verb == VERB_CUE ? (int)MIN(line->event.value, 0) : 0;
}

int64_t vd__replay_cue(const vd_ctx *cx, struct event *cue) {
  (void)vd__replay_enter(cx);
  const int64_t value = vd__replay_match(cx, cue)->event.value;
  vd__replay_leave(cx);
  return value;
}

static bool is_sound(const vd_layout *layout, const void *payload) {
  return layout->part_count == 0 ||
         vd__payload_measure(layout, payload, &(struct payload_extent){0}) == 0;
}

/* The trace's declaration of a message. NULL if it has none, or the payload could not be sent. */
static const struct message *declared(const struct replay *replay, const vd_message *message,
                                      const vd_layout *layout, const void *payload) {
  const struct protocol *protocol = cast_protocol(&replay->cast, message->protocol);
  return protocol && is_sound(layout, payload) ? &protocol->messages[message->index] : NULL;
}

/* For a call that cannot succeed here, and so must have failed in the recorded run too. */
static int match_failure(const vd_ctx *cx, enum cue_kind kind) {
  return failure_in(vd__replay_match(cx, &CUE(kind)));
}

/* Takes over a payload that has been sent. NULL, and its buffers freed, unless it is wanted. */
static struct envelope *keep(struct replay *replay, const struct fields *fields,
                             const vd_layout *layout, const void *payload, bool is_wanted) {
  struct envelope *original = NULL;
  if (!values_need_original(fields))
    return NULL;
  if (is_wanted)
    replay_need_memory(
        replay, envelope_create(replay->cast.heap, NO_LABEL, layout, payload, &original) == 0);
  else
    vd__payload_free_buffers(layout, payload);
  return original;
}

static void open_call(struct replay *replay, const struct line *emit,
                      const vd_continuation *continuation) {
  struct open_call *call = heap_allocate(replay->cast.heap, sizeof *call);
  replay_need_memory(replay, call && vd__table_put(&replay->calls, emit->message, call));
  *call = (struct open_call){.message = emit->event.message, .continuation = *continuation};
}

/* Passes on the status of a send, once that is no longer blocked. */
static int end_send(const vd_ctx *cx, const struct line *emit, int status) {
  if (emit->was_blocked)
    (void)vd__replay_match(cx, &CUE(CUE_UNBLOCKED));
  return status;
}

static int send_letter(vd_ctx *cx, vd_ref to, const vd_message *message, const void *arguments,
                       enum send_mode mode, const vd_continuation *continuation) {
  struct replay *replay = cx->runtime->replay;
  struct event emit;
  event_begin(&emit, VERB_EMIT, to);
  emit.mode = mode;
  emit.message = declared(replay, message, &message->arguments, arguments);
  emit.arguments = arguments;
  if (!emit.message)
    return match_failure(cx, CUE_SEND);
  const struct line *line = vd__replay_match(cx, &emit);
  if (failure_in(line) || line->was_refused)
    return end_send(cx, line, line->was_refused ? VD_EFULL : failure_in(line));
  const struct fields *fields = &emit.message->parameters;
  struct envelope *original = keep(replay, fields, &message->arguments, arguments,
                                   values_need_original(fields) && cast_player(&replay->cast, to));
  if (original)
    replay_need_memory(replay, vd__table_put(&replay->letters, line->message, original));
  if (continuation)
    open_call(replay, line, continuation);
  return end_send(cx, line, 0);
}

int vd__replay_send(vd_ctx *cx, vd_ref to, const vd_message *message, const void *arguments,
                    enum send_mode mode, const vd_continuation *continuation) {
  (void)vd__replay_enter(cx);
  return leave_with(cx, send_letter(cx, to, message, arguments, mode, continuation));
}

int vd__replay_wait(vd_ctx *cx, vd_ref to, const vd_message *message, const void *arguments,
                    void *results) {
  struct replay *replay = vd__replay_enter(cx);
  const int error = send_letter(cx, to, message, arguments, SEND_WAIT, &(vd_continuation){0});
  if (error)
    return leave_with(cx, error);
  const struct message *awaited =
      &cast_protocol(&replay->cast, message->protocol)->messages[message->index];
  const struct line *line = vd__replay_match(cx, &(struct event){.verb = VERB_RESUME,
                                                                 .mode = SEND_WAIT,
                                                                 .to = to,
                                                                 .message = awaited,
                                                                 .status = VD_EUNKNOWN});
  if (line->strand->last_results)
    envelope_free(replay->cast.heap, line->strand->last_results);
  struct envelope *outcome = line->strand->last_results =
      vd__replay_close_call(replay, line).results;
  if (outcome && results)
    payload_copy_shallow(results, envelope_payload(outcome), message->results.size);
  else if (outcome)
    vd__payload_free_buffers(&message->results, envelope_payload(outcome));
  return leave_with(cx, line->event.status);
}

int vd__replay_reply(vd_ctx *cx, vd_promise promise, const vd_message *message,
                     const void *results) {
  struct replay *replay = vd__replay_enter(cx);
  struct event reply;
  event_begin(&reply, VERB_REPLY, actor_ref(cx->actor));
  reply.message = declared(replay, message, &message->results, results);
  reply.results = results;
  reply.origin = promise.id;
  const int error =
      reply.message ? failure_in(vd__replay_match(cx, &reply)) : match_failure(cx, CUE_REPLY);
  if (!error && reply.message && values_need_original(&reply.message->results)) {
    struct open_call *call = table_get(&replay->calls, promise.id);
    struct envelope *original =
        keep(replay, &reply.message->results, &message->results, results, call);
    if (call)
      call->results = original;
  }
  return leave_with(cx, error);
}

int vd__replay_spawn(vd_ctx *cx, const vd_class *implementation, const char *name,
                     const void *parameters, vd_ref *child) {
  struct replay *replay = vd__replay_enter(cx);
  const vd_layout *layout = &implementation->protocol->parameters;
  struct event create = {.verb = VERB_CREATE,
                         .to = NEWCOMER,
                         .protocol = cast_protocol(&replay->cast, implementation->protocol),
                         .arguments = parameters,
                         .name = name};
  if (!create.protocol || !is_sound(layout, parameters))
    return leave_with(cx, match_failure(cx, CUE_SPAWN));
  const struct line *line = vd__replay_match(cx, &create);
  if (failure_in(line))
    return leave_with(cx, failure_in(line));
  struct member *player = cast_player(&replay->cast, line->event.to);
  struct envelope *birth = keep(replay, &create.protocol->parameters, layout, parameters, player);
  if (birth && player->birth)
    envelope_destroy(replay->cast.heap, layout, player->birth);
  if (birth)
    player->birth = birth;
  if (child)
    *child = line->event.to;
  return leave_with(cx, 0);
}

int vd__replay_publish(vd_ctx *cx, vd_ref actor, const char *name) {
  (void)vd__replay_enter(cx);
  struct event publish = {.verb = VERB_PUBLISH, .to = actor, .name = name};
  return leave_with(cx, failure_in(vd__replay_match(cx, &publish)));
}

int vd__replay_lookup(vd_ctx *cx, const char *name, vd_ref *actor) {
  (void)vd__replay_enter(cx);
  const struct line *line =
      vd__replay_match(cx, &(struct event){.verb = VERB_LOOKUP, .name = name});
  if (failure_in(line) || !actor)
    return leave_with(cx, failure_in(line));
  *actor = line->event.to;
  return leave_with(cx, vd_ref_is_null(*actor) ? match_failure(cx, CUE_LOOKUP) : 0);
}

static struct member *caller_of(const struct replay *replay, const vd_ctx *cx) {
  return context_is_host(cx) ? replay->cast.host : replay->turn->player;
}

int vd__replay_timer(vd_ctx *cx, struct event *cue, const vd_message *message,
                     const void *arguments, vd_timer *timer) {
  struct replay *replay = vd__replay_enter(cx);
  cue->message = declared(replay, message, &message->arguments, arguments);
  cue->arguments = arguments;
  if (!cue->message)
    return leave_with(cx, match_failure(cx, CUE_SEND));
  const struct line *line = vd__replay_match(cx, cue);
  if (line->event.cue == CUE_SEND)
    return leave_with(cx, failure_in(line));
  struct member *owner = caller_of(replay, cx);
  const uint64_t id = (uint64_t)line->event.value;
  struct envelope *letter =
      keep(replay, &cue->message->parameters, &message->arguments, arguments, id != 0);
  if (letter) {
    struct kept_timer *kept = malloc(sizeof *kept);
    replay_need_memory(replay, kept && vd__table_put(&owner->timers, id, kept));
    letter->message = message;
    *kept = (struct kept_timer){letter, cue->cue == CUE_EVERY};
  }
  if (timer)
    *timer = (vd_timer){owner->ref, id};
  return leave_with(cx, 0);
}

int vd__replay_cancel(vd_ctx *cx, vd_timer timer) {
  struct replay *replay = vd__replay_enter(cx);
  const int error = failure_in(vd__replay_match(cx, &CUE(CUE_CANCEL, .argument = timer.id)));
  if (!error && timer.id != 0)
    vd__member_end_timer(&replay->cast, caller_of(replay, cx), timer.id);
  return leave_with(cx, error);
}

int vd__replay_offload(vd_ctx *cx, vd_work *work, vd_work_done *done, void *data) {
  struct replay *replay = vd__replay_enter(cx);
  const struct line *line = vd__replay_match(cx, &CUE(CUE_OFFLOAD));
  const int64_t number = line->event.value;
  if (number > 0) {
    struct kept_job *job = malloc(sizeof *job);
    replay_need_memory(replay,
                       job && vd__table_put(&caller_of(replay, cx)->jobs, (uint64_t)number, job));
    *job = (struct kept_job){work, done, data, line->time};
  }
  return leave_with(cx, (int)MIN(number, 0));
}

int64_t vd__replay_text(vd_ctx *cx, struct event *cue, char **text) {
  struct replay *replay = vd__replay_enter(cx);
  const struct event *answer = &vd__replay_match(cx, cue)->event;
  const int64_t value = answer->value;
  *text = answer->name ? strdup(answer->name) : NULL;
  replay_need_memory(replay, *text || !answer->name);
  vd__replay_leave(cx);
  return value;
}

const char *vd__replay_class_name(const vd_ctx *cx, const char *name) {
  const struct cast *cast = &cx->runtime->replay->cast;
  const struct protocol *protocol = name ? vd__schema_protocol(cast->schema, name) : NULL;
  return protocol ? cast->roles[protocol->id].generated->name : "";
}

void *vd__replay_state(vd_ctx *host, vd_ref actor) {
  const struct member *player = cast_player(&host->runtime->replay->cast, actor);
  return player ? player->state : NULL;
}

void vd__replay_attach(vd_ctx *attached, const char *name) {
  (void)vd__replay_enter(attached);
  attached->host_number =
      vd__replay_match(attached, &CUE(CUE_ATTACH, .name = name))->strand->host_number;
  vd__replay_leave(attached);
}

void vd__replay_detach(vd_ctx *attached) {
  struct replay *replay = vd__replay_enter(attached);
  vd__script_forget_host(&replay->script, vd__replay_match(attached, &CUE(CUE_DETACH))->strand);
  vd__replay_leave(attached);
}

void vd__replay_stub(vd_ctx *host) {
  struct replay *replay = vd__replay_enter(host);
  if (replay->cast.only)
    (void)vd__replay_advance(replay, THROUGH_HOSTED_TURNS);
  vd__replay_end(replay, REPLAY_BLOCKED,
                 "a test with stubs can be replayed only without its host; pass --only /");
}
