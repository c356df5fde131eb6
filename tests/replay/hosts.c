/* Hosts whose calls a replay must keep in step with what happens inside them.
 *
 *   hosts SCENE
 */
#include <pthread.h>
#include <string.h>
#include <unistd.h>

#include "hosts.vd.h"
#include "tests/stress/stress.h"

enum { TOIL_SECONDS = 6 };

static vd_ctx *host;
static Worker_ref worker;
static Window_ref window;

struct Worker {
  Worker_toil_promise promise;
};
VD_CLASS(Worker);

static void toil(void *unused) {
  sleep(TOIL_SECONDS);
}

static void after_toil(vd_ctx *cx, void *state, int status, void *unused) {
  CHECK(Worker_reply_toil(cx, ((Worker *)state)->promise) == 0);
}

void Worker_on_toil(vd_ctx *cx, Worker *self, Worker_toil_promise promise) {
  self->promise = promise;
  CHECK(vd_offload(cx, toil, after_toil, NULL) == 0);
}

void Worker_on_note(vd_ctx *cx, Worker *self, int64_t number) {
  CHECK(vd_unpublish(cx, getenv("IS_NAMELESS") ? NULL : "worker") < 0);
}

/* These are the first host's, and so a hosted actor's too. */
static bool is_painted;
static bool is_visible;

struct Window {
  char unused;
};
VD_CLASS(Window, .hosted = true);

void Window_on_paint(vd_ctx *cx, Window *self) {
  is_painted = true;
}

bool Window_show_disabled(const Window *self) {
  return !is_visible;
}

void Window_on_show(vd_ctx *cx, Window *self) {}

struct Slot {
  char unused;
};
VD_CLASS(Slot, .capacity = 1, .hosted = true);

void Slot_on_fill(vd_ctx *cx, Slot *self, vd_buffer cargo) {
  free(cargo.data);
}

/* A timer's copies are refused, and a sanitizer sees whether they are freed. */
static void refuse(void) {
  Slot_ref slot;
  const vd_buffer cargo = {calloc(1, 1), 1};
  CHECK(cargo.data && Slot_spawn(host, "slot", &slot) == 0);
  CHECK(Slot_every_fill(host, slot, cargo, VD_MILLISECONDS(1), NULL) == 0);
  usleep(50000);
}

static void offload(void) {
  CHECK(Worker_wait_toil(host, worker, VD_FOREVER) == 0);
}

/* The constraint is asked inside vd_poll, and no sooner. */
static void constrain(void) {
  CHECK(vd_poll(host) == 0);
  is_visible = true;
  CHECK(Window_send_show(host, window) == 0);
  is_visible = false;
  CHECK(vd_poll(host) == 0);
}

/* Only a send that overload blocks lets the window take a turn. */
static void overload(void) {
  while (!is_painted)
    CHECK(Window_send_paint(host, window) == 0);
}

static void stop(void) {
  CHECK(vd_run_until_idle(host) == 0 && vd_stop(host, worker.any) == 0);
  CHECK(vd_state(host, worker.any));
  CHECK(vd_run_until_idle(host) == 0 && !vd_state(host, worker.any));
}

static void *take_note(void *name) {
  vd_ctx *cx;
  const bool is_late = getenv("IS_LATE");
  CHECK(vd_attach(host, name, &cx) == 0 && Worker_send_note(cx, worker, is_late) == 0);
  CHECK(vd_detach(cx) == 0);
  return NULL;
}

static void run_thread(char *name) {
  pthread_t thread;
  CHECK(pthread_create(&thread, NULL, take_note, name) == 0 && pthread_join(thread, NULL) == 0);
}

static void namesakes(void) {
  run_thread((char[]){"clerk"});
  run_thread((char[]){"clerk"});
}

static void strangers(void) {
  run_thread((char[]){"clerk"});
  run_thread((char[]){"porter"});
}

int main(int argc, char **argv) {
  static const struct {
    const char *name;
    void (*play)(void);
    vd_config config;
  } scenes[] = {
      {"offload", offload, {0}},        {"constrain", constrain, {0}}, {"overload", overload, {0}},
      {"namesakes", namesakes, {0}},    {"strangers", strangers, {0}}, {"refuse", refuse, {0}},
      {"stop", stop, {.manual = true}},
  };
  size_t i = 0;
  while (strcmp(scenes[i].name, argv[1]) != 0)
    CHECK(++i < sizeof scenes / sizeof *scenes);
  CHECK(vd_start(&scenes[i].config, &host) == 0);
  CHECK(Worker_spawn(host, "worker", &worker) == 0 && Window_spawn(host, "window", &window) == 0);
  scenes[i].play();
  return vd_finish(host);
}
