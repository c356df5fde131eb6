/* What the tests of overload, hosts and operations share. */
#include "scene.h"

#include <stdlib.h>
#include <time.h>

atomic_long poured;
atomic_long dripped;
atomic_long most_under_way;
_Atomic(vd_duration) drip_time;

/* Criterion's own assertions are too slow for each of millions of messages. */
static void expect_success(int error) {
  if (error)
    cr_assert_fail("%s", vd_strerror(error));
}

static void record_notice(const vd_report *report, void *data) {
  record("%s", report->message);
}

vd_ctx *open_scene(vd_config config) {
  config.ignore_environment = true;
  config.report = record_notice;
  vd_ctx *host;
  OK(vd_start(&config, &host));
  return host;
}

Pipe_ref lay_pipe(vd_ctx *cx, const char *name, Pipe_ref next) {
  Pipe_ref pipe;
  OK(Pipe_spawn(cx, name, &pipe));
  OK(Pipe_send_link(cx, pipe, next));
  return pipe;
}

Pipe_ref lay_end(vd_ctx *cx, const char *name) {
  return lay_pipe(cx, name, (Pipe_ref){0});
}

void pour_into(vd_ctx *cx, Pipe_ref pipe, int64_t count) {
  for (int64_t i = 0; i < count; i++) {
    const long under_way = ++poured - dripped;
    if (under_way > most_under_way)
      most_under_way = under_way;
    expect_success(Pipe_send_drip(cx, pipe));
  }
}

void call_valve(vd_ctx *cx, Puppet *self, int64_t value) {
  OK(Puppet_call_stall(cx, (Puppet_ref){{(uint64_t)value}}, VD_FOREVER, NULL, 0));
}

Puppet_ref shut_valve(vd_ctx *host, Pipe_ref pipe) {
  const Puppet_ref valve = spawn(host, "valve", NULL);
  OK(Pipe_send_run(host, pipe, call_valve, (int64_t)valve.any.id));
  (void)vd_run_until_idle(host);
  await_entry("stalled");
  return valve;
}

static void answer(vd_ctx *cx, Puppet *self, int64_t value) {
  OK(Puppet_reply_stall(cx, self->promise, 0));
}

void open_valve(vd_ctx *host, Puppet_ref valve) {
  run(host, valve, answer, 0);
}

void count_drip(vd_ctx *cx, Puppet *self, int64_t value) {
  if (drip_time > 0)
    for (const vd_duration until = now() + drip_time; now() < until;)
      continue;
  dripped++;
}

vd_actor_info info_of(vd_ctx *cx, vd_ref actor) {
  vd_actor_info info;
  expect_success(vd_inspect(cx, actor, &info));
  return info;
}

vd_counters counters_of(vd_ctx *cx) {
  vd_counters counters;
  expect_success(vd_count(cx, &counters));
  return counters;
}

const char *text_of(vd_ctx *cx, int (*describe)(vd_ctx *cx, char **text)) {
  static char *text;
  free(text);
  text = NULL;
  OK(describe(cx, &text));
  return text;
}

vd_duration cpu_time(void) {
  struct timespec time;
  OK(clock_gettime(CLOCK_PROCESS_CPUTIME_ID, &time));
  return VD_SECONDS(time.tv_sec) + time.tv_nsec;
}

struct Pipe {
  Pipe_ref next;
};
VD_CLASS(Pipe);

void Pipe_on_link(vd_ctx *cx, Pipe *self, Pipe_ref next) {
  self->next = next;
}

void Pipe_on_pour(vd_ctx *cx, Pipe *self, int64_t total, int64_t batch) {
  pour_into(cx, self->next, MIN(total, batch));
  if (total > batch)
    expect_success(Pipe_send_pour(cx, Pipe_self(cx), total - batch, batch));
}

void Pipe_on_drip(vd_ctx *cx, Pipe *self) {
  if (vd_ref_is_null(self->next.any))
    count_drip(cx, NULL, 0);
  else
    expect_success(Pipe_send_drip(cx, self->next));
}

void Pipe_on_splash(vd_ctx *cx, Pipe *self, int64_t hops) {
  dripped += hops == 0;
  for (int i = 0; hops > 0 && i < 2; i++)
    expect_success(Pipe_send_splash(cx, self->next, hops - 1));
}

void Pipe_on_load(vd_ctx *cx, Pipe *self, vd_bytes cargo) {
  dripped++;
}

void Pipe_on_run(vd_ctx *cx, Pipe *self, void *action, int64_t value) {
  Puppet_on_run(cx, NULL, action, value);
}

struct Screen {};
VD_CLASS(Screen, .hosted = true);

void Screen_on_run(vd_ctx *cx, Screen *self, void *action, int64_t value) {
  Puppet_on_run(cx, NULL, action, value);
}

struct Roomy {};

static void Roomy_stopped(vd_ctx *cx, Roomy *self, const vd_notice *notice) {
  record("notice after %ld", (long)dripped);
}

VD_CLASS(Roomy, .capacity = 1000, .stopped = Roomy_stopped);

void Roomy_on_run(vd_ctx *cx, Roomy *self, void *action, int64_t value) {
  Puppet_on_run(cx, NULL, action, value);
}
