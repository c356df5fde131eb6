/* Plays a scene of outcomes.c or of mishaps.c, and has the actors that they share.
 *
 *   scenes SCENE [NUMBER]
 *
 * A scene's outcome is a number, which is added to the file that OUTCOMES names. */
#include "tests/explore/scenes.h"

#include <fcntl.h>
#include <inttypes.h>
#include <string.h>

int64_t number;

VD_CLASS(Tally);

void Tally_on_total(vd_ctx *cx, Tally *self, Sink_total_promise promise) {
  MUST(Sink_reply_total(cx, promise, self->digits));
}

void Tally_on_digit(vd_ctx *cx, Tally *self, int64_t value) {
  self->digits = self->digits * 10 + value;
}

bool Tally_never_disabled(const Tally *self) {
  return true;
}

void Tally_on_never(vd_ctx *cx, Tally *self) {}

struct Sender {
  Sink_ref sink;
};
VD_CLASS(Sender);

void Sender_on_pass(vd_ctx *cx, Sender *self, int64_t value, Sink_ref first, Sink_ref second) {
  MUST(Sink_send_digit(cx, first, value));
  MUST(vd_ref_is_null(second.any) ? 0 : Sink_send_digit(cx, second, value));
  MUST(vd_stop(cx, vd_self(cx)));
}

static void tell_status(vd_ctx *cx, void *self, int status, const Sink_total_result *result,
                        uint64_t tag) {
  Sender_on_pass(cx, self, status == 0 ? 1 : -status, ((Sender *)self)->sink, nobody);
}

void Sender_on_query(vd_ctx *cx, Sender *self, Sink_ref sink, int64_t timeout) {
  self->sink = sink;
  MUST(Sink_call_total(cx, sink, timeout, tell_status, 0));
}

void Sender_on_ring(vd_ctx *cx, Sender *self, Sink_ref sink) {
  MUST(Sink_every_digit(cx, sink, 0, VD_SECONDS(3600), NULL));
}

struct Clerk {
  bool unused;
};
VD_CLASS(Clerk);

void Clerk_on_order(vd_ctx *cx, Clerk *self, int64_t delay) {
  MUST(Clerk_after_deliver(cx, Clerk_self(cx), delay, NULL));
}

void Clerk_on_deliver(vd_ctx *cx, Clerk *self) {
  MUST(vd_stop(cx, vd_self(cx)));
}

Sink_ref new_tally(vd_ctx *cx) {
  Tally_ref tally;
  MUST(Tally_spawn(cx, NULL, &tally));
  return Tally_as_Sink(tally);
}

Sender_ref new_sender(vd_ctx *cx) {
  Sender_ref sender;
  MUST(Sender_spawn(cx, NULL, &sender));
  return sender;
}

vd_ref pass(vd_ctx *cx, int64_t value, Sink_ref first, Sink_ref second) {
  const Sender_ref sender = new_sender(cx);
  MUST(Sender_send_pass(cx, sender, value, first, second));
  return sender.any;
}

int64_t total_of(vd_ctx *cx, Sink_ref sink) {
  Sink_total_result result;
  MUST(Sink_wait_total(cx, sink, VD_FOREVER, &result));
  return result.value;
}

static const struct scene *find(const struct scene *scene, const char *name) {
  while (scene->name && strcmp(scene->name, name) != 0)
    scene++;
  return scene->name ? scene : NULL;
}

int main(int argc, char **argv) {
  CHECK(argc > 1);
  const struct scene *scene = find(outcomes, argv[1]) ?: find(mishaps, argv[1]);
  vd_ctx *cx;
  if (!scene || vd_start(&(vd_config){.manual = strcmp(scene->name, "manual") == 0}, &cx) < 0)
    return VD_EXIT_BAD_INPUT;
  number = argument(argc, argv, 2, 0);
  const int64_t outcome = scene->play(cx);
  const int status = vd_finish(cx);
  const char *path = getenv("OUTCOMES");
  CHECK(!path ||
        dprintf(open(path, O_WRONLY | O_APPEND | O_CREAT, 0600), "%" PRId64 "\n", outcome) > 0);
  return status;
}
