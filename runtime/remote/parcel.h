/* A letter for a proxy, on its way through a link.
 *
 * Its weight is part of the link's load until the peer has paid for it, so a link is overloaded
 * when the other side is, and pauses its senders as any actor does. To the monitor the letter is
 * the proxy's, which therefore does not finish stopping before it has ended. */
#ifndef RUNTIME_REMOTE_PARCEL_H
#define RUNTIME_REMOTE_PARCEL_H

#include "runtime/actor/errand.h"
#include "runtime/actor/letter.h"

struct parcel {
  struct errand errand;
  struct envelope *letter;
  const struct listing *listing; /* of its message */
  vd_ref proxy;                  /* that it was sent to */
  vd_ref addressee;              /* the same, or the member that a group chose */
};

/* As vd__letter_post, for a target with STATUS_REMOTE. `crowded` is set if the sender should pause
 * for that link. Also fails with VD_EREFUSED for an `opaque`, or VD_ERRNO(EMSGSIZE). */
int vd__parcel_post(vd_ctx *cx, struct actor *target, vd_ref to, struct envelope *letter,
                    vd_ref *crowded);

/* The rest is for the link that has it. */

/* Hands it to the link of `member`. False unless that has the name, and room. */
bool vd__parcel_try_forward(vd_ctx *cx, struct parcel *parcel, vd_ref member);

/* These two end the wait, and the first frees the parcel and gives up its weight. */
void vd__parcel_drop(vd_ctx *cx, struct parcel *parcel, enum drop_reason reason);
void vd__parcel_note_sent(vd_ctx *cx, struct parcel *parcel);

/* Frees one that was sent, and ends its call. It takes over the buffers of `results`. */
void vd__parcel_conclude(vd_ctx *cx, struct parcel *parcel, int status, const void *results);

#endif
