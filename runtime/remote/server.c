/* The side of a link that delivers the peer's letters, and tells it what became of them. A letter
 * reaches only an actor that was bound to its tag, by a published name or a genuine address. */
#include "runtime/actor/handle.h"
#include "runtime/actor/registry.h"
#include "runtime/actor/ties.h"
#include "runtime/actor/timeouts.h"
#include "runtime/actor/watch.h"
#include "runtime/observe.h"
#include "runtime/remote/link.h"

/* It is freed as its watch is. */
struct binding {
  struct watch watch; /* its target is null if the actor was not found */
  vd_ref tag;
  bool is_watching;
  char name[]; /* that it was found by, while it has that; or "" */
};

static void write_gone(vd_ctx *cx, struct peer_link *link, vd_ref tag, enum departure departure,
                       const char *reason) {
  char brief[LONGEST_REASON];
  (void)snprintf(brief, sizeof brief, "%s", reason);
  struct writer *out = link_begin_record(cx, link, RECORD_GONE);
  write_tag(out, tag);
  write_number(out, departure);
  write_string(out, brief);
  record_end(out);
}

static void take_watched(vd_ctx *cx, struct errand *errand, enum errand_fate fate) {
  struct binding *binding = CONTAINER_OF(errand, struct binding, watch.errand);
  const struct watch *watch = &binding->watch;
  struct peer_link *link =
      fate == ERRAND_TAKEN && !watch->is_half_dismissed ? actor_state(cx->actor) : NULL;
  if (link) {
    (void)observe_absence(cx, watch->target);
    write_gone(cx, link, binding->tag,
               watch->cause == VD_CAUSE_FAILED ? DEPARTURE_FAILED : DEPARTURE_STOPPED,
               watch->reason ?: "");
  }
  vd__watch_dismiss(cx, &binding->watch);
  if (link)
    vd__link_end_turn(cx, link);
}

static void unbind(vd_ctx *cx, struct binding *binding) {
  if (binding->is_watching)
    vd__watch_end(cx, &binding->watch);
  else
    errand_free(cx, &binding->watch.errand);
}

/* `actor` may be null. */
static void bind_tag(vd_ctx *cx, struct peer_link *link, vd_ref tag, vd_ref actor,
                     const char *name) {
  const size_t size = strlen(name) + 1;
  struct binding *binding = errand_create(cx, sizeof *binding + size, take_watched);
  if (!binding || !vd__table_put(&link->server.bindings, tag.id, binding)) {
    if (binding)
      errand_free(cx, &binding->watch.errand);
    link->parting = PARTING_NO_MEMORY;
    return;
  }
  binding->tag = tag;
  binding->watch.watcher = actor_ref(cx->actor);
  binding->watch.target = actor;
  memcpy(binding->name, name, size);
  const int error = vd_ref_is_null(actor) ? VD_ENOENT : vd__watch_list(cx, &binding->watch);
  binding->is_watching = error == 0 || error == VD_EDEAD;
  if (error == VD_EDEAD)
    errand_post(cx, binding->watch.watcher, &binding->watch.errand);
  else if (error == VD_ENOMEM)
    link->parting = PARTING_NO_MEMORY;
}

static vd_ref take_new_tag(const struct peer_link *link, struct cursor *in) {
  const vd_ref tag = cursor_tag(in);
  if (table_find(&link->server.bindings, tag.id))
    cursor_fail(in, "binds a tag that is in use");
  return tag;
}

void vd__server_take_bind(vd_ctx *cx, struct peer_link *link, struct cursor *in) {
  const vd_ref tag = take_new_tag(link, in);
  const struct address address = vd__address_read(in, &link->concordance);
  if (!cursor_is_sound(in))
    return;
  const bool is_current = address.epoch == link->node->secrets.epoch;
  const bool is_genuine = is_current && vd__address_is_genuine(link->node, &address) &&
                          directory_find(&cx->runtime->directory, address.actor);
  bind_tag(cx, link, tag, is_genuine ? address.actor : (vd_ref){0}, "");
  if (!is_genuine)
    write_gone(cx, link, tag, DEPARTURE_ABSENT,
               is_current ? "its node never gave out that reference" : "its node has restarted");
  if (is_current && !is_genuine)
    cursor_fail(in, "has a forged reference");
}

void vd__server_take_bind_name(vd_ctx *cx, struct peer_link *link, struct cursor *in) {
  const vd_ref tag = take_new_tag(link, in);
  const char *name = vd__cursor_string(in);
  const char *type = vd__cursor_string(in);
  if (!cursor_is_sound(in))
    return;
  const vd_protocol *wanted = vd__program_generated(&link->node->catalogue.program, type);
  vd_ref actor;
  int error = vd__registry_find(cx->runtime, name, wanted, &actor);
  if (!error && *type && !wanted)
    error = VD_EREFUSED;
  bind_tag(cx, link, tag, error ? (vd_ref){0} : actor, error ? "" : name);
  if (error == VD_ENOENT) {
    write_gone(cx, link, tag, DEPARTURE_ABSENT, "its node has no actor of that name");
  } else if (error) {
    write_gone(cx, link, tag, DEPARTURE_UNFIT, "the actor of that name is of another type");
  } else {
    const struct address address = vd__address_of(link->node, actor);
    gate_inherit(cx, directory_find(&cx->runtime->directory, actor));
    write_tag(link_begin_record(cx, link, RECORD_FOUND), tag);
    vd__address_write(&link->out, &address);
    record_end(&link->out);
  }
}

void vd__server_take_unbind(vd_ctx *cx, struct peer_link *link, struct cursor *in) {
  const vd_ref tag = cursor_tag(in);
  struct binding *binding =
      cursor_is_sound(in) ? vd__table_remove(&link->server.bindings, tag.id) : NULL;
  if (binding)
    unbind(cx, binding);
  else
    cursor_fail(in, "has a tag that is not bound");
}

void vd__server_review_names(vd_ctx *cx, struct peer_link *link) {
  /* Relaxed: see vd__node_note_unpublish. */
  const uint64_t count = atomic_load_explicit(&link->node->unpublished, memory_order_relaxed);
  if (LIKELY(count == link->server.unpublished))
    return;
  link->server.unpublished = count;
  TABLE_FOR_EACH (entry, &link->server.bindings) {
    struct binding *binding = entry->value;
    vd_ref holder;
    if (!*binding->name || (vd__registry_find(cx->runtime, binding->name, NULL, &holder) == 0 &&
                            vd_ref_equal(holder, binding->watch.target)))
      continue;
    *binding->name = '\0';
    write_tag(link_begin_record(cx, link, RECORD_RENAMED), binding->tag);
    record_end(&link->out);
  }
}

/* False if the results are too large. */
static bool write_answer(vd_ctx *cx, struct peer_link *link, uint64_t number, int status,
                         const struct fields *fields, const void *results) {
  struct writer *out = link_begin_record(cx, link, RECORD_ANSWER);
  write_number(out, number);
  write_number(out, (unsigned)-status);
  if (status == 0)
    vd__wire_payload_write(link->node, out, fields, results);
  return record_end_within(out, link->largest_record);
}

static void write_failure(vd_ctx *cx, struct peer_link *link, uint64_t number, int status) {
  (void)write_answer(cx, link, number, status, NULL, NULL);
}

static void take_outcome(vd_any_function *done, vd_ctx *cx, void *self, int status,
                         const void *results, uint64_t number) {
  (void)done;
  struct peer_link *link = self;
  const struct call *call = vd__table_remove(&link->server.calls, number);
  const vd_message *message = call->envelope.message;
  const struct message *parsed = catalogue_find(&link->node->catalogue, message)->parsed;
  if (link->stage != LINK_OVER &&
      !write_answer(cx, link, number, status, &parsed->results, results)) {
    vd__link_reject(link, "to", "is too large");
    write_failure(cx, link, number, VD_EUNKNOWN);
  }
  if (results)
    vd__payload_free_buffers(&message->results, results);
  if (status != VD_ECANCELED)
    vd__link_end_turn(cx, link);
}

static int ask(vd_ctx *cx, struct peer_link *link, vd_ref to, const vd_message *message,
               const void *arguments, uint64_t number) {
  const vd_continuation continuation = {take_outcome, (vd_any_function *)take_outcome, number};
  if (vd__handle_finds_full(cx, to))
    return VD_EFULL;
  if (!vd__table_put(&link->server.calls, number, NULL))
    return VD_ENOMEM;
  const int error = vd_ask(cx, to, message, arguments, VD_FOREVER, &continuation);
  if (error)
    (void)vd__table_remove(&link->server.calls, number);
  else
    table_find(&link->server.calls, number)->value =
        CONTAINER_OF(cx->actor->agenda->asks.last, struct call, link);
  return error;
}

/* It takes over the buffers of `arguments`. Like any input, letters end when the run finishes. */
static int deliver(vd_ctx *cx, struct peer_link *link, vd_ref to, const vd_message *message,
                   const void *arguments, uint64_t number) {
  const int error = vd_ref_is_null(to) || runtime_is_finishing(cx->runtime) ? VD_EDEAD
                    : number ? ask(cx, link, to, message, arguments, number)
                             : vd_send(cx, to, message, arguments);
  if (UNLIKELY(error)) {
    vd__payload_free_buffers(&message->arguments, arguments);
    /* To go on would leave a gap. */
    if (error == VD_ENOMEM || (error == VD_EFULL && !number))
      link->parting = PARTING_NO_MEMORY;
    return error;
  }
  link->received++;
  if (UNLIKELY(actor_status(directory_find(&cx->runtime->directory, to)) &
               (STATUS_CROWDED | STATUS_LIMITED | STATUS_CLOGGED | STATUS_REMOTE)))
    vd__credit_note_congestion(cx, link, to);
  return 0;
}

void vd__server_take_letter(vd_ctx *cx, struct peer_link *link, struct cursor *in) {
  const struct binding *binding = table_get(&link->server.bindings, cursor_tag(in).id);
  const uint64_t id = cursor_varint(in);
  const uint64_t number = cursor_varint(in);
  const struct listing *listing =
      id < link->concordance.messages.count ? link->concordance.messages.items[id] : NULL;
  if (UNLIKELY(number && table_find(&link->server.calls, number))) {
    cursor_fail(in, "repeats the number of a call");
    return;
  }
  int error = VD_EREFUSED;
  if (UNLIKELY(!binding)) {
    cursor_fail(in, "has a tag that is not bound");
  } else if (UNLIKELY(!listing)) {
    cursor_fail(in, "is not declared alike");
  } else {
    const vd_message *message = listing->generated;
    const void *arguments =
        link_read_payload(cx, link, in, &listing->parsed->parameters, &message->arguments);
    if (LIKELY(!in->problem))
      error = deliver(cx, link, binding->watch.target, message, arguments, number);
  }
  if (UNLIKELY(error) && number)
    write_failure(cx, link, number, error);
}

void vd__server_take_cancel(vd_ctx *cx, struct peer_link *link, struct cursor *in) {
  struct call *call = table_get(&link->server.calls, cursor_varint(in));
  if (cursor_is_sound(in) && call)
    vd__timeout_expire(cx, call);
}

void vd__server_end(vd_ctx *cx, struct peer_link *link) {
  TABLE_FOR_EACH (entry, &link->server.bindings)
    unbind(cx, entry->value);
  vd__table_free(&link->server.bindings);
}
