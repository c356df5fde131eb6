/* Describes a letter's course to the monitor, from its emit to the end of the turn that it makes.
 * stamping.h explains why most verbs have a function that observes and one that records. */
#include "runtime/observe.h"

#include "runtime/actor/call.h"
#include "runtime/stamping.h"

/* The monitor sees a request again with its reply, by when the handler may have freed its buffers.
 */
struct snapshot_of_request {
  vd_ref sender;
  alignas(max_align_t) char arguments[];
};

static inline bool is_seen(const struct actor *actor, enum status_bit how) {
  return actor_status(actor) & how;
}

void vd__observe_settle_now(vd_ctx *cx) {
  while (cx->must_settle) {
    lock_lane(cx);
    const vd_ref failed = vd__observer_settle(cx->observer_lane);
    unlock_lane(cx);
    cx->must_settle = !vd_ref_is_null(failed);
    if (cx->must_settle) {
      vd__observe_barrier(cx);
      context_raise(cx, failed, SIGNAL_VIOLATION);
    }
  }
}

void vd__observe_barrier(vd_ctx *cx) {
  vd__observer_barrier(cx->observer_lane);
}

/* A letter's course. */

int vd__take_snapshot(struct envelope *request) {
  const vd_layout *layout = &request->message->arguments;
  struct postmark *postmark = envelope_postmark(request);
  struct payload_extent extent = {0};
  const int error = vd__payload_measure(layout, envelope_payload(request), &extent);
  struct snapshot_of_request *snapshot =
      error ? NULL
            : malloc(sizeof *snapshot + payload_size(layout, extent.pieces + extent.buffers));
  if (!snapshot)
    return VD_ENOMEM;
  snapshot->sender = postmark->sender;
  payload_copy(layout, snapshot->arguments, envelope_payload(request), BUFFERS_COPY);
  postmark->snapshot = snapshot;
  postmark->passage.has_snapshot = true;
  return 0;
}

static ALWAYS_INLINE void describe(struct event *event, enum verb verb, vd_ref to,
                                   struct envelope *letter, const struct message *message) {
  struct postmark *postmark = envelope_postmark(letter);
  const bool has_snapshot = UNLIKELY(postmark->passage.has_snapshot);
  event->verb = verb;
  event->mode = letter->mode;
  event->from = has_snapshot ? postmark->snapshot->sender : postmark->sender;
  event->to = to;
  event->message = message;
  event->arguments = has_snapshot ? postmark->snapshot->arguments : envelope_payload(letter);
  event->passage = &postmark->passage;
}

static inline void tell_caller(struct envelope *letter, uint64_t stamp) {
  if (envelope_call(letter))
    envelope_call(letter)->origin = stamp;
}

static NOINLINE void observe_emit(vd_ctx *cx, struct actor *target, vd_ref to,
                                  struct envelope *letter, const struct message *message,
                                  enum reception reception) {
  struct event event;
  event_clear(&event);
  describe(&event, VERB_EMIT, to, letter, message);
  if (cx->is_recorded)
    follow_names(cx, &message->parameters, event.arguments);
  event.is_dropped = reception != RECEPTION_ADMITTED;
  event.is_held = context_is_driven(cx) && !event.is_dropped;
  event.reason = reception == RECEPTION_DEAD ? DROP_DEAD : DROP_REFUSED;
  observe_gated(cx, target, &event);
  tell_caller(letter, event.stamp);
}

static NOINLINE void record_emit(vd_ctx *cx, struct actor *target, vd_ref to,
                                 struct envelope *letter, const struct message *message) {
  follow_names(cx, &message->parameters, envelope_payload(letter));
  struct event event = {0};
  describe(&event, VERB_EMIT, to, letter, message);
  if (try_record_gated(cx, target, &event))
    tell_caller(letter, event.stamp);
  else
    observe_emit(cx, target, to, letter, message, RECEPTION_ADMITTED);
}

void vd__observe_emit(vd_ctx *cx, struct actor *target, vd_ref to, struct envelope *letter,
                      const struct message *message, enum reception reception) {
  if (reception != RECEPTION_ADMITTED || is_seen(cx->actor, STATUS_SEEN_EMITTING) ||
      is_seen(target, STATUS_SEEN_RECEIVING))
    observe_emit(cx, target, to, letter, message, reception);
  else if (cx->is_recorded)
    record_emit(cx, target, to, letter, message);
}

static ALWAYS_INLINE void observe_receipt(vd_ctx *cx, enum verb verb, struct envelope *letter) {
  struct event event;
  event_clear(&event);
  describe(&event, verb, actor_ref(cx->actor), letter, observed_message(cx, letter->message));
  observe_and_settle(cx, &event);
}

void vd__observe_arrival(vd_ctx *cx, struct envelope *letter) {
  observe_receipt(cx, VERB_ARRIVE, letter);
}

static NOINLINE void observe_react(vd_ctx *cx, struct envelope *letter) {
  observe_receipt(cx, VERB_REACT, letter);
}

static NOINLINE void record_react(vd_ctx *cx, struct envelope *letter) {
  struct event event = {0};
  describe(&event, VERB_REACT, actor_ref(cx->actor), letter, NULL); /* its record has no message */
  if (!try_record(cx, &event))
    observe_react(cx, letter);
}

void vd__observe_react(vd_ctx *cx, struct envelope *letter) {
  if (is_seen(cx->actor, STATUS_SEEN_REACTING))
    observe_react(cx, letter);
  else if (cx->is_recorded)
    record_react(cx, letter);
}

/* A letter that left unobserved may be for an earlier occupant of the slot. */
void vd__observe_drop(vd_ctx *cx, vd_ref to, struct envelope *letter, enum drop_reason reason) {
  if (!cx->is_recorded &&
      !(is_seen(cx->actor, STATUS_SEEN_RECEIVING) && vd_ref_equal(to, actor_ref(cx->actor))))
    return;
  struct event event;
  event_clear(&event);
  describe(&event, VERB_DROP, to, letter, observed_message(cx, letter->message));
  event.reason = reason;
  observe_and_settle(cx, &event);
}

static NOINLINE void observe_answer(vd_ctx *cx, struct envelope *request, enum verb verb,
                                    const void *results) {
  struct event event;
  event_clear(&event);
  describe(&event, verb, actor_ref(cx->actor), request, observed_message(cx, request->message));
  event.results = results;
  if (cx->is_recorded && results)
    follow_names(cx, &event.message->results, results);
  observe_and_settle(cx, &event);
}

static NOINLINE void record_reply(vd_ctx *cx, struct envelope *request, const void *results) {
  struct event event = {0};
  describe(&event, VERB_REPLY, actor_ref(cx->actor), request,
           observed_message(cx, request->message));
  event.results = results;
  follow_names(cx, &event.message->results, results);
  if (!try_record(cx, &event))
    observe_answer(cx, request, VERB_REPLY, results);
}

/* A name in a reply can concern the specs of the caller, or of the one that is named. */
void vd__observe_answer(vd_ctx *cx, struct envelope *request, enum verb verb, const void *results) {
  if (verb != VERB_REPLY || is_seen(cx->actor, STATUS_SEEN_IN_CALLS) ||
      (cx->observer_lane->checker && observed_message(cx, request->message)->results.has_names))
    observe_answer(cx, request, verb, results);
  else if (cx->is_recorded)
    record_reply(cx, request, results);
}

void vd__observe_for_proxy(vd_ctx *cx, struct actor *proxy, struct envelope *letter,
                           struct event *event) {
  describe(event, event->verb, actor_ref(proxy), letter, observed_message(cx, letter->message));
  if (cx->is_recorded && event->results)
    follow_names(cx, &event->message->results, event->results);
  observe_gated(cx, proxy, event);
}

static ALWAYS_INLINE void describe_resume(struct event *event, const vd_ctx *cx,
                                          const struct call *call, int status) {
  const vd_message *message = call->envelope.message;
  event->verb = VERB_RESUME;
  event->to = call->callee;
  event->mode = call->envelope.mode;
  event->from = actor_ref(cx->actor);
  event->message = observed_message(cx, message);
  event->results = status == 0 ? call->results : NULL;
  event->origin = call->origin;
  event->status = status;
  event->stamp = status == VD_ECANCELED ? 0 : call->cause;
}

static NOINLINE void observe_resume(vd_ctx *cx, const struct call *call, int status) {
  struct event event;
  event_clear(&event);
  describe_resume(&event, cx, call, status);
  observe_and_settle(cx, &event);
}

static NOINLINE void record_resume(vd_ctx *cx, const struct call *call, int status) {
  struct event event = {0};
  describe_resume(&event, cx, call, status);
  if (!try_record(cx, &event))
    observe_resume(cx, call, status);
}

void vd__observe_resume(vd_ctx *cx, const struct call *call, int status) {
  if (is_seen(cx->actor, STATUS_SEEN_IN_CALLS))
    observe_resume(cx, call, status);
  else if (cx->is_recorded)
    record_resume(cx, call, status);
}

/* The end of a turn. */

static inline bool has_probes(const struct actor *actor) {
  return UNLIKELY(actor->implementation->protocol->probes_size > 0);
}

static const void *collect_probes(vd_ctx *cx) {
  const struct observation *observation = cx->runtime->observation;
  const vd_class *implementation = cx->actor->implementation;
  void *probes = observation->probes + cx->worker.index * observation->probes_stride;
  if (implementation->probe)
    implementation->probe(actor_state(cx->actor), probes);
  else /* a stub's */
    memset(probes, 0, implementation->protocol->probes_size);
  return probes;
}

static ALWAYS_INLINE void describe_done(struct event *event, const vd_ctx *cx, const void *probes) {
  event->verb = VERB_DONE;
  event->to = actor_ref(cx->actor);
  event->protocol = observed_protocol(cx, cx->actor->implementation->protocol);
  event->results = probes;
}

static NOINLINE void observe_done(vd_ctx *cx, const void *probes) {
  struct event event;
  event_clear(&event);
  describe_done(&event, cx, probes);
  observe_and_settle(cx, &event);
}

static NOINLINE void record_done(vd_ctx *cx) {
  struct event event = {0};
  describe_done(&event, cx, NULL);
  if (!try_record(cx, &event))
    observe_done(cx, NULL);
}

static NOINLINE void probe_and_observe_done(vd_ctx *cx) {
  const void *probes = has_probes(cx->actor) ? collect_probes(cx) : NULL;
  struct event event = {0};
  describe_done(&event, cx, probes);
  if (cx->is_recorded && probes)
    follow_names(cx, &event.protocol->probes, probes);
  if (is_seen(cx->actor, STATUS_SEEN_DONE) || !try_record(cx, &event))
    observe_done(cx, probes);
}

void vd__observe_done(vd_ctx *cx) {
  if (is_seen(cx->actor, STATUS_SEEN_DONE) || (cx->is_recorded && has_probes(cx->actor)))
    probe_and_observe_done(cx);
  else if (cx->is_recorded)
    record_done(cx);
}
