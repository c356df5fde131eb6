/* The workloads that send from outside the workers: host-sends, and latency idle and under load. */
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

#include "workload.h"

enum { HOST_THREADS = 4, RALLIES = 50, GAP_NS = 500000 };

/* host-sends: threads of the program send to one counter as fast as they can. */

struct host_thread {
  pthread_t thread;
  vd_ctx *cx;
  Counter_ref counter;
  int64_t count;
};

static void *send_all(void *argument) {
  const struct host_thread *host = argument;
  for (int64_t value = 1; value <= host->count; value++)
    must(Counter_send_add(host->cx, host->counter, value));
  must(vd_detach(host->cx));
  return NULL;
}

static struct plan plan_host_sends(int64_t count) {
  return (struct plan){
      .units = HOST_THREADS * count, .reports = 1, .checksum = HOST_THREADS * sum_to(count)};
}

static void start_host_sends(vd_ctx *cx, Tally_ref tally, int64_t count) {
  Counter_ref counter;
  must(Counter_spawn(cx, "counter", tally, HOST_THREADS * count, &counter));
  struct host_thread hosts[HOST_THREADS];
  for (int i = 0; i < HOST_THREADS; i++) {
    char name[32];
    snprintf(name, sizeof name, "sender %d", i);
    hosts[i] = (struct host_thread){.counter = counter, .count = count};
    must(vd_attach(cx, name, &hosts[i].cx));
    if (pthread_create(&hosts[i].thread, NULL, send_all, &hosts[i]) != 0)
      give_up(VD_ESYSTEM);
  }
  for (int i = 0; i < HOST_THREADS; i++)
    pthread_join(hosts[i].thread, NULL);
}

const struct workload host_sends = {"host-sends", "message", 250000, .plan = plan_host_sends,
                                    .start = start_host_sends};

/* latency: the host sleeps and sends the time, again and again, without waiting for answers. The
 * load is pairs of actors that keep every worker busy with short turns. */

struct Stopwatch {
  int64_t *delays;
  size_t count;
};

static void free_delays(vd_ctx *cx, Stopwatch *self) {
  free(self->delays);
}
VD_CLASS(Stopwatch, .fini = free_delays);

void Stopwatch_init(vd_ctx *cx, Stopwatch *self, int64_t samples) {
  self->delays = calloc((size_t)samples, sizeof *self->delays);
  if (!self->delays)
    give_up(VD_ENOMEM);
}

void Stopwatch_on_sample(vd_ctx *cx, Stopwatch *self, int64_t sent) {
  self->delays[self->count++] = nanoseconds() - sent;
}

static int compare_delays(const void *left, const void *right) {
  const int64_t first = *(const int64_t *)left, second = *(const int64_t *)right;
  return (first > second) - (first < second);
}

void Stopwatch_on_report(vd_ctx *cx, Stopwatch *self, Tally_ref tally) {
  qsort(self->delays, self->count, sizeof *self->delays, compare_delays);
  const size_t median = self->count / 2, tail = self->count * 99 / 100;
  printf("%.1f ns at p50\n%.1f ns at p99\n", (double)self->delays[median],
         (double)self->delays[tail]);
  must(Tally_send_add(cx, tally, (int64_t)self->count));
}

struct Player {};
VD_CLASS(Player);

void Player_on_ball(vd_ctx *cx, Player *self, Player_ref from) {
  must(Player_send_ball(cx, from, Player_self(cx)));
}

static struct plan plan_latency(int64_t samples) {
  return (struct plan){.units = samples, .reports = 1, .checksum = samples};
}

static void start_latency_idle(vd_ctx *cx, Tally_ref tally, int64_t samples) {
  Stopwatch_ref stopwatch;
  must(Stopwatch_spawn(cx, "stopwatch", samples, &stopwatch));
  for (int64_t i = 0; i < samples; i++) {
    nanosleep(&(struct timespec){.tv_nsec = GAP_NS}, NULL);
    must(Stopwatch_send_sample(cx, stopwatch, nanoseconds()));
  }
  nanosleep(&(struct timespec){.tv_nsec = GAP_NS}, NULL);
  must(Stopwatch_wait_report(cx, stopwatch, tally, VD_FOREVER));
}

const struct workload latency_idle = {"latency-idle",
                                      "sample",
                                      1000,
                                      .measure = MEASURE_ITSELF,
                                      .plan = plan_latency,
                                      .start = start_latency_idle};

static void start_latency_loaded(vd_ctx *cx, Tally_ref tally, int64_t samples) {
  Player_ref servers[RALLIES], receiver;
  for (int i = 0; i < RALLIES; i++) {
    must(Player_spawn(cx, NULL, &servers[i]));
    must(Player_spawn(cx, NULL, &receiver));
    must(Player_send_ball(cx, receiver, servers[i]));
  }
  start_latency_idle(cx, tally, samples);
  for (int i = 0; i < RALLIES; i++)
    must(vd_stop(cx, servers[i].any));
}

const struct workload latency_loaded = {"latency-loaded",
                                        "sample",
                                        1000,
                                        .measure = MEASURE_ITSELF,
                                        .plan = plan_latency,
                                        .start = start_latency_loaded};
