/* What a workload is. The peers have the same ones, with the same sizes and checksums. */
#ifndef BENCH_WORKLOAD_H
#define BENCH_WORKLOAD_H

#include "workloads.vd.h"

/* What a correct run comes to. Working it out is not timed. */
struct plan {
  int64_t units;    /* the messages, actors or calls that the cost is divided by */
  int64_t reports;  /* how many values reach the tally */
  int64_t checksum; /* their sum */
};

enum measure {
  MEASURE_TIME,
  MEASURE_MEMORY,
  MEASURE_ITSELF, /* the workload prints its own figures */
};

struct workload {
  const char *name;
  const char *unit;
  int64_t size; /* at scale 1 */
  enum measure measure;
  unsigned crowding; /* if not 0, multiplies the number of workers */
  struct plan (*plan)(int64_t size);
  void (*start)(vd_ctx *cx, Tally_ref tally, int64_t size);
};

extern const struct workload ping_pong, nested, ring, counting, fan_in, big, crowded;
extern const struct workload fork_join, skynet, chain, idle;
extern const struct workload call, bank, queens, timers;
extern const struct workload chameneos, philosophers, bounded_buffer;
extern const struct workload copy_100, copy_4k, copy_1m, move_100, move_4k, move_1m;
extern const struct workload disabled, disabled_in_order;
extern const struct workload host_sends, latency_idle, latency_loaded;

/* The monotonic clock. */
int64_t nanoseconds(void);

/* Ends the process with a message. */
_Noreturn void give_up(int status);

static inline void must(int status) {
  if (__builtin_expect(status < 0, 0))
    give_up(status);
}

/* 1 + 2 + … + n */
static inline int64_t sum_to(int64_t n) {
  return n * (n + 1) / 2;
}

/* A number below `bound`, from the Park-Miller generator, whose products fit Erlang's small
 * integers. `seed` starts above 0. */
static inline size_t random_below(uint64_t *seed, size_t bound) {
  *seed = *seed * 48271 % 2147483647;
  return *seed % bound;
}

#endif
