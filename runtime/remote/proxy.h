/* Proxies: the actors that stand for those of other nodes.
 *
 * A proxy is a handle that takes no mail, since its senders post to its link. It stops when the
 * actor does, or when contact is lost, and never works again. One actor has one proxy, except that
 * a proxy made from a name may turn out to stand for an actor that has one already. */
#ifndef RUNTIME_REMOTE_PROXY_H
#define RUNTIME_REMOTE_PROXY_H

#include "runtime/remote/address.h"

struct whereabouts {
  struct node_name node; /* or a group */
  const char *name;      /* that it is published under; may be NULL if there is an address */
  struct address address;
};

static inline bool has_address(const struct whereabouts *place) {
  return !vd_ref_is_null(place->address.actor);
}

/* A host's wait for what a name stands for. */
struct enquiry {
  struct waiter *waiter;
  int status;
  vd_ref found;
};

/* The state of a proxy. Its gate guards all of it. */
struct proxy {
  vd_ref link;
  struct whereabouts place; /* owns its name */
  struct enquiry *enquiry;  /* or NULL */
  uint64_t name_key;        /* 0 if it was not made from a name, or the actor has lost that */
  bool is_private;          /* it was made for an enquiry, while its name led to another */
};

static inline struct proxy *proxy_of(struct actor *actor) {
  return actor_state(actor);
}

/* Whether it was made from a name, and is known to stand for the actor that has that. */
static inline bool proxy_bears_name(const struct proxy *proxy) {
  return proxy->name_key != 0 && has_address(&proxy->place);
}

int vd__proxy_classes_create(vd_node *node);

/* Locks the gate of `ref` and returns its actor, if that is a proxy that has not closed. */
struct actor *vd__proxy_lock(const struct runtime *runtime, vd_ref ref);

/* Finds or makes a proxy. `type` is what the actor must be, or NULL. With an enquiry it is a new
 * one, so that the name is looked up afresh. */
int vd__proxy_obtain(vd_ctx *cx, const struct whereabouts *place, const struct protocol *type,
                     struct enquiry *enquiry, vd_ref *proxy);

/* The rest is for a proxy's link. */

/* Writes a cue whose `to` is a proxy, behind that one's creation. */
void vd__proxy_write_cue(vd_ctx *cx, struct event *cue);

/* Gives one that was made from a name its address. */
void vd__proxy_settle(vd_ctx *cx, vd_ref ref, const struct address *address);

/* Answers its enquiry with itself, for a group has no address. */
void vd__proxy_confirm(vd_ctx *cx, vd_ref ref);

/* From now on, its name leads to a new proxy. */
void vd__proxy_unname(vd_ctx *cx, vd_ref ref);

/* Stops it, as failed unless `reason` is NULL or it was stopping already. Its enquiry fails with
 * `status`. */
void vd__proxy_end(vd_ctx *cx, vd_ref ref, int status, const char *reason);

#endif
