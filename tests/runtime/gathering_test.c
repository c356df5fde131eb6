/* Sends that are gathered, alone or in bundles, arrive whole and in order. The sender and the
 * receiver work out the same seeded stream, which has streaks of every length. */
#include <stdio.h>
#include <stdlib.h>

#include "puppet.h"
#include "tape.vd.h"

enum { STREAM_LENGTH = 60000, LONGEST_STREAK = 150 };
enum kind { BLANK, FLAG, ONE, TWO, THREE, FOUR, BOUNDED, TEXT, KIND_COUNT };

struct stream {
  unsigned seed;
  enum kind kind;
  int left; /* of this streak */
  int64_t number;
};

static atomic_long taken, wrong, refused;

static void advance(struct stream *stream) {
  if (stream->left == 0) {
    stream->kind = (enum kind)(rand_r(&stream->seed) % KIND_COUNT);
    stream->left = 1 + rand_r(&stream->seed) % (rand_r(&stream->seed) % 2 ? LONGEST_STREAK : 12);
  }
  stream->left--;
  stream->number++;
}

static int send_one(vd_ctx *cx, Tape_ref tape, enum kind kind, int64_t n) {
  char digits[24];
  switch (kind) {
  case BLANK:
    return Tape_send_blank(cx, tape);
  case FLAG:
    return Tape_send_flag(cx, tape, n % 2);
  case ONE:
    return Tape_send_one(cx, tape, n);
  case TWO:
    return Tape_send_two(cx, tape, n, -n);
  case THREE:
    return Tape_send_three(cx, tape, n, -n, ~n);
  case FOUR:
    return Tape_send_four(cx, tape, n, -n, ~n, n);
  case BOUNDED:
    wrong += Tape_send_bounded(cx, tape, n % 2 ? 10 : -1, Shade_Light) != VD_ERANGE;
    refused += Tape_send_bounded(cx, tape, 0, (Shade)2) == VD_ERANGE;
    return Tape_send_bounded(cx, tape, n % 10, n % 2 ? Shade_Dark : Shade_Light);
  default:
    (void)snprintf(digits, sizeof digits, "%ld", (long)n);
    return Tape_send_text(cx, tape, digits);
  }
}

struct Scribe {};
VD_CLASS(Scribe);

/* A nap lasts until all so far has been taken, which another worker must bring about. */
void Scribe_init(vd_ctx *cx, Scribe *self, Tape_ref tape, int64_t seed, bool naps) {
  struct stream stream = {.seed = (unsigned)seed};
  while (stream.number < STREAM_LENGTH) {
    advance(&stream);
    wrong += send_one(cx, tape, stream.kind, stream.number) != 0;
    while (naps && stream.number % 1000 < 3 && taken < stream.number)
      sleep_for(VD_MICROSECONDS(100));
  }
}

struct Tape {
  struct stream stream;
};
VD_CLASS(Tape);

void Tape_init(vd_ctx *cx, Tape *self, int64_t seed) {
  self->stream.seed = (unsigned)seed;
}

/* Gives the number that the message should carry. */
static int64_t take(Tape *self, enum kind kind) {
  advance(&self->stream);
  wrong += self->stream.kind != kind;
  taken++;
  return self->stream.number;
}

void Tape_on_blank(vd_ctx *cx, Tape *self) {
  (void)take(self, BLANK);
}

void Tape_on_flag(vd_ctx *cx, Tape *self, bool is_odd) {
  wrong += is_odd != take(self, FLAG) % 2;
}

void Tape_on_one(vd_ctx *cx, Tape *self, int64_t a) {
  wrong += a != take(self, ONE);
}

void Tape_on_two(vd_ctx *cx, Tape *self, int64_t a, int64_t b) {
  wrong += a != take(self, TWO) || b != -a;
}

void Tape_on_three(vd_ctx *cx, Tape *self, int64_t a, int64_t b, int64_t c) {
  wrong += a != take(self, THREE) || b != -a || c != ~a;
}

void Tape_on_four(vd_ctx *cx, Tape *self, int64_t a, int64_t b, int64_t c, int64_t d) {
  wrong += a != take(self, FOUR) || b != -a || c != ~a || d != a;
}

void Tape_on_bounded(vd_ctx *cx, Tape *self, int64_t digit, Shade shade) {
  const int64_t n = take(self, BOUNDED);
  wrong += digit != n % 10 || shade != (n % 2 ? Shade_Dark : Shade_Light);
  refused--;
}

void Tape_on_text(vd_ctx *cx, Tape *self, const char *digits) {
  wrong += strtol(digits, NULL, 10) != take(self, TEXT);
}

static void write_tape(unsigned threads, bool naps) {
  vd_ctx *host = start(threads);
  Tape_ref tape;
  OK(Tape_spawn(host, NULL, threads, &tape));
  OK(Scribe_spawn(host, NULL, tape, threads, naps, NULL));
  finish(host);
  cr_assert_eq(taken, STREAM_LENGTH);
  cr_assert_eq(wrong, 0);
  cr_assert_eq(refused, 0);
}

Test(gathering, on_one_worker) {
  write_tape(1, false);
}

Test(gathering, while_the_receiver_runs_on_another) {
  write_tape(3, false);
}

Test(gathering, when_another_worker_posts_part_of_a_bundle, .timeout = 60) {
  write_tape(2, true);
}
