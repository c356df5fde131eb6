/* The transport's side of sessions: numbering, acknowledging and checking their packets. */
#include "runtime/remote/session_state.h"

#define REVIEW_PERIOD (HEARTBEAT / 5)

/* All that follows, up to the public functions, needs the lock. */

static void review(vd_node *node, instant now) {
  struct exchange *exchange = &node->exchange;
  exchange->next_review = now + REVIEW_PERIOD;
  LIST_FOR_EACH_REMOVING (struct session, session, &exchange->sessions, link) {
    if (session->parting)
      continue;
    if (session->is_muted && session->unread.count > 0)
      vd__node_ring(node, session->owner);
    if (now - session->last_heard > node->patience)
      vd__session_part(node, session,
                       exchange->is_connected ? PARTING_SILENT : PARTING_DISCONNECTED);
    else if (now - session->last_sent > HEARTBEAT - REVIEW_PERIOD)
      (void)session_set_due(exchange, session, true);
  }
}

/* `packet` has its peer. */
static void pack(const struct exchange *exchange, struct packet_header header, vd_bytes body,
                 vd_packet *packet) {
  const struct packet_header stored = {WIRE_VERSION,           header.kind,
                                       htole64(header.sender), htole64(header.receiver),
                                       htole64(header.offset), htole64(header.received)};
  memcpy(exchange->packet, &stored, sizeof stored);
  if (body.size > 0)
    memcpy(exchange->packet + sizeof stored, body.data, body.size);
  packet->bytes = (vd_bytes){exchange->packet, sizeof stored + body.size};
  packet->wants_bounce = header.kind == PACKET_DATA;
}

static void pack_signal(vd_node *node, vd_packet *packet) {
  struct exchange *exchange = &node->exchange;
  const struct signal *signal = &exchange->signals.items[--exchange->signals.count];
  const size_t size = signal->header.kind == PACKET_MEMBER ? strlen(node->group.text) : 0;
  memcpy(packet->peer, signal->peer.text, sizeof packet->peer);
  pack(exchange, signal->header, (vd_bytes){node->group.text, size}, packet);
}

static void forget_sent(struct session *session, size_t size) {
  byte_array *unsent = &session->unsent;
  session->sent += size;
  session->unsent_start += size;
  const size_t left = unsent->count - session->unsent_start;
  if (left > session->unsent_start)
    return;
  if (left > 0)
    memcpy(unsent->items, unsent->items + session->unsent_start, left);
  else
    bytes_clear(unsent);
  unsent->count = left;
  session->unsent_start = 0;
}

static void pack_data(vd_node *node, size_t largest, instant now, vd_packet *packet) {
  struct exchange *exchange = &node->exchange;
  struct session *session = CONTAINER_OF(exchange->due.first, struct session, due_link);
  const bool is_last = session_has_said_all(session);
  const size_t room = MIN(largest, LARGEST_PACKET) - sizeof(struct packet_header);
  const size_t size = MIN(session_sendable(session), room);
  memcpy(packet->peer, session->peer.text, sizeof packet->peer);
  pack(exchange,
       (struct packet_header){.kind = is_last ? PACKET_BYE : PACKET_DATA,
                              .sender = session->id,
                              .receiver = session->peer_id,
                              .offset = session->sent,
                              .received = session->received},
       (vd_bytes){size ? session->unsent.items + session->unsent_start : NULL, size}, packet);
  forget_sent(session, size);
  session->told = session->received;
  session->last_sent = now;
  (void)session_set_due(exchange, session, false);
  if (is_last)
    vd__session_part(node, session, PARTING_LEFT);
  else
    (void)session_set_due(exchange, session, session_has_packet(session));
}

static bool next_packet(vd_node *node, size_t largest, vd_packet *packet) {
  struct exchange *exchange = &node->exchange;
  for (;;) {
    const instant now = real_time();
    if (now >= exchange->next_review)
      review(node, now);
    const bool may_send =
        exchange->is_connected && now >= exchange->reconnected + QUIET_AFTER_RECONNECTING;
    if (exchange->is_closing && now >= exchange->deadline)
      return false;
    if (may_send && exchange->signals.count > 0) {
      pack_signal(node, packet);
      return true;
    }
    if (may_send && exchange->due.first) {
      pack_data(node, largest, now, packet);
      return true;
    }
    if (exchange->is_closing && !exchange->sessions.first)
      return false;
    if (exchange->sessions.first || exchange->signals.count > 0)
      (void)uv_cond_timedwait(&exchange->has_work, &exchange->lock,
                              (uint64_t)(exchange->next_review - now));
    else
      uv_cond_wait(&exchange->has_work, &exchange->lock);
  }
}

/* The session that a packet of a stream belongs to, which it may open; or NULL. */
static struct session *place(vd_node *node, const struct node_name *peer,
                             const struct packet_header *header, instant now) {
  struct session *session = vd__session_with(node, peer);
  /* A packet that names another receiver is for an earlier session, or for a namesake. */
  const bool is_known = session && header->sender == session->peer_id &&
                        (header->receiver == 0 || header->receiver == session->id);
  const bool is_opening =
      header->kind == PACKET_DATA && header->receiver == 0 && header->offset == 0;
  if (is_known || (session && !session->peer_id && !session->is_group &&
                   (is_opening || header->receiver == session->id)))
    return session;
  if (is_opening && session)
    vd__session_part(node, session, PARTING_RESTARTED);
  session =
      is_opening && !runtime_is_finishing(node->runtime) ? vd__session_open(node, peer, now) : NULL;
  if (!session && header->kind == PACKET_DATA && !node->exchange.is_closing)
    vd__exchange_signal(&node->exchange, peer,
                        (struct packet_header){.kind = PACKET_RESET,
                                               .sender = header->receiver,
                                               .receiver = header->sender});
  return session;
}

/* These two give the actor to ring, or null. */

static vd_ref take_stream(vd_node *node, const struct node_name *peer,
                          const struct packet_header *header, vd_bytes body) {
  struct exchange *exchange = &node->exchange;
  const instant now = real_time();
  struct session *session = place(node, peer, header, now);
  if (!session)
    return (vd_ref){0};
  session->peer_id = header->sender;
  const enum parting why =
      header->kind == PACKET_RESET          ? PARTING_RESET
      : header->offset != session->received ? PARTING_GAP
      : header->received > session->sent    ? PARTING_MALFORMED
      : header->kind == PACKET_BYE          ? PARTING_LEFT
      : session->is_leaving || bytes_append(&session->unread, body.data, body.size)
          ? PARTING_NONE
          : PARTING_NO_MEMORY;
  if (why) {
    vd__session_part(node, session, why);
    return (vd_ref){0};
  }
  session->received += body.size;
  /* A node that leaves waits for the peer only while that takes what is left. */
  if (!session->is_leaving || header->received > session->acknowledged)
    session->last_heard = now;
  session->acknowledged = MAX(session->acknowledged, header->received);
  if (session_has_packet(session) && session_set_due(exchange, session, true))
    uv_cond_signal(&exchange->has_work);
  if (!session->is_claimed)
    return exchange->switchboard;
  return body.size > 0 && !session->is_muted ? session->owner : (vd_ref){0};
}

static vd_ref take_member(const vd_node *node, const struct node_name *member,
                          const struct packet_header *header, vd_bytes body) {
  struct node_name group;
  struct session *session =
      vd__node_name_set(&group, body.data, body.size) ? vd__session_with(node, &group) : NULL;
  if (!session || session->peer_id || header->receiver != session->id)
    return (vd_ref){0};
  session->is_group = true;
  session->last_heard = real_time();
  (void)bytes_append(&session->unread, member, sizeof *member);
  return session->owner;
}

/* For the transport. */

bool vd_node_next(vd_node *node, size_t largest, vd_packet *packet) {
  uv_mutex_lock(&node->exchange.lock);
  const bool has_next = next_packet(node, MAX(largest, VD_SMALLEST_PACKET), packet);
  uv_mutex_unlock(&node->exchange.lock);
  return has_next;
}

/* Leaves the body in `bytes`. False, and it is counted, if this is no packet of ours. */
static bool unpack(vd_node *node, const char *sender, vd_bytes *bytes, struct node_name *peer,
                   struct packet_header *header) {
  struct packet_header stored = {0};
  if (bytes->size >= sizeof stored)
    memcpy(&stored, bytes->data, sizeof stored);
  if (stored.version != WIRE_VERSION || stored.kind >= PACKET_KIND_COUNT ||
      (stored.kind == PACKET_DATA && stored.sender == 0) ||
      !vd__node_name_set(peer, sender, strlen(sender))) {
    node_count(node, REMOTE_REJECTED, 1);
    return false;
  }
  *header = (struct packet_header){stored.version,         stored.kind,
                                   le64toh(stored.sender), le64toh(stored.receiver),
                                   le64toh(stored.offset), le64toh(stored.received)};
  *bytes = (vd_bytes){(const char *)bytes->data + sizeof stored, bytes->size - sizeof stored};
  return true;
}

void vd_node_receive(vd_node *node, const char *peer, vd_bytes bytes) {
  struct node_name name;
  struct packet_header header;
  if (!unpack(node, peer, &bytes, &name, &header))
    return;
  uv_mutex_lock(&node->exchange.lock);
  const vd_ref rung = header.kind == PACKET_MEMBER ? take_member(node, &name, &header, bytes)
                                                   : take_stream(node, &name, &header, bytes);
  uv_mutex_unlock(&node->exchange.lock);
  vd__node_ring(node, rung);
}

void vd_node_receive_for_group(vd_node *node, const char *peer, vd_bytes bytes) {
  struct node_name name;
  struct packet_header header;
  if (!unpack(node, peer, &bytes, &name, &header) || header.kind != PACKET_DATA ||
      runtime_is_finishing(node->runtime))
    return;
  uv_mutex_lock(&node->exchange.lock);
  vd__exchange_signal(&node->exchange, &name,
                      (struct packet_header){.kind = PACKET_MEMBER, .receiver = header.sender});
  uv_mutex_unlock(&node->exchange.lock);
}

void vd_node_bounce(vd_node *node, const char *peer) {
  struct exchange *exchange = &node->exchange;
  struct node_name name;
  uv_mutex_lock(&exchange->lock);
  struct session *session =
      vd__node_name_set(&name, peer, strlen(peer)) ? vd__session_with(node, &name) : NULL;
  const bool may_be_late = session && (session->peer_id || session->is_group) &&
                           real_time() < exchange->reconnected + DOUBT_AFTER_RECONNECTING;
  if (session && !may_be_late)
    vd__session_part(node, session, PARTING_ABSENT);
  uv_mutex_unlock(&exchange->lock);
}

void vd_node_set_connected(vd_node *node, bool is_connected) {
  uv_mutex_lock(&node->exchange.lock);
  node->exchange.is_connected = is_connected;
  node->exchange.reconnected = real_time();
  uv_mutex_unlock(&node->exchange.lock);
}
