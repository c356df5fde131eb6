/* The life of sessions, and what links do with them. */
#include "runtime/remote/session.h"

#include "base/condition.h"
#include "base/random.h"
#include "runtime/remote/session_state.h"

enum { MOST_SIGNALS = 4096 };

struct session *vd__session_with(const vd_node *node, const struct node_name *peer) {
  return table_get(&node->exchange.current, node_hash(node, peer->text, strlen(peer->text)));
}

struct session *vd__session_open(vd_node *node, const struct node_name *peer, instant now) {
  struct exchange *exchange = &node->exchange;
  struct session *session = malloc(sizeof *session);
  if (!session || !vd__table_put(&exchange->current,
                                 node_hash(node, peer->text, strlen(peer->text)), session)) {
    free(session);
    return NULL;
  }
  *session = (struct session){.peer = *peer,
                              .id = next_random(&exchange->random_state) | 1,
                              .is_behind = true,
                              .last_sent = now,
                              .last_heard = now};
  if (!exchange->sessions.first)
    uv_cond_signal(&exchange->has_work);
  list_append(&exchange->sessions, &session->link);
  return session;
}

static void free_session(struct exchange *exchange, struct session *session) {
  list_remove(&exchange->sessions, &session->link);
  free(session->unsent.items);
  free(session->unread.items);
  free(session);
}

void vd__exchange_signal(struct exchange *exchange, const struct node_name *peer,
                         struct packet_header header) {
  if (exchange->signals.count < MOST_SIGNALS)
    (void)ARRAY_PUSH(&exchange->signals, (struct signal){*peer, header});
  uv_cond_signal(&exchange->has_work);
}

void vd__session_part(vd_node *node, struct session *session, enum parting why) {
  struct exchange *exchange = &node->exchange;
  if (why != PARTING_LEFT && why != PARTING_RESET && why != PARTING_ABSENT && !session->is_group)
    vd__exchange_signal(exchange, &session->peer,
                        (struct packet_header){.kind = PACKET_RESET,
                                               .sender = session->id,
                                               .receiver = session->peer_id});
  (void)vd__table_remove(&exchange->current,
                         node_hash(node, session->peer.text, strlen(session->peer.text)));
  (void)session_set_due(exchange, session, false);
  session->parting = why;
  if (session->is_claimed && !session->is_leaving)
    vd__node_ring(node, session->owner);
  else
    free_session(exchange, session);
}

static bool is_behind(struct session *session) {
  if (!session->is_behind)
    return false;
  for (struct link *link = session->link.previous; link; link = link->previous)
    if (strcmp(CONTAINER_OF(link, struct session, link)->peer.text, session->peer.text) == 0)
      return true;
  return session->is_behind = false;
}

/* For the node. */

int vd__exchange_init(struct exchange *exchange, uint64_t seed) {
  exchange->packet = malloc(LARGEST_PACKET);
  if (!exchange->packet)
    return VD_ENOMEM;
  exchange->is_connected = true;
  exchange->reconnected = -DOUBT_AFTER_RECONNECTING;
  exchange->random_state = seed;
  if (condition_init(&exchange->has_work, &exchange->lock))
    return 0;
  free(exchange->packet);
  return VD_ESYSTEM;
}

void vd__exchange_set_switchboard(vd_node *node, vd_ref switchboard) {
  uv_mutex_lock(&node->exchange.lock);
  node->exchange.switchboard = switchboard;
  uv_mutex_unlock(&node->exchange.lock);
  vd__node_ring(node, switchboard);
}

void vd__exchange_close(vd_node *node, instant deadline) {
  struct exchange *exchange = &node->exchange;
  uv_mutex_lock(&exchange->lock);
  LIST_FOR_EACH_REMOVING (struct session, session, &exchange->sessions, link) {
    if (!session->is_claimed)
      vd__session_part(node, session, PARTING_RESTARTED);
  }
  exchange->is_closing = true;
  exchange->deadline = deadline;
  uv_cond_signal(&exchange->has_work);
  uv_mutex_unlock(&exchange->lock);
}

void vd__exchange_destroy(struct exchange *exchange) {
  LIST_FOR_EACH_REMOVING (struct session, session, &exchange->sessions, link)
    free_session(exchange, session);
  vd__table_free(&exchange->current);
  free(exchange->signals.items);
  free(exchange->packet);
  condition_destroy(&exchange->has_work, &exchange->lock);
}

/* For links. */

vd_ref vd__session_find(vd_node *node, const struct node_name *peer, struct session **claimed) {
  uv_mutex_lock(&node->exchange.lock);
  struct session *session =
      vd__session_with(node, peer) ?: vd__session_open(node, peer, real_time());
  const vd_ref owner = session ? session->owner : (vd_ref){0};
  *claimed = session && !session->is_claimed ? session : NULL;
  if (session)
    session->is_claimed = true;
  uv_mutex_unlock(&node->exchange.lock);
  return owner;
}

struct session *vd__session_claim_any(vd_node *node, struct node_name *peer) {
  struct session *claimed = NULL;
  uv_mutex_lock(&node->exchange.lock);
  LIST_FOR_EACH (struct session, session, &node->exchange.sessions, link)
    claimed = session->is_claimed ? claimed : session;
  if (claimed) {
    claimed->is_claimed = true;
    *peer = claimed->peer;
  }
  uv_mutex_unlock(&node->exchange.lock);
  return claimed;
}

void vd__session_own(vd_node *node, struct session *session, vd_ref link) {
  uv_mutex_lock(&node->exchange.lock);
  session->owner = link;
  uv_mutex_unlock(&node->exchange.lock);
  vd__node_ring(node, link);
}

/* The next with that peer may have ended too, and so need not be the current one. */
static void ring_successor(const vd_node *node, const struct session *session) {
  for (struct link *link = session->link.next; link; link = link->next) {
    const struct session *later = CONTAINER_OF(link, struct session, link);
    if (strcmp(later->peer.text, session->peer.text) == 0) {
      vd__node_ring(node, later->owner);
      return;
    }
  }
}

void vd__session_release(vd_node *node, struct session *session, enum parting why) {
  struct exchange *exchange = &node->exchange;
  uv_mutex_lock(&exchange->lock);
  session->owner = (vd_ref){0};
  session->is_leaving = true;
  if (session->parting) {
    ring_successor(node, session);
    free_session(exchange, session);
  } else if (why != PARTING_LEFT) {
    vd__session_part(node, session, why);
  } else if (session_set_due(exchange, session, true)) {
    uv_cond_signal(&exchange->has_work);
  }
  uv_mutex_unlock(&exchange->lock);
}

/* It swaps the two arrays if it can. */
static bool move_bytes(byte_array *to, byte_array *from) {
  const byte_array spare = *to;
  if (spare.count == 0) {
    *to = *from;
    *from = spare;
    return true;
  }
  const bool has_memory = bytes_append(to, from->items, from->count);
  bytes_clear(from);
  return has_memory;
}

void vd__session_send(vd_node *node, struct session *session, byte_array *bytes) {
  struct exchange *exchange = &node->exchange;
  bool must_wake = false;
  uv_mutex_lock(&exchange->lock);
  if (session->parting)
    bytes_clear(bytes);
  else if (!move_bytes(&session->unsent, bytes))
    vd__session_part(node, session, PARTING_NO_MEMORY);
  else
    must_wake = session_has_packet(session) && session_set_due(exchange, session, true);
  uv_mutex_unlock(&exchange->lock);
  if (must_wake)
    uv_cond_signal(&exchange->has_work);
}

void vd__session_mute(vd_node *node, struct session *session, bool is_muted) {
  uv_mutex_lock(&node->exchange.lock);
  if (session->is_muted && !is_muted && session->unread.count > 0)
    vd__node_ring(node, session->owner);
  session->is_muted = is_muted;
  uv_mutex_unlock(&node->exchange.lock);
}

struct session_news vd__session_take(vd_node *node, struct session *session, byte_array *bytes) {
  struct session_news news = {0};
  uv_mutex_lock(&node->exchange.lock);
  if (!is_behind(session)) {
    const bool has_memory = move_bytes(bytes, &session->unread);
    news = (struct session_news){has_memory ? session->parting : PARTING_NO_MEMORY,
                                 session->is_group, session->id ^ session->peer_id};
  }
  uv_mutex_unlock(&node->exchange.lock);
  return news;
}
