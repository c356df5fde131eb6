/* Sends a value of each type in each way, and looks at no result. */
#include <stdlib.h>

#include "operators.vd.h"

struct Clerk {
  int64_t handled;
  int64_t stock;
};
VD_CLASS(Clerk);

void Clerk_init(vd_ctx *cx, Clerk *self, int64_t low, int64_t high) {}

void Clerk_on_put(vd_ctx *cx, Clerk *self, bool flag, double weight, const char *label,
                  vd_bytes raw, vd_list_int items, vd_buffer parcel, Colour colour, int64_t level,
                  Point at, Clerk_ref peer, int64_t most) {
  free(parcel.data);
}

void Clerk_on_pair(vd_ctx *cx, Clerk *self, int64_t a, int64_t b) {
  self->handled++;
}

void Clerk_on_twin(vd_ctx *cx, Clerk *self, int64_t a, int64_t b) {
  self->stock = 3;
}

void Clerk_on_count(vd_ctx *cx, Clerk *self, bool odd, Clerk_count_promise promise) {
  Clerk_reply_count(cx, promise, 1, 2);
}

void Clerk_on_label(vd_ctx *cx, Clerk *self, bool odd, Clerk_label_promise promise) {
  Clerk_reply_label(cx, promise, ""); /* never */
}

bool Clerk_take_disabled(const Clerk *self, int64_t n) {
  return n > self->stock;
}

bool Clerk_pour_disabled(const Clerk *self, double litres) {
  return litres > (double)self->stock;
}

void Clerk_on_take(vd_ctx *cx, Clerk *self, int64_t n) {}
void Clerk_on_pour(vd_ctx *cx, Clerk *self, double litres) {}
void Clerk_on_note(vd_ctx *cx, Clerk *self, int64_t n) {}
void Clerk_on_mark(vd_ctx *cx, Clerk *self, int64_t n) {}

int64_t Clerk_probe_handled(const Clerk *self) {
  return self->handled;
}

struct Chief {};
VD_CLASS(Chief);

void Chief_on_begin(vd_ctx *cx, Chief *self, Clerk_ref clerk) {
  Chief_send_rest(cx, Chief_self(cx));
  Sink_call_mark(cx, Clerk_as_Sink(clerk), 0, VD_FOREVER, NULL, 0);
}

void Chief_on_rest(vd_ctx *cx, Chief *self) {}

struct Temp {};
VD_CLASS(Temp);

void Temp_on_work(vd_ctx *cx, Temp *self) {}

static void send_values(vd_ctx *cx, Clerk_ref clerk, Clerk_ref peer) {
  const vd_bytes raw = {"ab", 2};
  const vd_list_int items = {(const int64_t[]){1, 2}, 2};
  const vd_buffer parcel = {calloc(3, 1), 3};
  Clerk_send_put(cx, clerk, true, 0.5, "a", raw, items, parcel, Colour_Green, 3, (Point){4, 5},
                 peer, INT64_MAX);
}

int main(void) {
  vd_ctx *cx;
  Clerk_ref clerk = {0};
  Clerk_ref peer = {0};
  Chief_ref chief = {0};
  Temp_ref temp = {0};
  Clerk_count_result counted;
  if (vd_start(NULL, &cx) < 0)
    return 2;
  Clerk_spawn(cx, "clerk", 1, 2, &clerk); /* first */
  Clerk_spawn(cx, "peer", 0, 0, &peer);
  Chief_spawn(cx, "chief", &chief);
  Temp_spawn(cx, "temp", &temp);
  send_values(cx, clerk, peer);
  Clerk_send_pair(cx, clerk, 1, 2);
  Clerk_after_note(cx, clerk, 7, VD_MILLISECONDS(1), NULL);
  Clerk_wait_count(cx, clerk, true, VD_SECONDS(1), &counted);
  Clerk_send_take(cx, clerk, 1);
  Clerk_send_pour(cx, clerk, 0.5);
  Clerk_wait_twin(cx, clerk, 0, 0, VD_SECONDS(1));
  Chief_send_begin(cx, chief, clerk);
  vd_stop(cx, temp.any); /* stop */
  vd_join(cx, temp.any, VD_SECONDS(1));
  Temp_send_work(cx, temp);
  vd_join(cx, clerk.any, VD_SECONDS(1));
  return vd_finish(cx);
}
