/* The life of a link. */
#include "runtime/remote/link.h"

#include "runtime/actor/handle.h"
#include "runtime/actor/spawn.h"
#include "runtime/cues.h"

/* So that the peer can begin on a long run of letters while the rest is encoded. */
enum { LARGEST_BATCH = 64 << 10 };

static const char *describe_parting(const struct peer_link *link) {
  static const char *const phrases[] = {
      [PARTING_LEFT] = "has left",
      [PARTING_ABSENT] = "is not connected",
      [PARTING_SILENT] = "has not answered in time",
      [PARTING_DISCONNECTED] = "is out of reach, since the server is",
      [PARTING_GAP] = "sent messages that were lost",
      [PARTING_RESET] = "has lost contact, or is finishing",
      [PARTING_RESTARTED] = "has restarted, or lost contact",
      [PARTING_MALFORMED] = "does not keep to the protocol",
      [PARTING_NO_MEMORY] = "was given up for lack of memory",
  };
  return phrases[link->parting];
}

void vd__link_end_proxy(vd_ctx *cx, const struct peer_link *link, vd_ref proxy) {
  char reason[sizeof link->peer + 64];
  (void)snprintf(reason, sizeof reason, "node %s %s", link->peer.text, describe_parting(link));
  const bool is_unknown = link->parting == PARTING_SILENT || link->parting == PARTING_DISCONNECTED;
  vd__proxy_end(cx, proxy, is_unknown ? VD_ETIMEDOUT : VD_ENOENT, reason);
}

void vd__link_reject(struct peer_link *link, const char *direction, const char *problem) {
  node_count(link->node, REMOTE_REJECTED, 1);
  if (!link->has_complained)
    vd__node_tell_of(link->node, &link->peer, ": dropped a message %s it that %s", direction,
                     problem);
  link->has_complained = true;
}

/* Its mail is still to be dealt with. */
static void end(vd_ctx *cx, struct peer_link *link, enum parting why) {
  vd_node *node = link->node;
  if (why == PARTING_LEFT)
    vd__link_flush(cx, link);
  uv_mutex_lock(&node->lock);
  (void)vd__table_remove(&node->links, actor_ref(cx->actor).id);
  context_flush(cx);
  vd__session_release(node, link->session, why);
  uv_mutex_unlock(&node->lock);
  link->session = NULL;
  link->parting = why;
  if (link->stage == LINK_GREETED && why != PARTING_LEFT) {
    node_count(node, REMOTE_LOSSES, 1);
    vd__node_tell_of(node, &link->peer, " %s", describe_parting(link));
  }
  if (cx->is_recorded && link->stage != LINK_OF_GROUP)
    vd__write_in_order(cx,
                       &CUE(CUE_UNLINKED, .argument = link->sent, .value = (int64_t)link->received,
                            .name = why == PARTING_LEFT ? NULL : describe_parting(link)));
  link->stage = LINK_OVER;
  vd__client_end(cx, link);
  vd__server_end(cx, link);
  vd__group_end(cx, link);
}

/* A run that finishes waits for the peer as it would for a local actor, but only while that
 * answers. Returns when it will stop waiting. */
static instant review_finishing(vd_ctx *cx, struct peer_link *link) {
  const instant now = real_time();
  if (link->was_answered || link->last_answer == 0)
    link->last_answer = now;
  link->was_answered = false;
  const instant due = instant_after(link->last_answer, link->node->patience);
  const bool is_busy = now < due && (link->stage == LINK_WAITING || link->client.calls.count > 0 ||
                                     link->client.sought.count > 0 || vd__group_holds_mail(link));
  vd__handle_set_busy(cx, is_busy);
  vd__session_mute(link->node, link->session, !is_busy);
  return is_busy ? due : NEVER;
}

static void review(vd_ctx *cx, struct peer_link *link) {
  instant due = NEVER;
  if (link->stage == LINK_OF_GROUP) {
    due = vd__group_review(cx, link);
  } else if (link->stage == LINK_GREETED) {
    const instant credit = vd__credit_review(cx, link);
    const instant client = vd__client_review(cx, link);
    due = MIN(credit, client);
  }
  const instant finishing = runtime_is_finishing(cx->runtime) ? review_finishing(cx, link) : NEVER;
  vd__link_flush(cx, link);
  vd__handle_ring_at(cx, MIN(due, finishing));
  if (UNLIKELY(link->out.has_failed))
    vd__handle_ring(cx, actor_ref(cx->actor));
}

void vd__link_end_turn(vd_ctx *cx, struct peer_link *link) {
  if (UNLIKELY(link->stage == LINK_OVER))
    return;
  if (!vd__handle_ring_after_mail(cx))
    review(cx, link);
  else if (link->out.bytes.count >= LARGEST_BATCH)
    vd__link_flush(cx, link);
}

static enum parting take_news(vd_ctx *cx, struct peer_link *link) {
  const struct session_news news = vd__session_take(link->node, link->session, &link->in);
  link->session_key = news.key;
  if (!news.is_group)
    vd__link_read(cx, link);
  else if (vd__group_hear(cx, link))
    link->stage = LINK_OF_GROUP;
  else
    return PARTING_NO_MEMORY;
  return link->out.has_failed ? PARTING_NO_MEMORY : link->parting ?: news.parting;
}

/* A ring comes ahead of mail, and a busy peer rings all the time. So the two take turns. */
static void ready(vd_ctx *cx, void *self) {
  struct peer_link *link = self;
  if (link->stage == LINK_GREETED)
    vd__server_review_names(cx, link);
  if (vd__handle_awaits_mail(cx))
    return;
  const enum parting why = link->stage == LINK_OVER ? PARTING_NONE : take_news(cx, link);
  if (why)
    end(cx, link, why);
  if (link->stage != LINK_WAITING && (cx->actor->holds & HOLD_SUSPENSION))
    vd__handle_suspend(cx, false);
  if (link->stage != LINK_OVER)
    review(cx, link);
  if (link->stage != LINK_WAITING && !vd__handle_ring_after_mail(cx) && link->stage == LINK_OVER)
    (void)vd_stop(cx, actor_ref(cx->actor));
}

static void init(vd_ctx *cx, void *self, const void *parameters) {
  (void)parameters;
  struct peer_link *link = self;
  vd__handle_suspend(cx, true);
  link->scratch = calloc(1, sizeof *link->scratch);
  link->out.has_failed = !link->scratch;
  vd__link_greet(link);
  review(cx, link);
}

static void fini(vd_ctx *cx, void *self) {
  struct peer_link *link = self;
  if (link->stage != LINK_OVER)
    end(cx, link, PARTING_LEFT);
  vd__table_free(&link->server.calls);
  vd__table_free(&link->credit.congested);
  vd__concordance_free(&link->concordance);
  free(link->out.bytes.items);
  free(link->in.items);
  free(link->scratch);
}

static const vd_class link_class = {
    .protocol = &vd__link_protocol,
    .state_size = sizeof(struct peer_link),
    .state_alignment = alignof(struct peer_link),
    .init = init,
    .fini = fini,
    .builtin = &(const struct vd_builtin){.ready = ready},
};

/* With the node's lock held. It takes over the session. */
static int create(vd_ctx *cx, struct session *session, const struct node_name *peer, vd_ref *link) {
  vd_node *node = runtime_node(cx->runtime);
  const struct peer_link state = {.node = node, .session = session, .peer = *peer};
  const struct spawning spawning = {
      .implementation = &link_class, .name = peer->text, .state = &state};
  const int error = node->is_sealed ? VD_ECANCELED : vd__spawn(cx, &spawning, link);
  if (error) {
    vd__session_release(node, session, PARTING_NO_MEMORY);
    return error;
  }
  (void)vd__table_put(&node->links, link->id, NULL);
  vd__session_own(node, session, *link);
  return 0;
}

int vd__link_obtain(vd_ctx *cx, const struct node_name *peer, vd_ref *link) {
  vd_node *node = runtime_node(cx->runtime);
  struct session *claimed = NULL;
  *link = node->is_sealed ? (vd_ref){0} : vd__session_find(node, peer, &claimed);
  if (claimed)
    return create(cx, claimed, peer, link);
  return !vd_ref_is_null(*link) ? 0 : runtime_is_finishing(cx->runtime) ? VD_ECANCELED : VD_ENOMEM;
}

void vd__links_answer(vd_ctx *cx) {
  vd_node *node = runtime_node(cx->runtime);
  struct node_name peer;
  uv_mutex_lock(&node->lock);
  for (struct session *session; (session = vd__session_claim_any(node, &peer));)
    (void)create(cx, session, &peer, &(vd_ref){0});
  uv_mutex_unlock(&node->lock);
}
