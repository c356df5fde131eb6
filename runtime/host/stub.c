/* Actors for unit tests. They exist only in manual runtimes, so the host may use their state. */
#include "runtime/host/stub.h"

#include "runtime/actor/spawn.h"
#include "runtime/cues.h"
#include "runtime/host/manual.h"

/* Each queue holds envelopes that have their message. */
struct stub {
  struct mail_queue recorded;   /* of arguments */
  struct mail_queue unanswered; /* of promises */
  struct mail_queue answers;    /* of results */
  struct envelope *last_taken;
  int error; /* why something could not be recorded */
};

static const vd_layout promise_layout = {.size = sizeof(vd_promise)};

static int keep(vd_ctx *cx, struct mail_queue *queue, const vd_message *message,
                const vd_layout *layout, const void *payload) {
  struct envelope *envelope;
  const int error = envelope_create(&cx->heap, NO_LABEL, layout, payload, &envelope);
  if (!error) {
    envelope->message = message;
    mail_queue_append(queue, envelope);
  }
  return error;
}

/* Removes the oldest for `message`, or gives NULL. */
static struct envelope *extract(struct mail_queue *queue, const vd_message *message) {
  for (struct envelope *previous = NULL, *next; (next = mail_queue_after(queue, previous));
       previous = next)
    if (next->message == message)
      return mail_queue_remove(queue, previous);
  return NULL;
}

static int answer_or_keep(vd_ctx *cx, struct stub *stub, const vd_message *message,
                          vd_promise promise) {
  struct envelope *answer = extract(&stub->answers, message);
  if (!answer)
    return keep(cx, &stub->unanswered, message, &promise_layout, &promise);
  const int error = vd_reply(cx, promise, message, envelope_payload(answer));
  if (error)
    vd__payload_free_buffers(&message->results, envelope_payload(answer));
  envelope_free(&cx->heap, answer);
  return error;
}

static void record(vd_ctx *cx, void *self, uint32_t handler, const void *arguments,
                   vd_promise promise) {
  (void)handler;
  struct stub *stub = self;
  const vd_message *message = activity_message(&cx->activity);
  int error = keep(cx, &stub->recorded, message, &message->arguments, arguments);
  if (error)
    vd__payload_free_buffers(&message->arguments, arguments);
  else if (message->has_results)
    error = answer_or_keep(cx, stub, message, promise);
  stub->error = error ? error : stub->error;
}

static bool is_never_disabled(const void *self, uint32_t handler, const void *arguments) {
  (void)self;
  (void)handler;
  (void)arguments;
  return false;
}

static void forget_last(vd_ctx *cx, struct stub *stub) {
  if (stub->last_taken)
    envelope_free(&cx->heap, stub->last_taken);
  stub->last_taken = NULL;
}

static void finish(vd_ctx *cx, void *self) {
  struct stub *stub = self;
  while (stub->recorded.last) {
    struct envelope *envelope = mail_queue_remove(&stub->recorded, NULL);
    envelope_destroy(&cx->heap, &envelope->message->arguments, envelope);
  }
  while (stub->answers.last) {
    struct envelope *envelope = mail_queue_remove(&stub->answers, NULL);
    envelope_destroy(&cx->heap, &envelope->message->results, envelope);
  }
  while (stub->unanswered.last)
    envelope_free(&cx->heap, mail_queue_remove(&stub->unanswered, NULL));
  forget_last(cx, stub);
}

static const vd_class *class_for(struct runtime *runtime, const vd_protocol *protocol) {
  vd_class *implementation = table_get(&runtime->stub_classes, (uintptr_t)protocol);
  if (implementation)
    return implementation;
  implementation = malloc(sizeof *implementation);
  if (!implementation ||
      !vd__table_put(&runtime->stub_classes, (uintptr_t)protocol, implementation)) {
    free(implementation);
    return NULL;
  }
  *implementation = (vd_class){.protocol = protocol,
                               .state_size = sizeof(struct stub),
                               .state_alignment = alignof(struct stub),
                               .handle = record,
                               .disabled = is_never_disabled,
                               .fini = finish};
  return implementation;
}

void vd__stub_classes_free(struct runtime *runtime) {
  TABLE_FOR_EACH (entry, &runtime->stub_classes)
    free(entry->value);
  vd__table_free(&runtime->stub_classes);
}

int vd_stub(vd_ctx *host, const vd_protocol *protocol, const char *name, vd_ref *stub) {
  int error = require_manual_host(host);
  if (error)
    return error;
  if (begin_call(host) == ANSWER_RECORDED)
    vd__replay_stub(host);
  void *zeroes = calloc(1, protocol->parameters.size + 1);
  const struct spawning spawning = {.implementation = class_for(host->runtime, protocol),
                                    .name = name,
                                    .parameters = zeroes,
                                    .is_stub = true};
  error = zeroes && spawning.implementation ? vd__spawn(host, &spawning, stub) : VD_ENOMEM;
  free(zeroes);
  return error;
}

static int find(vd_ctx *host, vd_ref ref, struct actor **found) {
  const int error = require_manual_host(host);
  struct actor *actor = error ? NULL : directory_find(&host->runtime->directory, ref);
  if (!actor)
    return error ? error : VD_EINVAL;
  if (!status_is_open(actor_status(actor), ref))
    return VD_EDEAD;
  if (actor->implementation->handle != record)
    return VD_EINVAL;
  *found = actor;
  return ((const struct stub *)actor_state(actor))->error;
}

int vd_recorded(vd_ctx *host, vd_ref stub) {
  struct actor *actor;
  const int error = find(host, stub, &actor);
  if (error)
    return error;
  const struct stub *state = actor_state(actor);
  int count = 0;
  for (const struct envelope *each = NULL; (each = mail_queue_after(&state->recorded, each));)
    count++;
  return count;
}

int vd_stub_take(vd_ctx *host, vd_ref stub, const vd_message *message, void *arguments) {
  struct actor *actor;
  const int error = find(host, stub, &actor);
  if (error)
    return error;
  struct stub *state = actor_state(actor);
  struct envelope *oldest = mail_queue_after(&state->recorded, NULL);
  if (!oldest || oldest->message != message)
    return VD_ENOENT;
  forget_last(host, state);
  state->last_taken = mail_queue_remove(&state->recorded, NULL);
  if (arguments)
    payload_copy_shallow(arguments, envelope_payload(oldest), message->arguments.size);
  else
    vd__payload_free_buffers(&message->arguments, envelope_payload(oldest));
  return 0;
}

int vd_stub_answer(vd_ctx *host, vd_ref stub, const vd_message *message, const void *results) {
  struct actor *actor;
  int error = find(host, stub, &actor);
  if (error)
    return error;
  struct stub *state = actor_state(actor);
  error = keep(host, &state->answers, message, &message->results, results);
  struct envelope *request = error ? NULL : extract(&state->unanswered, message);
  if (request) {
    vd_ctx *guest = guest_of(host->runtime);
    guest->actor = actor;
    state->error = answer_or_keep(guest, state, message, *(vd_promise *)envelope_payload(request));
    envelope_free(&host->heap, request);
  }
  return error;
}
