/* The side of a link that sends for this node's proxies, and takes the peer's answers. */
#include "runtime/actor/call.h"
#include "runtime/actor/load.h"
#include "runtime/remote/link.h"

/* A caller that gives up tells nobody, so calls are looked at this often. */
#define SWEEP_PERIOD VD_MILLISECONDS(250)

/* Less than half the mark is ever untolled, so a link that has been paid is not overloaded. */
enum { TOLLS_PER_MARK = 8 };

void vd__client_adopt(vd_ctx *cx, struct peer_link *link, const struct adoption *adoption) {
  const struct whereabouts *place = &adoption->place;
  if (!vd__table_put(&link->client.proxies, adoption->proxy.id, NULL)) {
    vd__proxy_end(cx, adoption->proxy, VD_ENOMEM, vd_strerror(VD_ENOMEM));
    return;
  }
  struct writer *out =
      link_begin_record(cx, link, has_address(place) ? RECORD_BIND : RECORD_BIND_NAME);
  write_tag(out, adoption->proxy);
  if (has_address(place)) {
    vd__address_write(out, &place->address);
  } else {
    (void)vd__table_put(&link->client.sought, adoption->proxy.id, NULL);
    write_string(out, place->name);
    write_string(out, adoption->type ? adoption->type->name : "");
  }
  record_end(out);
}

void vd__client_dismiss(vd_ctx *cx, struct peer_link *link, vd_ref proxy) {
  if (!table_find(&link->client.proxies, proxy.id))
    return;
  (void)vd__table_remove(&link->client.proxies, proxy.id);
  (void)vd__table_remove(&link->client.sought, proxy.id);
  write_tag(link_begin_record(cx, link, RECORD_UNBIND), proxy);
  record_end(&link->out);
}

static void toll(vd_ctx *cx, struct peer_link *link, uint32_t weight) {
  struct client_side *client = &link->client;
  client->untolled += weight;
  if (client->untolled < cx->runtime->limits.overload_mark / TOLLS_PER_MARK)
    return;
  write_number(link_begin_record(cx, link, RECORD_TOLL), client->untolled);
  record_end(&link->out);
  client->unpaid += client->untolled;
  client->untolled = 0;
}

/* False if it is too large. */
static bool write_letter(vd_ctx *cx, struct peer_link *link, const struct parcel *parcel,
                         const struct message *message, uint64_t number) {
  struct writer *out = link_begin_record(cx, link, RECORD_LETTER);
  write_tag(out, parcel->addressee);
  write_number(out, message->id);
  write_number(out, number);
  vd__wire_payload_write(link->node, out, &message->parameters, envelope_payload(parcel->letter));
  return record_end_within(out, link->largest_record);
}

void vd__client_send(vd_ctx *cx, struct peer_link *link, struct parcel *parcel) {
  struct client_side *client = &link->client;
  struct envelope *letter = parcel->letter;
  struct call *call = envelope_call(letter);
  const struct message *message = parcel->listing->parsed;
  if (UNLIKELY(!table_find(&client->proxies, parcel->addressee.id)) ||
      (call && !call_try_start(call))) {
    vd__parcel_drop(cx, parcel, DROP_DEAD);
    return;
  }
  const uint64_t number = call ? ++client->last_call : 0;
  const bool is_shared = link->concordance.is_shared[message->id];
  if (UNLIKELY(!is_shared || !write_letter(cx, link, parcel, message, number))) {
    vd__link_reject(link, "to", is_shared ? "is too large" : "it does not declare alike");
    vd__parcel_drop(cx, parcel, DROP_REFUSED);
    return;
  }
  link->sent++;
  toll(cx, link, letter->weight);
  vd__parcel_note_sent(cx, parcel);
  if (!call || !vd__table_put(&client->calls, number, parcel))
    vd__parcel_conclude(cx, parcel, VD_EUNKNOWN, NULL);
}

/* Whether the record is sound, and is about a proxy that has not been dismissed since. */
static bool take_news_of(struct peer_link *link, struct cursor *in, vd_ref tag) {
  if (!cursor_is_sound(in))
    return false;
  (void)vd__table_remove(&link->client.sought, tag.id);
  return table_find(&link->client.proxies, tag.id);
}

void vd__client_take_found(vd_ctx *cx, struct peer_link *link, struct cursor *in) {
  const vd_ref tag = cursor_tag(in);
  const struct address address = vd__address_read(in, &link->concordance);
  if (take_news_of(link, in, tag))
    vd__proxy_settle(cx, tag, &address);
}

void vd__client_take_renamed(vd_ctx *cx, struct peer_link *link, struct cursor *in) {
  const vd_ref tag = cursor_tag(in);
  if (take_news_of(link, in, tag))
    vd__proxy_unname(cx, tag);
}

void vd__client_take_gone(vd_ctx *cx, struct peer_link *link, struct cursor *in) {
  const vd_ref tag = cursor_tag(in);
  const uint64_t departure = cursor_at_most(in, DEPARTURE_UNFIT, "has a status out of range");
  const char *reason = vd__cursor_string(in);
  if (take_news_of(link, in, tag))
    vd__proxy_end(cx, tag, departure == DEPARTURE_UNFIT ? VD_EREFUSED : VD_ENOENT,
                  departure == DEPARTURE_STOPPED ? NULL : reason);
}

/* Any other would tell the caller something about its own node. */
static int take_status(struct cursor *in) {
  const int status = -(int)cursor_at_most(in, INT8_MAX, "has a status out of range");
  return status == 0 || status == VD_EDEAD || status == VD_EREFUSED || status == VD_EFULL
             ? status
             : VD_EUNKNOWN;
}

void vd__client_take_answer(vd_ctx *cx, struct peer_link *link, struct cursor *in) {
  const uint64_t number = cursor_at_most(in, link->client.last_call, "answers no call");
  struct parcel *parcel = number ? vd__table_remove(&link->client.calls, number) : NULL;
  if (!parcel) /* It was given up. */
    return;
  const struct listing *listing = parcel->listing;
  const int status = take_status(in);
  const void *results = status == 0 ? link_read_payload(cx, link, in, &listing->parsed->results,
                                                        &listing->generated->results)
                                    : NULL;
  vd__parcel_conclude(cx, parcel, cursor_is_sound(in) ? status : VD_EUNKNOWN, results);
  link->was_answered = true;
}

void vd__client_take_credit(vd_ctx *cx, struct peer_link *link, struct cursor *in) {
  const uint64_t weight = cursor_at_most(in, link->client.unpaid, "pays more than is owed");
  if (!cursor_is_sound(in))
    return;
  link->client.unpaid -= weight;
  actor_unload(cx->actor, weight);
  vd__credit_note_payment(link);
}

static void sweep(vd_ctx *cx, struct peer_link *link) {
  ARRAY(uint64_t) abandoned = {0};
  TABLE_FOR_EACH (entry, &link->client.calls) {
    const struct parcel *parcel = entry->value;
    if (call_phase(envelope_call(parcel->letter)) == CALL_ABANDONED)
      (void)ARRAY_PUSH(&abandoned, entry->key);
  }
  for (size_t i = 0; i < abandoned.count; i++) {
    write_number(link_begin_record(cx, link, RECORD_CANCEL), abandoned.items[i]);
    record_end(&link->out);
    vd__parcel_conclude(cx, vd__table_remove(&link->client.calls, abandoned.items[i]), VD_EUNKNOWN,
                        NULL);
  }
  free(abandoned.items);
}

instant vd__client_review(vd_ctx *cx, struct peer_link *link) {
  struct client_side *client = &link->client;
  if (client->calls.count == 0)
    return NEVER;
  const instant now = real_time();
  if (now >= client->next_sweep) {
    sweep(cx, link);
    client->next_sweep = now + SWEEP_PERIOD;
  }
  return client->next_sweep;
}

void vd__client_end(vd_ctx *cx, struct peer_link *link) {
  struct client_side *client = &link->client;
  TABLE_FOR_EACH (entry, &client->calls)
    vd__parcel_conclude(cx, entry->value, VD_EUNKNOWN, NULL);
  TABLE_FOR_EACH (entry, &client->proxies)
    vd__link_end_proxy(cx, link, (vd_ref){entry->key});
  actor_unload(cx->actor, client->untolled + client->unpaid);
  vd__table_free(&client->calls);
  vd__table_free(&client->proxies);
  vd__table_free(&client->sought);
}
