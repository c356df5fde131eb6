/* Sends events as messages to an actor that does nothing with them, for VEDETTE_TRACE to record. */
#include <stdio.h>
#include <unistd.h>

#include "event.h"
#include "system.vd.h"

#if HAS_STRING_KEYS
typedef const char *key;
#define KEY(event, field) spell_field(event, field, (char[LONGEST_SPELLING]){0})
#else
typedef int64_t key;
#define KEY(event, field) ((event)->values[field])
#endif

struct System {
  char unused;
};
VD_CLASS(System);

void System_on_open(vd_ctx *cx, System *self, key file) {}
void System_on_write(vd_ctx *cx, System *self, key file, int64_t size) {}
void System_on_close(vd_ctx *cx, System *self, key file) {}
void System_on_login(vd_ctx *cx, System *self, key user) {}
void System_on_logout(vd_ctx *cx, System *self, key user) {}
void System_on_access(vd_ctx *cx, System *self, key user, key file) {}
void System_on_acquire(vd_ctx *cx, System *self, key thread, key lock) {}
void System_on_release(vd_ctx *cx, System *self, key thread, key lock) {}
void System_on_bid(vd_ctx *cx, System *self, key item, int64_t amount) {}
void System_on_sell(vd_ctx *cx, System *self, key item) {}
void System_on_request(vd_ctx *cx, System *self, key id, int64_t query) {}
void System_on_response(vd_ctx *cx, System *self, key id, int64_t query) {}

static vd_ctx *host;
static System_ref target;

static void must(int status) {
  if (status < 0) {
    fprintf(stderr, "generate: %s\n", vd_strerror(status));
    _exit(VD_EXIT_BAD_INPUT);
  }
}

static int send_message(const struct event *event) {
  switch (event->kind) {
  case OPEN:
    return System_send_open(host, target, KEY(event, 0));
  case WRITE:
    return System_send_write(host, target, KEY(event, 0), event->values[1]);
  case CLOSE:
    return System_send_close(host, target, KEY(event, 0));
  case LOGIN:
    return System_send_login(host, target, KEY(event, 0));
  case LOGOUT:
    return System_send_logout(host, target, KEY(event, 0));
  case ACCESS:
    return System_send_access(host, target, KEY(event, 0), KEY(event, 1));
  case ACQUIRE:
    return System_send_acquire(host, target, KEY(event, 0), KEY(event, 1));
  case RELEASE:
    return System_send_release(host, target, KEY(event, 0), KEY(event, 1));
  case BID:
    return System_send_bid(host, target, KEY(event, 0), event->values[1]);
  case SELL:
    return System_send_sell(host, target, KEY(event, 0));
  case REQUEST:
    return System_send_request(host, target, KEY(event, 0), event->values[1]);
  case RESPONSE:
    return System_send_response(host, target, KEY(event, 0), event->values[1]);
  default:
    return VD_EINVAL; /* A run keeps its own time, so it cannot act out a log's. */
  }
}

void start_system(void) {
  must(vd_start(NULL, &host));
  must(System_spawn(host, "system", &target));
}

void send_to_system(const struct event *event) {
  must(send_message(event));
}

void finish_system(void) {
  const int verdict = vd_finish(host);
  if (verdict != VD_EXIT_PASS)
    _exit(verdict);
}
