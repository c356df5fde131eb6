/* Failure, what a parent does about it, and how others hear that an actor has stopped. */
#ifndef VEDETTE_SUPERVISION_H
#define VEDETTE_SUPERVISION_H

#include "vedette/types.h"

VD_BEGIN_DECLARATIONS

typedef enum vd_directive {
  VD_STOP,     /* the child stops, and the parent gets a notice */
  VD_RESTART,  /* it keeps its reference, name and mail, and its init runs again */
  VD_ESCALATE, /* it stops, and the parent fails in turn */
} vd_directive;

/* All zeroes stops the child that failed, which is also what happens with no policy. */
typedef struct vd_policy {
  vd_directive on_failure;
  bool one_for_all;        /* all the children of this policy stop or restart, and not just one */
  uint32_t max_restarts;   /* in one period; 0 for 10, or VD_UNLIMITED */
  vd_directive past_limit; /* VD_STOP or VD_ESCALATE */
  vd_duration period;      /* begins with a failure; 0 for 10 s */
  vd_duration backoff;     /* the wait before a restart; it doubles until a child lasts a period */
  vd_duration max_backoff; /* 0 for 30 s, or `backoff` if that is more */
} vd_policy;

#define VD_UNLIMITED UINT32_MAX

VD_API int vd_supervise_sized(vd_ctx *cx, const vd_policy *policy, size_t size);

/* Sets the policy for the children that the caller spawns from now on. NULL ends it. The host has
 * no parent, so it cannot escalate. */
static inline int vd_supervise(vd_ctx *cx, const vd_policy *policy) {
  return vd_supervise_sized(cx, policy, sizeof(vd_policy));
}

/* For actors: fails when this turn ends, and its parent's policy acts. `reason` is copied. */
VD_API int vd_fail(vd_ctx *cx, const char *reason);

typedef enum vd_cause {
  VD_CAUSE_STOPPED,
  VD_CAUSE_FAILED,
  VD_CAUSE_UNKNOWN, /* it had stopped before the watch began */
} vd_cause;

/* What the `stopped` function of VD_CLASS is given. It is borrowed for that turn. */
typedef struct vd_notice {
  vd_ref actor;
  vd_cause cause;
  const char *reason; /* of a failure, and otherwise "" */
} vd_notice;

/* For actors whose class has a `stopped` function: it runs once when `actor` has stopped, after all
 * the mail that `actor` sent. Watching again changes nothing. */
VD_API int vd_watch(vd_ctx *cx, vd_ref actor);

/* No notice of that watch comes after this, even if it is in the mailbox. */
VD_API int vd_unwatch(vd_ctx *cx, vd_ref actor);

/* For host threads: blocks until `actor` has stopped, or fails with VD_ETIMEDOUT. */
VD_API int vd_join(vd_ctx *host, vd_ref actor, vd_duration timeout);

VD_END_DECLARATIONS

#endif
