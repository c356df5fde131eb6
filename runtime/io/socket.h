/* The Socket actor's state, which its files share.
 *
 * Each turn changes the state, and ends with vd__socket_settle, which derives from it what the
 * socket is armed for, when it is rung, and whether it is suspended or busy. */
#ifndef RUNTIME_IO_SOCKET_H
#define RUNTIME_IO_SOCKET_H

#include "base/array.h"
#include "runtime/io/builtin.h"
#include "runtime/io/channel.h"
#include "runtime/io/lookup.h"
#include "runtime/io/unsent.h"

enum socket_stage {
  SOCKET_FRESH,
  SOCKET_RESOLVING,
  SOCKET_CONNECTING,
  SOCKET_OPEN,
  SOCKET_DRAINING,  /* closed or orphaned, with output to send */
  SOCKET_LINGERING, /* the system has all the output, and closing now might destroy it */
  SOCKET_GONE,      /* with no descriptor: it answers its last requests with `error` */
};

/* A flush or a close that waits until the system has taken `mark` bytes in all. */
struct flush {
  vd_promise promise;
  uint64_t mark;
  bool is_close;
  bool is_called; /* so that somebody hears the answer */
};

struct dialling {
  Socket_connect_promise promise;
  bool is_called; /* so that somebody hears the answer */
  struct addresses addresses;
  size_t next;
  instant limit; /* for all the addresses together */
};

struct Socket {
  enum socket_stage stage;
  int error;
  struct channel *channel;
  vd_duration timeout; /* 0 for the default */
  instant deadline;    /* of the stage, or of a blocked write; 0 for none */

  Reader_ref reader;
  bool is_reading;
  bool is_held_back;   /* by the reader's overload */
  bool is_input_over;  /* the peer has sent its last */
  bool is_reader_told; /* with `ended` */

  bool is_blocked;      /* the system had no room for the output */
  bool is_shut;         /* a shutdown follows the output */
  bool has_late_write;  /* which came after the shutdown */
  bool may_stop;        /* once it is gone: it was closed, or somebody knows that it is lost */
  struct unsent unsent; /* unless it is blocked, `ready` is due to send it */
  uint64_t sent;
  ARRAY(struct flush) flushes;

  /* What the runtime was last told. */
  bool is_suspended;
  bool is_busy;
  instant alarm;

  union {
    struct dialling dialling; /* while it resolves or connects */
    struct {
      int unacknowledged; /* bytes, when it last looked */
      instant since;      /* when that last fell */
    } linger;
  };
};

/* Makes an open socket that belongs to `owner`. It takes over `descriptor`, even if it fails. */
int vd__socket_adopt(vd_ctx *cx, int descriptor, vd_ref owner, Socket_ref *socket);

void vd__socket_settle(vd_ctx *cx, Socket *self);

/* Gives up the connection and its output, and answers whoever waits with `error`. */
void vd__socket_lose(vd_ctx *cx, Socket *self, int error);

/* In connect.c: the `ready` of a socket that resolves or connects. */
void vd__socket_dial(vd_ctx *cx, Socket *self);

/* In output.c: sends what the system will take, and does what waited for that. */
void vd__socket_transmit(vd_ctx *cx, Socket *self);

/* Answers a flush or a close once the output so far has gone. */
void vd__socket_await_output(vd_ctx *cx, Socket *self, vd_promise promise, bool is_close);

/* For a socket that must go now: tries once to send its output, and to avoid a reset. */
void vd__socket_salvage(Socket *self);

/* Answers the flushes whose output has gone, or with an error, all of them. */
void vd__socket_answer_flushes(vd_ctx *cx, Socket *self, int error);

/* In linger.c: the `ready` of a lingering socket, and how a drained one becomes that. */
void vd__socket_linger(vd_ctx *cx, Socket *self);

/* Reads and drops a bounded amount. Returns how much, or an error. */
ssize_t vd__socket_discard_input(Socket *self);

static inline vd_duration socket_timeout(const Socket *self) {
  return self->timeout ? self->timeout : VD_SECONDS(30);
}

static inline bool socket_is_overdue(const vd_ctx *cx, const Socket *self) {
  return self->deadline != 0 && runtime_now(cx->runtime) >= self->deadline;
}

/* True if somebody waits for the answer to the request in hand. */
static inline bool request_is_called(const vd_ctx *cx) {
  return cx->request && envelope_call(cx->request);
}

/* The answer to a request that its stage does not allow: `error`, unless it is closed or lost. */
static inline int socket_refusal(const vd_ctx *cx, Socket *self, int error) {
  if (self->stage != SOCKET_GONE)
    return self->stage > SOCKET_OPEN ? VD_ERRNO(EBADF) : error;
  self->may_stop |= request_is_called(cx);
  return self->error;
}

#endif
