/* What an actor does with an error that it cannot handle. */
#ifndef CHECK_H
#define CHECK_H

#include <vedette.h>

/* Whether `status` is a success. If not, the actor fails when its turn ends. */
static inline bool check(vd_ctx *cx, int status) {
  if (status < 0)
    vd_fail(cx, vd_strerror(status));
  return status >= 0;
}

#endif
