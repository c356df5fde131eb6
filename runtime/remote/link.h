/* A link: the handle that does all of a node's business with one peer, for one session.
 *
 * It is suspended until the peer greets it, and ends with the session. It has two sides, since each
 * node may use the other's actors: client.c sends for this node's proxies, and server.c delivers
 * for the peer's. If the name turns out to be a group's, group.c takes the place of both. */
#ifndef RUNTIME_REMOTE_LINK_H
#define RUNTIME_REMOTE_LINK_H

#include "runtime/remote/parcel.h"
#include "runtime/remote/proxy.h"

struct client_side {
  struct table proxies; /* a set of references */
  struct table sought;  /* those of them whose names the peer has yet to answer for */
  struct table calls;   /* from a number to the parcel that awaits its answer */
  uint64_t last_call;
  uint64_t untolled; /* weight */
  uint64_t unpaid;   /* weight that has been tolled */
  instant next_sweep;
};

struct server_side {
  struct table bindings; /* from the peer's tag */
  struct table calls;    /* from the peer's number to the ask that was made for it */
  uint64_t unpublished;  /* the node's count, when names were last reviewed */
};

/* See credit.c. */
struct credit {
  uint64_t owed;
  struct table congested; /* a set of the actors that may have too much of the peer's mail */
  vd_ref obstacle;        /* the one that it waits for */
  uint64_t last_taken;
  instant stall_due;
  vd_duration stall_period;
  bool said_stuck;
  bool is_peer_stuck;
};

enum link_stage { LINK_WAITING, LINK_GREETED, LINK_OF_GROUP, LINK_OVER };

struct peer_link {
  vd_node *node;
  struct session *session; /* NULL once it is over */
  uint64_t session_key;    /* see struct session_news */
  struct node_name peer;
  enum link_stage stage;
  enum parting parting;
  bool was_answered;
  bool has_complained;
  size_t largest_record; /* that both sides take */
  struct concordance concordance;

  struct writer out;
  byte_array in;
  size_t skipping; /* what is still to come of an oversized record */
  struct scratch *scratch;

  uint64_t sent;
  uint64_t received;
  uint64_t counted_sent; /* how many of those the node's counters have */
  uint64_t counted_received;
  instant last_answer; /* while the run finishes */

  struct client_side client;
  struct server_side server;
  struct credit credit;
  struct queue_group *group;
};

/* Tells a link of a new proxy. */
struct adoption {
  struct errand errand;
  vd_ref proxy;
  struct whereabouts place;
  const struct protocol *type; /* or NULL */
  char name[];
};

/* With the node's lock held: finds or makes the link to `peer`. */
int vd__link_obtain(vd_ctx *cx, const struct node_name *peer, vd_ref *link);

/* Makes one for each session that a peer has opened. */
void vd__links_answer(vd_ctx *cx);

/* NULL if memory ran out. The caller sets its proxy, and posts it. */
struct adoption *vd__adoption_create(vd_ctx *cx, const struct whereabouts *place,
                                     const struct protocol *type);

/* For a proxy that is stopping. */
void vd__link_post_farewell(vd_ctx *cx, vd_ref link, vd_ref proxy);

/* The rest is for the running link. Each function that takes a cursor reads the rest of a record,
 * and one that is left with a problem is counted as rejected. */

void vd__link_take_parcel(vd_ctx *cx, struct peer_link *link, struct parcel *parcel);

/* Ends each turn but that of `ready`. Records are gathered while there is more mail. */
void vd__link_end_turn(vd_ctx *cx, struct peer_link *link);

/* Stops a proxy, since the link is over. */
void vd__link_end_proxy(vd_ctx *cx, const struct peer_link *link, vd_ref proxy);

/* Counts a message that was dropped, and reports the first. `problem` follows "that". */
void vd__link_reject(struct peer_link *link, const char *direction, const char *problem);

/* records.c: acts on the whole records in `link->in`. */
void vd__link_read(vd_ctx *cx, struct peer_link *link);
void vd__link_greet(struct peer_link *link);
void vd__link_flush(vd_ctx *cx, struct peer_link *link);

static inline struct writer *link_begin_record(const vd_ctx *cx, struct peer_link *link,
                                               enum record_kind kind) {
  struct writer *out = &link->out;
  if (UNLIKELY(cx->is_recorded) && out->bytes.count == 0) {
    record_begin(out, RECORD_STAMP);
    write_word(out, 0); /* until the batch is flushed */
    record_end(out);
  }
  record_begin(out, kind);
  return out;
}

static inline const void *link_read_payload(vd_ctx *cx, struct peer_link *link, struct cursor *in,
                                            const struct fields *fields, const vd_layout *layout) {
  return vd__wire_payload_read(
      cx, &(struct unpacking){&link->peer, &link->concordance, link->scratch}, in, fields, layout);
}

typedef void record_function(vd_ctx *cx, struct peer_link *link, struct cursor *in);

/* Each `review` does what is due, and returns when it next has something to do, or NEVER. */

void vd__client_adopt(vd_ctx *cx, struct peer_link *link, const struct adoption *adoption);
void vd__client_dismiss(vd_ctx *cx, struct peer_link *link, vd_ref proxy);
void vd__client_send(vd_ctx *cx, struct peer_link *link, struct parcel *parcel);
record_function vd__client_take_found, vd__client_take_renamed, vd__client_take_gone,
    vd__client_take_answer, vd__client_take_credit;
instant vd__client_review(vd_ctx *cx, struct peer_link *link);
void vd__client_end(vd_ctx *cx, struct peer_link *link);

record_function vd__server_take_bind, vd__server_take_bind_name, vd__server_take_unbind,
    vd__server_take_letter, vd__server_take_cancel;
void vd__server_review_names(vd_ctx *cx, struct peer_link *link);
void vd__server_end(vd_ctx *cx, struct peer_link *link);

record_function vd__credit_take_toll, vd__credit_take_stuck;
void vd__credit_note_congestion(const vd_ctx *cx, struct peer_link *link, vd_ref actor);
void vd__credit_note_payment(struct peer_link *link);
instant vd__credit_review(vd_ctx *cx, struct peer_link *link);

/* `link->in` has the names of members. False if memory ran out. */
bool vd__group_hear(vd_ctx *cx, struct peer_link *link);
void vd__group_adopt(vd_ctx *cx, struct peer_link *link, const struct adoption *adoption);
void vd__group_dismiss(vd_ctx *cx, struct peer_link *link, vd_ref proxy);
void vd__group_send(vd_ctx *cx, struct peer_link *link, struct parcel *parcel);
bool vd__group_holds_mail(const struct peer_link *link);
instant vd__group_review(vd_ctx *cx, struct peer_link *link);
void vd__group_end(vd_ctx *cx, struct peer_link *link);

#endif
